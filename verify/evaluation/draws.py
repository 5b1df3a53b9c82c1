"""Draws the value of a free symbol: a number from its domain, a vector or a matrix."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from mpmath import mp, mpf

from ..context import cues
from ..context.domains import Domain
from ..context.facts import plain
from ..context.shapes import Kind
from ..formulas import notation as n
from ..formulas.tree import ONE, Node, constant, num, sym
from .arithmetic import whole
from .distributions import support_of
from .failures import Misshapen, Undefined
from .instances import Instance, Key, exact, fraction, name_of
from .matrices import MAX_SIDE, Identity, Matrix, Value, diagonal, simplest
from .world import World

_MATRIX_ROLES = {"definite", "symmetric", "diagonal", "projection", "orthogonal"}
_COVARIANCES = (r"\Sigma", r"\Lambda")


_PAIRED = (*_COVARIANCES, r"\rho", r"\sigma", "s", "r")


def side_of(world: World, size: Node) -> int:
    side = whole(world, size)
    if not 0 < side <= MAX_SIDE:
        raise Misshapen if side > 0 else Undefined
    return side


def array(world: World, symbol: Node, key: Key) -> Value:
    scope = world.scope
    if (mirror := _mirrored(symbol)) is not None:
        value = world.value(mirror)
        return value.transpose() if isinstance(value, Matrix) else value
    sizes = scope.size(symbol)
    shown = scope.habits.dimension
    if (
        shown is not None
        and sizes[0] is not shown
        and any(shown in node.free for node in scope.entry.nodes)
    ):
        if world.choose("the sizes of arrays", "", f"every size is {shown.name}"):
            sizes = shown, ONE if sizes[1] is ONE else shown
    rows, columns = (side_of(world, side) for side in sizes)
    if scope.habits.kinds.kind(symbol) is Kind.COLUMN:
        name = plain(symbol.name)
        components = [sym(name, *symbol.children, num(i + 1)) for i in range(rows)]
        with world.expanding((symbol.name, "entries")):
            if any(map(scope.is_array, components)):
                values = [number(world, symbol, (*_parts(key), i + 1)) for i in range(rows)]
            else:
                values = [world.value(component) for component in components]
        if any(isinstance(value, Matrix) for value in values):
            raise Misshapen
        return simplest([[value] for value in values])
    matrix = random_matrix(world, symbol, key, rows, columns)
    world.trace.leaves[key], world.trace.symbols[key] = matrix, symbol
    return matrix


def _parts(key: Key) -> tuple[str | int, ...]:
    return (key,) if isinstance(key, str) else key


def _mirrored(symbol: Node) -> Node | None:
    """`\\Sigma_{21}` is the transpose of `\\Sigma_{12}`, and `\\rho_{YX}` is `\\rho_{XY}`."""
    if plain(symbol.name) not in _PAIRED:
        return None
    indices = symbol.children
    if len(indices) == 1 and indices[0].op == "num":
        first, second = divmod(int(indices[0].args[0]), 10)
        return sym(symbol.name, num(10 * second + first)) if 10 > first > second > 0 else None
    labels = len(indices) == 2 and all(
        i.op == "sym" and i.name not in n.INDEX_NAMES for i in indices
    )
    return (
        sym(symbol.name, *indices[::-1]) if labels and indices[0].name > indices[-1].name else None
    )


def random_matrix(world: World, symbol: Node, key: Key, rows: int, columns: int) -> Value:
    """A matrix that has the properties that the text gives it, and no others."""
    roles = world.scope.traits(symbol).keys() & _MATRIX_ROLES
    block = symbol.children and constant(symbol.args[1]) in (12, 13, 23)
    if rows != columns or block or _mirrored(sym(symbol.name, *symbol.children[::-1])):
        roles = {"rectangular"}
    elif (
        "definite" in roles
        or plain(symbol.name) in _COVARIANCES
        or (
            "symmetric" not in roles
            and _may_be_symmetric(world, symbol)
            and world.choose("symmetry", "", "its square matrices are symmetric")
        )
    ):
        roles = {*roles, "symmetric"}
    instance = replace(world.instance, solved=())
    return _matrix(instance, _parts(key), (rows, columns), frozenset(roles), mp.prec)


@lru_cache(maxsize=256)
def _matrix(
    instance: Instance,
    key: tuple[str | int, ...],
    shape: tuple[int, int],
    roles: frozenset[str],
    precision: int,
) -> Value:
    """Remembered, so that a matrix is inverted once for all the links that use it."""
    rows, columns = shape
    entries = [[instance.entry((*key, i, j)) for j in range(columns)] for i in range(rows)]
    if "rectangular" in roles:
        return simplest(entries)
    for i in range(rows):
        entries[i][i] = abs(entries[i][i]) + rows * (1 + (instance.style == "simple"))
        for j in range(i if "symmetric" in roles else 0):
            entries[i][j] = entries[j][i]
    matrix = Matrix(entries)
    if "diagonal" in roles:
        return diagonal([entries[i][i] for i in range(rows)])
    if "projection" in roles:
        basis = Matrix(row[: max(1, rows - 1)] for row in entries)
        gram = basis.transpose() * basis
        return basis * (gram.inverse() if rows > 2 else 1 / gram) * basis.transpose()
    if "orthogonal" in roles:
        skew = matrix - matrix.transpose()
        return (Identity(mp.one) - skew) * (Identity(mp.one) + skew).inverse()
    return simplest(entries)


def _may_be_symmetric(world: World, symbol: Node) -> bool:
    declared = "matrix" in world.scope.traits(symbol)
    general = cues.said("general", world.scope.entry.passage.before)
    return not general and not (declared and plain(symbol.name) in "ABCMQX")


def number(world: World, symbol: Node, key: Key) -> Value:
    if (mirror := _mirrored(symbol)) is not None:
        return world.value(mirror)
    if key in world.solved:
        value = world.solved[key]
    else:
        if ("drawn", key) not in world.kept:
            world.kept["drawn", key] = _draw(world, symbol, key)
        value = exact(world.kept["drawn", key])
    world.trace.leaves[key], world.trace.symbols[key] = value, symbol
    return value


def _draw(world: World, symbol: Node, key: Key) -> Fraction:
    scope, instance = world.scope, world.instance
    domain = domain_of(world, symbol)
    if domain.choices:
        return domain.choices[instance.whole(key, 0, len(domain.choices) - 1)]
    if domain.integer:
        return instance.integer(key, domain, _usual_integers(world, symbol, key))
    if "simplex" in scope.traits(symbol) and isinstance(key, tuple) and isinstance(key[-1], int):
        vector = sym(symbol.name)
        size = scope.size(vector)[0] if scope.is_array(vector) else scope.length(symbol.name)
        places = range(1, whole(world.fresh(), size) + 1)
        weights = [instance.real((*key[:-1], i), Domain()) for i in places]
        return instance.real(key, Domain()) / sum(weights)
    if symbol.name == r"\rho" and not domain.declared:
        domain = Domain(Fraction(0), Fraction(3, 5))
    return instance.real(key, domain)


def _usual_integers(world: World, symbol: Node, key: Key) -> tuple[int, int]:
    """Sample sizes exceed dimensions, which exceed indices.

    Small integers would often agree by chance, so the first instances set them apart by their rank.
    """
    name, scope, seed, style = name_of(key), world.scope, world.instance.seed, world.instance.style
    habits, dimension = scope.habits, name in scope.dimensions
    size = dimension or name in habits.sizes
    if symbol.children:
        return (2, 3) if size else (1, 4)
    if style == "vast" and not size and name not in habits.indices:
        return 60, 300
    if name in "nN":
        usual = (4, 5, 3) if dimension else (3, 4) if size and scope.averages else (5, 4, 6, 3)
        value = usual[seed % len(usual)]
        return (2, 4) if style == "simple" else (value, value + (seed > 3 and not size))
    if name in habits.indices and not size:
        value = 1 + (seed + (name in "jl")) % 2
    elif dimension and seed % 3 == 2:
        value = 2
    elif seed > 2 or style == "simple":
        return (2, 3) if size else (1, 4)
    else:
        rank = sum(other < name for other in scope.integers)
        value = (
            2 + (rank + seed + (seed > 0) * (rank // 2)) % 2 if size else 1 + (rank + seed + 1) % 4
        )
    return value, value


def _within_bounds(world: World, symbol: Node, domain: Domain) -> Domain:
    """Apply a bound such as `x_i < b`, which every member of a sample must meet."""
    for end, bound in world.scope.member_bounds(symbol):
        value = world.fresh(replace(world.instance, moved=frozenset())).value(bound)
        if type(value) is mpf:
            lower = domain.lower if domain.signed or end == "lower" else domain.lower or Fraction(0)
            domain = replace(domain, **{"lower": lower, end: fraction(value)})
    return domain


def domain_of(world: World, symbol: Node) -> Domain:
    """The declared domain, within the support of the variable that the symbol is a value of."""
    domain = world.scope.domain(symbol)
    support = support_of(world, world.scope.points.get(symbol, symbol.name), symbol)
    if domain.choices:
        return domain
    domain = _within_bounds(world, symbol, domain)
    if support is None:
        return domain
    lower, upper, discrete = support
    below = domain.upper is not None and lower is not None and domain.upper <= lower
    above = domain.lower is not None and upper is not None and domain.lower >= upper
    compared = any(symbol in condition.children for condition in world.scope.conditions)
    if symbol in world.scope.points and (below or above or (compared and not discrete)):
        return replace(domain, signed=True, declared=True)
    if domain.lower is not None and (upper is None or domain.lower < upper):
        lower = domain.lower if lower is None else max(lower, domain.lower)
    if domain.upper is not None and (lower is None or domain.upper > lower):
        upper = domain.upper if upper is None else min(upper, domain.upper)
    return replace(domain, lower=lower, upper=upper, integer=discrete, signed=True, declared=True)

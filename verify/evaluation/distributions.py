"""Named distributions as numbers: which family and convention is meant, densities and averages."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product

from mpmath import mp, mpf

from ...derive.families import find
from ...derive.families.family import Convention, Family, Space
from ..context import cues
from ..context.facts import families
from ..context.outline import Entry
from ..formulas.tree import MINUS_ONE, ONE, TWO, Node, items
from .arithmetic import members
from .failures import Misshapen, Undefined, Unsupported
from .functions import NUMBERS
from .instances import fraction
from .matrices import Identity, Matrix, Value, as_matrix, column, kronecker, simplest
from .measures import integral, series
from .world import World

CONVENTION = "the parameters of "
_ARRAYS = (Space.MATRIX, Space.DEFINITE)


class Distribution:
    """A family at some parameters. The variable is the family's own plus `offset`."""

    def __init__(self, family: Family, parameters: tuple[Value, ...], offset: Value = 0) -> None:
        self.family, self.parameters, self.offset = family, parameters, offset
        self.discrete = family.discrete
        self._known: dict[object, Value] = {}

    @cached_property
    def support(self) -> tuple[Value, Value]:
        if self.family.support is None:
            raise Unsupported("an average over a distribution of vectors or matrices")
        lower, upper = self.family.support(NUMBERS, *self.parameters)
        return mpf(lower) + self.offset, mpf(upper) + self.offset

    @cached_property
    def _scale(self) -> Value:
        return 1 / mp.convert(self.family.normaliser(NUMBERS, *self.parameters))

    def density(self, x: Value) -> Value:
        """Remembered, since the moments of one distribution are integrated on the same points."""
        if type(x) is not mpf:
            return self._density(x)
        if (value := self._known.get(key := (x._mpf_, mp.prec))) is None:
            value = self._known[key] = self._density(x)
        return value

    def _density(self, x: Value) -> Value:
        if self.family.variable.scalar:
            if isinstance(x, Matrix):
                return mp.fprod(map(self.density, x.entries))
            lower, upper = self.support
            if not lower <= x <= upper or (self.discrete and not mp.isint(x)):
                return mp.zero
            x = x - self.offset if self.offset else x
        value = self.family.kernel(NUMBERS, x, *self.parameters) * self._scale
        if type(value) is not mpf:
            raise Undefined
        return value

    def average(self, world: World, f: Callable[[Value], Value], breaks: list[Value]) -> Value:
        """The mean of `f`, from the density and the support alone."""

        def weighted(x: Value) -> Value:
            world.budget.spend(8)
            weight = self.density(x)
            return f(x) * weight if weight else mp.zero

        if self.family.variable is Space.COUNT_VECTOR:
            return sum((weighted(column(map(mpf, counts))) for counts in self._counts()), mp.zero)
        if self.family.variable is Space.SIMPLEX:
            return self._over_simplex(world, weighted, [], mp.one)
        lower, upper = self.support
        if self.discrete:
            return series(world, weighted, lower, upper)
        hint = None
        if self.family.name == "Normal":
            hint = self.parameters[0], mp.sqrt(self.parameters[1])
        return integral(world, weighted, lower, upper, breaks, hint)

    def _over_simplex(
        self, world: World, f: Callable[[Value], Value], shares: list[Value], rest: Value
    ) -> Value:
        faces = len(as_matrix(self.parameters[0]).entries)
        if faces > 3:
            raise Unsupported("an integral over more than two variables")
        if len(shares) == faces - 1:
            return f(column([*shares, rest]))
        return integral(
            world, lambda x: self._over_simplex(world, f, [*shares, x], rest - x), mp.zero, rest
        )

    def _counts(self) -> list[tuple[int, ...]]:
        total = int(self.family.total(NUMBERS, *self.parameters)) if self.family.total else 1
        faces = len(as_matrix(self.parameters[-1]).entries)
        if mp.binomial(total + faces - 1, total) > 5000:
            raise Unsupported("an average over too many outcomes")
        counts: list[tuple[int, ...]] = [()]
        for _ in range(faces - 1):
            counts = [(*c, k) for c in counts for k in range(total - sum(c) + 1)]
        return [(*c, total - sum(c)) for c in counts]

    def gauss_rule(self, order: int) -> list[tuple[Value, Value]] | None:
        """Points and weights that average low polynomials of a Normal exactly.

        Two orders that agree show that the function was such a polynomial.
        """
        name, (mean, *spread) = self.family.name, self.parameters
        if name == "Normal":
            sd = mp.sqrt(spread[0])
            return [(mean + sd * z, weight) for z, weight in _hermite(order, mp.prec)]
        if name not in ("MultivariateNormal", "MatrixNormal"):
            return None
        factor = spread[0].cholesky()
        if name == "MultivariateNormal" and len(factor.rows) == 2:
            pairs = product(_hermite(order, mp.prec), repeat=2)
            return [(mean + factor * column([y, z]), v * w) for (y, v), (z, w) in pairs]
        if order > 3:
            raise Unsupported("an average over a Normal vector that is not quadratic")
        if name == "MatrixNormal":
            factor = kronecker(factor, spread[1].cholesky())
        size, width = len(factor.rows), mean.shape[1]
        if order == 3:
            axis = column(mpf(i + 1) for i in range(size))
            mirror = axis * axis.transpose() * (2 / (axis.transpose() * axis))
            factor = factor * (Identity(mp.one) - mirror)
        radius = mp.sqrt(size + order - 2)
        rule = [(mean, 1 - size / radius**2)] * (order - 2)
        for direction in factor.transpose().rows:
            step = Matrix(direction[i : i + width] for i in range(0, size, width)) * radius
            rule += [(mean + step, 1 / (2 * radius**2)), (mean - step, 1 / (2 * radius**2))]
        return rule


@lru_cache(maxsize=32)
def _hermite(order: int, precision: int) -> list[tuple[Value, Value]]:
    nodes, weights = mp.gauss_quadrature(order, "hermite")
    return [(z * mp.sqrt(2), w / mp.sqrt(mp.pi)) for z, w in zip(nodes, weights, strict=True)]


def _ways(family: Family) -> list[Convention]:
    own = Convention(family.convention, family.parameters, lambda m, *arguments: arguments)
    return [own, *family.conventions]


def _fits(way: Convention, values: list[Value]) -> bool:
    return len(way.parameters) == len(values) and all(
        parameter.space.scalar != isinstance(value, Matrix | Identity)
        or (not parameter.space.scalar and value == 0)
        for parameter, value in zip(way.parameters, values, strict=True)
    )


def _settled(
    world: World, entry: Entry, node: Node, family: Family, names: list[str]
) -> str | None:
    """The convention that a setting, the formula itself or its sentence leaves no doubt about."""
    for name, convention in world.scope.context.options.conventions:
        if name.lower() == family.name.lower() and convention in names:
            return convention
    arguments = node.args[1].children
    last = arguments[-1]
    if "variance" in names and len(arguments) == 2:
        inverse = (last.op == "div" and last.args[0] is ONE) or (
            last.op == "pow" and last.args[1] is MINUS_ONE
        )
        if (
            last is ONE
            or (last.op == "pow" and last.args[1] is TWO)
            or (inverse and "pow" not in last.ops - {last.op} and last.free)
        ):
            return "variance"
    if entry.assumed or entry.asserted:
        return names[0]
    passage = entry.passage
    words = passage.before[-120:] + "$" + passage.after[:160]
    said = [
        name for name in names if name in cues.CONVENTIONS and cues.CONVENTIONS[name].search(words)
    ]
    if len(said) != 1:
        return None
    following = passage.next
    while following is not None and following.sentence == passage.sentence:
        match = cues.CONVENTIONS[said[0]].search(following.left)
        if (
            match
            and not following.left[match.end() :].strip()
            and not set(items(following.lone)) & set(arguments)
        ):
            return None
        following = following.next
    return said[0]


def _meaning(
    world: World, node: Node, entry: Entry, values: list[Value], vector: bool
) -> tuple[Family, Convention, int | None]:
    """The family and convention meant, and from where on the arguments are one vector's entries."""
    gathered = None
    named = families(node, declared=True)
    options = [(family, way) for family in named for way in _ways(family) if _fits(way, values)]
    if not options and all(type(value) is mpf for value in values):
        for split in (0, 1):
            joined = [*values[:split], column(values[split:])]
            if options := [(f, w) for f in named for w in _ways(f) if _fits(w, joined)]:
                gathered = split
                break
    if vector:
        options = [o for o in options if not o[0].variable.scalar] or options
    if not options:
        raise Unsupported("a distribution with parameters that its family does not take")
    if any(not f.discrete for f, _ in options):
        options = [option for option in options if not option[0].discrete]
    family = options[0][0]
    names = [way.name for f, way in options if f is family]
    if len(names) > 1 and (name := _settled(world, entry, node, family, names)):
        options = [(f, way) for f, way in options if way.name == name or f is not family]
    labels = [
        f"{f.name} is by {way.name}" * (i > 0 and bool(way.name))
        for i, (f, way) in enumerate(options)
    ]
    return *options[world.choose(CONVENTION + family.name, *labels)], gathered


def build(world: World, node: Node, entry: Entry | None = None, x: Value = None) -> Distribution:
    """The distribution that a call such as `Gamma(a, b)` names. `x` may show its dimension."""
    if any(part.op == "rel" for part in node.args[1].children):
        raise Unsupported("a distribution with named arguments")
    values = members(world, node.args[1].children)
    world.budget.spend(3)
    last = world.kept.get(("built", node, entry))
    if last is not None and last[0] == (values, mp.prec, x is None):
        return last[1]
    world.budget.spend(20)
    kinds = node, entry, isinstance(x, Matrix), *map(type, values)
    if kinds not in world.kept:
        world.kept[kinds] = _meaning(world, node, entry or world.scope.entry, values, kinds[2])
    family, way, gathered = world.kept[kinds]
    built = _built(family, way, gathered, values, x)
    world.kept["built", node, entry] = (values, mp.prec, x is None), built
    return built


def _built(
    family: Family, way: Convention, gathered: int | None, values: list[Value], x: Value
) -> Distribution:
    if gathered is not None:
        values = [*values[:gathered], column(values[gathered:])]
    values = _sized(way, values, x)
    _validate(way, values)
    parameters = tuple(map(_as_number, way.canonical(NUMBERS, *values)))
    if family.valid is not None and not all(family.valid(NUMBERS, *parameters)):
        raise Undefined
    offset = way.offset(NUMBERS, *values) if way.offset else 0
    return _distribution(family.name, parameters, offset, mp.prec)


@lru_cache(maxsize=64)
def _distribution(
    name: str, parameters: tuple[Value, ...], offset: Value, precision: int
) -> Distribution:
    return Distribution(find(name)[0], parameters, offset)


def _as_number(value: Value) -> Value:
    return mpf(value) if isinstance(value, int) else value


def _sized(way: Convention, values: list[Value], x: Value) -> list[Value]:
    """Give a bare 0 or I the size of the other parameters, or of the variable."""
    if all(parameter.space.scalar for parameter in way.parameters):
        return values
    shown = next((v for v in (*values, x) if isinstance(v, Matrix)), None)
    if shown is None:
        raise Misshapen
    size = len(shown.rows)
    sized = []
    for parameter, value in zip(way.parameters, values, strict=True):
        if isinstance(value, Identity):
            value = value.sized(size)
        elif not parameter.space.scalar and not isinstance(value, Matrix):
            wide = as_matrix(values[-1]).shape[1] if parameter.space in _ARRAYS else 1
            value = simplest([[mp.zero] * wide] * size)
        elif parameter.space not in _ARRAYS and isinstance(value, Matrix):
            value = column(value.entries) if 1 in value.shape else value
        sized.append(value)
    return sized


def _validate(way: Convention, values: list[Value]) -> None:
    for parameter, value in zip(way.parameters, values, strict=True):
        space = parameter.space
        if space.scalar and type(value) is not mpf:
            raise Undefined
        if (
            (space is Space.POSITIVE and not value > 0)
            or (space is Space.PROBABILITY and not 0 <= value <= 1)
            or (space in (Space.COUNT, Space.INTEGER) and not mp.isint(value))
            or (space is Space.COUNT and value < 0)
            or (space is Space.SIMPLEX and abs(mp.fsum(as_matrix(value).entries) - 1) > 1e-3)
            or (space is Space.DEFINITE and not as_matrix(value).determinant() > 0)
        ):
            raise Undefined


def support_of(
    world: World, name: str, symbol: Node
) -> tuple[Fraction | None, Fraction | None, bool] | None:
    """The ends of a declared variable's range, and whether it is discrete."""
    laws = [
        law
        for law in world.scope.laws(name)
        if symbol in world.scope.points
        or law.variable.children == symbol.children
        or (symbol.children and law.variable.children[:1] and law.variable.args[1].op != "num")
    ]
    if not laws or ("support", name) in world.active:
        return None
    law = laws[0]
    family = families(law.distribution, declared=True)[0]
    if family.support is None or law.squared:
        return None
    samples = [[mpf(k + j) for j in range(len(family.parameters))] for k in (2, 5)]
    try:
        fixed = not family.conventions or not family.discrete
        fixed = fixed and family.support(NUMBERS, *samples[0]) == family.support(
            NUMBERS, *samples[1]
        )
    except (ArithmeticError, Unsupported):
        fixed = False
    if fixed:
        ends, discrete = family.support(NUMBERS, *samples[0]), family.discrete
    else:
        outside = world.fresh(replace(world.instance, moved=frozenset()))
        try:
            with world.expanding(("support", name)):
                found = build(outside, law.distribution, law.entry)
                ends, discrete = found.support, found.discrete
        except Unsupported:
            return None
        world.trace.choices.update(outside.trace.choices)
    lower, upper = (fraction(end) if mp.isfinite(end) else None for end in ends)
    return lower, upper, discrete

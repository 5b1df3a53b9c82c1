"""The variable under a sum, an integral or a maximum: how it is bound, and where it runs."""

from collections.abc import Callable

from mpmath import mp, mpf

from ..context.declarations import is_density
from ..context.facts import families, variable_name
from ..formulas import notation as n
from ..formulas.tree import INF, ONE, TWO, Node, items, sym, walk
from .arithmetic import key_of, members, span
from .chance import network
from .distributions import build
from .draws import domain_of
from .failures import Undefined, Unsupported
from .instances import exact
from .matrices import Value
from .network import subjects
from .world import World


def bind(world: World, variable: Node, body: Node, exact: bool = False) -> Callable[[Value], Value]:
    """The body as a function of the variable, which may be a square such as `\\sigma^2`."""
    squared = variable.op == "pow" and variable.args[1] is TWO
    symbol = variable.args[0] if squared else variable
    if symbol.op != "sym":
        raise Unsupported("an operator over several variables at once")

    def inside() -> Value:
        outer, world.integrating = world.integrating, (*world.integrating, symbol)
        try:
            return world.value(body)
        finally:
            world.integrating = outer

    function = world.function((key_of(world, symbol),), inside, exact)
    return (lambda x: function(root(x))) if squared else function


def root(x: Value) -> Value:
    if x < 0:
        raise Undefined
    return mp.sqrt(x)


def symbol_of(variable: Node) -> Node:
    return variable.args[0] if variable.op == "pow" else variable


def density_variables(variable: Node, body: Node) -> list[Node]:
    """The variables of the unnamed densities that the body takes at this variable."""
    return [
        named
        for part in walk(body)
        if is_density(part)
        for named, value in subjects(part)[0]
        if named is not None and value is variable
    ]


def is_unnamed(world: World, variable: Node, body: Node) -> bool:
    named = density_variables(variable, body)
    if not named or world.generic:
        return bool(named)
    mentioned = {variable_name(s.name) for s in network(world).symbols(body)}
    written = any(fact.target.names & body.names for fact in world.scope.definitions("density"))
    return not written and not any(network(world).factors(name) for name in mentioned)


def range_of(world: World, variable: Node, body: Node) -> tuple[Value, Value, bool]:
    """Where a variable runs when no limits are written, and whether it is discrete."""
    symbol = symbol_of(variable)
    if world.scope.is_array(symbol):
        raise Unsupported("an integral over vectors or matrices")
    for part in walk(body):
        if part.op == "call" and families(part) and part.args[1].children == (variable,):
            if part.args[2].args and variable not in part.args[2].free:
                law = build(world, Node("call", part.args[0], part.args[2], Node("list")))
                return *law.support, law.discrete
    named = [v for v in density_variables(variable, body) if network(world).factors(v.name)]
    domain = domain_of(world, named[0] if named else symbol)
    if not domain.declared and domain.upper is None:
        world.doubt("the range of a variable had to be guessed")
    lower = -mp.inf if domain.lower is None else exact(domain.lower)
    upper = mp.inf if domain.upper is None else exact(domain.upper)
    if variable.op == "pow" or (domain.integer and domain.lower is None):
        lower = mp.zero
    elif not domain.declared and domain.lower is None:
        lower = (lower, mp.zero)[world.choose("the range of an integral", "", "")]
    return lower, upper, domain.integer


def ends_of(world: World, variable: Node, region: Node) -> tuple[Value, Value] | None:
    """The ends that `0 \\le x \\le 1`, `x \\in [0, 1]` or `\\mathbb{R}` set, where they do."""
    lower = upper = None
    for part in region.children if region.op == "and" else (region,):
        sign, left, right = part.args if part.op == "rel" else (r"\in", variable, part)
        if sign == r"\in" and right.op == "interval":
            lower, upper = map(world.value, right.children)
        elif sign == r"\in" and right.name.startswith(r"\mathbb{R}"):
            lower, upper = mp.zero if "+" in right.name else -mp.inf, mp.inf
        elif sign in n.ORDERS and variable in (left, right):
            end = world.value(right if left is variable else left)
            if (sign in ("<", r"\le")) == (left is variable):
                upper = end
            else:
                lower = end
        else:
            return None
    return -mp.inf if lower is None else lower, mp.inf if upper is None else upper


def unit(world: World) -> Value:
    return mpf(world.instance.share("measure")) + 0.5


def is_support(region: Node, variable: Node) -> bool:
    space = region.args[2] if region.op == "rel" and region.args[0] == r"\in" else region
    names = (r"\mathcal", r"\Theta", r"\Omega", r"\Lambda", variable.name.upper())
    return space is variable or (space.op == "sym" and space.name.startswith(names))


def places_of(world: World, node: Node) -> list[Value] | None:
    """The values that a finite sum or product runs over, or None where it is not finite."""
    index, body, lower, upper = node.args
    if upper is INF or (lower is not None and lower.op == "neg" and lower.args[0] is INF):
        return None
    if lower is not None and lower.op != "region" and upper is not None:
        return [mpf(i) for i in span(world, lower, upper)]
    region = lower.args[0] if lower is not None and lower.op == "region" else None
    if region is not None and region.op == "rel" and region.args[2].op == "set":
        return members(world, region.args[2].children)
    subscripted = [s for s in body.free if index in s.children]
    if not subscripted and index.name not in "ij":
        return None
    habits = world.scope.habits
    lengths = (habits.length(s.name, len(s.children), s.children.index(index)) for s in subscripted)
    last = upper or min(filter(None, lengths), key=repr, default=None) or habits.range_of(index)
    places = [mpf(i) for i in span(world, ONE, last or sym("n"))]
    if last is None and len(habits.integers) > 0:
        world.doubt("a sum whose range is not given")
    if region is None:
        return places
    if region.op == "rel" and region.args[0] == r"\in":
        world.doubt("a sum or integral over a set that is not spelt out")
        return places[1:]
    condition = bind(world, index, Node("and", *items(region)))
    return [place for place in places if condition(place)]

"""Rules for sums, products, integrals, derivatives, limits and extrema."""

from collections.abc import Callable

from mpmath import mp, mpf

from .. import numerics
from ..context.declarations import is_density
from ..context.facts import families, variable_name
from ..formulas import notation as n
from ..formulas.tree import INF, ONE, TWO, ZERO, Node, items, substitute, sym, walk
from . import measures
from .arithmetic import key_of, members, span
from .chance import network
from .distributions import build
from .failures import Misshapen, Undefined, Unsupported
from .instances import exact
from .matrices import Matrix, Value, number
from .network import subjects
from .symbols import domain_of
from .unnamed import points
from .world import Rule, World

MAX_NESTED_INTEGRALS = 2
_RANKED = 12


def _bind(
    world: World, variable: Node, body: Node, exact: bool = False
) -> Callable[[Value], Value]:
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
    return (lambda x: function(_root(x))) if squared else function


def _root(x: Value) -> Value:
    if x < 0:
        raise Undefined
    return mp.sqrt(x)


def _symbol(variable: Node) -> Node:
    return variable.args[0] if variable.op == "pow" else variable


def _densities(variable: Node, body: Node) -> list[Node]:
    """The variables of the unnamed densities that the body takes at this variable."""
    return [
        named
        for part in walk(body)
        if is_density(part)
        for named, value in subjects(part)[0]
        if named is not None and value is variable
    ]


def _is_unnamed(world: World, variable: Node, body: Node) -> bool:
    named = _densities(variable, body)
    if not named or world.generic:
        return bool(named)
    mentioned = {variable_name(s.name) for s in network(world).symbols(body)}
    written = any(fact.target.names & body.names for fact in world.scope.definitions("density"))
    return not written and not any(network(world).factors(name) for name in mentioned)


def _range(world: World, variable: Node, body: Node) -> tuple[Value, Value, bool]:
    """Where a variable runs when no limits are written, and whether it is discrete."""
    symbol = _symbol(variable)
    if world.scope.is_array(symbol):
        raise Unsupported("an integral over vectors or matrices")
    for part in walk(body):
        if part.op == "call" and families(part) and part.args[1].children == (variable,):
            if part.args[2].args and variable not in part.args[2].free:
                law = build(world, Node("call", part.args[0], part.args[2], Node("list")))
                return *law.support, law.discrete
    named = [v for v in _densities(variable, body) if network(world).factors(v.name)]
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


def _region(world: World, variable: Node, region: Node) -> tuple[Value, Value] | None:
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


def _in_place_of(world: World, node: Node, f: Callable[[Value], Value]) -> Value:
    """A random finite measure in place of an integral or a series with these limits."""
    variable, body, lower, upper = node.args
    symbol = _symbol(variable)
    whole = upper is None or (upper is INF and _densities(variable, body))
    if whole or (upper is ONE and _densities(variable, body)):
        named = _densities(variable, body)
        own = named[0] if named else symbol
        values = points(world, own if world.scope.is_array(own) else symbol, key_of(world, own))
        if named or node.op == "sum":
            world.trace.leaves.setdefault(("#", variable_name(own.name)), None)
        total = sum(map(f, values), mp.zero)
        return total if named or world.scope.has_densities else total * _unit(world)
    start, end = number(world.value(lower)), number(world.value(upper))
    shares = [mpf(world.instance.share("measure", i)) for i in range(2)]
    if node.op == "sum":
        places = [start + i for i in (0, 1, 3)]
    elif mp.isfinite(start) and mp.isfinite(end):
        places = [start + (end - start) * share for share in shares]
    else:
        centre = start if mp.isfinite(start) else end - 3 if mp.isfinite(end) else mpf(-1)
        places = [centre + 3 * share for share in shares]
    return measures.any_measure(world, f, places, f"{mp.isinf(start)} {mp.isinf(end)}")


def _unit(world: World) -> Value:
    return mpf(world.instance.share("measure")) + 0.5


def _over_support(world: World, node: Node, f: Callable[[Value], Value]) -> Value:
    variable, body, region, _ = node.args
    ends = _region(world, variable, region.args[0]) if region is not None else None
    lower, upper, discrete = _range(world, variable, body) if ends is None else (*ends, False)
    if ends is None and region is not None and not _is_support(region.args[0], variable):
        raise Unsupported("a sum or integral over a set that is not spelt out")
    if discrete or node.op == "sum":
        if not discrete and ends is None:
            raise Unsupported("a sum whose range is not given")
        return measures.series(world, f, mp.ceil(lower), mp.floor(upper))
    return measures.integral(world, f, lower, upper)


def _is_support(region: Node, variable: Node) -> bool:
    space = region.args[2] if region.op == "rel" and region.args[0] == r"\in" else region
    names = (r"\mathcal", r"\Theta", r"\Omega", r"\Lambda", variable.name.upper())
    return space is variable or (space.op == "sym" and space.name.startswith(names))


def _integral(world: World, node: Node) -> Value:
    variable, body, lower, upper = node.args
    if body is ZERO:
        return mp.zero
    f = _bind(world, variable, body)
    if world.generic:
        return _in_place_of(world, node, f)
    if _is_unnamed(world, variable, body):
        if upper not in (None, INF, ONE):
            world.doubt("it integrates a density that is not given")
        return _in_place_of(world, node, f)
    try:
        if integral_depth(node) > MAX_NESTED_INTEGRALS:
            raise Unsupported("an integral over more than two variables")
        if upper is None:
            if lower is None and not world.scope.domain(_symbol(variable)).declared:
                world.doubt("an integral without limits may be an antiderivative")
            return _over_support(world, node, f)
        if lower is None:
            raise Unsupported("an integral with one limit")
        start, end = number(world.value(lower)), number(world.value(upper))
        return measures.integral(world, f, start, end, _kinks(world, variable, body))
    except Misshapen:
        raise
    except Unsupported as refusal:
        world.doubt(str(refusal))
        return _in_place_of(world, node, f)


def integral_depth(node: Node) -> int:
    if "int" not in node.ops:
        return 0
    return (node.op == "int") + max(map(integral_depth, node.children))


def _kinks(world: World, variable: Node, body: Node) -> list[Value]:
    """The ends of the cases and supports that an integrand is plainly made of."""
    found = []
    bodies = [body]
    for part in walk(body):
        if part.op == "call":
            key = "density" if is_density(part) else ("call", part.name)
            bodies += [
                f.value for f in world.scope.definitions(key)[:3] if f.target.name == part.name
            ]
    for part in (part for tree in bodies for part in walk(tree)):
        try:
            if part.op == "rel" and part.args[0] in n.ORDERS:
                found += [
                    world.value(s)
                    for s in part.children
                    if s.op != "sym" and variable not in s.free
                ]
                found += [
                    world.value(s) for s in part.children if s.op == "sym" and s is not variable
                ]
            elif part.op == "call" and families(part) and variable not in part.args[2].free:
                if part.args[1].children == (variable,):
                    found += build(
                        world, Node("call", part.args[0], part.args[2], Node("list"))
                    ).support
        except (ArithmeticError, ValueError, Unsupported):
            continue
    return [point for point in found if type(point) is mpf]


def _places(world: World, node: Node) -> list[Value] | None:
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
    condition = _bind(world, index, Node("and", *items(region)))
    return [place for place in places if condition(place)]


def _sum(world: World, node: Node) -> Value:
    index, body, lower, upper = node.args
    f = _bind(world, index, body)
    places = _places(world, node)
    if places is not None:
        if _is_unnamed(world, index, body):
            world.doubt("it sums a probability that is not given")
        return sum(map(f, places), mp.zero)
    if world.generic or _is_unnamed(world, index, body):
        return _in_place_of(world, node, f)
    if upper is not None and lower is not None and lower.op != "region":
        if any(index in symbol.children for symbol in body.free):
            world.doubt("an infinite sum of terms that are not given")
            return _in_place_of(world, node, f)
        return measures.series(world, f, world.value(lower), world.value(upper))
    try:
        return _over_support(world, node, f)
    except Unsupported as refusal:
        world.doubt(str(refusal))
        return _in_place_of(world, node, f)


def _product(world: World, node: Node) -> Value:
    f = _bind(world, node.args[0], node.args[1])
    places = _places(world, node)
    if places is None:
        if node.args[2] is None or node.args[3] is not INF:
            raise Unsupported("a product whose range is not given")
        start = world.value(node.args[2])
        return mp.exp(
            measures.series(world, lambda k: mp.log(_root(number(f(k))) ** 2), start, mp.inf)
        )
    result = mp.one
    for place in places:
        result = result * f(place)
    return result


def _evaluated(world: World, node: Node) -> Value:
    """`[F(x)]_a^b`. Unless it is named, the variable is that of a nearby integral."""
    variable, body, lower, upper = node.args
    if variable is None:
        nearby = (
            e.nodes
            for e in reversed(world.scope.entry.section.entries)
            if e.index <= world.scope.entry.index
        )
        used = (
            p.args[0] for nodes in nearby for tree in nodes for p in walk(tree) if p.op == "int"
        )
        names = sorted(body.free - lower.free - (upper.free if upper else set()), key=repr)
        variable = next((v for v in used if v in body.free), names[0] if len(names) == 1 else None)
    if variable is None:
        raise Unsupported("a bracket with limits whose variable is not plain")
    f = _bind(world, variable, body, exact=True)

    def at(end: Node, side: int) -> Value:
        point = world.value(end)
        try:
            if not isinstance(point, mpf) or mp.isfinite(point):
                return f(point)
        except (ArithmeticError, ValueError):
            pass
        return measures.limit(world, f, point, side)

    return at(lower, 1) if upper is None else at(upper, -1) - at(lower, 1)


def _limit(world: World, node: Node) -> Value:
    variable, body, point, _ = node.args
    return measures.limit(world, _bind(world, variable, body, exact=True), world.value(point), 0)


def differentiate(world: World, f: Callable[[Value], Value], x: Value, order: int) -> Value:
    """A central difference at raised precision; of a matrix argument, entry by entry."""
    if not 0 <= order <= 6:
        raise Unsupported("a derivative of very high order")
    if isinstance(x, Matrix):
        if order > 1:
            return differentiate(world, lambda y: differentiate(world, f, y, order - 1), x, 1)
        return _gradient(world, f, x)
    digits, gain = world.digits, world.digits // 2 + 6
    world.digits += order * gain
    try:
        with mp.extradps(order * gain):
            h = mp.ldexp(max(abs(x), 1e-3), -int(gain * 3.33))
            terms = (
                f(x + (order - 2 * k) * h) * ((-1) ** k * mp.binomial(order, k))
                for k in range(order + 1)
            )
            return sum(terms, mp.zero) / (2 * h) ** order
    finally:
        world.digits = digits


def _gradient(world: World, f: Callable[[Value], Value], x: Matrix) -> Value:
    def partial(i: int, j: int) -> Value:
        def moved(t: Value) -> Value:
            rows = [list(row) for row in x.rows]
            rows[i][j] = t
            return f(Matrix(rows))

        return differentiate(world, moved, x.rows[i][j], 1)

    rows, columns = x.shape
    partials = [[partial(i, j) for j in range(columns)] for i in range(rows)]
    if isinstance(partials[0][0], Matrix):
        if columns > 1 or 1 not in partials[0][0].shape:
            raise Unsupported("the derivative of a matrix by a matrix")
        partials = [row[0].entries for row in partials]
    result = Matrix(partials)
    return result.transpose() if world.choose("the layout of gradients", "", "") else result


def _derivative(world: World, node: Node) -> Value:
    variable, body, order = node.args
    if variable is None:
        if body.op != "call" or len(body.args[1].args) != 1:
            raise Unsupported("a gradient whose variable is not named")
        variable = body.args[1].args[0]
    symbol, place = _symbol(variable), variable
    if inverse := world.scope.definitions(("inverse", body)):
        body = inverse[0].value
    hatted = sym(rf"\hat{{{symbol.name}}}", *symbol.children)
    if symbol not in body.free and hatted in body.free:
        body, place = substitute(body, {hatted: symbol}), substitute(variable, {symbol: hatted})
    if symbol.name not in {s.name for s in network(world).symbols(body)} and body.op != "sym":
        if not inverse:
            world.doubt("it differentiates something whose dependence on the variable is not given")
    elif body.op == "sym" and not inverse and not world.scope.definitions(("call", body.name)):
        if symbol not in network(world).symbols(body):
            raise Unsupported("the derivative of a symbol that is not defined in terms of it")
    times = world.value(order)
    if not mp.isint(times):
        raise Undefined
    return differentiate(
        world, _bind(world, variable, body, exact=True), world.value(place), int(times)
    )


def _extreme(world: World, node: Node) -> Value:
    variable, body, region = node.args
    variable = variable or _unnamed_variable(world, body)
    sign = 1 if node.op.endswith("max") else -1
    f = _bind(world, variable, body)
    located = node.op.startswith("arg")
    if any(variable in symbol.children for symbol in body.free):
        places = _places(
            world, Node("sum", variable, body, region and Node("region", region, None), None)
        )
    elif (
        world.generic or _is_unnamed(world, variable, body) or _conditions_on(world, variable, body)
    ):
        symbol = _symbol(variable)
        places = points(world, symbol, key_of(world, symbol), _RANKED)
        if world.generic:
            heights = [sign * number(f(place)) for place in places]
            if not located:
                return sign * max(heights) * _unit(world) + len(repr(region))
            ranks = sorted(range(len(places)), key=heights.__getitem__)
            if heights[ranks[0]] == heights[ranks[-1]]:
                raise Undefined
            return mpf(world.instance.share(repr((ranks, region))))
    else:
        return _optimum(world, node, variable, lambda x: sign * number(f(x)), sign)
    heights = [sign * number(f(place)) for place in places or ()]
    best = max(range(len(heights)), key=heights.__getitem__, default=None)
    if (
        best is None
        or places is None
        or (located and abs(heights[best] - min(heights)) < mp.eps * 2**20)
    ):
        raise Undefined
    return places[best] if located else sign * heights[best]


def _conditions_on(world: World, variable: Node, body: Node) -> bool:
    conditioned = [p for p in walk(body) if is_density(p) and variable in p.args[2].free]
    return any(_is_unnamed(world, value, body) for p in conditioned for _, value in subjects(p)[0])


def _unnamed_variable(world: World, body: Node) -> Node:
    estimated = [
        s
        for s in body.free
        for node in world.scope.entry.nodes
        if rf"\hat{{{s.name}}}" in node.name
    ]
    if len(set(estimated)) != 1 and len(body.free) != 1:
        raise Unsupported("a maximum whose variable is not named")
    return estimated[0] if estimated else next(iter(body.free))


def _optimum(
    world: World, node: Node, variable: Node, f: Callable[[Value], Value], sign: int
) -> Value:
    region = node.args[2]
    ends = _region(world, variable, region) if region is not None else None
    if ends is None and region is not None and not _is_support(region, variable):
        raise Unsupported("a maximum over a set that is not spelt out")
    if world.scope.is_array(_symbol(variable)):
        raise Unsupported("a maximum over vectors or matrices")
    doubts = dict(world.trace.doubts)
    lower, upper, discrete = (
        _range(world, variable, node.args[1]) if ends is None else (*ends, False)
    )
    guessed, world.trace.doubts = world.trace.doubts, doubts
    if discrete:
        places = [mpf(k) for k in range(int(lower), int(min(upper, lower + 300)) + 1)]
        at = max(places, key=f)
        if at == lower + 300 or sum(abs(f(k) - f(at)) < mp.eps * 2**20 for k in places) > 1:
            raise Undefined
        return at if node.op.startswith("arg") else sign * f(at)

    def counted(x: Value) -> Value:
        world.budget.spend(6)
        return f(x)

    try:
        found = numerics.maximise(counted, lower, upper, world.digits)
    except numerics.NoConvergence:
        raise Undefined("a maximum could not be located") from None
    if found.boundary:
        world.trace.marks.add("boundary")
        world.trace.doubts.update(guessed)
    world.trace.range = lower, upper
    if not node.op.startswith("arg"):
        return sign * found.value
    if not found.unique:
        raise Undefined("the maximum is not at a single point")
    return found.at


RULES: dict[str, Rule] = {
    "sum": _sum,
    "prod": _product,
    "int": _integral,
    "at": _evaluated,
    "lim": _limit,
    "diff": _derivative,
    **dict.fromkeys(("max", "min", "argmax", "argmin"), _extreme),
}

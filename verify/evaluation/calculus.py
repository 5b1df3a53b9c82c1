"""Rules for sums, products, integrals, derivatives and limits."""

from collections.abc import Callable

from mpmath import mp, mpf

from ..context.declarations import is_density
from ..context.facts import families, variable_name
from ..formulas import notation as n
from ..formulas.tree import INF, ONE, ZERO, Node, substitute, sym, walk
from . import measures
from .arithmetic import key_of
from .chance import network
from .distributions import build
from .failures import Misshapen, Undefined, Unsupported
from .matrices import Matrix, Value, number
from .ranges import (
    bind,
    density_variables,
    ends_of,
    is_support,
    is_unnamed,
    places_of,
    range_of,
    root,
    symbol_of,
    unit,
)
from .unnamed import points
from .world import Rule, World

MAX_NESTED_INTEGRALS = 2


def _in_place_of(world: World, node: Node, f: Callable[[Value], Value]) -> Value:
    """A random finite measure in place of an integral or a series with these limits."""
    variable, body, _, upper = node.args
    symbol = symbol_of(variable)
    whole = upper is None or (upper is INF and density_variables(variable, body))
    if whole or (upper is ONE and density_variables(variable, body)):
        named = density_variables(variable, body)
        own = named[0] if named else symbol
        values = points(world, own if world.scope.is_array(own) else symbol, key_of(world, own))
        if named or node.op == "sum":
            world.trace.leaves.setdefault(("#", variable_name(own.name)), None)
        total = sum(map(f, values), mp.zero)
        return total if named or world.scope.has_densities else total * unit(world)
    start, end = (number(world.value(limit)) for limit in node.args[2:])
    shares = [mpf(world.instance.share("measure", i)) for i in range(2)]
    if node.op == "sum":
        places = [start + i for i in (0, 1, 3)]
    elif mp.isfinite(start) and mp.isfinite(end):
        places = [start + (end - start) * share for share in shares]
    else:
        centre = start if mp.isfinite(start) else end - 3 if mp.isfinite(end) else mpf(-1)
        places = [centre + 3 * share for share in shares]
    return measures.any_measure(world, f, places, f"{mp.isinf(start)} {mp.isinf(end)}")


def _over_support(world: World, node: Node, f: Callable[[Value], Value]) -> Value:
    variable, body, region, _ = node.args
    ends = ends_of(world, variable, region.args[0]) if region is not None else None
    lower, upper, discrete = range_of(world, variable, body) if ends is None else (*ends, False)
    if ends is None and region is not None and not is_support(region.args[0], variable):
        raise Unsupported("a sum or integral over a set that is not spelt out")
    if discrete or node.op == "sum":
        if not discrete and ends is None:
            raise Unsupported("a sum whose range is not given")
        return measures.series(world, f, mp.ceil(lower), mp.floor(upper))
    return measures.integral(world, f, lower, upper)


def _integral(world: World, node: Node) -> Value:
    variable, body, lower, upper = node.args
    if body is ZERO:
        return mp.zero
    f = bind(world, variable, body)
    if world.generic:
        return _in_place_of(world, node, f)
    if is_unnamed(world, variable, body):
        if upper not in (None, INF, ONE):
            world.doubt("it integrates a density that is not given")
        return _in_place_of(world, node, f)
    try:
        if integral_depth(node) > MAX_NESTED_INTEGRALS:
            raise Unsupported("an integral over more than two variables")
        if upper is None:
            if lower is None and not world.scope.domain(symbol_of(variable)).declared:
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


def _sum(world: World, node: Node) -> Value:
    index, body, lower, upper = node.args
    f = bind(world, index, body)
    places = places_of(world, node)
    if places is not None:
        if is_unnamed(world, index, body):
            world.doubt("it sums a probability that is not given")
        return sum(map(f, places), mp.zero)
    if world.generic or is_unnamed(world, index, body):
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
    f = bind(world, node.args[0], node.args[1])
    places = places_of(world, node)
    if places is None:
        if node.args[2] is None or node.args[3] is not INF:
            raise Unsupported("a product whose range is not given")
        start = world.value(node.args[2])
        return mp.exp(
            measures.series(world, lambda k: mp.log(root(number(f(k))) ** 2), start, mp.inf)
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
    f = bind(world, variable, body, exact=True)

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
    return measures.limit(world, bind(world, variable, body, exact=True), world.value(point), 0)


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
    symbol, place = symbol_of(variable), variable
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
        world, bind(world, variable, body, exact=True), world.value(place), int(times)
    )


RULES: dict[str, Rule] = {
    "sum": _sum,
    "prod": _product,
    "int": _integral,
    "at": _evaluated,
    "lim": _limit,
    "diff": _derivative,
}

"""Probabilities of events and moments, of named and of unnamed distributions."""

from collections.abc import Callable

from mpmath import mp, mpf

from .. import numerics
from ..context.facts import Law, families, plain, variable_name
from ..context.shapes import Kind
from ..context.usage import complement_of
from ..formulas import notation as n
from ..formulas.tree import HALF, ONE, Node, call, listed, minus, num, sym, walk
from .chance import Chance, Unbound, network, outcome_key
from .conditioning import (
    Pairs,
    evidence_among,
    is_declared,
    measure_of,
    normalised,
    observed,
    pins,
    variable_names,
    weight_of,
    with_ancestors,
)
from .distributions import build
from .failures import Undefined, Unsupported
from .instances import Key
from .matrices import Value, number
from .network import subject, subjects
from .world import World

_VARIABLES = set("XYZUVWTSN")


def is_event(world: World, node: Node) -> bool:
    """Whether `P(...)` holds an event, rather than values at which a density is taken."""
    for part in (*node.args[1].children, *node.args[2].children):
        if part.op in ("and", "or") or complement_of(part) is not None:
            return True
        if part.op == "rel":
            sign, left, right = part.args
            random = {s.name for s in right.free} & _random_names(world, [part])
            derived = left.op == "sym" and any(
                not f.numeric for f in world.scope.definitions(("sym", left.name))
            )
            if sign != "=" or left.op != "sym" or random or derived:
                return True
    return False


def _random_names(world: World, nodes: list[Node]) -> set[str]:
    """The names that are random in the body of an expectation or a probability."""
    key = "random", *nodes
    if key not in world.scope.kept:
        world.scope.kept[key] = _find_random_names(world, nodes)
    return world.scope.kept[key]


def _find_random_names(world: World, nodes: list[Node]) -> set[str]:
    net, scope = network(world), world.scope
    symbols = [symbol for node in nodes for symbol in net.symbols(node)]
    symbols = [
        s
        for s in symbols
        if "constant" not in scope.traits(s) and s.name not in scope.habits.indices
    ]
    names = {symbol.name for symbol in symbols}
    sure = {
        s.name
        for s in symbols
        if "random" in scope.traits(s)
        or s.name in scope.events
        or any(
            (isinstance(f.fact, Law) or s.name not in scope.fixed)
            and (f.variable.name == s.name or f.variable.name not in names)
            for f in net.choices(s, frozenset(), "p") or net.factors(s.name)[: not s.children]
        )
        or (plain(s.name) in "XYZ" and scope.habits.kinds.kind(s) is not Kind.MATRIX)
    }
    shadows = {name for name in sure if name.islower() and name.upper() in sure and len(name) == 1}
    sure -= shadows
    parameters = set().union(*(law.distribution.names for law in scope.all_laws))
    free = names - scope.fixed - shadows
    likely = {
        name
        for name in free - parameters
        if name in scope.habits.averaged or name.startswith(r"\hat")
    }
    likely |= {
        s.name for s in symbols if s.name in free & _VARIABLES and not scope.is_array(s)
    } - parameters
    if found := (sure & free) | likely:
        return found | {
            name
            for name in sure
            if plain(name) in "XYZ" or (name.isupper() and name not in parameters)
        }
    return sure or free - parameters


def expectation(
    world: World,
    body: Node,
    given: tuple[Node, ...] = (),
    under: Node | None = None,
    event: bool = False,
) -> Value:
    """The mean of `body`. `under` is the density, law or name written below the operator."""
    net = network(world)
    conditions = [part for part in given if subject(part)[0] is None or complement_of(part)]
    conditions += [
        p for p in given if p.op == "sym" and p.name in world.scope.events and p not in conditions
    ]
    pairs = [subject(part) for part in given if part not in conditions]
    names, measure, laws = _random_names(world, [body, *conditions]), "p", {}
    if not names and under is None and body.free:
        world.doubt("it is not plain which of its symbols are random")
    if under is not None:
        names, measure, laws, more = _under(world, under, names)
        pairs += more
    symbols = [s for node in (body, *conditions) for s in net.symbols(node) if s.name in names]
    unnamed = world.generic or not (laws or is_declared(world, symbols))
    if unnamed and laws:
        measure, laws = repr(under), {}
    if not unnamed:
        pairs = observed(world, pairs)
    pinned = pins(world, pairs, unnamed)
    chance = Chance(frozenset(names), variable_names(pairs), measure, unnamed, laws)
    if not unnamed and not laws and under is None:
        chance.random = with_ancestors(world, names, chance.given, False)
    evidence = [] if laws else evidence_among(world, chance, pinned, set(chance.random))
    if not unnamed:
        chance.random |= with_ancestors(
            world, {pin[0].name for pin in evidence}, chance.given, True
        )
    chance.random |= {symbol.name for symbol, _, _ in pinned}
    if event or conditions:
        chance.breaks = _thresholds(world, [body, *conditions])
        if unnamed and any(p.op == "rel" and p.args[0] in n.ORDERS for p in walk(body)):
            world.trace.marks.add("ordered")

    def mean(node: Node) -> Value:
        def weighted() -> Value:
            if not all(world.value(condition) for condition in conditions):
                return mp.zero
            value = world.value(node)
            value = mpf(value) if isinstance(value, bool) else value
            return value * weight_of(world, chance, evidence) if evidence and value != 0 else value

        return chance.average(world, weighted, pinned, not (event or conditions or evidence))

    if conditions:
        return mean(body) / mean(ONE)
    return normalised(world, mean(body), chance, pairs, evidence)


def _under(
    world: World, under: Node, names: set[str]
) -> tuple[set[str], str, dict[str, Node], Pairs]:
    if under.op == "either":
        under = under.args[1]
    if under.op == "rel" and under.args[0] == r"\sim":
        _, variable, law = under.args
        if law.op == "call" and families(law):
            return {variable.name}, "p", {variable.name: law}, []
        return {variable.name}, measure_of(world, law.args[0] if law.op == "call" else law), {}, []
    if under.op == "call" and families(under):
        head, point, parameters = under.args
        if not parameters.args and len(own := names - under.names) == 1:
            return own, "p", dict.fromkeys(own, under), []
        if not parameters.args or point.args[0].op != "sym":
            raise Unsupported("an expectation whose variable is not named")
        law = Node("call", head, parameters, listed())
        return {point.args[0].name}, "p", {point.args[0].name: law}, []
    if under.op == "call":
        targets, given = subjects(under)
        own = {value.name for _, value in targets if value.op == "sym"}
        return own, measure_of(world, under.args[0]), {}, given
    if under.op == "given":
        return under.args[0].names, "p", {}, [subject(part) for part in under.args[1].children]
    if under.op != "sym":
        raise Unsupported("an expectation whose subscript is not understood")
    if under.name in n.DENSITIES | n.OTHER_DENSITIES:
        return names, measure_of(world, under), {}, []
    if under.name in names and (len(names) == 1 or not world.choose("the subscript of E", "", "")):
        return {under.name}, "p", {}, []
    return (
        names - {under.name},
        "p",
        {},
        [subject(under)] * bool(network(world).factors(under.name)),
    )


def _thresholds(world: World, nodes: list[Node]) -> Callable[[Key], list[Value]]:
    """Where an event's indicator may jump, as a function of the variable being integrated."""
    relations = [part for node in nodes for part in walk(node) if part.op == "rel"]

    def breaks(key: Key) -> list[Value]:
        found = []
        for _, left, right in (relation.args for relation in relations):
            for side in right.children if right.op == "interval" else (right,):
                gap = world.function(
                    (outcome_key(key),), lambda s=side, a=left: world.value(minus(a, s))
                )
                try:
                    a, b, c = (number(gap(mpf(x))) for x in (0.25, 0.5, 0.75))
                    if abs(a + c - 2 * b) < mp.eps * 2**20 * (abs(a) + abs(c)):
                        found += [0.5 - b * 0.25 / (c - b)] if c != b else []
                    else:
                        found += numerics.roots(gap, -mp.inf, mp.inf, world.digits + 10)
                except (Unbound, ArithmeticError, ValueError):
                    continue
        return found

    return breaks


def probability(world: World, node: Node) -> Value:
    event = Node("and", *node.args[1].children)
    return expectation(world, event, node.args[2].children, event=True)


def moment(world: World, node: Node) -> Value:
    head, arguments, conditions = node.args
    name, parts, given = n.MOMENTS[head.name], arguments.children, conditions.children
    if len(parts) != 1 + (name == "Corr") and (name, len(parts)) != ("Cov", 2):
        raise Unsupported(f"{name} with these arguments")
    if parts[0].op == "call" and families(parts[0]) and not parts[0].args[2].args:
        variable = sym(r"\xi")
        head = sym(head.name, Node("rel", r"\sim", variable, parts[0]))
        return world.value(call(head, variable))

    def of(operator: str, *operands: Node) -> Node:
        return call(sym(operator, *head.children), *operands, given=given)

    x, y = parts[0], parts[-1]
    centred = [minus(part, of("E", part)) for part in (x, y)]
    sd = Node("pow", of("Var", x), HALF)
    if name == "E":
        return expectation(world, x, given, head.children[0] if len(head.children) == 1 else None)
    if name in ("Var", "Cov"):
        if world.generic or not is_declared(world, network(world).symbols(Node("list", x, y))):
            return world.value(of("E", Node("mul", centred[0], Node("transpose", centred[1]))))
        raw = of("E", Node("mul", x, Node("transpose", y)))
        return world.value(minus(raw, Node("mul", of("E", x), Node("transpose", of("E", y)))))
    if name == "SD":
        return world.value(sd)
    if name == "Corr":
        return world.value(Node("div", of("Cov", x, y), Node("mul", of("SD", x), of("SD", y))))
    if name == "Skew":
        return world.value(of("E", Node("pow", Node("div", centred[0], of("SD", x)), num(3))))
    if x.op != "sym" or not is_declared(world, [x]):
        raise Unsupported(f"the {name} of a distribution that is not declared")
    if name == "mode":
        point = sym(variable_name(x.name), *x.children)
        return world.value(Node("argmax", point, call(sym("p"), point, given=given), None))
    return _median(world, x, given)


def _median(world: World, x: Node, given: tuple[Node, ...]) -> Value:
    chance = Chance(frozenset({x.name}))
    factor = chance.factor(world, x)
    if given or factor is None or not isinstance(factor.fact, Law):
        raise Unsupported("the median of a distribution that is not declared")
    law = build(world, factor.fact.distribution, factor.fact.entry)
    if law.discrete:
        raise Unsupported("the median of a discrete distribution")
    world.trace.marks.add("declared")
    lower, upper = law.support
    point = law.average(world, mp.atan, [])
    point = min(max(mp.tan(point), lower), upper)
    for _ in range(12):
        mass = numerics.integrate(law.density, lower, point, world.digits).value
        world.budget.spend(3000)
        step = (mass - 0.5) / law.density(point)
        point = min(max(point - step, (point + lower) / 2), (point + upper) / 2)
        if abs(step) < mpf(10) ** -(world.digits // 2 + 3):
            return point
    raise Undefined("an integral, series or limit did not converge")

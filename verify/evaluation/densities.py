"""The value of `p(x | y)`: from a formula, from the declared model, or for any distribution."""

from dataclasses import replace

from mpmath import mp

from .. import numerics
from ..context.facts import Definition, Law, measure_name, variable_name
from ..formulas.tree import Node, sym
from .arithmetic import key_of
from .calculus import differentiate
from .chance import Chance, network
from .conditioning import (
    Pairs,
    evidence_among,
    is_declared,
    is_model,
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
from .network import identity, subjects
from .symbols import distinct, pattern
from .unnamed import wavy
from .world import World


def _from_model(world: World, node: Node, unnamed: bool) -> Value:
    targets, given = subjects(node)
    if not unnamed:
        given = observed(world, given)
    pinned, conditions = pins(world, targets, unnamed), pins(world, given, unnamed)
    names = {symbol.name for symbol, _, _ in pinned}
    known = {symbol.name for symbol, _, _ in conditions}
    chance = Chance(
        frozenset(names | known), variable_names(given), measure_of(world, node.args[0]), unnamed
    )
    if (node, unnamed) in world.kept:
        chance.random, weighed = world.kept[node, unnamed]
        evidence = [pin for pin in conditions if pin[0].name in weighed]
    elif not unnamed:
        latent = with_ancestors(world, names, chance.given, True)
        evidence = evidence_among(world, replace(chance, random=latent), conditions, set(latent))
        behind = with_ancestors(world, {pin[0].name for pin in evidence}, chance.given, True)
        spellings = {
            f.variable.name for name in names | known for f in network(world).factors(name)
        }
        chance.random |= latent | behind | spellings
    else:
        evidence = conditions
    world.kept[node, unnamed] = chance.random, {pin[0].name for pin in evidence}
    if not unnamed and len(names) > 1 and not world.scope.independent:
        ancestors = [network(world).ancestors(variable_name(name)) for name in names]
        if not any(found & set(map(variable_name, names)) for found in ancestors):
            world.doubt("the text does not say that its variables are independent")
    if len({key for _, key, _ in pinned + conditions}) < len(pinned + conditions):
        raise Unsupported("a density that names one variable twice")
    top = chance.average(
        world, lambda: weight_of(world, chance, pinned + evidence), pinned + conditions
    )
    return top if node is world.unnormalised else normalised(world, top, chance, given, evidence)


def kernel(world: World, node: Node) -> Value:
    """The rule for a `kernel` node: a conditional density, perhaps without its normaliser."""
    world.unnormalised = node.args[0]
    try:
        return world.rules["call"](world, node.args[0])
    finally:
        world.unnormalised = None


def _slots(node: Node) -> tuple[Pairs, Pairs]:
    """A density's variables and its conditions, without one that only names the model."""
    targets, given = subjects(node)
    return targets, [
        pair for pair in given if not (pair[0] and is_model(pair[0]) and not pair[0].children)
    ]


def _same_variables(target: Node, node: Node) -> bool:
    theirs, ours = (
        [sorted(variable_name(v.name) if v else "" for v, _ in side) for side in _slots(call)]
        for call in (target, node)
    )
    return theirs == ours and measure_name(target.args[0]) == measure_name(node.args[0])


def _matching(world: World, fact: Definition, node: Node) -> dict[Key, Value] | None:
    """The bindings under which an author's formula for a density gives this one."""
    if fact.target is node:
        return {}
    bindings: dict[Key, Value] = {}
    for theirs, ours in zip(_slots(fact.target), _slots(node), strict=True):
        values = {identity(variable): (variable, value) for variable, value in ours if variable}
        for variable, formal in theirs:
            if variable is None or identity(variable) not in values:
                return None
            actual_variable, actual = values[identity(variable)]
            indices = pattern(world, sym(actual_variable.name, *variable.children), actual_variable)
            if indices is None or (formal.op != "sym" and formal is not actual):
                return None
            bindings |= indices
            if formal is not actual and not indices:
                bindings[key_of(world, formal)] = world.value(actual)
    return bindings


def _transformed(world: World, node: Node) -> Value | None:
    """The density of a variable that is defined as a function of one declared, continuous one."""
    targets, given = subjects(node)
    variable, point = targets[0]
    if world.generic or given or len(targets) > 1 or variable is None:
        return None
    net = network(world)
    spellings = (sym(name, *variable.children) for name in (variable.name, variable.name.upper()))
    fact = next(
        (f for s in spellings for f in world.scope.definitions(("sym", s.name)) if f.target is s),
        None,
    )
    sources = [s for s in net.symbols(fact.value) if net.factors(s.name)] if fact else []
    if fact is None or len(sources) != 1 or sources[0].children or point is fact.target:
        return None
    law = net.factors(sources[0].name)[0].fact
    if not isinstance(law, Law) or (source := build(world, law.distribution, law.entry)).discrete:
        return None
    height = number(world.value(point))
    g = world.function((sources[0].name,), lambda: number(world.value(fact.value)), exact=True)
    world.trace.facts |= {law: None, fact: None}
    world.trace.marks.add("declared")
    places = numerics.roots(lambda x: g(x) - height, *source.support, world.digits + 8)
    if not places:
        raise Undefined
    return mp.fsum(source.density(x) / abs(differentiate(world, g, x, 1)) for x in places)


def density(world: World, node: Node) -> Value | None:
    """`p(x | \\theta)`: the author's formula, the declared model's, or an unnamed one's."""
    targets, given = subjects(node)
    variables = [variable for variable, _ in targets + given if variable is not None]
    world.budget.spend(8)
    if ("formulas", node) not in world.scope.kept:
        known = world.scope.definitions("density")
        world.scope.kept["formulas", node] = [f for f in known if _same_variables(f.target, node)]
    formulas = [] if world.generic else world.scope.kept["formulas", node]
    stated = [
        (fact, bindings)
        for fact in formulas
        if fact not in world.active and (bindings := _matching(world, fact, node)) is not None
    ]
    stated = distinct(stated)[:5]
    declared = is_declared(world, variables)
    if not stated and not declared:
        if len(variables) < len(targets + given):
            return None
        return _transformed(world, node) or _from_model(world, node, True)
    options = [*stated, None]
    if declared and stated and all(f.entry.index > world.scope.entry.index for f, _ in stated):
        options = [None, *stated]
    label = f"the density of {[sorted(variable_names(side)) for side in (targets, given)]}"
    failure = Unsupported("the distribution of one of its variables is not declared")
    for option in options[world.choose(label, *[""] * len(options)) :]:
        try:
            if option is None:
                return _from_model(world, node, not declared)
            with world.expanding(option[0]):
                value = world.given(option[1], option[0].value)
            world.trace.facts[option[0]] = None
            return value
        except Unsupported as refusal:
            failure = refusal
    world.doubt(str(failure))
    identities = sorted(map(identity, variables)), sorted(variable_names(given))
    ordered = sorted(targets + given, key=lambda pair: identity(pair[0]) if pair[0] else "")
    return wavy(world, repr(identities), [world.value(value) for _, value in ordered])

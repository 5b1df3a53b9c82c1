"""Rules for densities, probabilities and moments, of named and of unnamed distributions."""

from collections.abc import Callable
from dataclasses import replace

from mpmath import mp, mpf

from .. import numerics
from ..context.facts import Definition, Law, families, measure_name, plain, variable_name
from ..context.shapes import Kind
from ..context.usage import complement_of
from ..formulas import notation as n
from ..formulas.tree import HALF, ONE, Node, call, listed, minus, num, substitute, sym, walk
from .arithmetic import key_of, span
from .chance import Chance, Unbound, network, outcome_key
from .calculus import differentiate
from .distributions import build
from .failures import Undefined, Unsupported
from .instances import Key
from .matrices import Value, number
from .network import identity, subject, subjects
from .symbols import distinct, pattern
from .unnamed import wavy
from .world import World

Pairs = list[tuple[Node | None, Node]]
Pinned = list[tuple[Node, Key, Value]]
_VARIABLES = set("XYZUVWTSN")


def _pins(world: World, pairs: Pairs, unnamed: bool) -> Pinned:
    """Each variable with its value. A sample's name, or a list with dots, pins all its members."""
    pinned: Pinned = []
    for variable, value in pairs:
        if variable is None:
            raise Unsupported("a density at an expression, with no variable named")
        if value.op == "each":
            index, body, lower, upper = value.args
            members = [substitute(body, {index: num(i)}) for i in span(world, lower, upper)]
            pinned += _pins(world, [subject(member) for member in members], unnamed)
        elif world.scope.is_sample(variable) and value.op == "sym" and not unnamed:
            declared = world.scope.laws(variable.name)[0].variable
            if len(declared.children) > 1 or identity(declared) != variable_name(declared.name):
                raise Unsupported("a density of data with several subscripts")
            name = plain(value.name)
            name = name if (name, 1, 0) in world.scope.habits.indexed else declared.name
            places = span(world, ONE, world.scope.length(name))
            pinned += _pins(
                world, [(sym(declared.name, num(i)), sym(name, num(i))) for i in places], False
            )
        elif value.op == "sym" and not unnamed and not network(world).is_used(variable.name):
            pinned.append((variable, key_of(world, variable), mp.zero))
        else:
            pinned.append((variable, key_of(world, variable), world.value(value)))
    return pinned


def _observed(world: World, given: Pairs) -> Pairs:
    """Conditions, with "the data" and a sum of the sample standing for the sample itself."""
    net, scope = network(world), world.scope
    samples = [law.variable for law in scope.all_laws if law.variable.children]
    found = []
    for variable, value in given:
        if variable is not None and samples and not net.factors(variable.name):
            name, whole = variable_name(variable.name), sym(samples[0].name)
            summary = variable_name(whole.name) in net.closure(variable) - {name}
            posterior = any(
                name in f.given for law in scope.all_laws for f in net.factors(law.variable.name)
            )
            if (summary or name in ("d", "data")) and not posterior:
                variable, value = whole, whole
        found.append((variable, value))
    return found


def _names(pairs: Pairs) -> frozenset[str]:
    return frozenset(variable_name(variable.name) for variable, _ in pairs if variable is not None)


def _latent(world: World, names: set[str], given: frozenset[str], explicit: bool) -> frozenset[str]:
    """The names, in every spelling, of some variables and of the declared ones behind them."""
    net, scope = network(world), world.scope
    found = set(names)
    for name in sorted(set().union(*(net.ancestors(variable_name(name)) for name in names))):
        factors = net.factors(name)
        if not factors or name in map(variable_name, names):
            continue
        conditional = any(name in f.given for own in names for f in net.factors(own))
        fixed = factors[0].variable.name in scope.fixed and not (conditional or explicit)
        if name in given or fixed == world.choose(f"whether {name} is integrated out", "", ""):
            found |= {factor.variable.name for factor in factors}
    return frozenset(found)


def _evidence(world: World, chance: Chance, pinned: Pinned, among: set[str]) -> Pinned:
    """The conditions whose density depends on what is averaged over."""
    if chance.unnamed:
        return pinned
    net = network(world)
    among = {variable_name(name) for name in among}
    chosen = (
        chance.factor(world, f.variable) for name in sorted(among) for f in net.factors(name)[:1]
    )
    absorbed = set().union(*(f.given for f in chosen if f is not None and net.is_posterior(f)))
    found = []
    for pin in pinned:
        name = variable_name(pin[0].name)
        mentioned = any(name in f.parents | f.given for own in among for f in net.factors(own))
        if name in absorbed:
            continue
        if net.ancestors(name) & (among - chance.given) or (name in among and pin[0].children):
            found.append(pin)
        elif not (
            mentioned or _is_model(pin[0]) or (net.factors(name) and _have_laws(world, among))
        ):
            raise Unsupported("a condition that the text does not tie to the model")
    return found


def _have_laws(world: World, names: set[str]) -> bool:
    """Whether independence lets a condition go unused. A written density may be a marginal."""
    return world.scope.independent and all(world.scope.laws(name) for name in names)


def _is_model(symbol: Node) -> bool:
    return plain(symbol.name) in ("m", "M", "H", "I")


def _weight(world: World, chance: Chance, pinned: Pinned) -> Value:
    weight = mp.one
    for symbol, key, value in pinned:
        world.touched |= world.bound[outcome_key(key)][1]
        if not chance.unnamed and chance.factor(world, symbol) is None:
            raise Unsupported("the distribution of one of its variables is not declared")
        weight *= number(chance.source(world, symbol, key).density(value))
    return weight


def measure_of(world: World, head: Node) -> str:
    name = measure_name(head)
    return head.name + name[1:] if head.name in world.scope.rivals else name


def _is_declared(world: World, variables: list[Node]) -> bool:
    return not world.generic and any(network(world).factors(v.name) for v in variables)


def _normalising(world: World, node: Node) -> Value:
    """The rule for an `evidence` node: the density of the conditions, computed once for a posterior."""
    settings, pairs, evidence = node.args
    chance = Chance(*settings)
    pinned = _pins(world, list(pairs), chance.unnamed)
    weighed = [pin for pin in pinned if pin[1] in evidence]
    return chance.average(world, lambda: _weight(world, chance, weighed), pinned)


def _divided(world: World, top: Value, chance: Chance, given: Pairs, evidence: Pinned) -> Value:
    if not evidence:
        return top
    settings = chance.random, chance.given, chance.measure, chance.unnamed
    keys = frozenset(key for _, key, _ in evidence)
    return top / world.value(Node("evidence", settings, tuple(given), keys))


def _from_model(world: World, node: Node, unnamed: bool) -> Value:
    targets, given = subjects(node)
    if not unnamed:
        given = _observed(world, given)
    pinned, conditions = _pins(world, targets, unnamed), _pins(world, given, unnamed)
    names = {symbol.name for symbol, _, _ in pinned}
    known = {symbol.name for symbol, _, _ in conditions}
    chance = Chance(
        frozenset(names | known), _names(given), measure_of(world, node.args[0]), unnamed
    )
    if (node, unnamed) in world.kept:
        chance.random, weighed = world.kept[node, unnamed]
        evidence = [pin for pin in conditions if pin[0].name in weighed]
    elif not unnamed:
        latent = _latent(world, names, chance.given, True)
        evidence = _evidence(world, replace(chance, random=latent), conditions, set(latent))
        behind = _latent(world, {pin[0].name for pin in evidence}, chance.given, True)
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
        world, lambda: _weight(world, chance, pinned + evidence), pinned + conditions
    )
    return top if node is world.unnormalised else _divided(world, top, chance, given, evidence)


def _kernel(world: World, node: Node) -> Value:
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
        pair for pair in given if not (pair[0] and _is_model(pair[0]) and not pair[0].children)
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
    """`p(x | \\theta)`: the author's formula for it, or the declared model's, or an unnamed one's."""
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
    declared = _is_declared(world, variables)
    if not stated and not declared:
        if len(variables) < len(targets + given):
            return None
        return _transformed(world, node) or _from_model(world, node, True)
    options = [*stated, None]
    if declared and stated and all(f.entry.index > world.scope.entry.index for f, _ in stated):
        options = [None, *stated]
    label = f"the density of {', '.join(sorted(_names(targets)))} given {sorted(_names(given))}"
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
    identities = sorted(map(identity, variables)), sorted(_names(given))
    ordered = sorted(targets + given, key=lambda pair: identity(pair[0]) if pair[0] else "")
    return wavy(world, repr(identities), [world.value(value) for _, value in ordered])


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
    """The mean of `body`. `under` is the density, distribution or name written below the operator."""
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
    unnamed = world.generic or not (laws or _is_declared(world, symbols))
    if unnamed and laws:
        measure, laws = repr(under), {}
    if not unnamed:
        pairs = _observed(world, pairs)
    pinned = _pins(world, pairs, unnamed)
    chance = Chance(frozenset(names), _names(pairs), measure, unnamed, laws)
    if not unnamed and not laws and under is None:
        chance.random = _latent(world, names, chance.given, False)
    evidence = [] if laws else _evidence(world, chance, pinned, set(chance.random))
    if not unnamed:
        chance.random |= _latent(world, {pin[0].name for pin in evidence}, chance.given, True)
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
            return value * _weight(world, chance, evidence) if evidence and value != 0 else value

        return chance.average(world, weighted, pinned, not (event or conditions or evidence))

    if conditions:
        return mean(body) / mean(ONE)
    return _divided(world, mean(body), chance, pairs, evidence)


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
        if world.generic or not _is_declared(world, network(world).symbols(Node("list", x, y))):
            return world.value(of("E", Node("mul", centred[0], Node("transpose", centred[1]))))
        raw = of("E", Node("mul", x, Node("transpose", y)))
        return world.value(minus(raw, Node("mul", of("E", x), Node("transpose", of("E", y)))))
    if name == "SD":
        return world.value(sd)
    if name == "Corr":
        return world.value(Node("div", of("Cov", x, y), Node("mul", of("SD", x), of("SD", y))))
    if name == "Skew":
        return world.value(of("E", Node("pow", Node("div", centred[0], of("SD", x)), num(3))))
    if x.op != "sym" or not _is_declared(world, [x]):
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


RULES = {"evidence": _normalising, "kernel": _kernel}

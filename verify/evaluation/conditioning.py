"""What a density or an expectation holds fixed, what it averages over, and how it is weighted."""

from mpmath import mp

from ..context.facts import measure_name, plain, variable_name
from ..formulas.tree import ONE, Node, num, substitute, sym
from .arithmetic import key_of, span
from .chance import Chance, network, outcome_key
from .failures import Unsupported
from .instances import Key
from .matrices import Value, number
from .network import identity, subject
from .world import World

Pairs = list[tuple[Node | None, Node]]


Pinned = list[tuple[Node, Key, Value]]


def pins(world: World, pairs: Pairs, unnamed: bool) -> Pinned:
    """Each variable with its value. A sample's name, or a list with dots, pins all its members."""
    pinned: Pinned = []
    for variable, value in pairs:
        if variable is None:
            raise Unsupported("a density at an expression, with no variable named")
        if value.op == "each":
            index, body, lower, upper = value.args
            members = [substitute(body, {index: num(i)}) for i in span(world, lower, upper)]
            pinned += pins(world, [subject(member) for member in members], unnamed)
        elif world.scope.is_sample(variable) and value.op == "sym" and not unnamed:
            declared = world.scope.laws(variable.name)[0].variable
            if len(declared.children) > 1 or identity(declared) != variable_name(declared.name):
                raise Unsupported("a density of data with several subscripts")
            name = plain(value.name)
            name = name if (name, 1, 0) in world.scope.habits.indexed else declared.name
            places = span(world, ONE, world.scope.length(name))
            pinned += pins(
                world, [(sym(declared.name, num(i)), sym(name, num(i))) for i in places], False
            )
        elif value.op == "sym" and not unnamed and not network(world).is_used(variable.name):
            pinned.append((variable, key_of(world, variable), mp.zero))
        else:
            pinned.append((variable, key_of(world, variable), world.value(value)))
    return pinned


def observed(world: World, given: Pairs) -> Pairs:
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


def variable_names(pairs: Pairs) -> frozenset[str]:
    return frozenset(variable_name(variable.name) for variable, _ in pairs if variable is not None)


def with_ancestors(
    world: World, names: set[str], given: frozenset[str], explicit: bool
) -> frozenset[str]:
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


def evidence_among(world: World, chance: Chance, pinned: Pinned, among: set[str]) -> Pinned:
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
            mentioned or is_model(pin[0]) or (net.factors(name) and _have_laws(world, among))
        ):
            raise Unsupported("a condition that the text does not tie to the model")
    return found


def _have_laws(world: World, names: set[str]) -> bool:
    """Whether independence lets a condition go unused. A written density may be a marginal."""
    return world.scope.independent and all(world.scope.laws(name) for name in names)


def is_model(symbol: Node) -> bool:
    return plain(symbol.name) in ("m", "M", "H", "I")


def weight_of(world: World, chance: Chance, pinned: Pinned) -> Value:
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


def is_declared(world: World, variables: list[Node]) -> bool:
    return not world.generic and any(network(world).factors(v.name) for v in variables)


def normaliser(world: World, node: Node) -> Value:
    """The rule for an `evidence` node: the density of the conditions, computed once for a
    posterior.
    """
    settings, pairs, evidence = node.args
    chance = Chance(*settings)
    pinned = pins(world, list(pairs), chance.unnamed)
    weighed = [pin for pin in pinned if pin[1] in evidence]
    return chance.average(world, lambda: weight_of(world, chance, weighed), pinned)


def normalised(world: World, top: Value, chance: Chance, given: Pairs, evidence: Pinned) -> Value:
    if not evidence:
        return top
    settings = chance.random, chance.given, chance.measure, chance.unnamed
    keys = frozenset(key for _, key, _ in evidence)
    return top / world.value(Node("evidence", settings, tuple(given), keys))

"""The rule for `h(...)`: the author's function, a built-in one, a density, or an unknown one."""

from mpmath import mp

from ..context import cues
from ..context.declarations import definition_key, is_density
from ..context.facts import Definition, families, plain, variable_name
from ..formulas import notation as n
from ..formulas.printer import latex
from ..formulas.tree import TWO, Node, call, listed, sym
from . import densities, functions, information, probability, unnamed
from .arithmetic import key_of, members
from .calculus import differentiate
from .chance import network
from .distributions import build
from .failures import Misshapen, Undefined, Unsupported
from .instances import Key
from .matrices import Matrix, Value, number
from .symbols import pattern
from .world import World

_ANY_FUNCTION = ("f", "g", "h", "u", "v")
_ARGUMENT = sym(r"\xi")


def apply(world: World, node: Node) -> Value:
    """What a notation means comes first. Where that fails, what the author said of it serves."""
    world.budget.left -= 6
    if is_density(node):
        return _density(world, node)
    known = node.name in n.MOMENTS or bool(families(node)) or (node.name, _arity(node)) in _FIXED
    stated = _stated(world, node)
    sources = [*stated, None] if not known and not _is_statistic(node) else [None, *stated]
    failure = None
    for source in sources[
        world.choose(f"the meaning of {latex(node.args[0])}(...)", *[""] * len(sources)) :
    ]:
        try:
            value = _built_in(world, node) if source is None else _follow(world, *source)
        except Misshapen:
            raise
        except Unsupported as refusal:
            failure, value = refusal, None
        if value is not None:
            return value
    return _unknown(world, node, failure)


_FIXED = {(r"\Gamma", 1), ("B", 2)}


def _arity(node: Node) -> int:
    return len(node.args[1].args) + len(node.args[2].args)


def _is_statistic(node: Node) -> bool:
    return node.name in ("F", "M", "H", "h", "KL", "I") and (
        bool(node.args[0].children)
        or any(a.op == "versus" or a.name.isupper() for a in node.args[1].children)
    )


def _follow(world: World, fact: Definition, bindings: dict[Key, Value]) -> Value:
    with world.expanding(fact):
        value = world.given(bindings, fact.value)
    world.trace.facts[fact] = None
    return value


def _stated(world: World, node: Node) -> list[tuple[Definition, dict[Key, Value]]]:
    """The author's formulas for this call, with their parameters bound to its arguments."""
    found = {}
    for fact in world.scope.definitions(definition_key(node)):
        if fact not in world.active and fact.value not in found and fact.target.name == node.name:
            if (bindings := _arguments(world, fact.target, node)) is not None:
                found[fact.value] = fact, bindings
    return list(found.values())[:3]


def _arguments(world: World, target: Node, node: Node) -> dict[Key, Value] | None:
    if target is node:
        return {}
    bindings = pattern(world, target.args[0], node.args[0])
    formal, actual = ([*call.args[1].children, *call.args[2].children] for call in (target, node))
    if bindings is None or len(formal) != len(actual) or node.name in n.MOMENTS:
        return None
    for parameter, argument in zip(formal, actual, strict=True):
        if parameter is argument:
            continue
        squared = parameter.op == "pow" and parameter.args[1] is TWO
        symbol = parameter.args[0] if squared else parameter
        named = plain(symbol.name).isupper() and _is_statistic(target)
        if symbol.op != "sym" or named or (symbol.name == "m" and argument.name == "m"):
            return None
        if symbol.children and symbol.args[1].op == "num" and argument.name == symbol.name:
            return None
        try:
            value = world.value(argument)
        except Unsupported:
            return None
        bindings[key_of(world, symbol)] = functions.sqrt(value) if squared else value
    return bindings


def _density(world: World, node: Node) -> Value:
    if node.name in n.PROBABILITIES and probability.is_event(world, node):
        stated = [] if world.generic else [p for p in _stated(world, node) if p[0].target is node]
        if stated and not world.choose(f"the value of {latex(node)}", "", ""):
            return _follow(world, *stated[0])
        try:
            return probability.probability(world, node)
        except Unsupported as refusal:
            return _unknown(world, node, refusal)
    plainly = node.name in "fg" and not (node.args[0].children or node.args[2].args)
    if plainly and not world.generic:
        stated = _stated(world, node)
        variables = [a.name for a in node.args[1].children if a.op == "sym"]
        declared = any(network(world).factors(name) for name in variables)
        if stated and not (declared and world.choose(f"whether {node.name} is a density", "", "")):
            return _follow(
                world, *stated[world.choose(f"the meaning of {node.name}", *[""] * len(stated))]
            )
    if plainly and not cues.said("density", world.scope.prose) and not world.scope.has_densities:
        return _unknown(world, node, None)
    value = densities.density(world, node)
    return value if value is not None else _unknown(world, node, None)


def _built_in(world: World, node: Node) -> Value | None:
    head, arguments, given = node.args
    name, parts = node.name, (*arguments.children, *given.children)
    if name in n.MOMENTS:
        return probability.moment(world, node)
    if families(node):
        return _family(world, node)
    meaning = information.fisher(world, node) or information.rewrite(world, node)
    if (meaning := meaning or _transform(world, node)) is not None:
        return world.value(meaning)
    if plain(name) in ("1", "I") and len(parts) == 1 and parts[0].op in ("rel", "and", "or"):
        return mp.mpf(bool(world.value(parts[0])))
    if name == "B" and len(parts) == 1 and isinstance(vector := world.value(parts[0]), Matrix):
        return mp.fprod(map(functions.gamma, vector.entries)) / functions.gamma(
            mp.fsum(vector.entries)
        )
    table = functions.SUBSCRIPTED if len(head.children) == 1 else functions.SPECIAL
    if (name, len(parts)) in table and len(head.children) < 2:
        if name not in (r"\Gamma", "B"):
            usual = world.choose(f"whether {name} is the usual function", "", "")
            if usual or (name in "IK" and head.args[1].op != "num" and len(parts) == 1):
                return None
            if name != r"\Phi" and not (
                cues.said("named", world.scope.prose)
                or world.scope.all_laws
                or world.scope.entry.strict
            ):
                world.doubt("it uses a function that is not defined")
        elif name in world.scope.habits.calls.described and not node.free:
            world.doubt("it uses a function that is only described in words")
        world.budget.left -= 10
        return table[name, len(parts)](*members(world, (*head.children, *parts)))
    if name.endswith("'") and len(parts) == 1:
        base = call(sym(name.rstrip("'"), *head.children), _ARGUMENT)
        f = world.function((_ARGUMENT.name,), lambda: world.value(base), exact=True)
        return differentiate(world, f, number(world.value(parts[0])), name.count("'"))
    return _inverse(world, node) if name.endswith("^{-1}") and len(parts) == 1 else None


def _inverse(world: World, node: Node) -> Value:
    head = sym(node.name.removesuffix("^{-1}"), *node.args[0].children)
    value = number(world.value(node.args[1].args[0]))
    forward = call(head, _ARGUMENT)
    if not any(
        f.target.name == head.name for f in world.scope.definitions(definition_key(forward))
    ):
        world.doubt("it uses a function that is not defined")
        return unnamed.inverse_of_increasing(world, key_of(world, head), value)
    f = world.function((_ARGUMENT.name,), lambda: number(world.value(forward)) - value)
    try:
        root = mp.findroot(lambda x: f(x), (mp.mpf(0.3), mp.mpf(0.4)), maxsteps=30, verify=False)
        if abs(f(root)) > mp.mpf(10) ** -world.digits:
            raise Undefined
    except ValueError:
        raise Undefined from None
    return number(root)


def _transform(world: World, node: Node) -> Node | None:
    """The distribution function `F_X(x)` and the moment generating function `M_X(t)`."""
    head, arguments, given = node.args
    if node.name not in ("F", "M") or len(arguments.args) != 1 or given.args or len(head.args) > 2:
        return None
    point = arguments.args[0]
    laws = [law.variable for law in world.scope.all_laws if not law.variable.children]
    variable = head.args[1] if head.children else laws[0] if len(set(laws)) == 1 else None
    if variable is None or variable.op != "sym":
        return None
    if not head.children:
        world.doubt("it uses a function that is not defined")
    spelt = [law for law in laws if variable_name(law.name) == variable_name(variable.name)]
    variable = spelt[0] if spelt else variable
    if variable in point.free or not (spelt or variable.name.isupper()):
        return None
    if node.name == "F":
        return call(sym("P"), Node("rel", r"\le", variable, point))
    return call(sym("E"), Node("fn", "exp", Node("mul", Node("transpose", point), variable)))


def _family(world: World, node: Node) -> Value:
    """`Beta(x | a, b)`, or `Beta(a, b)` as a density in the variable that the formula is about."""
    head, arguments, given = node.args
    if given.args:
        x = world.value(arguments if len(arguments.args) > 1 else arguments.args[0])
        law = world.value(
            Node("family", Node("call", head, given, listed()), isinstance(x, Matrix) and x.shape)
        )
        world.budget.left -= 8
        if law.discrete and type(x) is mp.mpf and not mp.isint(x):
            world.doubt("it takes a discrete distribution between whole numbers")
        return law.density(x)
    if families(node)[0].name == "Beta" and len(arguments.args) == 2:
        if world.choose("whether Beta(a, b) is the function", "", ""):
            return functions.beta(*members(world, arguments.children))
    scope = world.scope
    others = sorted({s for tree in scope.entry.nodes for s in tree.free} - node.free, key=repr)
    variables = world.integrating[-1:] or scope.subject or others * (len(others) == 1)
    variables = [variable for variable in variables if variable not in node.free]
    if len(variables) != 1:
        raise Unsupported("a distribution whose variable is not named")
    return world.value(Node("call", head, listed(variables[0]), arguments))


def family_value(world: World, node: Node) -> Value:
    """The rule for a `family` node, which lets a distribution be cached as any value is."""
    law, shape = node.args
    return build(world, law, None, Matrix([[mp.zero]] * shape[0]) if shape else None)


def _unknown(world: World, node: Node, failure: Unsupported | None) -> Value:
    """Any function may stand here, so a random one does. What then holds, holds for all."""
    head, arguments, given = node.args
    if failure is not None or node.name not in _ANY_FUNCTION:
        world.doubt(str(failure or "it uses a function that is not defined"))
    world.trace.leaves.setdefault(("()", node.name), None)
    try:
        if failure is None:
            values = members(world, (*arguments.children, *given.children))
            return unnamed.increasing(world, key_of(world, head), values)
    except Misshapen:
        raise
    except Unsupported as refusal:
        world.doubt(str(refusal))
    return opaque(world, node)


def opaque(world: World, node: Node) -> Value:
    """A quantity that is not understood, as an unknown function of the bound variables."""
    bound = sorted((s for s in node.free if not s.children and s.name in world.bound), key=repr)
    return unnamed.increasing(world, repr(node), [world.value(symbol) for symbol in bound])

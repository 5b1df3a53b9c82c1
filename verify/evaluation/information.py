"""Entropy, divergence and information, rewritten as expectations of log-densities."""

from ..context import cues
from ..context.declarations import is_density, symbols_of
from ..context.facts import families, measure_name, plain, variable_name
from ..formulas import notation as n
from ..formulas.tree import ONE, TWO, Node, call, listed, minus, sym
from .world import World

_DIVERGENCES = ("KL", "D", r"D_{\mathrm{KL}}", "KLD")


def _density(world: World, node: Node, variable: Node | None) -> Node | None:
    """A distribution, as its name, its density or its family spells it, at a variable."""
    if node.op == "either":
        node = node.args[1]
    if node.op == "call" and families(node) and not node.args[2].args:
        return Node("call", node.args[0], listed(variable or sym(r"\xi")), node.args[1])
    if node.op == "call":
        return node if is_density(node) or families(node) else None
    if node.op != "sym" or node.name not in n.DENSITIES | n.OTHER_DENSITIES:
        return None
    laws = [law for law in world.scope.all_laws if law.measure == measure_name(node)]
    if variable is None:
        variable = sym(variable_name(laws[0].variable.name) if laws else "x")
    head = sym(node.name.lower() if node.name in "PQ" else node.name, *node.children)
    return call(head, variable)


def _mean_log(under: Node, of: Node) -> Node:
    return call(sym("E", under), Node("fn", "log", of))


def _entropy(world: World, variables: tuple[Node, ...], given: tuple[Node, ...]) -> Node | None:
    named = _density(world, variables[0], None) if len(variables) == 1 and not given else None
    if named is not None:
        return Node("neg", _mean_log(named, named))
    if any(
        part.op != "sym" or world.scope.definitions(("sym", part.name))
        for part in variables + given
    ):
        return None
    values = [sym(variable_name(part.name), *part.children) for part in variables + given]
    own = call(sym("p"), *values[: len(variables)], given=tuple(values[len(variables) :]))
    return Node("neg", _mean_log(call(sym("p"), *values), own))


def fisher(world: World, node: Node) -> Node | None:
    """`I(\\theta)`, where the text calls it Fisher's, for one observation or for the sample."""
    scope, arguments = world.scope, node.args[1].children
    if plain(node.name) not in ("I", "J") or len(arguments) != 1 or node.args[2].args:
        return None
    laws = [
        law
        for law in scope.all_laws
        if arguments[0].free and arguments[0].free <= law.distribution.free
    ]
    if (
        not laws
        or not cues.said("fisher", scope.entry.passage.lead_in)
        or not symbols_of(arguments[0])
    ):
        return None
    observed = sym(laws[0].variable.name, *[ONE] * len(laws[0].variable.children))
    score = Node("fn", "ln", call(sym("p"), observed, given=arguments))
    one = Node("neg", call(sym("E"), Node("diff", arguments[0], score, TWO), given=arguments))
    whole = Node("mul", scope.length(observed.name), one)
    sample = observed.children or node.args[0].children
    return Node("either", "whose information it is", one, whole) if sample else one


def rewrite(world: World, node: Node) -> Node | None:
    """What a call to H, h, KL or I means, or None if it is no such call."""
    name, arguments, given = plain(node.name), node.args[1].children, node.args[2].children
    if name in _DIVERGENCES or (name == "D" and node.args[0].children):
        pair = arguments[0].children if arguments[0].op == "versus" else arguments + given
        if len(pair) != 2 or (first := _density(world, pair[0], None)) is None:
            return None
        second = _density(world, pair[1], first.args[1].args[0])
        return second and _mean_log(first, Node("div", first, second))
    if node.args[0].children or not all(
        plain(a.name)[:1].isupper() or a.name in "pqfg" or world.scope.laws(a.name)
        for a in arguments
    ):
        return None
    if name in ("H", "h") and len(arguments) == 2 and arguments[0].name in "pqPQfg":
        first = _density(world, arguments[0], None)
        second = first and _density(world, arguments[1], first.args[1].args[0])
        return first and second and Node("neg", _mean_log(first, second))
    if name in ("H", "h"):
        return _entropy(world, arguments, given)
    if name == "I" and len(arguments + given) == 2:
        x, y = arguments + given
        apart, together = _entropy(world, (x,), ()), _entropy(world, (x,), (y,))
        return apart and together and minus(apart, together)
    return None

"""Settles whether `h(...)` is a call or a product, from how a section uses `h` elsewhere."""

from ...derive.families import find
from ..formulas import notation as n
from ..formulas.tree import Node, rebuild, walk
from . import cues
from .facts import families
from .outline import Section
from .shapes import is_capital

_FUNCTION_LETTERS = {
    *"fghFGHLMIPqpuvU", r"\ell", r"\phi", r"\Phi", r"\varphi", r"\psi", r"\Gamma", r"\zeta", "E",
    r"\mathcal{L}", r"\mathcal{O}", "O", "o",
}  # fmt: skip


class Usage:
    """`functions` were plainly called somewhere, and `values` stood without a bracket.

    `described` names stood alone in a sentence that does not call them by their usual meaning.
    """

    def __init__(self, section: Section) -> None:
        self.functions: set[str] = set()
        self.values: set[str] = set()
        self.described: set[str] = set()
        self._resolved: dict[tuple[Node, frozenset[str]], Node] = {}
        self._discrete = cues.said("discrete", section.prose)
        for entry in section.entries:
            signs = entry.statement.signs
            for i, node in enumerate(entry.nodes):
                if entry.passage.lone and not cues.said(
                    "named", entry.passage.before[-80:] + entry.passage.after
                ):
                    general = node.args[3] if _is_open(node) else node
                    self.described |= (
                        {general.name} if general.op == "call" or general.op == "sym" else set()
                    )
                if signs or node.op != "sym":
                    self._note(node, heads_chain=bool(signs) and not i)
                elif cues.ROLES["function"].search(entry.passage.left):
                    self.functions.add(node.name)

    def _note(self, node: Node, heads_chain: bool) -> None:
        if heads_chain and _is_open(node) and _only_argument(node).op == "sym":
            self.functions.add(node.args[3].name)
        self.values |= bare_names(node)
        for part in walk(node):
            if part.op == "call" and (len(part.args[1].args) > 1 or part.args[2].args):
                self.functions.add(part.name)

    def resolve(self, node: Node, local: frozenset[str]) -> Node:
        """The tree with no brackets and its calls settled. `local` names the statement's values."""
        if node.op == "paren":
            return self.resolve(node.args[0], local)
        if not node.ops & {"paren", "either", "call"}:
            return node
        if (node, local) not in self._resolved:
            self._resolved[node, local] = self._resolve(node, local)
        return self._resolved[node, local]

    def _resolve(self, node: Node, local: frozenset[str]) -> Node:
        if node.op == "call" and (family := self._family(node)):
            node = Node("call", Node("sym", family), *node.args[1:])
        if node.op == "either" and node.args[0] == "T":
            power = "T" in local and not is_capital(node.args[1].args[0].name)
            if not power:
                return self.resolve(node.args[1], local)
            node = Node("either", "whether T is a power", *reversed(node.children))
        if _is_open(node):
            called, multiplied = (self.resolve(tree, local) for tree in node.args[1:3])
            readings = [called if call else multiplied for call in self._readings(node, local)]
            key = f"whether {node.args[3].name} is a function"
            return readings[0] if len(readings) == 1 else Node("either", key, *readings)
        node = rebuild(node, lambda child: self.resolve(child, local))
        if node.op == "mul" and any(factor.op == "mul" for factor in node.children):
            parts = (f.children if f.op == "mul" else (f,) for f in node.children)
            return Node("mul", *(factor for part in parts for factor in part))
        return node

    def _family(self, node: Node) -> str:
        """The discrete one of two families with one name, where the prose says so."""
        named = families(node)
        discrete = [family.name for family in named if family.discrete]
        return discrete[0] if self._discrete and 0 < len(discrete) < len(named) else ""

    def _readings(self, node: Node, local: frozenset[str]) -> list[bool]:
        head, argument = node.args[3].args[0], _only_argument(node)
        name = head.name
        worded = len(name) > 1 and name[0] != "\\" and name[1].isalpha()
        if worded or name in n.MOMENTS.keys() - {"V"} or name.endswith("^{-1}"):
            return [True] if not name.endswith("^{-1}") or name[0] in "fgFGh\\" else [False]
        if name == r"\Gamma" and name not in local:
            return [True]
        atom = argument.op in ("sym", "num")
        if head in argument.free and not atom:
            return [False]
        function, value = name in self.functions, name in self.values
        usual = name.rstrip("'") in _FUNCTION_LETTERS or (
            r"\mathcal" in name and bool(find(name[9:]))
        )
        if atom:
            return [False, True] if value and not function and argument.op == "num" else [True]
        if name in local:
            return [False, True] if function or usual else [False]
        if function != value:
            return [True] if function else [False, True] if usual else [False]
        return [True, False] if function or usual else [False, True]


def _is_open(node: Node) -> bool:
    return node.op == "either" and node.args[0].startswith("call")


def _only_argument(node: Node) -> Node:
    return node.args[3].args[1].args[0]


def bare_names(node: Node) -> set[str]:
    """The names that stand as values, leaving out heads and the arguments that name a function."""
    found = set()
    stack = [node]
    while stack:
        node = stack.pop()
        if node.op == "sym":
            found.add(node.name)
        elif node.op == "call":
            stack += node.children[1:]
        elif node.op != "versus":
            stack += node.children[:1] if node.op == "either" else node.children
    return found


def settle(section: Section) -> Usage:
    """Replace each side's tree by its settled one."""
    usage = Usage(section)
    for entry in section.entries:
        local = frozenset[str]().union(*map(bare_names, entry.nodes))
        for side in entry.statement.sides:
            if side.node is not None:
                side.node = usage.resolve(side.node, local)
    return usage

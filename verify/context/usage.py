"""What a section's formulas show of their symbols without saying it: indices, counts, shapes."""

from collections import Counter, defaultdict

from ..formulas import notation as n
from ..formulas.tree import BINDERS, INF, ONE, Node, constant, items, sym, walk
from .calls import Usage
from .facts import Facts, Law, Trait, plain
from .outline import Section
from .shapes import Kind, Kinds, Slot, is_capital, slot

_KINDS = {"vector": Kind.COLUMN, "scalar": Kind.SCALAR}
_MATRIX_ROLES = ("matrix", "definite", "orthogonal", "projection", "diagonal", "square")


class Habits:
    """`indexed` holds (name, arity, position) wherever a subscript runs over values."""

    def __init__(self, section: Section, facts: Facts, calls: Usage) -> None:
        self.calls = calls
        self.indexed: set[tuple[str, int, int]] = set()
        self.indices: set[str] = set()
        self.integers: set[str] = set()
        self.sizes: set[str] = set()
        self.units: set[str] = set()
        self.averaged: set[str] = set()
        self.dimension: Node | None = None
        self._lengths: dict[tuple[str, int, int], Counter[Node]] = defaultdict(Counter)
        self._ranges: dict[Node, Node] = {}
        for entry in section.entries:
            for node in entry.nodes:
                self._scan(node, {})
        self.kinds = Kinds(self._chains(section, facts), self._declared(section, facts))

    def length(self, name: str, arity: int = 1, position: int = 0) -> Node | None:
        """How far the sums over `name`'s subscript run."""
        for spelling in (name, plain(name), name.swapcase()):
            if counts := self._lengths.get((spelling, arity, position)):
                return counts.most_common(1)[0][0]
        return None

    def range_of(self, index: Node) -> Node | None:
        return self._ranges.get(index)

    def _scan(self, node: Node, loops: dict[Node, Node | None]) -> None:
        op = node.op
        if op == "sym":
            self._scan_indices(node, loops)
        elif op in ("sum", "prod", "each"):
            index, _, lower, upper = node.args
            whole = upper if lower is ONE and upper is not INF else None
            loops = {**loops, index: whole}
            if whole is not None:
                self._ranges.setdefault(index, whole)
            for limit in (lower, upper):
                if limit is not None and limit.op != "region":
                    self.integers |= limit.names
                    self.sizes |= limit.names if limit is whole else set()
        elif op in BINDERS and node.args[0] is not None and node.args[0].name in n.INDEX_NAMES:
            loops = {**loops, node.args[0]: None}
        elif op in ("fact", "binom"):
            self.integers |= {name for name in node.names if not name.startswith("\\")}
        elif op == "pow":
            self._scan_power(*node.args)
        elif op == "fn" and node.name in ("log", "ln", "logit"):
            self.units |= _complemented(node.args[1]) | (
                node.names if node.name == "logit" else set()
            )
        elif op == "call" and node.name in n.MOMENTS:
            parts = node.args[1].children + node.args[2].children
            self.averaged |= {part.name for part in parts if part.op == "sym"}
        for child in node.children[: 1 if op == "either" else None]:
            self._scan(child, loops)

    def _scan_indices(self, symbol: Node, loops: dict[Node, Node | None]) -> None:
        arity = len(symbol.children)
        for position, index in enumerate(symbol.children):
            running = index.free & loops.keys() or index.names & n.INDEX_NAMES
            if running and symbol.name not in ("I", "0", "1", "chi2"):
                self.indexed.add((symbol.name, arity, position))
                self.indices |= index.names & (n.INDEX_NAMES | {loop.name for loop in loops})
            elif index.op == "add":
                self.integers |= index.names
            if (upper := loops.get(index)) is not None:
                self._lengths[symbol.name, arity, position][upper] += 1

    def _scan_power(self, base: Node, exponent: Node) -> None:
        power = constant(exponent)
        if power is None or power.denominator > 1:
            self.units |= _complemented(base)
        if base.op == "neg" and base.args[0] is ONE:
            self.integers |= exponent.names
        if r"\pi" in base.names and len(exponent.free) == 1 and self.dimension is None:
            self.dimension = next(iter(exponent.free))

    def _chains(self, section: Section, facts: Facts) -> list[list[Node]]:
        chains = []
        for entry in section.entries:
            if entry.signs and set(entry.signs) <= n.EQUALITIES:
                chains.append(entry.nodes)
            else:
                chains += [[node] for node in entry.nodes]
            for law in facts.of(entry):
                if isinstance(law, Law):
                    head, parameters, _ = law.distribution.args
                    chains.append([Node("call", head, Node("list", law.variable), parameters)])
        return chains

    def _declared(self, section: Section, facts: Facts) -> dict[Slot, Kind]:
        declared: dict[Slot, Kind] = {}
        symbols = {s for entry in section.entries for node in entry.nodes for s in node.free}
        own = (fact for entry in section.entries for fact in facts.of(entry))
        for symbol in symbols | {fact.variable for fact in own if isinstance(fact, Law)}:
            traits = [
                trait
                for entry in dict.fromkeys([section.entries[0], section.entries[-1]])
                for trait in facts.near(Trait, symbol.name, entry, own=True)
                if slot(trait.symbol) == slot(symbol)
            ]
            for trait in sorted(
                traits, key=lambda t: (t.entry.section is section, t.role == "row")
            ):
                flat = len(trait.details) == 2 and trait.details[1] is ONE
                row = trait.details[:1] == (ONE,) and trait.role in ("matrix", "vector")
                if row or trait.role == "row":
                    declared[slot(symbol)] = Kind.ROW
                elif trait.role in _MATRIX_ROLES and (is_capital(symbol.name) or trait.details):
                    declared[slot(symbol)] = Kind.COLUMN if flat else Kind.MATRIX
                elif trait.role in _KINDS:
                    declared[slot(symbol)] = _KINDS[trait.role]
        return {slot(sym(r"\pi")): Kind.SCALAR, **declared}


def _complemented(node: Node) -> set[str]:
    """The names `p` for which `1 - p` must be positive if this node is to be."""
    if node.op in ("mul", "div"):
        return set().union(*map(_complemented, node.children))
    if node.op == "pow":
        return _complemented(node.args[0])
    if node.op != "add" or ONE not in node.children:
        return set()
    taken = [term.args[0] for term in node.children if term.op == "neg"]
    taken = [term.args[0] if term.op == "pow" else term for term in taken]
    return {term.name for term in taken if term.op == "sym"}


def outside_averages(node: Node) -> set[str]:
    """The names that stand outside every expectation and probability, and so are not random."""
    if node.op == "call" and (node.name in n.MOMENTS or node.name in n.PROBABILITIES):
        return set()
    if node.op == "sym":
        return {node.name}
    children = node.children[1:] if node.op == "call" else node.children
    found = set().union(*map(outside_averages, children[: 1 if node.op == "either" else None]))
    return found - {v.name for v in items(node.args[0])} if node.op in BINDERS else found


def events(nodes: list[Node]) -> set[str]:
    """The names that are complemented, joined or intersected inside a probability."""
    calls = [
        p for node in nodes for p in walk(node) if p.op == "call" and p.name in n.PROBABILITIES
    ]
    inner = [part for call in calls for part in (*call.args[1].children, *call.args[2].children)]
    found = set().union(*(_event_names(part, False) for part in inner))
    return found and found | {part.name for part in inner if part.op == "sym"}


def complement_of(node: Node) -> Node | None:
    if node.op == "not" or (node.op == "pow" and node.args[1].name in ("c", "C")):
        return node.args[0]
    if node.op == "call" and node.name == r"\bar":
        return node.args[1].args[0]
    if node.op == "sym" and node.name.startswith(r"\bar{") and node.name[5] in "ABCDEFH":
        return sym(node.name[5:-1], *node.children)
    return None


def _event_names(node: Node, joined: bool) -> set[str]:
    if (inner := complement_of(node)) is not None:
        return _event_names(inner, True)
    if node.op in ("and", "or"):
        return set().union(*(_event_names(child, True) for child in node.children))
    return {node.name} if joined and node.op == "sym" else set()

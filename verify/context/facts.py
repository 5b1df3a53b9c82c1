"""The kinds of thing that a document can say about its symbols, and their index."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from ...derive.families import find
from ...derive.families.family import Family
from ..formulas import notation as n
from ..formulas.tree import Node, constant
from .outline import Entry

_LOOKED_AT = 12


@dataclass(eq=False)
class Fact:
    """`withdrawn` is set once the statement behind it is refuted, so that no mistake spreads."""

    entry: Entry
    withdrawn: bool = field(default=False, kw_only=True)


@dataclass(eq=False)
class Definition(Fact):
    """`target` is a symbol, a call such as `f(x)`, or any quantity that the author gave a value.

    `side` is the value's place in its chain, and `doubtful` marks a guess from the prose.
    """

    target: Node
    value: Node
    side: int = 1
    doubtful: bool = False

    @property
    def numeric(self) -> bool:
        return self.target.op == "sym" and not self.value.free and "call" not in self.value.ops


@dataclass(eq=False)
class Law(Fact):
    """`variable | given ~ distribution`, under a named `measure` if the author has several.

    With `squared` it is the law of the variable's square, as in `\\sigma^2 ~ ...`.
    """

    variable: Node
    given: tuple[Node, ...]
    distribution: Node
    measure: str = "p"
    squared: bool = False


@dataclass(eq=False)
class Trait(Fact):
    """A role such as "positive" or "vector", with dimensions or members in `details`."""

    symbol: Node
    role: str
    details: tuple[Node, ...] = ()


@dataclass(eq=False)
class Condition(Fact):
    """An inequality or equation that the symbols are taken to satisfy."""

    relation: Node


F = TypeVar("F", bound=Fact)


class Facts:
    """Facts by kind and key, looked up from a statement's place."""

    def __init__(self) -> None:
        self._filed: dict[tuple[type, Hashable], list[Any]] = defaultdict(list)
        self._of: dict[Entry, list[Fact]] = defaultdict(list)

    def add(self, fact: Fact, *keys: Hashable) -> None:
        self._of[fact.entry].append(fact)
        for key in keys:
            filed = self._filed[type(fact), key]
            filed.insert(bisect_left(filed, fact.entry.index + 1, key=_place), fact)

    def of(self, entry: Entry) -> list[Fact]:
        return self._of.get(entry, [])

    def near(self, kind: type[F], key: Hashable, entry: Entry, own: bool = False) -> list[F]:
        """What `entry` can see, likeliest first.

        That is the rest of its sentence, then its section so far, latest first, then the rest of
        its section, then earlier sections, and last the assumptions that apply everywhere.
        """
        filed: list[F] = self._filed.get((kind, key), [])
        if not filed:
            return []
        start = bisect_left(filed, entry.index, key=_place)
        reach = _LOOKED_AT * (20 if entry.strict else 4 if key == "density" else 1)
        earlier = list(_visible(reversed(filed[max(0, start - reach) : start]), entry))
        later = [
            fact
            for fact in filed[start : start + _LOOKED_AT]
            if fact.entry.section is entry.section
            and not (fact.withdrawn or fact.entry.assumed)
            and (own or fact.entry is not entry)
        ]
        trailing = [fact for fact in later if trails(fact.entry, entry)]
        everywhere = [f for f in filed[:_LOOKED_AT] if is_global(f.entry) and f not in earlier]
        same_formula = [fact for fact in earlier if fact.entry.passage is entry.passage]
        local = [fact for fact in earlier if fact.entry.section is entry.section]
        ordered = [*same_formula, *trailing, *local, *later, *earlier, *everywhere]
        return list(dict.fromkeys(ordered))


def _place(fact: Fact) -> int:
    return fact.entry.index


def is_global(entry: Entry) -> bool:
    return entry.assumed and entry.formula.start < 0


def _visible(facts: Iterator[F], entry: Entry) -> Iterator[F]:
    for fact in facts:
        section = fact.entry.section
        ended = section is not entry.section and fact.entry.assumed and section.number > 0
        if not fact.withdrawn and not ended and section.epoch == entry.section.epoch:
            yield fact


def trails(later: Entry, entry: Entry) -> bool:
    """Whether `later` qualifies `entry` from behind, as a "where" clause does."""
    if later.passage is entry.passage:
        return later is entry or later.statement.lead not in ("\\\\", r"\implies", r"\iff")
    inline = not later.formula.display or "where" in later.passage.left
    return inline and later.passage.sentence == entry.passage.sentence


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its font."""
    for font in (r"\mathbf{", r"\mathbb{", r"\mathcal{"):
        if font in name:
            head, _, rest = name.partition(font)
            return head + rest.replace("}", "", 1)
    return name


@lru_cache(maxsize=4096)
def variable_name(name: str) -> str:
    """One name for a random variable `X` and its value `x`."""
    name = plain(name)
    return name.lower() if len(name) == 1 else name


@lru_cache(maxsize=4096)
def measure_name(head: Node) -> str:
    """Which distribution a head such as `p`, `q` or `p_1` speaks of."""
    name = head.name
    name = "p" if name in n.DENSITIES else name.lower()
    labels = [index for index in head.children if index.op == "num"]
    return name + "".join(f"_{index.args[0]}" for index in labels)


@lru_cache(maxsize=4096)
def families(node: Node, declared: bool = False) -> tuple[Family, ...]:
    """The families that a call may name. Only after `\\sim` is any one letter taken for one."""
    name = plain(node.name).lstrip("\\")
    if node.op not in ("call", "sym") or (node.op == "sym" and not node.children):
        return ()
    if "'" in name or "^" in name:
        return ()
    styled = node.name.startswith(r"\mathcal") and name in "NUWGB"
    short = (len(name) == 1 and name not in "NUt" and not styled) or node.name.startswith(
        ("\\Gamma", "\\mu", "\\gamma", "\\beta")
    )
    density = (
        name == "F"
        and node.op == "call"
        and len(node.args[1].args) == len(node.args[2].args) - 1 == 1
    )
    density = density and all(part.op == "num" for part in node.args[2].children)
    return () if short and not (declared or density) else find(name)


def _by_letter(node: Node, arguments: tuple[Node, ...]) -> Family:
    """The family that one letter stands for: `B(n, p)` counts, and `B(a, b)` does not."""
    named = families(node, declared=True)
    fitting = [
        f for f in named if len(arguments) in (len(w.parameters) for w in (f, *f.conventions))
    ]
    last = constant(arguments[-1]) if arguments else None
    counts = bool(arguments) and (
        arguments[0].name in ("n", "N", "m")
        or arguments[-1].name in ("p", r"\theta", r"\pi")
        or (last is not None and last < 1 < (constant(arguments[0]) or 0))
    )
    return next((f for f in fitting if f.discrete == counts), (fitting or named)[0])


def distribution(node: Node) -> Node | None:
    """The node as a call to a family, where it stands after `\\sim`: `\\chi^2_n` is `chi2(n)`."""
    if node.op == "either":
        return next(filter(None, map(distribution, node.children)), None)
    if node.op == "pow" and node.args[0].name == r"\chi":
        node = Node("sym", "chi2", *node.args[0].children)
    if node.op == "mul" and len(node.args) == 2 and node.args[0].op == "sym":
        node = Node("call", node.args[0], Node("list", node.args[1]), Node("list"))
    if node.op == "fn" and node.name in ("ln", "log") and (inner := distribution(node.args[1])):
        normal = families(inner, declared=True)[0].name == "Normal"
        return Node("call", Node("sym", "LogNormal"), *inner.args[1:]) if normal else None
    if node.op == "fn" and node.name in ("exp", "Gamma"):
        node = Node("call", Node("sym", node.name), Node("list", *node.children), Node("list"))
    if not families(node, declared=True):
        return None
    arguments = node.children if node.op == "sym" else node.args[1].children
    head = Node("sym", node.name if families(node) else _by_letter(node, arguments).name)
    if node.op == "sym":
        return Node("call", head, Node("list", *node.children), Node("list"))
    return Node("call", head, *node.args[1:])

"""The one document model behind every format.

A layout prints a node with the Jinja block named after the node's class, in lower case. A plain
`str` is always text, and is escaped wherever it goes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

from ..plots import Plot


class Node:
    """Anything that a layout has a block for."""


Text = tuple["str | Node", ...]
Blocks = tuple[Node, ...]


@dataclass(frozen=True)
class Math(Node):
    """A formula in a line of text.

    A `result` must be decided by the checker; any other may be a mere definition. In a table,
    `implied` is the start of the relation, such as `E[θ] =`, which the column's head shows.
    """

    latex: str
    result: bool = False
    implied: str = ""


@dataclass(frozen=True)
class Emphasis(Node):
    text: Text
    strong: bool = False


@dataclass(frozen=True)
class Code(Node):
    text: str


@dataclass(frozen=True)
class Link(Node):
    text: Text
    address: str


@dataclass(frozen=True)
class Reference(Node):
    """The number of the figure or table with this key."""

    key: str


@dataclass(frozen=True)
class Marker(Node):
    """A comment for the checker: `ignore`, `expect-false`, `reset` or `assume ...`."""

    instruction: str


@dataclass(frozen=True)
class Context(Node):
    """Markers that make the checker forget all that came before, and assume `lines`.

    Where the checker cannot decide a passage from these, it is given `fuller`, which spells out
    what each name in the passage means.
    """

    lines: tuple[str, ...]
    fuller: tuple[str, ...] | None = None

    def also(self, *lines: str) -> "Context":
        return Context((*self.lines, *lines), self.fuller and (*self.fuller, *lines))


@dataclass(frozen=True)
class Heading(Node):
    """Level 1 is a numbered section. A `sheet` starts a page of its own, with no number."""

    text: Text
    level: int = 1
    sheet: bool = False


@dataclass(frozen=True)
class Paragraph(Node):
    text: Text


@dataclass(frozen=True)
class Display(Node):
    latex: str
    result: bool = False


@dataclass(frozen=True)
class Row:
    """`right` starts with its relation sign. An empty `left` goes on from the row above."""

    left: str
    right: str
    reason: Text = ()


@dataclass(frozen=True)
class Aligned(Node):
    """Formulas aligned at their signs, each with its reason beside it."""

    rows: tuple[Row, ...]
    result: bool = True


@dataclass(frozen=True)
class Statement(Node):
    """Theorems, examples and mistakes are each numbered through the document."""

    kind: Literal["theorem", "example", "mistake"]
    title: Text
    blocks: Blocks


@dataclass(frozen=True)
class Proof(Node):
    blocks: Blocks


@dataclass(frozen=True)
class Listing(Node):
    items: tuple[Blocks, ...]
    style: Literal["bullets", "numbers", "letters"] = "bullets"


@dataclass(frozen=True)
class TableRow:
    """`context` comes before the cells, so that each row can describe a model of its own."""

    cells: tuple[Text, ...]
    context: Context | None = None


@dataclass(frozen=True)
class Table(Node):
    """A table with no `key` has no caption and no number."""

    head: tuple[Text, ...]
    rows: tuple[TableRow, ...]
    key: str = ""
    caption: Text = ()


@dataclass(frozen=True)
class Figure(Node):
    """One plot, or two side by side that share a legend."""

    key: str
    caption: Text
    plots: tuple[Plot, ...]


@dataclass(frozen=True)
class Passage(Node):
    """Blocks that stand or fall together. On slides, one frame.

    `origin` names the entry of the spec's `sections` that it comes from. The author's `own`
    passages are never left out. With `fuller`, each `Context` prints its fuller form.
    """

    origin: str
    title: Text
    blocks: Blocks
    own: bool = False
    fuller: bool = False


@dataclass(frozen=True)
class Document(Node):
    """`parts` are headings and passages. `note` closes it, and holds no formula."""

    title: str
    author: str
    date: str
    parts: tuple[Heading | Passage, ...]
    note: Text = ()


def walk(value: Any) -> Iterator[Node]:
    """Every node within a value, in reading order."""
    if isinstance(value, Node):
        yield value
    if isinstance(value, tuple):
        for item in value:
            yield from walk(item)
    elif is_dataclass(value) and not isinstance(value, Plot):
        for field in fields(value):
            yield from walk(getattr(value, field.name))

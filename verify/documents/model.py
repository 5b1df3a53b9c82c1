"""What a reader makes of a file: prose, formulas, headings and markers, in reading order."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..records import Notice

UNKNOWN = "\\bayesproof@unknown"
"""The token that stands for something computed at build time, such as inline R code."""


class Token(NamedTuple):
    """One control sequence, one character, or a single space for a run of white space.

    `start` and `end` are offsets into the document's text. Every token that a macro's body gives
    has the span of the whole macro call, while a token passed as an argument keeps its own.
    """

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Formula:
    """The tokens between a pair of math delimiters, with macros expanded and comments removed.

    An outer environment such as `align` is not among the tokens; its `&` and `\\\\` are. Unicode
    mathematics is spelt as LaTeX: `θ` is `\\theta`, `≤` is `\\le` and `（` is `(`.
    """

    tokens: tuple[Token, ...]
    display: bool
    start: int
    end: int


@dataclass(frozen=True)
class Prose:
    """Words without their markup. A blank line, `\\n\\n`, separates paragraphs and list items.

    A reference to an equation, however the format spells it, is left as `\\eqref{label}`.
    The text is in Unicode's NFKC form, so full-width commas, colons and brackets are plain ones.
    """

    text: str


@dataclass(frozen=True)
class Heading:
    """The title of a section or a slide. Level 1 is the outermost."""

    text: str
    level: int


@dataclass(frozen=True)
class Marker:
    """A `bayesproof:` comment: `ignore`, `expect-false`, `reset`, or `assume` and a condition."""

    kind: str
    tokens: tuple[Token, ...]
    start: int


Item = Formula | Prose | Heading | Marker


class Position(NamedTuple):
    line: int
    column: int
    cell: int | None = None


@dataclass(frozen=True)
class Document:
    """One file. A notebook's text is its cells' texts joined, and `cells` has their offsets.

    `text` keeps CRLF line ends, but no byte order mark. `warnings` tells what could not be read.
    """

    path: str
    text: str
    items: tuple[Item, ...]
    cells: tuple[int, ...] = ()
    warnings: tuple[Notice, ...] = ()

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        for line in self.text.split("\n"):
            starts.append(starts[-1] + len(line) + 1)
        return starts

    def locate(self, offset: int) -> Position:
        """Line and column count from 1; in a notebook, within the cell, which counts from 1."""
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        if not self.cells:
            return Position(line, column)
        cell = bisect_right(self.cells, offset)
        first = bisect_right(self._line_starts, self.cells[cell - 1])
        return Position(line - first + 1, column, cell)

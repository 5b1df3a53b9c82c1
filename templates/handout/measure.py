"""Rough widths of formulas, in ems, from which lines are broken before TeX sees them.

The estimates only choose the layout. TeX itself shrinks a line or a table that is still too wide.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ..mathml import to_tree
from .document import Math, Row, Table, Text, walk

LINE = 38.0
"""The width of a display, in the article and on a slide alike."""

_NARROWEST_REASON = 8.0
_OPERATORS = {**dict.fromkeys("=<>≤≥≈∝∼∣→≔", 1.33), **dict.fromkeys("+−×∑∏∫", 1.25), "·": 0.72}
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)


@dataclass(frozen=True)
class Line:
    """A printed line of a chain. `room` is what `right` may take, and `beside` its reason."""

    left: str
    right: str
    reason: Text
    room: float
    beside: float

    @property
    def tight(self) -> bool:
        return width(self.right) > 0.85 * self.room


def width(latex: str) -> float:
    tree = to_tree(latex)
    return 0.3 * len(latex) if tree is None else _width(tree)


def _width(element: Element) -> float:
    parts = [_width(child) for child in element]
    match element.tag:
        case "mfrac":
            return max(parts, default=0) + 0.25
        case "msub" | "msup" | "msubsup":
            return parts[0] + 0.65 * max(parts[1:], default=0)
        case "munder" | "mover" | "munderover":
            return max(parts[0], 0.65 * max(parts[1:], default=0)) + 0.1
        case "mtable":
            return max(parts, default=0)
        case "mtd" | "msqrt":
            return sum(parts) + 0.9
        case "mspace":
            length = re.fullmatch(r"([\d.]+)em", element.get("width", ""))
            return float(length[1]) if length else 0
        case "mo":
            return _OPERATORS.get(element.text or "", 0.48 * len(element.text or ""))
    return sum(parts) + _letters(element.text or "")


def _letters(text: str) -> float:
    return sum(
        1 if unicodedata.east_asian_width(c) in "WF" else 0.75 if c.isupper() else 0.52
        for c in text
    )


def text_width(text: Text) -> float:
    words = "".join(piece for piece in text if isinstance(piece, str))
    formulas = (node.latex for node in walk(text) if isinstance(node, Math))
    return 0.9 * _letters(words) + sum(map(width, formulas))


def table_width(table: Table) -> float:
    columns = zip(table.head, *(row.cells for row in table.rows), strict=True)
    return sum(1.1 + max(map(text_width, column)) for column in columns)


def is_tall(table: Table) -> bool:
    """Whether its rows need space between them, for fractions and sums."""
    formulas = (node.latex for node in walk(table) if isinstance(node, Math) and node.implied)
    return any(re.search(r"\\(?:frac|sum|prod|binom|max)", latex) for latex in formulas)


def fit_rows(rows: Sequence[Row], line: float = LINE) -> list[Line]:
    """Give a long left side a line of its own, and break long sums between their terms."""
    indent = max(width(row.left) for row in rows)
    widest = max(width(row.right) + (_NARROWEST_REASON + 2) * bool(row.reason) for row in rows)
    is_chain = not any(row.left for row in rows[1:])
    apart = is_chain and indent > 6 and indent + widest > line
    room = line - (1 if apart else indent)
    lines: list[Line] = []
    for row in rows:
        pieces = _broken(row.right, room)
        if apart:
            pieces = [*(_broken(row.left, room) if row.left else ()), *pieces]
            pieces = [p if i == 0 and row.left else rf"\quad {p}" for i, p in enumerate(pieces)]
        for index, piece in enumerate(pieces):
            left = row.left if index == 0 and not apart else ""
            reason = row.reason if index == len(pieces) - 1 else ()
            free = 0.95 * room - width(piece) - 1.5
            fits = free >= min(_NARROWEST_REASON, 0.85 * text_width(reason))
            lines.append(Line(left, piece, reason, room, min(free, 18) if fits else 0))
    return lines


def _broken(latex: str, room: float) -> list[str]:
    """Lines that each start at a sign outside all brackets, and are as full as will fit."""
    if width(latex) <= 1.05 * room:
        return [latex]
    lines = [""]
    for term in _terms(latex):
        if width(lines[-1]) > 3 and width(lines[-1] + term) > 0.95 * room:
            lines.append(r"\qquad {}")
        lines[-1] += term
    return [line.strip() for line in lines]


def _terms(latex: str) -> list[str]:
    terms, depth = [""], 0
    for piece in _PIECE.findall(latex):
        if depth == 0 and piece in ("+", "-", "=", r"\times", r"\cdot", r"\approx"):
            terms.append("")
        depth += piece in ("{", "(", "[", r"\{", r"\left", r"\begin")
        depth -= piece in ("}", ")", "]", r"\}", r"\right", r"\end")
        terms[-1] += piece
    return terms

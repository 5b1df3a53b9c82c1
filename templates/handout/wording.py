"""A handout's words, from one message file for each language."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from ...derive.vocabulary import Worded
from .document import Node, Text

_FOLDER = Path(__file__).parent / "messages"
LANGUAGES = tuple(sorted(file.stem for file in _FOLDER.glob("*.toml")))

Filler = str | int | Node | Text


@cache
def messages(language: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))


class Wording:
    """Call it with a dotted key and values for the message's `{places}`, to get its text."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: Filler) -> Text:
        pieces: list[str | Node] = []
        for literal, name, _, _ in Formatter().parse(self.plain(key)):
            pieces += [literal, *(_as_text(values[name]) if name else ())]
        return _merged(pieces)

    def plain(self, key: str) -> str:
        table, _, name = key.partition(".")
        return messages(self.language)[table][name]

    def has(self, key: str) -> bool:
        table, _, name = key.partition(".")
        return name in messages(self.language).get(table, ())

    def term(self, term: Worded) -> str:
        """A rule, a topic or an absence, whose English stands beside its definition."""
        key = f"{type(term).__name__.lower()}.{term.value}"
        return self.plain(key) if self.has(key) else term.wording

    def listed(self, items: Sequence[Filler]) -> Text:
        """`a, b and c`."""
        if len(items) < 2:
            return _as_text(items[0]) if items else ()
        head = _joined(items[:-1], self.plain("join.comma"))
        return self("join.and", head=head, last=items[-1])

    def sentences(self, *sentences: Filler) -> Text:
        return _joined([s for s in sentences if s], self.plain("join.sentence"))


def _as_text(value: Filler) -> Text:
    return (
        value if isinstance(value, tuple) else (value if isinstance(value, Node) else str(value),)
    )


def _joined(items: Sequence[Filler], separator: str) -> Text:
    return _merged([piece for item in items for piece in (separator, *_as_text(item))][1:])


def _merged(pieces: Sequence[str | Node]) -> Text:
    merged: list[str | Node] = []
    for piece in pieces:
        if isinstance(piece, str) and merged and isinstance(merged[-1], str):
            merged[-1] += piece
        elif piece:
            merged.append(piece)
    return tuple(merged)

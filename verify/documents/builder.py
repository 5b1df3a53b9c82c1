"""Collects a document's items in reading order, whatever its format."""

import re
import unicodedata
from bisect import bisect_right
from typing import NoReturn

from ...derive.errors import InputError
from ..records import Notice
from . import limits
from .model import Document, Formula, Heading, Item, Marker, Prose

_BREAK = "\0"
_BREAKS = re.compile(r" ?\0[ \0]*")
_SPACES = re.compile(r"\s+")
_NO_BREAK_SPACE = re.compile(r"(?<=\S)[\u00a0\u202f]")
_MOST_WARNINGS = 100


class Builder:
    """`text` is the document's text with plain line ends and spaces, at the same offsets."""

    def __init__(self, path: str, text: str, cells: tuple[int, ...] = ()) -> None:
        self._source = Document(path, re.sub(r"\r(?!\n)", "\n", text), (), cells)
        self.text = _NO_BREAK_SPACE.sub(" ", self._source.text.replace("\r", " "))
        self.path = path
        self.cells = cells
        self.in_preamble = False
        self._items: list[Item] = []
        self._words: list[str] = []
        self._warnings: dict[Notice, None] = {}
        self._heading: tuple[int, int] | None = None
        self._tokens = 0
        self._allowance = limits.FILE_TOKENS + limits.TOKENS_PER_CHARACTER * len(text)

    def words(self, text: str) -> None:
        if self._heading or not self.in_preamble:
            self._words.append(text)

    def paragraph(self, opening: str = "") -> None:
        self.words(_BREAK + opening)

    def add(self, item: Formula | Marker) -> None:
        self._tokens += len(item.tokens)
        if self._tokens > limits.DOCUMENT_TOKENS:
            self.refuse(item.start, f"the formulas have over {limits.DOCUMENT_TOKENS:,} tokens")
        if len(self._items) > limits.LINES:
            self.refuse(item.start, f"there are over {limits.LINES:,} formulas and passages")
        if not self._heading:
            self._flush()
        if self._heading or not self.in_preamble or isinstance(item, Marker):
            self._items.append(item)

    def begin_heading(self, level: int) -> None:
        """The formulas in a title follow its heading."""
        self.end_heading()
        self._flush()
        self._heading = (level, len(self._items))

    def end_heading(self) -> None:
        if self._heading:
            level, index = self._heading
            self._items.insert(index, Heading(" ".join(self._take_words().split()), level))
            self._heading = None

    def warn(self, offset: int, message: str) -> None:
        if len(self._warnings) >= _MOST_WARNINGS:
            return
        source = self._source
        if source.cells:
            message = f"cell {bisect_right(source.cells, offset)}: {message}"
        self._warnings[Notice(source.path, message, source.locate(max(offset, 0)).line)] = None

    def refuse(self, offset: int, reason: str) -> NoReturn:
        raise InputError(f"{self.path}:{self._source.locate(offset).line}: {reason}, the limit")

    def bound(self, offset: int, size: int) -> None:
        """Refuse a passage that is too long even to hold while its end is sought."""
        if size > limits.PASSAGE_SIZE:
            self.refuse(offset, f"this passage has over {limits.PASSAGE_SIZE:,} characters")

    def spend(self, tokens: int) -> None:
        """Count work that the file's length does not bound, and refuse the file past the limit."""
        self._allowance -= tokens + 1
        if self._allowance < 0:
            raise InputError(
                f"{self.path}: its macros and unclosed brackets pass the limit on expansion"
            )

    def document(self) -> Document:
        self.end_heading()
        self._flush()
        source = self._source
        return Document(
            source.path, source.text, tuple(self._items), source.cells, tuple(self._warnings)
        )

    def _flush(self) -> None:
        if text := self._take_words():
            self._items.append(Prose(text))

    def _take_words(self) -> str:
        text = unicodedata.normalize("NFKC", "".join(self._words))
        self._words.clear()
        return _BREAKS.sub("\n\n", _SPACES.sub(" ", text))

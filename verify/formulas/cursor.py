"""A position in a side's tokens, with the look-ahead that bars and brackets need."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..documents.model import UNKNOWN, Token
from . import notation as n
from .tree import Node, Unreadable

MAX_DEPTH = 40
MAX_TOKENS = 5000


class Site(NamedTuple):
    """The tokens `start:end` spell one term, factor, argument or other part of a side."""

    kind: str
    start: int
    end: int
    node: Node


@lru_cache(maxsize=1024)
def nesting(text: str) -> int:
    """1 for a token that opens a bracket or an environment, -1 for one that closes it."""
    if text in n.BRACKETS or text.startswith(r"\begin:"):
        return 1
    return -1 if text in n.CLOSERS or text == r"\end" else 0


def describe(text: str) -> str:
    if text == UNKNOWN:
        return "inline code, or text past a limit"
    if text[:1] in ('"', "~"):
        return f"the words '{text[1:]}'"
    return text.replace(r"\begin:", "the environment ") or "a formula that stops short"


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        if len(tokens) > MAX_TOKENS:
            raise Unreadable(f"a side of more than {MAX_TOKENS} tokens")
        self.texts = [token.text for token in tokens] + [""] * 4
        self.at = 0
        self.depth = 0
        self.sites: list[Site] = []
        self._closers: dict[int, int] = {}

    @property
    def next(self) -> str:
        return self.texts[self.at]

    def ahead(self, distance: int) -> str:
        return self.texts[min(self.at + distance, len(self.texts) - 1)]

    def take(self) -> str:
        text = self.next
        if not text:
            raise self.refuse()
        self.at += 1
        return text

    def skip(self, *texts: str) -> bool:
        found = self.next in texts
        self.at += found
        return found

    def expect(self, text: str) -> None:
        if not self.skip(text):
            raise self.refuse() if self.next else Unreadable(f"a bracket that lacks its {text}")

    def refuse(self) -> Unreadable:
        return Unreadable(describe(self.next))

    def mark(self, kind: str, start: int, node: Node) -> Node:
        self.sites.append(Site(kind, start, self.at, node))
        return node

    def level(self) -> Iterator[str]:
        """The tokens from here to the end of the enclosing bracket, without those nested."""
        depth = 0
        for i in range(self.at, len(self.texts)):
            text = self.texts[i]
            if not depth and nesting(text) >= 0:
                yield text
            depth += nesting(text)
            if depth < 0:
                return

    def closer(self, opener: int) -> int:
        """The place of the token that closes the bracket at `opener`."""
        if not self._closers:
            stack = []
            for i, text in enumerate(self.texts):
                if (step := nesting(text)) > 0:
                    stack.append(i)
                elif step and stack:
                    self._closers[stack.pop()] = i
        return self._closers.get(opener, opener + 1)

    def group_texts(self) -> list[str]:
        """What the next script or argument holds."""
        if self.next != "{":
            return [self.next]
        end = self.closer(self.at)
        if self.texts[end] != "}":
            raise Unreadable("a bracket that lacks its }")
        return self.texts[self.at + 1 : end]

    def skip_group(self) -> None:
        self.at += len(self.group_texts()) + 2 if self.next == "{" else 1

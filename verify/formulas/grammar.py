"""What the parts of the parser share, and may call in each other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NoReturn

from . import notation as n
from .cursor import Cursor
from .tree import (
    Node,
)

PREFIX = "prefix"
"""The op of an operator that still waits for its operand, which goes where `HOLE` stands."""
HOLE = Node("hole")


def is_symbol(text: str) -> bool:
    styled = text.startswith((r"\mathbf{", r"\mathcal{", r"\mathbb{", '"'))
    return styled or text in n.GREEK or text in n.ACCENTS or (len(text) == 1 and text.isalpha())


class Grammar(Cursor, ABC):
    closing_bar = ""
    integrals = 0
    in_table = False
    above_bar: Sequence[Node] = ()
    known: dict[object, Node] | None = None

    @abstractmethod
    def contents(self) -> Node: ...

    @abstractmethod
    def condition(self) -> Node: ...

    @abstractmethod
    def expression(self) -> Node: ...

    @abstractmethod
    def factor(self) -> Node: ...

    @abstractmethod
    def argument(self) -> Node: ...

    @abstractmethod
    def bracketed(self) -> Node: ...

    @abstractmethod
    def _symbol(self) -> Node: ...

    def _refuse_last(self) -> NoReturn:
        self.at -= 1
        raise self.refuse()

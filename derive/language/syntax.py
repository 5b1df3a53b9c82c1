"""A bounded parser from the text of a model to small trees. Nothing here evaluates anything."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ..errors import InputError

LONGEST_LINE = 4000
DEEPEST_NESTING = 30
LONGEST_NUMBER = 400
"""The most digits that a number may have when written out in full."""

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<scale>[-+]?[0-9]+))?"
_TOKEN = re.compile(rf"\s*(?:(?P<number>{_NUMBER})|(?P<name>[^\W\d_]\w*)|(?P<sign>\*\*|\S))")
_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∼": "~", "〜": "~", "∞": "oo", "′": "'"}
    | {"²": "^2", "³": "^3", "、": ",", "\ufeff": "", "\u200b": ""}
)


@dataclass(frozen=True)
class Name:
    """`x`, or with an index `x[i]` or `x[2]`."""

    name: str
    index: str | None = None


@dataclass(frozen=True)
class Operation:
    """`+` and `*` of any number of operands; `-`, `/` (reciprocal) and `'` of one; `^` of two.

    `[` is a vector of its operands.
    """

    sign: str
    operands: tuple["Tree", ...]


@dataclass(frozen=True)
class Call:
    """A function or a distribution. `bounds` are those of a following `T[low, high]`."""

    name: str
    arguments: tuple["Tree", ...]
    named: tuple[tuple[str, "Tree"], ...] = ()
    bounds: tuple["Tree", ...] = ()


Tree = Fraction | Name | Operation | Call


@dataclass(frozen=True)
class Statement:
    """`variable ~ law`, as typed in `text`."""

    text: str
    variable: Name
    law: Tree


def normalise(text: str) -> str:
    """The text with full-width forms and typographic signs as their plain counterparts."""
    return unicodedata.normalize("NFKC", text.translate(_SPELLINGS)).strip()


def refuse(cause: str, text: str) -> InputError:
    """The error for a line, which it quotes."""
    shown = " ".join(text.split())
    return InputError(f'{cause}, in "{shown if len(shown) <= 80 else shown[:77] + "..."}"')


def parse_number(text: str) -> int | Fraction:
    """An integer, a decimal or a fraction such as `-3/4`, exactly."""
    top, slash, bottom = normalise(text).partition("/")
    number = _decimal(top.strip(), text)
    if slash:
        divisor = _decimal(bottom.strip(), text)
        if not divisor:
            raise refuse("division by zero", text)
        number /= divisor
    return number.numerator if number.denominator == 1 else number


def _decimal(digits: str, text: str) -> Fraction:
    match = re.fullmatch(rf"[-+]?{_NUMBER}", digits)
    if not match:
        raise refuse("expected a number", text)
    if len(digits) > LONGEST_NUMBER or abs(int(match["scale"] or 0)) > LONGEST_NUMBER:
        raise refuse(f"a number has more than {LONGEST_NUMBER} digits", text)
    return Fraction(digits)


def parse_statement(text: str) -> Statement:
    parser = _Parser(text)
    variable = parser.name()
    if parser.take("|"):
        parser.name()
        while parser.take(","):
            parser.name()
    parser.expect("~")
    return Statement(text.strip(), variable, parser.whole())


def parse_tree(text: str) -> Tree:
    return _Parser(text).whole()


def walk(tree: Tree) -> Iterator[Tree]:
    """The tree and all that is inside it."""
    yield tree
    if isinstance(tree, Operation):
        parts = tree.operands
    elif isinstance(tree, Call):
        parts = (*tree.arguments, *(value for _, value in tree.named), *tree.bounds)
    else:
        parts = ()
    for part in parts:
        yield from walk(part)


def names(tree: Tree) -> list[Name]:
    return [node for node in walk(tree) if isinstance(node, Name)]


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_LINE:
            raise refuse(f"the line has more than {LONGEST_LINE} characters", text)
        self.text, self.position, self.depth = text, 0, 0
        self.tokens = [
            (kind, match[kind], match.start(kind) + 1)
            for match in _TOKEN.finditer(normalise(text))
            for kind in ("number", "name", "sign")
            if match[kind]
        ]

    def peek(self, ahead: int = 0) -> tuple[str, str, int]:
        place = self.position + ahead
        return self.tokens[place] if place < len(self.tokens) else ("end", "", 0)

    def take(self, *signs: str) -> str | None:
        word = self.peek()[1]
        if word not in signs:
            return None
        self.position += 1
        return word

    def fail(self, wanted: str) -> InputError:
        kind, word, column = self.peek()
        found = "at the end" if kind == "end" else f"at column {column} but found {word[:20]!r}"
        return refuse(f"expected {wanted} {found}", self.text)

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.fail(repr(sign))

    def word(self, *kinds: str) -> str:
        kind, word, _ = self.peek()
        if kind not in kinds:
            raise self.fail("a name")
        self.position += 1
        return word

    def name(self) -> Name:
        name, index = self.word("name"), None
        if self.take("["):
            index = self.word("name", "number")
            self.expect("]")
        return Name(name, index)

    def whole(self) -> Tree:
        tree = self.sum()
        if self.peek()[0] != "end":
            raise self.fail("an operator such as '*', or the end,")
        return tree

    def sum(self) -> Tree:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else Operation("-", (self.product(),)))
        return terms[0] if len(terms) == 1 else Operation("+", tuple(terms))

    def product(self) -> Tree:
        factors = [self.signed()]
        while sign := self.take("*", "/", "@"):
            factors.append(Operation("/", (self.signed(),)) if sign == "/" else self.signed())
        return factors[0] if len(factors) == 1 else Operation("*", tuple(factors))

    def signed(self) -> Tree:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise refuse(f"the line is nested more than {DEEPEST_NESTING} deep", self.text)
        if sign := self.take("-", "+"):
            tree = Operation("-", (self.signed(),)) if sign == "-" else self.signed()
        else:
            tree = self.atom()
            if self.take("'"):
                tree = Operation("'", (tree,))
            if self.take("^", "**"):
                tree = Operation("^", (tree, self.signed()))
        self.depth -= 1
        return tree

    def atom(self) -> Tree:
        kind = self.peek()[0]
        if kind == "number":
            return _decimal(self.word("number"), self.text)
        if kind == "name":
            return self.call() if self.peek(1)[1] == "(" else self.name()
        if self.take("["):
            items = [self.sum()]
            while self.take(","):
                items.append(self.sum())
            self.expect("]")
            return Operation("[", tuple(items))
        if not self.take("("):
            raise self.fail("a number, a name or '('")
        tree = self.sum()
        self.expect(")")
        return tree

    def call(self) -> Call:
        name, arguments, named = self.word("name"), [], []
        self.expect("(")
        while not (arguments or named) or self.take(","):
            if self.peek(1)[1] == "=":
                key = self.word("name")
                self.expect("=")
                named.append((key, self.sum()))
            elif named:
                raise self.fail("a named argument, as the one before is,")
            else:
                arguments.append(self.sum())
        self.expect(")")
        return Call(name, tuple(arguments), tuple(named), self.bounds())

    def bounds(self) -> tuple[Tree, ...]:
        if not self.take("T"):
            return ()
        self.expect("[")
        low = Operation("-", (Name("oo"),)) if self.peek()[1] == "," else self.sum()
        self.expect(",")
        high = Name("oo") if self.peek()[1] == "]" else self.sum()
        self.expect("]")
        return low, high

"""A stream of TeX tokens that can read arguments and expand macros, within limits."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import limits
from .builder import Builder
from .lexer import MARKER, TEX_TOKEN, is_blank_line
from .model import Token

PARAGRAPH = "\\par"
NO_VALUE = "\\bayesproof@novalue"
TRUE, FALSE = "\\BooleanTrue", "\\BooleanFalse"


class Parameter(NamedTuple):
    """How a macro takes one argument.

    `kind` is "required", "optional" (`tokens` is the default), "star", or "until" (`tokens` ends
    the argument, as in `\\def\\pair#1,#2.`).
    """

    kind: str
    tokens: tuple[str, ...] = ()


class Macro(NamedTuple):
    """In `body`, a number stands for that argument, counted from 0.

    `prefix` must follow the name. An `alias` is a built-in command saved by `\\let`, which keeps
    its meaning even if its own name is then redefined.
    """

    body: tuple[str | int, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    alias: bool = False


Macros = dict[str, Macro]


class RunawayError(Exception):
    """A macro call passed a limit. What was left of its expansion has been discarded."""

    def __init__(self, call: Token) -> None:
        super().__init__(f"{call.text} expands without end")
        self.call = call


class Stream:
    """Tokens come from `pending`, a stack, and when that is empty from `text[position:end]`.

    `taken` is the last token of the last argument. `replaced` lists the macros that were redefined.
    """

    def __init__(self, builder: Builder, macros: Macros, start: int = 0, end: int = 0) -> None:
        self.builder = builder
        self.macros = macros
        self.text = builder.text
        self.position = start
        self.end = end
        self.pending: list[Token] = []
        self.replaced: list[tuple[str, Macro]] = []
        self._call = self.taken = Token("", -1, -1)
        self._height = self._expansions = self._produced = 0

    def next(self) -> Token | None:
        if self.pending:
            return self.pending.pop()
        while match := TEX_TOKEN.match(self.text, self.position, self.end):
            start, self.position = match.span()
            text = match[0]
            if text.isspace():
                text = PARAGRAPH if is_blank_line(text) else " "
            elif text[0] == "%" and not MARKER.match(text):
                continue
            elif text == "\\\n":
                text = "\\ "
            return Token(text, start, self.position)
        return None

    def push(self, tokens: Sequence[Token]) -> None:
        self.builder.spend(len(tokens))
        self.pending.extend(reversed(tokens))

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Pass over raw text, if the pattern matches here and no tokens are pending."""
        match = None if self.pending else pattern.match(self.text, self.position, self.end)
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def accept(self, text: str) -> Token | None:
        """Take the next token after any spaces if it is `text`; otherwise take nothing."""
        position, seen = self.position, []
        from_text = not self.pending
        while token := self.next():
            seen.append(token)
            if token.text == text:
                self.taken = token
                return token
            if token.text != " ":
                break
        if from_text:
            self.position = position
        else:
            self.push(seen)
        return None

    def argument(self) -> list[Token]:
        """One token, or a group without its braces."""
        while (token := self.next()) and token.text == " ":
            pass
        if token is None:
            return []
        if token.text == "}":
            self.push([token])
            return []
        self.taken = token
        return self.until(("}",)) if token.text == "{" else [token]

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until((closing,)) if self.accept(opening) else None

    def name(self) -> str:
        return spelt(self.argument()).strip()

    def until(self, delimiter: tuple[str, ...]) -> list[Token]:
        """The tokens before a delimiter outside braces. If there is none, nothing is taken."""
        tokens: list[Token] = []
        pending, position = len(self.pending), self.position
        depth, size = 0, len(delimiter)
        while token := self.next():
            tokens.append(token)
            text = token.text
            at_end = depth == 0 and text == delimiter[-1]
            if at_end and tuple(t.text for t in tokens[-size:]) == delimiter:
                self.taken = token
                return tokens[:-size]
            depth += (text == "{") - (text == "}")
            if depth < 0 or len(tokens) > limits.CALL_TOKENS:
                break
        self.builder.warn(self.taken.start, f"no closing {''.join(delimiter)} was found")
        self.builder.spend(len(tokens))
        self.push(tokens[:pending])
        self.position = position
        return []

    def branch(self, condition: bool) -> None:
        """Go on with one branch of a conditional whose test has been taken."""
        branches: tuple[list[Token], list[Token]] = ([], [])
        depth, side, previous = 0, 0, ""
        start = self.pending[-1].start if self.pending else self.position
        while token := self.next():
            text = token.text
            # A test with arguments in braces, such as \ifthenelse, has no \fi.
            is_test = previous.startswith("\\if") and previous != "\\iff"
            depth += is_test and (text != "{" or previous in ("\\iffalse", "\\ifmmode"))
            previous = "\\newif " if previous == "\\newif" else text
            if depth == 0 and text == "\\fi":
                break
            depth -= text == "\\fi"
            if depth == 0 and text == "\\else":
                side = 1
            else:
                branches[side].append(token)
                self.builder.bound(start, len(branches[side]))
        else:
            self.builder.warn(start, "no closing \\fi was found")
        self.builder.spend(len(branches[condition]))
        chosen = branches[not condition]
        if spelt(chosen[-2:-1]) == "\\expandafter":
            del chosen[-2]  # It was there to remove the \fi, which is gone.
        self.push(chosen)

    def expand(self, name: Token, macro: Macro) -> None:
        """Replace a call, whose name has been taken, by the macro's body."""
        self.taken = name
        for text in macro.prefix:
            self.accept(text)
        arguments = [self._read(parameter) for parameter in macro.parameters]
        start, end = min(name.start, self.taken.start), max(name.end, self.taken.end)
        # A body's tokens start where their call does, so a later start is a call in the source.
        if name.start > self._call.start:
            self._call, self._height = Token(name.text, start, end), len(self.pending)
            self._expansions = self._produced = 0
        tokens: list[Token] = []
        for part in macro.body:
            for piece in (part,) if isinstance(part, str) else arguments[part]:
                tokens.append(Token(piece, start, end) if isinstance(piece, str) else piece)
            if len(tokens) > limits.CALL_TOKENS:
                break
        self._expansions += 1
        self._produced += len(tokens)
        self.push(tokens)
        if self._expansions > limits.CALL_EXPANSIONS or self._produced > limits.CALL_TOKENS:
            del self.pending[self._height :]
            self._expansions = self._produced = 0
            raise RunawayError(self._call)

    def _read(self, parameter: Parameter) -> Sequence[Token | str]:
        match parameter.kind:
            case "star":
                return (TRUE if self.accept("*") else FALSE,)
            case "optional":
                given = self.optional()
                return parameter.tokens if given is None else given
            case "until":
                return self.until(parameter.tokens)
            case _:
                return self.argument()


def spelt(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)

"""Cuts LaTeX into tokens, which know their place in the text."""

import re
from itertools import accumulate, repeat

from .model import UNKNOWN, Token

_COMMENT = r"%[^\n]*+(?:\n[ \t]*+(?!\n))?"
_ORDINARY = r"\\[A-Za-z@]++|\\.|\s++|."

TEX_TOKEN = re.compile(f"{_COMMENT}|{_ORDINARY}", re.DOTALL)

INLINE_CODE = r"`(?:r|\{\w+\}) [^`]{1,2000}+`|\{(?:eval|glue\w*)\}`[^`]{1,2000}+`|\{\{<[^<>]++>\}\}"
"""R Markdown, Quarto and MyST code whose value is printed when the document is built."""

# Outside a .tex file, `50%` is a percentage unless words follow it.
_MARKDOWN_TOKEN = re.compile(
    rf"{INLINE_CODE}|\(\\#[\w:./-]++\)|<!--.{{0,2000}}?-->|&(?:lt|gt|amp);"
    rf"|(?<=\d)%(?! *[A-Za-z]{{2}})|{_COMMENT}|{_ORDINARY}",
    re.DOTALL,
)
_RESPELT = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "%": "\\%", "\\\n": "\\ ", "\\\t": "\\ "}

MARKER = re.compile(r"(?:(?<!%)%++|<!--++)\s*+bayesproof\s*[:：]\s*", re.IGNORECASE)


def commands(names: str) -> frozenset[str]:
    """The control words with these names, which spaces separate."""
    return frozenset(f"\\{name}" for name in names.split())


def is_marker(token: Token) -> bool:
    """Comments that speak to bayesproof stay among the tokens, each as one token."""
    return len(token.text) > 1 and token.text[0] in "%<"


def is_blank_line(space: str) -> bool:
    return space.count("\n") > 1


def lex(source: str, offset: int = 0) -> list[Token]:
    """The tokens of a formula from Markdown or the command line, which starts at `offset`."""
    parts = _MARKDOWN_TOKEN.findall(source)
    edges = list(accumulate(map(len, parts), initial=offset))
    unusual = {part for part in set(parts) if _is_unusual(part)}
    spaces = {part: " " for part in unusual if part.isspace()}
    spans = zip(map(spaces.get, parts, parts), edges, edges[1:], strict=False)
    # Books have a million tokens, and this builds them without a Python call for each.
    tokens: list[Token] = list(map(tuple.__new__, repeat(Token), spans))
    if len(spaces) == len(unusual):
        return tokens
    return [new for old in tokens for new in (_respell(old) if old.text in unusual else (old,))]


def label_tokens(name: str, start: int, end: int) -> list[Token]:
    """`\\label{name}`, for the formats that spell it otherwise."""
    return [Token(text, start, end) for text in ("\\label", "{", *name, "}")]


def _is_unusual(part: str) -> bool:
    return part in _RESPELT or part.isspace() or (len(part) > 1 and part[0] != "\\")


def _respell(token: Token) -> list[Token]:
    text, start, end = token
    if text in _RESPELT:
        return [Token(_RESPELT[text], start, end)]
    if text[0] == "(":
        return label_tokens(text[3:-1], start, end)
    if text[0] in "`{":
        return [Token(UNKNOWN, start, end)]
    return [token] if MARKER.match(text) else []

"""Tells a dollar sign that opens a formula in Markdown from one that means money."""

import re

from .lexer import INLINE_CODE

_CONTENT = re.compile(
    r"(?:[^$\\`{\n]++"
    r"|\\(?:text[a-z]*|[mh]box)\{[^{}$]*+(?:\$[^$\n]++\$[^{}$]*+)++\}"
    rf"|{INLINE_CODE}|\\.|\{{|\n(?![\s>]*?\n))*+\$",
    re.DOTALL,
)
_AMOUNT = re.compile(r"[-−]?\.?\d[\d,.]*+(?!\s*[\\^_])")
_TEX = re.compile(r"[\\^_{]")
_WORDS = re.compile(r"\b[^\W\d_]{2,}+ +[^\W\d_]{2,}+ +[^\W\d_]|[\u4e00-\u9fff]")


def closing_dollar(text: str, opening: int, end: int) -> int | None:
    """The offset of the `$` that closes the one at `opening`, or None if that opens nothing.

    Pandoc's rule, no space inside either sign, would lose the many notes that write `$ x = 1 $`.
    So a pair is refused only on evidence: its second sign looks like the start of something, or
    what lies between them reads as words.
    """
    match = _CONTENT.match(text, opening + 1, end)
    if not match:
        return None
    closing = match.end() - 1
    content, after = text[opening + 1 : closing], text[closing + 1 : min(closing + 2, end)]
    if not content.strip():
        return None
    is_amount = bool(_AMOUNT.match(content))
    if is_amount and after.isdigit():
        return None
    is_followed = after.isascii() and (after.isalnum() or after == "\\")
    starts_another = is_followed and (content[-1].isspace() or content[-1] in "(（/")
    if _TEX.search(content):
        return None if is_amount and starts_another and _WORDS.search(content) else closing
    if starts_another and (not content[0].isspace() or after.isdigit()):
        return None
    follows_amount = text[opening - 1 : opening].isdigit() and not content[0].isalnum()
    if follows_amount and (starts_another or content[-1].isdigit()):
        return None
    is_doubtful = (is_amount and is_followed) or follows_amount or content != content.strip()
    return None if is_doubtful and _WORDS.search(content) else closing

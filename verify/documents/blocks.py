"""Finds the blocks of a Markdown text that matter here: code, headings, items and table rows."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt

from . import limits
from .latex import THEOREMS

_PROSE_CHUNKS = THEOREMS | frozenset(
    """
    block block2 asis markdown latex tex admonition attention caution danger error hint
    important note seealso tip warning margin sidebar aside dropdown card topic epigraph figure
    table list-table tab-set tab-item toggle grid grid-item grid-item-card div container
    """.split()
)
_CHUNK_NAME = re.compile(r"\{=?([\w:-]+)")
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n)*")
_ADMONITION = re.compile(r"\s*(?:!!!|\?\?\?|===) ")
_DISPLAY = re.compile(r"\$\$|\\\[|\\begin")


class Block(NamedTuple):
    """`text[start:end]` is the block, or for most kinds only the markup that opens it.

    The kinds are "code", "indented", "math", "markup" (the fences around math), "prose" (those
    around Markdown), "row", "item" and "heading". `detail` is a fence's first line and options, or
    a heading's markup.
    """

    kind: str
    start: int
    end: int
    detail: str = ""


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["inline", "text_join", "reference", "normalize"])
    return parser if indented_code else parser.disable("code")


def find_blocks(text: str, start: int, end: int, indented_code: bool) -> list[Block]:
    source = text[start:end]
    lines = [len(line) + 1 for line in source.split("\n")]
    starts = [min(offset, end) for offset in accumulate(lines, initial=start)]
    return sorted(_blocks(text, source, starts, 0, 0, indented_code), key=lambda block: block.start)


def chunk_name(info: str) -> str:
    """`theorem` for the fences `{theorem, name="..."}` and `{prf:theorem}`."""
    match = _CHUNK_NAME.match(info)
    return match[1].removeprefix("prf:") if match else ""


def _blocks(
    text: str, source: str, starts: list[int], base: int, depth: int, indented_code: bool
) -> Iterator[Block]:
    in_admonition = False
    for token in _parser(indented_code).parse(source):
        if token.map is None:
            continue
        first, last = base + token.map[0], min(base + token.map[1], len(starts) - 1)
        start, end = starts[first], starts[last]
        inside = depth < limits.FILE_DEPTH
        match token.type:
            case "code_block" if in_admonition and inside:
                yield from _blocks(text, token.content, starts, first, depth + 1, indented_code)
            case "code_block":
                yield Block("indented", start, end)
            case "fence":
                info, name = token.info.strip(), chunk_name(token.info.strip())
                options = _OPTIONS.match(text, starts[first + 1], end)
                opened = options.end() if options else end
                closed = starts[min(first + 1 + len(token.content.splitlines()), last)]
                detail = f"{info}\n{text[starts[first + 1] : opened]}"
                if "math" in (info, name):
                    yield Block("markup", start, opened)
                    yield Block("math", opened, max(opened, closed), detail)
                elif inside and (name in _PROSE_CHUNKS or info.startswith("{prf:")):
                    yield Block("prose", start, opened, detail)
                    yield from _blocks(text, token.content, starts, first + 1, depth + 1, False)
                else:
                    yield Block("code", start, end, detail)
                    continue
                yield Block("markup" if "math" in (info, name) else "prose", closed, end)
            case "heading_open" if token.markup[0] == "#":
                yield Block("heading", start, end, token.markup)
            case "heading_open" if not _DISPLAY.search(text, start, end):
                yield Block("heading", start, end, "#" if token.markup == "=" else "##")
            case "list_item_open":
                yield Block("item", start, start)
            case "tr_open":
                yield Block("row", start, end)
            case "paragraph_open":
                in_admonition = bool(_ADMONITION.match(text, start))

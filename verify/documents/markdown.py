"""Reads Markdown and its dialects: R Markdown, Quarto, MyST and the cells of notebooks.

One pass runs over the text, and meets the blocks on its way. A formula that has begun runs through
what would be a list item or a quotation, so a line of it may start with `+` or `>`.
"""

import html
import re
from bisect import bisect_left

from .blocks import Block, chunk_name, find_blocks
from .builder import Builder
from .definitions import end_key
from .dollars import closing_dollar
from .formulas import ENVIRONMENTS, add_formula, add_marker
from .headers import FRONT_MATTER, read_header, title_span
from .latex import THEOREMS, Include, LatexScanner, Request
from .lexer import label_tokens
from .model import Token
from .stream import Macros

_INLINE = re.compile(
    r"(?=[\n$\\`{<\[\]!*_~|&@%:h#])(?:"
    + "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "blank": r"\n(?:[^\S\n]|>)*+(?=\n)",
            "newline": r"\n(?:[ \t]*+>)++",
            "rule": r"^(?:[*_][ \t]*+){3,}+$|^[|:][|: -]*+$",
            "quoted_math": r"\$`(?!r |\{)[^`]++`\$|\{math\}`[^`]++`",
            "display": r"\$\$|\\{1,2}[\[(]",
            "dollar": r"\$",
            "environment": r"\\begin\{[A-Za-z]++\*?\}",
            "reference": r"\\@ref\([^()\s]++\)|\{(?:eq|numref|ref)\}`[^`]++`|(?<!\w)@eq-[\w-]++"
            r"|\[\]\(#[^()\s]++\)",
            "command": r"\\[A-Za-z]",
            "escape": r"\\[^\w\s]|\\_",
            "code": r"(?:\{[\w:]++\})?`++",
            "comment": r"<!--|<(?:pre|code|script|style)\b|\{% *(?:highlight|comment)\b|~~(?=\S)",
            "tex_comment": r"^%.*",
            "colon_fence": r"^:::++ *\{(?:math|code[\w-]*+)\}.*\n(?::[\w-]++:.*\n)*+",
            "division": r"^:::.*",
            "include": r"\{\{< *include +[^<>\n]+>\}\}",
            "tag": r"</?[A-Za-z][A-Za-z0-9]*+"
            r"(?:\s++[\w-]++=(?:\"[^\"<]*+\"|'[^'<]*+'|\w++))*+\s*+/?>",
            "markup": r"^\[(?!\^)[^\[\]\n]++\]: .*|!?\[(?=[^\[\]]{0,500}+\]\()"
            r"|\]\((?:[^()\n]|\([^()\n]*+\)){0,500}+\)|https?://[!-#%-;=?-~]++"
            r"|\{(?:[#.][A-Za-z][^{}\n$]*+|-)\}|\*++|(?<!\w)_++|(?<!_)_++(?!\w)",
            "entity": r"&#?\w{1,10};",
            "bar": r"\|",
        }.items()
    )
    + ")",
    re.MULTILINE,
)
_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_HIDDEN_UNTIL = {"<!--": "-->", "~~": "~~"}
_LABEL_AFTER = re.compile(r"\s{0,3}\{#([\w:.-]+)[^{}\n]*\}|[ \t]*\(([\w:.-]+)\)(?=[ \t]*(?:\n|\Z))")
_LABEL_OPTION = re.compile(r":(?:label|name): *(\S+)")
_CHILD = re.compile(r"\{r\b.*?\bchild *= *[\"']([^\"']+)|\{include\} +(.*\S)")
_QUOTES = re.compile(r"(?:[ \t]*>)*")
_BULLET = re.compile(r"[ \t>]*+(?:[-+*]|\d+[.)])?[ \t]*")
_TITLE = re.compile(r"[ \t>]*+#*+[ \t]*+(.*)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_SENTENCE = re.compile(r"^(?:\W{0,3}[^\W\d_]{2,}+[,:.*]*+ ){3}|^[\u4e00-\u9fff]{2}", re.MULTILINE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|t[dhr]|h\d|details|summary|blockquote)\b")
_QUARTO_KINDS = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
}


class MarkdownScanner:
    """With `plain`, for .txt files, indentation is not code and `%` starts a comment line."""

    def __init__(self, builder: Builder, macros: Macros, include: Include, plain: bool) -> None:
        self._builder = builder
        self._text = builder.text
        self._macros = macros
        self._include = include
        self._plain = plain
        self._latex = LatexScanner(builder, macros, include)
        self._walls: list[int] = []
        self._found: dict[str, tuple[int, int]] = {}
        self._end = self._row_end = 0

    def scan(self, start: int, end: int) -> None:
        self._end = end
        if header := FRONT_MATTER.match(self._text, start, end):
            read_header(self._builder, *header.span(1), self._macros, self._include)
            if title := title_span(self._text, *header.span(1)):
                self._heading(*title, level=1)
            start = header.end()
        blocks = find_blocks(self._text, start, end, indented_code=not self._plain)
        self._walls = [block.start for block in blocks if block.kind in ("code", "prose", "markup")]
        self._walls.append(end)
        position = start
        for block in blocks:
            position = self._inline(position, block.start)
            if position == block.start:
                position = self._block(block)
        self._inline(position, end)
        self._builder.paragraph()

    def _block(self, block: Block) -> int:
        kind, start, end, detail = block
        if kind == "math":
            label = _LABEL_OPTION.search(detail)
            tokens = label_tokens(label[1], start, start) if label else []
            self._formula((start, end), start, end, display=True, label=tokens)
        elif kind == "heading":
            if title := _TITLE.match(self._text, start, end):
                last = title.start(1) + len(title[1].rstrip("# \t"))
                underline = self._text.rfind("\n", start, end - 1)
                self._heading(title.start(1), max(last, underline), len(detail))
        elif kind != "markup":
            self._builder.paragraph(_opening(chunk_name(detail)) if kind == "prose" else "")
        if kind == "row":
            self._row_end = end
            return start
        if kind == "item" and (bullet := _BULLET.match(self._text, start, self._end)):
            return bullet.end()
        if kind == "code" and (child := _CHILD.match(detail)):
            self._include(Request("markdown", child[1] or child[2], start))
        return end

    def _heading(self, start: int, end: int, level: int) -> None:
        outer_end, self._end = self._end, end
        self._builder.begin_heading(level)
        self._inline(start, end)
        self._builder.end_heading()
        self._end = outer_end

    def _inline(self, position: int, stop: int) -> int:
        """Read up to `stop`, or past it if a formula or comment that has begun runs on."""
        text, words = self._text, self._builder.words
        while position < stop:
            match = _INLINE.search(text, position, stop)
            if not match:
                words(text[position:stop])
                return stop
            words(text[position : match.start()])
            position = self._take(match) or match.end()
        return position

    def _take(self, match: re.Match[str]) -> int | None:
        """Act on some markup. Returns where to go on, if not just after the match."""
        builder, found, (start, end) = self._builder, match[0], match.span()
        match match.lastgroup:
            case "markup":
                pass
            case "dollar":
                return self._dollar(start)
            case "display":
                return self._display(start, end, _CLOSERS[found])
            case "environment" if found[7:-1] in ENVIRONMENTS:
                return self._display(start, start, end_key(found[7:-1]))
            case "environment" | "command":
                return self._latex.command(start, self._limit(start))
            case "quoted_math":
                inside = start + found.index("`") + 1, start + found.rindex("`")
                self._formula((start, end), *inside, display=False)
            case "blank" | "rule":
                builder.paragraph()
            case "newline":
                builder.words(" ")
            case "reference":
                label = re.split(r"[(`@]#?", found.rstrip(")`"))[-1]
                builder.words(f"\\eqref{{{label}}}")
            case "escape":
                builder.words(found[1])
            case "entity":
                builder.words(html.unescape(found))
            case "code":
                return self._code(end, found[found.index("`") :])
            case "comment":
                return self._hidden(start, found)
            case "tex_comment":
                add_marker(builder, self._macros, Token(found, start, end))
                return None if self._plain or "bayesproof" in found else start + 1
            case "colon_fence" if closing := self._find("\n:::", end - 1, self._limit(start)):
                self._block(
                    Block("math" if "{math}" in found else "code", end, max(end, closing), found)
                )
                return closing + len("\n:::")
            case "division":
                names = re.findall(r"(?:[.{ :]|#(?=\w+-))(\w+)", found[:200])
                builder.paragraph(next(filter(None, map(_opening, names)), ""))
            case "include":
                name = found[3:-3].strip().removeprefix("include").strip(" \"'")
                self._include(Request("markdown", name, start))
            case "tag" if _BLOCK_TAG.match(found):
                builder.paragraph()
            case "tag":
                builder.words(" " if found.startswith("<br") else "")
            case "bar" if start < self._row_end:
                builder.paragraph()
            case _:
                builder.words(found)
        return None

    def _limit(self, position: int) -> int:
        """No formula runs into a fenced block."""
        index = bisect_left(self._walls, position + 1)
        return min(self._walls[index], self._end) if index < len(self._walls) else self._end

    def _find(self, closer: str, start: int, limit: int) -> int | None:
        """Remembering the answers keeps a text full of unclosed openers linear."""
        since, found = self._found.get(closer, (len(self._text) + 1, -1))
        if start < since or 0 <= found < start:
            found = self._text.find(closer, start)
            self._found[closer] = (start, found)
        return found if 0 <= found <= limit - len(closer) else None

    def _dollar(self, start: int) -> int | None:
        limit = self._row_end if start < self._row_end else self._limit(start)
        closing = closing_dollar(self._text, start, limit)
        if closing is None:
            self._builder.words("$")
            return None
        self._formula((start, closing + 1), start + 1, closing, display=False)
        return closing + 1

    def _display(self, start: int, inside: int, closer: str) -> int:
        text = self._text
        closing = self._find(closer, inside, self._limit(start))
        if closing is not None and closer == "$$":
            # One stray `$$` must not turn every later paragraph into a formula.
            blank = _BLANK_LINE.search(text, inside, closing)
            if blank and _SENTENCE.search(text, blank.end(), closing):
                closing = None
        if closing is None:
            if closer == "$$" or inside == start:
                self._builder.warn(start, f"this formula has no closing {closer}")
            return max(inside, start + len(closer))
        end = closing + len(closer)
        label = _LABEL_AFTER.match(text, end, self._end) if closer == "$$" else None
        tokens = label_tokens(label[1] or label[2], *label.span()) if label else []
        last = end if inside == start else closing
        self._formula((start, end), inside, last, not closer.endswith(")"), tokens)
        return label.end() if label else end

    def _formula(
        self,
        span: tuple[int, int],
        start: int,
        end: int,
        display: bool,
        label: list[Token] | None = None,
    ) -> None:
        text = self._text
        source = text[start:end]
        if ">" in source and "\n" in source:
            line = text.rfind("\n", 0, max(span[0], start - 1)) + 1
            quotes = _QUOTES.match(text, line)
            if depth := quotes[0].count(">") if quotes else 0:
                marks = (
                    rf"(?m)^(?:[ \t]*>){{1,{depth}}}"
                    if line == start
                    else rf"(?<=\n)(?:[ \t]*>){{1,{depth}}}"
                )
                source = re.sub(marks, lambda mark: " " * len(mark[0]), source)
        add_formula(self._builder, self._macros, span, source, start, display, label or ())

    def _code(self, start: int, ticks: str) -> int | None:
        if len(ticks) > 10:
            return None
        closing = self._find(ticks, start, self._limit(start))
        if closing is None or _BLANK_LINE.search(self._text, start, closing):
            return None
        return closing + len(ticks)

    def _hidden(self, start: int, opener: str) -> int | None:
        """Pass over a comment, struck-out text, or an element that holds code."""
        name = opener.lstrip("<{% ")
        closer = _HIDDEN_UNTIL.get(opener) or (f"</{name}>" if opener[0] == "<" else f"end{name}")
        closing = self._find(closer, start + len(opener), self._end)
        if closing is None or (opener == "~~" and _BLANK_LINE.search(self._text, start, closing)):
            return None
        end = closing + len(closer)
        add_marker(self._builder, self._macros, Token(self._text[start:end], start, end))
        return end


def _opening(name: str) -> str:
    """The word that a theorem-like block starts with, or nothing for another block."""
    name = _QUARTO_KINDS.get(name, name)
    return f"{name.title()}. " if name in THEOREMS else ""

"""The lecturer's own Markdown, as blocks of the document model.

Her words stay text in every format. Her formulas are printed with their macros expanded, and only
if every command in them is mathematical notation, so that none can read a file or run a program.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from latex2mathml.symbols_parser import convert_symbol
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...derive.errors import InputError
from ...verify.documents import read_text
from ...verify.documents.model import Formula
from ..mathml import to_tree
from .document import (
    Blocks,
    Code,
    Display,
    Emphasis,
    Heading,
    Link,
    Listing,
    Marker,
    Math,
    Node,
    Paragraph,
    Table,
    TableRow,
    Text,
)

_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .disable(["html_block", "code"])
    .use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
)
_AS_MARKDOWN = (
    (r"(?m)^[ \t]*%[ \t]*(bayesproof:.*)$", r"<!-- \1 -->"),
    (r"(?s)(?<!\\)\\\((.+?)\\\)", r"$\1$"),
    (r"(?s)(?<!\\)\\\[(.+?)\\\]", r"$$\1$$"),
    (r"(?s)\\begin\{equation\*?\}(.+?)\\end\{equation\*?\}", r"$$\1$$"),
    (r"(?s)\\begin\{align\*?\}(.+?)\\end\{align\*?\}", r"$$\1$$"),
)
_COMMANDS = re.compile(
    r"""\\(?: [dtc]?frac | [dt]?binom | sqrt | left | right | middle | [bB]igg?[lrm]? | q?quad
    | math(?:rm|bf|it|sf|tt|cal|bb|frak) | boldsymbol | text(?:rm|bf|it)? | operatorname
    | (?:wide)?(?:hat|tilde) | bar | vec | d?dot | (?:over|under)(?:line|brace|set) | substack
    | (?:display|text|script)style | (?:no)?limits | dots[cb]? | begin | end | not | [lr][vV]ert
    | exp | log | ln | (?:arc)?(?:sin|cos|tan) | (?:sin|cos|tan)h | det | dim | Pr | arg | max | min
    | sup | inf | lim(?:sup|inf)? | [bp]mod | boxed | implies | iff | [^A-Za-z()\[\]] )""",
    re.VERBOSE,
)
_ENVIRONMENTS = re.compile(r"\{(?:aligned|gathered|split|cases|array|[pbv]?matrix)\}")


class Paragraphs:
    """Reads Markdown. `macros` is a preamble, and `error` gives a complaint its place."""

    def __init__(self, macros: str, error: Callable[[str], InputError]) -> None:
        self.macros, self.error = macros, error

    def read(self, markdown: str) -> Blocks:
        for pattern, replacement in _AS_MARKDOWN:
            markdown = re.sub(pattern, replacement, markdown)
        return self._blocks(SyntaxTreeNode(_MARKDOWN.parse(markdown)))

    def _blocks(self, parent: SyntaxTreeNode) -> Blocks:
        return tuple(block for child in parent.children for block in self._block(child))

    def _block(self, node: SyntaxTreeNode) -> Iterator[Node]:
        match node.type:
            case "heading":
                yield Heading(self._text(node), min(int(node.tag[1]), 3))
            case "paragraph":
                yield from _parted(self._text(node))
            case "math_block":
                yield Display(self._formula(node.content))
            case "bullet_list" | "ordered_list":
                style = "bullets" if node.type == "bullet_list" else "numbers"
                yield Listing(tuple(map(self._blocks, node.children)), style)
            case "table":
                head, *rows = (
                    tuple(map(self._text, row.children)) for part in node for row in part.children
                )
                yield Table(head, tuple(map(TableRow, rows)))
            case "fence":
                yield from (Paragraph((Code(line),)) for line in node.content.splitlines())
            case _:
                yield from self._blocks(node)

    def _text(self, parent: SyntaxTreeNode) -> Text:
        return tuple(piece for child in parent.children for piece in self._inline(child))

    def _inline(self, node: SyntaxTreeNode) -> Text:
        match node.type:
            case "inline":
                return self._text(node)
            case "softbreak" | "hardbreak":
                return ("\n",)
            case "math_inline":
                return (Math(self._formula(node.content)),)
            case "math_inline_double":
                return (Display(self._formula(node.content)),)
            case "em" | "strong":
                return (Emphasis(self._text(node), strong=node.type == "strong"),)
            case "code_inline":
                return (Code(node.content),)
            case "link" if re.match("https?://|mailto:", address := str(node.attrs["href"])):
                return (Link(self._text(node), address),)
            case "link" | "image":
                raise self.error("a paragraph can link to the web only, and cannot hold a picture")
            case "html_inline" if node.content.startswith("<!--"):
                marker = re.fullmatch(r"(?s)<!--\s*bayesproof:(.*)-->", node.content)
                return (Marker(" ".join(marker[1].split())),) if marker else ()
        return (node.content,)

    def _formula(self, latex: str) -> str:
        shown = " ".join(latex.split())
        items = read_text(f"\\[{latex}\n\\]", suffix=".tex", macros=self.macros).items
        if len(items) != 1 or not isinstance(items[0], Formula):
            raise self.error(f"cannot read the formula {shown}")
        tokens = [token.text for token in items[0].tokens]
        for index, token in enumerate(tokens):
            if not _is_notation(token, "".join(tokens[index + 1 : index + 12])):
                raise self.error(f"{token} is not notation that a handout can print, in {shown}")
        expanded = "".join(
            token + " " * (token[1:].isalpha() and after[:1].isalpha())
            for token, after in zip(tokens, [*tokens[1:], ""], strict=True)
        ).strip()
        if {"&", "\\\\"} & set(tokens) and not _is_within_environments(tokens):
            expanded = rf"\begin{{aligned}} {expanded} \end{{aligned}}"
        if to_tree(expanded) is None or tokens.count("{") != tokens.count("}"):
            raise self.error(f"cannot typeset the formula {shown}")
        return expanded


def _is_notation(token: str, following: str) -> bool:
    if token in (r"\begin", r"\end"):
        return _ENVIRONMENTS.match(following) is not None
    if token.startswith("\\"):
        return bool(_COMMANDS.fullmatch(token) or convert_symbol(token))
    return token not in "$#%" and not (token == "^" and following.startswith("^"))


def _is_within_environments(tokens: Iterable[str]) -> bool:
    """Whether every `&` and `\\\\` is inside an environment or a group."""
    depth = 0
    for token in tokens:
        depth += (token in (r"\begin", "{")) - (token in (r"\end", "}"))
        if depth == 0 and token in ("&", "\\\\"):
            return False
    return True


def _parted(text: Text) -> Iterator[Node]:
    """A paragraph's displays as blocks of their own, between the words around them."""
    run: list[str | Node] = []
    for piece in (*text, None):
        if piece is not None and not isinstance(piece, Display):
            run += [piece] if run or piece != "\n" else []
            continue
        if any(not isinstance(p, Marker) and p != "\n" for p in run):
            yield Paragraph(tuple(run))
        else:
            yield from (p for p in run if isinstance(p, Marker))
        if piece is not None:
            yield piece
        run = []

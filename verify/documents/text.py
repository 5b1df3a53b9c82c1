"""Reads the text of one document, in the format that its suffix names."""

import re
from itertools import accumulate, pairwise

from ...derive.errors import InputError
from . import limits
from .builder import Builder
from .headers import define
from .latex import Include, LatexScanner, Request
from .model import Document
from .notebook import markdown_cells
from .stream import Macros

TEX_SUFFIXES = (".tex", ".ltx", ".sty", ".cls")
_DOCUMENT_CLASS = re.compile(r"^[ \t]*+\\documentclass\b", re.MULTILINE)


def read_text(text: str, path: str = "<text>", suffix: str = ".md", macros: str = "") -> Document:
    """Read a document that is not on disk. `macros` holds definitions in LaTeX.

    Nothing else is read, so each file that the text includes gives a warning.
    """
    builder = start(text, path, suffix)

    def refuse(request: Request) -> None:
        if request.kind != "package":
            builder.warn(request.offset, f"{request.name} is not read: this text is not in a file")

    scan(builder, suffix, initial_macros(macros), refuse)
    return builder.document()


def initial_macros(latex: str) -> Macros:
    macros: Macros = {}
    define(latex, "<macros>", macros, lambda request: None)
    return macros


def start(text: str, path: str, suffix: str) -> Builder:
    """A builder that holds the document's text, and no items yet."""
    text = text.removeprefix("\ufeff")
    cells: tuple[int, ...] = ()
    if suffix.lower() == ".ipynb":
        texts = [f"{cell}\n" for cell in markdown_cells(text, path)]
        cells = tuple(accumulate(map(len, texts), initial=0))[:-1]
        text = "".join(texts)
    if len(text) > limits.TEXT_SIZE:
        raise InputError(f"{path}: the text is over the limit of {limits.TEXT_SIZE:,} characters")
    if text.count("\n") + text.count("\r") - text.count("\r\n") > limits.LINES:
        raise InputError(f"{path}: the text is over the limit of {limits.LINES:,} lines")
    return Builder(path, text, cells)


def scan(builder: Builder, suffix: str, macros: Macros, include: Include) -> None:
    """Fill the builder, and add the document's definitions to `macros`."""
    suffix, text = suffix.lower(), builder.text
    if suffix in TEX_SUFFIXES or (suffix == ".txt" and _DOCUMENT_CLASS.search(text)):
        LatexScanner(builder, macros, include).scan()
        return
    from .markdown import MarkdownScanner  # LaTeX need not wait for the Markdown parser's import.

    scanner = MarkdownScanner(builder, macros, include, plain=suffix in (".txt", ".html"))
    for begin, end in pairwise((*(builder.cells or (0,)), len(text))):
        scanner.scan(begin, end)

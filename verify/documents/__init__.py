"""Turns files into prose and formulas with exact positions.

Names load on first use, so a cache can call `unchanged` without importing a parser.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .dependencies import Dependency, unchanged
    from .files import Reader, Source, decode
    from .formulas import tokenize
    from .model import UNKNOWN, Document, Formula, Heading, Marker, Prose, Token
    from .text import read_text

SUFFIXES = (".tex", ".md", ".markdown", ".rmd", ".qmd", ".ipynb", ".txt")
"""The suffixes of documents, in lower case."""

_MODULES = {
    "dependencies": ("Dependency", "unchanged"),
    "files": ("Reader", "Source", "decode"),
    "formulas": ("tokenize",),
    "model": ("UNKNOWN", "Document", "Formula", "Heading", "Marker", "Prose", "Token"),
    "text": ("read_text",),
}

__all__ = [
    "SUFFIXES",
    "UNKNOWN",
    "Dependency",
    "Document",
    "Formula",
    "Heading",
    "Marker",
    "Prose",
    "Reader",
    "Source",
    "Token",
    "decode",
    "read_text",
    "tokenize",
    "unchanged",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

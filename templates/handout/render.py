"""A document as LaTeX, HTML or Markdown, through the Jinja layouts that a user may extend."""

import base64
import json
import re
import traceback
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from ...derive.errors import InputError
from .. import mathml
from ..plots import Plot, plain_label, to_pgfplots, to_svg
from .document import (
    Context,
    Document,
    Figure,
    Heading,
    Marker,
    Math,
    Node,
    Passage,
    Statement,
    Table,
    Text,
    walk,
)
from .escape import borrowed_symbols, escape_markdown, escape_tex, has_chinese
from .measure import fit_rows, is_tall, table_width, width
from .spec import Spec, nearest
from .wording import Wording

LAYOUTS = ("article.tex.j2", "slides.tex.j2", "page.html.j2", "page.md.j2")
_ESCAPES = {"tex": escape_tex, "html": escape, "md": escape_markdown}

# Private-use characters, which no spec may hold, show where things went in the printed text.
_PASSAGE, _OPEN, _CLOSE = "\ue000", "\ue001", "\ue002"
_SIGNPOST = re.compile(f"[{_PASSAGE}{_OPEN}{_CLOSE}]")


@dataclass(frozen=True)
class Printed:
    """A file's text, with the offset of each passage and the span of each result."""

    text: str
    passages: tuple[int, ...]
    results: tuple[tuple[int, int], ...]


def render(document: Document, spec: Spec, suffix: str) -> Printed:
    name = f"{spec.layout}.tex.j2" if suffix == "tex" else f"page.{suffix}.j2"
    try:
        text = str(_Printer(document, spec, name, suffix).show(document))
    except Exception as error:
        if place := _place_in(spec.templates, error):
            raise InputError(f"{place}: {error}") from None
        raise
    return _locate(re.sub(r"\n{3,}", "\n\n", re.sub(r"[ \t]+\n", "\n", text)).strip() + "\n")


def _place_in(folder: Path | None, error: Exception) -> str | None:
    """Where in the user's own layouts an error arose. Jinja puts their lines in the traceback."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if folder and Path(frame.filename).resolve().is_relative_to(folder.resolve()):
            return f"{frame.filename}:{frame.lineno}" if frame.filename.endswith(".j2") else None
    return None


def _locate(text: str) -> Printed:
    places: dict[str, list[int]] = {_PASSAGE: [], _OPEN: [], _CLOSE: []}
    for count, found in enumerate(_SIGNPOST.finditer(text)):
        places[found[0]].append(found.start() - count)
    results = zip(places[_OPEN], places[_CLOSE], strict=True)
    return Printed(_SIGNPOST.sub("", text), tuple(places[_PASSAGE]), tuple(results))


@jinja2.pass_context
def _finalize(context: jinja2.runtime.Context, value: Any) -> Markup:
    return context["show"](value)


@cache
def _environment(folder: Path | None) -> jinja2.Environment:
    """The built-in layouts are `bayesproof/NAME`, and also `NAME` unless the folder has one."""
    built_in = jinja2.FileSystemLoader(Path(__file__).parent / "layouts")
    loaders = [jinja2.PrefixLoader({"bayesproof": built_in}), built_in]
    environment = SandboxedEnvironment(
        loader=jinja2.ChoiceLoader(
            [jinja2.FileSystemLoader(folder, "utf-8-sig"), *loaders] if folder else loaders
        ),
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        comment_start_string="{##",  # `{#1}` is LaTeX.
        comment_end_string="##}",
    )
    environment.filters["mathml"] = mathml.to_mathml
    environment.filters["svg"] = to_svg
    environment.filters["svg_address"] = _svg_address
    environment.filters["address"] = lambda url: Markup(quote(url, safe=":/?=&#%@+,;"))
    environment.filters["quoted"] = lambda text: Markup(json.dumps(text, ensure_ascii=False))
    environment.filters["plain_label"] = plain_label
    environment.filters["fit_rows"] = fit_rows
    environment.filters["is_tall"] = is_tall
    environment.filters["run_in"] = _run_in
    environment.filters["width"] = width
    environment.filters["table_width"] = table_width
    return environment


def _run_in(tex: Markup) -> Markup:
    """Blocks that go on in the line of the label before them, despite any comments between."""
    return Markup(re.sub(r"\A((?:%.*\n)*)\n+", r"\1", str(tex).strip()))


def _svg_address(plot: Plot) -> Markup:
    svg = to_svg(plot).replace("class=", Markup('width="560" font-family="serif" class='), 1)
    return Markup("data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode())


class _Printer:
    """Prints whatever a layout puts between `{{ }}`: a node by its block, and text escaped."""

    def __init__(self, document: Document, spec: Spec, name: str, suffix: str) -> None:
        if spec.templates:
            _refuse_strangers(spec, spec.templates)
        self.template = _environment(spec.templates).get_template(name)
        self.escape = _ESCAPES[suffix]
        self.marks = suffix == "tex"
        self.fuller = False
        words = Wording(spec.language)
        everything = repr(document) + words.plain("label.proof")
        self.variables = {
            "show": self.show,
            "result": self.result,
            "markers": self.markers,
            "pgfplots": self.pgfplots,
            "word": words.plain,
            "language": spec.language,
            "preamble": Markup(spec.preamble),
            "number": _numbering(document),
            "chinese": has_chinese(everything),
            "symbols": borrowed_symbols(everything),
            "math_style": mathml.STYLE,
            "passage_start": Markup(_PASSAGE if self.marks else ""),
        }

    def show(self, value: Any) -> Markup:
        if isinstance(value, Markup):
            return value
        if value is None:
            return Markup()
        if isinstance(value, tuple | list):
            return Markup("".join(map(self.show, value)))
        if isinstance(value, Passage):
            self.fuller = value.fuller
        if isinstance(value, Node):
            block = type(value).__name__.lower()
            return Markup(self.template.render(self.variables, node=value, block=block))
        return Markup(self.escape(str(value)))

    def markers(self, context: Context) -> list[Marker]:
        lines = context.fuller if self.fuller and context.fuller else context.lines
        return [Marker("reset"), *(Marker(f"assume {line}") for line in dict.fromkeys(lines))]

    def result(self, latex: str, is_result: bool = True) -> Markup:
        """LaTeX as it stands, between signposts if the checker has to decide it."""
        return Markup(f"{_OPEN}{latex}{_CLOSE}" if is_result and self.marks else latex)

    def pgfplots(self, plots: tuple[Plot, ...], height: str) -> Markup:
        return Markup(to_pgfplots(plots, lambda label: self.show(_from_label(label)), height))


def _refuse_strangers(spec: Spec, folder: Path) -> None:
    """A misspelt file name would otherwise override nothing, in silence."""
    names = sorted(path.name for path in folder.glob("*.j2"))
    if not set(names) & set(LAYOUTS):
        hint = nearest(names[0], LAYOUTS) if names else f"add one of {', '.join(LAYOUTS)}"
        raise spec.source.error(f"{folder} holds no layout; {hint}", "templates")


def as_label(text: Text) -> str:
    """Words and formulas in the form that a plot's labels take."""
    return "".join(
        f"${piece.latex}$" if isinstance(piece, Math) else str(piece).replace("$", r"\$")
        for piece in text
    )


def _from_label(label: str) -> Text:
    pieces = re.split(r"(?<!\\)\$", label)
    return tuple(Math(p) if i % 2 else p.replace(r"\$", "$") for i, p in enumerate(pieces))


def _numbering(document: Document) -> Any:
    """A function that gives the number of a node, or of the figure or table with a key."""
    counts: Counter[str] = Counter()
    numbers: dict[int | str, int] = {}
    for node in walk(document):
        match node:
            case Statement(kind=series):
                key = id(node)
            case Heading(level=1, sheet=False):
                series, key = "section", id(node)
            case Figure(key=key) | Table(key=key) if key:
                series = type(node).__name__
            case _:
                continue
        counts[series] += 1
        numbers[key] = counts[series]
    return lambda item: numbers[item if isinstance(item, str) else id(item)]

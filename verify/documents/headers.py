"""Takes the title and the macros from YAML: a document's header, or a book's configuration."""

import re
from collections.abc import Iterator

from . import limits
from .builder import Builder
from .latex import Include, LatexScanner, Request
from .stream import Macros

FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n((?:#.*\n)*+[\w\"'-]+ *:(?s:.*?)\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_FILE_KEYS = {"include-in-header", "include-before-body", "in_header", "before_body"}
_MACRO_KEYS = {"math", "macros", "Macros"}
_MENTIONS_MACROS = re.compile("|".join([r"\\", "[mM]acros", *sorted(_FILE_KEYS)]))
_TITLE = re.compile(r"^title *: *[\"']?(.*?)[\"']? *$", re.MULTILINE)
_FILE_NAME = re.compile(r"[^\\<>\n]+\.(?:tex|sty|html|md|qmd)")


def title_span(text: str, start: int, end: int) -> tuple[int, int] | None:
    match = _TITLE.search(text, start, min(end, start + limits.HEADER_SIZE))
    return match.span(1) if match and match[1] not in ("", "|", ">") else None


def define(latex: str, path: str, macros: Macros, include: Include) -> None:
    """Learn the macros in a piece of LaTeX, and nothing else from it."""
    LatexScanner(Builder(path, latex), macros, include).scan()


def read_header(builder: Builder, start: int, end: int, macros: Macros, include: Include) -> None:
    """Learn the macros that the YAML in `builder.text[start:end]` defines or points to."""
    source = builder.text[start:end]
    if not _MENTIONS_MACROS.search(source):
        return
    if len(source) > limits.HEADER_SIZE:
        builder.warn(start, f"this YAML is not read: it is over {limits.HEADER_SIZE} characters")
        return
    import yaml  # Few headers define macros, and the others need not wait for this import.

    def include_here(request: Request) -> None:
        include(request._replace(kind="package", offset=start))

    try:
        scalars = list(_scalars(source))
    except yaml.YAMLError:
        builder.warn(start, "this YAML is not valid, so any macros in it are not read")
        return
    previous = None
    for keys, value in scalars:
        is_count, previous = keys == previous and value.isdigit(), keys
        if is_count:
            continue
        if not _FILE_KEYS.isdisjoint(keys) and _FILE_NAME.fullmatch(value):
            include_here(Request("package", value, start))
        elif name := _macro_name(keys):
            count = max(re.findall(r"#([1-9])", value), default="0")
            define(f"\\newcommand\\{name}[{count}]{{{value}}}", builder.path, macros, include_here)
        elif "\\" in value:
            define(value, builder.path, macros, include_here)


def _macro_name(keys: tuple[str, ...]) -> str | None:
    """MyST has `math: {'\\R': body}`, and MathJax `macros: {R: body}` or `{R: [body, count]}`."""
    if keys[-1:] == ("macro",):
        keys = keys[:-1]
    if len(keys) < 2 or keys[-2] not in _MACRO_KEYS:
        return None
    return keys[-1].lstrip("\\") if keys[-2] != "math" or keys[-1].startswith("\\") else None


def _scalars(source: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each value with the keys above it. Events build no objects and follow no aliases."""
    import yaml

    keys: list[str | None] = []  # None while a mapping awaits its next key.
    is_mapping: list[bool] = []
    for event in yaml.parse(source, yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping.append(isinstance(event, yaml.MappingStartEvent))
            keys.append(None)
            if len(keys) > limits.BRACKET_DEPTH:
                raise yaml.YAMLError
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            is_mapping.pop()
            keys.pop()
        elif isinstance(event, yaml.ScalarEvent) and keys:
            if is_mapping[-1] and keys[-1] is None:
                keys[-1] = event.value
                continue
            yield tuple(key for key in keys if key is not None), event.value
        if keys:
            keys[-1] = None

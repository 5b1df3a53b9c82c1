"""What a worker does. The reader and the checker are imported there, not in the parent."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ... import templates, verify
from ...verify import documents
from ...verify.documents.model import Document
from ...verify.records import Checked, Options
from .settings import Settings

FORMULA = "<formula>"


class Result(NamedTuple):
    """`digest` stands for a file as read, which stays so while its `dependencies` are unchanged."""

    checked: Checked
    digest: str = ""
    includes: tuple[str, ...] = ()
    dependencies: tuple[tuple[str, str], ...] = ()


@lru_cache(maxsize=1)
def reader(root: Path | None, encoding: str, macros: str, run: int) -> "documents.Reader":
    """One reader for each run, so that a book's main file is read once and never goes stale."""
    return documents.Reader(root, encoding, macros)


def read(path: str, settings: Settings, run: int) -> "documents.Source":
    root = settings.root if settings.sources else None
    return reader(root, settings.encoding, settings.macros, run).read(path)


def check_file(path: str, settings: Settings, run: int, earlier: Result | None) -> Result:
    """Keeps the `earlier` verdicts if the file still reads the same."""
    source = read(path, settings, run)
    same = earlier and earlier.digest == source.digest
    checked = earlier.checked if earlier and same else _check(source.document, settings.options)
    return Result(checked, source.digest, tuple(map(str, source.includes)), source.dependencies)


def check_input(content: bytes, name: str, settings: Settings) -> Result:
    text = documents.decode(content, name, settings.encoding)
    document = documents.read_text(text, name, Path(name).suffix or ".txt", settings.macros)
    return Result(_check(document, settings.options))


def check_formula(formula: str, number: int, options: Options) -> Result:
    """The formulas of one command count as the lines of one file."""
    claims = verify.check_formula(formula, options=options)
    placed = tuple(replace(claim, path=FORMULA, line=number) for claim in claims)
    return Result(Checked(placed, formulas=len(placed)))


def check_spec(path: str) -> Result:
    return Result(templates.check_spec(Path(path)))


def try_options(options: Options) -> None:
    verify.check_document(Document("", "", ()), options)


def _check(document: Document, options: Options) -> Checked:
    checked = verify.check_document(document, options)
    return replace(checked, warnings=document.warnings + checked.warnings)

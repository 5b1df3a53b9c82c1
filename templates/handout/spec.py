"""A handout's TOML spec, read and validated. Importing this loads no SymPy."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ...derive.errors import InputError
from ...derive.vocabulary import Topic
from .wording import LANGUAGES

VERSION = 1
LARGEST = 1_000_000
MOST_PRIORS = 6
MOST_VARIANTS = 200
FORMATS = ("tex", "html", "md", "pdf")
SECTIONS = (
    "model",
    *(topic.value for topic in Topic),
    *("example", "compare", "updating", "interval", "forgetting", "mistakes", "pairs", "exercises"),
)
QUESTIONS = ("posterior", "mean", "variance", "mode", "mle", "evidence")
_KEYS = (
    *("handout", "title", "author", "date", "language", "layout", "formats", "model", "data"),
    *("priors", "sections", "level", "focus", "function", "threshold", "paragraphs", "exercises"),
    *("preamble", "templates"),
)
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}


@dataclass(frozen=True)
class Source:
    """A spec's text, which gives each complaint its place."""

    path: Path
    text: str

    def line(self, *keys: str) -> int:
        """Where the last key is, looking for each after the one before. TOML keeps no places."""
        at = 0
        for key in keys:
            name = re.escape(key)
            as_key = rf"""^(?:[^#\n]*?[\[{{,.])?[ \t]*["']?({name})["']?[ \t]*[=\].]"""
            for pattern in (as_key, rf"^[^#\n]*?({name})"):
                if found := re.compile(pattern, re.MULTILINE).search(self.text, at):
                    at = found.start()
                    break
        return self.text.count("\n", 0, at) + 1

    def error(self, message: str, *keys: str) -> InputError:
        place = f"{self.path}:{self.line(*keys)}" if keys else self.path
        return InputError(f"{place}: {message}")


@dataclass(frozen=True)
class Prior:
    """Lines that replace the model's priors. A bare distribution replaces the first."""

    name: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Exercises:
    """`choices` lists the values that a name may take, in place of the automatic ones."""

    variants: int
    seed: int
    story: str
    questions: tuple[str, ...]
    choices: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Spec:
    """Numbers are kept as typed, since the model language reads them exactly."""

    source: Source
    encoding: str
    title: str
    author: str
    date: str
    language: str
    layout: str
    formats: tuple[str, ...]
    model: tuple[str, ...]
    data: Mapping[str, tuple[str, ...]]
    data_file: Path | None
    priors: tuple[Prior, ...]
    sections: tuple[str, ...] | None
    level: Decimal
    focus: str | None
    function: str | None
    threshold: str | None
    paragraphs: Mapping[str, str]
    exercises: Exercises
    preamble: str
    templates: Path | None


class _Table:
    """One table of a spec, whose values are taken out with their types checked."""

    def __init__(self, source: Source, values: dict[str, Any], *keys: str) -> None:
        self.source, self.values, self.keys = source, values, keys

    def error(self, key: str, message: str, *inner: str) -> InputError:
        return self.source.error(message, *self.keys, key, *inner)

    def allow(self, known: Collection[str]) -> None:
        for key in self.values:
            if key in known:
                continue
            if self.keys and key in _KEYS:
                raise self.error(key, f"{key!r} belongs above the first [table] of the spec")
            raise self.error(key, f"unknown key {key!r}; {nearest(key, known)}")

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        if key not in self.values:
            if default is None:
                raise self.source.error(f"the key {key!r} is missing", *self.keys)
            return default
        value = self.values[key]
        if type(value) is not kind:
            raise self.error(key, f"{key!r} must be {_KINDS[kind]}")
        return self._printable(key, value) if kind is str else value

    def _printable(self, key: str, text: str) -> str:
        """Refuses what `"\\theta"` and `"\\frac"` become in TOML's double quotes."""
        text = re.sub(r"(?m)^\t+|\t(?![a-z])", lambda tabs: tabs[0].expandtabs(4), text)
        for character in text:
            if unicodedata.category(character) in ("Cc", "Co") and character != "\n":
                raise self.error(
                    key,
                    f"{key!r} holds the control character {character!r}; "
                    "write text that has backslashes in 'single quotes'",
                )
        return text

    def line(self, key: str, default: str | None = "") -> str:
        return re.sub(r"\s*\n\s*", " ", self.get(key, str, default)).strip()

    def table(self, key: str) -> "_Table":
        return _Table(self.source, self.get(key, dict, {}), *self.keys, key)

    def whole(self, key: str, default: int, low: int, high: int) -> int:
        value = self.get(key, int, default)
        if not low <= value <= high:
            raise self.error(key, f"{key!r} must be from {low} to {high}")
        return value

    def strings(
        self, key: str, default: tuple[str, ...] | None = None, among: Collection[str] = ()
    ) -> tuple[str, ...]:
        """A list of strings, for which a single string may stand."""
        single = isinstance(self.values.get(key), str)
        values = [self.values[key]] if single else self.get(key, list, default)
        if not values or not all(isinstance(value, str) for value in values):
            raise self.error(key, f"{key!r} must list at least one item, each in quotes")
        for index, value in enumerate(values):
            if among and value not in among:
                message = f"unknown value {value!r} for {key!r}; {nearest(value, among)}"
                raise self.error(key, message, value)
            if among and value in values[:index]:
                raise self.error(key, f"{value!r} is listed twice in {key!r}")
        return tuple(values)

    def choice(self, key: str, among: tuple[str, ...]) -> str:
        self.get(key, str, "")
        return self.strings(key, among[:1], among)[0]

    def numbers(self, key: str) -> tuple[str, ...]:
        """A number, a list of them or a list of rows, flattened; `"1/3"` is a number too."""
        values = [self.values[key]]
        for _ in range(2):
            values = [v for item in values for v in (item if isinstance(item, list) else [item])]
        if not values or any(type(value) not in (int, Decimal, str) for value in values):
            raise self.error(key, f"{key!r} must be a number or a list of numbers")
        return tuple(map(str, values))

    def columns(self) -> dict[str, tuple[str, ...]]:
        return {name: self.numbers(name) for name in self.values}

    def path(self, key: str) -> Path | None:
        """A file or folder, named relative to the spec."""
        if key not in self.values:
            return None
        path = self.source.path.parent / self.get(key, str)
        if not path.exists():
            raise self.error(key, f"{path} does not exist")
        return path


def nearest(word: str, known: Collection[str]) -> str:
    """A hint that names the valid word closest to a wrong one."""
    spellings = {name.lower(): name for name in known}
    (match,) = get_close_matches(word.lower()[:100], spellings, n=1, cutoff=0)
    return f"did you mean {spellings[match]!r}?"


def is_spec(path: Path | str) -> bool:
    """Whether a file is meant as a handout spec: it is TOML and has the key `handout`."""
    path = Path(path)
    if path.suffix != ".toml":
        return False
    text = path.read_text("utf-8-sig", errors="replace")
    return re.search(r"^\s*handout\s*=\s*\d", text, re.MULTILINE) is not None


def read_spec(path: Path | str, encoding: str = "utf-8-sig") -> Spec:
    source = Source(Path(path), _read(Path(path), encoding))
    try:
        top = _Table(source, tomllib.loads(source.text, parse_float=Decimal))
    except (ValueError, RecursionError) as error:
        hint = "; write text that has backslashes in 'single quotes'" if "\\" in str(error) else ""
        raise source.error(f"not valid TOML: {error}{hint}") from None
    if top.get("handout", int, VERSION) != VERSION:
        raise top.error("handout", f"this bayesproof reads specs of format version {VERSION} only")
    top.allow(_KEYS)
    if "handout" not in top.values:
        raise source.error(f"the format version is missing; start with `handout = {VERSION}`")
    paragraphs = _paragraphs(top)
    in_file = isinstance(top.values.get("data"), str)
    preamble = top.path("preamble")
    return Spec(
        source=source,
        encoding=encoding,
        title=top.line("title", None),
        author=top.line("author"),
        date=_date(top),
        language=top.choice("language", LANGUAGES),
        layout=top.choice("layout", ("article", "slides")),
        formats=top.strings("formats", FORMATS, FORMATS),
        model=top.strings("model"),
        data={} if in_file else top.table("data").columns(),
        data_file=top.path("data") if in_file else None,
        priors=_priors(top),
        sections=_sections(top, paragraphs),
        level=_level(top),
        focus=top.line("focus") or None,
        function=top.line("function") or None,
        threshold=",".join(top.numbers("threshold")) if "threshold" in top.values else None,
        paragraphs=paragraphs,
        exercises=_exercises(top.table("exercises")),
        preamble=_read(preamble, encoding) if preamble else "",
        templates=top.path("templates"),
    )


def _read(path: Path, encoding: str) -> str:
    try:
        with path.open(encoding=encoding) as file:
            text = file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        raise InputError(f"{path}: not {name} text; name its encoding with --encoding") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    if len(text) > LARGEST:
        raise InputError(f"{path}: longer than {LARGEST:,} characters; put data in a CSV file")
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _date(top: _Table) -> str:
    date = top.values.get("date")
    return str(date) if hasattr(date, "isoformat") or type(date) is int else top.line("date")


def _level(top: _Table) -> Decimal:
    level = top.values.get("level", Decimal("0.95"))
    if not (isinstance(level, Decimal) and level.is_finite() and 0 < level < 1):
        raise top.error("level", "'level' must be a number between 0 and 1, such as 0.95")
    return level


def _priors(top: _Table) -> tuple[Prior, ...]:
    if isinstance(top.values.get("priors"), dict):
        table = top.table("priors")
        priors = [Prior(name, table.strings(name)) for name in table.values]
    else:
        items = top.get("priors", list, [])
        priors = [Prior("", _Table(top.source, {"priors": i}).strings("priors")) for i in items]
    if len(priors) > MOST_PRIORS:
        raise top.error("priors", f"at most {MOST_PRIORS} priors fit in one plot")
    return tuple(priors)


def _paragraphs(top: _Table) -> dict[str, str]:
    table = top.table("paragraphs")
    for name in table.values:
        if name in SECTIONS:
            raise table.error(
                name, f"{name!r} is a built-in section; give the paragraph another name"
            )
    return {name: table.get(name, str) for name in table.values}


def _sections(top: _Table, paragraphs: Collection[str]) -> tuple[str, ...] | None:
    known = (*SECTIONS, *paragraphs)
    sections = top.strings("sections", among=known) if "sections" in top.values else None
    for name in paragraphs:
        if name not in (sections or ()):
            message = f"the paragraph {name!r} has no place; list it in 'sections'"
            raise top.error("paragraphs", message, name)
    if "exercises" in top.values and sections and "exercises" not in sections:
        raise top.error("exercises", "the exercises have no place; list them in 'sections'")
    if "exercises" in top.values and not sections:
        return ("exercises",)
    return sections


def _exercises(table: _Table) -> Exercises:
    table.allow(("variants", "seed", "story", "questions", "choices"))
    return Exercises(
        variants=table.whole("variants", 1, 1, MOST_VARIANTS),
        seed=table.get("seed", int, 1),
        story=table.get("story", str, ""),
        questions=table.strings("questions", QUESTIONS[:4], QUESTIONS),
        choices=table.table("choices").columns(),
    )

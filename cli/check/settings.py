"""A project's settings, from `bayesproof.toml` or `[tool.bayesproof]` in `pyproject.toml`."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...derive.errors import InputError
from ...verify.records import Options

DIGITS = range(30, 201)


@dataclass(frozen=True)
class Settings:
    """`root` is the project's folder. `macros` is LaTeX, and `sources` are the files read."""

    root: Path
    sources: tuple[Path, ...] = ()
    paths: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    macros: str = ""
    encoding: str = "utf-8"
    strict: bool = False
    baseline: Path | None = None
    options: Options = field(default_factory=Options)


_TEXTS = "a list of strings"
_KEYS = {
    "paths": (list, _TEXTS),
    "exclude": (list, _TEXTS),
    "macros": (list, _TEXTS),
    "assume": (list, _TEXTS),
    "conventions": (dict, 'a table such as { Gamma = "scale" }'),
    "digits": (int, f"a whole number from {DIGITS[0]} to {DIGITS[-1]}"),
    "encoding": (str, "a string"),
    "strict": (bool, "true or false"),
    "baseline": (str, "a string"),
}


def find_settings(paths: Sequence[Path] = (), file: Path | None = None) -> Settings:
    """The settings in `file`, or else the nearest ones at or above the folder that holds `paths`.

    Without any, the project is the Git repository there, or failing that the working directory.
    """
    if file:
        return _settings(file, _table(file) or {})
    start = Path(os.path.commonpath([os.path.realpath(path) for path in paths] or [Path.cwd()]))
    for folder in (start, *start.parents):
        for candidate in (folder / "bayesproof.toml", folder / "pyproject.toml"):
            if candidate.is_file() and (table := _table(candidate)) is not None:
                return _settings(candidate, table)
        if (folder / ".git").exists():
            return Settings(folder)
    return Settings(Path.cwd())


def shown(path: Path) -> str:
    """`path` as it opens from the working directory: relative if it lies below."""
    whole, here = path.absolute(), Path.cwd()
    return str(whole.relative_to(here) if whole.is_relative_to(here) else whole)


def _text(file: Path, encoding: str = "utf-8") -> str:
    try:
        return file.read_text(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"{shown(file)}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{shown(file)}: not {encoding.upper()} text") from None


def _table(file: Path) -> Any:
    try:
        table = tomllib.loads(_text(file))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{shown(file)}: {error}") from None
    if isinstance(tools := table.get("tool"), dict) and "bayesproof" in tools:
        return tools["bayesproof"]
    return None if file.name == "pyproject.toml" else table


def _settings(file: Path, table: Any) -> Settings:
    try:
        _validate(table)
        encoding = known_encoding(table.get("encoding", Settings.encoding))
        conventions = sorted(_convention(*pair) for pair in table.get("conventions", {}).items())
    except InputError as error:
        raise InputError(f"{shown(file)}: {error}") from None
    root = file.resolve().parent
    macros = table.get("macros", [])
    files = {entry: root / entry for entry in macros if not entry.startswith("\\")}
    return Settings(
        root=root,
        sources=(file, *files.values()),
        paths=tuple(Path(shown(root / path)) for path in table.get("paths", [])),
        exclude=tuple(table.get("exclude", [])),
        macros="\n".join(_text(files[m], encoding) if m in files else m for m in macros),
        encoding=encoding,
        strict=table.get("strict", False),
        baseline=Path(shown(root / table["baseline"])) if "baseline" in table else None,
        options=Options(
            digits=table.get("digits", Options.digits),
            assume=tuple(table.get("assume", [])),
            conventions=tuple(conventions),
        ),
    )


def _validate(table: Any) -> None:
    if not isinstance(table, dict):
        raise InputError("tool.bayesproof must be a table")
    for key, value in table.items():
        if key not in _KEYS:
            from difflib import get_close_matches

            nearest = get_close_matches(key, _KEYS, n=1, cutoff=0)[0]
            raise InputError(f"unknown setting {key!r}; the nearest is {nearest!r}")
        kind, wanted = _KEYS[key]
        parts = value.values() if type(value) is dict else value if type(value) is list else ()
        valid = type(value) is kind and all(isinstance(part, str) for part in parts)
        if not valid or (key == "digits" and value not in DIGITS):
            raise InputError(f"{key} must be {wanted}")


def _convention(name: str, choice: str) -> tuple[str, str]:
    """The family's own name, with one of its parametrisations."""
    from ...derive.families import find

    if not (families := find(name)):
        raise InputError(f"conventions: there is no family {name!r}")
    family = families[0]
    choices = [c for c in (family.convention, *(other.name for other in family.conventions)) if c]
    if choice not in choices:
        known = ", ".join(choices) or "none"
        raise InputError(f"conventions: {family.name} has no convention {choice!r}; it has {known}")
    return family.name, choice


def known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}") from None
    return name

"""Finds the files below a folder, leaving out what Git ignores and what the settings exclude."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...derive.errors import InputError
from ...verify.records import Notice
from .settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_GENERATED = {"node_modules", "site-packages", "__pycache__", "_build", "_book", "_site", "renv"}


class _Rules(NamedTuple):
    """Patterns in .gitignore syntax, and the folder to which they are relative."""

    folder: Path
    patterns: "GitIgnoreSpec"

    def excludes(self, path: Path, is_folder: bool) -> bool | None:
        """None where no pattern speaks of `path`."""
        if not path.is_relative_to(self.folder):
            return None
        relative = path.relative_to(self.folder).as_posix()
        return self.patterns.check_file(relative + "/" * is_folder).include


def _rules(folder: Path, lines: Sequence[str]) -> list[_Rules]:
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    patterns = []
    for line in lines:
        with suppress(ValueError):  # Git too passes over a pattern that it cannot read.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [_Rules(folder, GitIgnoreSpec(patterns))]


def _ignore_file(folder: Path, name: str = ".gitignore") -> list[_Rules]:
    try:
        return _rules(folder, (folder / name).read_text("utf-8-sig", "replace").splitlines())
    except OSError:
        return []


def _inherited(folder: Path) -> list[_Rules]:
    """The rules that reach `folder` from above, outermost first, if it is in a repository."""
    lineage = [folder, *folder.parents]
    for depth, top in enumerate(lineage):
        if (top / ".git").exists():
            above = [rules for f in reversed(lineage[1 : depth + 1]) for rules in _ignore_file(f)]
            return _ignore_file(top, ".git/info/exclude") + above
    return []


def _excluded(path: Path, is_folder: bool, rules: Sequence[_Rules]) -> bool:
    opinions = (rule.excludes(path, is_folder) for rule in reversed(rules))
    return next((opinion for opinion in opinions if opinion is not None), False)


class Finder:
    """Looks for files whose lower-case suffix is among `suffixes`. Failures gather in `errors`."""

    def __init__(self, settings: Settings, suffixes: Collection[str]) -> None:
        self._suffixes = {suffix.lower() for suffix in suffixes}
        self._exclude = _rules(settings.root, settings.exclude)
        self.errors: list[Notice] = []

    def takes(self, file: Path) -> bool:
        return file.suffix.lower() in self._suffixes and file.is_file()

    def excludes(self, file: Path) -> bool:
        return bool(self._exclude) and _excluded(Path(os.path.realpath(file)), False, self._exclude)

    def files(self, paths: Iterable[Path]) -> list[Path]:
        """Each file once. A path that is named outright is taken even if it would be ignored."""
        found: dict[Path, Path] = {}
        for path in paths:
            try:
                for file in self._expand(path):
                    found.setdefault(file.resolve(), file)
            except InputError as error:
                self.errors.append(Notice(str(path), str(error)))
            except OSError as error:
                self.errors.append(Notice(str(path), error.strerror or str(error)))
        return list(found.values())

    def _expand(self, path: Path) -> Iterable[Path]:
        path.stat()
        if path.is_dir():
            real = path.resolve()
            rules = _inherited(real)
            return self._walk(path, real, [] if _excluded(real, True, rules) else rules)
        if not self.takes(path):
            raise InputError(f"not a kind of file that is read: {' '.join(sorted(self._suffixes))}")
        return [path]

    def _walk(self, folder: Path, real: Path, inherited: list[_Rules]) -> Iterator[Path]:
        ignored = inherited + _ignore_file(real)
        rules = ignored + self._exclude
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            self.errors.append(Notice(str(folder), error.strerror or str(error)))
            return
        for entry in entries:
            path = folder / entry.name
            if entry.name.startswith(".") or entry.name in _GENERATED:
                continue
            if entry.is_dir(follow_symlinks=False):
                environment = (path / "pyvenv.cfg").exists()
                if not environment and not _excluded(real / entry.name, True, rules):
                    yield from self._walk(path, real / entry.name, ignored)
            elif self.takes(path) and not _excluded(real / entry.name, False, rules):
                yield path

"""Reads documents from disk, with the macros that they inherit and the files that they include."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ...derive.errors import InputError
from . import limits
from .builder import Builder
from .dependencies import Dependency, digest, state, tex_files
from .headers import read_header
from .latex import Request
from .model import Document
from .stream import Macros
from .text import TEX_SUFFIXES, initial_macros, scan, start

_PROJECT_MARKS = (".git", "bayesproof.toml", "_quarto.yml", "_bookdown.yml", "myst.yml", "_toc.yml")
_INDEX_FILES = (
    *("_quarto.yml", "_output.yml", "_config.yml", "myst.yml"),
    *("index.Rmd", "index.qmd", "index.md"),
)
_MAGIC_ROOT = re.compile(r"^% *!TEX +root *= *(.*\S)", re.IGNORECASE | re.MULTILINE)
_MAIN = re.compile(r"^[ \t]*+\\(?:documentclass\b|begin\{document\})", re.MULTILINE)
_SUBFILE = re.compile(r"^[ \t]*+\\documentclass\[[^\]\n]*+\]\{subfiles\}", re.MULTILINE)
_MENTION = re.compile(r"\\(?:input|include|subfile)\{(?:[^{}]*/)?([^{}/.]+)")
_DEFINES = re.compile(
    r"\\(?:\w*command|\w*Command|g?def|let|Declare)|include|in_header|math|macros"
)


@dataclass(frozen=True)
class Source:
    """One file as read.

    `includes` are the files that it includes directly, which are to be read and checked too.
    While `dependencies` are unchanged, so is all of this. `digest` covers the text and the macros
    in force, so it stays the same when an edit elsewhere in the book cannot affect this file.
    """

    document: Document
    includes: tuple[Path, ...]
    dependencies: tuple[Dependency, ...]
    digest: str


def decode(content: bytes, path: str, encoding: str = "utf-8") -> str:
    """The text of a file or of standard input."""
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(f"--encoding: {encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path}:{line}: not {encoding.upper()} text; unless the file is binary, name its "
            "encoding with --encoding (such as gb18030, big5, cp1252 or utf-16)"
        ) from None
    if "\0" in text:
        raise InputError(
            f"{path}: a binary file, not {encoding.upper()} text; if it is UTF-16, use --encoding"
        )
    return text.removeprefix("\ufeff")


def _is_project(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _PROJECT_MARKS)


def project_root(path: Path) -> Path:
    """The nearest folder that is marked as a project, else the working directory if it holds the
    file, else the file's own folder."""
    folder = path.resolve().parent
    for parent in (folder, *folder.parents):
        if _is_project(parent):
            return parent
    here = Path.cwd()
    return here if folder.is_relative_to(here) and here != here.parent else folder


@dataclass
class _Walk:
    """One reading of a file and of all that it includes, in order, with one table of macros.

    `base` is the main file's folder, where TeX looks for files. `entries` has the macros in force
    where each included file was first reached, and `mentions` the names in a main file's includes,
    even those that are commented out.
    """

    root: Path
    base: Path
    encoding: str
    macros: Macros
    dependencies: dict[str, str] = field(default_factory=dict)
    entries: dict[Path, Macros] = field(default_factory=dict)
    open_files: list[Path] = field(default_factory=list)
    mentions: frozenset[str] = frozenset()
    count: int = 0
    size: int = 0

    def load(self, path: Path) -> str:
        limit = limits.NOTEBOOK_SIZE if path.suffix == ".ipynb" else limits.TEXT_SIZE
        try:
            with path.open("rb") as file:
                content = file.read(limit + 1)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        self.dependencies[str(path.absolute())] = digest(content)
        if len(content) > limit:
            raise InputError(f"{path}: the file is over the limit of {limit:,} bytes")
        return decode(content, str(path), self.encoding)

    def has(self, path: Path) -> bool:
        """Whether the project has this file. Either answer becomes a dependency."""
        if not self.allows(path):
            return False
        self.dependencies[str(path.absolute())] = found = state(str(path))
        return bool(found) and path.is_file()

    def join(self, main: "_Walk", macros: Macros, path: Path) -> None:
        """Go on as a part of the main file's book. Paths stay relative if `path` is."""
        self.root, self.macros = main.root, dict(macros)
        self.base = main.base if path.is_absolute() else Path(os.path.relpath(main.base))

    def allows(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def read(self, path: Path, text: str) -> tuple[Builder, list[Path], list[str]]:
        """The file's items, its includes, and the macros that it started with or was given."""
        builder = start(text, str(path), path.suffix)
        includes: list[Path] = []
        tables = [digest(repr(self.macros).encode())]

        def include(request: Request) -> None:
            if found := self._include(request, path, builder):
                tables.append(digest(repr(self.macros).encode()))
                if request.kind != "package" and found.suffix not in (".sty", ".cls"):
                    includes.append(found)

        self.open_files.append(path.resolve())
        try:
            if path.suffix == ".yml":
                read_header(builder, 0, len(builder.text), self.macros, include)
            else:
                scan(builder, path.suffix, self.macros, include)
        finally:
            self.open_files.pop()
        return builder, includes, tables

    def _include(self, request: Request, parent: Path, builder: Builder) -> Path | None:
        kind, name, offset = request
        self.count += 1
        if self.count > limits.INCLUSIONS or self.size > 2 * limits.TEXT_SIZE:
            raise InputError(f"{parent}: its included files pass the limit on number or size")
        names = (
            [name] if kind == "markdown" or name.endswith(TEX_SUFFIXES) else [f"{name}.tex", name]
        )
        places = [
            Path(os.path.normpath(folder / option))
            for folder in (
                (parent.parent, self.base) if kind == "markdown" else (self.base, parent.parent)
            )
            for option in names
        ]
        found = next(filter(self.has, places), None)
        if found is None:
            if not all(map(self.allows, places)):
                builder.warn(offset, f"{name} is outside the project, so it is not read")
            elif kind != "package":
                builder.warn(offset, f"the included file {name} is missing")
            return None
        if found.resolve() in self.open_files:
            if kind != "package":
                builder.warn(offset, f"{name} includes itself, so it is read once")
            return None
        if len(self.open_files) >= limits.FILE_DEPTH:
            builder.warn(offset, f"{name} is not read: includes nest over {limits.FILE_DEPTH} deep")
            return None
        self.entries.setdefault(found.resolve(), dict(self.macros))
        try:
            text = self.load(found)
            self.size += len(text)
            if kind == "package":
                text = text.partition("\\begin{document}")[0]
            self.read(found, text)
        except InputError as error:
            if self.count > limits.INCLUSIONS or self.size > 2 * limits.TEXT_SIZE:
                raise
            if kind == "package":
                builder.warn(offset, str(error))
        return found


class Reader:
    """Reads the files of a project. It remembers the main and index files that it has read, so
    make a new one when files may have changed.

    Nothing outside `root` is included; by default each file has its `project_root`. `macros` holds
    definitions in LaTeX for every document.
    """

    def __init__(self, root: Path | None = None, encoding: str = "utf-8", macros: str = "") -> None:
        self._root = root.resolve() if root else None
        self._encoding = encoding
        self._macros = initial_macros(macros)
        self._mains: dict[tuple[Path, Path], _Walk] = {}
        self._indexes: dict[tuple[Path, Path], _Walk] = {}

    def read(self, path: str | os.PathLike[str]) -> Source:
        """Raises `InputError` if the file cannot be read."""
        path = Path(path)
        given = self._root and path.resolve().is_relative_to(self._root) and self._root
        walk = self._walk(given or project_root(path), path.parent)
        text = walk.load(path)
        if path.suffix.lower() not in TEX_SUFFIXES:
            self._inherit_from_indexes(walk, path)
        elif not _is_main(text):
            self._inherit_from_main(walk, path, text)
        builder, includes, tables = walk.read(path, text)
        document = builder.document()
        content = repr((document.text, document.cells, document.warnings, tables))
        return Source(
            document,
            tuple(dict.fromkeys(includes)),
            tuple(walk.dependencies.items()),
            digest(content.encode()),
        )

    def _walk(self, root: Path, base: Path) -> _Walk:
        return _Walk(root, base, self._encoding, dict(self._macros))

    def _inherit_from_indexes(self, walk: _Walk, path: Path) -> None:
        """A book's index and configuration files give macros to the pages beside and below them."""
        key = (walk.root, path.resolve().parent)
        if key not in self._indexes:
            index = self._indexes[key] = self._walk(*key)
            for folder in reversed(_folders_up(key[1], walk.root)):
                for file in filter(index.has, (folder / name for name in _INDEX_FILES)):
                    with suppress(InputError):
                        if _DEFINES.search(text := index.load(file)):
                            index.read(file, text)
        walk.macros.update(self._indexes[key].macros)
        walk.dependencies = self._indexes[key].dependencies | walk.dependencies

    def _inherit_from_main(self, walk: _Walk, path: Path, text: str) -> None:
        """A chapter has the macros in force where a main file includes it.

        If none does, as when its `\\include` is commented out, it has those of the main file that
        it names in `% !TEX root`, or of the first that mentions it.
        """
        chapter = path.resolve()
        magic = _MAGIC_ROOT.search(text[:2000])
        named = [Path(os.path.normpath(chapter.parent / magic[1]))] if magic else []
        fallbacks: list[_Walk] = []
        # Checked from its own unmarked folder, a chapter may belong to the book just above it.
        is_bounded = self._root or chapter.parent != walk.root or _is_project(walk.root)
        top = walk.root if is_bounded else walk.root.parent
        for file in chain(named, self._neighbours(walk, chapter, top)):
            if file == chapter or not file.is_relative_to(top):
                continue
            main = self._main(walk.root if walk.allows(file) else top, file)
            walk.dependencies = main.dependencies | walk.dependencies
            if chapter in main.entries:
                walk.join(main, main.entries[chapter], path)
                return
            if file in named or chapter.stem in main.mentions:
                fallbacks.append(main)
        if fallbacks:
            walk.join(fallbacks[0], fallbacks[0].macros, path)

    def _neighbours(self, walk: _Walk, chapter: Path, top: Path) -> Iterator[Path]:
        for folder in _folders_up(chapter.parent, top):
            walk.dependencies[str(folder)] = state(str(folder))
            yield from tex_files(folder)

    def _main(self, root: Path, file: Path) -> _Walk:
        if (root, file) not in self._mains:
            main = self._mains[root, file] = self._walk(root, file.parent)
            with suppress(InputError):
                text = main.load(file) if main.has(file) else ""
                if _is_main(text):
                    main.mentions = frozenset(_MENTION.findall(text))
                    main.read(file, text)
        return self._mains[root, file]


def _is_main(text: str) -> bool:
    return bool(_MAIN.search(text)) and not _SUBFILE.search(text)


def _folders_up(folder: Path, root: Path) -> list[Path]:
    return [parent for parent in (folder, *folder.parents) if parent.is_relative_to(root)]

"""From files to verdicts, through the cache and the pool. Each file is checked once."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...derive.errors import InputError
from ...verify.documents.dependencies import unchanged
from ...verify.records import Notice
from . import work
from .cache import Cache
from .discover import Finder
from .pool import Failure, Pool, Task
from .progress import Progress
from .report import restore
from .settings import Settings
from .work import Result

_PATIENCE = 60.0
_PATIENCE_PER_BYTE = 0.005
_SPEC_SIZE = 20_000
"""About the length of the handout that a spec gives."""


class Source(NamedTuple):
    """What was checked, and the named file through whose includes it was reached."""

    path: str
    origin: str
    result: Result


@dataclass
class Runner:
    """One run, whose results gather in `sources`, `errors` and `warnings`."""

    settings: Settings
    pool: Pool
    cache: Cache
    timeout: float | None = None
    progress: bool = False
    sources: list[Source] = field(default_factory=list)
    errors: list[Notice] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    number: int = field(default_factory=time.time_ns)

    def check_files(self, files: Sequence[Path], finder: Finder) -> None:
        """Check the files, then the files that they include, and so on."""
        seen = {file.resolve() for file in files}
        origins = {str(file): str(file) for file in files}
        while origins:
            results = self._check(list(origins))
            reached = [
                Source(p, origin, results[p]) for p, origin in origins.items() if p in results
            ]
            self.sources += reached
            origins = {}
            for source in reached:
                for file in map(Path, source.result.includes):
                    if file.resolve() not in seen and not finder.excludes(file):
                        seen.add(file.resolve())
                        origins[str(file)] = source.origin

    def check_input(self, content: bytes, name: str) -> None:
        self._keep([self._task(name, len(content), work.check_input, content, name, self.settings)])

    def check_formulas(self, formulas: Sequence[str]) -> None:
        for number, formula in enumerate(formulas, 1):
            arguments = (formula, number, self.settings.options)
            self._keep([self._task(work.FORMULA, len(formula), work.check_formula, *arguments)])

    def check_specs(self, files: Sequence[Path]) -> None:
        self._keep([self._task(str(f), _SPEC_SIZE, work.check_spec, str(f)) for f in files])

    def _check(self, paths: Sequence[str]) -> dict[str, Result]:
        results: dict[str, Result] = {}
        states: dict[str, str] = {}
        tasks = []
        for path in paths:
            earlier = self._recall(path)
            if earlier and unchanged(earlier.dependencies, states):
                results[path] = earlier
            else:
                arguments = (path, self.settings, self.number, earlier)
                tasks.append(self._task(path, _size(path), work.check_file, *arguments))
        # Each result is stored as it comes, so that an interrupted run keeps what it has done.
        return results | self._run(tasks, lambda path, got: self.cache.put(self._slot(path), got))

    def _slot(self, path: str) -> object:
        given = self.settings
        reading = (given.root, bool(given.sources), given.encoding, given.macros)
        return Path.cwd(), path, reading, given.options

    def _recall(self, path: str) -> Result | None:
        if stored := self.cache.get(self._slot(path)):
            checked, digest, includes, dependencies = stored
            return Result(
                restore(checked), digest, tuple(includes), tuple(map(tuple, dependencies))
            )
        return None

    def _task(self, name: str, size: int, function: Callable[..., Any], *arguments: Any) -> Task:
        seconds = self.timeout or _PATIENCE + _PATIENCE_PER_BYTE * size
        return Task(name, function, arguments, size, seconds)

    def _keep(self, tasks: list[Task]) -> None:
        results = self._run(tasks)
        self.sources += [Source(name, name, results[name]) for name in sorted(results)]

    def _run(
        self, tasks: list[Task], store: Callable[[str, Result], None] | None = None
    ) -> dict[str, Result]:
        results = {}
        if tasks and self.settings.options.assume:
            self._try_options()
        with Progress({task.name: task.size for task in tasks}, self.progress) as progress:
            for name, answer in self.pool.run(tasks, progress.refresh):
                progress.advance(name)
                if isinstance(answer, Failure):
                    self.errors.append(_notice(name, answer.message))
                    continue
                results[name] = answer
                if store:
                    store(name, answer)
        return results

    def _try_options(self) -> None:
        """An assumption that cannot be read is refused once, and not for every file."""
        task = self._task("", 0, work.try_options, self.settings.options)
        for _, answer in self.pool.run([task]):
            if isinstance(answer, Failure):
                raise InputError(answer.message)


def _size(path: str) -> int:
    with suppress(OSError):
        return Path(path).stat().st_size
    return 0


def _notice(path: str, message: str) -> Notice:
    """A refusal starts with its place, which a notice holds apart."""
    place = re.match(rf"{re.escape(path)}(?::(\d+))?: ", message)
    if not place:
        return Notice(path, message)
    return Notice(path, message[place.end() :], int(place[1]) if place[1] else None)

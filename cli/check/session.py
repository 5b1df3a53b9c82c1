"""One invocation of `check`: joins the options to the settings, runs, judges and prints."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ...derive.errors import InputError
from ...verify.documents import SUFFIXES, limits
from ...verify.records import Notice, Verdict
from ..files import write_atomically
from .cache import FOLDER, Cache
from .discover import Finder
from .formats import render
from .judging import judge
from .pool import Pool, cores
from .report import Report
from .runner import Runner
from .settings import DIGITS, Settings, find_settings, known_encoding
from .wording import count, describe
from .work import FORMULA

_DOCUMENTS = set(SUFFIXES) - {".txt"}
_NO_FORMULAS = "no LaTeX formulas were found"
_WHAT_TO_SUPPLY = (
    "Supply the source (.tex, .md or .ipynb) with its mathematics "
    "between $...$, $$...$$ or \\[...\\], or give one formula with -e. Text copied from a web page "
    "or a PDF has lost its fraction bars and exponents"
)


def start(arguments: Namespace) -> int:
    _refuse_conflicts(arguments)
    with Pool(arguments.jobs or cores()) as pool:
        session = _Session(arguments, pool)
        if not arguments.watch:
            return session.check()
        from .watch import watch

        return watch(session.check_again, session.watched)


def _refuse_conflicts(arguments: Namespace) -> None:
    unfiled = "-" in arguments.paths or bool(arguments.expression)
    output, named = arguments.output, map(Path, arguments.paths)
    conflicts = {
        "--watch needs files, not - or -e": arguments.watch and unfiled,
        "--update-baseline needs files, not - or -e": arguments.update_baseline and unfiled,
        "--watch cannot update a baseline": arguments.watch and arguments.update_baseline,
        f"{output}: -o does not overwrite a document": (
            output and output.exists() and (output.suffix.lower() in _DOCUMENTS or output in named)
        ),
        "--diff needs files, not - or -e": arguments.diff and unfiled,
        "--diff prints a patch, and takes no --format": (
            arguments.diff and arguments.format != "text"
        ),
        f"--digits must be from {DIGITS[0]} to {DIGITS[-1]}": (
            arguments.digits not in (None, *DIGITS)
        ),
    }
    for message, present in conflicts.items():
        if present:
            raise InputError(message)


def _settings(arguments: Namespace, paths: list[Path]) -> Settings:
    """The command line overrides the settings, and adds to their assumptions."""
    found = find_settings(paths, arguments.config)
    options = replace(
        found.options,
        digits=arguments.digits or found.options.digits,
        assume=(*found.options.assume, *arguments.assume),
        curves=arguments.format == "html",
    )
    baseline = arguments.baseline or (None if arguments.expression else found.baseline)
    if arguments.update_baseline and not baseline:
        raise InputError("--update-baseline needs --baseline FILE")
    unfiled = arguments.paths or arguments.expression
    return replace(
        found,
        paths=tuple(paths if unfiled else found.paths or [Path()]),
        encoding=known_encoding(arguments.encoding or found.encoding),
        strict=found.strict if arguments.strict is None else arguments.strict,
        baseline=baseline,
        options=options,
    )


class _Session:
    def __init__(self, arguments: Namespace, pool: Pool) -> None:
        self._arguments = arguments
        self._pool = pool
        self._paths = [Path(path) for path in arguments.paths if path != "-"]
        self._settings = _settings(arguments, self._paths)
        self._dependencies: set[Path] = set()

    def check(self) -> int:
        arguments, settings = self._arguments, self._settings
        if settings.baseline and (settings.baseline.exists() or not arguments.update_baseline):
            from .baseline import read

            read(settings.baseline)  # A bad baseline is refused before the long part.
        run = self._run()
        report = replace(
            judge(run, update=arguments.update_baseline),
            show=self._shown(),
            colour=_colour() and not arguments.output,
        )
        _tell([f"warning: {describe(notice)}" for notice in report.warnings])
        if arguments.diff:
            self._write(_patch(run, report))
        elif arguments.format == "text" and not arguments.output:
            sys.stdout.write(render("text", report))
        else:
            self._write(render(arguments.format, report).encode("utf-8", "backslashreplace"))
        sys.stdout.flush()
        _tell([f"bayesproof: error: {describe(notice)}" for notice in report.errors])
        if arguments.update_baseline and run.sources:
            _tell([f"Recorded today's verdicts in {settings.baseline}."])
        return report.status

    def check_again(self) -> None:
        if sys.stdout.isatty():
            print("\x1b[H\x1b[2J", end="", flush=True)
        try:
            self._settings = _settings(self._arguments, self._paths)
            self.check()
        except InputError as error:
            _tell([f"bayesproof: error: {error}"])
        _tell(["Watching for changes; Ctrl-C stops."])

    def watched(self) -> list[Path]:
        settings = self._settings
        others = [*settings.sources, *filter(None, [settings.baseline]), *self._dependencies]
        return self._files(Finder(settings, SUFFIXES)) + [p for p in others if not p.is_dir()]

    def _files(self, finder: Finder) -> list[Path]:
        forced, output = self._arguments.force_exclude, self._arguments.output
        files = finder.files(p for p in self._settings.paths if not (forced and finder.excludes(p)))
        return [file for file in files if not (output and file.resolve() == output.resolve())]

    def _run(self) -> Runner:
        arguments, settings = self._arguments, self._settings
        finder = Finder(settings, SUFFIXES)
        files = self._files(finder)
        cached = files and not arguments.no_cache
        cache = Cache((arguments.cache_dir or settings.root / FOLDER) if cached else None)
        run = Runner(
            settings, self._pool, cache, arguments.timeout, progress=True, errors=finder.errors
        )
        run.check_files(files, finder)
        if "-" in arguments.paths:
            content = sys.stdin.buffer.read(limits.NOTEBOOK_SIZE + 1)
            run.check_input(content, arguments.stdin_filename)
        run.check_formulas(arguments.expression)
        if arguments.watch:
            self._dependencies = {Path(p) for s in run.sources for p, _ in s.result.dependencies}
            self._dependencies |= {Path(notice.path) for notice in run.errors}
        if not arguments.allow_empty:
            self._note_emptiness(run)
        return run

    def _note_emptiness(self, run: Runner) -> None:
        """No formula at all is an error, and none in a file that was named is a warning."""
        empty = [s for s in run.sources if not s.result.checked.formulas]
        if any(source.path == FORMULA for source in empty):
            run.errors.append(Notice(FORMULA, "it has no relation, such as = or <, to check"))
        elif len(empty) < len(run.sources):
            named = {str(path) for path in self._paths}
            bare = (s.path for s in empty if s.path in named and not s.result.includes)
            run.warnings += [Notice(path, _NO_FORMULAS) for path in bare]
        elif not run.errors:
            places = [source.path for source in empty] or self._settings.paths
            place = str(places[0]) if len(places) == 1 else ""
            run.errors.append(Notice(place, f"{_NO_FORMULAS}. {_WHAT_TO_SUPPLY}"))

    def _shown(self) -> frozenset[Verdict]:
        """Someone who types a formula wants its verdict, whatever that is."""
        show = self._arguments.show
        everything = "all" in show or (self._arguments.expression and not self._arguments.paths)
        return frozenset(Verdict if everything else map(Verdict, show))

    def _write(self, data: bytes) -> None:
        if self._arguments.output:
            write_atomically(self._arguments.output, data)
        else:
            sys.stdout.buffer.write(data)


def _tell(lines: list[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def _colour() -> bool:
    capable = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (capable or bool(os.environ.get("FORCE_COLOR")))


def _patch(run: Runner, report: Report) -> bytes:
    from .patch import patch

    patches = [patch(source, run) for source in run.sources]
    fixed, refuted = sum(number for _, number in patches), report.summary[Verdict.REFUTED]
    if run.sources:
        _tell([f"The patch corrects {fixed} of {count(refuted, 'refuted claim')}."])
    return b"".join(diff for diff, _ in patches)

"""Write a handout from a TOML spec, as LaTeX, HTML, Markdown and PDF.

Every formula is read back from the LaTeX and checked first. If one fails, nothing is written.

  bayesproof handout --new coin.toml
  bayesproof handout coin.toml --out handouts
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ... import templates
from ...derive.errors import InputError
from ...templates.handout.spec import FORMATS, MOST_VARIANTS, Spec, read_spec
from ...verify.records import Checked
from ..check.formats.text import emit
from ..check.pool import Failure, Pool, Task, cores
from ..check.report import Finding, Report
from ..check.wording import printable

_SECONDS = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", nargs="?", type=Path, metavar="SPEC.toml", help="what the handout holds")
    add("--out", type=Path, default=Path(), metavar="DIR", help="where to write (default: here)")
    add("--new", action="store_true", help="write a commented starter spec (default: handout.toml)")
    add("--force", action="store_true", help="overwrite files that were edited or are not ours")
    add("--format", action="append", choices=FORMATS, help="write only this; may be repeated")
    add("--variants", type=int, metavar="N", help="how many variants of the exercises")
    add("--seed", type=int, metavar="N", help="draw other numbers for the exercises")
    add("--encoding", default="utf-8-sig", help="of the spec and the files it names (UTF-8)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.new:
        return _new(arguments.out / (arguments.spec or "handout.toml"), arguments.force)
    if arguments.spec is None:
        raise InputError("name a spec, or write one with `bayesproof handout --new`")
    spec = _with_options(read_spec(arguments.spec, arguments.encoding), arguments)
    try:
        with Pool(cores()) as pool:
            handout = templates.build_handout(spec, partial(_check_all, pool, spec))
        written = handout.write(arguments.out, force=arguments.force)
    except templates.FailedCheckError as failure:
        findings = tuple(Finding(claim, fails=True) for claim in failure.claims)
        print(emit(Report(findings, colour=sys.stdout.isatty())), end="", flush=True)
        print("bayesproof: nothing was written, since a formula failed its check", file=sys.stderr)
        return 1
    for warning in written.warnings:
        place = f"{warning.path}:{warning.line}" if warning.line else warning.path
        print(printable(f"{place}: warning: {warning.message}"), file=sys.stderr)
    for path in written.paths:
        print(f"wrote {path}")
    return 0


def _check_all(pool: Pool, spec: Spec, texts: Sequence[str]) -> list[Checked]:
    from ...templates.handout.proofread import check_latex

    tasks = (Task(text, check_latex, (text,), len(text), _SECONDS) for text in set(texts))
    results = dict(pool.run(tasks))
    for result in results.values():
        if isinstance(result, Failure):
            raise spec.source.error(f"a passage could not be checked: {result.message}")
    return [results[text] for text in texts]


def _with_options(spec: Spec, arguments: argparse.Namespace) -> Spec:
    given = {key: getattr(arguments, key) for key in ("variants", "seed")}
    given = {key: value for key, value in given.items() if value is not None}
    if given and "exercises" not in (spec.sections or ()):
        raise spec.source.error(f"--{next(iter(given))} needs 'exercises' in 'sections'")
    if not 1 <= given.get("variants", 1) <= MOST_VARIANTS:
        raise InputError(f"--variants must be from 1 to {MOST_VARIANTS}")
    formats = tuple(arguments.format or spec.formats)
    return replace(spec, formats=formats, exercises=replace(spec.exercises, **given))


def _new(path: Path, force: bool) -> int:
    path = path if path.suffix == ".toml" else path.with_name(path.name + ".toml")
    if path.exists() and not force:
        raise InputError(f"{path} exists; --force overwrites it")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(Path(__file__).with_name("starter.toml").read_bytes())
    print(f"wrote {path}; edit it, then run: bayesproof handout {path}")
    return 0

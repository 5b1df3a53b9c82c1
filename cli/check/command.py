"""Check the formulas in notes, books and notebooks, link by link.

exit status:
  0  nothing is refuted
  1  something is refuted or, under --strict, unchecked
  2  bad usage, a file that cannot be read, or no formula at all
"""

import argparse
from pathlib import Path

from .formats import FORMATS

_VERDICTS = ("proved", "confirmed", "refuted", "unchecked", "stated")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH ...] [-e FORMULA] [options]"
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files or folders (.tex .md .Rmd .qmd .ipynb .txt), or - for standard input; "
        "by default the paths in the settings, or else the working directory",
    )

    add = parser.add_argument_group("what to check").add_argument
    add(
        "-e",
        "--expression",
        action="append",
        default=[],
        metavar="FORMULA",
        help='a formula in LaTeX, or typed as in "gamma(n+1) = n*gamma(n)"; '
        "write -e=FORMULA if it starts with a minus sign",
    )
    add(
        "--assume",
        action="append",
        default=[],
        metavar="CONDITION",
        help='a condition on every formula, such as "a > 0"',
    )
    add("--digits", type=int, metavar="N", help="working precision, from 30 (default) to 200")
    add("--encoding", metavar="NAME", help="the documents' encoding (default: utf-8)")
    add("--stdin-filename", default="<stdin>", metavar="NAME", help="name and kind of the input -")
    add("--config", type=Path, metavar="FILE", help="settings to use in place of the nearest ones")
    add("--force-exclude", action="store_true", help="apply the excludes to files named outright")

    add = parser.add_argument_group("what fails").add_argument
    add("--strict", action=argparse.BooleanOptionalAction, help="fail on unchecked claims too")
    add("--baseline", type=Path, metavar="FILE", help="fail only on what is worse than in FILE")
    add("--update-baseline", action="store_true", help="record today's verdicts in the baseline")
    add("--allow-empty", action="store_true", help="pass when there is no formula at all")

    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, default="text", help="(default: text)")
    add("-o", "--output", type=Path, metavar="FILE", help="write the output to FILE")
    add(
        "--show",
        action="append",
        default=[],
        choices=[*_VERDICTS, "all"],
        metavar="VERDICT",
        help="also list the claims that are %(choices)s; unchecked ones are grouped by reason",
    )
    add("--diff", action="store_true", help="print the checked corrections as a patch")

    add = parser.add_argument_group("running").add_argument
    add("--watch", action="store_true", help="check again whenever a file is saved")
    add("-j", "--jobs", type=_positive, metavar="N", help="worker processes (default: one a core)")
    add("--timeout", type=_positive, metavar="SECONDS", help="give up on a file after this long")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--cache-dir", type=Path, metavar="DIR", help="(default: .bayesproof_cache in the project)")


def run(arguments: argparse.Namespace) -> int:
    from .session import start

    return start(arguments)


def _positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)

"""The `bayesproof` command: picks a subcommand and turns its failures into exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ..derive.errors import InputError

COMMANDS = {
    "check": "find the wrong formulas in notes, books and notebooks",
    "derive": "derive a model's posterior, step by step",
    "handout": "write a handout in which every formula has been checked",
}
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w")):
        if getattr(sys, name) is None:  # The caller has closed it.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (InputError, OSError) as error:
        print(f"bayesproof: error: {error}", file=sys.stderr)
        return BAD_INPUT
    return status


def _dispatch(argv: list[str]) -> int:
    """Import only the command that was asked for, so that each one starts quickly."""
    if not argv or argv[0] not in COMMANDS:
        return _overview(argv)
    command = import_module(f".{argv[0]}.command", __package__)
    parser = _Parser(
        prog=f"bayesproof {argv[0]}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    return command.run(parser.parse_intermixed_args(argv[1:]))


def _overview(argv: list[str]) -> int:
    parser = _Parser(prog="bayesproof", description="A spell-checker for Bayesian mathematics.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if parser.parse_args(argv).version:
        from importlib.metadata import version

        print(f"bayesproof {version('bayesproof')}")
        return 0
    parser.print_help(sys.stderr)
    return BAD_INPUT

"""Output formats. Each module here is one, named as `--format` names it, with one `emit`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..report import Report

FORMATS = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))


def render(name: str, report: "Report") -> str:
    return import_module(f".{name}", __name__).emit(report)

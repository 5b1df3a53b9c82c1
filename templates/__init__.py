"""Handouts and reports, their wording in each language, and plots."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .handout.build import FailedCheckError, Handout, build_handout, check_spec, write_handout
    from .handout.spec import is_spec, read_spec

__all__ = [
    "FailedCheckError",
    "Handout",
    "build_handout",
    "check_spec",
    "is_spec",
    "read_spec",
    "write_handout",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".handout.spec" if name in ("is_spec", "read_spec") else ".handout.build"
    return getattr(import_module(module, __name__), name)

"""Reads documents, works out what each formula claims, and gives verdicts.

Names load on first use, so that a cached run imports neither mpmath nor SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .records import Checked, Claim, Options, Verdict

if TYPE_CHECKING:
    from .checking import check_document, check_formula, check_text
    from .derivation import derive
    from .formulas.typed import as_latex
    from .values import NoValue, evaluate, sample_points

_MODULES = {
    "checking": ("check_document", "check_formula", "check_text"),
    "derivation": ("derive",),
    "formulas.typed": ("as_latex",),
    "values": ("NoValue", "evaluate", "sample_points"),
}

__all__ = [
    "Checked",
    "Claim",
    "NoValue",
    "Options",
    "Verdict",
    "as_latex",
    "check_document",
    "check_formula",
    "check_text",
    "derive",
    "evaluate",
    "sample_points",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Distribution families, the model language, and derivations as steps.

Names are imported on first use, so that importing the package does not load SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .derivation import Derivation, Model, Request
    from .deriving import derive_model
    from .errors import InputError
    from .language.model import model_names, parse_expression, parse_model
    from .language.syntax import parse_number
    from .printing import latex, text
    from .vocabulary import Absence, Rule, Topic

__all__ = [
    "Absence",
    "Derivation",
    "InputError",
    "Model",
    "Request",
    "Rule",
    "Topic",
    "derive_model",
    "latex",
    "model_names",
    "parse_expression",
    "parse_model",
    "parse_number",
    "text",
]
_MODULES = {
    "derivation": ("Derivation", "Model", "Request"),
    "deriving": ("derive_model",),
    "errors": ("InputError",),
    "language.model": ("model_names", "parse_expression", "parse_model"),
    "language.syntax": ("parse_number",),
    "printing": ("latex", "text"),
    "vocabulary": ("Absence", "Rule", "Topic"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Checked derivations: `derive` takes a model and gives its steps, verdicts and numbers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import derive as derive
    from .checked import CheckedDerivation as CheckedDerivation
    from .records import CheckedSection as CheckedSection
    from .records import CheckedStep as CheckedStep
    from .records import Curves as Curves
    from .records import Interval as Interval
    from .records import Result as Result
    from .records import Summary as Summary
    from .records import decimal as decimal
    from .table import read_columns as read_columns

_HOMES = {"derive": "api", "CheckedDerivation": "checked", "read_columns": "table"}
_RECORDS = ("CheckedSection", "CheckedStep", "Curves", "Interval", "Result", "Summary", "decimal")


def __getattr__(name: str) -> Any:
    if name not in _HOMES and name not in _RECORDS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'records')}", __name__), name)

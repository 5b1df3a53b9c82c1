"""Expressions, conditions and distributions as a textbook prints them, in LaTeX or plain text."""

from typing import Any

from .plain import Plain
from .tex import Tex


def latex(item: Any) -> str:
    """LaTeX for an expression, a condition, a `Distribution`, `Law`, `Line` or `Definition`."""
    return Tex().show(item)


def text(item: Any) -> str:
    """The same in plain text, such as `(a + k)/(a + b + n)`."""
    return Plain().show(item)

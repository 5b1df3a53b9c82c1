"""Expressions, conditions and distributions as a textbook prints them, in LaTeX or plain text."""

from collections.abc import Mapping
from typing import Any

from sympy import S, fraction

from ..notation import Over, Plus, Power, Times
from .order import factor_key, is_negative, terms
from .plain import Plain
from .tex import Tex


def latex(item: Any) -> str:
    """LaTeX for an expression, a condition, a `Distribution`, `Law`, `Line` or `Definition`."""
    return Tex().show(item)


def unworked(expression: Any, values: Mapping[Any, Any]) -> Any:
    """The expression with numbers put in and nothing worked out: (5 + 3)/(5 + 5 + 3)."""
    if expression in values:
        return S(values[expression])
    if not expression.has(*values):
        return expression
    if expression.is_Add:
        return Plus(*(unworked(term, values) for term in terms(expression)))
    if expression.is_Mul and is_negative(expression):
        return Times(-1, unworked(-expression, values))
    top, bottom = fraction(expression)
    if bottom != 1:
        return Over(unworked(top, values), unworked(bottom, values))
    if expression.is_Mul:
        return Times(*(unworked(f, values) for f in sorted(expression.args, key=factor_key)))
    parts = (unworked(part, values) for part in expression.args)
    return Power(*parts) if expression.is_Pow else expression.func(*parts)


def text(item: Any) -> str:
    """The same in plain text, such as `(a + k)/(a + b + n)`."""
    return Plain().show(item)

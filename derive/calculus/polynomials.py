"""Polynomials in one variable whose coefficients are left as they were written."""

from functools import lru_cache
from itertools import zip_longest
from typing import Any

from sympy import Add, Expr, S

HIGHEST_DEGREE = 8


@lru_cache(maxsize=4096)
def coefficients(expression: Any, x: Expr) -> tuple[Expr, ...] | None:
    """The coefficients from the constant up, or None if it is no polynomial of low degree."""
    if not expression.has(x):
        return (expression,)
    if expression == x:
        return S.Zero, S.One
    if expression.is_Pow and expression.exp.is_Integer and 0 < expression.exp <= HIGHEST_DEGREE:
        arguments = [expression.base] * expression.exp
    elif expression.is_Add or expression.is_Mul:
        arguments = expression.args
    else:
        return None
    parts = [coefficients(argument, x) for argument in arguments]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if expression.is_Add:
        result = [Add(*column) for column in zip_longest(*known, fillvalue=S.Zero)]
    else:
        result = [S.One]
        for part in known:
            result = [
                Add(*(a * part[n - j] for j, a in enumerate(result) if 0 <= n - j < len(part)))
                for n in range(len(result) + len(part) - 1)
            ]
            if len(result) > HIGHEST_DEGREE + 1:
                return None
    while len(result) > 1 and result[-1] == 0:
        result.pop()
    return tuple(result)


def linear_in(expression: Expr, x: Expr) -> tuple[Expr, Expr] | None:
    """The intercept and the slope, if the expression is of degree one in `x`."""
    found = coefficients(expression, x)
    return (found[0], found[1]) if found and len(found) == 2 else None

"""The order in which a textbook writes terms and factors."""

from typing import Any

from sympy import Add, Derivative, Function, Indexed, Integral, Limit, Pow, Product, Sum, exp
from sympy.core.alphabets import greeks

from ..algebra import SPECIAL, factors_of
from ..notation import ArgMax, Extreme, Pdf, Plus, Power, SampleSum, Times

OPEN_ENDED = (Sum, Product, Limit, Derivative, ArgMax, Extreme, SampleSum)
"""Operators that reach to the end of their term, so a later factor needs them in brackets."""


def is_negative(term: Any) -> bool:
    """Whether the term is written with a minus sign in front."""
    if isinstance(term, Times):
        return is_negative(term.args[0])
    if term.is_Matrix:
        return term.is_MatMul and is_negative(term.as_coeff_matrices()[0])
    return bool(term.as_coeff_Mul()[0].is_extended_negative)


def _name(symbol: Any) -> tuple[bool, bool, str]:
    """Hyperparameters before counts, and Greek before Latin."""
    name = str(symbol)
    greek = name.startswith(greeks) or not name.isascii()
    return bool(symbol.is_Symbol and symbol.is_integer), not greek, name.lower()


def _names(expression: Any) -> list[tuple[bool, bool, str]]:
    return sorted(map(_name, expression.free_symbols), reverse=True)


def terms(total: Any) -> list[Any]:
    """Positive terms before negative ones, and a number last, except as in `1 - x`."""
    if isinstance(total, Plus) or total.is_Matrix:
        return list(total.args)
    rest = [term for term in total.args if not term.is_Rational]
    rest.sort(key=lambda t: (is_negative(t), t.has(*OPEN_ENDED), _names(t), -_degree(t)))
    numbers = [term for term in total.args if term.is_Rational]
    simple = not is_negative(rest[0]) and (len(rest) > 1 or rest[0].as_coeff_Mul()[1].is_Symbol)
    return rest + numbers if simple or (numbers and numbers[0] < 0) else numbers + rest


def _degree(term: Any) -> Any:
    return sum(f.exp if f.is_Pow and f.exp.is_Rational else 1 for f in factors_of(term))


def factor_key(factor: Any) -> tuple[Any, ...]:
    """Numbers, coefficients, symbols, sums, functions, and last of all integrals and sums."""
    base = factor.args[0] if isinstance(factor, Pow | Power) else factor
    if isinstance(base, (Integral, *OPEN_ENDED)):
        rank = 8
    elif isinstance(base, exp | Pdf):
        rank = 7
    elif isinstance(base, SPECIAL):
        rank = 1 if type(base).__name__ == "binomial" else 5
    elif base.is_number:
        rank = 0 if factor.is_Rational else 2
    elif base.is_Symbol or isinstance(base, Indexed):
        rank = 3
    else:
        rank = 6 if isinstance(base, Function) else 4
    # In a product a count comes first, as in `n x`, and Greek after Latin.
    names = [(not count, not latin, name) for count, latin, name in _names(base)]
    ordered = names if rank == 3 else sorted(name for *_, name in names)
    raised = not (base is factor or factor.args[1].is_number)
    return rank, raised, ordered, base.as_coeff_Add()[0] if isinstance(base, Add) else 0

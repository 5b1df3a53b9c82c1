"""What the numerical routines return and raise, and how they call a user's function."""

from collections.abc import Callable
from math import ceil, log2
from typing import Any, NamedTuple

from mpmath import mp, mpf

# mpmath has no type annotations, and its numbers' operators are generated at run time.
Real = Any
Function = Callable[[Real], Real]

UNDEFINED = (ArithmeticError, ValueError)
BIT = 1 << 10
"""One binary order of magnitude, in the unit of `size`."""


class Estimate(NamedTuple):
    """A value and a bound on its absolute error, which may exceed the accuracy asked for."""

    value: Real
    error: Real


class NoConvergence(ArithmeticError):
    """The method reached no value that it can vouch for."""


class Diverges(NoConvergence):
    """There is no finite value."""


def bits_for(digits: int) -> int:
    return ceil(digits * log2(10))


def size(value: Real) -> int:
    """`log2(abs(value))` in units of `BIT`: an integer, as a float cannot hold every exponent."""
    _, mantissa, exponent, length = value._mpf_
    spare = max(length - 30, 0)
    return (exponent + spare) * BIT + int(log2(int(mantissa >> spare)) * BIT)


def is_rounded(value: Real) -> bool:
    """Whether the number fills the working precision, as a rounded 1/3 does and 1/4 does not."""
    return mp.prec - 12 < value._mpf_[3] <= mp.prec


def real(value: Any) -> Real:
    """The value as an mpf, which may be infinite. Anything else is undefined."""
    if type(value) is not mpf:
        value = mp.convert(value)
        if value.imag:
            raise ValueError("the function is not real")
        value = +value.real
    if mp.isnan(value):
        raise ValueError("the function is undefined")
    return value


def finite(value: Any) -> Real:
    if type(value) is mpf and value._mpf_[1]:
        return value
    value = real(value)
    if mp.isinf(value):
        raise ValueError("the function is infinite")
    return value


def attempt(f: Function, x: Real) -> Real | None:
    """`f(x)`, or None where it is undefined."""
    try:
        return real(f(x))
    except UNDEFINED:
        return None

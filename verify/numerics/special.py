"""Special functions whose series in mpmath take minutes, or fail, on large parameters."""

from mpmath import mp, mpf

from .estimate import Real
from .quadrature import integrate

_LARGE_SHAPE = 500


def incomplete_beta(a: Real, b: Real, lo: Real, hi: Real) -> Real:
    if abs(a) + abs(b) < _LARGE_SHAPE:
        return mp.betainc(a, b, lo, hi)
    return integrate(lambda t: t ** (a - 1) * (1 - t) ** (b - 1), lo, hi, mp.dps - 10).value


def incomplete_gamma(a: Real, lo: Real, hi: Real) -> Real:
    if abs(a) < _LARGE_SHAPE:
        return mp.gammainc(a, lo, hi)
    return integrate(lambda t: t ** (a - 1) * mp.exp(-t), lo, hi, mp.dps - 10).value


def multigamma(a: Real, dimension: Real) -> Real:
    shifted = (mp.gamma(a - mpf(k) / 2) for k in range(int(dimension)))
    return mp.pi ** (mpf(dimension) * (dimension - 1) / 4) * mp.fprod(shifted)

"""Roots of a function, found from its changes of sign."""

from itertools import pairwise

from mpmath import mp

from .charts import Chart, Kind, outward
from .estimate import UNDEFINED, Function, Real, attempt, bits_for, real


def roots(f: Function, lo: Real, hi: Real, digits: int) -> list[Real]:
    """The places inside the range where `f` changes sign, jumps included and poles not.

    The scan takes about sixty points, so it can miss two roots that lie close together.
    """
    lo, hi = real(lo), real(hi)
    if not lo < hi:
        return []
    chart = Chart(lo, hi)
    offsets = outward(0.25, 4, 1.25, 40 if chart.kind is Kind.LOGIT else 14)
    samples = [(x, y) for x in chart.grid(offsets) if (y := attempt(f, x))]
    found = []
    for (a, at_a), (b, at_b) in pairwise(samples):
        if (at_a > 0) != (at_b > 0):
            try:
                root = solve(f, a, b, digits)
                if abs(f(root)) <= max(abs(at_a), abs(at_b)):
                    found.append(root)
            except UNDEFINED:
                continue
    return found


def solve(f: Function, a: Real, b: Real, digits: int) -> Real:
    """The root between `a` and `b`, where `f` has opposite signs (Chandrupatla's method)."""
    bits = bits_for(digits + 5)
    if a < 0 < b and attempt(f, mp.zero) == 0:
        return mp.zero
    at_a, at_b, share = real(f(a)), real(f(b)), mp.mpf(0.5)
    for _ in range(4 * bits):
        x = a + share * (b - a)
        at_x = real(f(x))
        if not at_x:
            return x
        if (at_x > 0) == (at_a > 0):
            c, at_c = a, at_a
        else:
            c, at_c, b, at_b = b, at_b, a, at_a
        a, at_a = x, at_x
        least = mp.ldexp(abs(a), -bits) / abs(b - a) if a != b else 1
        if least > 0.5:
            break
        place, height = (a - b) / (c - b), (at_a - at_b) / (at_c - at_b)
        share = mp.mpf(0.5)
        if height**2 < place and (1 - height) ** 2 < 1 - place:
            share = at_a / (at_b - at_a) * at_c / (at_b - at_c)
            share += (c - a) / (b - a) * at_a / (at_c - at_a) * at_b / (at_c - at_b)
        share = min(max(share, least), 1 - least)
    return a if abs(at_a) < abs(at_b) else b

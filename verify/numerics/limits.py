"""Limits, by going very close at a very high precision rather than by extrapolating."""

from itertools import pairwise

from mpmath import mp, mpf

from .estimate import BIT, Estimate, Function, NoConvergence, Real, attempt, bits_for, real, size


def limit(f: Function, point: Real, digits: int, side: int = 0) -> Estimate:
    """The limit of `f` at `point`: from below (`side` -1), above (+1), or wherever it is defined.

    At infinity the arguments are integers, most of them huge. If `f` is undefined for those, as a
    sum of that many terms may declare itself, its values at small integers are extrapolated.
    """
    point = real(point)
    if mp.isinf(point):
        sign = 1 if point > 0 else -1
        found = _approach(lambda n: f(sign * n), digits)
        return found or _extrapolate(lambda n: f(sign * n), digits)
    unit = min(abs(point), 1) or 1
    sides = [
        _approach(lambda n, s=s: f(point + s * unit / n), digits)
        for s in ((side,) if side else (-1, 1))
    ]
    found = [estimate for estimate in sides if estimate]
    if not found:
        raise NoConvergence("the function is undefined near the point")
    one, other = found[0], found[-1]
    if one.value != other.value and not abs(one.value - other.value) <= one.error + other.error:
        raise NoConvergence("the limits from the two sides differ")
    return Estimate(one.value, max(one.error, other.error))


def _approach(f: Function, digits: int) -> Estimate | None:
    """Follow `f(n)` as n is squared again and again. None if `f` ceases to be defined."""
    bits = bits_for(digits + 2)
    values: list[Real] = []
    depth = 3
    while depth < 30 * bits:
        with mp.workprec(mp.prec + 5 * depth):
            # Odd and even in turn, and no multiple of a small number, so that oscillation shows.
            value = attempt(f, mpf(2**depth + 7 * len(values) + 1))
        depth *= 2
        if value is None:
            if depth > 24:
                return None
            continue
        values.append(value)
        if len(values) >= 3 and (found := _settled(values, bits, depth > 4 * bits)):
            return found
    raise NoConvergence("the function does not settle to a limit")


def _settled(values: list[Real], bits: int, deep: bool) -> Estimate | None:
    first, second, last = values[-3:]
    if mp.isinf(last):
        return Estimate(last, mpf(0)) if second == last else None
    allowed = mp.ldexp(abs(last), -bits)
    if abs(last - second) <= allowed and abs(second - first) <= mp.ldexp(allowed, bits // 2):
        return Estimate(+last, 4 * allowed) if last or deep or any(values) else None
    extreme = bool(last) and abs(size(last)) > 10**15 * BIT
    if not (deep or extreme) or not all(map(mp.isfinite, values[-4:])):
        return None
    if abs(last) <= mp.ldexp(abs(second), -bits // 2) and abs(second) < abs(first):
        return Estimate(mpf(0), abs(last))
    steps = [(after - before) * mp.sign(last) for before, after in pairwise(values[-4:])]
    if steps[0] > 0 and all(after > 0.999 * before for before, after in pairwise(steps)):
        return Estimate(mp.inf * mp.sign(last), mpf(0))
    return None


def _extrapolate(f: Function, digits: int) -> Estimate:
    """Richardson's extrapolation in 1/n (Neville's scheme), for a function of small n only."""
    tolerance = mpf(10) ** -(digits + 2)
    with mp.workprec(4 * mp.prec):
        points: list[int] = []
        row: list[Real] = []
        for n in range(20, 20 + 14 * digits, 7):
            value = attempt(f, mpf(n))
            if value is None:
                break
            newer = [value]
            for older, m in zip(row, reversed(points), strict=True):
                newer.append((n * newer[-1] - m * older) / (n - m))
            if len(row) > 4 and abs(newer[-1] - row[-1]) <= tolerance * abs(value):
                return Estimate(newer[-1], 100 * tolerance * abs(value))
            points.append(n)
            row = newer
    raise NoConvergence("the function does not settle to a limit")

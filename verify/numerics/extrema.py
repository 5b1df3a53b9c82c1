"""The global maximum of a function of one variable: scan every scale, then refine each peak."""

from itertools import groupby
from typing import NamedTuple

from mpmath import mp, mpf

from .charts import Chart, outward
from .estimate import BIT, Function, NoConvergence, Real, attempt, bits_for, is_rounded, real, size
from .limits import limit

_MOST_PEAKS = 12


class Maximum(NamedTuple):
    """With `boundary`, `at` is an end of the range and `value` the supremum approached there."""

    at: Real
    value: Real
    boundary: bool
    unique: bool


def maximise(f: Function, lo: Real, hi: Real, digits: int) -> Maximum:
    """Where `f` is greatest. A narrow spike on a broader background can be missed."""
    lo, hi = real(lo), real(hi)
    if lo == hi:
        return Maximum(lo, real(f(lo)), True, True)

    def height(x: Real) -> Real:
        value = attempt(f, x)
        return mp.ninf if value is None else value

    # An end may have been rounded outward, to where `f` at a higher precision is zero.
    blur = {end: abs(end) * mp.eps * 4 if is_rounded(end) else 0 for end in (lo, hi)}
    # Near a smooth peak, the height changes with the square of the distance.
    with mp.workdps(max(mp.dps, 2 * digits + 20)):
        samples = [s for s in _scan(height, lo, hi) if lo + blur[lo] < s[0] < hi - blur[hi]]
        runs = [list(run) for _, run in groupby(samples, key=lambda sample: sample[1])]
        if len(runs) == 1:
            if runs[0][0][1] == mp.ninf:
                raise NoConvergence("the function is undefined throughout the range")
            return Maximum(*runs[0][len(runs[0]) // 2], False, False)
        levels = [mp.ninf, *(run[0][1] for run in runs), mp.ninf]
        tops = [k for k in range(len(runs)) if levels[k] < levels[k + 1] > levels[k + 2]]
        tops.sort(key=lambda k: levels[k + 1], reverse=True)
        found = []
        for k in tops[:_MOST_PEAKS]:
            if k == 0:
                found.append(_at_end(height, lo, runs[k][::-1], 1, blur[lo], digits))
            elif k == len(runs) - 1:
                found.append(_at_end(height, hi, runs[k], -1, blur[hi], digits))
            else:
                found.append(
                    _inside(height, runs[k - 1][-1][0], runs[k], runs[k + 1][0][0], digits)
                )
        best = max(found, key=lambda peak: peak.value)
        margin = abs(best.value) * mpf(10) ** -(digits + 5) if mp.isfinite(best.value) else 0
        close = mpf(10) ** -(digits // 2)
        rivals = [
            peak
            for peak in found
            if peak.value >= best.value - margin and not mp.almosteq(peak.at, best.at, close, close)
        ]
        tied = any(peak.at != best.at for peak in rivals)
        if len(tops) > _MOST_PEAKS and not tied and best.value != mp.inf:
            spread = abs(levels[tops[0] + 1] - levels[tops[_MOST_PEAKS] + 1])
            if spread < abs(best.value - levels[tops[0] + 1]) * 4:
                raise NoConvergence("the function has too many peaks")
    return Maximum(
        best.at if best.boundary else +best.at, +best.value, best.boundary, best.unique and not tied
    )


def _scan(height: Function, lo: Real, hi: Real) -> list[tuple[Real, Real]]:
    """Points and heights, in order. A side stops early where the heights become astronomical."""
    chart = Chart(lo, hi)
    centre = chart.at(0.0)
    samples = [(centre, height(centre))]
    for side in (-1, 1):
        previous = samples[0][1]
        for u in outward(0.1875, 4, 1.25, 60):
            x = chart.at(side * u)
            samples.append((x, value := height(x)))
            if _order(value) > max(10**9, 2 * _order(previous)):
                break
            previous = value
    return sorted(samples)


def _order(value: Real) -> int:
    return abs(size(value)) // BIT if value and mp.isfinite(value) else 0


def _at_end(
    height: Function, end: Real, run: list[tuple[Real, Real]], side: int, blur: Real, digits: int
) -> Maximum:
    """`run` holds the equal samples that lead up to the end."""
    flat = False
    if len(run) > 1:
        with mp.workprec(8 * mp.prec):
            flat = height(run[0][0]) == height(run[1][0])
    value = height(end) if mp.isfinite(end) else mp.ninf
    if flat:
        return Maximum(end, run[0][1], True, False)
    if value < run[-1][1] and not mp.almosteq(value, run[-1][1], mpf(10) ** -digits, 0):
        value, further = (height(end + side * blur * k) for k in (1, 100)) if blur else (0, 1)
        if not mp.almosteq(value, further, mpf(10) ** -digits, 0):
            value = limit(height, end + side * blur, digits + 6, side).value
        if value < run[-1][1] - abs(run[-1][1]) * mpf(10) ** -digits:
            raise NoConvergence("the maximum lies too close to an end of the range")
    return Maximum(end, value, True, True)


def _inside(
    height: Function, left: Real, run: list[tuple[Real, Real]], right: Real, digits: int
) -> Maximum:
    """A peak that is flat to the working precision is tried again with more."""
    x, value = run[0]
    if value == mp.inf:
        return Maximum(x, value, False, len(run) == 1)
    floor = (right - left) * mpf(10) ** -digits
    for factor in (1, 2, 4):
        with mp.workprec(factor * mp.prec):
            x, value = _brent(height, left, x, right, floor, digits)
            step = max(abs(x), mp.sqrt(floor * (right - left))) * mpf(10) ** -digits
            if abs(x) < step and height(mp.zero) >= value:
                x, value = mp.zero, height(mp.zero)
            beside = max(height(x - step), height(x + step))
            if value - beside > mp.ldexp(abs(value), 8 - mp.prec) or value == mp.inf:
                if value - beside > abs(value) * mpf(10) ** -(digits // 3) and value:
                    value = _spike(height, x, value, step)
                return Maximum(x, value, False, True)
    return Maximum(x, value, False, False)


def _spike(height: Function, x: Real, value: Real, step: Real) -> Real:
    """Infinity if the heights keep rising as fast while `x` is approached: a pole."""
    far, middle, near = (max(height(x - d), height(x + d)) for d in (step * 1e8, step * 1e4, step))
    return mp.inf if near - middle > 0.9 * (middle - far) > 0 else value


def _brent(
    height: Function, lo: Real, x: Real, hi: Real, floor: Real, digits: int
) -> tuple[Real, Real]:
    """Parabolic interpolation, guarded by golden sections (Brent, 1973)."""
    relative = mpf(10) ** -(digits + 2)
    second = third = x
    at_x = at_second = at_third = height(x)
    step = earlier = mp.zero
    for _ in range(8 * bits_for(digits)):
        tolerance = relative * max(abs(x), floor)
        if max(x - lo, hi - x) <= 2 * tolerance:
            break
        r, q = (x - second) * (at_x - at_third), (x - third) * (at_x - at_second)
        move = ((x - third) * q - (x - second) * r) / (2 * (r - q)) if r != q else mp.nan
        if abs(move) < abs(earlier) / 2 and lo + tolerance < x + move < hi - tolerance:
            earlier, step = step, move
        else:
            earlier = (lo if x - lo > hi - x else hi) - x
            step = 0.381966 * earlier
        if abs(step) < tolerance:
            step = -tolerance if x - lo > hi - x else tolerance
        trial = x + step
        at_trial = height(trial)
        if at_trial > at_x:
            lo, hi = (x, hi) if trial > x else (lo, x)
            third, second, x = second, x, trial
            at_third, at_second, at_x = at_second, at_x, at_trial
            continue
        lo, hi = (lo, trial) if trial > x else (trial, hi)
        if at_trial >= at_second or second == x:
            third, second, at_third, at_second = second, trial, at_second, at_trial
        elif at_trial >= at_third or third in (x, second):
            third, at_third = trial, at_trial
    return x, at_x

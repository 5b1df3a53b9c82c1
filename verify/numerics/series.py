"""Infinite series: add terms while that is quick, and otherwise transform the tail."""

from functools import cache
from itertools import pairwise
from math import comb

from mpmath import mp, mpf

from .estimate import (
    BIT,
    UNDEFINED,
    Diverges,
    Estimate,
    Function,
    NoConvergence,
    Real,
    attempt,
    finite,
    size,
)
from .quadrature import integrate_smooth

_MOST_TERMS = 200_000


def summate(f: Function, start: Real, digits: int) -> Estimate:
    """The sum of `f(k)` over the integers from `start` on.

    Far terms are sampled before any transformation, so a divergent series is never given a value.
    """
    series = _Series(f, int(start), digits)
    if series.add_until(8 * digits + 40):
        return series.estimate()
    horizon = series.horizon()
    if horizon is None or horizon > 40 * digits:
        for transform in (_gregory, _levin):
            try:
                tail = transform(series)
            except UNDEFINED:
                continue
            return Estimate(series.total + tail.value, series.estimate().error + tail.error)
    if horizon is not None and horizon <= _MOST_TERMS and series.add_until(2 * horizon, horizon):
        return series.estimate()
    raise NoConvergence("the series converges too slowly, if at all")


class _Series:
    """A partial sum. Terms are numbered from zero, and `far` holds samples of later ones."""

    def __init__(self, f: Function, start: int, digits: int) -> None:
        self.f, self.start, self.digits = f, start, digits
        self.tolerance = mpf(10) ** -(digits + 2)
        self.count, self.total, self.mass = 0, mpf(0), mpf(0)
        self.far: list[tuple[int, Real]] = []

    def term(self, index: Real) -> Real:
        return finite(self.f(mp.fadd(self.start, index, exact=True)))

    def estimate(self) -> Estimate:
        return Estimate(self.total, 2 * self.tolerance * self.mass)

    def add_until(self, most: int, least: int = 0) -> bool:
        """Add terms, eight at a time, and say whether the rest are negligible."""
        while self.count < most:
            block = [self.term(self.count + k) for k in range(8)]
            self.count += 8
            self.total += mp.fsum(block)
            self.mass += mp.fsum(block, absolute=True)
            small = mp.fsum(block[4:], absolute=True) * self.count <= self.tolerance * self.mass
            if small and self.count >= least and (self.mass or least):
                if self._stays_small():
                    return True
                least = 2 * self.count
        return False

    def _stays_small(self) -> bool:
        previous = self.tolerance * self.mass
        for doubling in range(1, 7):
            index = (self.count << doubling) + doubling
            term = attempt(self.f, mpf(self.start + index))
            if term is None:
                break
            if abs(term) * index > previous:
                return False
            if term:
                previous = abs(term) * index
                if size(self.mass) - size(term) > 10**6 * BIT:
                    break
        return True

    def horizon(self) -> int | None:
        """How many terms matter, or None if too many to count. Raises if they do not shrink."""
        index, largest, last = self.count, self.mass, self.count
        while index < 2**64:
            index *= 2
            with mp.workprec(mp.prec + 128):
                term = max(self.term(index), self.term(index + 1), key=abs)
            weight = abs(term) * index
            falling = not self.far or abs(term) <= abs(self.far[-1][1])
            self.far.append((index, term))
            largest = max(largest, weight)
            if weight > self.tolerance * largest or not falling:
                last = 2 * index
            elif largest and index >= 4 * last:
                return last
            if term and size(term) > 10**30 * BIT:
                break
        if not largest:
            return self.count
        (_, before), (index, term) = self.far[-2:]
        if abs(term) >= abs(before) * (1 - mpf(10) ** -9):
            raise Diverges("the terms of the series do not tend to zero")
        with mp.workprec(mp.prec + 128):
            one_sign = len({self.term(index + k) > 0 for k in range(12)}) == 1
        if one_sign and 2 * abs(term) >= abs(before) * (1 - mpf(10) ** -9):
            raise Diverges("the series diverges")
        if abs(term) > 0.95 * abs(before):
            raise NoConvergence("the terms of the series fall too slowly to tell")
        return None


@cache
def _gregory_weight(order: int, precision: int) -> Real:
    """The coefficient of `x**order` in `x / log(1 + x)`."""
    if not order:
        return mpf(1)
    return mp.fsum(
        (-1) ** (k + 1) * _gregory_weight(order - k, precision) / (k + 1)
        for k in range(1, order + 1)
    )


def _differences(series: _Series, index: int) -> list[Real]:
    """The forward differences of the terms at `index`, from order zero up."""
    row, leading = [series.term(index + k) for k in range(series.digits + 10)], []
    while row:
        leading.append(row[0])
        row = [after - before for before, after in pairwise(row)]
    return leading


def _summit(series: _Series) -> int:
    """The index of the largest of the terms not yet added, by ternary search."""
    index = max(series.far, key=lambda sample: abs(sample[1]))[0]
    if index == series.far[0][0] and abs(series.term(series.count)) > abs(series.far[0][1]):
        return series.count
    lo, hi = index // 2, index * 2
    while hi - lo > 2:
        left, right = lo + (hi - lo) // 3, hi - (hi - lo) // 3
        lo, hi = (left, hi) if abs(series.term(left)) < abs(series.term(right)) else (lo, right)
    return lo


def _gregory(series: _Series) -> Estimate:
    """The tail as an integral plus differences at its start (Gregory's formula).

    This needs `f` to be smooth between the integers, which is tested where the terms are largest.
    """
    with mp.workprec(mp.prec + 2 * series.digits):
        summit = _summit(series)
        steps = _differences(series, summit)
        between = mp.fdot((mp.binomial(0.5, k), step) for k, step in enumerate(steps))
        allowed = series.tolerance * (series.mass + abs(steps[0]))
        if abs(between - series.term(summit + mpf(0.5))) > allowed:
            raise NoConvergence("the terms are not smooth")
        if summit != series.count:
            steps = _differences(series, series.count)
        corrections = [_gregory_weight(k + 1, mp.prec) * step for k, step in enumerate(steps)]
    if abs(corrections[-1]) > allowed:
        raise NoConvergence("the terms are not smooth")
    area = integrate_smooth(series.f, mpf(series.start + series.count), series.digits)
    return Estimate(area.value + mp.fsum(corrections), area.error + allowed)


def _levin(series: _Series) -> Estimate:
    """Levin's u transform of the tail, trusted if it gives the same from far further on."""
    magnitudes = [abs(term) for _, term in series.far]
    if not all(magnitudes) or any(after > before for before, after in pairwise(magnitudes)):
        raise NoConvergence("the terms do not fall steadily")
    with mp.workprec(mp.prec + 30 * series.digits):
        near, far = series.count, 3 * series.count
        value = _levin_from(series, near)
        again = mp.fsum(map(series.term, range(near, far))) + _levin_from(series, far)
    allowed = series.tolerance * (series.mass + abs(value))
    if abs(value - again) > allowed:
        raise NoConvergence("the transformed series does not settle")
    return Estimate(+again, allowed)


def _levin_from(series: _Series, index: int) -> Real:
    order = series.digits + 10
    above = below = partial = mpf(0)
    for k in range(order + 1):
        term = series.term(index + k)
        partial += term
        weight = (-1) ** k * comb(order, k) * mpf(index + k) ** (order - 2) / term
        above, below = above + weight * partial, below + weight
    return above / below

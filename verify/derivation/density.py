"""Summaries of one scalar unknown, from nothing but a function proportional to its density."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

from mpmath import mp, mpf

from ..numerics import Maximum, NoConvergence, maximise, solve
from ..numerics.charts import Chart, Kind, make_node
from ..numerics.estimate import Function, Real, attempt
from ..numerics.integrand import Integrand
from ..numerics.survey import survey
from .evaluate import measure

_ROUGH = 10
_MOST_VALUES = 100_000


class Density:
    """`kernel` need not be normalised. `exact`, if given, is slower but right in the far tails."""

    def __init__(
        self,
        kernel: Function,
        lo: Real,
        hi: Real,
        digits: int,
        discrete: bool = False,
        breaks: Sequence[Real] = (),
        exact: Function | None = None,
    ) -> None:
        self.lo, self.hi, self.digits, self.discrete = lo, hi, digits, discrete
        self.breaks = sorted(x for x in breaks if lo < x < hi)
        self.kernel, self._exact = kernel, exact or kernel
        self._seen: dict[Real, Real] = {}

    def _remembered(self, x: Real) -> Real:
        """Integrals of one density mostly share their nodes."""
        key = x._mpf_
        if key not in self._seen:
            self._seen[key] = self.kernel(x)
        return self._seen[key]

    def _over(self, f: Function, lo: Real, hi: Real, digits: int = 0) -> Real:
        return measure(f, lo, hi, digits or self.digits, self.discrete, self.breaks)

    @cached_property
    def total(self) -> Real:
        return self._over(self._remembered, self.lo, self.hi)

    def expect(self, f: Function) -> Real:
        def weighted(x: Real) -> Real:
            return f(x) * self._remembered(x)

        options = (self.digits, self.discrete, self.breaks)
        return measure(weighted, self.lo, self.hi, *options, signed=True) / self.total

    @cached_property
    def mean(self) -> Real:
        mean = self.expect(lambda x: x)
        if self.lo < 0 < self.hi and abs(mean) < self.spread * mpf(10) ** (1 - self.digits):
            return mpf(0)
        return mean

    @cached_property
    def variance(self) -> Real:
        mean = self.mean
        return self.expect(lambda x: (x - mean) ** 2)

    def below(self, threshold: Real) -> Real:
        return self._over(self._exact, self.lo, min(threshold, self.hi)) / self.total

    def above(self, threshold: Real) -> Real:
        start = mp.floor(threshold) + 1 if self.discrete else threshold
        return self._over(self._exact, max(start, self.lo), self.hi) / self.total

    @cached_property
    def mode(self) -> Maximum:
        return highest(self.kernel, self.lo, self.hi, self.digits, self.discrete, self.breaks)

    @cached_property
    def _peaks(self) -> list[tuple[Real, Real, Real]]:
        """Each lump of mass: its size, place and width."""
        found = []
        for a, b in pairwise([self.lo, *self.breaks, self.hi]):
            chart = Chart(a, b)
            surveyed = survey(Integrand(self._remembered, chart, self.digits))
            for peak in surveyed.peaks if surveyed else ():
                node = make_node(chart.kind, mpf(peak.u))
                x, width = chart.point(node), node.weight * chart.scale * min(peak.width, 1)
                found.append((self.kernel(x) * width, x, width))
        return sorted(found, reverse=True)

    @property
    def centre(self) -> Real:
        """Roughly where the largest lump of mass is."""
        return self._peaks[0][1]

    @property
    def spread(self) -> Real:
        return mpf(1) if self.discrete else self._peaks[0][2]

    def quantile(self, share: Real, upper: bool = False) -> Real:
        """The point with this share of the mass below it, or with `upper` above it.

        Newton's method runs on the logarithm of the tail's mass, in the range's chart, where
        every usual tail is nearly straight.
        """
        if self.discrete:
            return self._discrete_quantile(1 - share if upper else share)
        _, centre, width = self._peaks[0]
        whole = mp.isinf(self.lo) and mp.isinf(self.hi)
        chart = Chart(self.lo, self.hi, centre, 3 * width) if whole else Chart(self.lo, self.hi)
        outward = 1 if upper != chart.mirrored else -1
        u, inside, outside = chart.coordinate(centre), -outward * mp.inf, outward * mp.inf
        stride = 3 * width / make_node(chart.kind, u).weight / chart.scale
        digits = min(_ROUGH, self.digits)
        for _ in range(200):
            node = make_node(chart.kind, u)
            x = chart.point(node)
            tail = self._over(self._remembered, *((x, self.hi) if upper else (self.lo, x)), digits)
            excess = mp.log(tail / self.total / share)
            if abs(excess) > 1e-3:
                inside, outside = (u, outside) if excess > 0 else (inside, u)
            slope = self.kernel(x) * node.weight * chart.scale / tail if tail else 0
            step = outward * excess / slope if slope else outward * mp.sign(excess) * stride
            if digits == self.digits and abs(excess) < mpf(10) ** -(digits // 2 + 2):
                x = chart.point(make_node(chart.kind, u + step))
                tiny = abs(x) < width * mpf(10) ** (1 - self.digits) and chart.kind is Kind.ASINH
                return mpf(0) if tiny else x
            u += mp.sign(step) * min(abs(step), stride)
            stride *= 2
            digits = self.digits if abs(excess) < 1e-4 else digits
            if not min(inside, outside) < u < max(inside, outside):
                u = (inside + outside) / 2
        raise NoConvergence("the quantile was not found")

    def equal_tailed(self, level: Real) -> tuple[tuple[Real, Real], ...]:
        share = (1 - level) / 2
        return ((self.quantile(share), self.quantile(share, upper=True)),)

    def highest_density(self, level: Real) -> tuple[tuple[Real, Real], ...]:
        """Where the density is above the height that leaves `level` of the mass there."""
        if self.discrete:
            return self._discrete_highest(level)
        points, heights = self._profile
        if len(set(heights)) == 1:
            raise NoConvergence("it is not unique, because the density is flat")
        below, above = mp.ninf, mp.log(max(heights))
        height = mp.log(self._peaks[0][0] / self._peaks[0][2]) + mp.log(1 - level) * 0.64
        height = max(min(height, above - 0.01), mp.log(min(heights)) + 0.01)
        height = height if height < above else (above + mp.log(min(heights))) / 2
        settled = False
        for attempts in range(8 * self.digits):
            ends, slope = self._crossings(points, heights, height)
            pieces = tuple(zip(ends[::2], ends[1::2], strict=True))
            if settled:
                return pieces
            mass = mp.fsum(self._over(self._remembered, a, b) for a, b in pieces) / self.total
            below, above = (height, above) if mass > level else (below, height)
            settled = abs(mass - level) < (1 - level) * mpf(10) ** -(self.digits // 2 + 3)
            if settled and not slope:
                return pieces
            step = mp.inf
            if slope and mass < 1:
                step = mp.log((1 - level) / (1 - mass)) * (1 - mass) * self.total / slope
            height += max(min(step, 2**attempts), -(2**attempts))
            if not settled and not below < height < above:
                height = (below + above) / 2 if mp.isfinite(below) else above - 2**attempts
        raise NoConvergence("it is not unique, because the density is flat in places")

    @cached_property
    def _profile(self) -> tuple[list[Real], list[Real]]:
        """Points between which the density is monotone, as far as a scan shows, and its heights."""
        chart = Chart(self.lo, self.hi)
        points = {x + width * k / 2 for _, x, width in self._peaks[:8] for k in range(-8, 9)}
        points |= {*self.breaks, self.mode.at}
        for side in (-1, 1):
            for u in (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 233):
                points.add(x := chart.at(side * float(u)))
                beyond = (x > self._peaks[0][1]) == (chart.end(side) == self.hi)
                if beyond and (attempt(self.kernel, x) or 0) * 1e30 < self.kernel(
                    self._peaks[0][1]
                ):
                    break
        inside = sorted(x for x in points if self.lo < x < self.hi)
        known = [
            (x, y) for x in inside if (y := attempt(self.kernel, x)) is not None and y < mp.inf
        ]
        return [x for x, _ in known], [y for _, y in known]

    def _crossings(
        self, points: list[Real], heights: list[Real], height: Real
    ) -> tuple[list[Real], Real]:
        """The ends of the set above `exp(height)`, and how fast its mass falls as that rises."""
        cut = mp.exp(height)
        ends, slope = [self.lo] if heights[0] > cut else [], mpf(0)

        def excess(x: Real) -> Real:
            return max(mp.log(self.kernel(x)) - height, -1e6)

        for (a, at_a), (b, at_b) in pairwise(zip(points, heights, strict=True)):
            if (at_a > cut) != (at_b > cut):
                ends.append(x := solve(excess, a, b, self.digits))
                step = min(x - self.lo, self.hi - x, b - a) * mpf(10) ** -(self.digits // 2 + 4)
                slope += cut * 2 * step / abs(excess(x + step) - excess(x - step))
        return ends + ([self.hi] if heights[-1] > cut else []), slope

    def _masses(self, spare: Real) -> dict[Real, Real]:
        """The probabilities of a run of values round the mode that leaves out less than `spare`."""
        start = self.mode.at
        masses = {start: self.kernel(start) / self.total}
        left, right, mass = start, start, masses[start]
        while mass < 1 - spare:
            if len(masses) > _MOST_VALUES:
                raise NoConvergence("the unknown takes too many values")
            if right >= self.hi or (left > self.lo and masses[left] > masses[right]):
                k = left = left - 1
            else:
                k = right = right + 1
            masses[k] = self.kernel(k) / self.total
            mass += masses[k]
        return masses

    def _discrete_quantile(self, share: Real) -> Real:
        masses = self._masses(min(share, 1 - share) / 2 + mpf(10) ** (2 - self.digits))
        mass = self.below(min(masses) - 1)
        for k in sorted(masses):
            mass += masses[k]
            if mass >= share - mpf(10) ** -self.digits:
                return k
        return max(masses)

    def _discrete_highest(self, level: Real) -> tuple[tuple[Real, Real], ...]:
        masses, chosen, mass = self._masses((1 - level) / 10), set(), mpf(0)
        for k in sorted(masses, key=masses.__getitem__, reverse=True):
            if mass < level - mpf(10) ** -self.digits:
                chosen.add(k)
                mass += masses[k]
        if len(chosen) > 1 and len(set(masses.values())) == 1:
            raise NoConvergence("it is not unique, because the density is flat")
        starts = sorted(k for k in chosen if k - 1 not in chosen)
        return tuple(zip(starts, sorted(k for k in chosen if k + 1 not in chosen), strict=True))


def highest(
    f: Callable[[Real], Real],
    lo: Real,
    hi: Real,
    digits: int,
    discrete: bool = False,
    breaks: Sequence[Real] = (),
) -> Maximum:
    """The maximum over a range, or over the integers in it. It may well lie on a break."""
    if not discrete:
        found = _onto_end(f, maximise(f, lo, hi, digits), lo, hi, digits)
        for x in breaks:
            value = attempt(f, x) if lo < x < hi else None
            if value is not None and value > found.value * (1 + mpf(10) ** -digits):
                near = [y for y in breaks if y != x]
                a, b = (
                    max([lo, *(y for y in near if y < x)]),
                    min([hi, *(y for y in near if y > x)]),
                )
                found = maximise(f, a, b, digits)._replace(boundary=False)
        return found
    centre = lo if hi - lo <= 2000 else maximise(f, lo, hi, 12).at
    if mp.isinf(centre):
        return Maximum(centre, mp.inf, True, True)
    reach = 2000 if hi - lo <= 2000 else 3
    around = range(int(max(mp.ceil(lo), centre - reach)), int(min(hi, centre + reach)) + 1)
    heights = sorted(((f(mpf(k)), mpf(k)) for k in around), reverse=True)
    value, at = heights[0]
    unique = len(heights) == 1 or not mp.almosteq(value, heights[1][0], mpf(10) ** -digits, 0)
    return Maximum(at, value, False, unique)


def _onto_end(f: Function, found: Maximum, lo: Real, hi: Real, digits: int) -> Maximum:
    """Next to an end, the last digits of a computed function make small false peaks."""
    if found.boundary or not mp.isfinite(found.value) or (mp.isinf(lo) and mp.isinf(hi)):
        return found
    end = lo if found.at - lo < hi - found.at else hi
    around = [end + (found.at - end) * factor for factor in (0.01, 100)]
    noise = mpf(10) ** (4 - digits)
    if all(lo < x < hi and mp.almosteq(attempt(f, x) or 0, found.value, noise, 0) for x in around):
        middle = attempt(f, (lo + hi) / 2) if mp.isfinite(hi - lo) else None
        return Maximum(end, found.value, True, middle != found.value)
    return found

"""Finds where an integrand's mass lies, before any quadrature.

The search compares logarithms of the integrand, which mpmath never underflows, so the slope of a
peak is seen from far away. It cannot see a narrow spike that stands on a broader background.
"""

from itertools import pairwise
from math import log2, sqrt
from typing import NamedTuple

from .charts import outward
from .estimate import BIT, Diverges, NoConvergence, Real, size
from .integrand import Integrand

_REACH = 1e5
_ABYSS = 10**7 * BIT
NARROWEST = 2.0**-30


class Sample(NamedTuple):
    """`size` is None where the integrand is zero or undefined."""

    u: float
    size: int | None
    value: Real | None


class Peak(NamedTuple):
    """A `cliff` is a jump. Any other peak of the narrowest width may be far higher than seen."""

    u: float
    size: int
    width: float
    cliff: bool = False

    @property
    def mass(self) -> int:
        return self.size + (0 if self.cliff else int(log2(self.width) * BIT))

    def exceeds(self, floor: int) -> bool:
        return self.mass > floor or (self.width <= NARROWEST and not self.cliff)


class Survey(NamedTuple):
    """The peaks that matter, and the outermost values of u at which the integrand still did."""

    peaks: list[Peak]
    first: float
    last: float

    @property
    def top(self) -> Peak:
        return max(self.peaks, key=lambda peak: peak.mass)

    @property
    def sharpest(self) -> Peak:
        return min(self.peaks, key=lambda peak: peak.width)

    @property
    def focus(self) -> Peak:
        """The peak on which to centre the nodes."""
        return self.sharpest if 3 * self.sharpest.width < self.top.width else self.top


def survey(g: Integrand) -> Survey | None:
    """None if the integrand is zero wherever it was tried."""
    samples = _scan(g)
    if all(sample.size is None for sample in samples):
        if any(s.value is None and abs(s.u) < 12 for s in samples):
            raise g.failure
        samples = [_sample(g, k / 8) for k in range(-64, 65)]
    peaks = [_climb(g, *bracket) for bracket in _brackets(samples)]
    peaks += [other for peak in peaks for other in _neighbours(g, peak)]
    if not peaks:
        if any(sample.size is not None for sample in samples):
            raise g.failure
        return None
    floor = max(peak.mass for peak in peaks) - (g.bits + 4) * BIT
    peaks = [peak for peak in peaks if peak.exceeds(floor)]
    matter = [s.u for s in samples if s.size is not None and s.size > floor]
    matter += [peak.u for peak in peaks]
    return Survey(peaks, min(matter), max(matter))


def _brackets(samples: list[Sample]) -> list[tuple[Sample, Sample, Sample]]:
    triples = zip(samples, samples[1:], samples[2:], strict=False)
    return [(a, top, b) for a, top, b in triples if _above(top, a) and not _above(b, top)]


def _neighbours(g: Integrand, peak: Peak) -> list[Peak]:
    """Other peaks so near a narrow one that the first scan took them for one."""
    gaps = [gap for k in range(2, 10 if g.digits > 18 else 7) if (gap := peak.width * 2**k) < 1.5]
    if len(gaps) < 3 or peak.width <= NARROWEST:
        return []
    walks = ([_sample(g, peak.u + side * gap) for gap in gaps] for side in (-1, 1))
    return [_climb(g, min(a, b), top, max(a, b)) for walk in walks for a, top, b in _brackets(walk)]


def _sample(g: Integrand, u: float) -> Sample:
    value = g.at(u)
    return Sample(u, size(value) if value else None, value)


def _above(one: Sample, other: Sample) -> bool:
    return one.size is not None and (other.size is None or one.size > other.size)


def _scan(g: Integrand) -> list[Sample]:
    """Walk outward on both sides, in step, until the integrand is negligible and falling."""
    guarded, growth = (8, 1.5) if g.digits > 18 else (4.5, 2)
    offsets = outward(0.75, guarded, growth, _REACH)
    centre = _sample(g, 0.0)
    walks = {-1: [centre], 1: [centre]}
    walking, best = [-1, 1], centre.size
    for offset in offsets:
        for side in tuple(walking):
            walk = walks[side]
            walk.append(latest := _sample(g, side * offset))
            if latest.size is None:
                done = offset >= (guarded if best is not None else 40)
            else:
                best = latest.size if best is None else max(best, latest.size)
                drop = best - latest.size
                enough = _ABYSS if offset < guarded else (g.bits + 4) * BIT
                done = drop > enough and _above(walk[-2], latest)
                if not done and offset > guarded:
                    _refuse_growth(walk, final=offset == offsets[-1])
            if done:
                walking.remove(side)
        if not walking:
            break
    return walks[-1][:0:-1] + walks[1]


def _refuse_growth(walk: list[Sample], final: bool) -> None:
    """Raise if the tail has settled into a course along which it never becomes small."""
    tail = walk[-4:]
    sizes = [s.size for s in tail if s.size is not None]
    if len(sizes) < 4:
        return
    rises = [after - before for before, after in pairwise(sizes)]
    one_sign = len({s.value > 0 for s in walk[-6:] if s.value}) == 1
    steady = one_sign and min(rises) >= -1
    explosive = sizes[-1] > 10**30 * BIT and rises[-1] > 0
    # The steps lengthen by half or more, so a power of x rises by that much more at each.
    power = abs(tail[-1].u) > 250 and all(b >= 1.49 * a - 3 for a, b in pairwise(rises))
    if steady and (explosive or power or (final and rises[2] >= rises[1] - 3)):
        raise Diverges("the integral diverges")
    erratic = abs(tail[-1].u) > 250 and any(a < -1 and b > 1 for a, b in pairwise(rises))
    if explosive or erratic or (final and rises[-1] > -BIT * 0.7):
        raise NoConvergence("the integrand does not die away")


def refine(g: Integrand, reach: float) -> Peak | None:
    """A close look at a peak that lies within `reach` of u = 0."""
    samples = [_sample(g, reach * k / 2) for k in range(-2, 3)]
    brackets = _brackets(samples)
    return _climb(g, *brackets[0], resolved=BIT // 2) if len(brackets) == 1 else None


def _climb(g: Integrand, left: Sample, top: Sample, right: Sample, resolved: int = 5 * BIT) -> Peak:
    """Halve the bracket round a local maximum until both neighbours are nearly as high."""
    while True:
        height = top.size or 0
        falls = [_ABYSS**9 if s.size is None else height - s.size for s in (left, right)]
        gaps = (top.u - left.u, right.u - top.u)
        if max(falls) <= resolved:
            bend = (falls[0] / gaps[0] + falls[1] / gaps[1]) / sum(gaps) * 1.39 / BIT
            return Peak(top.u, height, 1 / sqrt(max(bend, 1e-12)))
        if max(gaps) < NARROWEST * max(1, abs(top.u)):
            return Peak(top.u, height, NARROWEST, cliff=min(falls) <= resolved)
        rightward = falls[1] > falls[0] if max(gaps) < 3 * min(gaps) else gaps[1] > gaps[0]
        middle = _sample(g, (top.u + (right if rightward else left).u) / 2)
        level = middle.size == height and falls[rightward] > resolved
        if level or _above(middle, top):
            left, top, right = (top, middle, right) if rightward else (left, middle, top)
        elif rightward:
            right = middle
        else:
            left = middle

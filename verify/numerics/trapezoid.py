"""The double-exponential trapezoidal rule (Takahasi and Mori, 1974), fitted to one peak.

The rule's error is the integrand's spectrum at the sampling frequency. For an analytic integrand
the spectrum falls exponentially, so the rule measures it up to half that frequency and
extrapolates, but only for the last two fifths of the digits. A kink whose effect is smaller than
that can escape it; asking for twice the digits exposes the kink.
"""

from functools import lru_cache
from itertools import chain
from math import comb, log2, sqrt
from typing import NamedTuple

from mpmath import mp, mpf

from .charts import Kind, Node, make_node
from .estimate import BIT, NoConvergence, Real, size
from .integrand import Integrand
from .survey import Survey

_LEVELS = 6
_COARSE = 1 << _LEVELS
_FURTHEST = 160
_STEP = 4.07
_LONG_TAIL = 2.5


class Area(NamedTuple):
    """`mass` is the integral of the absolute value."""

    value: Real
    error: Real
    mass: Real


class Rough(NamedTuple):
    """The rule did not converge, and the trouble is within about `spacing` of `u`."""

    u: float
    spacing: float


class Rule:
    """Nodes at `u = centre + width * (right(t) + left(t)) / 2`, for t a multiple of `step`.

    A side is exponential in t where its tail is long, and linear where it already falls fast.
    """

    def __init__(
        self, kind: Kind, centre: float, width: float, long: tuple[bool, bool], precision: int
    ) -> None:
        self.kind, self.centre, self.width, self.long = kind, centre, width, long
        self.precision = precision
        self.step = _STEP / (precision - 40) / 8
        self._nodes: dict[int, Node] = {}

    def node(self, index: int) -> Node:
        if index not in self._nodes:
            with mp.workprec(self.precision + 20):
                t = mpf(self.step) * index
                grown = mp.exp(t)
                left, left_slope = (1 - 1 / grown, 1 / grown) if self.long[0] else (t, 1)
                right, right_slope = (grown - 1, grown) if self.long[1] else (t, 1)
                half = mpf(self.width / 2)
                u = self.centre + half * (left + right)
                self._nodes[index] = make_node(self.kind, u, half * (left_slope + right_slope))
        return self._nodes[index]


_rule = lru_cache(maxsize=256)(Rule)


def fit(g: Integrand, found: Survey) -> Rule:
    """Centre and width are rounded, so that similar integrands share their nodes."""
    focus = found.focus
    width = min(2.0 ** (round(2 * log2(4 * found.sharpest.width)) / 2), 2.0)
    # A very broad peak is a slow tail, whose shoulder near zero is what needs the nodes.
    broad = focus.width > max(3, abs(focus.u) / 5)
    centre = 0.0 if broad else round(2 * focus.u / width) * width / 2
    reach = _LONG_TAIL * width * sqrt(max(g.digits / 30, 1))
    long = (centre - found.first > reach, found.last - centre > reach)
    return _rule(g.chart.kind, centre, width, long, g.precision)


def trapezoid(g: Integrand, found: Survey, elsewhere: Real) -> Area | Rough:
    """`elsewhere` is the mass of other pieces, beside which this one may need fewer digits."""
    rule = fit(g, found)
    terms: dict[int, Real | None] = {}
    floor = found.top.mass - (g.bits + 4) * BIT

    def negligible(index: int) -> bool:
        term = terms[index]
        outside = not found.first <= rule.node(index).u <= found.last
        return outside and (not term or size(term) < floor)

    terms[0] = g.sample(rule.node(0))
    ends = []
    for side, edge in ((-1, found.first), (1, found.last)):
        index = 0
        while side * (rule.node(index).u - edge) <= 0 or not negligible(index) or not index:
            index += side * _COARSE
            if abs(index) * rule.step > _FURTHEST:
                raise NoConvergence("the integrand dies away too slowly")
            terms[index] = g.sample(rule.node(index))
        ends.append(index)
    first, last = ends
    displaced = sum(g.rounding_loss(side, rule.node(i).u) for side, i in ((-1, first), (1, last)))
    stride, agreed = _COARSE, []
    for level in range(1, _LEVELS + 1):
        stride //= 2
        for index in range(first + stride, last, 2 * stride):
            terms[index] = g.sample(rule.node(index))
        while last - first > 2 * stride and negligible(first + stride):
            first += stride
        while last - first > 2 * stride and negligible(last - stride):
            last -= stride
        if level < 2:
            continue
        phases: list[list[Real]] = [[] for _ in range(8)]
        for index in range(first, last + 1, stride):
            if term := terms[index]:
                phases[index // stride % 8].append(term)
        mass = mp.fsum(chain(*phases), absolute=True)
        if not mass:
            continue
        unit = g.chart.scale * rule.step * stride
        whole = mass + elsewhere / unit
        sums = [mp.fsum(phase) for phase in phases]
        measured, expected = _accuracy(sums, whole)
        lost = _beside_undefined(terms, first, last, stride)
        if lost and level > 3 and lost > mp.ldexp(whole, -g.bits // 3):
            raise g.failure
        lost += displaced / (rule.step * stride)
        hidden = lost and level > 3 and mp.ldexp(whole, -int(measured)) < 4 * lost
        if hidden or (measured > 0.6 * g.bits - 4 and expected > g.bits - 3):
            # The integrand may have been cut off in a tail, too faintly for the spectrum to show.
            for end, step in ((first, stride), (last, -stride)):
                lost += abs(terms[end + step] or 0) if terms[end] == 0 else 0
            error = (mp.ldexp(whole, 3 - g.bits) + 8 * lost) * unit
            return Area(mp.fsum(sums) * unit, error, mass * unit)
        agreed.append(measured)
        if level > 3 and len(agreed) > 2 and 8 < agreed[-1] < agreed[-3] + 9:
            break
    return _roughest(rule, terms, first, last, stride)


def _accuracy(sums: list[Real], whole: Real) -> tuple[float, float]:
    """The bits to which the sum agrees with a coarser one, and the bits it is expected to have.

    `sums` add every eighth term, which gives the spectrum at 2/8, 3/8 and 4/8 of the sampling
    frequency. The last has only one phase and may be small by accident, so the others cap it.
    """

    def bits(*parts: Real) -> float:
        largest = max(map(abs, parts))
        return (size(whole) - size(largest)) / BIT if largest else mp.prec

    a, b, c, d = (sums[k] + sums[k + 4] for k in range(4))
    p, q, r, s = (sums[k] - sums[k + 4] for k in range(4))
    root = mp.sqrt(0.5)
    two, three = bits(a - c, b - d), bits(p + (s - q) * root, (q + s) * root - r)
    four = min(bits(a - b + c - d) + 1, three + max(1.5 * (three - two), 0))
    return four, four + 2.4 * max(min(three - two, four - three), 0)


def _beside_undefined(terms: dict[int, Real | None], first: int, last: int, stride: int) -> Real:
    """What the undefined points may have held, judging by their neighbours."""
    return sum(
        abs(terms.get(index + side) or 0)
        for index in range(first, last + 1, stride)
        if terms[index] is None
        for side in (-stride, stride)
    )


def _roughest(
    rule: Rule, terms: dict[int, Real | None], first: int, last: int, stride: int
) -> Rough:
    """Where the eighth difference is largest."""
    stencil = [(-1) ** k * comb(8, k) for k in range(9)]

    def roughness(index: int) -> Real:
        around = (terms.get(index + k * stride) or 0 for k in range(-4, 5))
        return abs(mp.fdot(stencil, around))

    worst = max(range(first, last + 1, stride), key=roughness)
    u = rule.node(worst).u
    return Rough(u, rule.node(worst + stride).u - u)

"""The double-exponential trapezoidal rule (Takahasi and Mori, 1974), fitted to one peak.

For an analytic integrand each halving of the step doubles the correct digits. The rule relies on
that only when it has seen it happen, and only for the last two fifths of the digits. A kink whose
effect is smaller than the last change seen can therefore escape it; twice the digits expose it.
"""

from functools import lru_cache
from math import comb, log2
from typing import NamedTuple

from mpmath import mp, mpf

from .charts import Kind, Node, make_node
from .estimate import BIT, NoConvergence, Real, size
from .integrand import Integrand
from .survey import Survey

_LEVELS = 6
_COARSE = 1 << _LEVELS
_FURTHEST = 160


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


_STEP = 5.5
_rule = lru_cache(maxsize=256)(Rule)


def fit(g: Integrand, found: Survey) -> Rule:
    """Centre and width are rounded, so that similar integrands share their nodes."""
    narrowest = min(peak.width for peak in found.peaks)
    width = min(2.0 ** round(log2(4 * narrowest)), 3.0)
    top = max(found.peaks, key=lambda peak: peak.mass)
    centre = round(2 * top.u / width) * width / 2 if top.width < 20 else 0.0
    reach = 4 * width if width < 1 else 1.5 * width + 2
    long = (centre - found.first > reach, found.last - centre > reach)
    return _rule(g.chart.kind, centre, width, long, g.precision)


def trapezoid(g: Integrand, found: Survey, elsewhere: Real) -> Area | Rough:
    """`elsewhere` is the mass of other pieces, beside which this one may need fewer digits."""
    rule = fit(g, found)
    terms: dict[int, Real | None] = {}
    first, last, top = _walk(g, rule, found, terms)
    stride, changes = _COARSE, []
    total = mp.fsum(term for term in terms.values() if term)
    mass = mp.fsum((term for term in terms.values() if term), absolute=True)
    for level in range(1, _LEVELS + 1):
        stride //= 2
        fresh = {i: g.sample(rule.node(i)) for i in range(first + stride, last, 2 * stride)}
        terms.update(fresh)
        values = [term for term in fresh.values() if term]
        added = mp.fsum(values)
        change, total = abs(added - total), total + added
        mass += mp.fsum(values, absolute=True)
        if not mass:
            continue
        unit = g.chart.scale * rule.step * stride
        whole = mass + elsewhere / unit
        changes.append((size(whole) - size(change)) / BIT if change else 2.0 * g.bits)
        reached = _bits_reached(changes, g.bits, (size(whole) - size(mass)) / BIT)
        top = max(top, size(mass) - level * BIT)
        first, last = _trim(terms, first, last, stride, top - (g.bits + 6) * BIT)
        if level < 2:
            continue
        lost = _beside_undefined(terms, first, last, stride)
        if lost and level > 3 and lost > mp.ldexp(whole, -g.bits // 3):
            raise g.failure
        if reached >= g.bits - 3 or (lost and level > 3 and change < 4 * lost):
            error = (mp.ldexp(whole, -g.bits + 3) + 8 * lost) * unit
            error += (g.rounding_loss(-1) + g.rounding_loss(1)) * g.chart.scale
            return Area(total * unit, error, mass * unit)
        if level > 3 and len(changes) > 2 and changes[-1] < changes[-3] + 9:
            break
    return _roughest(rule, terms, first, last, stride)


def _walk(
    g: Integrand, rule: Rule, found: Survey, terms: dict[int, Real | None]
) -> tuple[int, int, int]:
    """Fill in the coarsest level. Returns its two ends and the size of its largest term."""
    top = max(peak.mass for peak in found.peaks)
    terms[0] = g.sample(rule.node(0))
    ends = []
    for side, edge in ((-1, found.first), (1, found.last)):
        for count in range(1, int(_FURTHEST / rule.step / _COARSE)):
            index = side * count * _COARSE
            node = rule.node(index)
            term = terms[index] = g.sample(node)
            if side * (node.u - edge) > 0 and (not term or size(term) < top - g.bits * BIT):
                ends.append(index)
                break
        else:
            raise NoConvergence("the integrand dies away too slowly")
    return ends[0], ends[1], top


def _bits_reached(changes: list[float], wanted: int, slack: float) -> float:
    """The accuracy of the latest sum, from the bits to which successive sums have agreed."""
    if len(changes) < 2:
        return 0
    before, latest = changes[-2] - slack, changes[-1] - slack
    if before > 5 and latest > 1.5 * before and latest + slack > 0.6 * wanted:
        return slack + latest * min(latest / before, 1.8) * 0.95
    return min(changes[-1], changes[-2] + 0.7 * wanted)


def _trim(
    terms: dict[int, Real | None], first: int, last: int, stride: int, floor: int
) -> tuple[int, int]:
    def negligible(index: int) -> bool:
        term = terms[index]
        return not term or size(term) < floor

    while last - first > 2 * stride and negligible(first + stride):
        first += stride
    while last - first > 2 * stride and negligible(last - stride):
        last -= stride
    return first, last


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

"""Definite integrals: find the mass, apply the trapezoidal rule, and split where that fails."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from math import asinh, cosh, log2, sinh

from mpmath import mp, mpf
from mpmath.libmp import to_rational

from .charts import Chart, Kind
from .estimate import BIT, Diverges, Estimate, Function, NoConvergence, Real, attempt, real, size
from .integrand import Integrand
from .survey import NARROWEST, Peak, Survey, refine, survey
from .trapezoid import Area, Rough, trapezoid

_SPLITS = 40


def integrate(
    f: Function,
    lo: Real,
    hi: Real,
    digits: int,
    breaks: Iterable[Real] = (),
    hint: tuple[Real, Real] | None = None,
) -> Estimate:
    """The integral of `f` from `lo` to `hi`, to `digits` digits of the integral of `abs(f)`.

    The ends may be infinite or singular. `breaks` are known kinks, jumps or spikes, and `hint` is
    the centre and width of the mass. Neither is needed, except for a narrow feature that leaves no
    trace on the values around it. Tails that oscillate without dying fast raise `NoConvergence`.
    """
    lo, hi = real(lo), real(hi)
    if lo == hi:
        return Estimate(mpf(0), mpf(0))
    if lo > hi:
        value, error = integrate(f, hi, lo, digits, breaks, hint)
        return Estimate(-value, error)
    cuts = [lo, *sorted({real(x) for x in breaks if lo < x < hi}), hi]
    return _over([_chart(a, b, hint) for a, b in pairwise(cuts)], f, digits, _SPLITS)


def integrate_smooth(f: Function, lo: Real, digits: int) -> Estimate:
    """The integral from `lo` to infinity, which fails rather than work round a kink."""
    return _over([Chart(lo, mp.inf, scale=max(abs(lo), 1))], f, digits, 0)


def _chart(lo: Real, hi: Real, hint: tuple[Real, Real] | None) -> Chart:
    if hint is None or not 0 < hint[1] < mp.inf or not mp.isfinite(hint[0]):
        return Chart(lo, hi)
    centre, width = hint
    if mp.isinf(lo) and mp.isinf(hi):
        return Chart(lo, hi, centre, 2 * width)
    return Chart(lo, hi, scale=max(centre - lo if mp.isinf(hi) else hi - centre, width))


def _over(pending: list[Chart], f: Function, digits: int, splits: int) -> Estimate:
    value = error = mass = mpf(0)
    given = {end for chart in pending for end in (chart.lo, chart.hi)}
    while pending:
        chart = pending.pop(0)
        g = Integrand(f, chart, digits)
        try:
            outcome = _piece(g, mass)
        except Diverges:
            if {chart.lo, chart.hi} & given:
                raise
            raise NoConvergence("the integrand is singular inside the range") from None
        if isinstance(outcome, Area):
            value, error, mass = value + outcome.value, error + outcome.error, mass + outcome.mass
            continue
        splits -= 1
        if splits < 0:
            raise NoConvergence("the integrand is too irregular")
        pending += [Chart(chart.lo, outcome), Chart(outcome, chart.hi)]
    if error > mass * mpf(10) ** -(digits // 3):
        raise NoConvergence("rounding errors swamp the integral")
    return Estimate(value, error)


def _piece(g: Integrand, elsewhere: Real) -> Area | Real:
    """The piece's area, or else the point at which to split it."""
    found = survey(g)
    if found is None:
        return Area(mpf(0), mpf(0), mpf(0))
    if elsewhere:
        floor = size(elsewhere / g.chart.scale) - (g.bits + 8) * BIT
        if not any(peak.exceeds(floor) for peak in found.peaks):
            return Area(mpf(0), mpf(0), mpf(0))
    sharpest = found.sharpest
    if sharpest.width <= NARROWEST:
        spacing = NARROWEST * max(1, abs(sharpest.u))
        if any(g.at(sharpest.u + side * spacing) is None for side in (-4, 4)):
            raise g.failure
        return _pinpoint(g, Rough(sharpest.u, spacing))
    if g.chart.kind is Kind.ASINH:
        g, found = _recentre(g, found)
    for peak in found.peaks:
        if abs(peak.u - found.focus.u) > 20 * peak.width:
            return g.chart.at((peak.u + found.focus.u) / 2)
    outcome = trapezoid(g, found, elsewhere)
    return outcome if isinstance(outcome, Area) else _pinpoint(g, outcome)


def _recentre(g: Integrand, found: Survey) -> tuple[Integrand, Survey]:
    """On the whole line, move the chart's origin and unit to the mass that has been found."""
    top = found.focus
    major = [p for p in found.peaks if p.mass >= top.mass - 12 * BIT and p.width < 4 * top.width]
    if max(abs(found.first), abs(found.last)) > 600 or (top.width > 1.5 and abs(top.u) > 3):
        return g, found
    places = [sinh(peak.u) for peak in major]
    centre = (min(places) + max(places)) / 2
    spread = max(min(top.width, 1) * cosh(top.u), max(places) - centre)
    heavy = max(centre - sinh(found.first), sinh(found.last) - centre) > 300 * spread
    unit = spread * (1.5 if heavy else 8)

    def centred(centre: float, unit: float) -> Integrand:
        anchor, scale = g.chart.anchor + g.chart.scale * centre, g.chart.scale * unit
        return Integrand(g.f, Chart(mp.ninf, mp.inf, anchor, scale), g.digits)

    # Heavy tails mean poles close to the peak, so its place and width must be known well.
    if heavy and (core := refine(centred(centre, 16 * spread), 1 / 4)):
        closer = centred(centre + 16 * spread * sinh(core.u), 24 * spread * min(core.width, 0.1))
        if again := survey(closer):
            return closer, again

    def moved(u: float) -> float:
        return asinh((sinh(u) - centre) / unit)

    peaks = []
    for u, height, width, _ in found.peaks:
        stretch = cosh(u) / cosh(moved(u))
        height -= int(log2(stretch) * BIT)
        peaks.append(Peak(moved(u), height, min(width, 1) * stretch / unit))
    return centred(centre, unit), Survey(peaks, moved(found.first), moved(found.last))


def _pinpoint(g: Integrand, rough: Rough) -> Real:
    """Close in on a kink, jump or singularity by following the largest fourth difference."""
    chart = g.chart
    centre = chart.at(rough.u)
    room = min(centre - chart.lo, chart.hi - centre)
    spacing = min(abs(chart.at(rough.u + rough.spacing) - centre), room / 4)
    with mp.workprec(mp.prec + max(0, min(mp.mag(centre) - mp.mag(spacing), 4 * mp.prec))):

        def value(x: Real) -> Real:
            found = attempt(g.f, x)
            return found if found is not None and mp.isfinite(found) else mpf(0)

        window = [value(centre + k * spacing) for k in range(-2, 3)]
        enough = mp.ldexp(max(map(abs, window)) * spacing, -g.bits - 6)
        for _ in range(g.bits + 10):
            spacing /= 2
            nine = [
                value(centre + (k - 4) * spacing) if k % 2 else window[k // 2] for k in range(9)
            ]
            bends = [abs(mp.fdot((1, -4, 6, -4, 1), nine[k : k + 5])) for k in range(5)]
            best = max(range(5), key=bends.__getitem__)
            centre, window = centre + (best - 2) * spacing, nine[best : best + 5]
            if bends[best] * spacing <= enough:
                break
    simple = Fraction(*map(int, to_rational(centre._mpf_))).limit_denominator(10**4)
    snapped = mpf(simple.numerator) / simple.denominator
    cut = snapped if abs(snapped - centre) < 4 * spacing else centre
    if not chart.lo < cut < chart.hi:
        raise NoConvergence("the integrand is too irregular")
    return cut

"""Ranges and curves for plots, at a low precision."""

from collections.abc import Sequence
from itertools import pairwise

from mpmath import mp, mpf

from ..numerics.estimate import Real, attempt
from .density import Density
from .evaluate import Symbolic
from .records import Curves
from .values import FAILURES, Numbers

PLOT_DIGITS = 7
_POINTS = 121
_TAIL = 0.002


def plot_range(numbers: Numbers, name: str, prior: bool) -> tuple[float, float]:
    densities = [numbers.density(name, PLOT_DIGITS)]
    if prior and (before := _prior(numbers, name)) and _total(before):
        densities.append(before)
    lo = min(d.quantile(mpf(_TAIL)) for d in densities)
    hi = max(d.quantile(mpf(_TAIL), upper=True) for d in densities)
    if not densities[0].discrete:
        # A heavy tail would squeeze the peak into a corner, and a nearby end belongs in the plot.
        lo = max(lo, min(d.centre - 8 * d.spread for d in densities))
        hi = min(hi, max(d.centre + 8 * d.spread for d in densities))
    first, last, margin = min(d.lo for d in densities), max(d.hi for d in densities), (hi - lo) / 3
    return float(first if lo - first < margin else lo), float(last if last - hi < margin else hi)


def curves(numbers: Numbers, name: str, x: Sequence[float] | None) -> Curves:
    posterior = numbers.density(name, PLOT_DIGITS)
    if x is None:
        lo, hi = plot_range(numbers, name, prior=False)
        x = [lo + (hi - lo) * k / (_POINTS - 1) for k in range(_POINTS)]
        x = sorted({float(round(point)) for point in x}) if posterior.discrete else x
    prior, likelihood = _prior(numbers, name), None
    joint = numbers.derivation.joint
    if joint and len(joint.unknowns) == 1 and numbers.derivation.model.observed:
        likelihood = numbers.surface(prior=0, digits=PLOT_DIGITS).marginal(0)
    return Curves(
        tuple(x),
        _along(posterior, x, posterior.total),
        prior and _along(prior, x, _total(prior)),
        likelihood and _along(likelihood, x, None),
    )


def _prior(numbers: Numbers, name: str) -> Density | None:
    try:
        return numbers.prior_density(name, PLOT_DIGITS)
    except Symbolic:
        return None


def _total(density: Density) -> Real | None:
    try:
        return density.total
    except FAILURES:
        return None


def _along(density: Density, x: Sequence[float], total: Real | None) -> tuple[float | None, ...]:
    """Without a total, the heights are scaled to area 1 over `x`."""

    def height(point: float) -> Real | None:
        if not float(density.lo) <= point <= float(density.hi):
            return mpf(0)
        value = attempt(density.kernel, min(max(mpf(point), density.lo), density.hi))
        return value if value is not None and mp.isfinite(value) else None

    heights = [height(point) for point in x]
    if total is None:
        steps = pairwise(zip(x, heights, strict=True))
        total = mp.fsum((b - a) * ((p or 0) + (q or 0)) / 2 for (a, p), (b, q) in steps) or 1
    return tuple(None if value is None else float(value / total) for value in heights)

"""A stand-in for a density that is dear to compute, such as one that is itself an integral.

The logarithm of the density is interpolated on Chebyshev panels, which are built when first used.
"""

from collections.abc import Callable
from functools import cache
from math import ceil, log2

from mpmath import mp, mpf

from .charts import Chart, make_node
from .estimate import UNDEFINED, Function, Real
from .integrand import Integrand
from .survey import survey

_ROUGH = 6
_DEEPEST = 8


def tabulate(f: Callable[[Real, int], Real], lo: Real, hi: Real, digits: int) -> Function:
    """A quick copy of the density `f(x, digits)`, for its quantiles and first two moments.

    The copy has fewer digits in the tails, in proportion to how little they add to those.
    """
    return _Table(f, Chart(lo, hi), digits)


class _Table:
    def __init__(self, f: Callable[[Real, int], Real], chart: Chart, digits: int) -> None:
        self.f, self.chart, self.digits, self.precision = f, chart, digits, mp.prec
        self.edge, self.panel = cache(self._edge), cache(self._panel)
        found = survey(Integrand(lambda x: f(x, _ROUGH), chart, 12))
        self.peaks = [peak.u for peak in found.peaks] if found else []
        self.centre = found.top.u if found else 0.0
        self.unit = 6 * min(found.top.width, 0.5) if found else 1.0

    def __call__(self, x: Real) -> Real:
        if not (self.peaks and self.chart.lo < x < self.chart.hi):
            return self.f(x, self.digits)
        u = self.chart.coordinate(x)
        offset = float(u - self.centre) / self.unit
        outer = 2.0 ** ceil(log2(max(abs(offset), 1)))
        inner, outer = (outer / 2, outer) if outer > 1 else (-1.0, 1.0)
        side = self.unit if offset > 0 else -self.unit
        a, b = sorted((self.centre + side * inner, self.centre + side * outer))
        for _ in range(_DEEPEST):
            panel = self.panel(a, b)
            if panel is not None:
                return mp.exp(_clenshaw(panel, (2 * u - a - b) / (mpf(b) - a), self.precision))
            a, b = (a, (a + b) / 2) if u < (a + b) / 2 else ((a + b) / 2, b)
        return self.f(x, self.digits)

    def _place(self, u: Real) -> Real:
        return self.chart.point(make_node(self.chart.kind, mpf(u)))

    def _edge(self, u: float) -> tuple[Real, Real] | None:
        """Roughly, the density's logarithm, and that of its share in the second moment."""
        node = make_node(self.chart.kind, mpf(u))
        x, middle = self.chart.point(node), self._place(self.centre)
        try:
            value = self.f(x, _ROUGH)
        except UNDEFINED:
            return None
        if not value > 0:
            return None
        distance = (x - middle) / (self._place(self.centre + self.unit / 6) - middle)
        return mp.log(value), mp.log10(value * node.weight * (1 + distance**2))

    def _panel(self, a: float, b: float) -> list[int] | None:
        """Chebyshev coefficients in fixed point, or None if the panel must be halved."""
        with mp.workprec(self.precision):
            left, right, top = self.edge(a), self.edge(b), self.edge(self.centre)
            known = [left, right, *(self.edge(u) for u in self.peaks if a < u < b)]
            shares = [edge[1] - top[1] for edge in known if edge and top]
            if not shares:
                return None
            wanted = self.digits + int(max(min(max(shares) + 1, 0), -self.digits))
            if left is None or right is None:
                return None if wanted else [-(1 << 2 * self.precision)]
            if not wanted:
                return self._fixed([(left[0] + right[0]) / 2, (right[0] - left[0]) / 2])
            try:
                return self._fit(a, b, wanted)
            except UNDEFINED:
                return None

    def _fit(self, a: float, b: float, wanted: int) -> list[int] | None:
        values: dict[float, Real] = {}
        degree = 10 if wanted > 20 else 8 if wanted > 10 else 6
        for share in (0.125, 0.25, 0.5, 1):
            cosines = _cosines(degree, self.precision)
            for k in range(degree + 1):
                if k / degree not in values:
                    x = self._place((mpf(a) + b + (mpf(b) - a) * cosines[k]) / 2)
                    if not (value := self.f(x, max(wanted - 2, _ROUGH))) > 0:
                        return None
                    values[k / degree] = mp.log(value)
            row = [values[k / degree] / (1 if 0 < k < degree else 2) for k in range(degree + 1)]
            series = [
                mp.fdot(row, (cosines[j * k % (2 * degree)] for k in range(degree + 1)))
                * (2 if 0 < j < degree else 1)
                / degree
                for j in range(degree + 1)
            ]
            reached = -mp.log10(max(map(abs, series[-2:])))
            if reached >= wanted - 1:
                return self._fixed(series)
            if reached < share * wanted - 1.5:
                break
            degree *= 2
        return None

    def _fixed(self, series: list[Real]) -> list[int]:
        return [int(mp.ldexp(term, self.precision)) for term in series]


@cache
def _cosines(degree: int, precision: int) -> list[Real]:
    with mp.workprec(precision):
        return [mp.cospi(mpf(k) / degree) for k in range(2 * degree)]


def _clenshaw(series: list[int], t: Real, precision: int) -> Real:
    places = max(mp.prec, precision)
    twice, lift = int(mp.ldexp(t, places + 1)), places - precision
    this = later = 0
    for term in series[:0:-1]:
        this, later = (term << lift) + (twice * this >> places) - later, this
    return mp.ldexp((series[0] << lift) + (twice * this >> places + 1) - later, -places)

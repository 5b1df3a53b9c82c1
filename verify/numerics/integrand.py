"""A function on one piece of its range, times the Jacobian of that piece's chart."""

from mpmath import mp

from .charts import Chart, Node, node_at
from .estimate import UNDEFINED, Function, NoConvergence, Real, bits_for, finite, is_rounded

# Past this u, a point next to a non-zero end has a mantissa of millions of bits.
_LONGEST = 4e6
# Up to this u a point is well inside the range, and a gap in the function there is no tail.
_INSIDE = 3


class Integrand:
    """Samples are None where the function is undefined, and `failure` then says why."""

    def __init__(self, f: Function, chart: Chart, digits: int) -> None:
        self.f, self.chart, self.digits = f, chart, digits
        self.bits = bits_for(digits + 2)
        self.precision = bits_for(digits + 15)
        self.failure: Exception = NoConvergence("the integrand is undefined")
        self._rounded = {side: is_rounded(chart.end(side)) for side in (-1, 1)}

    def at(self, u: float) -> Real | None:
        return self.sample(node_at(self.chart.kind, u, self.precision))

    def sample(self, node: Node) -> Real | None:
        """Near an end the precision is raised, as in `1 - x**2` and `1 - exp(-x)` digits cancel.

        An end that is itself rounded is left alone: the function must round it in the same way.
        """
        depth, extra = abs(node.u), 0
        if depth > 12:
            if depth > _LONGEST and 0 < abs(self.chart.end(node.u)) < mp.inf:
                raise NoConvergence("the integrand is too singular at an end")
            if not self._rounded[1 if node.u > 0 else -1]:
                extra = self.precision * (1 if depth < 0.4 * self.precision else 3)
        x = self.chart.point(node)
        value = self._call(x, extra)
        if value is None and depth <= 12:
            beside = mp.ldexp(node.weight * self.chart.scale, -self.precision)
            value = self._call(mp.fadd(x, beside, exact=True), 3 * self.precision)
        if value is None and depth <= _INSIDE:
            raise self.failure
        return None if value is None else value * node.weight

    def rounding_loss(self, side: int, reach: float) -> Real:
        """The mass within rounding error of an end, if a singularity there has been displaced.

        `reach` is the value of u at which the integrand has become negligible.
        """
        if not self._rounded[side]:
            return 0
        end = self.chart.end(side)
        depth = 0.69 * (mp.prec + mp.mag(self.chart.scale) - mp.mag(end))
        if side * reach < depth - 3:
            return 0
        before, past, further = (self.at(side * max(depth + d, 1.0)) for d in (-3, 15, 30))
        if past and further and abs(further / past) > 1.001 * mp.exp(-15):
            return 0
        return 20 * abs(before or 0)

    def _call(self, x: Real, extra: int) -> Real | None:
        ambient = mp.prec
        try:
            if extra:
                mp.prec = ambient + extra
            return finite(self.f(x))
        except UNDEFINED as failure:
            self.failure = failure
            return None
        finally:
            if extra:
                mp.prec = ambient

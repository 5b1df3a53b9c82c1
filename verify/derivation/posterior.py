"""Prior times likelihood as a function of one or two unknowns, for what has no closed form."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from mpmath import mp, mpf
from sympy import Abs, Indexed, Integral, Product, S, Sum
from sympy.core.relational import Relational

from ...derive.derivation import Unknown
from ..numerics import Maximum, NoConvergence, maximise, roots, tabulate
from ..numerics.estimate import UNDEFINED, Real
from .density import Density, highest
from .evaluate import GUARD, Evaluator, Symbolic, measure

_LONG_DATA = 300
_SWEEPS = 40


def kinks(evaluator: Evaluator, expression: Any, variable: Any) -> list[Real]:
    """Where an absolute value turns or a case ends, if that is linear in the variable."""
    found = set()
    for node in S(expression).atoms(Abs, Relational):
        sides: Any = node.args
        inside = sides[0] if isinstance(node, Abs) else sides[0] - sides[1]
        slope, cells = inside.diff(variable), tuple(inside.atoms(Indexed))
        if slope == 0 or slope.has(variable):
            continue
        try:
            root = evaluator.function(-inside.subs(variable, 0) / slope, *cells)
        except Symbolic:
            continue
        columns = (evaluator.columns.data[str(cell.base)] for cell in cells)
        rows = set(zip(*columns, strict=True)) if cells else [()]
        found |= {root(*map(mp.convert, row)) for row in rows}
    return sorted(found)


def is_dear(evaluator: Evaluator, unknowns: Sequence[Unknown], expression: Any) -> bool:
    """Whether each value of a marginal density takes an integral, or a pass over long data."""
    longest = max(map(len, evaluator.columns.data.values()), default=0)
    folds = S(expression).atoms(
        *((Integral, Sum, Product) if longest > _LONG_DATA else (Integral,))
    )
    return len(unknowns) > 1 or any(node.has(unknowns[0].symbol) for node in folds)


class Surface:
    """A non-negative function of the unknowns. Raises `Symbolic` if it has other free symbols."""

    def __init__(
        self, evaluator: Evaluator, unknowns: Sequence[Unknown], expression: Any, digits: int
    ) -> None:
        self.evaluator, self.unknowns, self.digits = evaluator, unknowns, digits
        self.symbols: list[Any] = [unknown.symbol for unknown in unknowns]
        self.f = evaluator.function(expression, *self.symbols)
        if len(unknowns) > 2:
            raise NoConvergence("numbers are computed for at most two unknowns")
        self.breaks = [kinks(evaluator, expression, symbol) for symbol in self.symbols]
        self._ends = [
            [evaluator.function(end, *self.symbols[:k]) for end in (unknown.low, unknown.high)]
            for k, unknown in enumerate(unknowns)
        ]
        last = unknowns[-1]
        self._dependent = any(end.has(self.symbols[0]) for end in (last.low, last.high))
        self._dear = is_dear(evaluator, unknowns, expression)
        self.marginal = cache(self._marginal)

    def _range(self, k: int) -> tuple[Real, Real]:
        """All that unknown number `k` can be."""
        lo, hi = (end() for end in self._ends[0])
        if k == 0:
            return lo, hi
        low, high = self._ends[1]
        if not self._dependent:
            return low(lo), high(lo)
        least = low(_between(lo, hi))
        if mp.isfinite(least):
            least = -maximise(lambda x: -low(x), lo, hi, self.digits).value
        return least, maximise(high, lo, hi, self.digits).value

    def _slice(
        self, k: int, other: Real, f: Callable[..., Real]
    ) -> list[tuple[Callable[[Real], Real], Real, Real]]:
        """`f` along unknown `k` with the other one held, on each stretch where both are allowed."""
        low, high = self._ends[1]
        if k == 1:
            return [(lambda y: f(other, y), low(other), high(other))]
        lo, hi = self._range(0)
        stretches = [(lo, hi)]
        if self._dependent:
            cuts = [
                r
                for end in (low, high)
                for r in roots(lambda x, end=end: end(x) - other, lo, hi, mp.dps)
            ]
            stretches = [
                (a, b)
                for a, b in pairwise([lo, *sorted(cuts), hi])
                if low(x := _between(a, b)) <= other <= high(x)
            ]
        return [(lambda x: f(x, other), a, b) for a, b in stretches]

    def _collapsed(self, k: int, f: Callable[..., Real]) -> Callable[[Real, int], Real]:
        """`f` as a function of unknown `k`, with the other one integrated out."""
        if len(self.symbols) == 1:
            return lambda x, digits: mp.workdps(digits + GUARD)(f)(x) if self._dear else f(x)
        discrete, breaks = self.unknowns[1 - k].discrete, self.breaks[1 - k]
        return lambda x, digits: mp.fsum(
            measure(g, a, b, digits, discrete, breaks, signed=f is not self.f)
            for g, a, b in self._slice(1 - k, x, f)
        )

    def _marginal(self, k: int) -> Density:
        (lo, hi), discrete = self._range(k), self.unknowns[k].discrete
        collapsed = self._collapsed(k, self.f)

        def exact(x: Real) -> Real:
            return collapsed(x, self.digits + 1)

        kernel = exact
        if self._dear and not discrete:
            cuts = [lo, *(x for x in self.breaks[k] if lo < x < hi), hi]
            table = cache(lambda a, b: tabulate(collapsed, a, b, self.digits + 3))

            def kernel(x: Real) -> Real:
                return table(*next(piece for piece in pairwise(cuts) if x <= piece[1]))(x)

        return Density(kernel, lo, hi, self.digits, discrete, self.breaks[k], exact)

    @property
    def total(self) -> Real:
        return self.marginal(0).total

    def expect(self, expression: Any) -> Real:
        g = self.evaluator.function(expression, *self.symbols)
        weighted = self._collapsed(0, lambda *point: g(*point) * self.f(*point))
        breaks = [*self.breaks[0], *kinks(self.evaluator, expression, self.symbols[0])]
        area = measure(
            lambda x: weighted(x, self.digits + 1),
            *self._range(0),
            self.digits,
            self.unknowns[0].discrete,
            breaks,
            signed=True,
        )
        return area / self.total

    @cached_property
    def summit(self) -> list[Maximum]:
        """The joint maximum, one coordinate at a time.

        For two unknowns, global searches along each in turn find the hill, and Newton's method
        finds its top. A higher hill off both axes can be missed.
        """
        if len(self.symbols) == 1:
            options = (*self._range(0), self.digits, self.unknowns[0].discrete, self.breaks[0])
            if self._dear:
                # The table is quicker, but a likelihood need not have the mass that it is built on.
                with suppress(NoConvergence):
                    if self.total and not (found := self.marginal(0).mode).boundary:
                        return [found]
            return [highest(self.f, *options)]
        point, found, previous = [_between(*self._range(0)), mpf(0)], [], None
        for sweep in range(_SWEEPS):
            found = []
            for k in (1, 0):
                options = (self.digits, self.unknowns[k].discrete, self.breaks[k])
                best = [highest(*s, *options) for s in self._slice(k, point[1 - k], self.f)]
                found.insert(0, max(best, key=lambda peak: peak.value))
                if mp.isinf(found[0].at) or mp.isinf(found[0].value):
                    return [found[0]._replace(at=mp.inf)] * 2
                point[k] = found[0].at
            tolerance = mpf(10) ** -self.digits
            if previous and all(
                mp.almosteq(a, b, tolerance) for a, b in zip(point, previous, strict=True)
            ):
                return found
            smooth = not any(u.discrete for u in self.unknowns) and not any(self.breaks)
            if smooth and sweep and not any(peak.boundary for peak in found):
                point = self._newton(point)
            previous = list(point)
        raise NoConvergence("the search for the joint maximum did not settle")

    def _log(self, *point: Real) -> Real:
        lo, hi = self._range(0)
        inside = lo < point[0] < hi and all(
            low(point[0]) < y < high(point[0])
            for y, (low, high) in zip(point[1:], self._ends[1:], strict=True)
        )
        return mp.log(self.f(*point)) if inside else mp.ninf

    def curvature(self, point: Sequence[Real]) -> Any:
        """Minus the matrix of second derivatives of the logarithm."""
        axes = range(len(point))
        return -mp.matrix(
            [
                [mp.diff(self._log, point, [(i == k) + (j == k) for k in axes]) for j in axes]
                for i in axes
            ]
        )

    def _newton(self, point: list[Real]) -> list[Real]:
        for _ in range(60):
            try:
                slope = mp.matrix([mp.diff(self._log, point, order) for order in ((1, 0), (0, 1))])
                step = mp.lu_solve(self.curvature(point), slope)
                gain, here = mp.fdot(step, slope), self._log(*point)
                for halving in range(30):
                    trial = [x + d / 2**halving for x, d in zip(point, step, strict=True)]
                    if gain > 0 and (gain < 1e-20 or self._log(*trial) > here):
                        break
                else:
                    break
            except UNDEFINED:
                break
            point = trial
            if gain < mpf(10) ** (-2 * self.digits):
                break
        return point


def _between(a: Real, b: Real) -> Real:
    """Some point inside a range that may be infinite."""
    return (a + b) / 2 if mp.isfinite(b - a) else max(min(mpf(1), b - 1), a + 1)

"""Changes of variable that stretch an interval over the whole line.

In the new variable u, a power singularity at an end and a power-law tail both decay exponentially,
and equal steps visit every scale.
"""

from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from mpmath import mp, mpf
from mpmath.libmp import mpf_add, mpf_mul, mpf_sub

from .estimate import Real


class Kind(Enum):
    LOGIT = "two finite ends"
    LOG = "one finite end"
    ASINH = "no finite end"


class Node(NamedTuple):
    """A point of the standard interval: its distance from the anchoring end, and its weight."""

    u: float
    offset: Real
    weight: Real


def make_node(kind: Kind, u: Real, stretch: Real = 1) -> Node:
    if kind is Kind.LOGIT:
        small = mp.exp(-abs(u))
        whole = 1 + small
        offset = small / whole
        return Node(float(u), offset, stretch * offset / whole)
    grown = mp.exp(u)
    if kind is Kind.LOG:
        return Node(float(u), grown, stretch * grown)
    shrunk = 1 / grown
    return Node(float(u), (grown - shrunk) / 2, stretch * (grown + shrunk) / 2)


@lru_cache(maxsize=4096)
def node_at(kind: Kind, u: float, precision: int) -> Node:
    with mp.workprec(precision):
        return make_node(kind, mpf(u))


@cache
def outward(step: float, dense: float, growth: float, reach: float) -> tuple[float, ...]:
    """Positive values of u: evenly spaced up to `dense`, and geometrically from there on."""
    points = [step]
    while points[-1] < reach:
        points.append(points[-1] + step if points[-1] < dense else points[-1] * growth)
    return tuple(points)


class Chart:
    """The interval from `lo` to `hi`. Its weights are to be multiplied by `scale`."""

    def __init__(self, lo: Real, hi: Real, centre: Real = 0, scale: Real = 1) -> None:
        self.lo, self.hi = lo, hi
        self.mirrored = mp.isinf(lo) and not mp.isinf(hi)
        if not mp.isinf(lo) and not mp.isinf(hi):
            self.kind, self.anchor, self.scale = Kind.LOGIT, lo, hi - lo
        elif mp.isinf(lo) and mp.isinf(hi):
            self.kind, self.anchor, self.scale = Kind.ASINH, mpf(centre), mpf(scale)
        else:
            self.kind, self.anchor, self.scale = Kind.LOG, hi if self.mirrored else lo, mpf(scale)

    def point(self, node: Node) -> Real:
        """The sum is not rounded, so that the distance from an end can be recovered from it."""
        distance = mpf_mul(node.offset._mpf_, self.scale._mpf_, mp.prec)
        if self.mirrored or (node.u > 0 and self.kind is Kind.LOGIT):
            return mp.make_mpf(mpf_sub(self.hi._mpf_, distance, self._rounding(node)))
        return mp.make_mpf(mpf_add(self.anchor._mpf_, distance, self._rounding(node)))

    def at(self, u: float) -> Real:
        return self.point(node_at(self.kind, u, mp.prec))

    def coordinate(self, x: Real) -> Real:
        """The u of a point strictly inside the interval."""
        if self.kind is Kind.LOGIT:
            return mp.log((x - self.lo) / (self.hi - x))
        offset = (x - self.anchor) / self.scale
        return mp.log(abs(offset)) if self.kind is Kind.LOG else mp.asinh(offset)

    def end(self, u: float) -> Real:
        """The end that lies in the direction of `u`."""
        return self.hi if (u > 0) != self.mirrored else self.lo

    def grid(self, offsets: tuple[float, ...]) -> list[Real]:
        """The points at zero and at plus and minus each offset, in increasing order."""
        points = [self.at(u) for u in (*(-u for u in reversed(offsets)), 0.0, *offsets)]
        return points[::-1] if self.mirrored else points

    def _rounding(self, node: Node) -> int:
        far = self.kind is Kind.ASINH or (self.kind is Kind.LOG and node.u > 0)
        return 2 * mp.prec if far and abs(node.u) > mp.prec else 0

"""How a function behaves at an end of its range, which decides whether its integral exists."""

from dataclasses import dataclass
from functools import reduce
from typing import Any, cast

from sympy import Abs, Add, Dummy, Expr, Pow, S, exp, log

from ..algebra import distribute, size, terms_of
from ..facts import NEGATIVE, POSITIVE, ZERO, Facts
from ..notation import Power
from .spans import Span

_T = Dummy("t", positive=True)
_LARGEST_EXPANSION = 40


class _UnclearError(Exception):
    """The leading term could not be told."""


@dataclass(frozen=True)
class _Leading:
    """`scale * exp(rate * t^-speed) * t^order * |log t|^logs` as t falls to zero.

    A speed of 0 stands for growth between the powers and the exponentials, as of exp(log(t)^2),
    and oo for growth beyond them. Unless `exact`, only the exponential part is known.
    """

    scale: Any = S.One
    order: Expr = S.Zero
    logs: Expr = S.Zero
    rate: Expr = S.Zero
    speed: Expr = S.Zero
    exact: bool = True


def order_at(function: Expr, span: Span, high: bool, facts: Facts) -> Expr | None:
    """The p with `function ~ t^p`, where t is the distance from the end, or 1/|x| at infinity.

    It is oo where the function vanishes faster than any power, -oo where it grows faster, and
    None where that cannot be told or a logarithm is left over.
    """
    end, side = (span.high, -1) if high else (span.low, 1)
    near = -side / _T if end.is_infinite else end + side * _T
    try:
        leading = _Limit(facts).leading(function.xreplace({span.symbol: near}))
        if leading.rate != 0:
            return -_Limit(facts).sign(leading.rate) * S.Infinity
    except _UnclearError:
        return None
    border = leading.order in (-1, 0, 1)
    return None if leading.logs != 0 and border else leading.order


def diverges(function: Expr, span: Span, facts: Facts) -> bool:
    """Whether the integral or the sum is known to be infinite at one of its ends."""
    for high, end in enumerate((span.low, span.high)):
        if span.discrete and not end.is_infinite:
            continue
        order = order_at(function, span, bool(high), facts)
        if order is not None and facts.at_most(order, S(1 if end.is_infinite else -1)):
            return True
    return False


@dataclass(frozen=True)
class _Limit:
    facts: Facts

    def sign(self, value: Expr) -> int:
        signs = self.facts.signs(value)
        if signs not in (POSITIVE, NEGATIVE, ZERO):
            raise _UnclearError
        return min(signs)

    def leading(self, node: Any) -> _Leading:
        if not node.has(_T):
            return _Leading(node)
        if node == _T:
            return _Leading(order=S.One)
        if node.is_Mul:
            return reduce(self._times, map(self.leading, node.args))
        if node.is_Add:
            return self._sum(node)
        if isinstance(node, Pow | Power):
            base, p = cast(Any, node.args)
            if p.has(_T):
                return self._exponential(p * log(base))
            a = self.leading(base)
            scale = a.scale**p if p.is_Integer and abs(p) < 9 else Power(Abs(a.scale), p)
            return _Leading(scale, a.order * p, a.logs * p, a.rate * p, a.speed, a.exact)
        if isinstance(node, exp):
            return self._exponential(node.args[0])
        inner = self.leading(node.args[0]) if len(node.args) == 1 else None
        if inner and isinstance(node, Abs):
            return _Leading(Abs(inner.scale), *list(vars(inner).values())[1:])
        if inner and isinstance(node, log) and inner.rate == 0 and inner.order != 0:
            return _Leading(-inner.order, logs=S.One)
        there = node.xreplace({_T: S.Zero}) if inner else S.NaN
        if there.is_finite and there.is_nonzero:
            return _Leading(there)
        raise _UnclearError

    def _times(self, a: _Leading, b: _Leading) -> _Leading:
        if a.rate != 0 and b.rate != 0 and a.speed == b.speed:
            rate, speed = a.rate + b.rate, a.speed
            if speed in (S.Zero, S.Infinity) or (rate == 0 and not (a.exact and b.exact)):
                raise _UnclearError
        else:
            faster = a if b.rate == 0 or (a.rate != 0 and self.sign(a.speed - b.speed) > 0) else b
            rate, speed = faster.rate, faster.speed
        exact = a.exact and b.exact and (a.rate == 0 or b.rate == 0 or a.speed == b.speed)
        return _Leading(a.scale * b.scale, a.order + b.order, a.logs + b.logs, rate, speed, exact)

    def _exponential(self, argument: Any) -> _Leading:
        terms = terms_of(distribute(argument))
        if len(terms) > 1:
            return reduce(self._times, map(self._exponential, terms))
        a = self.leading(argument)
        if a.rate != 0:
            growing = self.sign(a.rate) > 0
            return _Leading(rate=a.scale, speed=S.Infinity, exact=False) if growing else _Leading()
        if self.sign(a.order) < 0:
            monomial = argument == a.scale * _T**a.order
            if a.logs != 0:
                raise _UnclearError
            return _Leading(rate=a.scale, speed=-a.order, exact=monomial)
        if a.order != 0 or a.logs == 0:
            return _Leading(exp(a.scale) if a.order == 0 else S.One)
        if self.sign(a.logs - 1) > 0:
            return _Leading(rate=a.scale, exact=False)
        raise _UnclearError

    def _sum(self, node: Any) -> _Leading:
        terms = [self.leading(term) for term in node.args]
        top = [terms[0]]
        for term in terms[1:]:
            side = self._dominance(term, top[0])
            top = [term] if side > 0 else [*top, term] if side == 0 else top
        scale = Add(*(term.scale for term in top))
        if 0 not in self.facts.signs(scale) or (len(top) == 1 and scale != 0):
            exact = all(term.exact for term in top)
            return _Leading(scale, top[0].order, top[0].logs, top[0].rate, top[0].speed, exact)
        if size(node) <= _LARGEST_EXPANSION and all(
            abs(p.exp) < 9 for p in node.atoms(Pow) if p.exp.is_Rational
        ):
            for other in (node.expand(), node.together()):
                if not other.is_Add or (
                    other != node and len(other.args) <= len(node.args) and other.expand() == other
                ):
                    return self.leading(other)
        raise _UnclearError

    def _dominance(self, a: _Leading, b: _Leading) -> int:
        """1 if `a` outgrows `b`, -1 if `b` outgrows `a`, and 0 if neither."""
        ratio = self._times(a, _Leading(S.One, -b.order, -b.logs, -b.rate, b.speed, b.exact))
        return self.sign(ratio.rate) or -self.sign(ratio.order) or self.sign(ratio.logs)

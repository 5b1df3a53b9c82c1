"""Signs and comparisons under what a model takes for granted, such as `k <= n`.

SymPy's assumptions describe one symbol at a time, so they cannot tell that `b + n - k` is positive.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sympy import (
    Abs,
    Add,
    Eq,
    Expr,
    Ge,
    Gt,
    Integral,
    KroneckerDelta,
    Le,
    Lt,
    Max,
    Min,
    Mul,
    Pow,
    S,
    Sum,
    ceiling,
    exp,
    floor,
    log,
)

from .algebra import SPECIAL, distribute, factorise, factors_of, terms_of
from .notation import Power, betainc, lowergamma

Signs = frozenset[int]
POSITIVE, ZERO, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
ANY = POSITIVE | ZERO | NEGATIVE
_WANTED = {Gt: POSITIVE, Ge: POSITIVE | ZERO, Lt: NEGATIVE, Le: NEGATIVE | ZERO, Eq: ZERO}
_MIRROR = {Gt: Lt, Ge: Le, Lt: Gt, Le: Ge, Eq: Eq}
_DEPTH = 3


def compare(left: Any, relation: Any, right: Any = 0) -> Any:
    """The condition `left relation right`, undecided."""
    return relation(S(left), S(right), evaluate=False)


@dataclass(frozen=True)
class Facts:
    """Comparisons that are known to hold."""

    conditions: tuple[Any, ...] = ()

    def given(self, *conditions: Any) -> "Facts":
        finite = (c for c in conditions if not c.has(S.Infinity, S.NegativeInfinity))
        return Facts(tuple(dict.fromkeys((*self.conditions, *finite))))

    def without(self, symbol: Expr) -> "Facts":
        return Facts(tuple(c for c in self.conditions if not c.has(symbol)))

    def signs(self, expression: Any) -> Signs:
        """The signs that the expression may have."""
        return _signs(self, S(expression))

    def positive(self, expression: Any) -> bool:
        return self.signs(expression) == POSITIVE

    def at_most(self, low: Expr, high: Expr) -> bool:
        return low == high or -1 not in self.signs(high - low)

    def oriented(self, product: Expr) -> Expr:
        """The product with the sign taken out of each sum that is known to be negative."""
        sign, factors = 1, []
        for factor in factors_of(product) if product.is_Mul or product.is_Pow else ():
            base, exponent = factor.as_base_exp()
            if base.is_Add and exponent.is_Integer and 1 not in self.signs(base):
                sign, factor = sign * (-1) ** (exponent % 2), (-base) ** exponent
            factors.append(factor)
        return Mul(sign, *factors) if factors else product

    def factorise(self, expression: Expr) -> Expr:
        return self.oriented(factorise(expression))

    def larger(self, a: Expr, b: Expr) -> Expr:
        return b if self.at_most(a, b) else a if self.at_most(b, a) else Max(a, b, evaluate=False)

    def smaller(self, a: Expr, b: Expr) -> Expr:
        return a if self.at_most(a, b) else b if self.at_most(b, a) else Min(a, b, evaluate=False)

    def remaining(self, conditions: Iterable[Any]) -> tuple[Any, ...] | None:
        """The conditions that are not known to hold, simplified; None if one is known to fail."""
        kept: list[Any] = []
        for condition in conditions:
            gap = S.Zero if condition.lhs == condition.rhs else condition.lhs - condition.rhs
            signs, wanted = self.given(*kept).signs(gap), _WANTED[type(condition)]
            if not signs & wanted:
                return None
            if not signs <= wanted:
                relation = Eq if signs & wanted == ZERO else type(condition)
                new = self._readable(gap, relation)
                kept = [old for old in kept if not self.given(new)._implies(old)] + [new]
        return tuple(kept)

    def _implies(self, condition: Any) -> bool:
        return self.signs(condition.lhs - condition.rhs) <= _WANTED[type(condition)]

    def _readable(self, gap: Expr, relation: Any) -> Any:
        """`gap relation 0` without factors of known sign, and with no minus sign: `a > 1`."""
        unknown = []
        for factor in factors_of(gap):
            signs = self.signs(factor)
            if signs == NEGATIVE:
                relation = _MIRROR[relation]
            elif signs != POSITIVE:
                unknown.append(1 / factor if factor.is_Pow and factor.exp == -1 else factor)
        terms = terms_of(Mul(*unknown))
        right = -Add(*(term for term in terms if term.could_extract_minus_sign()))
        left = Add(*terms) + right
        if left.is_number:
            left, right, relation = right, left, _MIRROR[relation]
        number, left = left.as_coeff_Add()
        scale, left = left.as_coeff_Mul() if right.is_number else (S.One, left)
        return compare(left, relation, (right - number) / scale)


@lru_cache(maxsize=256)
def _gaps(facts: Facts) -> tuple[tuple[Expr, bool], ...]:
    """Each fact as something that is not negative, and whether it is positive."""
    gaps = []
    for condition in facts.conditions:
        gap = distribute(condition.lhs - condition.rhs)
        wanted = _WANTED[type(condition)]
        gaps += [_tight(side * gap, 0 not in wanted) for side in (1, -1) if -side not in wanted]
    return tuple(gaps)


def _tight(gap: Any, strict: bool) -> tuple[Expr, bool]:
    """A bound on an integer moves up to the next integer: `k > 0` is `k >= 1`."""
    number, rest = gap.as_coeff_Add()
    if not rest or not all(term.is_integer for term in terms_of(rest)):
        return gap, strict
    return rest - (floor(-number) + 1 if strict else ceiling(-number)), False


@lru_cache(maxsize=16384)
def _signs(facts: Facts, expression: Any) -> Signs:
    if expression.is_Rational:
        return POSITIVE if expression.p > 0 else NEGATIVE if expression.p else ZERO
    signs = _structural(facts, expression)
    if len(signs) == 1 or expression.is_number or not (expression.is_Add or facts.conditions):
        return signs
    for side in (1, -1):
        strict = _not_negative(facts, distribute(side * expression), _DEPTH)
        if strict is not None:
            signs &= {side} if strict else {side, 0}
    if len(signs) == 3 and expression.is_Add:
        if extremes := expression.atoms(Max, Min):
            node = min(extremes, key=str)
            either = [_signs(facts, expression.xreplace({node: a})) for a in node.args]
            return frozenset().union(*either)
        if not (factored := factorise(expression)).is_Add:
            return _structural(facts, factored)
    return signs


def _structural(facts: Facts, node: Any) -> Signs:
    """The signs that follow from those of the parts."""
    if node.is_Mul:
        signs = POSITIVE
        for factor in node.args:
            signs = frozenset(a * b for a in signs for b in _signs(facts, factor))
        return signs
    if isinstance(node, Pow | Power):
        base, exponent = _signs(facts, node.args[0]), node.args[1]
        if not exponent.is_odd:
            base = frozenset(map(abs, base)) if exponent.is_even or -1 not in base else ANY
        return base - ZERO or base if exponent.is_negative else base
    if isinstance(node, (exp, betainc, lowergamma, *SPECIAL)):
        return POSITIVE
    if isinstance(node, KroneckerDelta):
        return POSITIVE | ZERO
    if isinstance(node, log):
        return _signs(facts, node.args[0] - 1)
    if isinstance(node, Abs):
        return frozenset(map(abs, _signs(facts, node.args[0])))
    if node.is_Add and not node.is_number:
        terms = [_signs(facts, term) for term in node.args]
        union = frozenset().union(*terms)
        return ANY if {1, -1} <= union else union if all(0 in t for t in terms) else union - ZERO
    if node.is_number and node.has(lowergamma, Integral, Sum):
        # SymPy would evaluate it, which takes long and may not converge.
        return ANY
    if node.is_extended_positive:
        return POSITIVE
    if node.is_extended_negative:
        return NEGATIVE
    return ANY - (NEGATIVE if node.is_nonnegative else POSITIVE if node.is_nonpositive else set())


def _not_negative(facts: Facts, total: Expr, depth: int) -> bool | None:
    """Whether a sum is positive (True) or at least zero (False), by taking known gaps from it."""
    if total.is_number:
        signs = _structural(Facts(), total) if total else ZERO
        return None if -1 in signs else 0 not in signs
    terms = total.as_coefficients_dict()
    signs = {term: _signs(Facts(), number * term) for term, number in terms.items()}
    doubtful = sorted((term for term in terms if -1 in signs[term]), key=lambda t: t.is_number)
    best = None if doubtful else POSITIVE in signs.values()
    if best or not depth:
        return best
    counts = ((t - 1, False) for t in terms if t.is_Symbol and t.is_integer and t.is_positive)
    for gap, strict in (*_gaps(facts), *counts):
        parts = gap.as_coefficients_dict()
        for term in doubtful[:1] or terms:
            if term in parts and (share := terms[term] / parts[term]) > 0:
                rest = _not_negative(facts, total - share * gap, depth - 1)
                if rest is not None and (best := rest or strict):
                    return True
    return best

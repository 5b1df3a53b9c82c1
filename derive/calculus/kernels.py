"""A product taken apart by how it depends on one variable, so that exponents can be collected."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from sympy import Abs, Add, Expr, Mul, Pow, S, exp, log

from ..algebra import (
    SPECIAL,
    as_gammas,
    distribute,
    factorise,
    factors_of,
    merge,
    power,
    terms_of,
    tidy,
    unlog,
)
from ..facts import NEGATIVE, POSITIVE, ZERO, Facts
from ..notation import Over, Plus, Power, Times, factorial, flatten, gamma
from .polynomials import coefficients, linear_in
from .spans import Span

SHORT_POWER = 12
"""Bits beyond which a step leaves a power of a number as it is."""


@dataclass(frozen=True)
class Kernel:
    """`constant * prod(base^exponent) * exp(sum(coefficient * term)) * prod(Γ(argument)^sign)`.

    Only the bases, terms and arguments depend on the variable. Gamma functions are left
    uncancelled, so that BetaBinomial(n, 1, b) can still be told by its form.
    """

    span: Span
    constant: Expr
    powers: tuple[tuple[Any, Any], ...]
    terms: tuple[tuple[Any, Any], ...]
    gammas: tuple[tuple[Expr, int], ...]

    @property
    def shape(self) -> Any:
        """All but the constant."""
        factors = [base**exponent for base, exponent in self.powers]
        factors += [
            (factorial(argument - 1) if argument.is_integer else gamma(argument)) ** sign
            for argument, sign in self.gammas
        ]
        logarithm = []
        for term, coefficient in self.terms:
            if coefficient.has(log) and (self.span.discrete or not coefficient.is_Add):
                ratio = unlog(coefficient)
                factors.append(ratio**term if not ratio.has(exp) else exp(coefficient * term))
            else:
                logarithm.append(coefficient * term)
        return Mul(*factors) * exp(Add(*logarithm))

    @property
    def logarithm(self) -> Expr:
        """The logarithm of the shape, term by term."""
        return Add(
            *(Mul(exponent, log(base)) for base, exponent in self.powers),
            *(coefficient * term for term, coefficient in self.terms),
            *(sign * log(gamma(argument)) for argument, sign in self.gammas),
        )

    def squared(self) -> "Kernel":
        """The kernel with its exponent's square completed, where it has one."""
        x = self.span.symbol
        squares = [(*found, c, t) for t, c in self.terms if (found := as_square(t, x))]
        if not squares or len({inner for inner, *_ in squares}) > 1:
            return self
        inner = squares[0][0]
        slope = dict(self.terms).get(inner, S.Zero)
        weight = Add(*(coefficient for _, _, coefficient, _ in squares))
        if (len(squares) == 1 and not slope) or weight == 0:
            return self
        # Σ w (x - c)² = W (x - mean)² + Σ w w' (c - c')² / W, over pairs: no expanding needed.
        mean = Add(*(w * centre for _, centre, w, _ in squares)) / weight
        rest = [
            factorise(w * v / weight) * (d - c) ** 2
            for place, (_, c, w, _) in enumerate(squares)
            for _, d, v, _ in squares[:place]
        ]
        rest += [factorise(slope * mean), -factorise(slope**2 / (4 * weight))]
        centre = factorise(mean - slope / (2 * weight))
        used = {inner, *(term for *_, term in squares)}
        terms = [pair for pair in self.terms if pair[0] not in used]
        terms.append(((inner - centre) ** 2, factorise(weight)))
        return replace(self, constant=merge(self.constant * exp(Add(*rest))), terms=tuple(terms))


def as_square(term: Any, x: Expr) -> tuple[Expr, Expr] | None:
    """`(inner, centre)` if the term is `(inner - centre)^2`."""
    if not (term.is_Pow and term.exp == 2):
        return None
    rest, inner = term.base.as_independent(x, as_Add=True)
    return None if inner.is_Add or inner.is_Mul else (inner, -rest)


@lru_cache(maxsize=2048)
def collect(expression: Expr, span: Span, facts: Facts) -> Kernel:
    """Take a product apart. Its bases are made positive over the span where signs can be told."""
    parts = _Parts(span.symbol, facts.without(span.symbol).given(*span.conditions))
    parts.absorb(expression, S.One)
    powers = tuple((base, e) for base, total in parts.powers.items() if (e := tidy(total)) != 0)
    terms = tuple((term, c) for term, total in parts.terms.items() if (c := _short(total)) != 0)
    return Kernel(
        span, merge(Mul(*parts.constants), SHORT_POWER), powers, terms, tuple(parts.gammas)
    )


def _short(coefficient: Expr) -> Expr:
    """Sums of logarithms stay sums, since each is the logarithm of a factor."""
    return coefficient if coefficient.has(log) else tidy(coefficient)


def split_terms(total: Any, x: Expr) -> list[tuple[Expr, Expr]]:
    """A sum as pairs of a coefficient that is free of `x` and a term. Squares stay whole."""
    pairs = []
    for part in terms_of(total):
        coefficient, term = part.as_independent(x, as_Add=False)
        for scale, piece in _split_term(term, x):
            pairs.append((coefficient * scale, piece))
    return pairs


def _split_term(term: Any, x: Expr) -> list[tuple[Expr, Expr]]:
    if term.is_Add:
        return split_terms(term, x)
    inside = (
        term.base
        if term.is_Pow and term.exp == 2
        else term.args[0]
        if isinstance(term, Abs)
        else None
    )
    if inside is not None and inside.is_Add:
        rest, moving = inside.as_independent(x, as_Add=True)
        pairs = split_terms(moving, x)
        if len({piece for _, piece in pairs}) == 1:
            scale = Add(*(scale for scale, _ in pairs))
            shifted = pairs[0][1] + distribute(rest / scale)
            return [(scale**2, shifted**2)] if term.is_Pow else [(Abs(scale), Abs(shifted))]
    factors = [_opened(factor, x) for factor in factors_of(term)]
    opened = distribute(Mul(*factors))
    return [(S.One, term)] if opened == term else split_terms(opened, x)


def _opened(factor: Any, x: Expr) -> Expr:
    """A factor with its constants set free: `(x/s)^k` as `x^k s^-k`, and small powers expanded."""
    if factor.is_Pow and factor.base.is_Add and factor.exp.is_Integer and 1 < factor.exp <= 4:
        return factor.expand(deep=False)
    if factor.is_Pow and factor.base.is_Mul:
        return factor.expand(deep=False, power_exp=False)
    if isinstance(factor, log):
        return factor.expand(deep=False)
    return factor


class _Parts:
    def __init__(self, x: Expr, facts: Facts) -> None:
        self.x, self.facts = x, facts
        self.constants: list[Expr] = []
        self.powers: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        self.terms: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
        self.gammas: list[tuple[Expr, int]] = []

    def absorb(self, factor: Any, exponent: Any) -> None:
        """Multiply by `factor ** exponent`, where the exponent is free of the variable."""
        if exponent == 0:
            return
        if not factor.has(self.x):
            self.constants.append(power(factor, exponent))
        elif isinstance(factor, Over):
            self.absorb(factor.args[0], exponent)
            self.absorb(factor.args[1], -exponent)
        elif isinstance(factor, Mul | Times):
            self._product(factor, exponent)
        elif isinstance(factor, exp):
            self._exponential(factor.args[0], exponent, None)
        elif isinstance(factor, Pow | Power):
            self._power(factor, exponent)
        elif isinstance(factor, SPECIAL) and exponent.is_Integer and abs(exponent) <= 12:
            for argument, sign in as_gammas(factor) * abs(exponent):
                sign = sign if exponent > 0 else -sign
                if argument.has(self.x):
                    self.gammas.append((argument, sign))
                else:
                    whole = argument.is_integer and argument.as_coeff_Add()[0] > 0
                    self.constants.append(
                        (factorial(argument - 1) if whole else gamma(argument)) ** sign
                    )
        elif isinstance(factor, Add | Plus):
            self._sum(flatten(factor), exponent)
        else:
            self.powers[factor] += exponent

    def _product(self, product: Any, exponent: Expr) -> None:
        # A whole power needs no signs, except that a negative sum reads better turned round.
        signs = [
            self.facts.signs(factor) - ZERO
            if factor.is_Add or not exponent.is_Integer
            else POSITIVE
            for factor in product.args
        ]
        doubtful = [j for j, sign in enumerate(signs) if sign not in (POSITIVE, NEGATIVE)]
        if len(doubtful) > 1 and not exponent.is_integer:
            self.powers[product] += exponent
            return
        factors = [
            -f if sign == NEGATIVE else f for f, sign in zip(product.args, signs, strict=True)
        ]
        if signs.count(NEGATIVE) % 2:
            if doubtful and not exponent.is_Integer:
                factors[doubtful[0]] *= -1
            else:
                self.constants.append(S.NegativeOne**exponent)
        for factor in factors:
            if factor.is_Mul and factor.args[0] == -1:
                self.powers[factor] += exponent
            else:
                self.absorb(factor, exponent)

    def _power(self, factor: Any, outer: Expr) -> None:
        base, exponent = factor.args
        if exponent.has(self.x):
            if base.has(self.x) or base == 0:
                self.powers[factor] += outer
            else:
                self._exponential(exponent, outer, base)
        elif exponent.is_even and not outer.is_integer and -1 in self.facts.signs(base):
            self.absorb(-base if 1 not in self.facts.signs(base) else Abs(base), exponent * outer)
        elif exponent.is_even and 1 not in self.facts.signs(base):
            self.absorb(-base, exponent * outer)
        else:
            self.absorb(base, distribute(exponent * outer))

    def _exponential(self, argument: Any, outer: Expr, base: Expr | None) -> None:
        """Multiply by `base ** (outer * argument)`, with e for no base."""
        scale = outer if base is None else outer * log(base)
        for coefficient, term in split_terms(argument, self.x):
            if not term.has(self.x):
                fixed = distribute(outer * coefficient * term)
                self.constants.append(exp(fixed) if base is None else power(base, fixed))
            elif isinstance(term, log):
                self.absorb(term.args[0], scale * coefficient)
            else:
                self.terms[term] += distribute(scale * coefficient)

    def _sum(self, total: Any, exponent: Expr) -> None:
        """Factorise a sum, unless it is a constant plus a single power: `1 + x^2/v`."""
        moving = total.as_independent(self.x, as_Add=True)[1]
        line = linear_in(total, self.x)
        if line is not None:
            content, primitive = total.as_content_primitive()
            self.constants.append(power(content, exponent))
            self.powers[primitive] += exponent
            return
        simple = not moving.is_Add and coefficients(total, self.x) and self.facts.positive(total)
        factored = total if simple else factorise(total)
        inner = [f for f in factors_of(factored) if f.has(self.x)]
        if len(inner) > 1 or (inner and not inner[0].is_Add):
            self.absorb(factored, exponent)
        else:
            self.powers[total] += exponent

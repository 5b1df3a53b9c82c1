"""Definite integrals and sums, with the steps that lead to them.

`sympy.integrate` can run for minutes on a symbolic posterior and answers in `Piecewise` and
`hyper`. Here a kernel is matched with a family's, after at most a few textbook rewrites; what that
does not reach has no closed form, as far as this package is concerned.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sympy
from sympy import (
    Add,
    Dummy,
    Expr,
    Gt,
    Integral,
    Lt,
    Piecewise,
    Poly,
    Product,
    S,
    Sum,
    exp,
    log,
)

from ..algebra import (
    LARGEST_FACTORIAL,
    distribute,
    factorise,
    factors_of,
    fill,
    merge,
    power,
    powers,
    settle,
    tidy,
)
from ..derivation import Definition
from ..facts import NEGATIVE, Facts, compare
from ..families.family import Family
from ..notation import beta, flatten, gamma, over, plus, times
from ..symbolic import MATHS, pdf, placeholders
from ..vocabulary import Relation, Rule
from .kernels import Kernel, as_square, collect
from .matching import Match, match
from .polynomials import coefficients, linear_in
from .rewrites import Rewrite, rewrites
from .spans import Span
from .tails import diverges

MOST_REWRITES = 12
"""The budget of one integral, counted over all the branches that are tried."""
MOST_BASES = 3
"""A kernel with more sums as bases, as a sample without statistics gives, is not rewritten."""
LONGEST_SUM = 200
LONGEST_SHOWN_SUM = 6


@dataclass(frozen=True)
class Move:
    """A form that the total takes, and the rule that leads to it from the form before."""

    rule: Rule
    form: Expr
    where: tuple[Definition, ...] = ()
    relation: Relation = Relation.EQUAL


@dataclass(frozen=True)
class Area:
    """A total's value under `conditions`, or None. The `moves` also need the `provisos`."""

    value: Expr | None = None
    moves: tuple[Move, ...] = ()
    conditions: tuple[Any, ...] = ()
    provisos: tuple[Any, ...] = ()
    diverges: bool = False

    @property
    def unsettled(self) -> Expr:
        """The value before anything is cancelled, which shows its form in other variables."""
        return merge(flatten(self.moves[-1].form))


@lru_cache(maxsize=1024)
def integrate(function: Expr, span: Span, facts: Facts, prefer: Family | None = None) -> Area:
    """The integral over the span, or the sum if it is discrete. `prefer` is tried first."""
    facts = facts.without(span.symbol)
    area = _total(function, span, facts, prefer, iter(range(MOST_REWRITES, 0, -1)))
    if area is None:
        kernel = collect(function, span, facts)
        return Area(diverges=_has_pole(kernel, facts) or diverges(kernel.shape, span, facts))
    value = facts.oriented(tidy(settle(area.moves[-1].form)))
    return replace(area, value=value, conditions=facts.remaining(area.conditions) or ())


def _total(
    function: Expr, span: Span, facts: Facts, prefer: Family | None, budget: Iterator[int]
) -> Area | None:
    """The moves from the total of `function`, the last of which is free of the variable."""
    if function == 0:
        return Area(moves=(Move(Rule.SIMPLIFY, S.Zero),))
    plain = collect(function, span, facts)
    if plain.shape.has(Integral, Sum, Product, Piecewise) or not _regular(plain, facts):
        return None
    kernel = plain.squared()
    moves = [Move(Rule.COLLECT, times(plain.constant, span.total(plain.shape)))]
    if kernel != plain:
        moves.append(Move(Rule.COMPLETE_SQUARE, times(kernel.constant, span.total(kernel.shape))))
    area = next(filter(None, _attempts(kernel, facts, prefer, budget)), None)
    if area is None:
        return None
    moves += [replace(move, form=times(kernel.constant, move.form)) for move in area.moves]
    return replace(area, moves=tuple(moves))


def _regular(kernel: Kernel, facts: Facts) -> bool:
    """Whether the kernel is real and finite inside its range, as every rule takes for granted."""
    inside = facts.without(kernel.span.symbol).given(*kernel.span.conditions)
    terms = (pair for term, _ in kernel.terms for pair in powers(term).items())
    for base, exponent in (*kernel.powers, *terms):
        if not (exponent.is_Integer and exponent > 0):
            signs = inside.signs(base)
            if (-1 in signs and not exponent.is_Integer) or (
                0 in signs and not inside.positive(exponent)
            ):
                return False
    return all(
        inside.positive(node.args[0])
        for node in kernel.shape.atoms(log)
        if node.has(kernel.span.symbol)
    )


def _has_pole(kernel: Kernel, facts: Facts) -> bool:
    """Whether the kernel has a pole inside its range that no other factor can cancel."""
    span, x = kernel.span, kernel.span.symbol
    if kernel.gammas or not all(
        coefficients(part, x) for part, _ in (*kernel.powers, *kernel.terms)
    ):
        return False
    lines = ((linear_in(base, x), exponent) for base, exponent in kernel.powers)
    roots = (-line[0] / line[1] for line, e in lines if line and facts.at_most(e, S.NegativeOne))
    inner = (root for root in roots if not span.discrete or root.is_integer)
    return any(facts.remaining(replace(span, symbol=root).conditions) == () for root in inner)


def _attempts(
    kernel: Kernel, facts: Facts, prefer: Family | None, budget: Iterator[int]
) -> Iterator[Area | None]:
    span = kernel.span
    terms = span.high - span.low + 1
    countable = span.discrete and terms.is_Integer
    if countable and terms <= 3:
        yield _term_by_term(kernel)
    found = match(kernel, facts, prefer, basic=True)
    yield found and _whole(found, span)
    if not span.discrete:
        yield _power_rule(kernel, facts)
        yield _logarithm(kernel, facts, prefer)
        if diverges(kernel.shape, span, facts):
            return
        yield _part(kernel, facts, prefer)
        yield _gaussian(kernel, facts)
    elif span.high is S.Infinity:
        yield _remainder(kernel, facts, prefer)
    yield _polynomial(kernel)
    if sum(base.is_Add for base, _ in kernel.powers) <= MOST_BASES:
        for rewrite, _ in zip(rewrites(kernel, facts), budget, strict=False):
            yield _rewritten(rewrite, facts, prefer, budget)
    if countable and terms <= LONGEST_SUM:
        yield _term_by_term(kernel)


def _whole(found: Match, span: Span) -> Area:
    named = found.distribution
    value = times(found.factor, named.normaliser)
    moves = [Move(Rule.KERNEL, value)]
    if span.discrete:
        value = merge(found.factor * named.normaliser)
        moves = [
            Move(Rule.RECOGNISE, times(value, span.total(pdf(named)))),
            Move(Rule.KERNEL, value),
        ]
    return Area(moves=tuple(moves), conditions=found.conditions, provisos=found.provisos)


def _part(kernel: Kernel, facts: Facts, prefer: Family | None) -> Area | None:
    """Over a part of a family's support, by the antiderivative that its file names."""
    if all(
        end in (0, S.Infinity, S.NegativeInfinity) for end in (kernel.span.low, kernel.span.high)
    ):
        return None
    found = match(kernel, facts, prefer, partial=True, basic=True)
    family = found and found.distribution.family
    if not found or not family or not family.antiderivative:
        return None
    _, *symbols = placeholders(family)
    values = dict(zip(symbols, found.distribution.parameters, strict=True))
    ends = []
    for end in (kernel.span.high, kernel.span.low):
        there = S(family.antiderivative(MATHS, end, *symbols))
        if there.has(S.NaN):
            return None
        ends.append(fill(there, values))
    value = times(found.factor, plus(ends[0], -ends[1]))
    return Area(moves=(Move(Rule.INCOMPLETE, value),), conditions=found.conditions)


def _remainder(kernel: Kernel, facts: Facts, prefer: Family | None) -> Area | None:
    """The tail of a family's sum, as the whole less its first few terms."""
    found = match(kernel, facts, prefer, partial=True, basic=True)
    low = kernel.span.low
    if not found or not low.is_Integer or not 0 < low <= LONGEST_SUM:
        return None
    head = _term_by_term(replace(kernel, span=replace(kernel.span, low=S.Zero, high=low - 1)))
    whole = merge(found.factor * found.distribution.normaliser)
    value = head and plus(whole, times(-1, head.moves[0].form))
    return value and Area(moves=(Move(Rule.INCOMPLETE, value),), conditions=found.conditions)


def _power_rule(kernel: Kernel, facts: Facts) -> Area | None:
    """A single power of a line, or a single exponential of one."""
    span, x = kernel.span, kernel.span.symbol
    if kernel.gammas or len(kernel.powers) + len(kernel.terms) > 1:
        return None
    base, exponent = kernel.powers[0] if kernel.powers else (x, S.Zero)
    line = linear_in(base, x)
    if line is None or (kernel.terms and kernel.terms[0][0] != x):
        return None
    rise = kernel.terms[0][1] if kernel.terms else exponent + 1
    ends, needs = [], []
    for side, end in ((1, span.high), (-1, span.low)):
        there = end if end.is_infinite else distribute(base.xreplace({x: end}))
        if end.is_infinite:
            needs.append(compare(rise * (side if kernel.terms else 1), Lt))
        elif kernel.terms:
            ends.append(side * exp(rise * end))
        elif there == 0:
            needs.append(compare(rise, Gt))
        else:
            ends.append(side * (log(there) if rise == 0 else power(there, rise)))
    conditions = facts.remaining(needs)
    if conditions is None or (rise != 0 and 0 in facts.given(*conditions).signs(rise)):
        return None
    divisor = (rise or 1) * line[1]
    if facts.given(*conditions).signs(divisor) == NEGATIVE:
        ends, divisor = [-end for end in reversed(ends)], -divisor
    value = over(plus(*ends), divisor)
    return Area(moves=(Move(Rule.ANTIDERIVATIVE, value),), conditions=conditions)


def _gaussian(kernel: Kernel, facts: Facts) -> Area | None:
    """A polynomial times a bell curve over a part of the line, by parts."""
    span, x = kernel.span, kernel.span.symbol
    square = len(kernel.terms) == 1 and as_square(kernel.terms[0][0], x)
    if not square or square[0] != x:
        return None
    if all(end.is_infinite or end == square[1] for end in (span.low, span.high)):
        return None
    centre, rate, u = square[1], -kernel.terms[0][1], Dummy()
    found = coefficients(fill(replace(kernel, terms=()).shape, {x: u + centre}), u)
    if not found or not facts.positive(rate):
        return None
    rest, outside = list(found), S.Zero
    for degree in range(len(rest) - 1, 0, -1):
        outside -= rest[degree] * u ** (degree - 1) / (2 * rate)
        if degree > 1:
            rest[degree - 2] += rest[degree] * (degree - 1) / (2 * rate)
    high, low = (
        sympy.erf(end if end.is_infinite else (end - centre) * sympy.sqrt(rate))
        for end in (span.high, span.low)
    )
    terms = [rest[0] * sympy.sqrt(sympy.pi / rate) / 2 * (high - low)]
    for side, end in ((1, span.high), (-1, span.low)):
        if not end.is_infinite:
            terms.append(
                side * tidy(outside.xreplace({u: end - centre})) * exp(-rate * (end - centre) ** 2)
            )
    return Area(moves=(Move(Rule.ANTIDERIVATIVE, plus(*terms)),))


def _logarithm(kernel: Kernel, facts: Facts, prefer: Family | None) -> Area | None:
    """log(b) b^e is the derivative of b^e with respect to e, and so is its integral."""
    logs = [(base, e) for base, e in kernel.powers if isinstance(base, log)]
    if len(logs) != 1 or logs[0][1] not in (1, 2):
        return None
    (node, order), shift = logs[0], Dummy("e", positive=True)
    rest = replace(kernel, powers=tuple(pair for pair in kernel.powers if pair[0] != node)).shape
    plain = match(collect(rest, kernel.span, facts), facts, prefer)
    found = plain and match(
        collect(rest * node.args[0] ** shift, kernel.span, facts), facts, prefer
    )
    if not plain or not found:
        return None
    area = (found.factor * found.distribution.normaliser).replace(
        beta, lambda a, b: gamma(a) * gamma(b) / gamma(a + b)
    )
    slope = Add(*(_log_slope(factor, shift) for factor in factors_of(area)))
    ratio = slope if order == 1 else slope**2 + slope.diff(shift)
    value = times(plain.factor, plain.distribution.normaliser, ratio.xreplace({shift: S.Zero}))
    return Area(moves=(Move(Rule.EXPONENT, value),), conditions=plain.conditions)


def _log_slope(factor: Any, x: Expr) -> Expr:
    base, exponent = factor.as_base_exp()
    if base.func is gamma:
        return exponent * sympy.polygamma(0, base.args[0]) * base.args[0].diff(x)
    return exponent.diff(x) * log(base) + exponent * base.diff(x) / base


def _polynomial(kernel: Kernel) -> Area | None:
    """A polynomial over a finite range, multiplied out."""
    span, x = kernel.span, kernel.span.symbol
    if kernel.terms or kernel.gammas or span.low.is_infinite or span.high.is_infinite:
        return None
    degree = 0
    for base, exponent in kernel.powers:
        found = coefficients(base, x)
        if not found or not (exponent.is_Integer and exponent > 0):
            return None
        degree += (len(found) - 1) * exponent
    rational = all(
        part.is_Rational for base, _ in kernel.powers for part in coefficients(base, x) or ()
    )
    numeric = rational and span.low.is_Rational and span.high.is_Rational and not span.discrete
    if degree > (LARGEST_FACTORIAL if numeric else 4):
        return None
    if span.discrete:
        value = sympy.summation(kernel.shape.expand(), (x, span.low, span.high))
        return Area(moves=(Move(Rule.FINITE_SUM, factorise(value)),))
    polynomial = Poly(1, x)
    for base, exponent in kernel.powers:
        polynomial *= Poly(base, x) ** int(exponent)
    primitive = polynomial.integrate()
    value = factorise(primitive.eval(span.high) - primitive.eval(span.low))
    return Area(moves=(Move(Rule.ANTIDERIVATIVE, value),))


def _term_by_term(kernel: Kernel) -> Area | None:
    span, shape = kernel.span, kernel.shape
    terms = [
        settle(fill(shape, {span.symbol: S(point)})) for point in range(span.low, span.high + 1)
    ]
    if any(term.has(S.ComplexInfinity, S.NaN) for term in terms):
        return None
    value = plus(*terms) if len(terms) <= LONGEST_SHOWN_SUM else Add(*terms)
    return Area(moves=(Move(Rule.FINITE_SUM, value),))


def _rewritten(
    rewrite: Rewrite, facts: Facts, prefer: Family | None, budget: Iterator[int]
) -> Area | None:
    """Follow a rewrite, working on its parts one after another."""
    areas = []
    for function, span in rewrite.parts:
        area = _total(function, span, facts, prefer, budget)
        if area is None:
            return None
        areas.append(area)
    shown = 1 if rewrite.rule is Rule.SYMMETRY else len(areas)
    forms = [area.moves[0].form for area in areas[:shown]]
    moves = [Move(rewrite.rule, plus(*forms), rewrite.where)]
    for place, area in enumerate(areas[:shown]):
        for move in area.moves[1:]:
            forms[place] = move.form
            moves.append(replace(move, form=plus(*forms)))
    conditions = tuple(condition for area in areas for condition in area.conditions)
    provisos = tuple(proviso for area in areas for proviso in area.provisos)
    return Area(moves=tuple(moves), conditions=conditions, provisos=provisos)

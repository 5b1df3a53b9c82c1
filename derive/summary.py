"""What one distribution of a number gives: expectations, variance, mode and tail, with proofs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sympy import Add, Derivative, Expr, Gt, Integral, Mul, Pow, Product, S, Sum, log

from .algebra import factorise, fill, settle, tidy
from .calculus.integration import Move, integrate
from .calculus.kernels import collect
from .calculus.maxima import derivative, maximise
from .calculus.polynomials import linear_in
from .calculus.rewrites import centre_of
from .calculus.spans import Span
from .derivation import Case, Distribution, Marginal, Proof, Quantity
from .facts import NEGATIVE, Facts, compare
from .language.syntax import refuse
from .notation import ArgMax, Power, flatten, label, over, plus, times
from .notebook import Notebook, worked
from .printing import text
from .symbolic import pdf
from .vocabulary import Absence, Relation, Rule

KEYS = ("mean", "variance", "mode")


@dataclass(frozen=True)
class Finding:
    """A result in the notebook's short names, as its possible cases, and the proofs of them."""

    cases: tuple[Case, ...] = ()
    proofs: tuple[Proof, ...] = ()

    @property
    def value(self) -> Expr | None:
        return self.cases[0].value if self.cases else None

    @property
    def conditions(self) -> tuple[Any, ...]:
        return self.cases[0].conditions if self.cases else ()

    @property
    def absent(self) -> Absence | None:
        return self.cases[0].absent if self.cases else None


def missing(why: Absence) -> Finding:
    return Finding((Case((), absent=why),))


def found(value: Expr, conditions: tuple[Any, ...], proofs: tuple[Proof, ...]) -> Finding:
    """A value whose integral diverges where any of its conditions fails."""
    otherwise = (
        Case((compare(c.lhs, c.negated.func, c.rhs),), absent=Absence.DIVERGES) for c in conditions
    )
    return Finding((Case(conditions, value), *otherwise), proofs)


class Summary:
    """`given` names the data that the distribution rests on; it exists under `provided`."""

    def __init__(
        self,
        distribution: Distribution,
        book: Notebook,
        given: tuple[Expr, ...] = (),
        provided: tuple[Any, ...] = (),
    ) -> None:
        self.distribution, self.book, self.given, self.provided = (
            distribution,
            book,
            given,
            provided,
        )
        self.span, self.x = Span.of(distribution), distribution.variable
        self.facts = book.facts.given(*provided)

    def quantity(self, key: str, finding: Finding, subject: Expr | None = None) -> Quantity:
        cases = [
            replace(case, conditions=(*self.provided, *case.conditions)) for case in finding.cases
        ]
        subject = label(key, self.x, given=self.given) if subject is None else subject
        return self.book.quantity(key, subject, cases, str(self.x))

    def marginal(self, distribution: Distribution) -> Marginal:
        """The summaries beside the distribution, which is given with its parameters in full."""
        keys = (("mean", self.mean), ("variance", self.variance), ("mode", self.mode))
        quantities = (self.quantity(key, finding) for key, finding in keys)
        return Marginal(str(self.x), self.x, distribution, *quantities)

    def expectation(
        self, function: Expr, subject: Expr | None = None, span: Span | None = None
    ) -> Finding:
        """The integral of the function times the density, over the support or a part of it."""
        distribution = self.distribution
        subject = label("mean", function, given=self.given) if subject is None else subject
        if not distribution.proper:
            return missing(Absence.IMPROPER_PRIOR)
        if distribution.components:
            return self._mixed(function, subject, span)
        span = span or self.span
        unnormalised = distribution.normaliser.has(Integral, Sum)
        density = distribution.kernel if unnormalised else flatten(distribution.density)
        area = integrate(function * density, span, self.facts, distribution.family)
        if area.diverges:
            return missing(Absence.DIVERGES)
        if area.value is None or unnormalised:
            return Finding()
        first, *rest = worked(area)
        moves = [replace(first, rule=Rule.DENSITY if distribution.family else first.rule), *rest]
        needs = (*self.provided, *area.conditions, *area.provisos)
        proofs = self.book.prove(
            subject, span.total(times(function, pdf(distribution))), moves, needs
        )
        if any(move.rule is Rule.INCOMPLETE for move in area.moves):
            # Over a part of the support, the integral may exist where this form of it does not.
            return Finding((Case(area.conditions, area.value),), proofs)
        return found(area.value, area.conditions, proofs)

    def of_typed(self, function: Expr, typed: str) -> Finding:
        """The expectation of a function that the user typed, which must be real on the range."""
        for point in self.span.points:
            value = fill(function, {self.x: point})
            roots = (p for p in value.atoms(Pow) if p.base.is_negative and not p.exp.is_integer)
            if value.has(S.ImaginaryUnit) or any(roots):
                raise refuse(f"the function has no real value at {self.x} = {text(point)}", typed)
        return self.expectation(function)

    def _mixed(self, function: Expr, subject: Expr, span: Span | None) -> Finding:
        parts = []
        for weight, part in self.distribution.components:
            own = Span.of(part)
            if span is not None:
                own = replace(
                    own, low=self.facts.smaller(self.facts.larger(own.low, span.low), own.high)
                )
            if own.low != own.high or own.discrete:
                summary = Summary(part, self.book, self.given, self.provided)
                parts.append(
                    (
                        weight,
                        own.total(times(function, pdf(part))),
                        summary.expectation(function, span=own),
                    )
                )
        lacking = [finding for *_, finding in parts if finding.value is None]
        if lacking:
            return next((finding for finding in lacking if finding.absent), Finding())
        value = tidy(Add(*(weight * finding.value for weight, _, finding in parts)))
        conditions = tuple(c for *_, finding in parts for c in finding.conditions)
        start = plus(*(times(weight, total) for weight, total, _ in parts))
        inserted = plus(*(times(weight, finding.value) for weight, _, finding in parts))
        moves = [Move(Rule.KERNEL, inserted), Move(Rule.SIMPLIFY, value)]
        return found(value, conditions, self.book.prove(subject, start, moves, conditions))

    @cached_property
    def mean(self) -> Finding:
        return self.expectation(self.x)

    @cached_property
    def variance(self) -> Finding:
        mean, subject = self.mean, label("variance", self.x, given=self.given)
        if mean.absent:
            return missing(mean.absent)
        kernel = collect(self.distribution.kernel, self.span, self.facts)
        if mean.value is not None and centre_of(kernel) == mean.value:
            return self.expectation((self.x - mean.value) ** 2, subject)
        second = self.expectation(self.x**2)
        if second.value is None or mean.value is None:
            return missing(second.absent) if second.absent else Finding()
        conditions = self.facts.remaining((*mean.conditions, *second.conditions)) or ()
        plain = second.value - mean.value**2
        value = self.facts.factorise(plain) if plain.is_rational_function() else tidy(plain)
        square = Power(mean.value, 2) if mean.value != 0 else S.Zero
        moves = [
            Move(Rule.MOMENTS, plus(second.value, times(-1, square) if square else 0)),
            Move(Rule.SIMPLIFY, value),
        ]
        proofs = second.proofs
        if not self.distribution.components:
            start = self.span.total(times((self.x - mean.value) ** 2, pdf(self.distribution)))
        else:
            start = moves[0].form
        proofs += self.book.prove(subject, start, moves, (*self.provided, *conditions))
        return found(value, conditions, proofs)

    @cached_property
    def mode(self) -> Finding:
        distribution = self.distribution
        if distribution.components:
            return Finding()
        subject = label("mode", self.x, given=self.given)
        shown = (
            pdf(distribution)
            if distribution.family and not distribution.truncated
            else distribution.kernel
        )
        return highest(distribution.kernel, shown, self.span, subject, self.book, self.provided)

    def tail(self, threshold: Expr) -> tuple[Expr, Finding]:
        """The name of P(x > threshold), and its value."""
        subject = label("probability", compare(self.x, Gt, threshold), given=self.given)
        span, facts = self.span, self.facts.without(self.x)
        low = threshold // 1 + 1 if span.discrete else threshold
        if (
            facts.at_most(low, span.low)
            or facts.positive(low - span.high)
            or (low == span.high and not span.discrete)
        ):
            return subject, Finding((Case((), S(int(facts.at_most(low, span.low)))),))
        inside = facts.remaining(replace(span, symbol=low).conditions) or ()
        within = Summary(self.distribution, self.book, self.given, (*self.provided, *inside))
        finding = within.expectation(S.One, subject, replace(span, low=low))
        cases = tuple(replace(c, conditions=(*inside, *c.conditions)) for c in finding.cases)
        return subject, replace(finding, cases=cases)


def highest(
    function: Expr,
    shown: Expr,
    span: Span,
    subject: Expr,
    book: Notebook,
    provided: tuple[Any, ...] = (),
) -> Finding:
    """Where the function is highest over the span, with a proof for each case that has a value."""
    facts = book.facts.given(*provided)
    if function.has(Product, Integral):
        return Finding()
    peak, x = maximise(function, span, facts), span.symbol
    if not peak.cases:
        return Finding()
    proofs: tuple[Proof, ...] = ()
    if peak.slope is not None and peak.logarithm:
        moves = [
            Move(Rule.DIFFERENTIATE, peak.slope),
            Move(Rule.SIMPLIFY, _one_fraction(peak.slope, span, facts)),
        ]
        proofs += book.prove(None, Derivative(peak.logarithm, x), moves, provided)
    for case in peak.cases:
        if case.value is None or span.discrete or any(c.rel_op == "==" for c in case.conditions):
            continue
        needs = (*provided, *case.conditions)
        start = ArgMax(shown, x, span.low, span.high)
        if case.value in (span.low, span.high) or peak.slope is None or peak.logarithm is None:
            rule = Rule.BOUNDARY if peak.slope is not None else Rule.STATIONARY
            proofs += book.prove(subject, start, [Move(rule, case.value)], needs)
            continue
        curvature = derivative(peak.slope, x)
        if facts.without(x).given(*needs, *span.conditions).positive(-curvature):
            moves = [
                Move(Rule.DIFFERENTIATE, curvature),
                Move(Rule.SECOND_ORDER, S.Zero, relation=Relation.LESS),
            ]
            proofs += book.prove(None, Derivative(peak.logarithm, (x, 2)), moves, needs)
        logarithm = ArgMax(peak.logarithm, x, span.low, span.high)
        moves = [Move(Rule.LOGARITHM, logarithm), Move(Rule.STATIONARY, settle(case.value))]
        proofs += book.prove(subject, start, moves, needs)
    return Finding(peak.cases, proofs)


def beside_plug_in(
    function: Expr, subject: Expr, exact: Finding, modes: dict[Any, Finding], book: Notebook
) -> Iterator[Proof | Quantity]:
    """E[f] beside f at the mode, and the error of taking the one for the other."""
    of = str(next(iter(modes)))
    yield from exact.proofs
    yield book.quantity("expectation", subject, exact.cases, of)
    plug_in = next((Finding(mode.cases[:1]) for mode in modes.values() if mode.value is None), None)
    if plug_in is None:
        value = fill(function, {unknown: mode.value for unknown, mode in modes.items()})
        value = value.replace(log, lambda argument: log(factorise(argument)))
        conditions = tuple(c for mode in modes.values() for c in mode.conditions)
        plug_in = Finding((Case(conditions, factorise(value) if value.is_Add else tidy(value)),))
        if value.has(S.ComplexInfinity, S.NaN, S.Infinity, S.NegativeInfinity, S.ImaginaryUnit):
            plug_in = missing(Absence.UNDEFINED)
    yield book.quantity("plug-in", label("plug-in", *modes), plug_in.cases, of)
    subject, cases = label("plug-in-error"), ()
    if absent := exact.absent or plug_in.absent:
        cases = missing(absent).cases
    elif exact.value is not None and plug_in.value is not None:
        error, conditions = tidy(plug_in.value - exact.value), exact.conditions + plug_in.conditions
        cases = (Case(conditions, error),)
        start = plus(plug_in.value, times(-1, exact.value) if exact.value else 0)
        yield from book.prove(subject, start, [Move(Rule.PLUG_IN, error)], conditions)
    yield book.quantity("plug-in-error", subject, cases, of)


def _one_fraction(slope: Expr, span: Span, facts: Facts) -> Expr:
    """The slope over one positive denominator, with the numerator in powers of the variable."""
    x = span.symbol
    if not slope.is_Add:
        return slope
    factored = facts.without(x).given(*span.conditions).factorise(slope)
    top, bottom = factored.as_numer_denom()
    line = linear_in(top, x)
    if not line or not top.is_Add:
        return factored
    falling = facts.signs(line[1]) == NEGATIVE or line[1].could_extract_minus_sign()
    term = Mul(-1, -line[1], x) if falling else line[1] * x
    return over(plus(line[0], term), bottom)

"""Point estimates, and how they relate to the posterior mean and to other expectations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sympy import Expr, Gt, Limit, Mul, S, Symbol, oo

from ..algebra import factorise, fill, merge, tidy
from ..calculus.integration import Move
from ..calculus.kernels import collect
from ..calculus.matching import match
from ..calculus.polynomials import coefficients, linear_in
from ..calculus.spans import Span
from ..derivation import Case
from ..facts import NEGATIVE, POSITIVE, compare
from ..families.family import Space
from ..language.model import parse_expression
from ..language.syntax import refuse
from ..notation import Power, Times, flatten, label, over, plus, times
from ..study import Content
from ..summary import Finding, Summary, highest, missing
from ..symbolic import member, pdf, placeholders
from ..updating import narrowed
from ..vocabulary import Absence, Rule

if TYPE_CHECKING:
    from .study import ScalarStudy

_RANGES = {
    Space.POSITIVE: (S.Zero, oo),
    Space.PROBABILITY: (S.Zero, S.One),
    Space.SIMPLEX: (S.Zero, S.One),
    Space.COUNT: (S.Zero, oo),
}


def natural_span(study: "ScalarStudy", span: Span) -> Span:
    """Where the observed line makes sense, which may be more than the prior allows."""
    assert study.model.observed is not None
    observed, facts = study.model.observed.distribution, study.book.facts.without(span.symbol)
    if observed.family is None or span.discrete:
        return span
    low, high = -oo, oo
    for value, parameter in zip(observed.parameters, observed.family.parameters, strict=True):
        for entry in value if value.is_Matrix else [value]:
            if entry.has(span.symbol) and parameter.space in _RANGES:
                line = linear_in(entry, span.symbol)
                signs = line and facts.signs(line[1])
                if not line or signs not in (POSITIVE, NEGATIVE) or line[0].has(*study.unknowns):
                    return (
                        replace(span, low=S.Zero, high=oo)
                        if entry.is_Pow and entry.base == span.symbol and span.low >= 0
                        else span
                    )
                ends = [
                    e * min(signs) if e is oo else (e - line[0]) / line[1]
                    for e in _RANGES[parameter.space]
                ]
                first, last = ends if signs == POSITIVE else ends[::-1]
                low, high = facts.larger(low, first), facts.smaller(high, last)
    if any(end.has(span.symbol) for end in observed.support or ()):
        low = S.Zero if span.symbol.is_positive else low
    return replace(span, low=low, high=high)


def jointly(
    study: "ScalarStudy", key: str, function: Expr, shown: Expr, spans: Sequence[Span]
) -> dict[Expr, Finding]:
    """The joint maximum: each unknown in turn is put at its best value for those still free."""
    book, best = study.book, {}
    provided = study.update.conditions if key == "map" else ()
    for place, span in reversed(list(enumerate(spans))):
        free = (
            span.symbol
            if book.facts.at_most(S.Zero, span.low) or not span.symbol.is_positive
            else Symbol(str(span.symbol), real=True)
        )
        swap = {span.symbol: free}
        finding = highest(
            fill(function, swap),
            fill(shown, swap),
            replace(span, symbol=free),
            label(key, span.symbol),
            book,
            provided,
        )
        best[span.symbol] = finding
        if place:
            if finding.value is None or any(c.has(*study.unknowns) for c in finding.conditions):
                return {span.symbol: Finding() for span in spans}
            provided += finding.conditions
            if finding.value.has(*study.unknowns):
                best[span.symbol] = replace(
                    finding, proofs=tuple(replace(p, subject=None) for p in finding.proofs)
                )
            shown = function = merge(fill(flatten(function), {span.symbol: finding.value}))
    values: dict[Expr, Expr] = {}
    for span in spans:
        finding = best[span.symbol]
        cases = finding.cases if len(spans) == 1 else finding.cases[:1]
        cases = tuple(
            Case((*provided, *c.conditions), c.value and tidy(fill(c.value, values)), c.absent)
            for c in cases
        )
        if any(case.value is not None and case.value.has(*study.unknowns) for case in cases):
            cases = ()
        best[span.symbol] = replace(finding, cases=cases)
        values |= {span.symbol: cases[0].value} if cases and cases[0].value is not None else {}
    return best


def _estimates(study: "ScalarStudy", key: str, best: dict[Expr, Finding]) -> Content:
    for unknown, finding in best.items():
        yield from finding.proofs
    for unknown in study.unknowns:
        yield study.book.quantity(key, label(key, unknown), best[unknown].cases, str(unknown))


def mle(study: "ScalarStudy") -> Content:
    assert study.data is not None
    wide = (natural_span(study, Span.of(prior)) for prior in study.priors)
    spans = [
        span for span in (narrowed(span, study.data, study.book.facts) for span in wide) if span
    ]
    if len(spans) == len(study.priors):
        yield from _estimates(
            study, "mle", jointly(study, "mle", study.data.function, study.data.shown, spans)
        )


def joint_mode(study: "ScalarStudy") -> dict[Expr, Finding]:
    factors = study.update.short
    if not factors or any(factor.components for factor in factors):
        return {unknown: Finding() for unknown in study.unknowns}
    named = all(factor.family for factor in factors)
    function = Mul(
        *(flatten(f.density) if named and len(factors) > 1 else f.kernel for f in factors)
    )
    if len(factors) > 1 and not named:
        return {unknown: Finding() for unknown in study.unknowns}
    shown = times(*map(pdf, study.priors), *([study.data.shown] if study.data else []))
    return jointly(study, "map", function, shown, [Span.of(factor) for factor in factors])


def map_estimate(study: "ScalarStudy") -> Content:
    best = joint_mode(study)
    if len(best) == 1:
        # The derivatives and the cases on the boundary are those of the posterior's mode.
        best = {
            u: replace(f, proofs=tuple(p for p in f.proofs if p.subject)[:1])
            for u, f in best.items()
        }
    return _estimates(study, "map", best)


def expectation(study: "ScalarStudy") -> Content:
    """E[f] beside f at the MAP, and the error of taking the one for the other."""
    if study.request.function is None:
        return
    book, function = study.book, parse_expression(study.request.function, study.model)
    used = [unknown for unknown in study.unknowns if function.has(unknown)]
    if not used:
        names = " or ".join(map(str, study.unknowns))
        raise refuse(f"the function must depend on {names}", study.request.function)
    subject, of = label("mean", function, given=study.given), str(used[0])
    summary = study.summaries.get(used[0]) if len(used) == 1 else None
    exact = summary.expectation(function) if summary else Finding()
    yield from exact.proofs
    yield (
        summary.quantity("expectation", exact, subject)
        if summary
        else book.quantity("expectation", subject, (), of)
    )
    best = [joint_mode(study)[unknown] for unknown in used]
    plug_in = next((Finding(f.cases[:1]) for f in best if f.value is None), None)
    if plug_in is None:
        values = {unknown: finding.value for unknown, finding in zip(used, best, strict=True)}
        value = function.xreplace(values)
        conditions = tuple(c for finding in best for c in finding.conditions)
        finite = not value.has(S.ComplexInfinity, S.NaN, oo, -oo, S.ImaginaryUnit)
        plug_in = (
            Finding(
                (Case(conditions, factorise(value) if value.is_rational_function() else value),)
            )
            if finite
            else missing(Absence.UNDEFINED)
        )
    yield book.quantity("plug-in", label("plug-in", *used), plug_in.cases, of)
    subject, cases = label("plug-in-error"), ()
    if absent := exact.absent or plug_in.absent:
        cases = missing(absent).cases
    elif exact.value is not None and plug_in.value is not None:
        error, conditions = plug_in.value - exact.value, exact.conditions + plug_in.conditions
        error = tidy(error)
        cases = (Case(conditions, error),)
        start = plus(plug_in.value, times(-1, exact.value) if exact.value else 0)
        yield from book.prove(subject, start, [Move(Rule.PLUG_IN, error)], conditions)
    yield book.quantity("plug-in-error", subject, cases, of)


def tail(study: "ScalarStudy") -> Content:
    if study.request.threshold is None:
        return
    threshold = parse_expression(study.request.threshold, study.model)
    if threshold.has(*study.unknowns):
        raise refuse("the threshold cannot depend on an unknown", study.request.threshold)
    for unknown in study.unknowns:
        if summary := study.summaries.get(unknown):
            subject, finding = summary.tail(threshold)
            yield from finding.proofs
            yield summary.quantity("tail", finding, subject)
        else:
            subject = label("probability", compare(unknown, Gt, threshold), given=study.given)
            yield study.book.quantity("tail", subject, (), str(unknown))


@dataclass(frozen=True)
class _Blend:
    """With m copies of the data, the posterior mean is `(a + m b)/(c + m d)`."""

    a: Expr
    b: Expr
    c: Expr
    d: Expr


def _blend(study: "ScalarStudy") -> _Blend | None:
    prior = study.priors[0]
    if len(study.priors) > 1 or not study.data or study.data.bounds or prior.components:
        return None
    copies, span, facts = (
        Symbol("_copies", positive=True),
        Span.of(prior),
        study.book.facts.without(prior.variable),
    )
    shape = collect(study.data.function, span, facts).shape
    found = match(
        collect(prior.kernel * Power(shape, copies), span, facts).squared(), facts, prior.family
    )
    if not found or not (family := found.distribution.family):
        return None
    x, *symbols = placeholders(family)
    mean = Summary(member(family, x, symbols), study.book).mean.value
    if mean is None:
        return None
    ratio = fill(mean, dict(zip(symbols, found.distribution.parameters, strict=True)))
    top, bottom = (coefficients(side, copies) for side in _sides(ratio))
    if not top or not bottom or len(bottom) != 2 or len(top) > 2:
        return None
    return _Blend(top[0], top[1] if len(top) == 2 else S.Zero, *bottom)


def _sides(ratio: Expr) -> tuple[Expr, Expr]:
    factors = [factor.as_base_exp() for factor in Mul.make_args(ratio)]
    return Mul(*(b**e for b, e in factors if e != -1)), Mul(*(b for b, e in factors if e == -1))


def weighted(study: "ScalarStudy") -> Content:
    """The posterior mean lies between the prior mean and what the data alone suggest."""
    blend, book, unknown = _blend(study), study.book, study.unknowns[0]
    if not blend or not study.priors[0].proper:
        return
    conditions = book.facts.remaining([compare(blend.c, Gt), compare(blend.d, Gt)])
    if conditions is None:
        return
    total = blend.c + blend.d
    parts = {
        "prior-weight": factorise(blend.c / total),
        "prior-mean": factorise(blend.a / blend.c),
        "data-weight": factorise(blend.d / total),
        "data-estimate": factorise(blend.b / blend.d),
    }
    first, mean, second, estimate = parts.values()
    average = plus(Times(first, mean), Times(second, estimate))
    subject, start = label("mean", unknown, given=study.given), study.posterior[0].mean.value
    if start is not None:
        yield from book.prove(subject, start, [Move(Rule.WEIGHTS, average)], conditions)
    for key, value in parts.items():
        subject = label("mean" if key == "prior-mean" else key, unknown)
        yield book.quantity(key, subject, [Case(conditions, value)], str(unknown))


def limit(study: "ScalarStudy") -> Content:
    """With ever more copies of the same data, the posterior mean forgets the prior."""
    blend, book, unknown = _blend(study), study.book, study.unknowns[0]
    conditions = blend and book.facts.remaining([compare(blend.d, Gt)])
    if not blend or conditions is None:
        return
    m = Symbol(book.fresh("m", "r", "l"), positive=True)
    mean = over(plus(blend.a, m * blend.b), plus(blend.c, m * blend.d))
    divided = over(
        plus(over(blend.a, m) if blend.a else 0, blend.b),
        plus(over(blend.c, m) if blend.c else 0, blend.d),
    )
    value, subject = factorise(blend.b / blend.d), label("limit", unknown)
    moves = [Move(Rule.LIMIT, Limit(divided, m, oo)), Move(Rule.SIMPLIFY, value)]
    yield from book.prove(subject, Limit(mean, m, oo), moves, conditions)
    yield book.quantity("limit", subject, [Case(conditions, value)], str(unknown))

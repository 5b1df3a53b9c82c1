"""Point estimates, and how they relate to the posterior mean and to other expectations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sympy import Expr, Gt, Mul, S, Symbol, oo

from ..algebra import factors_of, fill, merge, tidy
from ..blend import Blend
from ..calculus.kernels import collect
from ..calculus.matching import match
from ..calculus.polynomials import coefficients, linear_in
from ..calculus.spans import Span
from ..derivation import Case
from ..facts import NEGATIVE, POSITIVE, compare
from ..families.family import Space
from ..language.model import parse_expression
from ..language.syntax import refuse
from ..notation import Power, flatten, label, times
from ..study import Content
from ..summary import Finding, Summary, beside_plug_in, highest
from ..symbolic import member, pdf, placeholders
from ..updating import narrowed

if TYPE_CHECKING:
    from .study import ScalarStudy

_RANGES = {
    Space.POSITIVE: (S.Zero, oo),
    Space.PROBABILITY: (S.Zero, S.One),
    Space.SIMPLEX: (S.Zero, S.One),
    Space.COUNT: (S.Zero, oo),
}


def natural_span(study: "ScalarStudy", span: Span) -> Span:
    """Where the observed line and the prior's family make sense, whatever the prior's bounds."""
    assert study.model.observed is not None
    observed, facts = study.model.observed.distribution, study.book.facts.without(span.symbol)
    if observed.family is None or span.discrete:
        return span
    prior = next(prior for prior in study.priors if prior.variable == span.symbol)
    low, high = _RANGES.get(prior.family.variable, (-oo, oo)) if prior.family else (-oo, oo)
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
    for finding in best.values():
        yield from finding.proofs
    for unknown in study.unknowns:
        yield study.book.quantity(key, label(key, unknown), best[unknown].cases, str(unknown))


def allowed_spans(study: "ScalarStudy") -> tuple[Span, ...]:
    """Where the likelihood of the data is positive; nothing if that is nowhere."""
    assert study.data is not None
    wide = (natural_span(study, Span.of(prior)) for prior in study.priors)
    spans = [narrowed(span, study.data, study.book.facts) for span in wide]
    return tuple(filter(None, spans)) if all(spans) else ()


def mle(study: "ScalarStudy") -> Content:
    if study.data and study.allowed:
        best = jointly(study, "mle", study.data.function, study.data.shown, study.allowed)
        yield from _estimates(study, "mle", best)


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
    summary = study.summaries.get(used[0]) if len(used) == 1 else None
    exact = summary.of_typed(function, study.request.function) if summary else Finding()
    provided, best = study.update.conditions, joint_mode(study)
    exact = replace(
        exact, cases=tuple(replace(c, conditions=provided + c.conditions) for c in exact.cases)
    )
    subject = label("mean", function, given=study.given)
    yield from beside_plug_in(function, subject, exact, {u: best[u] for u in used}, book)


def tail(study: "ScalarStudy") -> Content:
    yield from study.tails(list(study.summaries.values()))
    if study.request.threshold is not None:
        threshold = parse_expression(study.request.threshold, study.model)
        for unknown in study.unknowns:
            if unknown not in study.summaries:
                subject = label("probability", compare(unknown, Gt, threshold), given=study.given)
                yield study.book.quantity("tail", subject, (), str(unknown))


def blend(study: "ScalarStudy") -> Blend | None:
    """The posterior mean as it depends on the number of copies of the data."""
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
    a, b, *_ = (*top, S.Zero)
    return Blend(prior.variable, a, b, *bottom)


def _sides(ratio: Expr) -> tuple[Expr, Expr]:
    factors = [factor.as_base_exp() for factor in factors_of(ratio)]
    return Mul(*(b**e for b, e in factors if e != -1)), Mul(*(b for b, e in factors if e == -1))

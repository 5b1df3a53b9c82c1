"""Bayes' rule on scalar unknowns: integrate them out one at a time, and name what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sympy import Add, Expr, Le, Lt, Mul, S, ceiling, floor, fraction

from .algebra import factors_of, merge, settle, size
from .calculus.integration import Area, Move, integrate
from .calculus.kernels import collect
from .calculus.matching import match
from .calculus.spans import Span
from .derivation import Distribution, Proof
from .facts import Facts, compare
from .families.family import Family
from .language.distributions import mixture
from .likelihood import Likelihood
from .notation import flatten, label, over, plus, times
from .notebook import Notebook, worked
from .symbolic import pdf
from .vocabulary import Absence, Rule


@dataclass(frozen=True)
class Update:
    """The evidence, and the posterior as a product of `factors`: p(v | x) p(mu | v, x).

    There are no factors if the posterior does not exist, or if two unknowns are left that cannot
    be integrated out. `short` holds the same factors with names for their parameters.
    """

    spans: tuple[Span, ...]
    evidence: Area = field(default_factory=Area)
    factors: tuple[Distribution, ...] = ()
    short: tuple[Distribution, ...] = ()
    conditions: tuple[Expr, ...] = ()
    evidence_proofs: tuple[Proof, ...] = ()
    posterior_proofs: tuple[Proof, ...] = ()
    failure: Absence | None = None
    parts: tuple[tuple[Expr, "Update"], ...] = ()
    """For a mixture, each prior weight with the update of its part."""


def narrowed(span: Span, data: Likelihood, facts: Facts) -> Span | None:
    """The part of a range that the data leave possible, if any."""
    low, high, facts = span.low, span.high, facts.without(span.symbol)
    for bound in data.bounds:
        if bound.unknown == span.symbol:
            point = (
                (floor if bound.upper else ceiling)(bound.point) if span.discrete else bound.point
            )
            low = low if bound.upper else facts.larger(low, point)
            high = facts.smaller(high, point) if bound.upper else high
    empty = facts.remaining([compare(low, Le if span.discrete else Lt, high)]) is None
    return None if empty else replace(span, low=low, high=high)


def normalised(function: Expr, span: Span, facts: Facts, prefer: Family | None) -> Distribution:
    """The distribution that is proportional to the function, by name if it has one."""
    facts = facts.without(span.symbol)
    plain = collect(function, span, facts)
    kernel = plain.squared()
    if found := match(kernel, facts, prefer):
        return found.distribution
    found = match(kernel, facts, prefer, partial=True)
    whole = found and not found.conditions and found.distribution
    bare = whole or Distribution(
        span.symbol,
        min(kernel.shape, plain.shape, key=size),
        S.One,
        (span.low, span.high),
        discrete=span.discrete,
    )
    area = integrate(bare.kernel, span, facts, prefer).value
    return replace(bare, normaliser=span.normaliser(bare.kernel) if area is None else area)


def update(
    priors: Sequence[Distribution],
    data: Likelihood,
    book: Notebook,
    given: tuple[Expr, ...] = (),
    suffix: str = "n",
) -> Update:
    """`given` are the earlier data that the priors rest on, for the names of the results."""
    spans = [narrowed(Span.of(prior), data, book.facts) for prior in priors]
    kept = tuple(span for span in spans if span is not None)
    if len(kept) < len(spans) or settle(data.function) == 0:
        return Update(tuple(map(Span.of, priors)), failure=Absence.IMPOSSIBLE_DATA)
    if len(priors) == 1 and priors[0].components:
        return _mixed(priors[0], kept[0], data, book, given, suffix)
    unknowns = [span.symbol for span in kept]
    families = {prior.variable: prior.family for prior in priors}
    function = Mul(*(flatten(prior.density) for prior in priors)) * data.function
    shown = times(*map(pdf, priors), data.shown)
    gaps = (compare(s.low, Le if s.discrete else Lt, s.high) for s in kept)
    possible = book.facts.remaining(gap for gap in gaps if not gap.has(*unknowns)) or ()
    result, left = Update(kept, conditions=possible), list(kept)
    while left:
        facts = book.facts.given(*result.conditions, *(c for span in left for c in span.conditions))
        span, area = choose(function, left, facts, families)
        left.remove(span)
        if area.diverges:
            return Update(kept, area, failure=Absence.IMPROPER_POSTERIOR)
        if area.value is None and left:
            return Update(kept, conditions=result.conditions)
        if any(condition.has(*unknowns) for condition in area.conditions):
            return Update(kept, conditions=result.conditions)
        conditions = (*result.conditions, *area.conditions)
        factor = normalised(function, span, facts.given(*conditions), families[span.symbol])
        short = book.shorten(factor, unknowns, suffix)
        others = tuple(other.symbol for other in left)
        subject = label("density", *others, data.observed, given=given)
        evidence, posterior = (), ()
        if area.value is not None:
            needs = (*conditions, *area.provisos)
            evidence = book.prove(
                subject, span.total(shown), _with_density(shown, function, span, area), needs
            )
            subject = label("density", span.symbol, given=(*others, *given, data.observed))
            moves = _bayes(function, span, area, short, facts)
            posterior = book.prove(subject, over(shown, span.total(shown)), moves, needs)
            shown = function = area.unsettled
        result = Update(
            kept,
            area,
            (factor, *result.factors),
            (short, *result.short),
            conditions,
            result.evidence_proofs + evidence,
            result.posterior_proofs + posterior,
        )
    return result


def choose(
    function: Expr, spans: Sequence[Span], facts: Facts, families: dict[Expr, Family | None]
) -> tuple[Span, Area]:
    """The last unknown that can be integrated out now, and the integral over it."""
    free = [s for s in spans if not any(other.depends_on(s) for other in spans)]
    tried = []
    for span in reversed(free or spans):
        tried.append((span, integrate(function, span, facts, families.get(span.symbol))))
        if tried[-1][1].value is not None or tried[-1][1].diverges:
            break
    return tried[-1]


def _with_density(shown: Expr, function: Expr, span: Span, area: Area) -> list[Move]:
    if shown == function:
        return worked(area)
    first, *rest = worked(area)
    return [replace(first, rule=Rule.DENSITY), *rest]


def _bayes(
    function: Expr, span: Span, area: Area, factor: Distribution, facts: Facts
) -> list[Move]:
    facts = facts.without(span.symbol)
    kernel = collect(function, span, facts).squared()
    constant, top, bottom = kernel.constant, kernel.shape, area.moves[-1].form
    if found := factor.family and not factor.truncated and match(kernel, facts, factor.family):
        constant = times(constant, found.factor)
        top, bottom = factor.kernel, times(constant, factor.normaliser)
    stacked = fraction(factor.normaliser)[1] != 1
    density = (
        times(1 / factor.normaliser, factor.kernel)
        if stacked
        else over(factor.kernel, factor.normaliser)
    )
    return [
        Move(Rule.BAYES, over(times(constant, top), bottom)),
        Move(Rule.CANCEL, density),
        Move(Rule.RECOGNISE, pdf(factor)),
    ]


def _mixed(
    prior: Distribution,
    span: Span,
    data: Likelihood,
    book: Notebook,
    given: tuple[Expr, ...],
    suffix: str,
) -> Update:
    """Each part is updated alone, and its weight is multiplied by its evidence."""
    parts = [
        (weight, update([part], data, book, given, suffix)) for weight, part in prior.components
    ]
    parts = [
        (weight, part) for weight, part in parts if part.failure is not Absence.IMPOSSIBLE_DATA
    ]
    if not parts or any(part.failure for _, part in parts):
        return Update(
            (span,), failure=Absence.IMPROPER_POSTERIOR if parts else Absence.IMPOSSIBLE_DATA
        )
    if any(part.evidence.value is None for _, part in parts):
        kernel = prior.kernel * data.function
        whole = Distribution(
            span.symbol,
            kernel,
            span.normaliser(kernel),
            (span.low, span.high),
            discrete=span.discrete,
        )
        return Update((span,), Area(), (whole,), (whole,))
    shares = [settle(weight * part.evidence.value) for weight, part in parts]
    total = Add(*shares)
    common = Mul(*set.intersection(*(set(factors_of(share)) for share in shares)))
    reduced = [share / common for share in shares]
    weights = [merge(share / Add(*reduced)) for share in reduced]
    names = [
        weight if weight.is_number else book.define(weight, f"w_{place}", positive=True)
        for place, weight in enumerate(weights, 1)
    ]
    full = mixture(list(zip(weights, (p.factors[0] for _, p in parts), strict=True)), book.facts)
    short = mixture(list(zip(names, (p.short[0] for _, p in parts), strict=True)), book.facts)
    conditions = tuple(c for _, part in parts for c in part.conditions)
    inner = tuple(
        replace(proof, subject=None) for _, part in parts for proof in part.evidence_proofs
    )
    terms = [
        times(w, part.evidence_proofs[0].steps[0].left) for w, part in parts if part.evidence_proofs
    ]
    moves = [
        Move(Rule.INSERT, plus(*(times(w, part.evidence.value) for w, part in parts))),
        Move(Rule.SIMPLIFY, total),
    ]
    evidence = book.prove(
        label("density", data.observed, given=given), plus(*terms), moves, conditions
    )
    posterior = ()
    if all(part.spans == (span,) for _, part in parts):
        subject = label("density", span.symbol, given=(*given, data.observed))
        joint = times(pdf(prior), data.shown)
        posterior = book.prove(
            subject, over(joint, span.total(joint)), [Move(Rule.BAYES, pdf(short))], conditions
        )
    area = Area(total, (Move(Rule.SIMPLIFY, total),))
    return Update(
        (Span.of(full),),
        area,
        (full,),
        (short,),
        conditions,
        inner + evidence,
        posterior,
        parts=tuple(parts),
    )

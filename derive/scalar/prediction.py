"""One more observation: its distribution, and what it does to the posterior."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sympy import Expr, Indexed, Integral, S, Sum, Symbol

from ..algebra import fill, settle, tidy
from ..calculus.integration import Move
from ..calculus.kernels import collect
from ..calculus.matching import match
from ..calculus.spans import Span
from ..derivation import Distribution, Proof
from ..families import find
from ..language.distributions import mixture
from ..likelihood import Likelihood, of_one
from ..notation import label, over, times
from ..study import Content
from ..symbolic import member, pdf
from ..updating import Update, update
from ..vocabulary import Rule

if TYPE_CHECKING:
    from .study import ScalarStudy


def new_observation(study: "ScalarStudy") -> tuple[Distribution, dict[Any, Symbol]] | None:
    """The observed line's distribution, and a new symbol for its variable and each covariate."""
    assert study.model.observed is not None
    distribution = study.model.observed.distribution
    if distribution.support is None:
        return None
    parts = (distribution.density, *distribution.parameters, *distribution.support)
    columns = {distribution.variable}.union(*(part.atoms(Indexed) for part in parts))
    new = {}
    for column in sorted(columns, key=str):
        signs = study.book.facts.signs(column)
        assumptions = {
            "integer" if column.is_integer else "real": True,
            **(
                {"positive": True}
                if signs == {1}
                else {"nonnegative": True}
                if -1 not in signs
                else {}
            ),
        }
        new[column] = Symbol(f"{str(column).partition('[')[0]}_new", **assumptions)
    span = Span.of(distribution)
    known = (*span.conditions, *study.model.conditions)
    fixed = (c for c in known if c.has(*new) and not c.has(*study.unknowns))
    study.book.note(*study.book.facts.remaining(fill(c, new) for c in fixed) or ())
    return distribution, new


def one_more(
    study: "ScalarStudy", priors: Sequence[Distribution], given: tuple[Expr, ...]
) -> tuple[Likelihood, Update] | None:
    observation = new_observation(study)
    if (
        not observation
        or not priors
        or any(prior.normaliser.has(Integral, Sum) for prior in priors)
    ):
        return None
    distribution, new = observation
    data = of_one(distribution, new, study.unknowns, study.book, new[distribution.variable])
    return data, update(priors, data, study.book, given, "new")


def recognised(distribution: Distribution) -> Move:
    named = distribution.family and not distribution.truncated
    return Move(Rule.RECOGNISE if named else Rule.SIMPLIFY, pdf(distribution))


def prior_predictive(study: "ScalarStudy") -> Content:
    if all(prior.proper for prior in study.priors):
        yield from _predictive(study, one_more(study, study.priors, ()), ())


def predictive(study: "ScalarStudy") -> Content:
    return _predictive(study, study.next_update, study.given)


def _predictive(
    study: "ScalarStudy", step: tuple[Likelihood, Update] | None, given: tuple[Expr, ...]
) -> Content:
    if not step or step[1].evidence.value is None or not (observation := new_observation(study)):
        return
    (data, result), (observed, new), book = step, observation, study.book
    ends = []
    for high, end in enumerate(observed.support or ()):
        for span in reversed(study.update.spans if given else tuple(map(Span.of, study.priors))):
            if end.has(span.symbol):
                rising = book.facts.positive(end.diff(span.symbol))
                end = fill(end, {span.symbol: span.high if rising == bool(high) else span.low})
        ends.append(fill(end, new))
    span = Span(data.observed, ends[0], ends[1], observed.discrete)
    if result.parts:
        parts = [
            (w, _named(part.evidence.unsettled, span, study, observed)) for w, part in result.parts
        ]
        law = mixture(parts, book.facts)
    else:
        law = _named(result.evidence.unsettled, span, study, observed)
    proofs = list(result.evidence_proofs)
    if law.family and proofs:
        *steps, last = proofs[-1].steps
        steps += [] if last.rule in (Rule.SIMPLIFY, Rule.RECURRENCE) else [last]
        steps = [step for step in steps if step.rule is not Rule.BETA_GAMMA]
        ending = book.prove(None, steps[-1].right, [recognised(law)], last.conditions)
        proofs[-1] = replace(proofs[-1], steps=(*steps, *(s for p in ending for s in p.steps)))
    yield from proofs
    yield book.law(label("given", data.observed, given=given), law)


def _named(density: Expr, span: Span, study: "ScalarStudy", observed: Distribution) -> Distribution:
    facts = study.book.facts.given(*study.update.conditions).without(span.symbol)
    if span.discrete and (span.low, span.high) == (0, 1):
        chance = tidy(settle(fill(density, {span.symbol: S.One})))
        return member(find("Bernoulli")[0], span.symbol, [chance])
    found = match(collect(density, span, facts).squared(), facts, observed.family)
    if found and not found.conditions:
        return found.distribution
    return Distribution(
        span.symbol, settle(density), S.One, (span.low, span.high), discrete=span.discrete
    )


def sequential(study: "ScalarStudy") -> Content:
    """The posterior, updated by one more observation, is the prior updated by all of them."""
    if not study.next_update or not study.data:
        return
    (data, result), book = study.next_update, study.book
    if not result.short or not all(
        factor.family and not factor.truncated for factor in result.short
    ):
        return
    given = (*study.given, data.observed)
    last, span = result.short[-1], Span.of(result.short[-1])
    earlier = tuple(factor.variable for factor in result.short[:-1])
    subject = label("density", last.variable, given=(*earlier, *given))
    for factors, rule in (
        ((*map(pdf, study.update.short), data.shown), Rule.UPDATE),
        ((*map(pdf, study.priors), study.data.shown, data.shown), Rule.BAYES),
    ):
        joint = times(*factors)
        needs = (*study.update.conditions, *result.conditions, *span.conditions)
        proofs: tuple[Proof, ...] = book.prove(
            subject, over(joint, span.total(joint)), [Move(rule, pdf(last))], needs
        )
        yield from proofs
    for place, factor in enumerate(result.short):
        subject = label("given", factor.variable, given=(*earlier[:place], *given))
        yield book.law(subject, factor, brief=True)

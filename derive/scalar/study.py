"""Prior, likelihood, evidence, posterior and its summaries, for unknowns that are numbers."""

from collections.abc import Callable
from functools import cached_property, partial

from sympy import Expr, Mul

from ..blend import Blend
from ..calculus.spans import Span
from ..derivation import (
    Case,
    Distribution,
    Joint,
    Marginal,
    Model,
    Proof,
    Quantity,
    Request,
    Unknown,
)
from ..likelihood import Likelihood, likelihood
from ..notation import flatten, label, times
from ..notebook import Notebook, worked
from ..study import Content, Study
from ..summary import KEYS, Summary
from ..symbolic import pdf
from ..updating import Update, choose, normalised, update
from ..vocabulary import Absence, Topic
from . import estimates, information, normalisers, prediction


def _unknowns(spans: tuple[Span, ...]) -> tuple[Unknown, ...]:
    return tuple(Unknown(span.symbol, span.low, span.high, span.discrete) for span in spans)


class ScalarStudy(Study):
    def __init__(self, model: Model, request: Request, book: Notebook) -> None:
        super().__init__(model, request, book)
        self.priors = tuple(line.distribution for line in model.priors)
        self.unknowns = tuple(prior.variable for prior in self.priors)
        spans = tuple(map(Span.of, self.priors))
        wide = book.facts
        book.facts = wide.given(*(c for span in spans for c in span.conditions))
        self.data: Likelihood | None = model.observed and likelihood(model, self.unknowns, book)
        self.update = (
            update(self.priors, self.data, book)
            if self.data
            else Update(spans, factors=self.priors, short=self.priors)
        )
        self.failure = self.update.failure or (
            None if self.data or self.priors[0].proper else Absence.IMPROPER_PRIOR
        )
        book.ranges += [c for span in self.update.spans for c in span.conditions]
        self.allowed = estimates.allowed_spans(self) if self.data else spans
        self.joint = Joint(
            _unknowns(self.update.spans),
            Mul(*(flatten(prior.density) for prior in self.priors)),
            self.data.function if self.data else Mul(),
            _unknowns(self.allowed),
        )

    @cached_property
    def marginals(self) -> dict[Expr, tuple[Distribution, tuple[Proof, ...]]]:
        """The distribution of each unknown whose others can be integrated out, and the proofs."""
        found = {unknown: self._marginal(unknown) for unknown in self.unknowns if not self.failure}
        return {unknown: marginal for unknown, marginal in found.items() if marginal}

    def _marginal(self, unknown: Expr) -> tuple[Distribution, tuple[Proof, ...]] | None:
        factors, book = list(self.update.short), self.book
        if not factors:
            return None
        place = [factor.variable for factor in factors].index(unknown)
        if not any(factors[place].density.has(other.variable) for other in factors[:place]):
            return self.update.factors[place], ()
        factors = factors[: place + 1]
        if factors[0].family is None:
            return self._from_joint(self.update.spans[self.unknowns.index(unknown)])
        spans = [Span.of(factor) for factor in factors]
        function = Mul(*(flatten(factor.density) for factor in factors))
        shown, proofs = times(*map(pdf, factors)), ()
        families = {factor.variable: factor.family for factor in factors}
        facts = book.facts.given(*self.update.conditions)
        while len(spans) > 1:
            span, area = choose(function, spans[:-1], facts, families)
            if area.value is None or area.conditions or Span.of(factors[-1]).depends_on(span):
                return None
            spans.remove(span)
            moves = worked(area)[:-1]
            function = area.unsettled
            result = normalised(function, spans[-1], facts, None) if len(spans) == 1 else None
            moves += [prediction.recognised(result)] if result else []
            subject = label("density", *(span.symbol for span in spans), given=self.given)
            proofs += book.prove(subject, span.total(shown), moves, self.update.conditions)
            shown = function
            if result:
                return book.restored_distribution(result), proofs
        return None

    def _from_joint(self, own: Span) -> tuple[Distribution, tuple[Proof, ...]] | None:
        """The marginal where the posterior has no named factors to start from."""
        assert self.joint is not None
        function, facts = self.joint.prior * self.joint.likelihood, self.book.facts
        spans = [span for span in self.update.spans if span != own]
        while spans:
            span, area = choose(function, spans, facts, {})
            if area.value is None or area.conditions or own.depends_on(span):
                return None
            spans.remove(span)
            function = area.unsettled
        return normalised(function, own, facts, None), ()

    @cached_property
    def summaries(self) -> dict[Expr, Summary]:
        return {
            unknown: Summary(
                self._short(distribution), self.book, self.given, self.update.conditions
            )
            for unknown, (distribution, _) in self.marginals.items()
        }

    def _short(self, distribution: Distribution) -> Distribution:
        if distribution in self.update.factors:
            return self.update.short[self.update.factors.index(distribution)]
        return self.book.shorten(distribution, self.unknowns, "n")

    @cached_property
    def posterior(self) -> tuple[Marginal, ...]:
        return tuple(map(self._posterior, self.unknowns))

    def _posterior(self, unknown: Expr) -> Marginal:
        if unknown in self.summaries:
            return self.summaries[unknown].marginal(self.marginals[unknown][0])
        return self.failed(unknown)

    @cached_property
    def evidence(self) -> Quantity | None:
        if self.data is None:
            return None
        improper = None if all(prior.proper for prior in self.priors) else Absence.IMPROPER_PRIOR
        absent = self.failure or improper
        case = (
            Case((), absent=absent)
            if absent
            else Case(self.update.conditions, self.update.evidence.value)
        )
        return self.book.quantity("evidence", label("density", *self.given), [case])

    @cached_property
    def topics(self) -> dict[Topic, Callable[[], Content]]:
        topics: dict[Topic, Callable[[], Content]] = {
            Topic.NORMALISER: partial(normalisers.normalisers, self),
            Topic.MEAN: partial(self._summarised, "mean"),
            Topic.VARIANCE: partial(self._summarised, "variance"),
            Topic.MODE: partial(self._summarised, "mode"),
        }
        if not self.failure:
            topics[Topic.EXPECTATION] = partial(estimates.expectation, self)
            topics[Topic.TAIL] = partial(estimates.tail, self)
            topics[Topic.LAPLACE] = partial(information.laplace, self)
        if data := self.data:
            topics[Topic.PRIOR] = self._prior
            topics[Topic.LIKELIHOOD] = lambda: data.proofs
            topics[Topic.EVIDENCE] = lambda: (
                *self.update.evidence_proofs,
                *filter(None, [self.evidence]),
            )
            topics[Topic.MLE] = partial(estimates.mle, self)
            topics[Topic.FISHER] = partial(information.fisher, self)
            topics[Topic.PRIOR_PREDICTIVE] = partial(prediction.prior_predictive, self)
        if self.data and not self.failure:
            topics[Topic.POSTERIOR] = self._bayes
            topics[Topic.MAP] = partial(estimates.map_estimate, self)
            topics[Topic.WEIGHTED] = self._weighted
            topics[Topic.LIMIT] = lambda: self._blend.limit(self.book) if self._blend else ()
            topics[Topic.PREDICTIVE] = partial(prediction.predictive, self)
            topics[Topic.SEQUENTIAL] = partial(prediction.sequential, self)
        return topics

    @cached_property
    def next_update(self) -> tuple[Likelihood, Update] | None:
        """The posterior updated by one more observation."""
        return prediction.one_more(self, self.update.short, self.given)

    @cached_property
    def _blend(self) -> Blend | None:
        return estimates.blend(self)

    def _weighted(self) -> Content:
        mean = self.posterior[0].mean
        if self._blend and self.priors[0].proper and mean.value is not None:
            yield from self._blend.weighted(mean, self.book)

    def _summarised(self, key: str) -> Content:
        for marginal in self.posterior:
            if summary := self.summaries.get(marginal.variable):
                yield from getattr(summary, key).proofs
            yield getattr(marginal, key)

    def _prior(self) -> Content:
        for prior in self.priors:
            if prior.proper and not prior.density.has(
                *(u for u in self.unknowns if u != prior.variable)
            ):
                summary = Summary(prior, self.book)
                for key in KEYS:
                    finding = getattr(summary, key)
                    if finding.cases:
                        yield from finding.proofs
                        yield summary.quantity(key, finding)

    def _bayes(self) -> Content:
        yield from self.update.posterior_proofs
        for place, factor in enumerate(self.update.short):
            earlier = [
                f.variable for f in self.update.factors[:place] if factor.density.has(f.variable)
            ]
            yield self.book.law(
                label("given", factor.variable, given=(*earlier, *self.given)), factor
            )
        for unknown, (distribution, proofs) in self.marginals.items():
            yield from proofs
            yield self.book.law(
                label("given", unknown, given=self.given), self._short(distribution)
            )

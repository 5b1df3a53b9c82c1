"""The topics of a matrix model."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from sympy import Expr, Ge, Gt, Inverse, MatrixSymbol, S, exp, sqrt

from ..algebra import power
from ..calculus.integration import Move
from ..calculus.spans import Span
from ..derivation import Case, Distribution, Marginal, Model, Quantity, Request
from ..errors import InputError
from ..facts import compare
from ..language.model import parse_expression
from ..language.syntax import refuse
from ..notation import flatten, label, over, plus, times
from ..notebook import Notebook
from ..scalar.normalisers import normaliser
from ..study import Content, Study
from ..summary import KEYS, Summary, beside_plug_in, highest
from ..symbolic import pdf
from ..vocabulary import Absence, Rule, Topic
from .marginals import Marginals, mixed
from .matrices import (
    SingularError,
    Values,
    determinant,
    difference,
    inverse,
    product,
    quadratic,
    scaled,
    total,
    transposed,
)
from .reading import Reading
from .updating import Belief, Outcome, Updater, normal

LARGEST_WRITTEN = 12
"""The longest vector whose predictive covariance is written out in numbers."""


class GaussianStudy(Study):
    def __init__(self, model: Model, request: Request, book: Notebook) -> None:
        super().__init__(model, request, book)
        self.values = Values(book.definitions)
        self.reading = Reading(model, book, self.values)
        self.marginals = Marginals(book, self.values, self.given)
        self.prior = self.reading.belief()
        self.batch, self.outcome = None, Outcome(self.prior, None, ())
        if model.observed:
            try:
                self.batch, self.shown = self.reading.batch(self.prior)
                self.outcome = Updater(book, self.values, "n", ()).update(
                    self.prior, self.batch, self.shown
                )
            except InputError as error:
                raise refuse(str(error), model.observed.text) from None
        self.belief, self.failure = self.outcome.belief, self.outcome.failure

    @cached_property
    def _described(self) -> list[tuple[Marginal | None, list[Summary]]]:
        """For each unknown, its marginal as a whole unless it is a number, and its components."""
        mean, scale, described = self.belief.mean, self.belief.scale, []
        if scale and scale.variable.is_Matrix:
            described.append(self.marginals.of_matrix(scale))
        elif scale:
            described.append((None, [Summary(scale, self.book, self.given)]))
        if mean and (vector := mixed(mean, scale, self.book)):
            described.append(self.marginals.of_vector(vector))
        return described

    @cached_property
    def _summaries(self) -> list[Summary]:
        return [summary for _, summaries in self._described for summary in summaries]

    @cached_property
    def posterior(self) -> tuple[Marginal, ...]:
        if self.failure:
            return tuple(self.failed(part.variable) for part in self.prior.parts)
        marginals = []
        for whole, summaries in self._described:
            marginals += [whole] if whole else []
            marginals += [
                s.marginal(self.book.restored_distribution(s.distribution)) for s in summaries
            ]
        return tuple(marginals)

    def _quantity(
        self, key: str, subject: Expr, value: Any, of: Any = "", *conditions: Any
    ) -> Quantity:
        try:
            case = Case(conditions, self.values.filled(self.book.restored(flatten(value))))
        except SingularError:
            case = Case((), absent=Absence.FLAT)
        return self.book.quantity(key, subject, [case], str(of))

    @cached_property
    def evidence(self) -> Quantity | None:
        if self.batch is None:
            return None
        subject = label("density", *self.given)
        improper = None if all(part.proper for part in self.prior.parts) else Absence.IMPROPER_PRIOR
        if absent := self.failure or improper:
            return self.book.quantity("evidence", subject, [Case((), absent=absent)])
        return self._quantity("evidence", subject, self.outcome.evidence)

    @cached_property
    def topics(self) -> dict[Topic, Callable[[], Content]]:
        topics: dict[Topic, Callable[[], Content]] = {Topic.NORMALISER: self._normalisers}
        if self.failure:
            return topics
        topics |= {Topic(key): partial(self._summarised, key) for key in KEYS}
        topics |= {
            Topic.TAIL: partial(self.tails, self._summaries),
            Topic.EXPECTATION: self._expectation,
        }
        if self.batch:
            topics |= {
                Topic.LIKELIHOOD: lambda: self.reading.proofs,
                Topic.EVIDENCE: lambda: (*self.outcome.proofs, *filter(None, [self.evidence])),
                Topic.POSTERIOR: self._bayes,
                Topic.MLE: self._mle,
                Topic.MAP: self._map,
                Topic.PRIOR_PREDICTIVE: partial(self._predictive, self.prior, (), "p"),
                Topic.PREDICTIVE: partial(self._predictive, self.belief, self.given, "new"),
                Topic.SEQUENTIAL: self._sequential,
                Topic.FISHER: self._fisher,
                Topic.LAPLACE: self._laplace,
            }
        return topics

    def _normalisers(self) -> Content:
        for part in self.prior.parts:
            if not part.variable.is_Matrix:
                yield from normaliser(part, self.book)
                continue
            moves = [Move(Rule.DENSITY, over(part.kernel, part.normaliser))]
            yield from self.book.prove(label("density", part.variable), pdf(part), moves)
            yield self._quantity("normaliser", label("normaliser"), part.normaliser, part.variable)

    def _summarised(self, key: str) -> Content:
        for _, summaries in self._described:
            for summary in summaries[:1]:
                yield from getattr(summary, key).proofs
        yield from (getattr(marginal, key) for marginal in self.posterior)

    def _laws(self, belief: Belief, given: tuple[Expr, ...]) -> Content:
        earlier: tuple[Expr, ...] = ()
        for part in belief.parts:
            yield self.book.law(
                label("given", part.variable, given=(*earlier, *given)),
                self.marginals.explicit(part),
            )
            earlier += (part.variable,)

    def _bayes(self) -> Content:
        subject = label("density", *(part.variable for part in self.prior.parts), given=self.given)
        joint, after = (
            times(*map(pdf, self.prior.parts), self.shown),
            times(*map(pdf, self.belief.parts)),
        )
        yield from self.book.prove(
            subject, over(joint, self.outcome.evidence), [Move(Rule.BAYES, after)]
        )
        yield from self._laws(self.belief, self.given)
        for marginal in self.posterior:
            if marginal.distribution:
                yield self.book.law(
                    label("given", marginal.variable, given=self.given), marginal.distribution
                )

    @cached_property
    def _information(self) -> Any:
        """X' C^-1 X, for the covariance C without its scale."""
        assert self.batch is not None
        design = self.batch.design
        return product(transposed(design), inverse(scaled(self.batch.covariance)[1]), design)

    def _mle(self) -> Content:
        """The sum of squares is least where the residual is orthogonal to the design."""
        batch, book, scale = self.batch, self.book, self.prior.scale
        assert batch is not None
        best, (factor, noise) = batch.location, scaled(batch.covariance)
        if self.prior.mean:
            best, design, needs = batch.centre, batch.design, ()
            if not design.is_Identity:
                fit = product(
                    Inverse(self._information), transposed(design), inverse(noise), batch.centre
                )
                best, needs = (
                    book.define(fit, f"{batch.location}_hat"),
                    (compare(design.rows, Ge, design.cols),),
                )
                excess = batch.count * quadratic(
                    difference(batch.location, best), self._information
                )
                moves = [Move(Rule.COMPLETE_SQUARE, plus(batch.misfit(best), excess))]
                yield from book.prove(None, batch.misfit(batch.location), moves, needs)
            estimate = self._quantity("mle", label("mle", batch.location), best, batch.location)
            yield estimate
            if estimate.absent:
                return
        if scale and scale.variable.is_Matrix:
            gap = difference(batch.centre, best)
            squares = [
                *filter(None, [batch.scatter]),
                *([product(batch.count, gap, transposed(gap))] if best != batch.centre else []),
            ]
            spread = product(1 / (batch.count * factor), total(*squares)) if squares else None
            subject = label("mle", scale.variable)
            enough = compare(batch.count, Gt if self.prior.mean else Ge, noise.rows)
            singular = spread is None or self.values.filled(determinant(spread)) == 0
            if singular or book.facts.remaining([enough]) is None:
                cases = [Case((), absent=Absence.UNBOUNDED)]
                yield book.quantity("mle", subject, cases, str(scale.variable))
            else:
                value = spread if noise == scale.variable else Inverse(spread)
                yield self._quantity("mle", subject, value, scale.variable, enough)
        elif scale:
            misfit = self.values.filled(batch.misfit(best))
            misfit = book.define(misfit, "R", positive=True) if misfit.has(MatrixSymbol) else misfit
            profile = power(factor, -batch.count * noise.rows / 2) * exp(-misfit / (2 * factor))
            yield from self._highest("mle", profile, Span(scale.variable, S.Zero, S.Infinity))

    def _highest(self, key: str, function: Expr, span: Span) -> Content:
        finding = highest(function, function, span, label(key, span.symbol), self.book)
        yield from finding.proofs
        yield self.book.quantity(key, label(key, span.symbol), finding.cases, str(span.symbol))

    def _map(self) -> Content:
        """The joint mode. At its centre, the vector's density still varies with the scale."""
        mean, scale = self.belief.mean, self.belief.scale
        if mean:
            yield self._quantity(
                "map", label("map", mean.variable), mean.parameters[0], mean.variable
            )
        if scale and scale.variable.is_Matrix:
            freedom, matrix = scale.parameters
            extra = matrix.rows + 1
            inverted = scale.kernel.has(Inverse(scale.variable))
            weight = freedom + (1 if mean else 0) + (extra if inverted else -extra)
            value = product(1 / weight if inverted else weight, matrix)
            yield self._quantity(
                "map", label("map", scale.variable), value, scale.variable, compare(weight, Gt)
            )
        elif scale:
            height = power(scaled(mean.parameters[1])[0], -S(mean.variable.rows) / 2) if mean else 1
            yield from self._highest("map", scale.kernel * height, Span.of(scale))

    def _next(
        self, belief: Belief, given: tuple[Expr, ...], suffix: str
    ) -> tuple[Distribution, Outcome]:
        """A new observation's distribution, and the belief updated by it."""
        batch = self.batch
        assert batch is not None
        new = MatrixSymbol(f"{batch.name}_new", *batch.centre.shape)
        observed = normal(new, product(batch.design, batch.location), batch.covariance)
        single = replace(batch, name=new, centre=new, scatter=None, count=S.One)
        return observed, Updater(self.book, self.values, suffix, given).update(
            belief, single, pdf(observed)
        )

    def _predictive(self, belief: Belief, given: tuple[Expr, ...], suffix: str) -> Content:
        """Bayes' rule, solved for the evidence: prior times likelihood over posterior."""
        assert self.batch is not None
        if not all(part.proper for part in belief.parts):
            return
        (observed, after), design = self._next(belief, given, suffix), self.batch.design
        conditional = observed
        if belief.mean:
            centre, covariance = belief.mean.parameters
            (first, spread), (second, noise) = scaled(covariance), scaled(self.batch.covariance)
            common = (
                second.as_independent(belief.scale.variable, as_Add=False)[1]
                if belief.scale
                else S.One
            )
            wider = (
                product(first + second, noise)
                if spread == noise and design.is_Identity
                else product(
                    common,
                    total(
                        product(second / common, noise),
                        product(first / common, design, spread, transposed(design)),
                    ),
                )
            )
            conditional = normal(observed.variable, product(design, centre), wider)
        if law := mixed(conditional, belief.scale, self.book):
            start = over(
                times(*map(pdf, belief.parts), pdf(observed)), times(*map(pdf, after.belief.parts))
            )
            subject = label("density", law.variable, given=given)
            yield from self.book.prove(subject, start, [Move(Rule.RECOGNISE, pdf(law))])
            small = S(law.variable.rows).is_Integer and law.variable.rows <= LARGEST_WRITTEN
            yield self.book.law(
                label("given", law.variable, given=given),
                self.marginals.explicit(law) if small else law,
            )

    def _sequential(self) -> Content:
        observed, after = self._next(self.belief, self.given, "new")
        yield from after.proofs
        yield from self._laws(after.belief, (*self.given, observed.variable))

    def _fisher(self) -> Content:
        """Of the mean, in one observation. It does not vary with the mean, so Jeffreys is flat."""
        assert self.batch is not None
        if (mean := self.prior.mean) and not self.prior.scale:
            information = product(1 / scaled(self.batch.covariance)[0], self._information)
            for key, value in (
                ("fisher", information),
                ("jeffreys", sqrt(determinant(information))),
            ):
                yield self._quantity(key, label(key, mean.variable), value, mean.variable)

    def _laplace(self) -> Content:
        """A Normal posterior is its own Laplace approximation."""
        if (mean := self.belief.mean) and not self.belief.scale:
            yield self.book.law(label("laplace", mean.variable), self.marginals.explicit(mean))

    def _expectation(self) -> Content:
        if self.request.function is None:
            return
        names = {str(summary.x): summary.x for summary in self._summaries}
        function = parse_expression(self.request.function, self.model, names)
        used = [summary for summary in self._summaries if function.has(summary.x)]
        if len(used) != 1:
            raise refuse(
                f"the function must depend on one of: {', '.join(names)}", self.request.function
            )
        subject = label("mean", function, given=self.given)
        yield from beside_plug_in(
            function,
            subject,
            used[0].of_typed(function, self.request.function),
            {used[0].x: used[0].mode},
            self.book,
        )

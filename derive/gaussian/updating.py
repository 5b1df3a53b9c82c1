"""Bayes' rule for a Normal vector: complete the square in the mean, then match the scale's kernel.

Every step is an identity between densities at one point. Both sides are normalised, so no integral
over a space of vectors or matrices is needed.
"""

from dataclasses import dataclass
from typing import Any

from sympy import Expr, Inverse, MatrixSymbol, Mul, S, Trace, exp, pi, sqrt

from ..algebra import factorise, factors_of, merge, power, size
from ..calculus.integration import Move
from ..derivation import Distribution, Proof
from ..errors import InputError
from ..families import find
from ..likelihood import Likelihood
from ..notation import Definite, flatten, label, over, plus, times
from ..notebook import Notebook
from ..symbolic import member, pdf
from ..updating import update
from ..vocabulary import Absence, Rule
from .matrices import (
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


@dataclass(frozen=True)
class Belief:
    """The distribution of the mean given the scale, and that of the scale. Either may be known."""

    mean: Distribution | None
    scale: Distribution | None

    @property
    def parts(self) -> tuple[Distribution, ...]:
        return tuple(part for part in (self.scale, self.mean) if part)


@dataclass(frozen=True)
class Batch:
    """`count` Normal vectors with mean `design * location`, of average `centre`.

    `scatter` is their sum of squares about the average, or about the location if that is known.
    """

    name: Expr
    centre: Any
    scatter: Any | None
    count: Expr
    design: Any
    location: Any
    covariance: Any

    @property
    def constant(self) -> Expr:
        """The likelihood's factor before the exponential."""
        scale, matrix = scaled(self.covariance)
        entries = self.count * self.covariance.rows
        return power(2 * pi * scale, -entries / 2) * power(determinant(matrix), -self.count / 2)

    def misfit(self, location: Any) -> Expr:
        """The sum of squares in the exponent, before it is divided by the covariance's scale."""
        precision = inverse(scaled(self.covariance)[1])
        gap = difference(self.centre, product(self.design, location))
        spread = S.Zero if self.scatter is None else Trace(product(precision, self.scatter))
        return spread + (0 if self.centre == location else self.count * quadratic(gap, precision))

    @property
    def likelihood(self) -> Expr:
        scale = scaled(self.covariance)[0]
        return times(self.constant, _bell(self.misfit(self.location), scale))


@dataclass(frozen=True)
class Outcome:
    belief: Belief
    evidence: Expr | None
    proofs: tuple[Proof, ...]
    failure: Absence | None = None


def _bell(squares: Expr, variance: Expr) -> Expr:
    return exp(times(-1, over(squares, 2 * variance)))


def normal(variable: Any, mean: Any, covariance: Any) -> Distribution:
    return member(find("MultivariateNormal")[0], variable, [mean, covariance])


class Updater:
    """Updates a belief by a batch. The posterior's parameters get names that end in `suffix`."""

    def __init__(
        self, book: Notebook, values: Values, suffix: str, given: tuple[Expr, ...]
    ) -> None:
        self.book, self.values, self.suffix, self.given = book, values, suffix, given

    def name(self, value: Any, letter: str, definite: bool = False) -> Any:
        if value.is_Atom or isinstance(value, MatrixSymbol):
            return value
        signs = {} if value.is_Matrix else {"positive": True}
        symbol = self.book.define(value, f"{letter}_{self.suffix}", **signs)
        self.book.ranges += [Definite(symbol)] * definite
        return symbol

    def update(self, belief: Belief, batch: Batch, shown: Expr) -> Outcome:
        unknown = belief.scale and belief.scale.variable
        if unknown is not None and unknown.is_Matrix:
            return self._matrix_scale(belief, batch, shown)
        mean, marginal, proofs = None, batch.likelihood, ()
        if belief.mean:
            mean, marginal, proofs = self._complete_square(belief.mean, batch, shown, unknown)
        if belief.scale is None:
            return Outcome(Belief(mean, None), marginal, proofs)
        if not belief.mean:
            scale, misfit = (
                scaled(batch.covariance)[0],
                self.name(batch.misfit(batch.location), "R"),
            )
            marginal = times(batch.constant, _bell(misfit, scale))
        function = self._scalar(marginal, unknown)
        result = update(
            [belief.scale],
            Likelihood(batch.name, function, function),
            self.book,
            self.given,
            self.suffix,
        )
        if not result.failure and (result.evidence.value is None or not result.short[0].family):
            raise InputError(
                f"the posterior of {unknown} has no closed form, which a matrix model needs"
            )
        after = Belief(mean, result.short[0] if result.short else None)
        proofs += result.evidence_proofs + result.posterior_proofs
        return Outcome(after, result.evidence.value, proofs, result.failure)

    def _scalar(self, marginal: Expr, unknown: Any) -> Expr:
        """The function of the scale, with numbers or names in place of what holds matrices."""
        function = self.values.filled(merge(flatten(marginal)))
        whole = Mul(
            *(f for f in factors_of(function) if f.has(MatrixSymbol) and not f.has(unknown))
        )
        return function if whole == 1 else merge(function / whole) * self.name(whole, "h")

    def _complete_square(
        self, prior: Distribution, batch: Batch, shown: Expr, unknown: Expr | None
    ) -> tuple[Distribution, Expr, tuple[Proof, ...]]:
        """The posterior of the mean, and the density of the data with the mean integrated out."""
        centre, covariance = prior.parameters
        (first, spread), (second, noise) = scaled(covariance), scaled(batch.covariance)
        common = second.as_independent(unknown, as_Add=False)[1] if unknown else S.One
        first, second = first / common, second / common
        if unknown and (
            first.has(unknown) or spread.has(unknown) or noise.has(unknown) or common == 1
        ):
            raise InputError(
                f"for a closed form, both covariances must be the same multiple of {unknown}"
            )
        weighted = product(batch.count / second, transposed(batch.design), inverse(noise))
        before = product(1 / first, inverse(spread))
        variance = self.name(
            Inverse(total(before, product(weighted, batch.design))), "V", definite=True
        )
        mean = self.name(
            product(variance, total(product(before, centre), product(weighted, batch.centre))), "m"
        )

        def squares(at: Any) -> Expr:
            return plus(
                quadratic(difference(at, centre), inverse(spread)) / first,
                batch.misfit(at) / second,
            )

        rest = self.name(flatten(squares(mean)), "R")
        completed = plus(quadratic(difference(prior.variable, mean), inverse(variance)), rest)
        proofs = self.book.prove(
            None, squares(prior.variable), [Move(Rule.COMPLETE_SQUARE, completed)]
        )
        posterior = normal(prior.variable, mean, product(common, variance))
        shrink = sqrt(determinant(variance) / (first**spread.rows * determinant(spread)))
        marginal = times(batch.constant, shrink, _bell(rest, common))
        subject = label(
            "density", prior.variable, batch.name, given=(*filter(None, [unknown]), *self.given)
        )
        moves = [Move(Rule.RECOGNISE, times(marginal, pdf(posterior)))]
        return (
            posterior,
            marginal,
            proofs + self.book.prove(subject, times(pdf(prior), shown), moves),
        )

    def _matrix_scale(self, belief: Belief, batch: Batch, shown: Expr) -> Outcome:
        """The data add their number to the determinant's power, and their scatter to the trace."""
        prior = belief.scale
        assert prior is not None and prior.family is not None
        unknown, (freedom, matrix) = prior.variable, prior.parameters
        second, noise = scaled(batch.covariance)
        inverted = prior.kernel.has(Inverse(unknown))
        if noise != (unknown if inverted else Inverse(unknown)) or not batch.design.is_Identity:
            role = "covariance" if inverted else "precision"
            raise InputError(f"for a closed form, {unknown} must be the {role} of the observations")
        scatter = [product(1 / second, batch.scatter)] if batch.scatter is not None else []
        constant = power(2 * pi * second, -batch.count * unknown.rows / 2)
        mean, centre, weight = None, batch.location, batch.count / second
        if belief.mean:
            centre, (first, spread) = belief.mean.parameters[0], scaled(belief.mean.parameters[1])
            if spread != noise:
                raise InputError(
                    f"for a closed form, both covariances must be multiples of {unknown}"
                )
            count = self._short(1 / first + weight, "kappa")
            average = total(product(1 / first, centre), product(weight, batch.centre))
            mean = normal(
                belief.mean.variable,
                self.name(product(1 / count, average), "m"),
                product(1 / count, noise),
            )
            constant, weight = (
                constant * power(first * count, -S(unknown.rows) / 2),
                weight / (first * count),
            )
        if batch.centre != centre:
            gap = difference(batch.centre, centre)
            scatter.append(product(factorise(weight), gap, transposed(gap)))
        updated = total(matrix, *scatter) if inverted else Inverse(total(inverse(matrix), *scatter))
        parameters = [
            freedom + batch.count,
            self.name(updated, "Psi" if inverted else "W", definite=True),
        ]
        after = Belief(mean, member(prior.family, unknown, parameters))
        assert after.scale is not None
        evidence = times(constant, over(after.scale.normaliser, prior.normaliser))
        subject = label(
            "density", *(part.variable for part in belief.parts), batch.name, given=self.given
        )
        moves = [Move(Rule.RECOGNISE, times(evidence, *map(pdf, after.parts)))]
        return Outcome(
            after, evidence, self.book.prove(subject, times(*map(pdf, belief.parts), shown), moves)
        )

    def _short(self, value: Expr, letter: str) -> Expr:
        return value if size(value) <= 3 else self.name(value, letter)

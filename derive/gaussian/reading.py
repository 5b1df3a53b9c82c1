"""A model's lines as a belief and a batch of Normal vectors."""

from operator import mul
from typing import Any

from sympy import (
    Expr,
    Identity,
    ImmutableMatrix,
    MatMul,
    MatrixSymbol,
    Product,
    Rational,
    S,
    Symbol,
    Transpose,
    ZeroMatrix,
    preorder_traversal,
)

from ..algebra import fill
from ..calculus.integration import Move
from ..derivation import Definition, Distribution, Line, Model, Number, Proof
from ..errors import InputError
from ..families.family import Space
from ..language.expressions import whole_numbers
from ..language.syntax import refuse
from ..notation import Definite, SampleSum, label
from ..notebook import Notebook
from ..printing import text
from ..symbolic import member, pdf
from ..vocabulary import Rule
from .matrices import Values, difference, product, scaled
from .updating import Batch, Belief

LONGEST_IN_STEPS = 8
"""The most rows of data that a step in matrix notation is stated for."""
_LETTERS = {Space.VECTOR: "m_0", Space.DEFINITE: "C", Space.MATRIX: "M"}


class Reading:
    def __init__(self, model: Model, book: Notebook, values: Values) -> None:
        self.model, self.book, self.values = model, book, values
        self.proofs: tuple[Proof, ...] = ()
        names = {m for line in model.lines for m in line.distribution.density.atoms(MatrixSymbol)}
        for name in sorted(names, key=str):
            if name.name in model.data:
                self._give(name, model.data[name.name])

    def _give(self, name: Any, entries: Any) -> None:
        self.values.give(name, entries)
        if name.rows <= LONGEST_IN_STEPS:
            self.book.given.append(Definition(name, self.values.filled(name)))

    def named(self, line: Line) -> Distribution:
        """The line's distribution, with a name for each matrix that is written out."""
        distribution, family = line.distribution, line.distribution.family
        if family is None or family.variable.scalar:
            return distribution
        if family.variable is Space.DEFINITE:
            self.book.ranges.append(Definite(distribution.variable))
        parameters = []
        for value, parameter in zip(distribution.parameters, family.parameters, strict=True):
            letter = _LETTERS.get(parameter.space, "A")
            written = (m for m in preorder_traversal(value) if isinstance(m, ImmutableMatrix))
            names = {m: self._name(m, letter if m.shape == value.shape else "X") for m in written}
            parameters.append(fill(value, names))
            if parameter.space is Space.DEFINITE:
                self._definite(parameters[-1], line)
        return member(family, distribution.variable, parameters)

    def _name(self, matrix: ImmutableMatrix, letter: str) -> Any:
        if matrix.is_zero_matrix:
            return ZeroMatrix(*matrix.shape)
        if matrix.is_square and matrix == ImmutableMatrix.eye(matrix.rows):
            return Identity(matrix.rows)
        return self.book.define(matrix, letter, "D", "G")

    def _definite(self, covariance: Any, line: Line) -> None:
        matrix = scaled(covariance)[1]
        matrix = getattr(matrix, "arg", matrix)
        if isinstance(matrix, MatrixSymbol):
            self.book.ranges.append(Definite(matrix))
        value = matrix if matrix.is_Identity else self.values.filled(matrix)
        if isinstance(value, ImmutableMatrix) and not (
            value == value.T and value.is_positive_definite
        ):
            raise refuse(f"{text(matrix)} must be symmetric and positive definite", line.text)

    def belief(self) -> Belief:
        means, scales = [], []
        for line in self.model.priors:
            prior = self.named(line)
            space = prior.family.variable if prior.family else Space.POSITIVE
            if space is Space.VECTOR and len(prior.parameters) == 2:
                means.append(prior)
            elif space is Space.DEFINITE or (space.scalar and not prior.components):
                scales.append(prior)
            else:
                raise refuse("this distribution cannot be the prior of a matrix model", line.text)
        if len(means) > 1 or len(scales) > 1:
            cause = (
                "a matrix model may have one unknown vector, and one unknown variance or covariance"
            )
            raise refuse(cause, self.model.priors[-1].text)
        return Belief(*(next(iter(kind), None) for kind in (means, scales)))

    def batch(self, belief: Belief) -> tuple[Batch, Expr]:
        """The observations, and their likelihood as a step writes it."""
        line = self.model.observed
        assert line is not None
        observed = self.named(line)
        if not observed.family or observed.family.name != "MultivariateNormal":
            raise InputError("the observations of a matrix model must be MultivariateNormal")
        (mean, covariance), x = observed.parameters, observed.variable
        design, location = Identity(x.rows), mean
        if belief.mean:
            location = belief.mean.variable
            *front, last = mean.args if isinstance(mean, MatMul) else (mean,)
            design = product(*front, Identity(location.rows))
            if last != location or design.has(location) or covariance.has(location):
                raise InputError(f"for a closed form, the mean must be a matrix times {location}")
        if belief.scale and (
            mean.has(belief.scale.variable) or not covariance.has(belief.scale.variable)
        ):
            raise InputError(
                f"for a closed form, {belief.scale.variable} can only be in the covariance"
            )
        name = Symbol(line.name)
        if not line.sample:
            return Batch(name, x, None, S.One, design, location, covariance), pdf(observed)
        assert self.model.size is not None
        count, index = (
            self.model.size,
            Symbol(x.name.partition("[")[2][:-1], integer=True, positive=True),
        )
        if entries := self.model.data.get(line.name):
            centre = MatrixSymbol(self.book.fresh(f"{line.name}_bar"), x.rows, 1)
            scatter = MatrixSymbol(self.book.fresh("S", "Q"), x.rows, x.rows)
            self._summarise(entries, centre, scatter)
        else:
            centre = self.book.define(
                product(1 / count, SampleSum(x, index, count)), f"{line.name}_bar"
            )
            gap = difference(x, centre)
            scatter = self.book.define(
                SampleSum(product(gap, Transpose(gap)), index, count), "S", "Q"
            )
            self.book.ranges.append(Definite(scatter))
        batch = Batch(name, centre, scatter, count, design, location, covariance)
        if not entries:
            subject = label("density", name, given=tuple(part.variable for part in belief.parts))
            start = Product(pdf(observed), (index, 1, count))
            self.proofs = self.book.prove(
                subject, start, [Move(Rule.INDEPENDENCE, batch.likelihood)]
            )
        return batch, batch.likelihood

    def _summarise(self, entries: tuple[Number, ...], centre: Any, scatter: Any) -> None:
        """The mean and the scatter matrix, worked out in integers."""
        width, (whole, unit) = int(centre.rows), whole_numbers(entries)
        columns, count = [whole[j::width] for j in range(width)], len(entries) // width
        sums = [sum(column) for column in columns]
        self._give(centre, [Rational(total, count * unit) for total in sums])
        squares = (
            Rational(count * sum(map(mul, a, b)) - first * second, count * unit**2)
            for a, first in zip(columns, sums, strict=True)
            for b, second in zip(columns, sums, strict=True)
        )
        self._give(scatter, squares)

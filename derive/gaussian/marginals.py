"""The posterior of a Normal vector or a covariance as a whole, and of each component."""

from typing import Any

from sympy import Expr, Gt, ImmutableMatrix, Inverse, S, Symbol

from ..algebra import factorise
from ..calculus.integration import integrate
from ..calculus.spans import Span
from ..derivation import Case, Distribution, Marginal
from ..facts import compare
from ..families import find
from ..notation import flatten, is_written, label
from ..notebook import Notebook
from ..summary import KEYS, Summary, found
from ..symbolic import member
from ..updating import normalised
from ..vocabulary import Absence
from .matrices import Values, inverse, product, scaled


def mixed(normal: Distribution, scale: Distribution | None, book: Notebook) -> Distribution | None:
    """A Normal vector with its unknown scale integrated out, if that leaves a Student t."""
    centre, covariance = normal.parameters
    if scale is None:
        return normal
    factor, matrix = scaled(covariance)
    if scale.variable.is_Matrix:
        freedom, spread = scale.parameters[0] - matrix.rows + 1, scale.parameters[1]
        spread = product(
            factor / freedom, inverse(spread) if isinstance(matrix, Inverse) else spread
        )
    else:
        # Each direction is a Normal number with the same unknown factor in its variance.
        z = Symbol("_z", real=True)
        single = member(find("Normal")[0], z, [S.Zero, factor])
        area = integrate(
            flatten(single.density * scale.density), Span.of(scale), book.facts, scale.family
        )
        student = find("StudentT")[0]
        shape = area.value is not None and normalised(
            area.unsettled, Span.of(single), book.facts, student
        )
        if not shape or shape.family is not student:
            return None
        freedom, spread = shape.parameters[0], product(shape.parameters[2], matrix)
    return member(find("MultivariateT")[0], normal.variable, [freedom, centre, spread])


class Marginals:
    def __init__(self, book: Notebook, values: Values, given: tuple[Expr, ...]) -> None:
        self.book, self.values, self.given = book, values, given

    def explicit(self, distribution: Distribution) -> Distribution:
        """The distribution with numbers for its parameters, where they have them."""
        assert distribution.family is not None
        parameters = [self.values.filled(self.book.restored(p)) for p in distribution.parameters]
        return member(distribution.family, distribution.variable, parameters)

    def of_vector(self, distribution: Distribution) -> tuple[Marginal, list[Summary]]:
        """A Normal or Student vector is centred at its location, and so is each component."""
        whole = self.explicit(distribution)
        *freedom, centre, spread = whole.parameters
        needs = {
            key: tuple(compare(nu, Gt, order) for nu in freedom)
            for key, order in zip(KEYS, (1, 2, 0), strict=True)
        }
        factor, matrix = scaled(spread)
        stretch = freedom[0] / (freedom[0] - 2) if freedom and freedom[0] != 2 else S.One
        values = {
            "mean": centre,
            "variance": self.values.filled(product(factorise(stretch * factor), matrix)),
            "mode": centre,
        }
        components = []
        if is_written(centre) and is_written(spread):
            family = find("StudentT" if freedom else "Normal")[0]
            for j in range(centre.rows):
                variable = Symbol(f"{whole.variable}[{j + 1}]", real=True)
                components.append(member(family, variable, [*freedom, centre[j], spread[j, j]]))
        return self._whole(whole, values, needs), self._summaries(components)

    def of_matrix(self, distribution: Distribution) -> tuple[Marginal, list[Summary]]:
        """A diagonal entry of a Wishart is a Gamma, and that of its inverse an InverseGamma."""
        whole = self.explicit(distribution)
        freedom, matrix = whole.parameters
        rows, inverted = matrix.rows, whole.kernel.has(Inverse(whole.variable))
        above, below = freedom - rows - 1, freedom + rows + 1
        exists = (compare(freedom, Gt, rows + 1),)
        needs = {
            "mean": exists * inverted,
            "variance": (compare(freedom, Gt, rows + 3),) * inverted,
            "mode": exists * (not inverted),
        }
        factors = (1 / (above or 1), 1 / below) if inverted else (freedom, above)
        mean, mode = (self.values.filled(product(factor, matrix)) for factor in factors)
        values, components = {"mean": mean, "variance": None, "mode": mode}, []
        if is_written(matrix):
            values["variance"] = ImmutableMatrix(
                rows, rows, lambda a, b: _entry_variance(freedom, matrix, a, b, inverted)
            )
            for j in range(rows):
                shapes = (
                    [(above + 2) / 2, matrix[j, j] / 2]
                    if inverted
                    else [freedom / 2, 1 / (2 * matrix[j, j])]
                )
                variable = Symbol(f"{whole.variable}[{j + 1},{j + 1}]", positive=True)
                components.append(
                    member(find("InverseGamma" if inverted else "Gamma")[0], variable, shapes)
                )
        return self._whole(whole, values, needs), self._summaries(components)

    def _summaries(self, components: list[Distribution]) -> list[Summary]:
        return [Summary(component, self.book, self.given) for component in components]

    def _whole(
        self, whole: Distribution, values: dict[str, Any], needs: dict[str, Any]
    ) -> Marginal:
        quantities = []
        for key in KEYS:
            cases = () if values[key] is None else found(values[key], needs[key], ()).cases
            if key == "mode":
                cases = [
                    case
                    if case.value is not None
                    else Case(case.conditions, absent=Absence.UNBOUNDED)
                    for case in cases
                ]
            subject = label(key, whole.variable, given=self.given)
            quantities.append(self.book.quantity(key, subject, cases, str(whole.variable)))
        return Marginal(str(whole.variable), whole.variable, whole, *quantities)


def _entry_variance(freedom: Expr, matrix: Any, a: int, b: int, inverted: bool) -> Expr:
    square, corners, spare = matrix[a, b] ** 2, matrix[a, a] * matrix[b, b], freedom - matrix.rows
    if not inverted:
        return freedom * (square + corners)
    return ((spare + 1) * square + (spare - 1) * corners) / (
        spare * (spare - 1) ** 2 * (spare - 3) or 1
    )

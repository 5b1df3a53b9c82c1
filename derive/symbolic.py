"""The families' formulas on SymPy."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import sympy
from sympy import (
    Add,
    Dummy,
    Expr,
    Indexed,
    IndexedBase,
    MatAdd,
    MatrixSymbol,
    Mul,
    S,
)
from sympy.core.symbol import Str

from . import notation
from .algebra import fill
from .derivation import Distribution
from .families.family import Family, Space
from .notation import is_written

COMPONENT = sympy.Symbol("j", integer=True, positive=True)
"""The index of a vector's components."""

ASSUMPTIONS: dict[Space, dict[str, Any]] = {
    Space.REAL: {"real": True},
    Space.POSITIVE: {"positive": True},
    Space.PROBABILITY: {"positive": True},
    Space.INTEGER: {"integer": True},
    Space.COUNT: {"integer": True, "nonnegative": True},
}


def column(name: str, index: Any, assumptions: dict[str, Any]) -> Any:
    """The entry `name[index]` of a sample or a vector."""
    return Indexed(IndexedBase(name, **assumptions), index)


class Symbolic:
    """The `Calculus` namespace of `families.family`, on SymPy."""

    pi, inf = sympy.pi, sympy.oo
    exp, log, abs, cos = sympy.exp, sympy.log, sympy.Abs, sympy.cos
    max, min, atan, erf, besseli = sympy.Max, sympy.Min, sympy.atan, sympy.erf, sympy.besseli
    gamma, beta, multigamma = notation.gamma, notation.beta, notation.multigamma
    binomial, factorial, quadratic = notation.binomial, notation.factorial, notation.Quadratic
    det, trace, sqrt = sympy.Determinant, sympy.Trace, staticmethod(sympy.sqrt)

    def lowergamma(self, a: Any, x: Any) -> Expr:
        return notation.gamma(a) if x is S.Infinity else notation.lowergamma(a, x) if x else S.Zero

    def betainc(self, a: Any, b: Any, x: Any) -> Expr:
        return notation.beta(a, b) if x == 1 else notation.betainc(a, b, 0, x) if x else S.Zero

    def inv(self, matrix: Any) -> Any:
        if isinstance(matrix, sympy.Inverse):
            return matrix.arg
        return matrix if matrix.is_Identity else sympy.Inverse(matrix)

    def transpose(self, matrix: Any) -> Any:
        return matrix.T

    def rows(self, matrix: Any) -> Any:
        return S(matrix.rows)

    def entry(self, vector: Any, index: Any) -> Expr:
        if isinstance(vector, MatrixSymbol):
            return column(vector.name, index, ASSUMPTIONS[Space.POSITIVE])
        if isinstance(vector, MatAdd):
            return Add(*(self.entry(term, index) for term in vector.args))
        if not is_written(vector):
            scale, (name,) = vector.as_coeff_matrices()
            return scale * self.entry(name, index)
        if S(index).is_Integer:
            return vector[index - 1]
        entries: Any = enumerate(vector, 1)
        return Mul(*(entry ** sympy.KroneckerDelta(index, j) for j, entry in entries))

    def total(self, term: Callable[..., Any], *vectors: Any) -> Expr:
        return self._fold(Add, sympy.Sum, term, vectors)

    def product(self, factor: Callable[..., Any], *vectors: Any) -> Expr:
        return self._fold(Mul, sympy.Product, factor, vectors)

    def _fold(self, short: Any, long: Any, part: Callable[..., Any], vectors: Any) -> Expr:
        length = self.rows(vectors[0])
        if length.is_Integer:
            indices = range(1, length + 1)
            return short(*(part(*(self.entry(v, j) for v in vectors)) for j in indices))
        return long(part(*(self.entry(v, COMPONENT) for v in vectors)), (COMPONENT, 1, length))


MATHS: Any = Symbolic()


@cache
def placeholders(family: Family) -> tuple[Dummy, ...]:
    """Symbols for a scalar family's variable and parameters."""
    spaces = [("x", family.variable), *((p.name, p.space) for p in family.parameters)]
    return tuple(Dummy(name, **ASSUMPTIONS[space]) for name, space in spaces)


def is_scalar(family: Family) -> bool:
    return family.variable.scalar and all(p.space.scalar for p in family.parameters)


@cache
def kernel_formula(family: Family) -> Expr:
    """A scalar family's kernel, in its placeholders."""
    return S(family.kernel(MATHS, *placeholders(family)))


@cache
def _normaliser_formula(family: Family) -> Expr:
    return S(family.normaliser(MATHS, *placeholders(family)[1:]))


def support(family: Family, parameters: Sequence[Expr]) -> tuple[Expr, Expr] | None:
    if family.support is None:
        return None
    low, high = family.support(MATHS, *parameters)
    return S(low), S(high)


def member(family: Family, variable: Any, parameters: Sequence[Any]) -> Distribution:
    """The family's distribution with these parameters."""
    if is_scalar(family):
        values = dict(zip(placeholders(family), (variable, *parameters), strict=True))
        kernel = fill(kernel_formula(family), values)
        normaliser = fill(_normaliser_formula(family), values)
    else:
        kernel = S(family.kernel(MATHS, variable, *parameters))
        normaliser = S(family.normaliser(MATHS, *parameters))
    ends = support(family, parameters)
    return Distribution(
        variable, kernel, normaliser, ends, family, tuple(parameters), discrete=family.discrete
    )


def pdf(distribution: Distribution, at: Any = None) -> Expr:
    """The density at a point, by its name where it has one: Beta(θ | a, b)."""
    at = distribution.variable if at is None else at
    if distribution.components and not distribution.truncated:
        return notation.plus(*(notation.times(w, pdf(d, at)) for w, d in distribution.components))
    if distribution.family is None or distribution.truncated:
        density = notation.over(distribution.kernel, distribution.normaliser)
        return fill(density, {distribution.variable: at})
    return notation.Pdf(Str(distribution.family.name), at, *distribution.parameters)

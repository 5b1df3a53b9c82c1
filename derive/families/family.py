"""What a distribution family is: parameters, a support, a kernel and the kernel's normaliser.

A family's formulas are plain functions whose first argument `m` is a mathematics namespace. SymPy
stands behind it in a derivation and mpmath in a check, so each density is written once and this
package imports neither library.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol


class Maths(Protocol):
    """What a formula may use beside `+ - * / **`. On matrices `*` is the matrix product."""

    @property
    def pi(self) -> Any: ...
    @property
    def inf(self) -> Any: ...
    def exp(self, x: Any) -> Any: ...
    def log(self, x: Any) -> Any: ...
    def sqrt(self, x: Any) -> Any: ...
    def abs(self, x: Any) -> Any: ...
    def max(self, x: Any, y: Any) -> Any: ...
    def min(self, x: Any, y: Any) -> Any: ...
    def cos(self, x: Any) -> Any: ...
    def gamma(self, x: Any) -> Any: ...
    def beta(self, a: Any, b: Any) -> Any: ...
    def binomial(self, n: Any, k: Any) -> Any: ...
    def factorial(self, n: Any) -> Any: ...
    def besseli(self, order: Any, x: Any) -> Any: ...
    def multigamma(self, x: Any, dimension: Any) -> Any: ...
    def det(self, matrix: Any) -> Any: ...
    def inv(self, matrix: Any) -> Any: ...
    def trace(self, matrix: Any) -> Any: ...
    def transpose(self, matrix: Any) -> Any: ...
    def rows(self, matrix: Any) -> Any:
        """The number of rows of a matrix, or the length of a vector."""

    def entry(self, vector: Any, index: Any) -> Any:
        """A vector's component, counting from 1."""

    def quadratic(self, vector: Any, matrix: Any) -> Any:
        """The number `vector' matrix vector`."""

    def total(self, term: Callable[..., Any], *vectors: Any) -> Any:
        """The sum of `term` over the vectors' corresponding components."""

    def product(self, factor: Callable[..., Any], *vectors: Any) -> Any:
        """The product of `factor` over the vectors' corresponding components."""


class Calculus(Maths, Protocol):
    """What an antiderivative may use as well. A check integrates, and needs none of it."""

    def atan(self, x: Any) -> Any: ...
    def erf(self, x: Any) -> Any: ...
    def lowergamma(self, a: Any, x: Any) -> Any: ...
    def betainc(self, a: Any, b: Any, x: Any) -> Any: ...


class Space(StrEnum):
    """Where a parameter or a variable lives."""

    REAL = "real"
    POSITIVE = "positive"
    PROBABILITY = "probability"
    INTEGER = "integer"
    COUNT = "count"
    VECTOR = "vector"
    POSITIVE_VECTOR = "positive vector"
    COUNT_VECTOR = "count vector"
    SIMPLEX = "simplex"
    MATRIX = "matrix"
    DEFINITE = "positive definite matrix"

    @property
    def scalar(self) -> bool:
        return self in (Space.REAL, Space.POSITIVE, Space.PROBABILITY, Space.INTEGER, Space.COUNT)


@dataclass(frozen=True)
class Parameter:
    """In a model, an argument may be named by `name` or by any of `aliases`."""

    name: str
    space: Space
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Convention:
    """Another way in which books parametrise a family, such as Gamma by scale.

    `canonical(m, *arguments)` gives the family's own parameters. The variable as written is the
    family's variable plus `offset(m, *arguments)`: a Geometric that counts trials has offset 1.
    """

    name: str
    parameters: tuple[Parameter, ...]
    canonical: Callable[..., tuple[Any, ...]]
    offset: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Family:
    """The density is `kernel(m, x, *parameters) / normaliser(m, *parameters)` on the support.

    `support(m, *parameters)` gives the ends of a scalar variable's range. `aliases` are the names
    that authors write, in lower case. `convention` names the family's own parametrisation.
    `valid(m, *parameters)` gives comparisons that tie the parameters together, such as `lo < hi`.
    `total(m, *parameters)` is what the components of a vector of counts add up to.
    `antiderivative(m, x, *parameters)` is the kernel's, on `Calculus`. A family whose
    parameters books disagree on has `ambiguous` set, and a model must then say which it means. The
    variable of a `periodic` family is an angle, which may be observed on any turn.
    """

    name: str
    aliases: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    variable: Space
    kernel: Callable[..., Any]
    normaliser: Callable[..., Any]
    support: Callable[..., tuple[Any, Any]] | None = None
    convention: str = ""
    conventions: tuple[Convention, ...] = ()
    valid: Callable[..., tuple[Any, ...]] | None = None
    total: Callable[..., Any] | None = None
    antiderivative: Callable[..., Any] | None = None
    ambiguous: bool = False
    periodic: bool = False

    @property
    def discrete(self) -> bool:
        return self.variable in (Space.INTEGER, Space.COUNT, Space.COUNT_VECTOR)

    def density(self, m: Maths, x: Any, *parameters: Any) -> Any:
        return self.kernel(m, x, *parameters) / self.normaliser(m, *parameters)

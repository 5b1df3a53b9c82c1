"""Matrix expressions built as they are to be read, and their exact values where there are data."""

from typing import Any

from sympy import (
    QQ,
    Determinant,
    Expr,
    ImmutableMatrix,
    Inverse,
    MatAdd,
    MatMul,
    Mul,
    S,
    Trace,
    Transpose,
)
from sympy.polys.matrices import DomainMatrix
from sympy.polys.matrices.exceptions import DMNonInvertibleMatrixError

from ..algebra import fill, settle
from ..notation import Quadratic, gamma, multigamma
from ..symbolic import MATHS

inverse = MATHS.inv


def product(*factors: Any) -> Any:
    """The product, without identities and with its numbers in front."""
    parts: list[Any] = [p for f in factors for p in (f.args if isinstance(f, MatMul) else (S(f),))]
    matrices = [part for part in parts if part.is_Matrix]
    if any(matrix.is_ZeroMatrix for matrix in matrices):
        return MatMul(*matrices).doit(deep=False)
    scale = Mul(*(part for part in parts if not part.is_Matrix))
    kept = [matrix for matrix in matrices if not matrix.is_Identity] or matrices[:1]
    return kept[0] if scale == 1 and len(kept) == 1 else MatMul(*[scale] * (scale != 1), *kept)


def total(*terms: Any) -> Any:
    kept = [term for term in terms if not term.is_ZeroMatrix] or terms[:1]
    return kept[0] if len(kept) == 1 else MatAdd(*kept)


def difference(first: Any, second: Any) -> Any:
    return total(first, product(-1, second))


def transposed(matrix: Any) -> Any:
    return matrix if matrix.is_Identity else Transpose(matrix)


def determinant(matrix: Any) -> Expr:
    if isinstance(matrix, Inverse):
        return 1 / determinant(matrix.arg)
    return S.One if matrix.is_Identity else Determinant(matrix)


def quadratic(vector: Any, matrix: Any) -> Expr:
    return S.Zero if vector.is_ZeroMatrix else Quadratic(vector, matrix)


def scaled(matrix: Any) -> tuple[Expr, Any]:
    """A covariance as a number times a matrix."""
    if isinstance(matrix, Inverse):
        scale, rest = scaled(matrix.arg)
        return 1 / scale, inverse(rest)
    if isinstance(matrix, MatMul):
        scale, matrices = matrix.as_coeff_matrices()
        return scale, product(*matrices)
    return S.One, matrix


def _gammas(x: Expr, dimension: Any) -> Any:
    """The multivariate Gamma function as a product, where its dimension is known."""
    if not dimension.is_Integer:
        return multigamma(x, dimension)
    factors = (gamma(x - S(j) / 2) for j in range(dimension))
    return Mul(S.Pi ** (dimension * (dimension - 1) / 4), *factors)


class UnknownValueError(Exception):
    """Some name in the expression has no exact rational value."""


class SingularError(Exception):
    """A matrix that is to be inverted has no inverse."""


class Values:
    """Exact values of matrix expressions, from those of their names."""

    def __init__(self, definitions: dict[Any, Any]) -> None:
        self.known: dict[Any, Any] = {}
        self._definitions = definitions

    def give(self, name: Any, entries: Any) -> None:
        """Set a matrix from its rational entries, row by row."""
        flat = [QQ(int(entry.numerator), int(entry.denominator)) for entry in entries]
        self.known[name] = DomainMatrix.from_list_flat(flat, tuple(map(int, name.shape)), QQ)

    def filled(self, expression: Any) -> Any:
        """The expression with numbers for its matrices and named numbers, where all have them."""
        try:
            if expression.is_Matrix:
                return ImmutableMatrix(self._full(expression).to_Matrix())
            names = set(self._definitions.values()) | set(self.known)
            nodes = expression.atoms(Determinant, Trace, Quadratic) | (
                expression.free_symbols & names
            )
            values = {node: QQ.to_sympy(self._of(node)) for node in nodes if not node.is_Matrix}
            return settle(fill(expression, values).replace(multigamma, _gammas))
        except UnknownValueError:
            return expression

    def _full(self, matrix: Any) -> Any:
        value = self._of(matrix)
        if isinstance(value, DomainMatrix):
            return value
        return DomainMatrix.eye(int(matrix.rows), QQ).to_dense() * value

    def _of(self, node: Any) -> Any:
        """A rational, which for a matrix stands for that multiple of the identity, or a matrix."""
        if node not in self.known:
            if node.is_Matrix and not all(S(side).is_Integer for side in node.shape):
                raise UnknownValueError
            self.known[node] = self._compute(node)
        return self.known[node]

    def _compute(self, node: Any) -> Any:
        meaning = next((e for e, name in self._definitions.items() if name == node), None)
        if meaning is not None:
            return self._of(meaning)
        match node:
            case ImmutableMatrix() if all(entry.is_Rational for entry in node.flat()):
                return DomainMatrix.from_Matrix(node).convert_to(QQ).to_dense()
            case MatMul():
                first, *rest = map(self._of, node.args)
                for factor in rest:
                    first = first * factor if isinstance(first, DomainMatrix) else factor * first
                return first
            case MatAdd():
                first, *rest = map(self._full, node.args)
                return sum(rest, first)
            case Transpose():
                return self._full(node.arg).transpose()
            case Inverse():
                try:
                    return self._full(node.arg).inv()
                except DMNonInvertibleMatrixError:
                    raise SingularError from None
            case Determinant():
                return self._full(node.arg).det()
            case Trace():
                return sum(self._full(node.arg).diagonal())
            case Quadratic():
                vector, matrix = node.args
                return self._of(MatMul(Transpose(vector), matrix, vector)).to_list_flat()[0]
        if node.is_Matrix and node.is_Identity:
            return QQ.one
        if node.is_Matrix and node.is_ZeroMatrix:
            return DomainMatrix.zeros(tuple(map(int, node.shape)), QQ).to_dense()
        value = None if node.is_Matrix or node.is_Symbol else self.filled(node)
        if value is None or not value.is_Rational:
            raise UnknownValueError
        return QQ.from_sympy(value)

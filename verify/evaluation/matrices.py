"""Small dense matrices of mpmath numbers.

`mpmath.matrix` keeps its entries in a dictionary and multiplies these sizes several times slower.
A product with one entry is returned as a number, as authors treat it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mpmath import libmp, mp, mpf

from .failures import Misshapen, Undefined

Value = Any
"""A number, a `Matrix`, an `Identity`, or the truth of an event."""
MAX_SIDE = 40


class Matrix:
    __slots__ = ("_inverse", "rows")

    def __init__(self, rows: Iterable[Sequence[Value]]) -> None:
        self.rows = list(rows)
        if not self.rows:
            raise Undefined
        self._inverse: tuple[Matrix | None, Value] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Value]:
        return [entry for row in self.rows for entry in row]

    def transpose(self) -> "Matrix":
        return Matrix(zip(*self.rows, strict=True))

    def map(self, function: Callable[[Value], Value]) -> "Matrix":
        return Matrix([function(entry) for entry in row] for row in self.rows)

    def __add__(self, other: Value) -> "Matrix":
        if isinstance(other, Identity):
            other = other.sized(len(self.rows))
        if not isinstance(other, Matrix):
            if other != 0 and len(self.rows[0]) > 1:
                raise Misshapen
            return self.map(lambda entry: entry + other) if other != 0 else self
        if self.shape != other.shape:
            raise Misshapen
        pairs = zip(self.rows, other.rows, strict=True)
        return Matrix([a + b for a, b in zip(x, y, strict=True)] for x, y in pairs)

    __radd__ = __add__

    def __neg__(self) -> "Matrix":
        return self.map(lambda entry: -entry)

    def __sub__(self, other: Value) -> "Matrix":
        return self + -other

    def __rsub__(self, other: Value) -> "Matrix":
        return -self + other

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Matrix):
            factor = other.scale if isinstance(other, Identity) else other
            return self.map(lambda entry: entry * factor)
        if len(self.rows[0]) != len(other.rows):
            raise Misshapen
        columns = list(zip(*other.rows, strict=True))
        return simplest([[_dot(row, column) for column in columns] for row in self.rows])

    def __rmul__(self, other: Value) -> Value:
        return self * other

    def __truediv__(self, other: Value) -> Value:
        if isinstance(other, Matrix | Identity):
            raise Misshapen
        return self * (1 / other)

    def __rtruediv__(self, other: Value) -> Value:
        raise Misshapen

    def _eliminate(self) -> tuple["Matrix | None", Value]:
        """The inverse and the determinant, by Gauss-Jordan elimination with pivoting."""
        size, columns = self.shape
        if size != columns:
            raise Misshapen
        if self._inverse is None:
            rows = [list(row) for row in self.rows]
            order, determinant = list(range(size)), mpf(1)
            floor = max(map(abs, self.entries)) * mp.eps * 2**30
            for k in range(size):
                best = max(range(k, size), key=lambda i, k=k: abs(rows[i][k]))
                if abs(rows[best][k]) <= floor:
                    self._inverse = None, mpf(0)
                    return self._inverse
                if best != k:
                    rows[k], rows[best], determinant = rows[best], rows[k], -determinant
                    order[k], order[best] = order[best], order[k]
                pivot, rows[k][k] = rows[k][k], mpf(1)
                determinant *= pivot
                top = rows[k] = [entry / pivot for entry in rows[k]]
                for i, row in enumerate(rows):
                    if i != k and (factor := row[k]):
                        row[k] = 0
                        rows[i] = [a - factor * b for a, b in zip(row, top, strict=True)]
            places = [order.index(j) for j in range(size)]
            self._inverse = Matrix([row[j] for j in places] for row in rows), determinant
        return self._inverse

    def determinant(self) -> Value:
        return self._eliminate()[1]

    def inverse(self) -> "Matrix":
        inverse = self._eliminate()[0]
        if inverse is None:
            raise Undefined
        return inverse

    def trace(self) -> Value:
        if self.shape[0] != self.shape[1]:
            raise Misshapen
        return mp.fsum(row[i] for i, row in enumerate(self.rows))

    def power(self, exponent: Value) -> Value:
        if self.shape[0] != self.shape[1] or abs(exponent) > 64:
            raise Misshapen
        if exponent != int(exponent):
            if (self - self.transpose()).largest() > mp.eps * 2**30:
                raise Misshapen
            values, vectors = mp.eigsy(mp.matrix(self.rows))
            if min(values) <= 0:
                raise Undefined
            basis = Matrix(vectors.tolist())
            return basis * diagonal([value**exponent for value in values]) * basis.transpose()
        base = self.inverse() if exponent < 0 else self
        result = base if exponent else Identity(mpf(1))
        for _ in range(int(abs(exponent)) - 1):
            result = result * base
        return result

    def cholesky(self) -> "Matrix":
        try:
            return Matrix(mp.cholesky(mp.matrix(self.rows), tol=0).tolist())
        except (ValueError, ZeroDivisionError):
            raise Undefined from None

    def largest(self) -> Value:
        return max(map(abs, self.entries))


class Identity:
    """A multiple of an identity matrix that takes its size from what it meets."""

    __slots__ = ("scale",)

    def __init__(self, scale: Value) -> None:
        self.scale = scale

    def sized(self, size: int) -> Matrix:
        return diagonal([self.scale] * size)

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Matrix):
            return other + self
        return Identity(self.scale + (other.scale if isinstance(other, Identity) else other))

    __radd__ = __add__

    def __neg__(self) -> "Identity":
        return Identity(-self.scale)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, Matrix):
            return other * self.scale
        return Identity(self.scale * (other.scale if isinstance(other, Identity) else other))

    __rmul__ = __mul__

    def __truediv__(self, other: Value) -> "Identity":
        return Identity(self.scale / number(other))

    def __rtruediv__(self, other: Value) -> Value:
        raise Misshapen


def _dot(row: Sequence[Value], column: Sequence[Value]) -> Value:
    try:
        terms = [libmp.mpf_mul(a._mpf_, b._mpf_) for a, b in zip(row, column, strict=True)]
    except AttributeError:
        return mp.fdot(row, column)
    return mp.make_mpf(libmp.mpf_sum(terms, mp.prec, "n"))


def simplest(rows: Sequence[Sequence[Value]]) -> Value:
    return rows[0][0] if len(rows) == 1 == len(rows[0]) else Matrix(rows)


def column(entries: Iterable[Value]) -> Matrix:
    return Matrix([entry] for entry in entries)


def diagonal(entries: Sequence[Value]) -> Matrix:
    size = range(len(entries))
    return Matrix([entries[i] if i == j else mp.zero for j in size] for i in size)


def as_matrix(value: Value) -> Matrix:
    if isinstance(value, Identity):
        raise Misshapen
    return value if isinstance(value, Matrix) else Matrix([[value]])


def number(value: Value) -> Value:
    if isinstance(value, Matrix | Identity):
        raise Misshapen
    return value


def transpose(value: Value) -> Value:
    return value.transpose() if isinstance(value, Matrix) else value


def from_blocks(blocks: list[list[Value]]) -> Value:
    """A matrix written out in numbers or in blocks, where a bare 0 or I takes the size left."""
    if len({len(row) for row in blocks}) != 1 or not blocks[0]:
        raise Misshapen

    def extent(cells: Iterable[Value], axis: int) -> int:
        return next((cell.shape[axis] for cell in cells if isinstance(cell, Matrix)), 1)

    widths = [extent(cells, 1) for cells in zip(*blocks, strict=True)]
    rows: list[list[Value]] = []
    for cells in blocks:
        height = extent(cells, 0)
        parts = []
        for cell, width in zip(cells, widths, strict=True):
            blank = Matrix([mp.zero] * width for _ in range(height))
            parts.append(as_matrix(cell) if height == width == 1 else blank + cell)
        rows += [[entry for part in parts for entry in part.rows[i]] for i in range(height)]
    return simplest(rows)


def kronecker(left: Value, right: Value) -> Value:
    a, b = as_matrix(left), as_matrix(right)
    if max(a.shape) * max(b.shape) > MAX_SIDE:
        raise Misshapen
    return simplest([[x * y for x in top for y in low] for top in a.rows for low in b.rows])

"""What each name is, from where it stands: a rate is positive, a mean vector has a length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from ..errors import InputError
from ..families.family import Space
from .laws import Mixed, Named, Source, Typed
from .syntax import Call, Name, Operation, Tree, names

IDENTITY = "I"
Length = int | str
"""A number of rows or columns, or a token for one that is not known yet."""
Shape = tuple[Length, Length]

_STRICTNESS = (Space.REAL, Space.POSITIVE, Space.PROBABILITY, Space.INTEGER, Space.COUNT)
_ENTRIES = {
    Space.POSITIVE_VECTOR: Space.POSITIVE,
    Space.SIMPLEX: Space.POSITIVE,
    Space.COUNT_VECTOR: Space.COUNT,
}


def entries(space: Space) -> Space:
    """Where the entries of a vector or a matrix live."""
    return space if space.scalar else _ENTRIES.get(space, Space.REAL)


@dataclass(frozen=True)
class Role:
    space: Space
    shape: Shape | None = None


class Roles:
    """The roles of a model's names, with lengths that must agree joined into one."""

    def __init__(self) -> None:
        self.of: dict[str, Role] = {}
        self.shapes: dict[int, Shape] = {}
        self._same: dict[Length, Length] = {}
        self._tokens = (f"#{number}" for number in count())

    def length(self, length: Length) -> Length:
        while length in self._same:
            length = self._same[length]
        return length

    def join(self, first: Length, second: Length) -> None:
        first, second = self.length(first), self.length(second)
        if isinstance(first, int):
            first, second = second, first
        if first != second:
            if isinstance(first, int):
                raise InputError(f"the lengths {first} and {second} do not agree")
            self._same[first] = second

    def declare(self, name: str, source: Source) -> None:
        """Record a line's own variable."""
        space = source.family.variable if isinstance(source, Named) else Space.REAL
        rows = next(self._tokens)
        columns = {Space.DEFINITE: rows, Space.MATRIX: next(self._tokens)}.get(space, 1)
        self.of[name] = Role(space, None if space.scalar else (rows, columns))

    def read(self, name: str, source: Source) -> None:
        """Record what a line asks of the names on its right side."""
        if isinstance(source, Mixed):
            for weight, part in source.parts:
                self._scalar(weight, Space.PROBABILITY)
                self.read(name, part)
            return
        for bound in source.bounds:
            self._scalar(bound, Space.REAL)
        if isinstance(source, Typed):
            self._scalar(source.kernel, Space.REAL)
            return
        rows, columns = self.of[name].shape or (next(self._tokens), 1)
        for parameter, tree in source.arguments:
            side = columns if parameter.name == "columns" else rows
            if parameter.space.scalar:
                self._scalar(tree, parameter.space)
            elif parameter.space is Space.DEFINITE:
                self._matrix(tree, Space.DEFINITE, (side, side))
            else:
                self._matrix(tree, parameter.space, (rows, columns))

    def measure(self, data: Mapping[str, Sequence[object]], sample: str | None) -> None:
        """Take lengths from the numbers of values given, which fill a matrix row by row."""
        shaped = [(n, r.shape) for n, r in self.of.items() if r.shape and n in data and n != sample]
        for name, shape in sorted(
            shaped, key=lambda item: (item[1][1] != 1, item[1][0] != item[1][1])
        ):
            rows, columns, total = self.length(shape[0]), self.length(shape[1]), len(data[name])
            if isinstance(columns, int):
                rows, columns = columns, rows
            if rows == columns and isinstance(rows, str):
                self.join(rows, next(side for side in count(1) if side * side >= total))
                rows = self.length(rows)
            if not isinstance(rows, int):
                raise InputError(f"the number of rows of {name} is not known; give the data too")
            columns = self.length(columns)
            if total % rows or (isinstance(columns, int) and rows * columns != total):
                raise InputError(f"{total} values do not fill {name}")
            self.join(columns, total // rows)

    def _scalar(self, tree: Tree, space: Space) -> None:
        signed = Space.POSITIVE if space in (Space.POSITIVE, Space.PROBABILITY) else space
        match tree:
            case Name(name, index):
                known = self.of.setdefault(name, Role(space))
                if known.shape and not (index or "").isdigit():
                    raise InputError(f"{name} is a vector or a matrix where a number belongs")
                if not known.shape:
                    self.of[name] = Role(max(known.space, space, key=_STRICTNESS.index))
            case Operation("[", _):
                raise InputError("a vector stands where a number belongs")
            case Operation("^", (base, exponent)):
                whole = isinstance(exponent, Fraction) and exponent.denominator == 1
                shifted = isinstance(base, Operation) and base.sign == "+"
                self._scalar(base, Space.REAL if shifted else signed if whole else Space.POSITIVE)
                self._scalar(exponent, Space.POSITIVE if isinstance(exponent, Name) else Space.REAL)
            case Operation(sign, operands):
                for operand in operands:
                    self._scalar(operand, Space.POSITIVE if sign == "/" else signed)
            case Call(name, arguments):
                for argument in arguments:
                    positive = name in ("log", "ln", "sqrt", "gamma") and isinstance(argument, Name)
                    self._scalar(argument, Space.POSITIVE if positive else Space.REAL)

    def _matrix(self, tree: Tree, space: Space, shape: Shape) -> None:
        self.shapes[id(tree)] = shape
        match tree:
            case Fraction() if tree == 0:
                pass
            case Name(name, None) if name == IDENTITY and name not in self.of:
                self.join(*shape)
            case Name(name, None) if name != "oo":
                known = self.of.setdefault(name, Role(space, shape))
                if known.shape is None:
                    raise InputError(f"{name} is a number where a {space} belongs")
                for old, new in zip(known.shape, shape, strict=True):
                    self.join(old, new)
            case Operation("[", items):
                self.join(shape[0], len(items))
                for item in items:
                    row = (
                        item.operands
                        if isinstance(item, Operation) and item.sign == "["
                        else (item,)
                    )
                    self.join(shape[1], len(row))
                    for entry in row:
                        self._scalar(entry, entries(space))
            case Operation("+" | "-", operands):
                for operand in operands:
                    self._matrix(operand, space, shape)
            case Operation("'", (operand,)) | Call("transpose", (operand,)):
                self._matrix(operand, space, (shape[1], shape[0]))
            case Call("inv", (operand,)) | Operation("^", (operand, Operation("-", (1,)))):
                self.join(*shape)
                self._matrix(operand, space, shape)
            case Operation("*", factors):
                self._product(factors, space, shape)
            case _:
                raise InputError(f"expected a {space}")

    def _product(self, factors: tuple[Tree, ...], space: Space, shape: Shape) -> None:
        """Of new names, the one before a vector is a matrix, and otherwise only the last is."""
        open_ = [factor for factor in factors if not self._is_scalar(factor)]
        matrices = [factor for factor in open_ if self._is_matrix(factor)]
        if len(open_) > 1 and matrices == open_[-1:] and space is Space.VECTOR:
            matrices = open_[-2:]
        matrices = matrices or open_[-1:]
        if not matrices:
            raise InputError(f"expected a {space}")
        lengths = [shape[0], *(next(self._tokens) for _ in matrices[1:]), shape[1]]
        for place, factor in enumerate(matrices):
            own = space if len(matrices) == 1 else Space.MATRIX
            self._matrix(factor, own, (lengths[place], lengths[place + 1]))
        for factor in factors:
            if id(factor) not in self.shapes:
                self._scalar(factor, Space.REAL if space is Space.VECTOR else Space.POSITIVE)

    def _is_matrix(self, tree: Tree) -> bool:
        match tree:
            case Operation("[" | "'", _) | Call("inv" | "transpose", _):
                return True
        found = [(node.name, self.of.get(node.name)) for node in names(tree) if not node.index]
        return any(role.shape if role else name == IDENTITY for name, role in found)

    def _is_scalar(self, tree: Tree) -> bool:
        if self._is_matrix(tree):
            return False
        match tree:
            case Operation("/", _) | Operation("^", (_, Fraction())):
                return True
        return all(node.name in self.of for node in names(tree))

"""Syntax trees as SymPy expressions, built node by node and within limits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import Any

import sympy
from sympy import Add, Expr, ImmutableMatrix, MatAdd, MatMul, Mul, Rational, S

from .. import notation
from ..algebra import LARGEST_WORKING_NUMBER, bits, power, settle
from ..errors import InputError
from ..notation import is_written
from .syntax import Call, Name, Operation, Tree

LARGEST_EXPONENT = 10**6
CONSTANTS: dict[str, Expr] = {"oo": S.Infinity, "inf": S.Infinity, "pi": S.Pi, "π": S.Pi}


def _logistic(x: Expr) -> Expr:
    return 1 / (1 + sympy.exp(-x))


def _special(function: Any, x: Expr, shape: Expr) -> Expr:
    if shape.is_nonpositive:
        raise InputError("gamma takes a positive number, and factorial one above -1")
    return settle(function(x))


FUNCTIONS: dict[str, Callable[[Any], Expr]] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "ln": sympy.log,
    "sqrt": lambda x: power(x, S.Half),
    "abs": sympy.Abs,
    "gamma": lambda x: _special(notation.gamma, x, x),
    "factorial": lambda x: _special(notation.factorial, x, x + 1),
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "tanh": sympy.tanh,
    "cosh": sympy.cosh,
    "sinh": sympy.sinh,
    "atan": sympy.atan,
    "erf": sympy.erf,
    "I0": lambda x: sympy.besseli(0, x),
    "Phi": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
    "logit": lambda p: sympy.log(p / (1 - p)),
    "logistic": _logistic,
    "expit": _logistic,
    "invlogit": _logistic,
    "sigmoid": _logistic,
}


def rational(number: Any) -> Expr:
    return Rational(number.numerator, number.denominator)


def extremes(values: Sequence[int | Fraction]) -> tuple[Expr, Expr]:
    """The least and the largest. Integers compare ten times faster than fractions."""
    whole, unit = whole_numbers(values)
    return Rational(min(whole), unit), Rational(max(whole), unit)


def whole_numbers(values: Sequence[int | Fraction]) -> tuple[list[int], int]:
    """The numerators over a common denominator, and that denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    unit = lcm(*{denominator for _, denominator in ratios})
    return [numerator * (unit // denominator) for numerator, denominator in ratios], unit


@dataclass(frozen=True)
class Scope:
    """`values` holds what each name stands for, and `shapes` the shape of each matrix node."""

    values: Mapping[str, Any]
    shapes: Mapping[int, tuple[Expr, Expr]] = field(default_factory=dict)

    def bound(self, tree: Tree) -> Expr:
        """An end of a range, which may be infinite."""
        value = self._build(tree)
        return value if value in (S.Infinity, S.NegativeInfinity) else self.value(tree)

    def value(self, tree: Tree) -> Any:
        value = self._build(tree)
        if value.has(S.Infinity, S.NegativeInfinity):
            raise InputError("oo can only be an end of a range")
        return value

    def _build(self, tree: Tree) -> Any:
        value = self._matrix(tree) if id(tree) in self.shapes else self._scalar(tree)
        if value.has(S.ComplexInfinity, S.NaN, S.ImaginaryUnit) or (
            value.is_Pow and value.base.is_negative and not value.exp.is_integer
        ):
            raise InputError("an expression has no real value, as 1/0 or sqrt(-1) has none")
        if bits(value) > LARGEST_WORKING_NUMBER:
            raise InputError("a number is too large")
        return value

    def _scalar(self, tree: Tree) -> Any:
        match tree:
            case Fraction():
                return rational(tree)
            case Name():
                return self._name(tree)
            case Operation("+", terms):
                return Add(*map(self._build, terms))
            case Operation("*", factors):
                return Mul(*map(self.value, factors))
            case Operation("-", (operand,)):
                return -self._build(operand)
            case Operation("/", (operand,)):
                return 1 / self.value(operand)
            case Operation("^", (base, exponent)):
                return _bounded(power(self.value(base), _bounded(self.value(exponent))), False)
            case Call(name, (argument,), (), ()) if name in FUNCTIONS:
                return FUNCTIONS[name](_bounded(self.value(argument), name not in ("log", "sqrt")))
            case Call(name):
                known = ", ".join(FUNCTIONS)
                raise InputError(f"{name}(...) is not one of the one-argument functions {known}")
        raise InputError("a vector or a matrix stands where a number belongs")

    def _name(self, node: Name) -> Expr:
        if (component := f"{node.name}[{node.index}]") in self.values:
            return self.values[component]
        value = self.values.get(node.name, CONSTANTS.get(node.name))
        if value is None:
            raise InputError(f"{node.name} is not a name of the model")
        if not (node.index or "").isdigit():
            if value.is_Matrix:
                raise InputError(f"{node.name} is a vector or a matrix where a number belongs")
            return value
        place = int(node.index or "")
        if not is_written(value) or not 1 <= place <= len(value):
            raise InputError(f"{node.name} has no component {place}")
        return value[place - 1]

    def _matrix(self, tree: Tree) -> Any:
        match tree:
            case Name(name):
                return self.values.get(name, sympy.Identity(self.shapes[id(tree)][0]))
            case Operation("[", items):
                rows = [
                    i.operands if isinstance(i, Operation) and i.sign == "[" else (i,)
                    for i in items
                ]
                return ImmutableMatrix([[self.value(entry) for entry in row] for row in rows])
            case Operation("+", terms):
                return MatAdd(*map(self.value, terms))
            case Operation("*", factors):
                return MatMul(*map(self.value, factors))
            case Operation("-", (operand,)):
                return MatMul(-1, self.value(operand))
            case Operation("'", (operand,)) | Call("transpose", (operand,)):
                return sympy.Transpose(self.value(operand))
            case Call(_, (operand,)) | Operation(_, (operand, _)):
                matrix = self.value(operand)
                if matrix.is_ZeroMatrix or (is_written(matrix) and matrix.det() == 0):
                    raise InputError("a matrix has no inverse")
                return sympy.Inverse(matrix)
        return sympy.ZeroMatrix(*self.shapes[id(tree)])


def _bounded(value: Expr, as_exponent: bool = True) -> Expr:
    """Refuse numbers such as 9^9^9^9, whose mere size cannot be worked out."""
    held = value.is_number and value.has(notation.Power)
    if held or (as_exponent and value.is_number and abs(value) > LARGEST_EXPONENT):
        raise InputError("a number is too large")
    return value

"""SymPy nodes for what a textbook writes and SymPy would rewrite on sight or cannot hold.

Each stays as it was built. Those with a value give ordinary SymPy from `doit()`, and those that
stand for a number answer `evalf()` without multiplying anything out.
"""

from typing import Any

import sympy
from sympy import Add, Basic, Expr, Function, MatrixExpr, Mul, Pow, S, Tuple
from sympy.core.symbol import Str


class _Held:
    """Keeps a special function of numbers from being evaluated: Γ(241946) has a million digits."""

    @classmethod
    def eval(cls, *_: Any, **__: Any) -> Any:
        return None

    def doit(self: Any, **hints: Any) -> Expr:
        ordinary = type(self).__bases__[-1]
        return ordinary(*(argument.doit(**hints) for argument in self.args))


# SymPy finds a function's numerical counterpart and its printed form by the class's name.
class gamma(_Held, sympy.gamma):
    """The Gamma function."""


class beta(_Held, sympy.beta):
    """The Beta function."""


class binomial(_Held, sympy.binomial):
    """The binomial coefficient."""


class factorial(_Held, sympy.factorial):
    """The factorial."""


class lowergamma(_Held, sympy.lowergamma):
    """The lower incomplete Gamma function of a shape and an upper limit."""


class betainc(_Held, sympy.betainc):
    """The incomplete Beta function of two shapes, a lower limit and an upper limit."""

    @property
    def is_number(self) -> Any:
        """No, or SymPy would evaluate it to find a sign, and with large shapes that fails."""
        return False


class _Layout(Function):
    """Arithmetic that is shown as it was written."""

    operation: Any

    def doit(self, **hints: Any) -> Expr:
        return self.operation(*(a.doit(**hints) for a in self.args), evaluate=True)

    def _eval_evalf(self, prec: int) -> Any:
        return self.operation(*self.args, evaluate=False)._evalf(prec) if self.is_number else None


class Times(_Layout):
    """A product whose factors keep their order and stay apart."""

    operation = Mul


class Plus(_Layout):
    """A sum whose terms keep their order and stay apart."""

    operation = Add


def _divide(top: Any, bottom: Any, evaluate: bool) -> Expr:
    return Mul(top, Pow(bottom, -1, evaluate=evaluate), evaluate=evaluate)


class Over(_Layout):
    """A fraction in which nothing cancels."""

    operation = staticmethod(_divide)


class Power(_Layout):
    """A power that is not multiplied out, such as (9/2)^1000002."""

    operation = Pow

    def _eval_is_extended_positive(self) -> bool | None:
        return True if self.args[0].is_positive else None


class multigamma(Function):
    """The multivariate Gamma function of an argument and a dimension."""

    def _eval_is_extended_positive(self) -> bool:
        return True


class Bound(sympy.Symbol):
    """The variable of an integral or a sum. It never equals a model's symbol of the same name."""

    __slots__ = ()


class Quadratic(Expr):
    """`Quadratic(v, M)`: the number v' M v."""

    is_commutative = True


class Definite(Basic):
    """The condition that a matrix is symmetric and positive definite."""


class SampleSum(MatrixExpr):
    """`SampleSum(term, i, n)`: the sum of a vector or a matrix over a sample."""

    @property
    def shape(self) -> Any:
        term: Any = self.args[0]
        return term.shape

    def doit(self, **_: Any) -> "SampleSum":
        return self


class Pdf(Expr):
    """A family's density: `Pdf(Str("Beta"), theta, a, b)` prints as Beta(θ | a, b)."""

    is_commutative = True


class ArgMax(Expr):
    """`ArgMax(function, variable, low, high)`: where the function is highest in the range."""

    is_commutative = True

    @property
    def free_symbols(self) -> set[Any]:
        return super().free_symbols - {self.args[1]}


class Extreme(Expr):
    """`Extreme(Str("max"), x[i], i, n)`: the largest, or with "min" the least, of n terms."""

    is_commutative = True

    @property
    def free_symbols(self) -> set[Any]:
        return super().free_symbols - {self.args[2]}


class Label(Expr):
    """The name of a result, such as E[θ | k]. It is printed and never evaluated.

    `Label(Str(kind), Tuple(*of), Tuple(*given))`, with a kind from `printing.labels`.
    """

    is_commutative = True


def is_written(matrix: Any) -> bool:
    """Whether this is a vector or a matrix that is written out entry by entry."""
    return isinstance(matrix, sympy.ImmutableMatrix)


def label(kind: str, *of: Any, given: tuple[Any, ...] = ()) -> Label:
    return Label(Str(kind), Tuple(*of), Tuple(*given))


def times(*factors: Any) -> Any:
    """The factors side by side, without those that are 1."""
    flat: list[Any] = [
        g for f in factors for g in (f.args if isinstance(f, Times) else (f,)) if g != 1
    ]
    return Times(*flat) if len(flat) > 1 else Mul(*flat)


def plus(*terms: Any) -> Any:
    """The terms in this order, without those that are 0."""
    kept = [term for term in terms if term != 0]
    return Plus(*kept) if len(kept) > 1 else Add(*kept)


def over(top: Any, bottom: Any) -> Any:
    return S(top) if bottom == 1 else Over(top, bottom)


def flatten(expression: Any) -> Any:
    """The expression with `Times`, `Plus` and `Over` as ordinary arithmetic."""
    return expression.replace(
        lambda node: isinstance(node, Times | Plus | Over),
        lambda node: node.operation(*node.args, evaluate=True),
    )

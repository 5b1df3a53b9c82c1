"""What LaTeX and plain text share: which brackets, which order, what goes under the bar."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import sympy
from sympy import Add, Mul, Pow, Rational, S
from sympy.core.symbol import Str

from ..algebra import factors_of, terms_of
from ..derivation import Definition, Distribution, Law, Line
from ..notation import Definite, Label, Over, Plus, Power, Quadratic, Times, times
from .labels import LABELS
from .order import factor_key, is_negative, terms


class Binding(IntEnum):
    """How tightly a printed expression holds together."""

    SUM = 1
    OPEN = 2
    FRACTION = 3
    PRODUCT = 4
    POWER = 5
    ATOM = 6


Printed = tuple[str, Binding]


class Printer(ABC):
    """Walks an expression. A subclass supplies the spelling."""

    column: int
    """Which of a label's spellings is used."""
    signs: dict[str, str]
    """The spelling of relations and other punctuation."""

    def show(self, item: Any) -> str:
        match item:
            case Law():
                return self._law(self.show(item.subject), item.distribution)
            case Line():
                return self._law(self.show(item.distribution.variable), item.distribution)
            case Distribution():
                return self._distribution(item)
            case Definition():
                return f"{self.show(item.symbol)} = {self.show(item.expression)}"
            case Definite():
                return f"{self.show(item.args[0])} {self.signs['definite']}"
            case _ if getattr(item, "is_Relational", False):
                return f"{self.show(item.lhs)} {self.signs[item.rel_op]} {self.show(item.rhs)}"
        return self.walk(S(item))[0]

    def listed(self, items: Iterable[Any]) -> str:
        return ", ".join(map(self.show, items))

    def within(self, node: Any, binding: Binding) -> str:
        """The node, in brackets unless it holds together at least this tightly."""
        shown, own = self.walk(node)
        return shown if own >= binding else self.brackets(shown)

    def walk(self, node: Any) -> Printed:
        node = _sign_outside(node)
        match node:
            case Str():
                return node.name, Binding.ATOM
            case sympy.Symbol() | sympy.MatrixSymbol():
                return self.symbol(node.name), Binding.ATOM
            case sympy.Indexed():
                return self.symbol(f"{node.base}[{self.listed(node.indices)}]"), Binding.ATOM
            case sympy.Integer() if node >= 0:
                return str(node), Binding.ATOM
            case sympy.ImmutableMatrix():
                name = _whole(node)
                return self.symbol(name) if name else self.matrix(node), Binding.ATOM
            case Plus() | Add():
                return self._sum(node)
            case _ if node is S.NegativeInfinity or (
                isinstance(node, Rational | Mul | Times) and is_negative(node)
            ):
                return "-" + self.within(_negated(node), Binding.OPEN), Binding.SUM
            case sympy.MatMul():
                scale, matrices = node.as_coeff_matrices()
                return self.product([*([scale] if scale != 1 else []), *matrices], apart=False)
            case Times():
                return self.product(list(node.args), apart=True)
            case Over():
                return self.fraction([node.args[0]], [node.args[1]])
            case Rational() | Mul() | Pow() | Power():
                return self._quotient(node)
            case Quadratic():
                vector, matrix = node.args
                middle = [] if isinstance(matrix, sympy.Identity) else [matrix]
                return self.product([sympy.Transpose(vector), *middle, vector], apart=False)
            case Label():
                return self._label(node), Binding.ATOM
        return self.other(node)

    def _sum(self, node: Any) -> Printed:
        if (
            type(node) is Add
            and len(denominators := {t.as_coeff_Mul()[0].q for t in terms_of(node)}) == 1
        ):
            (common,) = denominators
            factors = (factor for term in node.args for factor in factors_of(term))
            plain = all(_reciprocal(factor) is None for factor in factors)
            if common > 1 and plain and not all(map(is_negative, node.args)):
                return self.fraction([node * common], [S(common)])
        first, *rest = map(_sign_outside, terms(node))
        shown = self.show(first)
        for term in rest:
            negative = is_negative(term)
            shown += " - " if negative else " + "
            shown += self.within(_negated(term) if negative else term, Binding.OPEN)
        return shown, Binding.SUM

    def _quotient(self, node: Any) -> Printed:
        top, bottom = [], []
        for factor in _unrationalised(_two_pi(list(factors_of(node)))):
            if factor.is_Rational:
                top += [S(factor.p)] * (factor.p != 1)
                bottom += [S(factor.q)] * (factor.q != 1)
            elif (under := _reciprocal(factor)) is not None:
                bottom.append(under)
            else:
                top.append(factor)
        top, bottom = _rooted(top), _rooted(bottom)
        if bottom:
            return self.fraction(top or [S.One], bottom)
        if len(top) > 1:
            return self.product(top, apart=False)
        return self.power(*top[0].args)

    def _label(self, node: Any) -> str:
        kind, of, given = node.args
        inside = self.listed(of) + (f" {self.signs['|']} {self.listed(given)}" if given else "")
        return LABELS[kind.name][self.column].replace("@", inside)

    def _law(self, subject: str, distribution: Distribution) -> str:
        return f"{subject} {self.signs['~']} {self._distribution(distribution)}"

    def _distribution(self, distribution: Distribution) -> str:
        ends = distribution.support or ()
        if distribution.components:
            shown = " + ".join(
                self.within(weight, Binding.FRACTION) + self.signs["*"] + self._distribution(part)
                for weight, part in distribution.components
            )
        elif distribution.family:
            shown = self.family(distribution.family, distribution.parameters)
        else:
            return self.call(
                "Mass" if distribution.discrete else "Density",
                self.listed((distribution.kernel, *ends)),
            )
        if distribution.truncated:
            return f"{shown}{self.signs['T']}[{self.listed(ends)}]"
        return shown

    @abstractmethod
    def brackets(self, inside: str) -> str: ...
    @abstractmethod
    def symbol(self, name: str) -> str: ...
    @abstractmethod
    def call(self, name: str, inside: str) -> str: ...
    @abstractmethod
    def family(self, family: Any, parameters: tuple[Any, ...]) -> str: ...
    @abstractmethod
    def matrix(self, matrix: Any) -> str: ...
    @abstractmethod
    def product(self, factors: list[Any], apart: bool) -> Printed: ...
    @abstractmethod
    def fraction(self, top: list[Any], bottom: list[Any]) -> Printed: ...
    @abstractmethod
    def power(self, base: Any, exponent: Any) -> Printed: ...
    @abstractmethod
    def other(self, node: Any) -> Printed:
        """Constants, functions and operators."""


def _negated(term: Any) -> Any:
    if isinstance(term, Times):
        first = _negated(term.args[0])
        return times(first, *term.args[1:])
    if term.is_Matrix:
        scale, matrices = term.as_coeff_matrices()
        factors = [*([-scale] if scale != -1 else []), *matrices]
        return sympy.MatMul(*factors) if len(factors) > 1 else factors[0]
    return -term


def _reciprocal(factor: Any) -> Any:
    """What goes under the bar, if this factor does. A kernel's `x^(-a - 1)` stays above it."""
    if factor.func not in (Pow, Power):
        return None
    base, exponent = factor.args
    if not all(map(is_negative, terms_of(exponent))) or (exponent.is_Add and base.is_Symbol):
        return None
    return base if exponent == -1 else Power(base, -exponent)


def _two_pi(factors: list[Any]) -> list[Any]:
    """SymPy parts (2 pi)^e into powers of 2 and of pi, and a textbook does not."""
    raised = {f.args[0]: f for f in factors if f.func in (Pow, Power)}
    two, pi = raised.get(S(2)), raised.get(S.Pi)
    if two is None or pi is None or abs(pi.args[1]) == S.Half:
        return factors
    spare = two.args[1] - pi.args[1]
    if not spare.is_Integer or abs(spare) > 8:
        return factors
    number = Mul(2**spare, *(factor for factor in factors if factor.is_Rational))
    rest = [factor for factor in factors if not factor.is_Rational and factor not in (two, pi)]
    return [number, Power(2 * S.Pi, pi.args[1]), *rest]


def _sign_outside(node: Any) -> Any:
    """`-(a + b)/x` for `(-a - b)/x`."""
    for factor in node.args if type(node) is Mul else ():
        if type(factor) is Add and all(map(is_negative, factor.args)):
            number, rest = (node / factor).as_coeff_Mul()
            if rest != 1:
                return Mul(-number, -factor, rest)
    return node


def _unrationalised(factors: list[Any]) -> list[Any]:
    """SymPy writes 1/sqrt(2) as sqrt(2)/2, and a textbook does not."""
    for place, factor in enumerate(factors):
        root = factor.is_Pow and factor.exp == S.Half and factor.base.is_Integer
        if root and factors[0].is_Rational and factors[0].q % factor.base == 0:
            factors[0], factors[place] = factors[0] * factor.base, Power(factor.base, -S.Half)
    return factors


def _rooted(factors: list[Any]) -> list[Any]:
    """The factors in order, with their square roots under one sign."""
    roots = [f for f in factors if f.func in (Pow, Power) and f.args[1] == S.Half]
    rest = sorted((factor for factor in factors if factor not in roots), key=factor_key)
    if not roots:
        return rest
    bases = sorted((root.args[0] for root in roots), key=factor_key)
    root = Power(Mul(*bases, evaluate=False), S.Half)
    before = [factor for factor in rest if factor_key(factor)[0] < 5]
    return [*before, root, *rest[len(before) :]]


def _whole(vector: Any) -> str | None:
    """The name of a vector whose entries are its own components `name[1]`, `name[2]`, ..."""
    name = str(vector[0]).partition("[")[0] if vector[0].is_Symbol else None
    named = all(e.is_Symbol and e.name == f"{name}[{j}]" for j, e in enumerate(vector, 1))
    return name if named else None

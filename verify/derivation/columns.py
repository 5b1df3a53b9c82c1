"""Sums and products over long columns of data, a whole column at a time in gmpy2."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import repeat
from math import prod
from typing import Any

import gmpy2
from mpmath import mp, mpf
from sympy import Basic, Indexed, exp, log

from ...derive.derivation import Number
from ...derive.notation import flatten
from ..numerics.estimate import Real, real
from .work import Work

Scalar = Callable[[Any], Real]
Fold = Callable[[Any, int, int], Real]

_gmp: Any = gmpy2
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": operator.add,
    "Mul": operator.mul,
    "Pow": operator.pow,
    "Power": operator.pow,
    "Abs": abs,
    "factorial": lambda x: _gmp.gamma(x + 1),
    **{name: getattr(_gmp, name) for name in ("exp", "log", "gamma", "sin", "cos", "erf")},
}


class Columns:
    def __init__(self, data: Mapping[str, Sequence[Number]], work: Work) -> None:
        self.data, self.work = data, work
        self._rows = cache(self._distinct)

    def rows(self, names: Iterable[str]) -> int:
        """How many terms a fold over these columns has to evaluate."""
        columns = [self.data[name] for name in names]
        if columns and all(map(_is_whole, columns)):
            return len(set(zip(*columns, strict=True)))
        return max(map(len, columns), default=0)

    def fold(
        self, kind: str, term: Any, index: Basic, scalar: Callable[[Any], Scalar]
    ) -> Fold | None:
        """None if the term needs more than arithmetic on columns, and must go row by row."""
        term = flatten(term)
        cells = sorted(term.atoms(Indexed), key=str)
        if not cells or any(c.indices != (index,) or str(c.base) not in self.data for c in cells):
            return None
        if kind == "Product" and (split := self._split(term, index, scalar)):
            return split
        if kind == "Sum" and isinstance(term, log):
            product = self.fold("Product", term.args[0], index, scalar)
            return product and (lambda *given: real(mp.log(product(*given))))
        size = 0

        def build(node: Any) -> Callable[[Any, list[Any]], Iterable[Any]]:
            nonlocal size
            if node in cells:
                place = cells.index(node)
                return lambda _, columns: columns[place]
            if not node.has(index):
                constant = scalar(node)
                whole = int(node) if node.is_Integer else None
                return lambda values, _: repeat(whole or _to_gmp(constant(values)))
            operation = _OPERATIONS[type(node).__name__]
            parts = [build(argument) for argument in node.args]
            size += len(parts) - 1 if node.is_Add or node.is_Mul else 5
            if len(parts) == 1:
                return lambda *given: map(operation, parts[0](*given))
            return lambda *given: reduce(
                lambda a, b: map(operation, a, b), (part(*given) for part in parts)
            )

        try:
            terms = build(term)
        except KeyError:
            return None

        def fold(values: Any, start: int, stop: int) -> Real:
            columns, counts = self._rows(tuple(str(cell.base) for cell in cells), start, stop)
            self.work.spend(len(columns[0]) * size // 20)
            with _gmp.context(precision=mp.prec + 24):
                found = terms(values, columns)
                if kind == "Sum":
                    return _from_gmp(sum(map(operator.mul, found, counts) if counts else found))
                if kind == "Product":
                    return _from_gmp(prod(map(operator.pow, found, counts) if counts else found))
                return _from_gmp(max(found) if kind == "max" else min(found))

        return fold

    def _split(self, term: Any, index: Basic, scalar: Callable[[Any], Scalar]) -> Fold | None:
        """Take exponentials and fixed powers out of a product, for speed and against underflow."""
        if isinstance(term, exp):
            total = self.fold("Sum", term.exp, index, scalar)
            return total and (lambda *given: mp.exp(total(*given)))
        if term.is_Pow and not term.exp.has(index) and not term.exp.is_even:
            base, power = self.fold("Product", term.base, index, scalar), scalar(term.exp)
            return base and (lambda values, *ends: base(values, *ends) ** power(values))
        if term.is_Mul and all(factor.has(index) for factor in term.args):
            parts = [self.fold("Product", factor, index, scalar) for factor in term.args]
            if all(parts):
                return lambda *given: mp.fprod(part(*given) for part in parts if part)
        return None

    def _distinct(
        self, names: tuple[str, ...], start: int, stop: int
    ) -> tuple[list[list[Any]], list[int] | None]:
        """The columns. Of whole numbers, only the distinct rows, with how often each occurs."""
        columns: Any = [self.data[name][start - 1 : stop] for name in names]
        counts = None
        if all(map(_is_whole, columns)):
            tally = Counter(zip(*columns, strict=True))
            columns, counts = zip(*tally, strict=True), list(tally.values())
        with _gmp.context(precision=448):
            one = _gmp.mpfr(1)
            return [[one * v.numerator / v.denominator for v in c] for c in columns], counts


def _is_whole(column: Sequence[Number]) -> bool:
    return set(map(type, column)) == {int}


def _to_gmp(value: Real) -> Any:
    sign, mantissa, exponent, _ = value._mpf_
    if abs(exponent) > 2**29 or not mp.isfinite(value):
        raise OverflowError("a number is out of range")
    return _gmp.mpfr(-mantissa if sign else mantissa) * _gmp.exp2(exponent)


def _from_gmp(value: Any) -> Real:
    if not _gmp.is_finite(value):
        raise ValueError("a term of the likelihood is undefined")
    mantissa, exponent = value.as_mantissa_exp()
    return mpf((mantissa, int(exponent)))

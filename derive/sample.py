"""Sums, products and extremes over a sample: exact numbers from data, and otherwise names."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, repeat
from math import prod
from operator import mul
from typing import Any

from sympy import Add, Expr, Indexed, KroneckerDelta, Mul, Poly, Product, Rational, S, Sum, log
from sympy.core.symbol import Str

from .algebra import LONGEST_NUMBER, bits, fill, merge, power, settle, size
from .derivation import Model
from .facts import POSITIVE
from .language.expressions import whole_numbers
from .notation import Extreme
from .notebook import Notebook

MOST_DISTINCT_ROWS = 250
"""Beyond this many, only sums of polynomials are worked out exactly."""
LONGEST_STATISTIC = 24


class Sample:
    def __init__(self, model: Model, book: Notebook) -> None:
        assert model.observed is not None and model.size is not None
        distribution = model.observed.distribution
        self.book, self.size, self.variable = book, model.size, distribution.variable
        self.index = self.variable.args[1]
        parts = (distribution.density, *distribution.parameters, *(distribution.support or ()))
        found = {c for part in parts for c in part.atoms(Indexed) if c.has(self.index)}
        self.columns: list[Any] = [self.variable, *sorted(found - {self.variable}, key=str)]
        self._data = [model.data.get(column.base.name, ()) for column in self.columns]
        self.observed = bool(self._data[0])

    @cached_property
    def _whole(self) -> list[tuple[list[int], int]]:
        return [whole_numbers(values) for values in self._data]

    @cached_property
    def _counts(self) -> Counter[tuple[int, ...]] | None:
        """The distinct rows, unless there are too many."""
        counts: Counter[tuple[int, ...]] = Counter()
        rows = zip(*(values for values, _ in self._whole), strict=True)
        while len(counts) <= MOST_DISTINCT_ROWS and (block := list(islice(rows, 10_000))):
            counts.update(block)
        return counts if len(counts) <= MOST_DISTINCT_ROWS else None

    def rows(self, most: int = MOST_DISTINCT_ROWS) -> list[tuple[dict[Any, Expr], int]] | None:
        """Each distinct row with its count, if there are data and few enough rows."""
        if not self._counts or len(self._counts) > most:
            return None
        units = [unit for _, unit in self._whole]
        return [
            (dict(zip(self.columns, map(Rational, row, units), strict=True)), count)
            for row, count in self._counts.items()
        ]

    def varies(self, expression: Expr) -> bool:
        return expression.has(self.index)

    def total(self, term: Any, *names: str) -> Expr:
        """The sum of the term over the sample."""
        if not self.varies(term):
            return self.size * term
        if self.observed and term.is_polynomial(*self.columns) is True:
            monomials = Poly(term, *self.columns).terms()
            return Add(*(scale * self._power_sum(orders) for orders, scale in monomials))
        if rows := self.rows():
            if isinstance(term, log):
                value = log(self._multiplied(term.args[0], rows))
            else:
                value = Add(*(count * fill(term, row) for row, count in rows))
            if _short(value):
                return value
        if isinstance(term, KroneckerDelta):
            names = tuple(f"{letter}_{min(term.args, key=size)}" for letter in "cnN")
        return self._named(self.over(Sum, term), term, names or ("s", "t", "u", "r"))

    def mean(self, term: Expr, weight: Expr, total: Expr) -> Expr:
        """The weighted mean of the term, where the weights add up to `total`."""
        weighted = weight * term
        if self.observed:
            return self.total(weighted) / total
        name = f"{term.base}_bar" if weight == 1 and isinstance(term, Indexed) else "m"
        return self.book.define(self.over(Sum, weighted) / total, name, "c", real=True)

    def product(self, factor: Expr) -> Expr:
        if not self.varies(factor):
            return power(factor, self.size, LONGEST_NUMBER)
        if (rows := self.rows()) and _short(value := self._multiplied(factor, rows)):
            return value
        return self.book.define(self.over(Product, factor), "h", "g", positive=True)

    def extreme(self, term: Any, largest: bool) -> Expr:
        if self.observed and term == self.variable:
            values, unit = self._whole[0]
            return Rational((max if largest else min)(values), unit)
        terms = [term.xreplace(row) for row, _ in self.rows() or ()]
        if terms and all(value.is_number for value in terms):
            return (max if largest else min)(terms)
        node = Extreme(Str("max" if largest else "min"), term, self.index, self.size)
        return self._named(node, term, ("M", "U") if largest else ("L", "K"))

    def over(self, operator: Any, term: Expr) -> Expr:
        return operator(term, (self.index, 1, self.size))

    def _named(self, definition: Expr, term: Expr, names: tuple[str, ...]) -> Expr:
        signs = self.book.facts.signs(term)
        assumptions = {
            "integer" if term.is_integer or isinstance(term, KroneckerDelta) else "real": True
        }
        if -1 not in signs:
            # Continuous data make a sum of squares or distances zero with probability zero.
            sure = signs == POSITIVE or not (self.observed or "integer" in assumptions)
            assumptions["positive" if sure else "nonnegative"] = True
        return self.book.define(definition, *names, **assumptions)

    def _multiplied(self, factor: Expr, rows: list[tuple[dict[Any, Expr], int]]) -> Expr:
        return merge(Mul(*(power(settle(fill(factor, row)), S(count)) for row, count in rows)))

    def _power_sum(self, orders: tuple[int, ...]) -> Expr:
        """The sum over the rows of each column to its power, in integers."""
        terms: Iterable[int] = repeat(1, len(self._data[0]))
        for (values, _), order in zip(self._whole, orders, strict=True):
            for _ in range(order):
                terms = map(mul, terms, values)
        units = (unit**order for (_, unit), order in zip(self._whole, orders, strict=True))
        return Rational(sum(terms), prod(units))


def _short(value: Expr) -> bool:
    return size(value) <= LONGEST_STATISTIC and bits(value) <= LONGEST_NUMBER // 2

"""Arguments and data must lie where their family allows. What is open becomes a condition."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import Any

from sympy import Add, Dummy, Eq, Expr, Ge, Gt, Indexed, Le, Lt, S

from ..algebra import factorise, fill
from ..calculus.spans import Span
from ..derivation import Number
from ..errors import InputError
from ..facts import Facts, compare
from ..families.family import Space
from ..notation import is_written
from ..printing import text
from .expressions import extremes
from .roles import entries

MOST_PROBES = 250
_NEEDS = {
    Space.POSITIVE: "must be positive",
    Space.PROBABILITY: "must lie between 0 and 1",
    Space.COUNT: "must be a whole number, 0 or more",
    Space.INTEGER: "must be a whole number",
}


def within(value: Expr, space: Space) -> list[Any]:
    """The comparisons that put a number in a space."""
    if space is Space.PROBABILITY:
        return [compare(value, Ge), compare(value, Le if value.is_number else Lt, 1)]
    return {Space.POSITIVE: [compare(value, Gt)], Space.COUNT: [compare(value, Ge)]}.get(space, [])


class Domains:
    """Gathers a model's conditions, line by line."""

    def __init__(self, data: Mapping[str, Sequence[Number]]) -> None:
        self.data = data
        self.conditions: tuple[Any, ...] = ()
        self.spans: list[Span] = []
        self.shares: set[Expr] = set()

    @property
    def facts(self) -> Facts:
        return Facts(self.conditions).given(*(c for span in self.spans for c in span.conditions))

    def argument(self, value: Any, space: Space, subject: str) -> None:
        """Check an argument of a family; `subject` names it in the message."""
        if space.scalar:
            whole = space in (Space.COUNT, Space.INTEGER)
            if whole and not self._is_whole(value):
                raise InputError(f"{subject} {_NEEDS[space]}, but it is {text(value)}")
            for condition in within(value, space):
                self.require(condition, f"{subject} {_NEEDS[space]}", value)
        elif space is Space.DEFINITE and value.is_MatMul:
            scale, matrices = value.as_coeff_matrices()
            self.argument(scale, Space.POSITIVE, f"the factor of {subject}")
            if len(matrices) == 1:
                self.argument(matrices[0], space, subject)
        elif space is Space.DEFINITE and value.is_ZeroMatrix:
            raise InputError(f"{subject} must be positive definite")
        elif entries(space) is not Space.REAL and (
            value.rows == 1 or not (is_written(value) or value.is_symbol)
        ):
            raise InputError(f"{subject} must be a name, or two or more entries in square brackets")
        elif is_written(value) and not set(value) <= self.shares:
            self._explicit(value, space, subject)

    def _is_whole(self, value: Any) -> bool:
        columns = (c for c in value.atoms(Indexed) if c.base.name in self.data)
        whole = (c for c in columns if all(v.denominator == 1 for v in self.data[c.base.name]))
        return bool(value.xreplace({column: Dummy(integer=True) for column in whole}).is_integer)

    def _explicit(self, matrix: Any, space: Space, subject: str) -> None:
        for entry in matrix:
            inner = Space.PROBABILITY if space is Space.SIMPLEX else entries(space)
            self.argument(entry, inner, f"each entry of {subject}")
        if space is Space.SIMPLEX:
            self.total(list(matrix), S.One, subject)
        if space is Space.DEFINITE:
            need = f"{subject} must be symmetric and positive definite"
            if matrix != matrix.T:
                raise InputError(need)
            for order in range(1, matrix.rows + 1):
                self.require(compare(matrix[:order, :order].det(), Gt), need)

    def total(self, parts: Sequence[Expr], wanted: Expr, subject: str) -> None:
        total = factorise(Add(*parts))
        need = f"{subject} must add up to {text(wanted)}"
        if total != wanted:
            need = f"{need}, and not to {text(total)}"
            if total.has(*(span.symbol for span in self.spans)):
                raise InputError(need)
            self.require(compare(total, Eq, wanted), need)

    def require(self, condition: Any, need: str, value: Expr | None = None) -> None:
        """Refuse a condition that fails anywhere in the unknowns' ranges, or else note it.

        `need` begins the message, and `value` is what was found instead.
        """
        decided = condition in (True, False)
        left = (() if condition else None) if decided else self.facts.remaining([condition])
        if left is None:
            raise InputError(need if value is None else f"{need}, but it is {text(value)}")
        if left and not self._probe(condition, need):
            self.conditions += left

    def _probe(self, condition: Any, need: str) -> bool:
        """Try a condition on unknowns and covariates at points of their ranges, if it has any."""
        spans = [span for span in self.spans if condition.has(span.symbol)]
        columns = sorted((c for c in condition.atoms(Indexed) if c.base.name in self.data), key=str)
        names = [span.symbol for span in spans] + columns
        points = [span.points for span in spans]
        points += [list(extremes(self.data[c.base.name])) for c in columns]
        for point in islice(product(*points), MOST_PROBES if names else 0):
            at = dict(zip(names, point, strict=True))
            probe = fill(condition, at)
            if probe.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit):
                continue
            # At the end of an open range a strict comparison may be an equality.
            closed = {Gt: Ge, Lt: Le}.get(type(probe), type(probe)) if spans else type(probe)
            left = self.facts.remaining([compare(probe.lhs, closed, probe.rhs)])
            if left is None:
                place = " and ".join(f"{text(name)} = {text(at[name])}" for name in names)
                raise InputError(f"{need}, which fails at {place}")
            if all(end in (span.low, span.high) for span, end in zip(spans, point, strict=False)):
                self.conditions += tuple(c for c in left if not c.has(*names))
        return bool(names)

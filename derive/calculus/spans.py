"""A variable and the range that it runs over."""

from dataclasses import dataclass, replace
from typing import Any

from sympy import Expr, Integral, Le, Lt, Rational, S, Sum, Symbol

from ..derivation import Distribution
from ..facts import compare
from ..notation import Bound


@dataclass(frozen=True)
class Span:
    symbol: Any
    low: Any
    high: Any
    discrete: bool = False

    @staticmethod
    def of(distribution: Distribution) -> "Span":
        assert distribution.support is not None
        return Span(distribution.variable, *distribution.support, distribution.discrete)

    @property
    def conditions(self) -> tuple[Any, ...]:
        """That the variable is inside the range."""
        relation = Le if self.discrete else Lt
        pairs = ((self.low, self.symbol), (self.symbol, self.high))
        return tuple(
            compare(a, relation, b) for a, b in pairs if not (a.is_infinite or b.is_infinite)
        )

    @property
    def points(self) -> list[Expr]:
        """The finite ends and some points between, plainest first, for trying a condition on."""
        low, high = self.low, self.high
        if not (low.is_infinite or high.is_infinite):
            inner = [low + (high - low) * Rational(j, 7) for j in range(1, 7)]
            return [low, high, *(() if self.discrete else inner)]
        origin = next((end for end in (low, high) if not end.is_infinite), S.Zero)
        sides = [side for side, end in ((1, high), (-1, low)) if end.is_infinite]
        steps = (1, 2, 5, 10**5, *(() if self.discrete else (S.Half,)))
        return [origin, *(origin + side * step for step in steps for side in sides)]

    def depends_on(self, other: "Span") -> bool:
        return self.low.has(other.symbol) or self.high.has(other.symbol)

    def normaliser(self, function: Any) -> Expr:
        """The total in a variable of its own, so that it stays a constant beside the function."""
        taken = {str(symbol) for symbol in self.total(function).atoms(Symbol)}
        name = next(name for name in (*"tuwz", *(f"t_{j}" for j in range(99))) if name not in taken)
        own = replace(self, symbol=Bound(name, **self.symbol.assumptions0))
        return own.total(function.xreplace({self.symbol: own.symbol}))

    def total(self, function: Any) -> Any:
        """The integral or the sum over the range, unevaluated."""
        return (Sum if self.discrete else Integral)(function, (self.symbol, self.low, self.high))

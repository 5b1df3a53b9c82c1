"""Decides whether two values agree to the decimals that the author wrote.

A side that is only a decimal is rounded, or cut off before dots. A decimal inside an expression is
exact, unless it rounds a term of the side before it.
"""

from collections.abc import Callable
from fractions import Fraction

from mpmath import mp, mpf

from ..evaluation.instances import exact
from ..evaluation.matrices import Value
from ..formulas.tree import Node, substitute, walk

_ROUGH_SHARE = 0.02
_NUMBERS = 8


def has_decimals(node: Node) -> bool:
    return any(part.op == "num" and part.args[1] for part in walk(node))


def lone_number(side: Node) -> Node | None:
    """The number that a side consists of, but for a sign or a power of ten."""
    if side.op == "neg":
        return lone_number(side.args[0])
    if side.op == "mul" and len(side.args) == 2 and side.args[1].op == "pow":
        ten = side.args[1].args[0]
        return lone_number(side.args[0]) if ten.op == "num" and ten.args[0] == 10 else None
    return side if side.op == "num" else None


def _half_unit(number: Node) -> Fraction:
    value, places, _ = number.args
    if places is None:
        digits = str(value.numerator)
        places = len(digits.rstrip("0")) - len(digits) if value else 0
    return Fraction(10) ** -places / 2


def _figures(number: Node) -> int:
    return len(str(int(number.args[0] / _half_unit(number) / 2)))


def _decimals(side: Node) -> list[Node]:
    return [part for part in dict.fromkeys(walk(side)) if part.op == "num" and part.args[1]]


class Rounding:
    """`value` evaluates a tree on the instance at hand; `distance` compares two values."""

    def __init__(
        self, value: Callable[[Node], Value], distance: Callable[[Value, Value], Value]
    ) -> None:
        self.value, self.distance = value, distance

    def _slack(self, side: Node, numbers: list[Node]) -> Value:
        """How far a side moves if each number is off by half a unit in its last place."""
        total = mp.zero
        for number in numbers[:_NUMBERS]:
            nudged = Node("num", number.args[0] + _half_unit(number), None, False)
            there = self.value(substitute(side, {number: nudged}))
            total += 0 if there is None else self.distance(self.value(side), there)
        return total

    def _rounds_a_term(self, number: Node, side: Node) -> bool:
        terms = [
            p
            for p in dict.fromkeys(walk(side))
            if p.op in ("div", "fn", "pow", "call", "mul", "add")
        ]
        values = (self.value(term) for term in terms[:40] if term.free <= side.free)
        gaps = (abs(abs(v) - exact(number.args[0])) for v in values if type(v) is mpf)
        return any(1e-20 < gap <= exact(_half_unit(number)) for gap in gaps)

    def margins(self, left: Node, right: Node, rough: bool, computed: bool) -> tuple[Value, Value]:
        """The gap that rounding explains, and the wider one that it might.

        With `computed`, the left side follows another, so its own decimals may be rounded too.
        """
        if lone_number(right) is None and lone_number(left) is not None:
            left, right = right, left
        number = lone_number(right)
        if number is None:
            new = [decimal for decimal in _decimals(right) if decimal not in _decimals(left)]
            sure = self._slack(right, [d for d in new if rough or self._rounds_a_term(d, left)])
            wide = self._slack(right, [d for d in new if _figures(d) > 1])
        elif number.args[1] or rough:
            sure = self._slack(right, [number]) * (2 if number.args[2] else 1)
            inputs = [d for d in _decimals(left) if computed or _figures(d) > 2 or d is left]
            wide = 2 * sure + self._slack(left, inputs)
        else:
            sure = wide = self._slack(left, _decimals(left)) * (
                computed and lone_number(left) is None
            )
            sure = mp.zero
        if rough and type(size := self.value(right)) is mpf:
            wide = max(wide, 3 * sure, abs(size) * _ROUGH_SHARE)
        return sure * 1.0001, wide

"""Where a symbol's numbers lie, from the bounds that the text has stated."""

from dataclasses import dataclass
from fractions import Fraction

from ..formulas import notation as n
from ..formulas.tree import Node, constant
from .facts import Condition
from .shapes import slot


@dataclass(frozen=True)
class Domain:
    """Where a symbol's numbers lie. Without `declared` that is a guess."""

    lower: Fraction | None = None
    upper: Fraction | None = None
    integer: bool = False
    signed: bool = False
    declared: bool = False
    choices: tuple[Fraction, ...] = ()


def bounds(
    symbol: Node, conditions: list[Condition]
) -> tuple[Fraction | None, Fraction | None, set[str]]:
    """The nearest numeric bounds that agree with each other."""
    ends: dict[str, Fraction] = {}
    strict: set[str] = set()
    for fact in conditions:
        sign, left, right = fact.relation.args
        if constant(left) is not None:
            sign, left, right = n.OPPOSITES.get(sign, sign), right, left
        value = constant(right)
        if left.op == "abs" and sign in ("<", r"\le") and value and left.args[0] is symbol:
            ends = {"lower": -value, "upper": value, **ends}
        if left.op == "pow" and value == 0 and constant(left.args[1]) == 2:
            left = left.args[0]
        if value is None or sign not in n.ORDERS or left.op != "sym":
            continue
        member = set(slot(left)[1:]) <= {"*"} and bool(symbol.children)
        end = "upper" if sign in ("<", r"\le") else "lower"
        trial = {end: value, **ends}
        if (left is symbol or member) and end not in ends:
            if trial.get("lower", value - 1) < trial.get("upper", value + 1):
                ends = trial
                strict |= {end} if sign in "<>" else set()
    return ends.get("lower"), ends.get("upper"), strict


def member_bounds(symbol: Node, conditions: list[Condition]) -> list[tuple[str, Node]]:
    """The symbolic bounds, such as `x_i < b`, on every member of a sample."""
    found = []
    for fact in conditions if symbol.children else ():
        sign, left, right = fact.relation.args
        if right.name == symbol.name and right.children:
            sign, left, right = n.OPPOSITES.get(sign, sign), right, left
        general = left.op == "sym" and left.name == symbol.name and slot(left)[1:] == ("*",)
        if (
            general
            and sign in n.ORDERS
            and right.free
            and not any(s.children for s in right.free if "*" in slot(s))
        ):
            found.append(("upper" if sign in ("<", r"\le") else "lower", right))
    return found[:2]

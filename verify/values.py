"""The value of one expression, and points of its domain at which to take it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from mpmath import mp, mpf

from ..derive.errors import InputError
from .checking import formula_document, with_assumptions
from .context.facts import Condition
from .context.scope import Context, Scope
from .evaluation.failures import Budget, OverBudget, Unsupported
from .evaluation.instances import Instance, Key, exact
from .formulas.tree import Node
from .records import Options
from .verdicts.judge import WORK
from .verdicts.survey import Surveyor
from .verdicts.trial import GUARD_DIGITS, Setting, Trial

_POINTS = 24
_NEAR = Fraction(1, 10**6)


class NoValue(ArithmeticError):
    """The expression has no real value at the point."""


def _prepared(formula: Any, assume: Sequence[Any], digits: int) -> tuple[Node, Trial]:
    document = with_assumptions(formula_document(formula), assume)
    context = Context(document, Options(digits), asserted=True)
    entries = [entry for entry in context.outline.entries if not entry.assumed]
    if len(entries) != 1 or entries[0].signs:
        raise InputError(f"'{formula}' is not one expression")
    side = entries[0].statement.sides[0]
    if side.node is None:
        raise InputError(f"in '{formula}': cannot read {side.problem}")
    trial = Trial(Scope(context, entries[0]), digits)
    trial.budget = Budget(32 * WORK, nests=True)
    return side.node, trial


def plain_name(key: Key) -> str:
    """`theta` for `\\theta`, and `x_1` for `x_{1}`."""
    parts = (key,) if isinstance(key, str) else key
    name = "_".join(map(str, parts)).replace(r"\mathrm", "")
    return name.replace("_{{", "_").replace("{", "_").replace("}", "").replace("\\", "")


def evaluate(
    formula: Any, at: Mapping[str, Any], digits: int = 30, assume: Sequence[Any] = ()
) -> Any:
    """An expression's value as an mpmath number, with `at` giving each symbol's by its plain name.

    Raises `NoValue` outside its domain, and `InputError` if it cannot be read or lacks a value.
    """
    node, trial = _prepared(formula, assume, digits)
    with mp.workdps(digits + GUARD_DIGITS):
        given = {name: mp.convert(value) for name, value in at.items()}
    solved: dict[Key, Any] = {}
    try:
        while True:
            result = trial.side(node, {}, Instance(solved=tuple(solved.items())), digits)
            missing = [key for key in result.trace.leaves if key not in solved]
            known = {key: given[plain_name(key)] for key in missing if plain_name(key) in given}
            if not known:
                break
            solved |= known
    except (Unsupported, OverBudget) as refusal:
        raise InputError(f"cannot evaluate '{formula}': {refusal or 'too much work'}") from None
    if missing:
        raise InputError(f"'{formula}' needs a value for {plain_name(missing[0])}")
    if result.value is None:
        raise NoValue(result.problem or f"'{formula}' has no value there")
    return result.value


def sample_points(
    formula: Any | Sequence[Any], assume: Sequence[Any] = (), edges: bool = True
) -> list[dict[str, Any]]:
    """Points across the domain of some expressions' symbols and, with `edges`, next to its ends."""
    formulas = formula if isinstance(formula, list | tuple) else [formula]
    node, trial = _prepared(formulas[0], assume, 15)
    nodes = [node, *(_prepared(other, assume, 15)[0] for other in formulas[1:])]
    assumed = [e for e in trial.scope.context.outline.entries if e.assumed]
    nodes += sorted(
        {
            s
            for entry in assumed
            for side in entry.nodes
            for s in side.free
            if side.op == "sym" and "mathbb" not in s.name and not s.children
        },
        key=repr,
    )
    sides = [
        fact.relation
        for e in assumed
        for fact in trial.scope.facts.of(e)
        if isinstance(fact, Condition)
    ]
    bounds = [relation for relation in sides if not any(s.children for s in relation.free)]
    surveyor, seeds, points = Surveyor(trial), count(), []

    def point(instance: Instance) -> dict[Key, tuple[Node, Any]]:
        traces = [trial.side(part, {}, instance, 15).trace for part in nodes]
        return {key: (symbol, t.leaves[key]) for t in traces for key, symbol in t.symbols.items()}

    try:
        styles = ("usual", "wide", "small", "wide", "large", "simple")
        instances = [surveyor.admissible(Setting(), styles[i % 6], seeds) for i in range(_POINTS)]
        instances = [instance for instance in instances if instance is not None]
        for instance in instances[:2] if edges else ():
            for key, (symbol, _) in point(instance).items():
                domain = trial.scope.domain(symbol)
                steps = (0,) if domain.integer else (_NEAR, 0)
                sides = ((domain.lower, 1), (domain.upper, -1))
                ends = [end + way * step for end, way in sides if end is not None for step in steps]
                ends = [end for end in ends if end or "positive" not in trial.scope.traits(symbol)]
                ends += [Fraction(-1000)] * (domain.lower is None and domain.signed)
                ends += [Fraction(1000)] * (domain.upper is None and not domain.choices)
                moved = (replace(instance, solved=((key, exact(end)),)) for end in ends)
                instances += [i for i in moved if trial.admits({}, i, bounds)]
        for instance in instances:
            values = point(instance)
            points.append(
                {
                    plain_name(key): mpf(float(v))
                    for key, (_, v) in values.items()
                    if type(v) is mpf and key not in trial.scope.habits.indices
                }
            )
    except (Unsupported, OverBudget) as refusal:
        raise InputError(f"cannot evaluate '{formula}': {refusal or 'too much work'}") from None
    return points

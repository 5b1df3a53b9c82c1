"""Moves an instance onto an equation that the text has set up, by solving for one symbol."""

from dataclasses import replace

from mpmath import mp, mpf

from ..evaluation.instances import Instance, Key, exact
from ..evaluation.matrices import Matrix, Value, as_matrix, column
from ..formulas.tree import Node, minus
from .trial import GUARD_DIGITS, Setting, Trial

_STEPS = 24
_TRIED = 3


def solved(trial: Trial, setting: Setting, instance: Instance, digits: int) -> Instance | None:
    """The instance with the setting's equation satisfied, or None if no solution is found."""
    assert setting.equation is not None
    gap = minus(setting.equation.left, setting.equation.right)
    start = trial.side(gap, setting.reading, instance, digits)
    if not isinstance(start.value, mpf | Matrix):
        return None
    count = len(as_matrix(start.value).entries)
    groups: dict[object, list[Key]] = {}
    for key, symbol in start.trace.symbols.items():
        if type(start.trace.leaves[key]) is mpf and not trial.scope.domain(symbol).integer:
            groups.setdefault(symbol.name if count > 1 else key, []).append(key)
    usable = [keys for keys in groups.values() if len(keys) == count]
    usable.sort(key=lambda keys: not start.trace.symbols[keys[0]].name.startswith(r"\hat"))
    for keys in usable[:_TRIED]:
        with mp.workdps(2 * digits + GUARD_DIGITS):
            values = _newton(
                trial, gap, setting, instance, keys, [start.trace.leaves[k] for k in keys], digits
            )
        if values is not None and all(
            _inside(trial, start.trace.symbols[key], value)
            for key, value in zip(keys, values, strict=True)
        ):
            return replace(instance, solved=tuple(zip(keys, values, strict=True)))
    return None


def _inside(trial: Trial, symbol: Node, value: Value) -> bool:
    domain = trial.scope.domain(symbol)
    above = domain.lower is None or value > exact(domain.lower)
    return (
        above and (domain.upper is None or value < exact(domain.upper)) and 1e-9 < abs(value) < 1e9
    )


def _newton(
    trial: Trial,
    gap: Node,
    setting: Setting,
    instance: Instance,
    keys: list[Key],
    start: list[Value],
    digits: int,
) -> list[Value] | None:
    def residual(values: list[Value]) -> list[Value] | None:
        at = replace(instance, solved=tuple(zip(keys, values, strict=True)))
        value = trial.side(gap, setting.reading, at, digits + 10).value
        return None if value is None else as_matrix(value).entries

    values, step = start, mpf(10) ** -(digits // 2 + 5)
    here = residual(values)
    for _ in range(_STEPS):
        slopes = [
            residual([v + step * (i == j) for j, v in enumerate(values)]) for i in range(len(keys))
        ]
        if here is None or None in slopes:
            return None
        rows = [
            [(moved[i] - here[i]) / step for moved in slopes if moved] for i in range(len(keys))
        ]
        try:
            if Matrix(rows).largest() < 1e-12:
                return None
            change = as_matrix(Matrix(rows).inverse() * column(here)).entries
        except ArithmeticError:
            return None
        if max(map(abs, change)) < mpf(10) ** -(digits + 14):
            return values
        for shrink in (1, 2, 4, 16, 64):
            trying = [v - c / shrink for v, c in zip(values, change, strict=True)]
            there = residual(trying)
            if there is not None and max(map(abs, there)) < max(map(abs, here)):
                values, here = trying, there
                break
        else:
            return None
    return None

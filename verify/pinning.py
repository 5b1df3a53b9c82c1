"""A derivation's results as text to keep, and how a later derivation differs from them.

Each result is `$LaTeX$`, which is compared by evaluating it; `≈ digits`, where there is no closed
form; or words. Steps are not pinned, so a better proof of the same results changes nothing.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from ..derive.derivation import Distribution
from ..derive.printing import latex, text
from .answers import options_for
from .compare import equal
from .derivation import Result
from .derivation.checked import CheckedDerivation

_DIGITS = 20
_ABOUT = "≈ "


class _Entry(NamedTuple):
    """`value` is a SymPy expression that holds under `conditions`, or text."""

    label: str
    value: Any
    conditions: tuple[Any, ...] = ()

    @property
    def written(self) -> str:
        return self.value if isinstance(self.value, str) else f"${latex(self.value)}$"


def pin(checked: CheckedDerivation) -> dict[str, str]:
    return {label: entry.written for label, entry in _entries(checked).items()}


def changes(pinned: Mapping[str, str], checked: CheckedDerivation) -> list[str]:
    """A line for each pinned result that is gone or not known to be the same. New ones are fine."""
    entries = _entries(checked)
    return [
        f"{label}: was {before}, is now {entries[label].written if label in entries else 'gone'}"
        for label, before in pinned.items()
        if label not in entries or not _same(before, entries[label], checked)
    ]


def _same(before: str, entry: _Entry, checked: CheckedDerivation) -> bool:
    now = entry.written
    if before == now:
        return True
    if before.startswith(_ABOUT) and now.startswith(_ABOUT):
        old, new = (Decimal(value.removeprefix(_ABOUT)) for value in (before, now))
        return abs(old - new) <= abs(new).scaleb(2 - _DIGITS)
    if not (before.startswith("$") and now.startswith("$")):
        return False
    options = options_for(checked.derivation, entry.value, conditions=entry.conditions)
    return equal(before, now, options).verdict.holds


def _entries(checked: CheckedDerivation) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    for entry in _all(checked):
        label = entry.label
        while label in entries:
            label += "'"
        entries[label] = entry
    return entries


def _all(checked: CheckedDerivation) -> Iterator[_Entry]:
    for definition in checked.derivation.definitions:
        yield _Entry(f"definition of {text(definition.symbol)}", definition.expression)
    for name, summary in checked.posterior.items():
        if summary.distribution:
            yield from _distribution(name, summary.distribution)
        for result in (summary.mean, summary.variance, summary.mode):
            yield from _result(f"{name}, {result.key}", result)
    if checked.evidence:
        yield from _result("evidence", checked.evidence)
    for section in checked.sections:
        for law in section.laws:
            yield from _distribution(f"{section.topic.value}: law", law.distribution)
        for result in section.results:
            label = f"{section.topic.value}: {result.key}" + f" of {result.of}" * bool(result.of)
            yield from _result(label, result)


def _distribution(label: str, distribution: Distribution) -> Iterator[_Entry]:
    if family := distribution.family:
        yield _Entry(f"{label}, family", family.name)
        for parameter, value in zip(family.parameters, distribution.parameters, strict=True):
            yield _Entry(f"{label}, parameter {parameter.name}", value)
    else:
        yield _Entry(f"{label}, density", distribution.density)
    if distribution.support and (distribution.truncated or not family):
        for side, end in zip(("lower", "upper"), distribution.support, strict=True):
            yield _Entry(f"{label}, {side} end", end)


def _result(label: str, result: Result) -> Iterator[_Entry]:
    if result.absent:
        yield _Entry(label, result.absent.value)
    elif result.exact is not None:
        yield _Entry(label, result.exact, result.conditions)
    elif number := result.decimal(_DIGITS):
        yield _Entry(label, number if "[" in number else _ABOUT + number)
    conditions: list[Any] = list(result.conditions)
    for condition in sorted(conditions, key=lambda c: sorted(map(str, c.free_symbols))):
        if hasattr(condition, "gts"):  # An inequality, whichever way round it is written.
            sign = "at least" if "=" in condition.rel_op else "above"
            yield _Entry(f"{label}, needs {sign} 0", condition.gts - condition.lts)
        else:
            yield _Entry(f"{label}, needs", text(condition))

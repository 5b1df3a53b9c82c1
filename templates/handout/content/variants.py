"""Seeded, distinct and friendly numbers for the variants of an exercise, for any model."""

import random
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from sympy import S, Tuple

from ....derive import model_names, parse_number
from ....derive.errors import InputError
from ....derive.vocabulary import Topic
from . import notation
from .case import Case
from .insertion import Values, given_values
from .lesson import Lesson

_FRIENDLY = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 60, 80)
_DRAWS = 16
_LONGEST_SAMPLE = 8

Numbers = dict[str, tuple[int | Fraction, ...]]


def variants(lesson: Lesson) -> Iterator[Case]:
    """Each variant is the draw, of a few, whose answers are shortest. Earlier ones never change."""
    exercises, source = lesson.spec.exercises, lesson.spec.source
    drawer = _Drawer(lesson)
    topics = {Topic.POSTERIOR, *map(Topic, exercises.questions)}
    seen: set[Any] = set()
    found, failures, why = 0, 0, "they repeat"
    while found < exercises.variants:
        if failures > 60:
            message = (
                f"only {found} distinct variants were found, since {why}; "
                "list more values in the exercises' 'choices'"
            )
            raise source.error(message, "exercises")
        draws = [draw for _ in range(_DRAWS) if drawer.key(draw := drawer.draw()) not in seen]
        failures += 1
        if not draws:
            continue
        best = min(draws, key=drawer.effort)
        seen.add(drawer.key(best))
        try:
            case = lesson.case("", lesson.spec.model, best, topics)
        except InputError as error:
            why = str(error)
            continue
        if case.scalars:
            found, failures = found + 1, 0
            yield case


class _Drawer:
    """Draws near the spec's own numbers where it has them, and small numbers where it has none."""

    def __init__(self, lesson: Lesson) -> None:
        self.theory = lesson.theory
        self.model = self.theory.derivation.model
        self.random = random.Random(lesson.spec.exercises.seed)
        typed = set(model_names(lesson.spec.model)) - {"I"}
        self.names = [name for name in notation.free_names(self.model) if name.name in typed]
        self.given = _parsed(lesson, lesson.data, "data")
        self.choices = _parsed(lesson, lesson.spec.exercises.choices, "choices")
        self.answers = [
            result.exact
            for summary in self.theory.posterior.values()
            for result in (summary.mean, summary.variance, summary.mode)
            if result.exact is not None and not result.exact.is_Matrix
        ]
        self.wanted = Tuple(*self.answers).free_symbols
        known = [
            *map(str, self.names),
            *([self.model.observed.name] if self.model.observed else []),
        ]
        for name in self.choices.keys() - known:
            message = f"the model has no free name {name!r}; it has {', '.join(known)}"
            raise lesson.spec.source.error(message, "choices", name)

    def pick(self, options: Sequence[Any]) -> Any:
        """By `random()`, the one method whose sequence Python keeps from version to version."""
        return options[int(self.random.random() * len(options))]

    def draw(self) -> Numbers:
        numbers = dict(self.given)
        for symbol in self.names:
            if symbol.is_Symbol and "[" not in symbol.name:
                options = self.choices.get(symbol.name) or self._near(symbol)
                numbers[symbol.name] = (self.pick(options),)
        if observed := self.model.observed:
            numbers.pop(observed.name, None)
            numbers[observed.name] = self._observations(numbers)
        return numbers

    def _near(self, symbol: Any) -> Sequence[int | Fraction]:
        (value, *_) = self.given.get(symbol.name, (10 if symbol.is_integer else 3,))
        scaled = (step * Fraction(10) ** power for power in range(-3, 7) for step in _FRIENDLY)
        size = max(abs(value), 2) if value == int(value) else abs(value)
        near = sorted(
            {v for v in scaled if size / 3 <= v <= 3 * size and _grain(v) >= _grain(value)}
        )
        near = [v for v in near if v < 1] if 0 < value < 1 else near
        return [-v if value < 0 else v for v in near] or [value]

    def _observations(self, numbers: Numbers) -> tuple[int | Fraction, ...]:
        observed = self.model.observed
        assert observed is not None
        distribution, given = observed.distribution, self.given.get(observed.name, ())
        values = self._values(numbers)
        if distribution.support is None:
            return self._counts(values, given)
        tied = any(len(column) > 1 for column in numbers.values())
        size = len(given) if tied and given else self.pick(range(3, _LONGEST_SAMPLE - 1))
        options = self.choices.get(observed.name) or self._outcomes(values, given)
        return tuple(self.pick(options) for _ in range(size if observed.sample else 1))

    def _outcomes(self, values: Values, given: Sequence[Any]) -> Sequence[int | Fraction]:
        assert self.model.observed is not None
        distribution = self.model.observed.distribution
        low, high = (S(end).xreplace(values) for end in distribution.support or ())
        if low.is_Integer and high.is_Integer and distribution.discrete:
            return range(low + 1, high) if high - low > 3 else range(low, high + 1)
        if len(set(given)) > 1:
            first, last, grain = min(given), max(given), min(map(_grain, given))
        elif low.is_Rational and high.is_Rational:
            grain = Fraction(str((high - low) / 10))
            first, last = Fraction(str(low)) + grain, Fraction(str(high)) - grain
        else:
            first = int(low) + 1 if low.is_Rational else 1
            last, grain = max(first + 8, 2 * int(max(given, default=0))), 1
        while (last - first) / grain > 100:
            grain *= 10
        return [grain * step for step in range(-(-first // grain), last // grain + 1)]

    def _counts(self, values: Values, given: Sequence[Any]) -> tuple[int | Fraction, ...]:
        """A vector of counts is cut from its total; any other vector is the spec's, shuffled."""
        assert self.model.observed is not None
        distribution: Any = self.model.observed.distribution
        total = distribution.parameters[0].xreplace(values)
        size = len(given) or distribution.variable.shape[0]
        if distribution.discrete and total.is_Integer and S(size).is_Integer:
            cuts = sorted(self.pick(range(total + 1)) for _ in range(size - 1))
            return tuple(b - a for a, b in pairwise([0, *cuts, int(total)]))
        return tuple(self.pick(given) for _ in given)

    def _values(self, numbers: Numbers) -> Values:
        return given_values(self.theory.derivation, numbers)

    def key(self, numbers: Numbers) -> Any:
        """Two samples that differ only in order would have the same answers."""
        ordered = self.model.observed is None or not self.model.observed.sample
        return tuple((n, v if ordered else tuple(sorted(v))) for n, v in sorted(numbers.items()))

    def effort(self, numbers: Numbers) -> int:
        """The digits in the answers, with penalties for odd answers and for data all alike."""
        values = self._values(numbers)
        answers = [answer.xreplace(values) for answer in self.answers]
        answers += [value for symbol, value in values.items() if symbol in self.wanted]
        dull = any(len(column) > 1 and len(set(column)) == 1 for column in numbers.values())
        return 20 * dull + sum(len(str(a)) if a.is_Rational and a != 0 else 12 for a in answers)


def _parsed(lesson: Lesson, columns: Any, key: str) -> Numbers:
    try:
        return {n: tuple(parse_number(str(v)) for v in values) for n, values in columns.items()}
    except InputError as error:
        raise lesson.spec.source.error(str(error), key) from None


def _grain(value: int | Fraction) -> int | Fraction:
    """One, or the power of ten that a decimal's last digit counts."""
    exponent = (Decimal(value.numerator) / value.denominator).normalize().as_tuple().exponent
    return Fraction(10) ** max(min(int(exponent), 0), -3)

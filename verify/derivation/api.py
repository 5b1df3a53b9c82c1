"""The function behind `bayesproof derive`."""

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import cache
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

from sympy import Basic

from ...derive import derive_model, parse_expression, parse_model, parse_number
from ...derive.derivation import Number, Request
from ...derive.errors import InputError
from ...derive.printing import text
from ...derive.vocabulary import Topic
from .checked import CheckedDerivation
from .records import DIGITS
from .table import read_columns
from .values import Numbers

_FEWEST_DIGITS = 6


def derive(
    *lines: str | tuple[Any, ...],
    data: Mapping[Any, Any] | PathLike[str] | str | None = None,
    topics: Iterable[Topic | str] | None = None,
    function: Any = None,
    threshold: Any = None,
    alternative: str | Iterable[str | tuple[Any, ...]] = (),
    check: bool = True,
    digits: int = DIGITS,
) -> CheckedDerivation:
    """Derive a model's posterior step by step, and check every step to 50 digits.

    A line is text, such as `"theta ~ Beta(a, b)"`, or SymPy's `(variable, density, low, high)`.
    `data` is a CSV file's path, or gives names a number, a sequence or an array; a float stands
    for the decimal that it prints as. `function` is the f of E[f(θ)] and `threshold` the c of
    P(θ > c), as text or SymPy.
    `alternative` holds the other prior of a Bayes factor. Without `check`, a step is checked only
    when its verdict is asked for. Numbers have 30 digits; `digits` allows fewer where they are
    slow to get, as with two unknowns and no closed form. Bad input raises `InputError`.
    """
    if not _FEWEST_DIGITS <= digits <= DIGITS:
        raise InputError(f"digits is from {_FEWEST_DIGITS} to {DIGITS}, not {digits}")
    written = [_line(line) for line in lines]
    if not written:
        raise InputError("a model needs at least one line, such as 'theta ~ Beta(a, b)'")
    if isinstance(data, PathLike | str):
        columns = read_columns(Path(data), written)
    else:
        given = {} if data is None else data
        columns = {str(name): _column(str(name), values) for name, values in given.items()}
    others = tuple(map(_line, [alternative] if isinstance(alternative, str) else alternative))
    model = parse_model(written, columns)
    request = Request(_topics(topics), _typed(function), _typed(threshold), others)
    derivation = derive_model(model, request)
    f, c = (t and parse_expression(t, model) for t in (request.function, request.threshold))

    @cache
    def rival() -> Numbers:
        other = derive_model(parse_model([*others, written[-1]], columns), Request(frozenset()))
        return Numbers(other, least=digits)

    asked = {Topic.EXPECTATION: function, Topic.TAIL: threshold, Topic.BAYES_FACTOR: others or None}
    for topic, given in asked.items():
        wanted = given is not None and (request.topics is None or topic in request.topics)
        if wanted and not derivation.failure and not derivation.section(topic):
            raise InputError(
                f"{topic.wording[0].lower()}{topic.wording[1:]} does not apply to this model"
            )

    checked = CheckedDerivation(derivation, Numbers(derivation, f, c, rival, digits))
    for step in derivation.steps if check else ():
        checked.check(step)
    return checked


def _typed(item: Any) -> str | None:
    if item is None:
        return None
    return text(item) if isinstance(item, Basic) and not item.is_Float else str(item)


def _line(line: str | tuple[Any, ...]) -> str:
    if isinstance(line, str):
        return line
    if not isinstance(line, tuple) or len(line) != 4:
        raise InputError(f"a line is text or (variable, density, low, high), not {line!r}")
    variable, *arguments = (_typed(part) or "" for part in line)
    return f"{variable} ~ Density({', '.join(arguments)})"


def _topics(topics: Iterable[Topic | str] | None) -> frozenset[Topic] | None:
    if topics is None:
        return None
    keys, wanted = (
        [topic.value for topic in Topic],
        [topics] if isinstance(topics, str) else [*topics],
    )
    for key in wanted:
        if key not in keys:
            near = get_close_matches(key, keys, 1)
            advice = f"did you mean {near[0]!r}?" if near else f"the topics are {', '.join(keys)}"
            raise InputError(f"there is no topic {key!r}; {advice}")
    return frozenset(map(Topic, wanted))


def _column(name: str, values: Any) -> list[Number]:
    """The entries of a number, a sequence or a matrix, row by row."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, str):
        values = values.split(",")
    elif not isinstance(values, Iterable):
        values = [values]
    values = list(values)
    if set(map(type, values)) <= {int, Fraction}:
        return values
    column: list[Number] = []
    for value in values:
        if type(value) is float and isfinite(value):
            ratio = Decimal(repr(value)).as_integer_ratio()
            column.append(ratio[0] if ratio[1] == 1 else Fraction(*ratio))
        elif isinstance(value, numbers.Integral):
            column.append(int(value))
        elif isinstance(value, Iterable) and not isinstance(value, str):
            column += _column(name, value)
        else:
            try:
                column.append(parse_number(str(value)))
            except InputError as error:
                raise InputError(f"value {len(column) + 1} of {name}: {error}") from None
    return column

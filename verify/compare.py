"""Compares two expressions, or a Python function with a formula, for other people's tests."""

import inspect
import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mpmath import mp

from ..derive.errors import InputError
from .checking import check_formula
from .formulas.typed import as_latex
from .records import Claim, Options
from .values import NoValue, evaluate, sample_points

_ROUNDING = 1e-13
"""The relative change of an argument, a few hundred roundings, whose effect is forgiven."""


def equal(left: Any, right: Any, options: Options) -> Claim:
    """The verdict on `left = right`, where each is LaTeX, typed text, SymPy or a number."""
    return _relate(left, "=", right, options)


def proportional(left: Any, right: Any, variables: Sequence[Any], options: Options) -> Claim:
    """The verdict on the ratio of the two not depending on `variables`."""
    names = ", ".join(map(as_latex, variables))
    return _relate(left, rf"\propto_{{{names}}}", right, options)


def _relate(left: Any, sign: str, right: Any, options: Options) -> Claim:
    formula = f"{as_latex(left)} {sign} {as_latex(right)}"
    # The dollars say that this is LaTeX already, though it may have no backslash.
    claims = check_formula(f"${formula}$", options=options)
    if len(claims) != 1:
        raise InputError(f"each side must be one expression, with no relation: {formula}")
    return claims[0]


@dataclass(frozen=True)
class Mismatch:
    """`got` is what the function returned or raised, and `expected` what the formulas give."""

    arguments: dict[str, Any]
    got: Any
    expected: tuple[float, ...]


def mismatches(
    function: Callable[..., Any], formulas: Sequence[Any], assume: Sequence[Any], tolerance: float
) -> tuple[list[Mismatch], int]:
    """Where a floating-point function departs from the formulas, and how many points were tried.

    The function returns one number for each formula. It may be off by `tolerance`, relatively, or
    by as much as rounding its arguments explains, which matters where the formula crosses zero.
    """
    points = sample_points(list(formulas), assume)
    fractional = {name for point in points for name, value in point.items() if value % 1}
    found, tried = [], 0
    for point in points:
        try:
            expected = tuple(float(evaluate(f, point, assume=assume)) for f in formulas)
        except NoValue:
            continue
        if not all(map(math.isfinite, expected)):
            continue
        tried += 1
        values = {k: float(v) if k in fractional else int(v) for k, v in point.items()}
        arguments = _arguments(function, values)
        try:
            got = function(**arguments)
            numbers = [float(part) for part in (got if len(formulas) > 1 else [got])]
        except Exception as error:
            found.append(Mismatch(arguments, error, expected))
            continue
        if len(numbers) != len(expected) or not all(
            math.isclose(number, value, rel_tol=tolerance, abs_tol=sys.float_info.min)
            or abs(number - value) <= _sensitivity(formula, point, fractional, assume)
            for formula, number, value in zip(formulas, numbers, expected, strict=True)
        ):
            found.append(Mismatch(arguments, got, expected))
    return found, tried


def _arguments(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that the function names. `x` takes `x_1`, `x_2` and so on, as a list."""
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        symbol = "lambda" if name == "lam" else name.removesuffix("_")
        pattern = re.compile(rf"{re.escape(symbol)}_(\d+)")
        entries = sorted((int(m[1]), v) for k, v in values.items() if (m := pattern.fullmatch(k)))
        if parameter.kind is parameter.VAR_KEYWORD:
            return {**values, **arguments}
        if symbol in values or entries:
            arguments[name] = values.get(symbol, [value for _, value in entries])
        elif parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL:
            symbols = ", ".join(sorted(values)) or "none"
            raise InputError(f"the parameter {name!r} is none of the formula's symbols: {symbols}")
    return arguments


def _sensitivity(
    formula: Any, point: Mapping[str, Any], names: set[str], assume: Sequence[Any]
) -> float:
    """How far the formula moves, in all, as each of `names` moves by its rounding."""
    centre, total = evaluate(formula, point, assume=assume), 0.0
    for name in names & point.keys():
        moved = {**point, name: mp.fmul(point[name], 1 - _ROUNDING, exact=True)}
        try:
            total += float(abs(evaluate(formula, moved, assume=assume) - centre))
        except NoValue:
            continue
    return total

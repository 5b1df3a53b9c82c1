"""Compares two expressions, or a Python function with a formula, for other people's tests."""

import inspect
import math
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from mpmath import mp

from ..derive.errors import InputError
from .checking import check_formula
from .formulas.typed import as_latex
from .records import Claim, Options, Verdict
from .values import NoValue, evaluate, sample_points

_ROUNDING = 1e-13
"""The relative change of an argument, a few hundred roundings, whose effect is forgiven."""
_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0", "nonpositive": r"\le 0"}


def equal(left: Any, right: Any, options: Options) -> Claim:
    """The verdict on `left = right`, where each is LaTeX, typed text, SymPy or a number."""
    return _relate(left, "=", right, options)


def proportional(left: Any, right: Any, variables: Sequence[Any], options: Options) -> Claim:
    """The verdict on the ratio of the two not depending on `variables`."""
    names = ", ".join(map(as_latex, variables))
    return _relate(left, rf"\propto_{{{names}}}", right, options)


def written(item: Any) -> str:
    """LaTeX between dollars, which say that it is LaTeX though it may have no backslash.

    A float has 15 digits, as a side that is only `0.3` would be read as rounded to one.
    """
    return f"${as_latex(format(item, '#.15g') if isinstance(item, float) else item)}$"


def _relate(left: Any, sign: str, right: Any, options: Options) -> Claim:
    """A document's symbol may be taken as positive. Here it is real, unless more is assumed."""
    formula = f"{written(left)[:-1]} {sign} {written(right)[1:]}"
    assume = [*options.assume, *_declared([left, right])]
    claims = check_formula(formula, options=replace(options, assume=tuple(assume)))
    if len(claims) != 1:
        raise InputError(f"each side must be one expression, with no relation: {formula}")
    positive = [c.removesuffix(" > 0") for c in claims[0].assumptions if c.endswith(" > 0")]
    guessed = [name for name in positive if f"${name} > 0$" not in assume]
    if not (guessed and claims[0].verdict.holds):
        return claims[0]
    (wider,) = check_formula(formula, options=replace(options, assume=(*assume, *_real(guessed))))
    return wider if wider.verdict is Verdict.REFUTED else claims[0]


def _real(names: Iterable[str]) -> list[str]:
    return [rf"{name} \in \mathbb{{R}}" for name in names]


def _declared(expressions: Iterable[Any]) -> list[str]:
    """What SymPy's symbols assume of themselves, as in `Symbol("a", positive=True)`."""
    symbols = {s for e in expressions for s in getattr(e, "free_symbols", ()) if s.is_Symbol}
    conditions = []
    for symbol in sorted(symbols, key=str):
        signs = (sign for fact, sign in _SIGNS.items() if getattr(symbol, f"is_{fact}"))
        rests = [*islice(signs, 1), *[r"\in \mathbb{Z}"] * bool(symbol.is_integer)]
        conditions += [f"${as_latex(symbol)} {rest}$" for rest in rests]
    return conditions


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
    assume = [*assume, *_declared(formulas)]
    points = sample_points(list(formulas), assume)
    fractional = {name for point in points for name, value in point.items() if value % 1}
    signed = sample_points(list(formulas), [*assume, *_real(map(as_latex, sorted(fractional)))])
    points += [point for point in signed if point not in points]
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
            got = _call(function, arguments)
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
        symbol = _symbol(name)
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


def _symbol(parameter: str) -> str:
    """The plain name that a parameter stands for: `lambda` for `lambda_`, `lam` and `λ`."""
    name = parameter.removesuffix("_")
    if len(name) == 1 and not name.isascii():
        letter = unicodedata.name(name).split()[-1]
        name = letter.capitalize() if name.isupper() else letter.lower()
    return "lambda" if name in ("lam", "lamda") else name


def _call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    """By keyword, but for parameters that take none, as those of `math.lgamma` do not."""
    parameters = inspect.signature(function).parameters.values()
    unnamed = [p.name for p in parameters if p.kind is p.POSITIONAL_ONLY and p.name in arguments]
    named = {name: value for name, value in arguments.items() if name not in unnamed}
    return function(*(arguments[name] for name in unnamed), **named)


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

"""A case's numbers for the symbols of the general formulas, so that working can be shown."""

from collections.abc import Mapping
from typing import Any

from sympy import Indexed, Product, Rational, S, Sum, Symbol, Tuple

from ....derive import parse_number
from ....derive.derivation import Derivation
from ....derive.printing import latex, unworked
from ....verify.derivation.records import Result
from ..measure import width
from . import notation
from .case import Case, Data

Values = dict[Any, Any]
_WIDEST = 13


def given_values(theory: Derivation, data: Data) -> Values:
    """The numbers that the data give to the theory's symbols, its statistics among them."""
    model = theory.model
    if any(len(column) > notation.LONGEST_LIST for column in data.values()):
        return {}
    numbers = {name: [Rational(parse_number(str(v))) for v in data[name]] for name in data}
    symbols = Tuple(*(line.distribution.density for line in model.lines)).atoms(Symbol)
    values: Values = {}
    for symbol in symbols:
        name, _, place = symbol.name.removesuffix("]").partition("[")
        if name in numbers and (place.isdigit() or len(numbers[name]) == 1):
            values[symbol] = numbers[name][int(place or 1) - 1]
    if model.observed and model.observed.sample and model.observed.name in numbers:
        values[model.size] = S(len(numbers[model.observed.name]))
    for definition in theory.definitions:
        if any(
            limit.free_symbols - values.keys() for limit in _upper_limits(definition.expression)
        ):
            continue  # SymPy would search long for a closed form.
        spelt = definition.expression.xreplace(values).doit()
        cells: list[Any] = [cell for cell in spelt.atoms(Indexed) if cell.indices[0].is_Integer]
        known = {
            c: numbers[str(c.base)][int(c.indices[0]) - 1] for c in cells if str(c.base) in numbers
        }
        if (value := spelt.xreplace(known)).is_Rational:
            values[definition.symbol] = value
    return values


def _upper_limits(expression: Any) -> list[Any]:
    return [high for loop in expression.atoms(Sum, Product) for _, _, high in loop.limits]


def case_values(theory: Derivation, case: Case) -> Values:
    """Also the hyperparameters, where the case's priors are of the theory's families."""
    data = dict(case.data)
    for general, special in zip(theory.model.priors, case.model.priors, strict=True):
        if general.distribution.family is not special.distribution.family:
            return {}
        pairs = zip(general.distribution.parameters, special.distribution.parameters, strict=True)
        for symbol, value in pairs:
            if symbol.is_Pow:  # A variance that was given as a standard deviation or a precision.
                symbol, value = symbol.base, value ** (1 / symbol.exp)
            if symbol.is_Symbol and value.is_Rational:
                data[symbol.name] = [str(value)]
    return given_values(theory, data)


def inserted(general: Result | None, values: Mapping[Any, Any]) -> str:
    """`= (5 + 3)/(5 + 5 + 3)`, or nothing if the general formula does not cover these numbers."""
    if general is None or general.exact is None or general.exact.is_Atom:
        return ""
    if not general.exact.is_rational_function():
        return ""
    if not Tuple(general.exact, *general.conditions).free_symbols <= values.keys():
        return ""
    if not all(condition.xreplace(values) is S.true for condition in general.conditions):
        return ""
    shown = latex(unworked(general.exact, values))
    return f"= {shown}" if width(shown) <= _WIDEST else ""

"""The data must be values that the observed line can give, whatever the unknowns are."""

from collections.abc import Sequence
from typing import Any

from sympy import Expr, Ge, Gt, Indexed, Le, Lt, Pow, S

from ..algebra import fill
from ..calculus.spans import Span
from ..derivation import Distribution, Line, Number
from ..errors import InputError
from ..facts import compare
from ..families.family import Space
from ..notation import is_written
from ..printing import text
from ..symbolic import MATHS
from .domains import Domains
from .expressions import extremes, rational


def check_observations(line: Line, columns: set[str], domains: Domains) -> int | None:
    """Check the data, or note the conditions on symbolic data. Gives the size, if known."""
    distribution, values = line.distribution, domains.data.get(line.name)
    lengths = {name: len(domains.data.get(name, ())) for name in sorted(columns)}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"the sample and its covariates need equally many values, but {counts}")
    if values and distribution.discrete:
        fraction = next((value for value in values if value.denominator != 1), None)
        if fraction is not None:
            raise InputError(f"{line.name} must be a whole number, but it is {fraction}")
    if distribution.support is None:
        return _vectors(line, values, domains)
    if values and not line.sample and len(values) > 1:
        raise InputError(
            f"{line.name} is one observation, and the data give {len(values)}; "
            f"write {line.name}[i] for a sample"
        )
    _within_support(line, values, domains)
    return len(values) if values else None


def _within_support(line: Line, values: Sequence[Number] | None, domains: Domains) -> None:
    span = Span.of(line.distribution)
    unknowns = [other.symbol for other in domains.spans]
    for high, (end, closed, open_, words) in enumerate(
        ((span.low, Ge, Gt, "at least"), (span.high, Le, Lt, "at most"))
    ):
        if end.is_infinite or end.has(*unknowns):
            continue
        need = f"{line.name} must be {words} {text(end)}"
        if values is None:
            domains.require(compare(span.symbol, closed if span.discrete else open_, end), need)
            continue
        covariates = sorted(end.atoms(Indexed), key=str)
        table = (values, *(domains.data[covariate.base.name] for covariate in covariates))
        rows = (
            dict.fromkeys(zip(*table, strict=True)) if covariates else [(extremes(values)[high],)]
        )
        for row in rows:
            value, *others = map(rational, row)
            limit = fill(end, dict(zip(covariates, others, strict=True)))
            need = f"{line.name} must be {words} {text(limit)}"
            domains.require(compare(value, closed, limit), need, value)
            if value == limit and not span.discrete:
                _finite_at(line.distribution, value, line.name)


def _finite_at(distribution: Distribution, value: Expr, name: str) -> None:
    """At an end of its range a density may be zero or infinite, as x^(a-1) is at 0."""
    there = distribution.kernel.xreplace({distribution.variable: value})
    bases = (power.base for power in there.atoms(Pow))
    if there == 0 or there.has(S.NaN, S.ComplexInfinity, S.Infinity) or 0 in bases:
        raise InputError(f"{name} cannot be {text(value)}, where its density is zero or infinite")


def _vectors(line: Line, values: Sequence[Number] | None, domains: Domains) -> int | None:
    distribution = line.distribution
    variable: Any = distribution.variable
    family = distribution.family
    width = variable.rows * variable.cols
    total = family and family.total and S(family.total(MATHS, *distribution.parameters))
    subject = f"the entries of {line.name}"
    if family and family.variable is Space.SIMPLEX:
        raise InputError("a vector of probabilities can be an unknown, but not observed")
    if line.sample and distribution.discrete:
        raise InputError("add the vectors of counts up, and observe their total on one line")
    if values is None:
        if total is not None and is_written(variable):
            domains.total(list(variable), total, subject)
        return None
    if not S(width).is_Integer or len(values) % width:
        raise InputError(
            f"{len(values)} values do not make whole vectors {line.name} of a known length"
        )
    if total is not None:
        if min(values) < 0:
            raise InputError(f"{subject} cannot be negative")
        domains.total([rational(value) for value in values], total, subject)
    return len(values) // width

"""Find the family whose kernel a given kernel is, by equating exponents and coefficients.

This is all that the package knows about conjugacy: there is no table of pairs.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import permutations, product
from typing import Any

from sympy import Abs, Expr, Gt, Le, Mul, S, log

from ..algebra import distribute, factorise, factors_of, fill, merge, power, tidy, unlog
from ..derivation import Distribution
from ..facts import NEGATIVE, Facts, compare
from ..families import FAMILIES
from ..families.family import Family, Space
from ..symbolic import is_scalar, kernel_formula, member, placeholders, support
from .kernels import Kernel, as_square, collect
from .polynomials import coefficients, linear_in
from .spans import Span

_BASIC = ("Beta", "Gamma", "Normal", "InverseGamma", "Pareto", "Lomax", "BetaPrime", "Cauchy")
_BASIC += ("StudentT", "Poisson", "Binomial", "Geometric", "NegativeBinomial", "BetaBinomial")
_BASIC += ("BetaGeometric", "BetaNegativeBinomial")
"""The families whose integrals a reader knows. The others' reduce to these by a substitution."""

Features = dict[tuple[Any, ...], list[tuple[Expr, ...]]]
"""For each kind of factor, the numbers that tell its instances apart. The last is the exponent."""


@dataclass(frozen=True)
class Match:
    """The kernel's shape is `factor` times the kernel of `distribution`, under `conditions`.

    `provisos` are conditions on counts, such as `n - 1 >= 0`, without which a sum is merely empty.
    """

    distribution: Distribution
    factor: Expr
    conditions: tuple[Any, ...]
    provisos: tuple[Any, ...]


@lru_cache(maxsize=1024)
def match(
    kernel: Kernel,
    facts: Facts,
    prefer: Family | None = None,
    partial: bool = False,
    basic: bool = False,
) -> Match | None:
    """The first family that fits, trying `prefer` first.

    With `partial`, the span may be only a part of the family's support, and the distribution is
    then marked as truncated, though its normaliser is still the whole family's. With `basic`,
    only the best-known families are tried.
    """
    span = kernel.span
    features, scale = _features(kernel, facts)
    for family in _candidates(span, prefer, partial):
        if basic and family is not prefer and family.name not in _BASIC:
            break
        template, template_scale = _template(family)
        for equations in _pairings(template, features, family, span.symbol):
            values = _solve(equations, family, span, partial)
            if values and (found := _admit(family, values, span, facts, partial)):
                factor = merge(scale / _tidied(fill(template_scale, values)))
                return replace(found, factor=factor)
    return None


def _tidied(product: Expr) -> Expr:
    powers = (factor.as_base_exp() for factor in factors_of(product))
    return Mul(*(power(tidy(base), exponent) for base, exponent in powers))


def _candidates(span: Span, prefer: Family | None, partial: bool) -> Iterator[Family]:
    for family in dict.fromkeys((*filter(None, [prefer]), *_ordered())):
        if family.discrete == span.discrete and is_scalar(family):
            ends = zip(_support(family), (span.low, span.high), strict=True)
            if all(a == b or not (b.is_infinite or (a.is_number and not partial)) for a, b in ends):
                yield family


@cache
def _ordered() -> tuple[Family, ...]:
    """The families that a reader knows best come first, since several may fit."""
    rank = {name: place for place, name in enumerate(_BASIC)}
    return tuple(sorted(FAMILIES, key=lambda family: rank.get(family.name, len(rank))))


@cache
def _support(family: Family) -> tuple[Expr, Expr]:
    ends = support(family, placeholders(family)[1:])
    assert ends is not None
    return ends


@cache
def _template(family: Family) -> tuple[Features, Expr]:
    x, *parameters = placeholders(family)
    shares = (
        p
        for p, spec in zip(parameters, family.parameters, strict=True)
        if spec.space is Space.PROBABILITY
    )
    facts = Facts().given(*(compare(1, Gt, share) for share in shares))
    kernel = collect(kernel_formula(family), Span(x, *_support(family), family.discrete), facts)
    features, scale = _features(kernel, facts)
    return features, scale * kernel.constant


def _features(kernel: Kernel, facts: Facts) -> tuple[Features, Expr]:
    """The features, and the constant that is left over when each polynomial is made monic."""
    x, found, scale = kernel.span.symbol, defaultdict(list), S.One
    for base, exponent in kernel.powers:
        if polynomial := coefficients(base, x):
            *rest, lead = polynomial
            side = -1 if facts.signs(lead) == NEGATIVE else 1
            found["polynomial", len(rest), side].append(
                (*(distribute(c / lead) for c in rest), exponent)
            )
            scale *= power(side * lead, exponent)
        else:
            found["base", _blank(base, x)].append((exponent,))
    for term, coefficient in kernel.terms:
        if square := as_square(term, x):
            found["square", _blank(square[0], x)].append((square[1], coefficient))
        elif isinstance(term, Abs) and (line := linear_in(term.args[0], x)):
            found["distance",].append((-line[0] / line[1], coefficient))
        else:
            found["term", _blank(term, x)].append((coefficient,))
    for argument, sign in kernel.gammas:
        line = linear_in(argument, x) or (argument, None)
        found["gamma", line[1], sign].append((line[0],))
    return dict(found), scale


def _blank(expression: Any, x: Expr) -> Expr:
    return expression.xreplace({x: _BLANK})


_BLANK = placeholders(FAMILIES[0])[0].func("blank", real=True)


def _pairings(
    template: Features, given: Features, family: Family, x: Expr
) -> Iterator[list[tuple[Expr, Expr]]]:
    """Each way to pair the given factors with the template's, as equations.

    A factor of the template that has no partner must have exponent zero.
    """
    if any(len(instances) > len(template.get(kind, ())) for kind, instances in given.items()):
        return
    options = []
    for kind, wanted in template.items():
        have: list[Any] = list(given.get(kind, ()))
        if kind[0] == "gamma" and len(have) < len(wanted):
            return
        have += [None] * (len(wanted) - len(have))
        options.append(
            [list(zip(wanted, order, strict=True)) for order in dict.fromkeys(permutations(have))]
        )
    for choice in product(*options):
        equations = []
        for wanted, instance in (pair for pairs in choice for pair in pairs):
            if instance is None:
                equations.append((wanted[-1], S.Zero))
            else:
                equations += zip(wanted, instance, strict=True)
        yield [(unlog(a), unlog(b)) if a.has(log) else (a, b) for a, b in equations]


def _solve(
    equations: list[tuple[Expr, Expr]], family: Family, span: Span, partial: bool
) -> dict[Expr, Expr] | None:
    """Solve one parameter at a time, and take those that are left from the ends of the range."""
    parameters = placeholders(family)[1:]
    ends = [
        pair
        for pair in zip(_support(family), (span.low, span.high), strict=True)
        if pair[0] in parameters and pair[1].is_finite is not False
    ]
    values: dict[Expr, Expr] = {}
    pending: list[tuple[Any, Any]] = [] if partial else list(ends)
    pending += equations
    while pending:
        open_ = [(len(left.free_symbols - values.keys()), j) for j, (left, _) in enumerate(pending)]
        count, place = min(open_)
        left, right = pending.pop(place)
        if count == 0:
            if factorise(fill(left, values) - right) != 0:
                return None
            continue
        (unknown, *others) = left.free_symbols - values.keys()
        solution = None if others else _isolate(left, unknown, right, values)
        if solution is None:
            return None
        values[unknown] = solution
    values = dict(ends) | values
    return values if len(values) == len(parameters) else None


def _isolate(left: Any, unknown: Expr, right: Expr, values: dict[Expr, Expr]) -> Expr | None:
    """The root of `left = right`, if the left side is a ratio of lines in a power of `unknown`."""
    for root in (1, 2):
        top, bottom = (
            coefficients(side.xreplace({unknown**root: _BLANK}), _BLANK)
            for side in left.as_numer_denom()
        )
        if (
            top
            and bottom
            and max(len(top), len(bottom)) == 2
            and not Mul(*top, *bottom).has(unknown)
            and not any(c.has(unknown) for c in (*top, *bottom))
        ):
            (a, b), (c, d) = (
                [fill(k, values) for k in (*side, S.Zero)[:2]] for side in (top, bottom)
            )
            divisor = b - right * d
            if divisor == 0:
                return None
            value = (right * c - a) / divisor
            value = tidy(value) if divisor.is_number and not c.free_symbols else factorise(value)
            return value if root == 1 else power(value, S.Half)
    return None


def _admit(
    family: Family, values: dict[Expr, Expr], span: Span, facts: Facts, partial: bool
) -> Match | None:
    """The match, if the parameters can lie in their spaces and the range fits the support."""
    parameters = [values[symbol] for symbol in placeholders(family)[1:]]
    needs, counts = [], []
    for value, parameter in zip(parameters, family.parameters, strict=True):
        if value.has(S.ImaginaryUnit, S.ComplexInfinity, S.NaN):
            return None
        if parameter.space in (Space.POSITIVE, Space.PROBABILITY):
            needs.append(compare(value, Gt))
        if parameter.space is Space.PROBABILITY:
            needs.append(compare(value, Le, 1))
        if parameter.space is Space.COUNT:
            counts.append(compare(0, Le, value))
    conditions, provisos = facts.remaining(needs), facts.remaining(counts)
    if conditions is None or provisos is None:
        return None
    distribution = member(family, span.symbol, parameters)
    low, high = Span.of(distribution).low, Span.of(distribution).high
    if (low, high) != (span.low, span.high):
        if not (partial and facts.at_most(low, span.low) and facts.at_most(span.high, high)):
            return None
        distribution = replace(distribution, support=(span.low, span.high), truncated=True)
    return Match(distribution, S.One, conditions, provisos)

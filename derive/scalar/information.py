"""What the curvature of a log-density gives: Fisher information and the Laplace approximation."""

from typing import TYPE_CHECKING, Any

from sympy import (
    Abs,
    Add,
    Derivative,
    Expr,
    ImmutableMatrix,
    Integral,
    Mul,
    Product,
    S,
    Sum,
    Symbol,
    log,
    pi,
    sqrt,
)

from ..algebra import factorise, fill, merge, power, powers, settle, tidy
from ..calculus.integration import LONGEST_SUM, Move, integrate
from ..calculus.kernels import collect
from ..calculus.maxima import derivative
from ..calculus.spans import Span
from ..calculus.tails import diverges
from ..derivation import Case, Distribution
from ..facts import Facts, compare
from ..families import find
from ..notation import flatten, label, over, plus, times
from ..study import Content
from ..symbolic import member, pdf
from ..updating import normalised
from ..vocabulary import Absence, Rule
from .estimates import joint_mode, natural_span
from .prediction import new_observation

if TYPE_CHECKING:
    from .study import ScalarStudy


def _curvature(function: Expr, first: Span, second: Span, facts: Facts) -> Expr:
    """Minus the second derivative of the logarithm."""
    slope = derivative(collect(function, first, facts).logarithm, first.symbol)
    return -derivative(slope, second.symbol)


def fisher(study: "ScalarStudy") -> Content:
    """The information in one observation, and the prior that is proportional to its root."""
    book, unknowns = study.book, study.unknowns
    spans = [natural_span(study, Span.of(prior)) for prior in study.priors]
    observation = new_observation(study)
    if not observation or any(span.discrete for span in spans):
        return
    (observed, new), of = observation, ", ".join(map(str, unknowns))
    subjects = {key: label(key, *unknowns) for key in ("fisher", "jeffreys")}
    if any(end.has(*unknowns) for end in observed.support or ()):
        cases = [Case((), absent=Absence.IRREGULAR)]
        yield from (book.quantity(key, subject, cases, of) for key, subject in subjects.items())
        return
    # A sum of very many terms cannot be checked, so the steps take any number of trials.
    counts = {
        p: Symbol(book.fresh("n", "m"), integer=True, positive=True)
        for p in observed.parameters
        if p.is_Integer and p > LONGEST_SUM and observed.discrete and p == Span.of(observed).high
    }
    if counts and observed.family and not observed.truncated:
        observed = member(
            observed.family, observed.variable, [counts.get(p, p) for p in observed.parameters]
        )
    density, shown = fill(flatten(observed.density), new), fill(pdf(observed), new)
    data = Span(
        new[observed.variable], *(fill(e, new) for e in observed.support or ()), observed.discrete
    )
    if density.has(Integral, Sum) or any(node.has(*unknowns) for node in density.atoms(Abs)):
        return
    entries, facts = {}, book.facts
    for j, first in enumerate(spans):
        for second in spans[: j + 1]:
            curvature = _curvature(density, first, second, book.facts)
            value = curvature
            if curvature.has(data.symbol):
                area = integrate(curvature * density, data, book.facts, observed.family)
                if area.value is None or area.conditions:
                    return
                value = facts.factorise(area.value)
            entries[first, second] = entries[second, first] = value
            if first is second:
                yield from book.prove(
                    None,
                    times(-1, Derivative(log(shown), (first.symbol, 2))),
                    [Move(Rule.DIFFERENTIATE, curvature)],
                )
            subject = subjects["fisher"] if len(spans) == 1 else None
            if curvature != 0:
                yield from book.prove(
                    subject, data.total(times(curvature, shown)), [Move(Rule.EXPECTATION, value)]
                )
    matrix = ImmutableMatrix([[entries[a, b] for b in spans] for a in spans])
    matrix = matrix.xreplace({symbol: count for count, symbol in counts.items()})
    determinant = facts.factorise(matrix.det(method="berkowitz"))
    yield book.quantity(
        "fisher", subjects["fisher"], [Case((), matrix if len(spans) > 1 else matrix[0])], of
    )
    root = Mul(*(power(base, exponent / 2) for base, exponent in powers(determinant).items()))
    yield book.quantity("jeffreys", subjects["jeffreys"], [Case((), root)], of)
    if len(spans) == 1 and determinant != 0:
        yield book.law(label("jeffreys-prior", *unknowns), _jeffreys(root, spans[0], book.facts))


def _jeffreys(root: Expr, span: Span, facts: Facts) -> Distribution:
    shape = collect(root, span, facts).shape
    if diverges(shape, span, facts.without(span.symbol)):
        return Distribution(span.symbol, shape, S.One, (span.low, span.high), proper=False)
    return normalised(shape, span, facts, None)


def laplace(study: "ScalarStudy") -> Content:
    """The Normal with the posterior's mode and curvature, and the evidence that it implies."""
    book, spans = study.book, study.update.spans
    assert study.joint is not None
    if any(span.discrete for span in spans):
        return
    best = [joint_mode(study)[span.symbol] for span in spans]
    joint = study.joint.prior * study.joint.likelihood
    keys = [
        (key, str(span.symbol)) for span in spans for key in ("laplace-mean", "laplace-variance")
    ]
    keys += [("laplace-evidence", "")] * bool(
        study.data and all(prior.proper for prior in study.priors)
    )
    kinked = any(node.has(*study.unknowns) for node in joint.atoms(Abs))
    off = any(
        f.absent or (f.value is not None and book.restored(f.value) in (span.low, span.high))
        for f, span in zip(best, spans, strict=True)
    )
    if off or kinked or joint.has(Product, Integral) or any(f.value is None for f in best):
        cases = [Case((), absent=Absence.NOT_INTERIOR)] if off else []
        yield from (book.quantity(key, label(key), cases, of) for key, of in keys)
        return
    mode = {span.symbol: finding.value for span, finding in zip(spans, best, strict=True)}
    conditions = tuple(c for finding in best for c in finding.conditions)
    factors = study.update.short
    function = Mul(*(flatten(f.density) if len(factors) > 1 else f.kernel for f in factors))
    curvatures = [[_curvature(function, a, b, book.facts) for b in spans] for a in spans]
    precision = ImmutableMatrix(
        [[factorise(fill(entry, mode)) for entry in row] for row in curvatures]
    )
    determinant = factorise(precision.det(method="berkowitz"))
    values: list[Any] = []
    for place, span in enumerate(spans):
        minor = precision.minor(place, place) if len(spans) > 1 else S.One
        variance = factorise(minor / determinant)
        values += [mode[span.symbol], variance]
        if len(spans) == 1:
            logarithm = collect(function, span, book.facts).logarithm
            start = times(-1, Derivative(logarithm, (span.symbol, 2)))
            yield from book.prove(
                None, start, [Move(Rule.DIFFERENTIATE, curvatures[0][0])], conditions
            )
            there = plus(*(fill(term, mode) for term in Add.make_args(curvatures[0][0])))
            yield from book.prove(
                label("laplace-variance"),
                over(1, there),
                [Move(Rule.PLUG_IN, variance)],
                conditions,
            )
        if book.facts.remaining(map(book.restored, conditions)) is not None:
            normal = member(find("Normal")[0], span.symbol, values[-2:])
            yield book.law(label("laplace", span.symbol), normal)
    at_mode = powers(fill(joint, {x: book.restored(value) for x, value in mode.items()}))
    height = settle(Mul(*(power(tidy(base), exponent) for base, exponent in at_mode.items())))
    values.append(merge(height * sqrt((2 * pi) ** len(spans) / book.restored(determinant))))
    for (key, of), value in zip(keys, values, strict=False):
        cases = [Case(conditions, tidy(value))]
        yield book.quantity(key, label(key), [*cases, *_otherwise(conditions)], of)


def _otherwise(conditions: tuple[Any, ...]) -> list[Case]:
    negated = (compare(c.lhs, c.negated.func, c.rhs) for c in conditions)
    return [Case((condition,), absent=Absence.NOT_INTERIOR) for condition in negated]

"""What the curvature of a log-density gives: Fisher information and the Laplace approximation."""

from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Any

from sympy import (
    Abs,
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
)

from ..algebra import factorise, fill, power, powers, settle, terms_of
from ..calculus.integration import LONGEST_SUM, Move, integrate
from ..calculus.kernels import collect
from ..calculus.maxima import derivative
from ..calculus.spans import Span
from ..calculus.tails import diverges
from ..derivation import Case, Distribution, Proof
from ..facts import Facts, compare
from ..families import find
from ..notation import Power, flatten, label, over, plus, times
from ..notebook import Notebook
from ..study import Content
from ..summary import Finding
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
    observed, trials = _any_number_of_trials(observed, book)
    pairs = list(combinations_with_replacement(spans, 2))
    subject = subjects["fisher"] if len(spans) == 1 else None
    entries = {pair: _information(observed, new, *pair, subject, book) for pair in pairs}
    if any(entry.value is None for entry in entries.values()):
        return
    yield from (proof for entry in entries.values() for proof in entry.proofs)
    rows = [[(entries.get((a, b)) or entries[b, a]).value for b in spans] for a in spans]
    matrix = ImmutableMatrix(rows).xreplace(trials)
    determinant = book.facts.factorise(matrix.det(method="berkowitz"))
    root = Mul(*(power(base, exponent / 2) for base, exponent in powers(determinant).items()))
    for key, value in (("fisher", matrix if len(spans) > 1 else matrix[0]), ("jeffreys", root)):
        yield book.quantity(key, subjects[key], [Case((), value)], of)
    if len(spans) == 1 and determinant != 0:
        yield book.law(label("jeffreys-prior", *unknowns), _jeffreys(root, spans[0], book.facts))


def _any_number_of_trials(observed: Distribution, book: Notebook) -> tuple[Distribution, Any]:
    """A sum of very many terms cannot be checked, so its steps take a symbol for their number."""
    trials = Span.of(observed).high
    many = observed.discrete and trials.is_Integer and trials > LONGEST_SUM
    if not many or not observed.family or trials not in observed.parameters:
        return observed, {}
    n = Symbol(book.fresh("n", "m"), integer=True, positive=True)
    parameters = [n if parameter == trials else parameter for parameter in observed.parameters]
    return member(observed.family, observed.variable, parameters), {n: trials}


def _information(
    observed: Distribution,
    new: dict[Any, Symbol],
    first: Span,
    second: Span,
    subject: Expr | None,
    book: Notebook,
) -> Finding:
    """One entry of the information matrix: the curvature, averaged over a new observation."""
    density, shown = fill(flatten(observed.density), new), fill(pdf(observed), new)
    if density.has(Integral, Sum) or any(node.has(first.symbol) for node in density.atoms(Abs)):
        return Finding()
    span = Span.of(observed)
    data = Span(new[span.symbol], fill(span.low, new), fill(span.high, new), span.discrete)
    value = curvature = _curvature(density, first, second, book.facts)
    if curvature.has(data.symbol):
        area = integrate(curvature * density, data, book.facts, observed.family)
        if area.value is None or area.conditions:
            return Finding()
        value = book.facts.factorise(area.value)
    proofs: tuple[Proof, ...] = ()
    if first == second:
        start = times(-1, Derivative(log(shown), (first.symbol, 2)))
        proofs += book.prove(None, start, [Move(Rule.DIFFERENTIATE, curvature)])
    if curvature != 0:
        start = data.total(times(curvature, shown))
        proofs += book.prove(subject, start, [Move(Rule.EXPECTATION, value)])
    return Finding((Case((), value),), proofs)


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
            there = plus(*(fill(term, mode) for term in terms_of(curvatures[0][0])))
            yield from book.prove(
                label("laplace-variance"),
                over(1, there),
                [Move(Rule.PLUG_IN, variance)],
                conditions,
            )
        if book.facts.remaining(map(book.restored, conditions)) is not None:
            normal = member(find("Normal")[0], span.symbol, values[-2:])
            yield book.law(label("laplace", span.symbol), normal)
    width = power(book.restored((2 * pi) ** len(spans) / determinant), S.Half)
    values.append(_height(joint, mode, width, book))
    for (key, of), value in zip(keys, values, strict=False):
        yield book.quantity(key, label(key), [Case(conditions, value), *_otherwise(conditions)], of)


def _height(joint: Expr, mode: dict[Any, Any], width: Expr, book: Notebook) -> Expr:
    """Prior times likelihood at the mode, times the width. Powers of fractions stay as they are."""
    factors: list[Any] = [width]
    for base, exponent in powers(joint).items():
        there = book.restored(factorise(fill(base, mode))) if base.has(*mode) else base
        exponent = book.restored(fill(exponent, mode))
        held = there != base and there.free_symbols and not exponent.is_number
        factors.append(Power(there, exponent) if held else power(there, exponent))
    value = Mul(*factors)
    return settle(value) if value.is_number else value


def _otherwise(conditions: tuple[Any, ...]) -> list[Case]:
    negated = (compare(c.lhs, c.negated.func, c.rhs) for c in conditions)
    return [Case((condition,), absent=Absence.NOT_INTERIOR) for condition in negated]

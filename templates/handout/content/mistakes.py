"""Tempting wrong formulas, each with a counterexample computed from the handout's own numbers.

The wrong formula is marked `expect-false`, so the handout fails if it turns out to be true.
"""

from collections.abc import Iterator

from sympy import Function, Integral, Symbol, Tuple, gamma

from ....derive.notation import Label
from ....derive.printing import latex
from ....verify.derivation.records import Result
from ..document import Context, Display, Marker, Math, Paragraph, Passage, Statement, Text
from . import notation
from .case import Case
from .lesson import Lesson, NotApplicableError


def mistakes_section(lesson: Lesson) -> Iterator[Passage]:
    cases = [lesson.main, *lesson.numeric_cases]
    found = [
        next(filter(None, (mistake(lesson, case) for case in cases)), None)
        for mistake in (_map_as_mle, _mode_as_mean, _constant_as_density)
    ]
    if not any(found):
        raise NotApplicableError("these numbers give no counterexample to any of them")
    yield from filter(None, found)


def _box(
    lesson: Lesson, key: str, wrong: str, contexts: tuple[Context, Context], **values: Math | Text
) -> Passage:
    """The wrong formula is judged in the first context, and the counterexample in the second."""
    words = lesson.words
    blocks = (
        contexts[0],
        Paragraph(words(f"mistake.{key}-lure", **values)),
        Marker("expect-false"),
        Display(wrong + words.plain("join.display"), result=True),
        contexts[1],
        Paragraph(words(f"mistake.{key}-truth", **values)),
    )
    title = words(f"mistake.{key}", **values)
    return Passage("mistakes", title, (Statement("mistake", title, blocks),))


def _differ(case: Case, first: Result | None, second: Result | None) -> tuple[Math, Math] | None:
    """Both values, if they differ in the digits that are printed."""
    if not (first and second and case.explains(first) and case.explains(second)):
        return None
    digits = case.digits(case.focus)
    if first.decimal(digits) == second.decimal(digits):
        return None
    left, right = (
        Math(f"{latex(r.subject)} {notation.valued(r, digits)}", True) for r in (first, second)
    )
    return left, right


def _prior(case: Case) -> Math:
    line = case.model.priors[0]
    return Math(latex(line if notation.is_named(line) else line.distribution))


def _map_as_mle(lesson: Lesson, case: Case) -> Passage | None:
    first = case.focus
    peak, mle = case.result("map", first.name), case.result("mle", first.name)
    values = _differ(case, peak, mle)
    if peak is None or mle is None or values is None or len(case.scalars) > 1:
        return None
    search = next(proof.steps[0].left for proof in case.proofs if proof.subject == mle.subject)
    likelihood = Label(
        Symbol("density"), Tuple(*notation.observed(case.model)), Tuple(first.variable)
    )
    wrong = f"{latex(peak.subject)} = {latex(search.func(likelihood, *search.args[1:]))}"
    contexts = (case.context, case.context)
    return _box(lesson, "map", wrong, contexts, prior=_prior(case), map=values[0], mle=values[1])


def _mode_as_mean(lesson: Lesson, case: Case) -> Passage | None:
    first = case.focus
    values = _differ(case, first.mean, first.mode)
    if values is None:
        return None
    wrong = f"{latex(first.mean.subject)} = {latex(first.mode.subject)}"
    contexts = (case.settled, case.context)
    laws = [
        Math(latex(law), True) for law in case.laws if law.distribution.variable == first.variable
    ]
    start = (
        lesson.words("mistake.posterior", posterior=laws[-1])
        if laws
        else lesson.words("mistake.prior", prior=_prior(case))
    )
    return _box(
        lesson,
        "mode",
        wrong,
        contexts,
        start=start,
        mean=(*[case.settled] * bool(laws), values[0]),
        mode=values[1],
    )


def _constant_as_density(lesson: Lesson, case: Case) -> Passage | None:
    """A family's namesake function for its density, or else its kernel for its density."""
    line = case.model.priors[0]
    prior = line.distribution
    if not (notation.is_named(line) and prior.support and prior.family) or prior.discrete:
        return None
    if not prior.normaliser.is_number or abs(prior.normaliser.evalf() - 1) < 0.01:
        return None
    namesake = isinstance(prior.normaliser, Function)
    wrong = prior.normaliser if namesake else prior.kernel
    name, (low, high) = notation.density_name(case.model, line), prior.support
    area = latex(Integral(wrong, (prior.variable, low, high)))
    total = prior.normaliser * (high - low) if namesake else prior.normaliser
    if total.is_infinite:
        return None
    exact = total.doit().rewrite(gamma) if all(abs(p) < 30 for p in prior.parameters) else None
    result = Result("area", total, exact, total.evalf(30)._to_mpmath(100))
    declared = Context((latex(line),))
    return _box(
        lesson,
        "function" if namesake else "kernel",
        f"{name} = {latex(wrong)}",
        (declared, declared),
        family=(prior.family.name,),
        prior=Math(latex(line)),
        area=Math(f"{area} {notation.valued(result, 3)}", True),
        density=Math(f"{name} = {latex(prior.density)}", True),
    )

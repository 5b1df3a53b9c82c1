"""Tempting wrong formulas, each with a counterexample computed from the handout's own numbers.

The wrong formula is marked `expect-false`, so the handout fails if it turns out to be true.
"""

from collections.abc import Iterator

from sympy import Function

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


def _box(lesson: Lesson, key: str, context: Context, wrong: str, **values: Math | Text) -> Passage:
    words = lesson.words
    blocks = (
        context,
        Paragraph(words(f"mistake.{key}-lure", **values)),
        Marker("expect-false"),
        Display(wrong + words.plain("join.display"), result=True),
        Paragraph(words(f"mistake.{key}-truth", **values)),
    )
    title = words(f"mistake.{key}", **values)
    return Passage("mistakes", title, (Statement("mistake", title, blocks),))


def _differ(case: Case, first: Result | None, second: Result | None) -> tuple[Math, Math] | None:
    """Both values, if they differ in the digits that are printed."""
    if not (first and second and case.explains(first) and case.explains(second)):
        return None
    digits = case.digits(case.scalars[0])
    if first.decimal(digits) == second.decimal(digits):
        return None
    left, right = (
        Math(f"{latex(r.subject)} {notation.valued(r, digits)}", True) for r in (first, second)
    )
    return left, right


def _setting(lesson: Lesson, case: Case) -> Text:
    row = notation.declaration(case.model, case.model.priors[0])
    return lesson.words("mistake.setting", prior=Math(f"{row.left} {row.right}"))


def _map_as_mle(lesson: Lesson, case: Case) -> Passage | None:
    first, model = case.scalars[0], case.model
    peak = case.result("map", first.name)
    values = _differ(case, peak, case.result("mle", first.name))
    if peak is None or values is None or len(case.scalars) > 1:
        return None
    likelihood = notation.label("density", notation.observed(model), [first.variable])
    wrong = rf"{latex(peak.subject)} = \operatorname*{{arg\,max}}_{{{latex(first.variable)}}} {likelihood}"
    setting = _setting(lesson, case)
    return _box(lesson, "map", case.context, wrong, setting=setting, map=values[0], mle=values[1])


def _mode_as_mean(lesson: Lesson, case: Case) -> Passage | None:
    first = case.scalars[0]
    values = _differ(case, first.mean, first.mode)
    if values is None:
        return None
    wrong = f"{latex(first.mean.subject)} = {latex(first.mode.subject)}"
    setting = _setting(lesson, case)
    return _box(
        lesson, "mode", case.context, wrong, setting=setting, mean=values[0], mode=values[1]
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
    area = rf"\int_{{{latex(low)}}}^{{{latex(high)}}} {latex(wrong)} \,\mathrm{{d}}{latex(prior.variable)}"
    total = prior.normaliser * (high - low) if namesake else prior.normaliser
    if total.is_infinite:
        return None
    exact = total.doit() if all(abs(p) < 30 for p in prior.parameters) else None
    result = Result("area", total, exact, total.evalf(30)._to_mpmath(100))
    return _box(
        lesson,
        "function" if namesake else "kernel",
        Context(tuple(notation.declarations(case.model))[:1]),
        f"{name} = {latex(wrong)}",
        family=(prior.family.name,),
        prior=Math(latex(line)),
        area=Math(f"{area} {notation.valued(result, 3)}", True),
        density=Math(f"{name} = {latex(prior.density)}", True),
    )

"""Sections that put numbers into the model: a worked example, and priors side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sympy import Tuple

from ....derive.derivation import Law
from ....derive.printing import latex, unworked
from ....derive.vocabulary import Topic
from ....verify.derivation.records import Result, Summary
from ..document import (
    Math,
    Node,
    Paragraph,
    Passage,
    Reference,
    Row,
    Statement,
    Table,
    TableRow,
    Text,
)
from ..wording import Wording
from . import figures, notation
from .case import Case
from .insertion import case_values, inserted
from .lesson import Lesson


def example_section(lesson: Lesson) -> Iterator[Passage]:
    words, case = lesson.words, lesson.main
    title = words("title.example")
    blocks = [case.context, Paragraph(setting(case, words))]
    if len(case.scalars) > 2:
        blocks += [*working(lesson, case, ["posterior"]), *_components(case, words)]
    else:
        blocks += working(lesson, case, ["posterior", "mean", "variance", "mode", "mle"])
    blocks += _plug_in(case, words)
    yield Passage("example", title, (Statement("example", (), tuple(blocks)),))
    yield figures.prior_to_posterior(lesson, case)


def setting(case: Case, words: Wording) -> Text:
    """The priors, the likelihood and the data, in a sentence or two."""
    model = case.model
    stated = [notation.declaration(model, line) for line in model.lines]
    lines = [Math(f"{row.left} {row.right}") for row in stated]
    if model.observed is None:
        return words("example.lone", prior=words.listed(lines))
    values = [Math(f"{name} = {value}") for name, value in notation.data_values(model).items()]
    count = max(map(len, model.data.values()))
    data = words.listed(values) if values else words("example.many", count=f"{count:,}")
    key = "example.sample" if model.observed.sample else "example.single"
    return words(key, prior=words.listed(lines[:-1]), likelihood=lines[-1], data=data)


def posterior_laws(case_or_theory: Any) -> list[Law]:
    section = case_or_theory.section(Topic.POSTERIOR)
    laws = section.laws if section else ()
    return [law for law in laws if law.distribution.family and not law.distribution.truncated]


def answer(checked: Any, key: str, name: str) -> Result | None:
    """A marginal's mean, variance or mode, or any other result by its key."""
    if key in ("mean", "variance", "mode"):
        return getattr(checked.posterior.get(name), key, None)
    return checked.evidence if key == "evidence" else checked.result(key, name)


def working(lesson: Lesson, case: Case, keys: Sequence[str]) -> list[Node]:
    """Each answer, with the numbers put into its general formula where that applies."""
    words, theory = lesson.words, lesson.theory
    values = case_values(theory.derivation, case)
    blocks: list[Node] = []
    rows: list[Row] = []
    absent: list[Text] = []
    if "posterior" in keys and case.model.observed:
        blocks += _posterior(lesson, case, values)
    for summary in case.scalars:
        for key in (key for key in keys if key != "posterior"):
            result = answer(case.checked, key, summary.name)
            if result is None or any(row.left == latex(result.subject) for row in rows):
                continue
            if result.absent:
                why = words.term(result.absent)
                absent.append(words("example.absent", what=Math(latex(result.subject)), why=why))
            elif case.explains(result):
                step = inserted(answer(theory, key, summary.name), values)
                digits = case.digits(summary) if key in ("mean", "mode", "mle") else 3
                right = notation.valued(result, digits)
                right = (
                    right if right.startswith(f"{step} ") or right == step else f"{step} {right}"
                )
                rows.append(Row(latex(result.subject), right.strip(), words(f"quantity.{key}")))
    if rows:
        blocks += [Paragraph(words("example.summaries"))] if blocks else []
        blocks.append(notation.aligned(rows, words))
    return [*blocks, *([Paragraph(words.sentences(*absent))] if absent else [])]


def _posterior(lesson: Lesson, case: Case, values: dict[Any, Any]) -> Iterator[Node]:
    words, theory = lesson.words, lesson.theory
    laws, rows = posterior_laws(case.checked), []
    general = {law.subject: law.distribution for law in posterior_laws(theory)}
    used: set[Any] = set()
    for law in laws:
        right, formula = latex(law.distribution), general.get(law.subject)
        symbols = Tuple(*formula.parameters).free_symbols if formula else set()
        if formula and symbols and symbols <= values.keys():
            used |= symbols
            parameters = tuple(unworked(p, values) for p in formula.parameters)
            rows.append(
                Row(latex(law.subject), rf"\sim {latex(replace(formula, parameters=parameters))}")
            )
        rows.append(Row(latex(law.subject), rf"\sim {right}"))
    statistics = [d for d in theory.derivation.definitions if d.symbol in used]
    if not rows:
        yield Paragraph(words("example.unnamed"))
        return
    found = [
        Math(
            f"{latex(d.expression if not d.expression.free_symbols & used else d.symbol)} = {notation.number(values[d.symbol])}",
            True,
        )
        for d in statistics
    ]
    lead = words("example.statistics", values=words.listed(found)) if found else ()
    yield Paragraph(words.sentences(lead, words("example.posterior")))
    yield notation.aligned(_merged(rows), words)


def _merged(rows: Sequence[Row]) -> list[Row]:
    """`θ | k ~ Beta(5 + 3, 5) = Beta(8, 5)` from two rows with one subject."""
    merged: list[Row] = []
    for row in rows:
        if merged and merged[-1].left == row.left:
            merged[-1] = Row(row.left, merged[-1].right + " =" + row.right.removeprefix(r"\sim"))
        else:
            merged.append(row)
    return merged


def cell(case: Case, result: Result | None, digits: int, words: Wording) -> Text:
    if result is None or not (result.absent or case.explains(result)):
        return ("—",)
    if result.absent:
        return words("table.none")
    sign, _, value = notation.valued(result, digits).partition(" ")
    return (Math(value, True, f"{latex(result.subject)} {sign}"),)


def _components(case: Case, words: Wording) -> Iterator[Node]:
    keys = ("mle", "mode", "mean", "variance")
    rows = [
        TableRow(
            (
                (Math(latex(summary.variable)),),
                *(cell(case, answer(case.checked, k, summary.name), 3, words) for k in keys),
            )
        )
        for summary in case.scalars
    ]
    yield Paragraph(words("example.components"))
    yield Table(((), *(words(f"table.{key}") for key in keys)), tuple(rows))


def _plug_in(case: Case, words: Wording) -> Iterator[Node]:
    """E[f(θ)] beside f at the estimate, and a tail probability, where the spec asks for them."""
    digits = case.digits(case.scalars[0])
    mean, plugged, error = map(case.checked.result, ("expectation", "plug-in", "plug-in-error"))
    if mean and plugged and error and error.number is not None and case.result("map"):
        f = latex(mean.subject.args[1][0])
        definition = f"f({latex(case.scalars[0].variable)})"
        gap = f"{latex(plugged.subject)} - {latex(mean.subject)}"
        rows = [
            Row(latex(mean.subject), notation.valued(mean, digits), words("quantity.expectation")),
            Row(
                latex(plugged.subject), notation.valued(plugged, digits), words("quantity.plug-in")
            ),
            Row(gap, notation.valued(error, 3), words("quantity.plug-in-error")),
        ]
        yield case.context.also(f"{definition} := {f}")
        yield Paragraph(words("example.plug-in", function=Math(f"{definition} = {f}")))
        yield notation.aligned(rows, words)
    if tail := case.result("tail"):
        shown = Math(f"{latex(tail.subject)} {notation.valued(tail, digits)}", True)
        yield Paragraph(words("example.tail", tail=shown))


def compare_section(lesson: Lesson) -> Iterator[Passage]:
    words, cases = lesson.words, lesson.numeric_cases
    if len(cases) < 2:
        raise lesson.spec.source.error(
            "'compare' needs at least two 'priors'", "sections", "compare"
        )
    first = cases[0].scalars[0]
    named = any(case.name for case in cases)
    rows = [_row(case, case.checked.posterior[first.name], named, words) for case in cases]
    head = [(), *(words(f"table.{key}") for key in ("prior", "posterior", "mle", "map", "mean"))]
    unknown = Math(latex(first.variable))
    lead = words("compare.lead", table=Reference("priors"), count=words(f"count.{len(cases)}"))
    caption = words("compare.caption", unknown=unknown)
    table = Table(tuple(head[not named :]), tuple(rows), "priors", caption)
    yield Passage("compare", words("chapter.compare"), (Paragraph(lead), table))
    yield figures.priors_and_posteriors(lesson, cases)


def _row(case: Case, summary: Summary, named: bool, words: Wording) -> TableRow:
    priors = [notation.declaration(case.model, line) for line in case.model.priors]
    laws = [
        Row(latex(w.subject), rf"\sim {latex(w.distribution)}")
        for w in posterior_laws(case.checked)
    ]
    mle, peak = (answer(case.checked, key, summary.name) for key in ("mle", "map"))
    results = (mle, peak if peak and case.explains(peak) else summary.mode, summary.mean)
    cells = (
        *([(case.name,)] if named else []),
        _law_cell(priors[:1], False),
        _law_cell(laws[:1], True),
        *(cell(case, result, case.digits(summary), words) for result in results),
    )
    return TableRow(cells, case.context)


def _law_cell(rows: Sequence[Row], result: bool) -> Text:
    for row in rows:
        sign, _, right = row.right.partition(" ")
        return (Math(right, result, f"{row.left} {sign}"),)
    return ("—",)

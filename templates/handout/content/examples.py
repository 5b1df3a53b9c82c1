"""Sections that put numbers into the model: a worked example, and priors side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sympy import Tuple

from ....derive.printing import latex, unworked
from ....verify.derivation import CheckedDerivation
from ....verify.derivation.records import Result, Summary
from ..document import (
    Context,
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
from .case import Case, posterior_laws
from .insertion import Values, case_values, inserted
from .lesson import Lesson

_BLANK = ("—",)
_MOST_COMPONENTS = 12
_SUMMARIES = ("mean", "variance", "mode", "mle")


def example_section(lesson: Lesson) -> Iterator[Passage]:
    words, case = lesson.words, lesson.main
    title = words("title.example")
    blocks = [case.context, Paragraph(setting(case, words))]
    many = len(case.scalars) > 2
    blocks += working(lesson, case, ["posterior", *(() if many else _SUMMARIES)])
    blocks += _plug_in(case, words)
    yield Passage("example", title, (Statement("example", (), tuple(blocks)),))
    if many:
        yield Passage("example", words("title.components"), tuple(_components(case, words)))
    yield figures.prior_to_posterior(lesson, case)


def setting(case: Case, words: Wording) -> Text:
    """The priors, the likelihood and the data, in a sentence or two."""
    model = case.model
    lines = [notation.stated(model, line, words) for line in model.lines]
    if model.observed is None:
        return words("example.lone", prior=words.listed(lines))
    values = [Math(f"{name} = {value}") for name, value in notation.data_values(model).items()]
    count = max(map(len, model.data.values()))
    data = words.listed(values) if values else words("example.many", count=f"{count:,}")
    key = "example.sample" if model.observed.sample else "example.single"
    return words(key, prior=words.listed(lines[:-1]), likelihood=lines[-1], data=data)


def answer(checked: CheckedDerivation, key: str, name: str) -> Result | None:
    """A marginal's mean, variance or mode, or any other result by its key."""
    if key in ("mean", "variance", "mode"):
        return getattr(checked.posterior.get(name), key, None)
    return checked.evidence if key == "evidence" else checked.result(key, name)


def working(lesson: Lesson, case: Case, keys: Sequence[str], settled: bool = True) -> list[Node]:
    """Each answer, with the numbers put into its general formula where that applies.

    If `settled`, the passage also prints the posterior, from which the other answers follow.
    """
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
        blocks.append(case.settled if settled and "evidence" not in keys else case.context)
        blocks += (
            [Paragraph(words("example.summaries"))] if "posterior" in keys and case.laws else []
        )
        blocks.append(notation.aligned(rows, words))
    return [*blocks, *([Paragraph(words.sentences(*absent))] if absent else [])]


def _posterior(lesson: Lesson, case: Case, values: Values) -> Iterator[Node]:
    """The general update, then the same with numbers put in, then the result."""
    words, theory = lesson.words, lesson.theory
    general = {latex(law.subject): law.distribution for law in posterior_laws(theory)}
    rows: list[Row] = []
    rules: list[Row] = []
    used: set[Any] = set()
    for law in case.laws:
        subject, result = latex(law.subject), latex(law.distribution)
        formula = general.get(subject)
        symbols = Tuple(*formula.parameters).free_symbols if formula else set()
        if formula and formula.support and symbols and symbols <= values.keys():
            used |= symbols
            parameters = tuple(unworked(parameter, values) for parameter in formula.parameters)
            sides = dict.fromkeys((latex(replace(formula, parameters=parameters)), result))
            rules.append(Row(subject, rf"\sim {latex(formula)}"))
            rows.append(Row(subject, r"\sim " + " = ".join(sides)))
        else:
            rows.append(Row(subject, rf"\sim {result}"))
    if not rows:
        yield Paragraph(words("example.unnamed"))
        return
    if rules:
        model = theory.derivation.model
        assumed = notation.assumed(theory.derivation, *used, *notation.variables(model))
        yield Context((*notation.declarations(model), *assumed))
        yield Paragraph(words("example.rule"))
        yield notation.aligned(rules, words)
    statistics = {d.symbol: d.expression for d in theory.derivation.definitions if d.symbol in used}
    numbers = {symbol: values[symbol] for symbol in sorted(used - statistics.keys(), key=str)}
    meanings = (f"{latex(name)} := {latex(it)}" for name, it in (numbers | statistics).items())
    yield case.context.also(*meanings)
    shown = [Math(f"{latex(name)} = {notation.number(it)}") for name, it in numbers.items()]
    shown += [
        Math(f"{latex(name)} := {latex(it)} = {notation.number(values[name])}")
        for name, it in statistics.items()
    ]
    values_text = words.listed(shown)
    yield Paragraph(words("example.update" if shown else "example.posterior", values=values_text))
    yield notation.aligned(rows, words)


def cell(case: Case, result: Result | None, digits: int, words: Wording) -> Text:
    if result is None or not (result.absent or case.explains(result)):
        return _BLANK
    if result.absent:
        return words("table.none")
    sign, _, value = notation.valued(result, digits).partition(" ")
    return (Math(value, True, f"{latex(result.subject)} {sign}"),)


def _marginal_cell(case: Case, summary: Summary) -> Text:
    law = summary.distribution
    name = notation.label("given", [summary.variable], notation.observed(case.model))
    if law is None or law.family is None or law.truncated:
        return _BLANK
    shown = Math(latex(law), True, rf"{name} \sim")
    return (shown,) if case.settled is case.context else (shown, case.settled)


def _components(case: Case, words: Wording) -> Iterator[Node]:
    rows = [
        {
            "": (Math(latex(summary.variable)),),
            "posterior": _marginal_cell(case, summary),
            "mean": cell(case, summary.mean, case.digits(summary), words),
            "variance": cell(case, summary.variance, 3, words),
        }
        for summary in case.scalars[:_MOST_COMPONENTS]
    ]
    yield Paragraph(words("example.components"))
    yield _table(rows, [case] * len(rows), words)


def _table(rows: Sequence[dict[str, Text]], cases: Sequence[Case], words: Wording) -> Table:
    """Rows by column, without the columns that would be blank."""
    keys = [key for key in rows[0] if any(row[key] not in (_BLANK, ()) for row in rows)]
    body = (
        TableRow(tuple(r[k] for k in keys), c.context) for r, c in zip(rows, cases, strict=True)
    )
    return Table(tuple(words(f"table.{key}") if key else () for key in keys), tuple(body))


def _plug_in(case: Case, words: Wording) -> Iterator[Node]:
    """E[f(θ)] beside f at the estimate, and a tail probability, where the spec asks for them."""
    digits = case.digits(case.focus)
    mean, plugged, error = map(case.checked.result, ("expectation", "plug-in", "plug-in-error"))
    if mean and plugged and error and error.number is not None and case.result("map"):
        f = latex(mean.subject.args[1].args[0])
        definition = f"f({latex(case.focus.variable)})"
        gap = f"{latex(plugged.subject)} - {latex(mean.subject)}"
        rows = [
            Row(latex(mean.subject), notation.valued(mean, digits), words("quantity.expectation")),
            Row(
                latex(plugged.subject), notation.valued(plugged, digits), words("quantity.plug-in")
            ),
            Row(gap, notation.valued(error, 3), words("quantity.plug-in-error")),
        ]
        yield case.settled.also(f"{definition} := {f}")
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
    rows = [_row(case, words) for case in cases]
    table, same = _table(rows, cases, words), {row["mle"] for row in rows}
    lead = words("compare.lead", table=Reference("priors"), count=words(f"count.{len(cases)}"))
    lead = words.sentences(
        lead, words("compare.mle") if len(same) == 1 and _BLANK not in same else ()
    )
    caption = words("compare.caption", unknown=Math(latex(cases[0].focus.variable)))
    blocks = (Paragraph(lead), replace(table, key="priors", caption=caption))
    yield Passage("compare", words("chapter.compare"), blocks)
    yield figures.priors_and_posteriors(lesson, cases)


def _row(case: Case, words: Wording) -> dict[str, Text]:
    """The posterior mode is called the MAP estimate only where there is no other unknown."""
    summary, digits = case.focus, case.digits(case.focus)
    line = next(line for line in case.model.priors if line.name == summary.name.partition("[")[0])
    name = notation.declaration(case.model, line).left
    prior = Math(latex(line.distribution), implied=rf"{name} \sim" * notation.is_named(line))
    alone = len(case.scalars) == 1
    peak = case.result("map") or summary.mode if alone else summary.mode
    return {
        "": (case.name,) if case.name else (),
        "prior": (prior,),
        "posterior": _marginal_cell(case, summary),
        "mle": cell(case, case.checked.result("mle", summary.name), digits, words),
        "map" if alone else "mode": cell(case, peak, digits, words),
        "mean": cell(case, summary.mean, digits, words),
    }

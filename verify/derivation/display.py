"""A checked derivation as plain text, LaTeX or Markdown, all from one outline."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from mpmath import mp
from sympy import oo

from ...derive.derivation import Law, Proof
from ...derive.notation import label
from ...derive.printing import latex, text
from ...derive.vocabulary import Topic
from ..records import Verdict
from .records import CheckedStep, Interval, Result, decimal

if TYPE_CHECKING:
    from .checked import CheckedDerivation

SHOWN_DIGITS = 6
_LONGEST_FORM = 400


@dataclass(frozen=True)
class Formula:
    plain: str
    tex: str


@dataclass(frozen=True)
class Chain:
    subject: Any
    steps: tuple[CheckedStep, ...]


Sentence = tuple[str | Formula, ...]
Outline = list[tuple[str, list[Sentence | Chain]]]
"""Headings, each with its sentences and chains of steps."""


def outline(
    checked: "CheckedDerivation",
    intervals: Sequence[Interval] = (),
    digits: int = SHOWN_DIGITS,
    steps: bool = True,
) -> Outline:
    """The model, each section's proofs, and then the results, which a terminal shows last."""
    derivation = checked.derivation
    parts: Outline = [("The model", list(_model(checked)))]
    for section in checked.sections if steps else ():
        chains = [_chain(checked, proof) for proof in section.proofs]
        found = [(_formula(law),) for law in section.laws]
        found += [sentence for r in section.results for sentence in _result(r, digits)]
        parts.append((section.topic.wording, [*chains, *found]))
    results: list[Sentence | Chain] = []
    if checked.failure:
        results.append((checked.failure.wording.capitalize() + ".",))
    else:
        results += _results(checked, digits, everything=not steps)
        results += (_interval(interval, checked, digits) for interval in intervals)
    parts.append(("Results", results))
    if any(derivation.steps):
        parts.append(("Checks", list(_tally(checked.steps))))
    return [(heading, content) for heading, content in parts if content]


def _formula(item: Any) -> Formula:
    return Formula(text(item), latex(item))


def _model(checked: "CheckedDerivation") -> Iterator[Sentence]:
    derivation = checked.derivation
    for line in derivation.model.lines:
        d = line.distribution
        sentence: Sentence = (_formula(line),)
        if d.family and not d.truncated:
            sentence += (
                ", with ",
                "probability " if d.discrete else "density ",
                _formula(d.density),
            )
        yield sentence
    for name, column in derivation.model.data.items():
        shown = ", ".join(f"{float(v):.15g}" for v in column[:12])
        yield (f"{name}: {shown}" + (f", ... ({len(column):,} values)" if column[12:] else ""),)
    for definition in derivation.definitions:
        yield (_formula(definition),)


def _chain(checked: "CheckedDerivation", proof: Proof) -> Chain:
    return Chain(proof.subject, tuple(map(checked.check, proof.steps)))


def _results(checked: "CheckedDerivation", digits: int, everything: bool) -> Iterator[Sentence]:
    posterior = checked.derivation.section(Topic.POSTERIOR)
    laws = posterior.laws if posterior else ()
    yield from ((_formula(law),) for law in laws)
    shown: list[Result | None] = []
    for summary in checked.posterior.values():
        d = summary.distribution
        if d and (d.family or d.components) and all(law.distribution != d for law in laws):
            given: Any = summary.mean.subject.args[2]
            yield (_formula(Law(label("given", summary.variable, given=tuple(given)), d)),)
        for result in (summary.mean, summary.variance, summary.mode):
            shown.append(result)
            yield from _result(result, digits)
    for section in checked.sections:
        if section.topic in _HEADLINES or (everything and section.topic is not Topic.PRIOR):
            if section.topic is not Topic.POSTERIOR:
                yield from ((_formula(law),) for law in section.laws)
            for result in section.results:
                if result not in shown and result.key != "evidence":
                    yield from _result(result, digits)
    if checked.evidence:
        yield from _result(checked.evidence, digits)


_HEADLINES = (Topic.MLE, Topic.EXPECTATION, Topic.TAIL, Topic.BAYES_FACTOR)


def _conditions(conditions: Sequence[Any], word: str) -> Sentence:
    listed = [part for condition in conditions for part in (" and ", _formula(condition))]
    return (f", {word} ", *listed[1:]) if listed else ()


def _rounded(number: Any, digits: int) -> Formula:
    if isinstance(number, mp.matrix):
        rows = (" & ".join(_rounded(entry, digits).tex for entry in row) for row in number.tolist())
        body = r" \\ ".join(rows)
        return Formula(decimal(number, digits), rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")
    written = decimal(number, digits).removeprefix("+")
    tex = re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", written)
    return Formula(written.replace("inf", "oo"), tex.replace("inf", r"\infty"))


def _result(result: Result, digits: int) -> Iterator[Sentence]:
    subject = _formula(result.subject)
    exact = None if result.exact is None else _formula(result.exact)
    if exact and result.number is not None and len(exact.plain) > _LONGEST_FORM:
        exact = None
    if exact or result.number is not None:
        plain, tex = subject.plain, subject.tex
        if exact:
            plain, tex = f"{plain} = {exact.plain}", f"{tex} = {exact.tex}"
        if result.number is not None and not (exact and _is_plain(result.exact)):
            number = _rounded(result.number, min(digits, result.digits))
            whole = exact and _is_spelt(result.exact, number.plain)
            plain += f" {'=' if whole else '≈'} {number.plain}"
            tex += (" = " if whole else r" \approx ") + number.tex
        note = (" (no closed form)",) if result.exact is None else ()
        yield (Formula(plain, tex), *_conditions(result.conditions, "if"), *note)
    else:
        yield (subject, ": ", result.absent.wording if result.absent else result.reason)
    for case in result.cases:
        opening = ("If ", *_conditions(case.conditions, "")[1:], ", ")
        if case.value is not None:
            yield (*opening, "it is ", _formula(case.value))
        elif case.absent:
            yield (*opening, case.absent.wording)


def _is_spelt(exact: Any, written: str) -> bool:
    return bool(getattr(exact, "is_Rational", False)) and Fraction(written) == Fraction(
        exact.p, exact.q
    )


def _is_plain(exact: Any) -> bool:
    entries: Any = exact if exact.is_Matrix else [exact]
    return all(entry.is_Integer and abs(entry) < 10**9 for entry in entries) or exact in (oo, -oo)


def _interval(interval: Interval, checked: "CheckedDerivation", digits: int) -> Sentence:
    percent = f"{(interval.level * 100).normalize():f}%"
    variable = _formula(checked.posterior[interval.of].variable)
    opening: Sentence = (f"{percent} {interval.kind} interval for ", variable, ": ")
    pieces = [[_rounded(end, min(digits, interval.digits)) for end in p] for p in interval.pieces]
    if not pieces:
        return (*opening, interval.reason)
    plain = " and ".join(f"[{a.plain}, {b.plain}]" for a, b in pieces)
    return (*opening, Formula(plain, r" \cup ".join(f"[{a.tex}, {b.tex}]" for a, b in pieces)))


def _tally(steps: Sequence[CheckedStep]) -> Iterator[Sentence]:
    counts = Counter(step.verdict for step in steps)
    listed = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    reached = sorted({step.digits for step in steps if step.verdict.holds and step.digits})
    span = " to ".join(map(str, dict.fromkeys(reached[:1] + reached[-1:])))
    plural = "s" * (len(steps) != 1)
    yield (
        f"{len(steps)} step{plural}: {listed}."
        + (span and f" Those that hold were checked to {span} digits."),
    )
    for step in steps:
        if not step.verdict.holds:
            claim = Formula(step.step.text, step.step.latex)
            yield (f"{step.verdict.capitalize()}: ", claim, f" ({step.reason})")


def _why(checked: CheckedStep) -> Sentence:
    step = checked.step
    where = _conditions(step.where, "with") + _conditions(step.conditions, "for")
    return (step.rule.wording, *where, f" [{checked.verdict}]")


def _join(sentence: Sentence, words: Callable[[str], str], maths: Callable[[Formula], str]) -> str:
    return "".join(words(part) if isinstance(part, str) else maths(part) for part in sentence)


def as_text(parts: Outline) -> str:
    def say(sentence: Sentence) -> str:
        return _join(sentence, str, lambda formula: formula.plain)

    blocks = []
    for heading, content in parts:
        lines = [heading]
        for item in content:
            if not isinstance(item, Chain):
                lines.append("  " + say(item))
                continue
            opening = text(item.steps[0].step.left)
            if item.subject is not None:
                opening = f"{text(item.subject)} = {opening}"
            lines.append("  " + opening)
            for step in item.steps:
                lines.append(f"    {step.step.relation} {text(step.step.right)}")
                lines.append(f"        {say(_why(step))}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _escaped(words: str) -> str:
    spelt = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
    return re.sub(r"[\\^~#$%&_{}]", lambda m: spelt.get(m[0], "\\" + m[0]), words)


def _rows(chain: Chain) -> str:
    """Each reason has a row of its own, which keeps a long step within the page."""
    opening = latex(chain.steps[0].step.left)
    rows = [f"&{opening}" if chain.subject is None else f"{latex(chain.subject)} &= {opening}"]
    for step in chain.steps:
        why = _join(_why(step), str, lambda formula: f"${formula.tex}$")
        rows += [f"&{step.step.relation} {latex(step.step.right)}", rf"&\qquad \text{{{why}}}"]
    return " \\\\\n".join(rows)


def as_latex(parts: Outline) -> str:
    """A fragment for a document that loads amsmath and amssymb."""
    blocks = []
    for heading, content in parts:
        blocks.append(rf"\subsection*{{{heading}}}")
        for item in content:
            if isinstance(item, Chain):
                blocks.append(f"\\begin{{align*}}\n{_rows(item)}\n\\end{{align*}}")
            else:
                line = _join(item, _escaped, lambda formula: rf"$\displaystyle {formula.tex}$")
                blocks.append(rf"\smallskip\noindent {line}")
    return "\n\n".join(blocks)


def as_markdown(parts: Outline) -> str:
    def words(plain: str) -> str:
        return re.sub(r"[\\`*_\[\]<>$&]", lambda m: f"&#{ord(m[0])};", plain)

    blocks = []
    for heading, content in parts:
        blocks.append(f"#### {heading}")
        for item in content:
            if isinstance(item, Chain):
                blocks.append(f"$$\n\\begin{{aligned}}\n{_rows(item)}\n\\end{{aligned}}\n$$")
            else:
                blocks.append(_join(item, words, lambda formula: f"${formula.tex}$"))
    return "\n\n".join(blocks)

"""Checks a document or one formula, from its tokens to its claims."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..derive.errors import InputError
from .context.scope import Context
from .documents.formulas import tokenize
from .documents.model import Document, Formula, Marker, Token
from .formulas.typed import as_latex
from .records import Checked, Claim, Notice, Options, Verdict
from .verdicts.judge import Judge
from .verdicts.report import Reporter

MAX_DIGITS = 200


def with_assumptions(document: Document, assume: Sequence[Any]) -> Document:
    """The document, led by markers for what is assumed everywhere. Those have no position."""
    markers = [Marker("assume", tokenize(as_latex(condition)), -1) for condition in assume]
    return replace(document, items=(*markers, *document.items))


def formula_document(formula: Any) -> Document:
    text = as_latex(formula)
    tokens: tuple[Token, ...] = tokenize(text)
    return Document("<formula>", text, (Formula(tokens, True, 0, len(text)),))


def check_document(document: Document, options: Options | None = None) -> Checked:
    """A verdict on every relation in a document."""
    return _check(document, options or Options(), asserted=False)


def check_text(text: str, suffix: str = ".md", options: Options | None = None) -> Checked:
    """A verdict on every relation in a text, whose format `suffix` names."""
    from .documents.text import read_text

    return check_document(read_text(text, suffix=suffix), options)


def check_formula(
    formula: Any, *, assume: Sequence[Any] = (), digits: int = 30, options: Options | None = None
) -> tuple[Claim, ...]:
    """A verdict on each link of one formula: LaTeX, typed text or a SymPy relation.

    Every link is taken as asserted, and never as a definition.
    """
    options = options or Options(digits)
    options = replace(
        options, assume=(*options.assume, *([assume] if isinstance(assume, str) else assume))
    )
    return _check(formula_document(formula), options, asserted=True).claims


def _check(document: Document, options: Options, asserted: bool) -> Checked:
    if not 1 <= options.digits <= MAX_DIGITS:
        raise InputError(f"digits must be between 1 and {MAX_DIGITS}, not {options.digits}")
    context = Context(with_assumptions(document, options.assume), options, asserted)
    judge, reporter = Judge(context), Reporter(document, options.curves)
    claims: dict[int, list[Claim]] = {}
    for entry in context.outline.entries:
        if entry.signs:
            findings, surveyor = judge.chain(entry)
            claims[entry.index] = [
                reporter.claim(entry, *found, surveyor) for found in findings.items()
            ]
    warnings = []
    for marker, entries in context.outline.markers:
        marked = [claims[entry.index] for entry in entries if claims.get(entry.index)]
        if not marked:
            message = f"unused marker 'bayesproof: {marker.kind}': no relation follows it"
            warnings.append(Notice(document.path, message, document.locate(marker.start).line))
        elif marker.kind == "expect-false":
            _turn_round(marked)
    every = tuple(claim for chain in claims.values() for claim in chain)
    return Checked(every, tuple(warnings), len(context.outline.passages))


def _turn_round(chains: list[list[Claim]]) -> None:
    """A formula that is marked false needs one refuted link. Without one, those that hold fail."""
    verdicts = {claim.verdict for chain in chains for claim in chain}
    for chain in chains:
        for i, claim in enumerate(chain):
            if claim.verdict is Verdict.REFUTED:
                reason = f"false, as marked: {claim.reason}"
                chain[i] = replace(claim, verdict=Verdict.CONFIRMED, reason=reason, fix=None)
            elif claim.verdict.holds and not verdicts & {Verdict.REFUTED, Verdict.UNCHECKED}:
                reason = "it is marked expect-false, but it holds"
                chain[i] = replace(claim, verdict=Verdict.REFUTED, reason=reason)

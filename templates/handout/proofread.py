"""Reading back the LaTeX that a handout prints, through the checker that reads anyone's notes."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from ...verify import check_text
from ...verify.records import Checked, Claim, Notice, Options, Verdict
from .document import Context, Document, Heading, Passage, Text, walk
from .render import Printed, render
from .spec import Spec
from .wording import Wording

DIGITS = 30

CheckAll = Callable[[Sequence[str]], Sequence[Checked]]
"""Calls `check_latex` on each text. The command passes one that uses every core."""


def check_latex(text: str) -> Checked:
    return check_text(text, ".tex", Options(digits=DIGITS))


def in_turn(texts: Sequence[str]) -> Sequence[Checked]:
    return [check_latex(text) for text in texts]


@dataclass(frozen=True)
class Proofread:
    """A document with its closing note, and the claims it prints, each placed in the spec."""

    document: Document
    claims: tuple[Claim, ...]
    warnings: tuple[Notice, ...]


def proofread(document: Document, spec: Spec, check_all: CheckAll = in_turn) -> Proofread:
    """Check a document, and leave out each generated passage that the checker cannot decide.

    A refuted passage stays, and so does the author's own text: they make the handout fail.
    """
    passages = [part for part in document.parts if isinstance(part, Passage)]
    outside, *found = _read(document, spec, check_all)
    again = [i for i, passage in enumerate(passages) if _is_undecided(found[i])]
    again = [
        i
        for i in again
        if any(
            isinstance(n, Context) and n.fuller not in (None, n.lines) for n in walk(passages[i])
        )
    ]
    if again:
        fuller = tuple(replace(passages[i], fuller=True) for i in again)
        _, *second = _read(replace(document, parts=fuller), spec, check_all)
        for i, passage, claims in zip(again, fuller, second, strict=True):
            passages[i], found[i] = passage, claims
    claims, warnings = list(outside), list[Notice]()
    parts: list[Heading | Passage] = []
    outcomes = zip(passages, found, strict=True)
    for part in document.parts:
        if isinstance(part, Heading):
            parts.append(part)
            continue
        passage, own = next(outcomes)
        if passage.own or not _is_undecided(own):
            parts.append(passage)
            claims += own
        else:
            first = next(claim for claim in own if claim.verdict is Verdict.UNCHECKED)
            message = f"part of {passage.origin!r} is left out: {first.reason}, in {first.text}"
            warnings.append(Notice(first.path, message, first.line))
    has_results = any(getattr(node, "result", False) for node in walk(tuple(parts)))
    has_prose = any(isinstance(p, Passage) and p.origin in spec.paragraphs for p in parts)
    note = _note(claims, Wording(spec.language)) if has_results or has_prose else ()
    document = replace(document, parts=tuple(_without_empty_sections(parts)), note=note)
    return Proofread(document, tuple(claims), tuple(warnings))


def _is_undecided(claims: Sequence[Claim]) -> bool:
    verdicts = {claim.verdict for claim in claims}
    return Verdict.UNCHECKED in verdicts and Verdict.REFUTED not in verdicts


def _read(document: Document, spec: Spec, check_all: CheckAll) -> list[list[Claim]]:
    """The claims that come before the first passage, and then those of each passage."""
    passages = [None, *(part for part in document.parts if isinstance(part, Passage))]
    printed = render(document, spec, "tex")
    if len(printed.passages) != len(passages) - 1:
        raise spec.source.error("a layout must print `passage_start` in each passage", "templates")
    found: list[list[Claim]] = [[] for _ in passages]
    for offset, claim in _claims(printed, check_all):
        index = bisect_right(printed.passages, offset)
        found[index].append(_placed(claim, spec, passages[index]))
    return found


def _claims(printed: Printed, check_all: CheckAll) -> Iterator[tuple[int, Claim]]:
    """Each claim with its offset. A result that the checker only takes as given is unchecked."""
    starts = [start for start, _ in printed.results]
    for offset, claim in _read_in_parts(printed, check_all):
        index = bisect_right(starts, offset) - 1
        if claim.verdict is Verdict.STATED and index >= 0 and offset < printed.results[index][1]:
            reason = f"the checker takes this result as given ({claim.reason})"
            claim = replace(claim, verdict=Verdict.UNCHECKED, reason=reason)
        yield offset, claim


def _read_in_parts(printed: Printed, check_all: CheckAll) -> Iterator[tuple[int, Claim]]:
    """Each passage resets the checker, so it can be read alone, after the preamble."""
    text = printed.text
    spans = list(pairwise((*printed.passages, len(text)))) or [(len(text), len(text))]
    head = text[: spans[0][0]]
    parts = [head + text[start:end] for start, end in spans]
    chains = 0
    for (start, _), part, checked in zip(spans, parts, check_all(parts), strict=True):
        line_starts = [0, *accumulate(len(line) + 1 for line in part.split("\n"))]
        for claim in checked.claims:
            offset = line_starts[claim.line - 1] + claim.column - 1
            if offset >= len(head) or start == len(head):
                yield offset + start - len(head), replace(claim, chain=claim.chain + chains)
        chains += 1 + max((claim.chain for claim in checked.claims), default=0)


def _placed(claim: Claim, spec: Spec, passage: Passage | None) -> Claim:
    """The claim at its place in the spec: in the author's paragraph, or at its section's name."""
    source, column = spec.source, 1
    if passage is None:
        line = source.line("preamble" if spec.preamble else "templates")
    elif not passage.own:
        line = source.line("sections", passage.origin)
    else:
        keys = ("paragraphs", passage.origin)
        line = source.line(*(keys if passage.origin in spec.paragraphs else ("story",)))
        for number, text in enumerate(source.text.split("\n")[line - 1 :], line):
            if claim.text in text:
                line, column = number, text.index(claim.text) + claim.sign + 1
                break
    return replace(claim, path=str(source.path), line=line, column=column, fix=None)


def _without_empty_sections(parts: Sequence[Heading | Passage]) -> Iterator[Heading | Passage]:
    for part, after in zip(parts, [*parts[1:], None], strict=False):
        ends = after is None or (isinstance(after, Heading) and after.level == 1)
        if not (isinstance(part, Heading) and ends):
            yield part


def _note(claims: Sequence[Claim], words: Wording) -> Text:
    counts = Counter(claim.verdict for claim in claims)
    exact = (claim for claim in claims if not re.search(r"\\approx|\d\.\d", claim.text))
    digits = [claim.digits for claim in exact if claim.verdict.holds and claim.digits]
    if not (counts[Verdict.PROVED] or counts[Verdict.CONFIRMED]):
        return ()
    found = [
        words(f"note.{verdict}", count=counts[verdict])
        for verdict in (Verdict.PROVED, Verdict.CONFIRMED)
        if counts[verdict]
    ]
    tally = words("note.both", proved=found[0], confirmed=found[1]) if found[1:] else found[0]
    return words.sentences(
        words("note.checked", found=tally),
        words("note.digits", digits=min(digits, default=DIGITS)),
        words("note.stated") if counts[Verdict.STATED] else (),
    )

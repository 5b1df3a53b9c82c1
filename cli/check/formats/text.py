"""Messages like a compiler's, then the unchecked claims by reason, then a count by verdict."""

from collections import defaultdict
from textwrap import shorten

from ....verify.records import Claim, Verdict
from ..report import Finding, Report, Standing
from ..wording import count, evidence, headline, marked, place, printable, tally

_UNLOCK = 'Where a fact is missing, give it with --assume or a comment: "bayesproof: assume a > 1".'
_BOLD = "1"
_COLOURS = {
    Verdict.PROVED: "32",
    Verdict.CONFIRMED: "32",
    Verdict.REFUTED: "1;31",
    Verdict.UNCHECKED: "33",
    Verdict.STATED: "2",
}


def emit(report: Report) -> str:
    if report.errors and not report.findings:
        return ""
    blocks = []
    unchecked: dict[str, list[Claim]] = defaultdict(list)
    for finding in report.listed:
        if finding.claim.verdict is Verdict.UNCHECKED and not finding.fails:
            unchecked[finding.claim.reason].append(finding.claim)
        else:
            blocks.append(_message(finding, report))
    for reason, claims in sorted(unchecked.items(), key=lambda group: -len(group[1])):
        title = _paint(f"{len(claims)} unchecked", _COLOURS[Verdict.UNCHECKED], report)
        rows = [f"    {place(claim)}: {_excerpt(claim)}" for claim in claims]
        blocks.append("\n".join([f"{title}: {printable(reason)}", *rows]))
    if unchecked:
        blocks.append(_UNLOCK)
    return "\n\n".join([*blocks, _summary(report)]) + "\n"


def _paint(text: str, code: str, report: Report) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if report.colour else text


def _excerpt(claim: Claim) -> str:
    return shorten(printable(claim.text), 100, placeholder=" ...")


def _message(finding: Finding, report: Report) -> str:
    claim = finding.claim
    colour = _COLOURS[claim.verdict]
    verdict = _paint(claim.verdict, colour, report)
    *formula, caret = marked(claim)
    lines = [*formula, _paint(caret, colour, report), *evidence(claim)]
    title = verdict + headline(finding).removeprefix(claim.verdict)
    return "\n    ".join([f"{_paint(place(claim), _BOLD, report)}: {title}", *lines])


def _summary(report: Report) -> str:
    lines = [_paint(tally(report), _BOLD, report)]
    refuted = (f for f in report.findings if f.claim.verdict is Verdict.REFUTED)
    if known := sum(finding.standing is Standing.KNOWN for finding in refuted):
        lines.append(f"The baseline excuses {count(known, 'refutation')} (--show refuted).")
    listed = sum(finding.claim.verdict is Verdict.UNCHECKED for finding in report.listed)
    if listed < report.summary[Verdict.UNCHECKED]:
        lines.append("--show unchecked lists what was not decided, and why.")
    return "\n".join(lines)

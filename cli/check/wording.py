"""The words in which every format tells of a claim."""

import re
import unicodedata

from ...templates.report.claims import conditions, corrected_part, split
from ...verify.records import Claim, Notice, Verdict
from .report import Finding, Report, Standing

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WIDTH = 96
_LONGEST_SIDE = 400


def printable(text: str) -> str:
    """A document's text without the characters that steer a terminal or are illegal in XML."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def tally(report: Report) -> str:
    counts = ", ".join(f"{number} {verdict}" for verdict, number in report.summary.items())
    files = f" in {len(report.paths)} files" if len(report.paths) > 1 else ""
    return f"{count(len(report.findings), 'claim')}{files}: {counts}"


def place(claim: Claim) -> str:
    cell = f"cell {claim.cell}:" if claim.cell else ""
    return printable(f"{claim.path}:{cell}{claim.line}:{claim.column}")


def describe(notice: Notice) -> str:
    where = f"{notice.path}:{notice.line}" if notice.line else notice.path
    return printable(f"{where}: {notice.message}" if where else notice.message)


def headline(finding: Finding) -> str:
    """The verdict and its reason."""
    claim = finding.claim
    label = str(claim.verdict)
    if finding.standing is Standing.REGRESSED:
        label += ", though it held in the baseline"
    elif finding.standing is Standing.KNOWN and claim.verdict is Verdict.REFUTED:
        label += ", as in the baseline"
    elif claim.verdict is Verdict.CONFIRMED and claim.digits:
        label += f" to {count(claim.digits, 'digit')}"
    return printable(f"{label}: {claim.reason}" if claim.reason else label)


def marked(claim: Claim) -> list[str]:
    """The link with a caret under its sign. A long link breaks before the sign."""
    left, sign, rest = map(printable, split(claim))
    right, caret = sign + rest, "^" * _width(sign)
    if _width(left + right) <= _WIDTH:
        return [left + right, " " * _width(left) + caret]
    if len(left) > _LONGEST_SIDE:
        left = "... " + left[-_LONGEST_SIDE:]
    if len(right) > _LONGEST_SIDE:
        right = right[:_LONGEST_SIDE] + " ..."
    return [left.rstrip(), "  " + right, "  " + caret]


def evidence(claim: Claim) -> list[str]:
    """The counterexample, the correction and the conditions, a line each."""
    lines = []
    if example := claim.counterexample:
        if example.at:
            lines.append("at " + ", ".join(f"{k} = {value}" for k, value in example.at.items()))
        lines += [f"left side:  {example.left}", f"right side: {example.right}"]
    if claim.suggestion:
        lines.append(f"did you mean, for {corrected_part(claim)}: {claim.suggestion}")
    lines += [f"{title}: {', '.join(entries)}" for title, entries in conditions(claim).items()]
    return [printable(line) for line in lines]


def explanation(finding: Finding) -> str:
    """All that is known of a claim, for a format that gives the place in a field of its own."""
    lines = [*marked(finding.claim), *evidence(finding.claim)]
    return "\n".join([headline(finding), *(f"    {line}" for line in lines)])


def _width(text: str) -> int:
    """The terminal columns that `text` takes: two for a Chinese character, none for an accent."""
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in visible)

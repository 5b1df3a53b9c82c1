"""What every output format says of a claim in the same way. Light to import."""

import re

from ...verify.records import Claim, Verdict

MEANINGS = {
    Verdict.PROVED: "SymPy reduces it to an identity, and mpmath agrees.",
    Verdict.CONFIRMED: "It holds on every instance tried.",
    Verdict.REFUTED: "It has a counterexample.",
    Verdict.UNCHECKED: "It was not decided.",
    Verdict.STATED: "It is a definition, an assumption or a condition.",
}
_SIGN = re.compile(r"\\[A-Za-z]+|[<>=!:]+|.?")


def split(claim: Claim) -> tuple[str, str, str]:
    """The link's text before its relation sign, the sign, and the text after it."""
    left, rest = claim.text[: claim.sign], claim.text[claim.sign :]
    sign = _SIGN.findall(rest)[0]
    return left, sign, rest[len(sign) :]


def corrected_part(claim: Claim) -> str:
    return "the sign" if claim.corrects == "sign" else f"the {claim.corrects} side"


def conditions(claim: Claim) -> dict[str, list[str]]:
    """The conditions under which the verdict stands, by their heading."""
    stated = [entry for entry in claim.assumptions if entry not in claim.unstated]
    groups = {"assuming": stated, "needs, but does not state": list(claim.unstated)}
    return {heading: entries for heading, entries in groups.items() if entries}

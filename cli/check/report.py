"""What a run found, in the form that every output format takes."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ...verify.records import Checked, Claim, Counterexample, Curves, Fix, Notice, Verdict


class Standing(StrEnum):
    """How a claim compares with the baseline."""

    KNOWN = "known"
    NEW = "new"
    REGRESSED = "regressed"


class Finding(NamedTuple):
    """A claim, and whether it fails the run. `standing` is None without a baseline."""

    claim: Claim
    fails: bool
    standing: Standing | None = None


@dataclass(frozen=True)
class Report:
    """`show` holds the verdicts that the user asked to see listed, beside the failures."""

    findings: tuple[Finding, ...] = ()
    paths: tuple[str, ...] = ()
    errors: tuple[Notice, ...] = ()
    warnings: tuple[Notice, ...] = ()
    show: frozenset[Verdict] = frozenset()
    colour: bool = False

    @property
    def summary(self) -> dict[Verdict, int]:
        counts = Counter(finding.claim.verdict for finding in self.findings)
        return {verdict: counts[verdict] for verdict in Verdict}

    @property
    def listed(self) -> list[Finding]:
        """The failures, what was asked for, and new claims that need a condition left unsaid."""
        return [
            finding
            for finding in self.findings
            if finding.fails
            or finding.claim.verdict in self.show
            or (finding.claim.unstated and finding.standing is not Standing.KNOWN)
        ]

    def by_path(self) -> dict[str, list[Finding]]:
        files: dict[str, list[Finding]] = {path: [] for path in self.paths}
        for finding in self.findings:
            files.setdefault(finding.claim.path, []).append(finding)
        return files

    @property
    def status(self) -> int:
        """The exit code."""
        return 2 if self.errors else int(any(finding.fails for finding in self.findings))


def restore(stored: dict[str, Any]) -> Checked:
    """The inverse of writing a `Checked` as JSON objects of its fields."""
    return Checked(
        tuple(map(_claim, stored["claims"])),
        tuple(Notice(**notice) for notice in stored["warnings"]),
        stored["formulas"],
    )


def _frozen(stored: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if type(value) is list else value for key, value in stored.items()}


def _claim(stored: dict[str, Any]) -> Claim:
    fields = _frozen(stored)
    fields["verdict"] = Verdict(fields["verdict"])
    if example := fields["counterexample"]:
        curves = example["curves"] and Curves(**_frozen(example["curves"]))
        fields["counterexample"] = Counterexample(**(example | {"curves": curves}))
    if fields["fix"]:
        fields["fix"] = Fix(**fields["fix"])
    return Claim(**fields)

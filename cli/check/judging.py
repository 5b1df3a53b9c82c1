"""Decides which claims fail a run."""

from ...verify.records import Claim, Notice, Verdict
from .report import Finding, Report, Standing
from .runner import Runner


def judge(run: Runner, *, update: bool = False) -> Report:
    """With `update`, the baseline first takes today's verdicts, so that nothing fails."""
    settings = run.settings
    warnings = [notice for source in run.sources for notice in source.result.checked.warnings]
    warnings += run.warnings
    claims = [claim for source in run.sources for claim in source.result.checked.claims]
    paths = tuple(dict.fromkeys(source.path for source in run.sources))
    standings = [None] * len(claims)
    if settings.baseline and run.sources:
        from .baseline import Baseline

        if update:
            Baseline(settings.baseline, paths).update(claims)
        standings = Baseline(settings.baseline, paths).compare(claims)
    findings = (
        Finding(claim, _fails(claim, standing, settings.strict), standing)
        for claim, standing in zip(claims, standings, strict=True)
    )
    return Report(tuple(findings), paths, _sorted(run.errors), _sorted(warnings))


def _fails(claim: Claim, standing: Standing | None, strict: bool) -> bool:
    wrong = claim.verdict is Verdict.REFUTED or (strict and claim.verdict is Verdict.UNCHECKED)
    return standing is Standing.REGRESSED or (wrong and standing is not Standing.KNOWN)


def _sorted(notices: list[Notice]) -> tuple[Notice, ...]:
    """In an order that does not depend on which worker finished first."""
    return tuple(sorted(set(notices), key=lambda n: (n.path, n.line or 0, n.message)))

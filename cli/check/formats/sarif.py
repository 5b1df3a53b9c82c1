"""SARIF 2.1.0, for code scanning services and editors."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ....templates.report.claims import MEANINGS
from ....verify.records import Notice, Verdict
from ..report import Finding, Report, Standing
from ..wording import explanation, printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_STATES = {Standing.KNOWN: "unchanged", Standing.NEW: "new", Standing.REGRESSED: "updated"}


def emit(report: Report) -> str:
    rules = [
        {"id": verdict, "shortDescription": {"text": MEANINGS[verdict]}} for verdict in Verdict
    ]
    notifications = [_notification("error", notice) for notice in report.errors]
    notifications += [_notification("warning", notice) for notice in report.warnings]
    driver = {"name": "bayesproof", "version": version("bayesproof"), "rules": rules}
    invocation = {
        "executionSuccessful": not report.errors,
        "toolExecutionNotifications": notifications,
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding) for finding in report.listed],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Finding) -> dict[str, Any]:
    claim = finding.claim
    text = explanation(finding)
    region = {"startLine": claim.line, "startColumn": claim.column}
    if claim.cell:  # A notebook's lines count within a cell, and so mean nothing in the file.
        text, region = f"cell {claim.cell}, line {claim.line}: {text}", {"startLine": 1}
    result = {
        "ruleId": claim.verdict,
        "ruleIndex": list(Verdict).index(claim.verdict),
        "level": "error" if finding.fails else "note",
        "message": _message(text),
        "locations": [_location(claim.path, region)],
        "partialFingerprints": {"claim/v1": claim.fingerprint},
    }
    return result | ({"baselineState": _STATES[finding.standing]} if finding.standing else {})


def _notification(level: str, notice: Notice) -> dict[str, Any]:
    region = {"startLine": notice.line} if notice.line else {}
    return {
        "level": level,
        "message": _message(printable(notice.message)),
        "locations": [_location(notice.path, region)] if notice.path else [],
    }


def _message(text: str) -> dict[str, str]:
    """Single braces would be a placeholder (section 3.11.5), and `[a](b)` a link (3.11.6)."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(path: str, region: dict[str, int]) -> dict[str, Any]:
    file = Path(path)
    uri = file.as_uri() if file.is_absolute() else quote(os.fsencode(file.as_posix()))
    physical = {"artifactLocation": {"uri": uri}} | ({"region": region} if region else {})
    return {"physicalLocation": physical}

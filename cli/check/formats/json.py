"""Every claim as JSON, in ASCII so that it survives any pipe."""

import json
from typing import Any

from ..report import Finding, Report


def emit(report: Report) -> str:
    sections = {
        "claims": _rows([_claim(finding) for finding in report.findings]),
        "errors": _rows([vars(notice) for notice in report.errors]),
        "warnings": _rows([vars(notice) for notice in report.warnings]),
        "summary": json.dumps(report.summary),
    }
    return "{" + ",\n ".join(f'"{name}": {body}' for name, body in sections.items()) + "}\n"


def _rows(records: list[dict[str, Any]]) -> str:
    """One record a line, which suits grep and takes a fraction of the time of `indent=`."""
    return "[" + ",".join(f"\n  {json.dumps(record)}" for record in records) + "]"


def _claim(finding: Finding) -> dict[str, Any]:
    claim = finding.claim
    example = claim.counterexample
    sides = example and {"at": example.at, "left": example.left, "right": example.right}
    record = {
        "path": claim.path,
        "line": claim.line,
        "column": claim.column,
        "text": claim.text,
        "verdict": claim.verdict,
        "reason": claim.reason,
        "assumptions": claim.assumptions,
        "digits": claim.digits,
        "counterexample": sides,
        "suggestion": claim.suggestion,
    }
    optional = {
        "cell": claim.cell,
        "corrects": claim.suggestion and claim.corrects,
        "unstated": claim.unstated,
        "baseline": finding.standing,
    }
    return record | {key: value for key, value in optional.items() if value}

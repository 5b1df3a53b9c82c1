"""Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

import os
from pathlib import Path

from ....verify.records import Notice
from ..report import Finding, Report
from ..wording import explanation, place, printable, tally

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def emit(report: Report) -> str:
    lines = [_notice("error", notice) for notice in report.errors]
    lines += map(_finding, sorted(report.listed, key=lambda finding: not finding.fails))
    lines += [_notice("warning", notice) for notice in report.warnings]
    return "\n".join([*lines, tally(report)]) + "\n"


def _finding(finding: Finding) -> str:
    claim = finding.claim
    # A notebook's lines count within a cell, and so mean nothing in the file.
    position = {} if claim.cell else {"line": claim.line, "col": claim.column}
    return _command(
        "error" if finding.fails else "notice",
        f"{place(claim)}: {explanation(finding)}",
        file=_file(claim.path),
        **position,
        title=f"bayesproof ({claim.verdict})",
    )


def _notice(level: str, notice: Notice) -> str:
    message = printable(notice.message)
    return _command(level, message, file=_file(notice.path), line=notice.line, title="bayesproof")


def _file(path: str) -> str:
    """GitHub resolves a path against the workspace, whatever the step's working directory."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if path and workspace and Path(path).resolve().is_relative_to(Path(workspace).resolve()):
        return Path(path).resolve().relative_to(Path(workspace).resolve()).as_posix()
    return path.replace(os.sep, "/")


def _command(level: str, message: str, **properties: object) -> str:
    fields = (f"{k}={str(value).translate(_PROPERTY)}" for k, value in properties.items() if value)
    return f"::{level} {','.join(fields)}::{message.translate(_DATA)}"

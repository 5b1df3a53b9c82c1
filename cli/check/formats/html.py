"""A self-contained page for an author, with typeset formulas, plots and filters."""

from ....templates.report.page import Row, render_report
from ..report import Report, Standing

_REMARKS = {
    None: "",
    Standing.KNOWN: "in the baseline",
    Standing.NEW: "not in the baseline",
    Standing.REGRESSED: "held in the baseline",
}


def emit(report: Report) -> str:
    files = {
        path: [Row(found.claim, found.fails, _REMARKS[found.standing]) for found in findings]
        for path, findings in report.by_path().items()
    }
    return render_report(files, report.errors, report.warnings)

"""JUnit XML: a suite for each file and a case for each claim that asserts something."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ....verify.records import Verdict
from ..report import Finding, Report
from ..wording import describe, explanation, headline, place, printable

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def emit(report: Report) -> str:
    root = Element("testsuites", name="bayesproof")
    for path, findings in report.by_path().items():
        suite = SubElement(root, "testsuite", name=printable(path))
        suite.extend(_case(f) for f in findings if f.claim.verdict is not Verdict.STATED)
        if warnings := [describe(notice) for notice in report.warnings if notice.path == path]:
            SubElement(suite, "system-err").text = "\n".join(warnings)
    for notice in report.errors:
        name = printable(notice.path) or "bayesproof"
        suite = SubElement(root, "testsuite", name=name)
        case = SubElement(suite, "testcase", classname=name, name="read")
        SubElement(case, "error", message=printable(notice.message)).text = describe(notice)
    for node in (root, *root):
        for attribute, tag in _COUNTS.items():
            if node is not root or attribute != "skipped":
                node.set(attribute, str(len(node.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(finding: Finding) -> Element:
    claim = finding.claim
    name = f"{place(claim)}: {printable(claim.text[:200])}"
    case = Element("testcase", classname=printable(claim.path), name=name)
    if finding.fails:
        failure = SubElement(case, "failure", type=claim.verdict.value, message=headline(finding))
        failure.text = f"{place(claim)}: {explanation(finding)}"
    elif not claim.verdict.holds:
        SubElement(case, "skipped", message=headline(finding))
    return case

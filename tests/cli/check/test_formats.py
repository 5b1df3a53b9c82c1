import json
import re
from urllib.parse import unquote

import pytest
from bayesproof.cli.check.formats import FORMATS, render
from bayesproof.cli.check.report import Finding, Report, Standing
from bayesproof.verify.records import Counterexample, Notice, Verdict
from junitparser import Error, Failure, JUnitXml, Skipped

PATH = "講義, 一/a%b:c.md"
AWKWARD = '5\\% <&> "q" \x1b[31m\x00 ]]> E[X](2) = \\frac{1}{2}'


@pytest.fixture
def report(claim):
    example = Counterexample({r"\theta": "1/2"}, "0.25", "0.5")
    findings = (
        Finding(claim(AWKWARD, path=PATH, line=7, counterexample=example, suggestion="x^2"), True),
        Finding(claim("b = c", "confirmed", PATH, digits=30), False),
        Finding(claim("c = d", "unchecked", "n.ipynb", reason="f is unknown", cell=4), False),
        Finding(claim("d = 1", "stated", PATH), False),
    )
    errors = (Notice("old.tex", "not UTF-8\n::error::forged", 2),)
    return Report(findings, (PATH, "n.ipynb"), errors, (Notice(PATH, "unused marker", 3),))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_takes_an_empty_run(name):
    assert re.search("0|bayesproof", render(name, Report()))


def test_text_marks_the_sign_under_wide_characters(claim):
    found = claim("均值 = 2", reason="the sides differ", suggestion="3", assumptions=("a > 0",))
    assert render("text", Report((Finding(found, True),))).splitlines() == [
        "notes.md:1:3: refuted: the sides differ",
        "    均值 = 2",
        "         ^",
        "    did you mean, for the right side: 3",
        "    assuming: a > 0",
        "",
        "1 claim: 0 proved, 0 confirmed, 1 refuted, 0 unchecked, 0 stated",
    ]


def test_text_groups_unchecked_claims_by_reason_with_the_commonest_first(claim):
    reasons = ["rare", "common", "common"]
    claims = [claim("a = b", "unchecked", line=n, reason=r) for n, r in enumerate(reasons, 1)]
    report = Report(tuple(Finding(c, False) for c in claims), show=frozenset({Verdict.UNCHECKED}))
    assert render("text", report).splitlines()[:6] == [
        "2 unchecked: common",
        "    notes.md:2:3: a = b",
        "    notes.md:3:3: a = b",
        "",
        "1 unchecked: rare",
        "    notes.md:1:3: a = b",
    ]
    assert render("text", report).count("bayesproof: assume") == 1


def test_a_document_cannot_steer_the_terminal(report):
    assert "\x1b" not in render("text", report)


def test_json_has_the_documented_fields(report):
    answer = json.loads(render("json", report).encode("ascii"))
    assert answer["claims"][0] == {
        "path": PATH,
        "line": 7,
        "column": 3,
        "text": AWKWARD,
        "verdict": "refuted",
        "reason": "",
        "assumptions": [],
        "digits": None,
        "counterexample": {"at": {r"\theta": "1/2"}, "left": "0.25", "right": "0.5"},
        "suggestion": "x^2",
        "corrects": "right",
    }
    assert answer["claims"][2]["cell"] == 4
    assert answer["errors"][0]["path"] == "old.tex"
    assert list(answer["summary"].values()) == [0, 1, 1, 1, 1]


def test_github_commands_are_one_escaped_line_each(report):
    *commands, _ = render("github", report).splitlines()
    parsed = [re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line).groups() for line in commands]
    assert [level for level, _, _ in parsed] == ["error", "error", "warning"]
    properties = dict(field.split("=") for field in parsed[1][1].split(","))
    assert (unquote(properties["file"]), properties["line"], properties["col"]) == (PATH, "7", "3")
    assert "\n    5\\% <&>" in unquote(parsed[1][2])


def test_github_paths_are_relative_to_the_workspace(claim, write, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir(write("book/notes.md").parent)
    assert "file=book/notes.md," in render("github", Report((Finding(claim(), True),)))


def test_junit_is_read_back_by_another_parser(report):
    suites = JUnitXml.fromstring(render("junit", report).encode())
    results = [[type(result) for result in case.result] for suite in suites for case in suite]
    assert results == [[Failure], [], [Skipped], [Error]]
    assert (suites.tests, suites.failures, suites.errors) == (4, 1, 1)
    assert '<&> "q"' in next(iter(next(iter(suites)))).result[0].text


def test_sarif_escapes_braces_links_and_uris(report):
    (run,) = json.loads(render("sarif", report))["runs"]
    (result,) = run["results"]
    location = result["locations"][0]["physicalLocation"]
    uri = location["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%/.]+", uri, re.ASCII)
    assert unquote(uri) == PATH
    assert location["region"] == {"startLine": 7, "startColumn": 3}
    assert r"E[X] (2) = \frac{1}{2}" in result["message"]["text"].format()
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert run["invocations"][0]["executionSuccessful"] is False


@pytest.mark.parametrize("name", ["text", "github", "junit", "sarif"])
def test_a_regression_says_that_it_held(claim, name):
    finding = Finding(claim(verdict="unchecked"), True, Standing.REGRESSED)
    assert "held in the baseline" in render(name, Report((finding,)))

import io
import json
import subprocess
from pathlib import Path

import pytest

RIGHT = "$$(x+1)^2 = x^2 + 2x + 1$$\n"
WRONG = "$$(x+1)^2 = x^2 - 2x + 1$$\n"
OPAQUE = "$$(x+1)^2 = x^2 + 2x + \\oddity$$\n"


@pytest.mark.parametrize(
    ("content", "options", "status"),
    [
        (RIGHT, ["--strict"], 0),
        (WRONG, [], 1),
        (OPAQUE, [], 0),
        (OPAQUE, ["--strict"], 1),
        ("x = y in words", [], 2),
        ("x = y in words", ["--allow-empty"], 0),
        ("<!-- bayesproof: ignore -->\n" + WRONG, [], 0),
        ("<!-- bayesproof: expect-false -->\n" + WRONG, [], 0),
        ("<!-- bayesproof: expect-false -->\n" + RIGHT, [], 1),
    ],
)
def test_exit_status(check, write, content, options, status):
    assert check(write("a.md", content), *options).status == status


def test_a_refutation_reads_like_a_compiler_message(check, write):
    lines = check(write("a.md", "# Squares\n\n" + WRONG)).out.splitlines()
    assert lines[0].startswith("a.md:3:11: refuted")
    assert lines[1].index("=") == lines[2].index("^")
    assert "    did you mean, for the right side: x^2 + 2x + 1" in lines
    assert "1 refuted" in lines[-1]


def test_an_unused_marker_is_a_warning(check, write):
    ran = check(write("a.md", RIGHT + "\n<!-- bayesproof: ignore -->\n"))
    assert (ran.status, ran.err[:16]) == (0, "warning: a.md:3:")


def test_text_without_formulas_says_what_to_supply(check, write):
    ran = check(write("a.txt", "p = k n"))
    assert ran.out == ""
    assert ran.err.count("\n") == 1
    assert "a.txt: no LaTeX formulas were found. Supply the source" in ran.err


def test_a_named_file_without_formulas_is_a_warning_beside_others(check, write):
    ran = check(write("a.txt", "p = k n"), write("b.md", RIGHT))
    assert (ran.status, ran.err) == (0, "warning: a.txt: no LaTeX formulas were found\n")
    assert check().err == ""


def test_one_bad_file_does_not_stop_the_others(check, write):
    ran = check(write("a.md", b"caf\xe9 $1=1$"), "gone.md", write("b.md", WRONG), "--format=json")
    assert ran.status == 2
    assert ran.refuted == [("b.md", 1)]
    assert [error["path"] for error in ran.json["errors"]] == ["a.md", "gone.md"]
    assert "--encoding" in ran.json["errors"][0]["message"]


def test_encoding_applies_to_files_and_standard_input(check, write, monkeypatch):
    content = ("展開得\n\n" + WRONG).encode("big5")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    ran = check(write("a.md", content), "-", "--encoding", "big5", "--format", "json")
    assert ran.refuted == [("a.md", 3), ("<stdin>", 3)]


def test_a_typed_formula_takes_assumptions(check):
    assert check("-e", "sqrt(x^2) = -x", "--assume", "x > 0").status == 1
    ran = check("-e", "sqrt(x^2) = -x", "--assume", "x < 0", "--strict")
    assert ran.status == 0
    assert ran.out.startswith("<formula>:1:")


def test_digits_reach_the_checker(check):
    ran = check("-e", r"\int_0^1 e^x dx = e - 1", "--digits", "60", "--format", "json")
    assert ran.json["claims"][0]["digits"] >= 60


def test_a_chapter_reached_twice_is_reported_once_unless_excluded(check, write):
    write("main.tex", "\\documentclass{book}\\def\\two{2}\n\\begin{document}$x$\\input{ch/one}")
    write("ch/one.tex", "\\[ (x+1)^\\two = x^2 - 2x + 1 \\]")
    for paths in (["."], ["main.tex"], ["ch/one.tex"], [Path("ch").resolve(), "main.tex"]):
        assert len(check(*paths, "--format=json").refuted) == 1
    write("bayesproof.toml", "exclude = ['ch/']")
    assert check("main.tex").status == 0
    assert check("ch/one.tex").status == 1
    assert check("ch/one.tex", "--force-exclude", "--allow-empty").status == 0


def test_settings_reach_the_checker(check, write):
    write("other.md", WRONG)
    write("book/a.md", "$$\\sqrt{\\sq{x}} = -x$$")
    settings = (
        "paths = ['book']\nstrict = true\nmacros = ['\\def\\sq#1{#1^2}']\nassume = ['x {} 0']"
    )
    for sign, status in (("<", 0), (">", 1)):
        write("bayesproof.toml", settings.replace("{}", sign))
        assert check().status == status


def test_a_baseline_excuses_only_what_it_recorded(check, write):
    write("a.md", WRONG + "\n$$(y-1)(y+1) = y^2 - 1$$")
    assert check("--baseline", "b.json", "--update-baseline").status == 0
    write("a.md", "Moved.\n\n$$\\left(y-1\\right)\\,(y+1)=y^{2}-1$$\n\n" + WRONG.replace(" ", ""))
    assert check("--baseline", "b.json").status == 0
    write("a.md", WRONG + "\n$$(y-1)(y+1) = y^2 - \\oddity$$")
    ran = check("--baseline", "b.json")
    assert ran.status == 1
    assert ran.out.startswith("a.md:3:14: unchecked, though it held in the baseline")


def notebook(text):
    cells = [{"cell_type": "markdown", "source": ["展開\n", "\n", text]}]
    return json.dumps({"cells": cells}, indent=1)


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("a.md", str),
        ("講義 一.md", lambda text: "\ufeff展開\r\n\r\n" + text.strip()),
        ("a.ipynb", notebook),
    ],
)
def test_git_applies_the_patch(check, write, name, spell):
    file = write(name, spell(WRONG))
    assert check("--diff", "-o", "fix.patch").status == 1
    assert file.read_bytes() == spell(WRONG).encode()
    subprocess.run("git init -q && git apply fix.patch", shell=True, check=True)
    assert file.read_bytes() == spell(RIGHT).encode()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--digits", "3"], "from 30 to 200"),
        (["--jobs", "0"], "positive whole number"),
        (["--format", "yaml"], "invalid choice"),
        (["--encoding", "base64"], "unknown encoding"),
        (["--update-baseline"], "needs --baseline"),
        (["--baseline", "gone.json"], "no such baseline"),
        (["--baseline", "a.md", "--update-baseline"], "not a baseline"),
        (["-o", "a.md"], "does not overwrite a document"),
        (["--format", "json", "-o", "a.md/report.json"], "cannot write"),
        (["--watch", "-"], "needs files"),
        (["-e", "x + 1"], "no relation"),
        (["a.md", "-e", "x = x", "--assume", "x >"], "assumption"),
    ],
)
def test_bad_usage_gets_one_line(check, write, arguments, cause):
    file = write("a.md", RIGHT)
    ran = check(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert file.read_text() == RIGHT


def test_the_number_of_workers_changes_nothing(check, write):
    for n in range(2, 8):
        write(
            f"{n}.md", "Words. " * 300 + f"\n\n$$(x+{n})^2 = x^2 - {2 * n}x + {n * n}$$\n\n" + RIGHT
        )
    one, three = (check("--no-cache", "--format=json", "--jobs", jobs) for jobs in (1, 3))
    assert len(one.refuted) == 6
    assert one == three

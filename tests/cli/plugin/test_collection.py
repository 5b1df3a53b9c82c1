import subprocess
import sys
from xml.etree import ElementTree

import pytest

NOTE = r"""
$$(x+1)^2 = (x+1)(x+1) = x^2 + 2x + 1$$

$$\Gamma(z+1) = (z+1)\Gamma(z)$$

$$y + y = 2y = \oddity$$

Let $n = 3$.
"""
SPEC = """
handout = 1
title = "A coin"
model = ["theta ~ Beta(a, b)", "k ~ Binomial(n, theta)"]
sections = ["opening", "posterior"]
paragraphs = { opening = "As all know, $2 + 2 = 5$." }
"""


@pytest.fixture
def run(tmp_path):
    """Runs pytest in a project with one note, and gives each test's outcome and message."""
    (tmp_path / "pytest.ini").write_text("[pytest]\n")
    (tmp_path / "note.md").write_text(NOTE)

    def outcomes(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *arguments]
        subprocess.run([*command, "--junitxml=out.xml"], cwd=tmp_path, check=False)
        return {
            case.get("name"): next(((r.tag, r.get("message")) for r in case), ("passed", ""))
            for case in ElementTree.parse(tmp_path / "out.xml").iter("testcase")
        }

    return outcomes


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_each_chain_is_a_test(run, options):
    results = run("--bayesproof", *options)
    outcomes = {name: outcome for name, (outcome, _) in results.items()}
    assert outcomes == {"line2": "passed", "line4": "failure", "line6": "skipped"}
    assert "note.md:4:15: refuted" in results["line4"][1]
    assert "left side:" in results["line4"][1]
    assert "oddity" in results["line6"][1]


def test_keywords_select_by_formula(run):
    assert list(run("--bayesproof", "-k", "gamma")) == ["line4"]


def test_the_settings_choose_files_and_a_bad_file_fails(run, tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = tests\n")
    (tmp_path / "tests").mkdir()
    (tmp_path / "bayesproof.toml").write_text("paths = ['main.tex', 'latin.md']")
    (tmp_path / "main.tex").write_text("\\documentclass{book}\\begin{document}\\input{one}")
    (tmp_path / "one.tex").write_text("\\[ x + x = 2x \\]")
    (tmp_path / "latin.md").write_bytes(b"caf\xe9")
    outcomes = {name: outcome for name, (outcome, _) in run("--bayesproof").items()}
    assert outcomes == {"one-line1": "passed", "read": "failure"}


def test_without_the_flag_nothing_is_collected_or_imported(run, tmp_path):
    (tmp_path / "test_idle.py").write_text(
        "import sys\n"
        "def test_idle():\n"
        "    assert 'bayesproof.cli.plugin' in sys.modules\n"
        "    assert not {'sympy', 'mpmath'} & set(sys.modules)\n"
    )
    assert run() == {"test_idle": ("passed", "")}


def test_a_handout_spec_is_collected_with_its_own_paragraphs(run, tmp_path):
    (tmp_path / "other.toml").write_text("title = 'no spec'")
    (tmp_path / "spec.toml").write_text(SPEC)
    (tmp_path / "note.md").unlink()
    results = run("--bayesproof").values()
    (failure,) = (message for outcome, message in results if outcome != "passed")
    assert "spec.toml:" in failure
    assert "2 + 2 = 5" in failure
    assert len(results) > 1


def test_a_named_page_without_formulas_does_not_stop_the_run(run, tmp_path):
    (tmp_path / "words.md").write_text("Only words here.\n")
    assert list(run("--bayesproof", "words.md", "note.md")) == ["line2", "line4", "line6"]

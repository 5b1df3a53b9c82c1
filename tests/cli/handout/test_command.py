import os
import subprocess
import sys
from pathlib import Path

import pytest
from bayesproof.cli.main import main


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_starter_spec_gives_the_same_bytes_in_any_process():
    assert main(["handout", "--new"]) == 0
    command = ["handout", "handout.toml", "--format", "tex", "--format", "html"]
    assert main(command) == 0
    subprocess.run(
        [sys.executable, "-m", "bayesproof.cli", *command, "--out", "again"],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        check=True,
    )
    for name in ("handout.tex", "handout.html"):
        assert Path(name).read_bytes() == Path("again", name).read_bytes()


def test_a_starter_spec_replaces_no_file(capsys):
    Path("mine.toml").write_text("mine")
    assert main(["handout", "--new", "mine.toml"]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("mine.toml").read_text() == "mine"


def test_a_wrong_formula_is_reported_and_nothing_is_written(capsys):
    Path("a.toml").write_text(
        "handout = 1\ntitle = 't'\nmodel = 'p ~ Beta(1, 1)'\nsections = ['x']\n"
        "[paragraphs]\nx = 'So $2^3 = 6$.'"
    )
    assert main(["handout", "a.toml"]) == 1
    assert "a.toml:6:14: refuted" in capsys.readouterr().out
    assert [path.name for path in Path().iterdir()] == ["a.toml"]


@pytest.mark.parametrize("arguments", [[], ["gone.toml"], ["."]])
def test_bad_usage_gets_one_line(arguments, capsys):
    assert main(["handout", *arguments]) == 2
    assert capsys.readouterr().err.count("\n") == 1

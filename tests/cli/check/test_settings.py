from pathlib import Path

import pytest
from bayesproof.cli.check.settings import find_settings
from bayesproof.derive.errors import InputError


def test_paths_are_relative_to_the_file_from_any_folder(write, monkeypatch):
    root = Path.cwd()
    write("macros.tex", r"\def\a{1}")
    write(
        "pyproject.toml",
        "[tool.bayesproof]\npaths = ['book']\nmacros = ['macros.tex', '\\def\\b{2}']",
    )
    write("book/pyproject.toml", "[tool.other]")
    monkeypatch.chdir("book")
    settings = find_settings()
    assert [path.resolve() for path in settings.paths] == [root / "book"]
    assert settings.macros == "\\def\\a{1}\n\\def\\b{2}"


def test_the_settings_nearest_to_the_named_paths_win(write):
    write("bayesproof.toml", "digits = 40")
    write("book/bayesproof.toml", "\ufeffdigits = 50\r\nconventions = { Gamma = 'scale' }\r\n")
    assert find_settings().options.digits == 40
    options = find_settings([write("book/a.md")]).options
    assert (options.digits, options.conventions) == (50, (("Gamma", "scale"),))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("excludes = []", "the nearest is 'exclude'"),
        ("paths = 'book'", "paths must be a list of strings"),
        ("assume = [1]", "assume must be a list of strings"),
        ("digits = 5", "from 30 to 200"),
        ("strict = 'yes'", "true or false"),
        ("encoding = 'klingon'", "unknown encoding"),
        ("conventions = { Gama = 'scale' }", "no family 'Gama'"),
        ("conventions = { Gamma = 'size' }", "rate, scale"),
        ("\ndigits = ", "line 2|end of document"),
        (b"# \xff", "not UTF-8"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(write, content, message):
    write("bayesproof.toml", content)
    with pytest.raises(InputError, match=f"^bayesproof.toml: .*({message})"):
        find_settings()


def test_a_missing_macro_file_is_named(write):
    write("bayesproof.toml", "macros = ['gone.tex']")
    with pytest.raises(InputError, match=r"gone\.tex: No such file"):
        find_settings()

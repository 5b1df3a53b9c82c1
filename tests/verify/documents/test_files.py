from pathlib import Path

import pytest
from bayesproof.derive.errors import InputError
from bayesproof.verify.documents import Reader, limits, unchanged


@pytest.fixture
def write(tmp_path, monkeypatch):
    project = tmp_path / "講義 notes"
    project.mkdir()
    monkeypatch.chdir(project)

    def write_files(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")

    return write_files


@pytest.fixture
def seen(view):
    return lambda path, **options: view(Reader(**options).read(path).document)


def main(body, preamble=""):
    return f"\\documentclass{{book}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


BOOK = {
    "book.tex": main(
        r"\include{parts/one}\def\a{9}\input parts/two \input{parts/one}", r"\usepackage{bm,my}"
    ),
    "my.sty": r"\def\my@a{1}\newcommand\a{\my@a}",
    "parts/one.tex": r"$\a$\def\b{2}\input{parts/deep}",
    "parts/two.tex": r"$\a+\b$",
    "parts/deep.tex": r"$\b$",
}


def test_a_chapter_alone_has_the_macros_in_force_where_it_is_included(write, seen):
    write(BOOK)
    assert [seen(f"parts/{name}.tex").formulas for name in ("one", "two", "deep")] == [
        ["1"],
        ["9+2"],
        ["2"],
    ]


def test_includes_are_listed_once_and_open_from_the_working_directory(write):
    write(BOOK)
    assert Reader().read("book.tex").includes == (Path("parts/one.tex"), Path("parts/two.tex"))
    assert Reader().read("parts/one.tex").includes == (Path("parts/deep.tex"),)


def test_a_chapter_finds_its_main_file_from_any_working_directory(write, seen, monkeypatch):
    write(BOOK)
    monkeypatch.chdir("parts")
    assert seen("two.tex").formulas == ["9+2"]


@pytest.mark.parametrize(
    ("body", "chapter"),
    [
        ("", "% !TEX root = ../book.tex\n$\\a$"),
        (r"% \include{parts/one}", r"$\a$"),
        (r"\subfile{parts/one}", r"\documentclass[../book]{subfiles}\begin{document}$\a$"),
        ("", r"\documentclass[../book.tex]{subfiles}\begin{document}$\a$"),
        (r"\def\dir{parts}\import{\dir/}{one}", r"$\a$"),
    ],
)
def test_other_ties_to_a_main_file(write, seen, body, chapter):
    write({"book.tex": main(body, r"\def\a{1}"), "parts/one.tex": chapter})
    assert seen("parts/one.tex").formulas == ["1"]


@pytest.mark.parametrize(
    "preamble",
    [
        r"\documentclass{book}\usepackage{subfiles}\def\a{1}",
        "\ufeff" + r"\documentclass{book}\def\a{1}",
        "\\input{head}\n",
    ],
)
def test_kinds_of_main_file(write, seen, preamble):
    book = preamble + r"\begin{document}\input{one}\end{document}"
    write({"book.tex": book, "head.tex": r"\documentclass{book}\def\a{1}", "one.tex": r"$\a$"})
    assert seen("one.tex").formulas == ["1"]


def test_an_unrelated_main_file_gives_no_macros(write, seen):
    write({"other.tex": main("", r"\def\a{1}"), "one.tex": r"$\a$"})
    assert seen("one.tex").formulas == [r"\a"]


@pytest.mark.parametrize(
    "files",
    [
        {"index.Rmd": r"\newcommand{\a}{1}"},
        {"_quarto.yml": "format:\n pdf:\n  include-in-header: m.tex", "m.tex": r"\def\a{1}"},
        {"myst.yml": "project:\n  math:\n    '\\a': '1'"},
        {"index.qmd": "{{< include _m.qmd >}}", "_m.qmd": r"$$\def\a{1}$$"},
    ],
)
def test_a_page_has_the_macros_of_its_book(write, seen, files):
    write({**files, "pages/one.qmd": r"$\a$"})
    assert seen("pages/one.qmd").formulas == ["1"]


@pytest.mark.parametrize(
    "line", ["{{< include b.md >}}", "```{r, child='b.md'}\n```", "```{include} b.md\n```"]
)
def test_markdown_includes(write, view, line):
    write({"a.md": f"{line}\n\n$\\a$", "b.md": r"\def\a{1}"})
    source = Reader().read("a.md")
    assert (source.includes, view(source.document).formulas) == ((Path("b.md"),), ["1"])


def test_missing_and_circular_includes_are_warnings(write, seen):
    write({"a.tex": "\\input{gone}\n\\input{a}$x$"})
    assert seen("a.tex").formulas == ["x"]
    assert seen("a.tex").warnings == [
        (1, "the included file gone is missing"),
        (2, "a includes itself, so it is read once"),
    ]


@pytest.mark.parametrize("name", ["../outside", "link", "{folder}/outside.tex"])
def test_nothing_outside_the_project_is_read(write, view, tmp_path, name):
    write(
        {
            "../outside.tex": r"\def\a{1}",
            "a.tex": main(rf"\input{{{name.format(folder=tmp_path)}}}$\a$"),
        }
    )
    Path("link.tex").symlink_to("../outside.tex")
    source = Reader().read("a.tex")
    assert (source.includes, view(source.document).formulas) == ((), [r"\a"])
    assert "outside the project" in source.document.warnings[0].message


def test_includes_that_multiply_are_refused(write):
    write({f"{n}.tex": rf"\input{{{n + 1}}}" * 4 for n in range(15)})
    with pytest.raises(InputError, match="limit"):
        Reader().read("0.tex")


@pytest.mark.parametrize(
    ("edit", "affects"),
    [
        ({"my.sty": r"\def\a{5}"}, True),
        ({"parts/one.tex": "new words"}, True),
        ({"parts/two.tex": "new words"}, False),
        ({"bm.sty": r"\def\c{5}"}, True),
        ({"parts/rival.tex": main(r"\def\a{7}\input{one}")}, True),
    ],
)
def test_dependencies_notice_edits_and_new_files(write, edit, affects):
    write(BOOK)
    before = Reader().read("parts/one.tex")
    assert unchanged(before.dependencies)
    write(edit)
    assert not unchanged(before.dependencies)
    assert (Reader().read("parts/one.tex").digest != before.digest) == affects


def test_the_digest_covers_macros_from_an_included_file(write):
    write({"a.md": r"\input{m} $\a$", "m.tex": r"\def\a{1}"})
    before = Reader().read("a.md").digest
    write({"m.tex": r"\def\a{2}"})
    assert Reader().read("a.md").digest != before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("one\n機率 $x$".encode("big5"), "a.md:2: not UTF-8.*--encoding"),
        ("$x$".encode("utf-16"), "not UTF-8.*--encoding"),
        (b"PK\x03\x04\x00\x00", "binary"),
    ],
)
def test_bytes_that_are_not_text_are_refused(write, content, message):
    Path("a.md").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Reader().read("a.md")


def test_a_named_encoding(write, seen):
    Path("a.md").write_bytes("機率 $θ$".encode("big5"))
    assert seen("a.md", encoding="big5").outline == r"機率 [\theta]¶"
    with pytest.raises(InputError, match="not a known text encoding"):
        seen("a.md", encoding="big6")


def test_missing_and_oversized_files_are_refused(write, monkeypatch):
    with pytest.raises(InputError, match=r"a\.md: cannot be read"):
        Reader().read("a.md")
    write({"a.md": "x" * 11})
    monkeypatch.setattr(limits, "TEXT_SIZE", 10)
    with pytest.raises(InputError, match="over the limit of 10 bytes"):
        Reader().read("a.md")

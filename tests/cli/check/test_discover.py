from pathlib import Path

from bayesproof.cli.check.discover import Finder
from bayesproof.cli.check.settings import Settings


def found(*paths, exclude=()):
    finder = Finder(Settings(Path.cwd(), exclude=exclude), (".md", ".rmd"))
    return [file.as_posix() for file in finder.files(map(Path, paths))], finder.errors


def test_a_walk_takes_documents_in_order_and_skips_what_tools_generate(write):
    for name in (
        "b.md",
        "A.Rmd",
        "講義 一/c.md",
        "d.py",
        ".e/f.md",
        "node_modules/g.md",
        "env/h.md",
    ):
        write(name)
    write("env/pyvenv.cfg")
    assert found(".") == (["A.Rmd", "b.md", "講義 一/c.md"], [])


def test_nested_ignore_files_apply_from_wherever_the_walk_starts(write):
    write(".gitignore", "\ufeffdraft*\r\n/out/\r\n!\r\n")
    write(".git/info/exclude", "mine.md")
    write("book/.gitignore", "!draft-kept.md")
    for name in ("draft", "out/a", "book/draft", "book/draft-kept", "book/mine", "book/out/b"):
        write(f"{name}.md")
    assert found(".")[0] == found("book")[0] == ["book/draft-kept.md", "book/out/b.md"]


def test_what_is_named_outright_is_taken_though_ignored(write):
    write(".gitignore", "out/\n*.md")
    write("a.md")
    write("out/deep/b.Rmd")
    assert found("a.md", "out")[0] == ["a.md", "out/deep/b.Rmd"]


def test_excludes_are_relative_to_the_project(write):
    for name in ("old/a.md", "book/old/b.md", "book/c.solutions.md"):
        write(name)
    assert found(".", exclude=("/old", "*.solutions.md"))[0] == ["book/old/b.md"]


def test_a_file_reached_twice_is_taken_once_and_linked_folders_are_not_followed(write):
    write("book/a.md")
    Path("book/loop").symlink_to("..")
    Path("book/z.md").symlink_to("a.md")
    assert found("book", "book/../book/a.md")[0] == ["book/a.md"]


def test_bad_paths_are_errors_and_the_rest_is_found(write):
    files, errors = found("gone.md", write("slides.pdf"), write("a.md"))
    assert files == ["a.md"]
    assert [error.path for error in errors] == ["gone.md", "slides.pdf"]

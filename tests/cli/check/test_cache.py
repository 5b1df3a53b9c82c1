import os
from pathlib import Path

import pytest
from bayesproof.cli.check import cache
from bayesproof.cli.check.pool import Pool

MAIN = "\\documentclass{book}\\newcommand{\\power}{%d}\n\\begin{document}\\input{one}\\input{two}"
CHAPTER = "\\[ (x+1)^{\\power} = x^2 + 2x + 1 \\]"


@pytest.fixture
def started(monkeypatch):
    """The files that have been sent to a worker."""
    names, run = [], Pool.run

    def spy(pool, tasks, tick):
        names.extend(task.name for task in tasks)
        return run(pool, tasks, tick)

    monkeypatch.setattr(Pool, "run", spy)
    return names


@pytest.fixture
def book(write):
    write("main.tex", MAIN % 3)
    write("one.tex", CHAPTER)
    write("two.tex", "\\[ x + x = 2x \\]")


def entries():
    return [file for file in Path(cache.FOLDER).iterdir() if len(file.name) == 32]


@pytest.mark.parametrize("name", ["json", "html"])
def test_a_second_run_does_no_work_and_prints_the_same(check, book, started, name):
    first = check("--format", name)
    started.clear()
    assert check("--format", name) == first
    assert (first.status, started) == (1, [])


def test_a_macro_in_another_file_is_a_dependency(check, book, write):
    assert check("one.tex").status == 1
    before = Path("main.tex").stat()
    write("main.tex", MAIN % 2)
    os.utime("main.tex", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert check("one.tex").status == 0


def test_a_file_that_appears_is_a_dependency(check, write):
    write("main.tex", MAIN % 3 + "$x$")
    assert check("main.tex").status == 0
    write("one.tex", CHAPTER)
    assert check("main.tex").status == 1


def test_options_are_part_of_the_key(check, write):
    write("a.md", "$$\\sqrt{x^2} = -x$$")
    assert [check("--assume", f"x {sign} 0").status for sign in "<><"] == [0, 1, 0]


def test_another_version_of_the_tool_starts_afresh(check, book, started, monkeypatch):
    check()
    started.clear()
    monkeypatch.setattr(cache, "_tool", lambda: b"upgraded")
    check()
    assert len(started) == 3


@pytest.mark.parametrize(
    "damage", [lambda data: data[:99], lambda data: data.replace(b"refuted", b"stated")]
)
def test_damage_changes_no_verdict(check, book, damage):
    first = check("--format=json")
    for file in entries():
        file.write_bytes(damage(file.read_bytes()))
    assert check("--format=json") == first


def test_a_cache_that_cannot_be_written_changes_nothing(check, book, write):
    expected = check("--no-cache")
    assert not Path(cache.FOLDER).exists()
    write(cache.FOLDER, "a file in the folder's place")
    assert check() == expected


def test_editing_does_not_grow_the_cache(check, write):
    for n in range(3):
        check(write("a.md", f"$x + {n} = {n} + x$"))
    assert len(entries()) == 1

"""Runs the examples in the README and in docs/, each page from top to bottom in its own folder.

- `console`: each `$ command` runs in bash. The lines shown under it must appear in its output, in
  order and whatever the white space, with `...` for anything. It must exit with 0, or with 1 or 2
  if output is shown.
- `python`: blocks share a namespace, and those with `>>>` are doctests.
- A block with `title="name"` is saved under that name. Other blocks, `sh` among them, do not run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def run_console(block):
    _, *parts = COMMAND.split(block)
    assert parts, f"this console block has no command:\n{block}"
    for command, shown in zip(parts[::2], parts[1::2], strict=True):
        done = subprocess.run(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        report = f"$ {command}\n{done.stdout}"
        assert done.returncode in ((0, 1, 2) if shown.strip() else (0,)), report
        assert "Traceback (most recent call last)" not in done.stdout, report
        rest = "".join(done.stdout.split())
        for piece in re.split(r"\n|\.\.\.", shown):
            if wanted := "".join(piece.split()):
                _, found, rest = rest.partition(wanted)
                assert found, f"{piece!r} is not in the output of\n{report}"


def run_python(block, namespace):
    if ">>>" not in block:
        exec(compile(block, "<example>", "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(block, namespace, "example", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    namespace.update(test.globs)


def run_page(text):
    namespace = {"__name__": "example"}
    for fence in MarkdownIt().parse(text):
        language = fence.info.partition(" ")[0] if fence.type == "fence" else None
        if language is not None and (title := re.search(r'title="(.+?)"', fence.info)):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(fence.content, encoding="utf-8")
        elif language == "console":
            run_console(fence.content)
        elif language == "python":
            run_python(fence.content, namespace)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    run_page(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    inline = [
        part
        for block in MarkdownIt().parse(page.read_text("utf-8"))
        for part in block.children or ()
    ]
    targets = [str(part.attrs.get("href") or part.attrs.get("src") or "") for part in inline]
    files = {target.partition("#")[0] for target in targets if ":" not in target}
    assert [file for file in files if not (page.parent / file).exists()] == []


@pytest.mark.parametrize(
    "page",
    [
        "```console\n$ false\n```",
        "```console\n$ echo one two\ntwo\none\n```",
        '```text title="a.txt"\nyes\n```\n```console\n$ cat a.txt\nno\n```',
        "```python\nx = 1\n```\n```python\n>>> x + 1\n3\n```",
    ],
)
def test_a_stale_example_fails(page):
    with pytest.raises(AssertionError):
        run_page(page)

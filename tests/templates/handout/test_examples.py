"""Every example is built, compiled with XeLaTeX and opened in Chromium."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from bayesproof.templates import build_handout, is_spec

EXAMPLES = sorted(filter(is_spec, (Path(__file__).parents[3] / "examples").glob("*.toml")))
each_example = pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
built = cache(build_handout)


@each_example
def test_all_of_it_is_printed_and_holds(path):
    handout = built(path)
    assert (handout.failures, handout.warnings) == ((), ())
    assert sum(claim.verdict.holds for claim in handout.claims) > 30


@each_example
def test_it_compiles_alone_with_no_overfull_line_or_missing_glyph(path, tmp_path, tex):
    for name, text in built(path).texts.items():
        if name.endswith(".tex"):
            (tmp_path / name).write_text(text, "utf-8")
            command = ["xelatex", "-no-pdf", "-no-shell-escape", "-interaction=batchmode", name]
            subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
            log = (tmp_path / name).with_suffix(".log").read_text("utf-8", errors="replace")
            assert re.findall(r"Overfull.*|Missing character.*", log) == []


@each_example
def test_its_page_is_typeset_and_needs_nothing_else(path, tmp_path, browser):
    page = tmp_path / "page.html"
    page.write_text(built(path).texts[f"{path.stem}.html"], "utf-8")
    browser.set_window_size(500, 900)
    browser.get(page.as_uri())
    formulas = browser.find_elements("css selector", "math")
    assert formulas[0].size["width"] > 0
    assert not browser.find_elements(
        "css selector", "code.latex, script, [src], svg.plot:not([aria-label])"
    )
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")

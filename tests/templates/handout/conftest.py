import shutil

import pytest

COIN = """\
handout = 1
title = "A coin"
model = ["theta ~ Beta(a, b)", "k ~ Binomial(n, theta)"]
"""


@pytest.fixture
def spec(tmp_path):
    """Writes a spec of the coin model with more lines, and gives its path."""

    def write(more="", head=COIN):
        path = tmp_path / "coin.toml"
        path.write_text(head + more, "utf-8")
        return path

    return write


@pytest.fixture
def tex():
    if not (shutil.which("latexmk") and shutil.which("xelatex") and shutil.which("pdftotext")):
        pytest.skip("needs latexmk, XeLaTeX and poppler")

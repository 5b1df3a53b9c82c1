import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from bayesproof.cli.main import main
from bayesproof.verify.records import Claim, Verdict


@pytest.fixture
def claim():
    """Makes a claim whose sign is its first `=`, and whose fingerprint ignores spaces."""

    def make(text="a = b", verdict="refuted", path="notes.md", line=1, **fields):
        fields = {"sign": text.index("="), "fingerprint": text.replace(" ", "")} | fields
        return Claim(path, line, 3, text, Verdict(verdict), **fields)

    return make


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into an empty repository, which is the working directory."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()

    def make(name, content=""):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def refuted(self):
        claims = self.json["claims"]
        return [(c["path"], c["line"]) for c in claims if c["verdict"] == "refuted"]


@pytest.fixture
def check(write, capsys):
    """Runs the command in this process. Forked workers then find the checker already imported."""
    from bayesproof.verify import check_text

    check_text("$x + x = 2x$")

    def run(*arguments):
        status = main(["check", *map(str, arguments)])
        return Ran(status, *capsys.readouterr())

    return run

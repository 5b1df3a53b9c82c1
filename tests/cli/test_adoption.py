"""An author adopts the installed package in a repository of her own, from baseline to patch."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[2]
CHAPTER = r"""\section{Moments}
An old line: \[ (a+b)^2 = a^2 - 2ab + b^2 \]
\[ \int_0^1 t \, (1-t)^{n} \, dt = \frac{1}{(n+1)(n+2)} \]
\[ \sq{(x-y)} = x^2 - 2xy + y^2 \]
"""
FILES = {
    "verify.py": "raise SystemExit('the author has a verify.py of her own')\n",
    "templates/__init__.py": "raise SystemExit('and templates')\n",
    ".gitignore": "drafts/\n__pycache__/\n",
    "drafts/wild.md": "$$x + 1 + x = 2x + 2$$\n",
    "pyproject.toml": "[tool.bayesproof]\nbaseline = 'baseline.json'\n",
    "book.tex": "\\documentclass{book}\n\\newcommand{\\sq}[1]{#1^2}\n"
    "\\begin{document}\n\\include{chapters/one}\n\\end{document}\n",
    "chapters/one.tex": CHAPTER,
}


def shipped_step(name):
    workflow = yaml.safe_load((PROJECT / "examples/github-actions.yml").read_text())
    return next(s["run"] for s in workflow["jobs"]["formulas"]["steps"] if s.get("name") == name)


def shipped_hook():
    """The hook as shipped, but using the installed package, since building it needs a network."""
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    return yaml.dump({"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]})


def test_adopt_break_fail_and_fix(tmp_path):
    book = tmp_path / "my book"
    for name, content in (FILES | {".pre-commit-config.yaml": shipped_hook()}).items():
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        (book / name).write_text(content)
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("GIT", "PYTEST"))}
    environment["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")

    def run(command, status=0, **keywords):
        keywords |= {"cwd": book, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run(shlex.split(command), check=False, **keywords)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    ci = shipped_step("Annotate wrong formulas")
    run("git init")
    run("bayesproof check --update-baseline")
    run("git add .")
    assert ".bayesproof_cache" not in run("git ls-files")
    assert "1 refuted" in run(ci)

    chapter = book / "chapters/one.tex"
    chapter.write_text("% A new first line.\n" + CHAPTER.replace("- 2xy", "+ 2xy"))
    run("git add .")
    (annotation,) = (line for line in run(ci, 1).splitlines() if line.startswith("::error"))
    assert annotation.startswith("::error file=chapters/one.tex,line=5,col=15,")
    assert "chapters/one.tex:5:15: refuted" in run("pre-commit run", 1)
    assert "1 failed, 1 passed, 1 xfailed" in run("python -m pytest --bayesproof", 1)

    run("git apply", input=run("bayesproof check --diff", 1))
    assert "x^2 - 2xy + y^2" in chapter.read_text()
    run(ci)

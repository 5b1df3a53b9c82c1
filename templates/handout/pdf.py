"""PDF through latexmk and XeLaTeX, in an empty folder and with shell escape off."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ...derive.errors import InputError

SECONDS = 300
_COMMAND = (
    *("-norc", "-xelatex", "-no-shell-escape"),
    *("-interaction=nonstopmode", "-halt-on-error", "handout.tex"),
)


class TexMissingError(Exception):
    """TeX, or a package or a font that the handout needs, is not installed."""


@dataclass(frozen=True)
class Pdf:
    """`overfull` holds TeX's complaints about anything that sticks out of the page's text."""

    content: bytes
    overfull: tuple[str, ...]


def compile_pdf(tex: str, name: str, inputs: Path | None = None) -> Pdf:
    """Typeset the file called `name`. A preamble's own packages and pictures are in `inputs`."""
    latexmk = shutil.which("latexmk")
    if not (latexmk and shutil.which("xelatex")):
        raise TexMissingError("latexmk and XeLaTeX are not both installed")
    environment = os.environ | {"max_print_line": "10000"}
    if inputs:
        known = os.environ.get("TEXINPUTS", "")
        environment["TEXINPUTS"] = os.pathsep.join((".", str(inputs.resolve()), known))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "handout.tex")
        source.write_text(tex, "utf-8")
        try:
            run = subprocess.run(
                [latexmk, *_COMMAND],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"{name}: XeLaTeX did not finish in {SECONDS} s") from None
        log_file = source.with_suffix(".log")
        log = (log_file.read_bytes() if log_file.exists() else run.stderr).decode(errors="replace")
        _refuse_faults(log, name, failed=run.returncode != 0)
        overfull = re.findall(r"^Overfull \\[hv]box.*", log, re.MULTILINE)
        return Pdf(source.with_suffix(".pdf").read_bytes(), tuple(overfull))


def _refuse_faults(log: str, name: str, failed: bool) -> None:
    if failed:
        if absent := re.search(r"File `(.+?\.(?:sty|cls))' not found|font \"(.+?)\" cannot", log):
            raise TexMissingError(f"TeX cannot find {absent[1] or absent[2]}")
        error = re.search(r"^! (.*)(?:(?:\n.*){0,12}?\nl\.\d+ (.*))?", log, re.MULTILINE)
        cause = error[1].rstrip(".") if error else "no reason given"
        place = f", after `{error[2].strip()}`" if error and error[2] else ""
        raise InputError(f"{name}: XeLaTeX stopped: {cause}{place}")
    if missing := re.search(r"Missing character: There is no (.+?) in font", log):
        raise InputError(
            f"{name}: no font has the character {missing[1]}; "
            "remove it, or choose a font in a preamble of your own"
        )

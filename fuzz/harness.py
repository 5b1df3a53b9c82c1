"""Runs a fuzz target under atheris, and keeps going after a finding.

The first input of each kind of failure is saved in build/fuzz/TARGET/findings, with its traceback.
"""

import hashlib
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

import atheris

SLOW_SECONDS = 3
"""CPU time for one input, which instrumentation stretches several times over."""


def fuzz(target: Callable[[str], None], seeds: Iterable[str], words: Iterable[str]) -> None:
    """Arguments on the command line go to libFuzzer, and override the ten minutes."""
    folder = Path("build/fuzz") / Path(sys.argv[0]).stem
    corpus, findings = folder / "corpus", folder / "findings"
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))

    def record(kind: str, text: str, details: str) -> None:
        file = findings / f"{hashlib.sha256(kind.encode()).hexdigest()[:12]}.txt"
        if not file.exists():
            file.write_text(f"{text!r}\n\n{details}", encoding="utf-8")
            print(f"FINDING {file}: {kind}", file=sys.stderr)

    def run(data: bytes) -> None:
        text, start = data.decode(errors="ignore"), time.process_time()
        try:
            target(text)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__} in {place.name} ({Path(place.filename).name})"
            record(kind, text, traceback.format_exc(limit=-20))
        if (seconds := time.process_time() - start) > SLOW_SECONDS:
            record(f"slow, {seconds:.0f} s", text, "")

    defaults = ["-max_total_time=600", "-max_len=400", "-timeout=120", "-rss_limit_mb=2048"]
    places = [f"-dict={folder / 'words'}", f"-artifact_prefix={findings}/", str(corpus)]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], *places], run)
    atheris.Fuzz()

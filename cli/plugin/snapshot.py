"""The files behind the `derivation_snapshot` fixture."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...derive.errors import InputError
from ...verify.pinning import changes, pin
from ..files import write_atomically

__tracebackhide__ = True

VERSION = 1
_ADVICE = "pytest --bayesproof-update records the present results"


class Snapshot:
    """Each call within a test has a file of its own, so that parallel tests never share one."""

    def __init__(self, folder: Path, test: str, *, update: bool) -> None:
        self._folder = folder
        self._update = update
        self._calls = 0
        self._stem = re.sub(r"[^a-z0-9_]+", "-", test)[:80].rstrip("-")
        if self._stem != test:
            self._stem += "-" + sha256(ascii(test).encode()).hexdigest()[:8]

    def __call__(self, derivation: Any) -> None:
        self._calls += 1
        file = self._folder / f"{self._stem}{f'.{self._calls}' * (self._calls > 1)}.json"
        pinned = _read(file)
        differences = changes(pinned, derivation) if pinned else ["there is no readable snapshot"]
        if differences and not self._update:
            raise AssertionError("\n    ".join([f"{file}:", *differences]) + f"\n{_ADVICE}")
        if differences:
            stored = {"bayesproof-snapshot": VERSION, "results": pin(derivation)}
            write_atomically(
                file, json.dumps(stored, indent=2, ensure_ascii=False).encode() + b"\n"
            )


def _read(file: Path) -> dict[str, str] | None:
    try:
        stored = json.loads(file.read_bytes())
        version, results = stored["bayesproof-snapshot"], dict(stored["results"])
    except (OSError, ValueError, TypeError, KeyError):
        return None
    if version != VERSION:
        raise InputError(f"{file}: the snapshot has version {version!r}; only {VERSION} is read")
    return {label: str(value) for label, value in results.items()}

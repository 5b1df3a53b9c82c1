"""Results kept between runs. Whatever goes wrong here is a miss, never another verdict.

A slot is named by what was asked and holds the latest answer, so editing does not grow the cache.
Its first line is a digest of the answer and of the tool that gave it, which exposes both damage
and an upgrade. Entries are JSON, as a cache may arrive with someone else's repository.
"""

import json
import os
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...derive.errors import InputError
from ...verify.documents.dependencies import digest
from ..files import write_atomically

FOLDER = ".bayesproof_cache"

_OWN_PACKAGES = ("bayesproof.derive", "bayesproof.verify", "bayesproof.cli.check")
_LIBRARIES = ("sympy", "mpmath", "gmpy2", "markdown_it")
_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}


@cache
def _tool() -> bytes:
    """Identifies the checker by its source, since an editable install keeps its version number."""
    state = sha256()
    for name in _OWN_PACKAGES + _LIBRARIES:
        spec = find_spec(name)
        if spec is None or spec.origin is None:
            continue
        origin = Path(spec.origin)
        if name in _LIBRARIES:
            state.update(os.fsencode(f"{origin} {origin.stat().st_mtime_ns}"))
            continue
        for source in sorted(origin.parent.rglob("*")):
            if source.suffix in (".py", ".toml"):
                state.update(source.read_bytes())
    return state.digest()


class Cache:
    """With no folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._tool = _tool() if folder else b""

    def get(self, question: object) -> Any:
        if self._folder is None:
            return None
        name = _name(question)
        try:
            seal, _, body = (self._folder / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(body) if seal == self._seal(name, body) else None

    def put(self, question: object, answer: object) -> None:
        """Records are stored as JSON objects of their fields."""
        if self._folder is None:
            return
        name = _name(question)
        body = json.dumps(answer, default=vars, separators=(",", ":")).encode()
        with suppress(InputError, OSError):
            if not self._folder.exists():
                for marker, content in _MARKERS.items():
                    write_atomically(self._folder / marker, content)
            if not (self._folder / name).is_symlink():
                write_atomically(self._folder / name, self._seal(name, body) + b"\n" + body)

    def _seal(self, name: str, body: bytes) -> bytes:
        return digest(self._tool + name.encode() + body).encode()


def _name(question: object) -> str:
    return digest(ascii(question).encode())[:32]

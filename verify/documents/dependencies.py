"""What a reading depended on, so that a cache can tell without parsing that nothing changed."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import limits

Dependency = tuple[str, str]
"""An absolute path, and its `state` when it was read or looked for."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def tex_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.tex"))


def state(path: str) -> str:
    """A digest of a file's bytes or of the names of a folder's .tex files; "" if it is neither."""
    place = Path(path)
    try:
        if place.is_dir():
            return digest(repr([file.name for file in tex_files(place)]).encode())
        if place.is_file() and place.stat().st_size <= limits.NOTEBOOK_SIZE:
            return digest(place.read_bytes())
    except (OSError, ValueError):
        pass
    return ""


def unchanged(dependencies: Iterable[Sequence[str]], states: dict[str, str] | None = None) -> bool:
    """Whether every path is as it was. Calls that share `states` look at each path only once."""
    states = {} if states is None else states
    for path, before in dependencies:
        if path not in states:
            states[path] = state(path)
        if states[path] != before:
            return False
    return True

"""Writing a handout's files: all of them or none, and never over somebody's work.

Each file carries a digest of the rest of its own content. So it can tell, wherever it has been
copied or checked out since, whether bayesproof wrote it and whether it has been edited.
"""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...derive.errors import InputError

_STAMP = re.compile(rb"(?:%|<!--) Written by bayesproof, digest ([0-9a-f]{32})(?: -->)?\n")


def stamped(name: str, content: bytes) -> bytes:
    """The content with its digest in a comment: at the end, or before a PDF's last keyword."""
    comment = b"% {}\n" if name.endswith((".tex", ".pdf")) else b"<!-- {} -->\n"
    stamp = comment.replace(b"{}", b"Written by bayesproof, digest " + _digest(content))
    at = content.rindex(b"startxref") if name.endswith(".pdf") else len(content)
    return content[:at] + stamp + content[at:]


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:32].encode()


def refuse_to_overwrite(paths: Iterable[Path], force: bool) -> None:
    """Raise unless each path is free, or holds a file just as bayesproof left it."""
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path}: a folder has this name")
        if force or not path.exists():
            continue
        try:
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if path.suffix != ".pdf":
            content = content.replace(b"\r\n", b"\n")  # As Git may check it out on Windows.
        stamps = list(_STAMP.finditer(content))
        if not stamps:
            raise InputError(f"{path}: bayesproof did not write this file; --force overwrites it")
        stamp = stamps[-1]
        if stamp[1] != _digest(content[: stamp.start()] + content[stamp.end() :]):
            raise InputError(f"{path}: edited since bayesproof wrote it; --force overwrites it")


def write_together(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Put every file in place, or leave the folder's files as they were."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".bayesproof-", dir=folder) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            new.mkdir()
            old.mkdir()
            for name, content in contents.items():
                (new / name).write_bytes(content)
                if (folder / name).exists():
                    shutil.copy2(folder / name, old / name)
            _swap(folder, new, old, contents)
    except OSError as error:
        raise InputError(f"{folder}: cannot write here: {error.strerror}") from None


def _swap(folder: Path, new: Path, old: Path, names: Iterable[str]) -> None:
    placed: list[str] = []
    try:
        for name in names:
            (new / name).replace(folder / name)
            placed.append(name)
    except BaseException:  # A viewer may lock the PDF, or the user press Ctrl-C.
        for name in placed:
            if (old / name).exists():
                (old / name).replace(folder / name)
            else:
                (folder / name).unlink()
        raise

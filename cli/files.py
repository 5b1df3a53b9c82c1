"""Writing a file so that a reader, or a crash, never meets half of it."""

import os
from pathlib import Path

from ..derive.errors import InputError

_STREAMS = (Path("/dev"), Path("/dev/fd"))
"""/dev/stdout may lead to a file that the shell has open, which must not be replaced."""


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file that `path` names, through any link. A device or a pipe is written to."""
    try:
        if path.exists() and (not path.is_file() or path.parent in _STREAMS):
            with path.open("ab") as stream:
                stream.write(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".bayesproof-{os.urandom(8).hex()}.tmp")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None

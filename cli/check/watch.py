"""Repeats a check whenever one of its files changes.

Polling works alike on every system, on network drives and with editors that save by renaming.
"""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

_INTERVAL = 0.2

State = dict[Path, tuple[int, int] | None]


def watch(check: Callable[[], None], files: Callable[[], Iterable[Path]]) -> NoReturn:
    """Runs until interrupted. `files` is asked anew each time, so that new files are noticed."""
    while True:
        started, seen = time.time_ns(), _state(files())
        check()
        # A file saved or created during the check is not recorded anew, and so counts as changed.
        for path, state in _state(files()).items():
            if state is None or state[0] < started:
                seen.setdefault(path, state)
        while _state([*seen, *files()]) == seen:
            time.sleep(_INTERVAL)
        time.sleep(_INTERVAL)  # Let the editor finish writing.


def _state(files: Iterable[Path]) -> State:
    state: State = {}
    for file in files:
        try:
            status = file.stat()
            state[file] = (status.st_mtime_ns, status.st_size)
        except OSError:
            state[file] = None
    return state

"""A progress line on a terminal, for runs long enough to need one."""

import shutil
import sys
import time
from typing import Self

_DELAY = 0.5
_BAR = 20


class Progress:
    """Counts documents on standard error, and wipes the line on leaving the `with` block."""

    def __init__(self, sizes: dict[str, int], wanted: bool) -> None:
        self._sizes = sizes
        self._total = sum(sizes.values()) or 1
        self._wanted = wanted and sys.stderr.isatty()
        self._start = time.monotonic()
        self._done = self._work = self._drawn = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._draw(" " * self._drawn)

    def advance(self, name: str) -> None:
        self._done += 1
        self._work += self._sizes[name]
        self.refresh()

    def refresh(self) -> None:
        seconds = time.monotonic() - self._start
        if self._wanted and seconds >= _DELAY:
            bar = ("#" * (_BAR * self._work // self._total)).ljust(_BAR, "-")
            line = f"checking [{bar}] {self._done}/{len(self._sizes)} files, {seconds:.0f} s"
            self._draw(line[: shutil.get_terminal_size().columns - 1])

    def _draw(self, line: str) -> None:
        self._drawn = len(line)
        print(f"\r{line}\r", end="", file=sys.stderr, flush=True)

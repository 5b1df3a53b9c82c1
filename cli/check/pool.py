"""Worker processes whose death costs one task.

The standard library's pools either hang or give up every task when one worker is killed, and
cannot stop a task that overruns. Here each worker has a pipe of its own and one task at a time.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self

from ...derive.errors import InputError

MEMORY_LIMIT = 2 * 2**30
_SHARE = 4000
"""The size of work, in characters, that repays starting one more worker."""


class Task(NamedTuple):
    """A call to make in a worker. Larger tasks start first, so that the cores finish together."""

    name: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    size: int
    seconds: float


class Failure(NamedTuple):
    """Why a task has no result."""

    message: str


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Worker:
    def __init__(self, context: Any) -> None:
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()

    def begin(self, task: Task) -> None:
        self.task = task
        self.deadline = time.monotonic() + task.seconds
        with suppress(OSError):  # A dead worker is noticed when its answer is read.
            self.pipe.send((task.function, task.arguments))

    def answer(self) -> Any:
        """The task's result, once it is there or overdue. A worker that gives none is stopped."""
        try:
            if self.pipe.poll():
                return self.pipe.recv()
            message = f"stopped after {self.task.seconds:.0f} s; --timeout allows more"
        except (EOFError, OSError):
            message = "its worker process was killed, or passed the memory limit of 2 GB"
        self.stop()
        return Failure(message)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool:
    """Up to `size` workers, started when first needed and killed on leaving the `with` block."""

    def __init__(self, size: int, start_method: str | None = None) -> None:
        self._size = size
        self._context = multiprocessing.get_context(start_method)
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def run(
        self, tasks: Iterable[Task], tick: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[str, Any]]:
        """Yield each task's name with its result or its `Failure`, as they finish.

        `tick` is called at least twice a second.
        """
        waiting = deque(sorted(tasks, key=lambda task: -task.size))
        size = min(self._size, 1 + sum(task.size for task in waiting) // _SHARE)
        busy: list[_Worker] = []
        while waiting or busy:
            while waiting and len(busy) < size:
                busy.append(self._idle_worker(busy))
                busy[-1].begin(waiting.popleft())
            patience = min(worker.deadline for worker in busy) - time.monotonic()
            ready = wait([worker.pipe for worker in busy], min(max(patience, 0), 0.5))
            tick()
            now = time.monotonic()
            for worker in [w for w in busy if w.pipe in ready or w.deadline <= now]:
                busy.remove(worker)
                yield worker.task.name, worker.answer()

    def _idle_worker(self, busy: list[_Worker]) -> _Worker:
        for worker in self._workers:
            if worker not in busy and worker.process.is_alive():
                return worker
        with _interrupts_held():
            self._workers.append(_Worker(self._context))
        return self._workers[-1]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Hold back Ctrl-C, so that a new worker neither prints a traceback nor goes unrecorded."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # The checker makes many short-lived objects and few cycles.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # The system's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(*pipe.recv()))


def _attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except InputError as error:
        return Failure(str(error))
    except MemoryError:
        return Failure("it needs more than the memory limit of 2 GB")
    except Exception as error:
        return Failure(f"a fault in bayesproof stopped the check: {error!r:.200}")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

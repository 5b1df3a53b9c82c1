import multiprocessing
import os
import signal
import sys
import time

import pytest
from bayesproof.cli.check.pool import Failure, Pool, Task

LARGE = 10**6


def task(name, function, *arguments, size=LARGE, seconds=60):
    return Task(name, function, arguments, size, seconds)


def run(*tasks, workers=2, start_method=None):
    with Pool(workers, start_method) as pool:
        return dict(pool.run(tasks))


@pytest.mark.parametrize("start_method", multiprocessing.get_all_start_methods())
def test_a_killed_worker_costs_only_its_task(start_method):
    results = run(
        task("killed", signal.raise_signal, signal.SIGTERM),
        *(task(str(n), pow, 2, n) for n in range(4)),
        start_method=start_method,
    )
    assert "killed" in results.pop("killed").message
    assert results == {"0": 1, "1": 2, "2": 4, "3": 8}


def test_an_overdue_task_is_stopped_and_the_next_one_runs():
    results = run(task("slow", time.sleep, 600, seconds=0.2), task("next", abs, -1), workers=1)
    assert "--timeout" in results["slow"].message
    assert results["next"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_memory_is_capped():
    results = run(task("greedy", bytearray, 3 * 2**30), task("modest", abs, -1), workers=1)
    assert "2 GB" in results["greedy"].message
    assert results["modest"] == 1


def test_an_exception_is_a_failure_that_names_it():
    failure = run(task("faulty", divmod, 1, 0))["faulty"]
    assert isinstance(failure, Failure)
    assert "ZeroDivisionError" in failure.message


def test_the_largest_task_starts_first():
    tasks = [task(str(size), abs, 0, size=size) for size in (2, 9, 5)]
    assert list(run(*tasks, workers=1)) == ["9", "5", "2"]


@pytest.mark.parametrize(("size", "workers"), [(10, 1), (LARGE, 3)])
def test_only_large_jobs_get_more_than_one_worker(size, workers):
    results = run(*(task(str(n), os.getpid, size=size) for n in range(6)), workers=3)
    assert len(set(results.values())) == workers


def test_leaving_the_pool_kills_a_busy_worker():
    with Pool(2) as pool:
        next(pool.run([task("slow", time.sleep, 600), task("quick", abs, 0)]))
        assert len(multiprocessing.active_children()) == 2
    assert multiprocessing.active_children() == []

"""The command as a process: signals, pipes, terminals and what it imports."""

import os
import signal
import subprocess
import sys
import time
from itertools import takewhile
from subprocess import PIPE

import psutil
import pytest
from bayesproof.cli.main import main

COMMAND = [sys.executable, "-m", "bayesproof.cli"]
RIGHT = "$$(θ+1)^2 = θ^2 + 2θ + 1$$\n"
WRONG = "$$(θ+1)^2 = θ^2 - 2θ + 1$$\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture
def note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "note.md").write_text(WRONG, "utf-8")
    return tmp_path / "note.md"


@pytest.fixture
def start():
    processes = []

    def popen(*arguments, **keywords):
        keywords = {"stdout": PIPE, "stderr": PIPE, "start_new_session": True} | keywords
        processes.append(subprocess.Popen([*COMMAND, "check", *arguments], **keywords))
        return processes[-1]

    yield popen
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def busy(note, start):
    """A check of one long file and one short one, and the worker that has the long one."""
    rows = (f"$$\\int_0^1 x^{{{n}}} e^x dx < 3$$\n\n" for n in range(20_000))
    note.with_name("long.md").write_text("".join(rows))

    def run(**keywords):
        process = start("--jobs", "1", **keywords)
        while not (workers := psutil.Process(process.pid).children()):
            assert process.poll() is None
            time.sleep(0.01)
        return process, workers[0]

    return run


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_no_command_is_bad_usage_and_lists_the_commands(capsys):
    assert main([]) == 2
    assert "handout" in capsys.readouterr().err
    assert main(["chek"]) == 2
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("command", [[], ["check"], ["derive"], ["handout"]])
def test_help_imports_no_library(command):
    modules = imported(*command, "--help")
    assert "argparse" in modules
    assert not modules & {"sympy", "mpmath", "jinja2", "markdown_it"}


def test_a_cached_run_imports_no_mathematics(note):
    assert "mpmath" in imported("check")
    assert not imported("check") & {"sympy", "mpmath", "markdown_it"}


def test_workers_can_be_spawned(note):
    program = (
        "import multiprocessing, sys; from bayesproof.cli.main import main; "
        "multiprocessing.set_start_method('spawn'); sys.exit(main(['check']))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"1 refuted" in done.stdout


def test_two_runs_at_once_agree(note, start):
    first, second = start(), start()
    assert first.communicate() == second.communicate() == start().communicate()
    assert first.returncode == 1


def test_a_terminal_without_greek_gets_escapes(note, start):
    out, err = start(env=os.environ | {"PYTHONIOENCODING": "ascii"}).communicate()
    assert (b"\\u03b8" in out, err) == (True, b"")


@posix
def test_a_closed_pipe_is_no_error_message(note, start):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(stdout=writing)
    os.close(writing)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@posix
def test_output_to_a_redirected_device_keeps_what_was_there(note, start):
    with note.with_name("log").open("w+") as log:
        print("earlier", file=log, flush=True)
        start("--format=github", "-o", "/dev/stdout", stdout=log).communicate()
    assert note.with_name("log").read_text("utf-8").startswith("earlier\n::error")


def test_a_killed_worker_costs_only_its_file(busy):
    process, worker = busy()
    worker.kill()
    out, err = process.communicate(timeout=60)
    assert process.returncode == 2
    assert b"long.md: its worker process was killed" in err
    assert b"note.md:1:11: refuted" in out


@posix
def test_ctrl_c_leaves_no_process_and_no_traceback(busy):
    process, worker = busy()
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=20), process.returncode) == ((b"", b""), 130)
    assert not worker.is_running()


def test_workers_end_when_the_command_is_killed(busy):
    process, _ = busy()
    process.kill()
    # The pipes close only once the worker, which shares them, has ended.
    assert process.communicate(timeout=20) == (b"", b"")


@posix
def test_a_terminal_is_shown_progress(busy):
    near, far = os.openpty()
    busy(stderr=far)
    assert b"0/2 files" in os.read(near, 1000)


def test_watching_checks_again_on_each_save(note, start):
    process = start("--watch", stderr=subprocess.STDOUT, encoding="utf-8")

    def report():
        return "".join(takewhile(lambda line: not line.startswith("Watching"), process.stdout))

    assert "1 refuted" in report()
    note.write_text(RIGHT, "utf-8")
    assert "0 refuted" in report()
    note.with_name("new.md").write_text(WRONG, "utf-8")
    assert "new.md:1:11: refuted" in report()

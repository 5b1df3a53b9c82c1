"""Times every way to use bayesproof, beside Math-Verify and plain SymPy, and counts right answers.

Each row is a whole process, imports included. Memory is the peak of its largest process. The book
is generated, with known answers. With PAGES, the book is an even sample of that folder's Markdown
pages, whose answers are not known, and the whole folder is checked as well.
"""

import argparse
import json
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from book import Truths, join_pages, write_book

HERE = Path(__file__).resolve().parent
PYTHON = sys.executable
COMMAND = str(Path(PYTHON).with_name("bayesproof"))
CHECK = (COMMAND, "check", "--format", "json")
FORMULA = r"\int_0^1 t^2 (1-t)^3 \, dt = \frac{1}{60}"
HOLDS = ("proved", "confirmed")


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Pages:
    """An input, with its answers if they are known."""

    name: str
    path: Path
    truths: Truths


def measure(*command: str | Path, repeat: int = 1) -> Run:
    """The fastest of some runs. Exit 1 means that a mistake was found; a failure stops all."""
    runs = []
    for _ in range(repeat):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            text = output.read()
            if process.returncode not in (0, 1) or (process.returncode and not text):
                sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        unit = 2**20 if sys.platform == "darwin" else 2**10
        runs.append(Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, text))
    return min(runs, key=lambda run: run.seconds)


def table(title: str) -> None:
    print(f"\n{title:44}{'wall s':>8}{'CPU s':>8}{'MB':>6}  answers", flush=True)


def row(name: str, run: Run, answers: str = "") -> None:
    figures = f"{run.seconds:>8.2f}{run.cpu:>8.2f}{run.megabytes:>6.0f}"
    print(f"  {name:42}{figures}  {answers}", flush=True)


def confirmed(run: Run) -> int:
    return sum(claim["verdict"] in HOLDS for claim in json.loads(run.output)["claims"])


def score(run: Run, truths: Truths) -> str:
    claims = json.loads(run.output)["claims"]
    if not truths:
        refuted = sum(claim["verdict"] == "refuted" for claim in claims)
        return f"{confirmed(run)} hold and {refuted} refuted, of {len(claims)}"
    tally = Counter(
        (truths.get((Path(claim["path"]).name, claim["line"])), claim["verdict"])
        for claim in claims
    )
    true = sum(truths.values())
    wrong = tally[True, "refuted"] + sum(tally[False, verdict] for verdict in HOLDS)
    return (
        f"{sum(tally[True, verdict] for verdict in HOLDS)}/{true} true ones hold, "
        f"{tally[False, 'refuted']}/{len(truths) - true} slips refuted, {wrong} wrong"
    )


def last_line(run: Run) -> str:
    return re.sub(r" in [\d.]+s.*", "", run.output.strip().splitlines()[-1])


def generated(size: int) -> tuple[Pages, Pages]:
    return (
        Pages("a book", Path("book"), write_book(Path("book"), size)),
        Pages("ten books", Path("ten"), write_book(Path("ten"), 10 * size)),
    )


def sampled(folder: Path, size: int) -> tuple[Pages, Pages]:
    """Ten books are ten copies, which flatters any memory of formulas already seen."""
    pages = sorted(folder.rglob("*.md"))
    if not pages:
        sys.exit(f"{folder} has no Markdown pages")
    step = max(1, len(pages) // size)
    chosen = pages[step // 2 :: step][:size]
    for name, copies in (("book", 1), ("ten", 10)):
        Path(name).mkdir()
        for number, page in enumerate(chosen * copies):
            shutil.copyfile(page, f"{name}/page-{number:04}.md")
    return Pages("a book", Path("book"), {}), Pages("ten books", Path("ten"), {})


def inputs(book: Pages, ten: Pages) -> list[Pages]:
    Path("formula.md").write_text(f"$$ {FORMULA} $$\n")
    note = min(book.path.iterdir())
    on_note = {place: holds for place, holds in book.truths.items() if place[0] == note.name}
    joined = [
        Pages(f"{pages.name} as one file", file, join_pages(pages.path, file, pages.truths))
        for pages in (book, ten)
        for file in [pages.path.with_suffix(".md")]
    ]
    formula = Pages("a formula", Path("formula.md"), {("formula.md", 1): True})
    return [formula, Pages("a note", note, on_note), book, ten, *joined]


def checking(everything: list[Pages]) -> list[str]:
    """Each interface on each input. Returns the ratios."""
    interfaces = {
        "bayesproof check, no cache": (*CHECK, "--no-cache"),
        "check_document, one process": (PYTHON, HERE / "checkers.py", "bayesproof"),
        "pytest --bayesproof": (PYTHON, "-m", "pytest", "-q", "--tb=no", "--bayesproof"),
    }
    ratios = []
    for title, command in interfaces.items():
        table(title)
        seconds = {}
        # The interfaces share one checker, so one of them is enough to time a long file.
        for pages in everything if command[0] == COMMAND else everything[:4]:
            run = measure(*command, pages.path)
            seconds[pages.name] = run.seconds
            row(pages.name, run, last_line(run) if "pytest" in title else score(run, pages.truths))
        for form in ("", " as one file"):
            if f"ten books{form}" in seconds:
                ratio = seconds[f"ten books{form}"] / seconds[f"a book{form}"]
                ratios.append(f"{title}: ten books{form} take {ratio:.1f} times one")
    return ratios


def caching(pages: Pages) -> None:
    command = (*CHECK, "--cache-dir", f"cache-{pages.path.name}", pages.path)
    for state, repeat in (("first run", 1), ("unchanged", 3)):
        run = measure(*command, repeat=repeat)
        row(f"{pages.name}, {state}", run, score(run, pages.truths))


def peers(book: Pages) -> list[str]:
    table("the same book, each in one process")
    names = {"bayesproof": "bayesproof", "math-verify": "Math-Verify", "sympy": "plain SymPy"}
    runs = {}
    for key, name in names.items():
        runs[name] = run = measure(PYTHON, HERE / "checkers.py", key, book.path)
        row(name, run, score(run, book.truths))
    ours = runs.pop("bayesproof")
    ratios = []
    for name, peer in runs.items():
        share = ours.seconds / peer.seconds
        rate = f"{confirmed(ours) / confirmed(peer) / share:.1f}" if confirmed(peer) else "∞"
        ratios.append(f"beside {name}: {rate} times the confirmed claims a second, ")
        ratios[-1] += f"in {share:.2f} of the time"
    return ratios


def starting() -> None:
    table("starting up")
    row("python alone", measure(PYTHON, "-c", "", repeat=5))
    row("bayesproof --help", measure(COMMAND, "--help", repeat=5))
    run = measure(*CHECK, "-e", FORMULA, repeat=3)
    row("bayesproof check -e", run, score(run, {}))
    call = f"from bayesproof.verify import check_formula as c; print(c({FORMULA!r})[0].verdict)"
    run = measure(PYTHON, "-c", call, repeat=3)
    row("check_formula", run, last_line(run))


def deriving(rows: int) -> None:
    table("derive and handout")
    coin = ("theta ~ Beta(a, b)", "k ~ Binomial(n, theta)")
    counts = ("r ~ Gamma(2, rate=1)", "x[i] ~ Poisson(r)", "--data", "counts.csv")
    draw = random.Random(0)
    Path("counts.csv").write_text("x\n" + "".join(f"{draw.randrange(9)}\n" for _ in range(rows)))
    for name, arguments in {"symbolic": coin, f"{rows:,} observations": counts}.items():
        run = measure(COMMAND, "derive", *arguments, "--format", "json")
        verdicts = [step["verdict"] for step in json.loads(run.output)["steps"]]
        held = sum(verdict in HOLDS for verdict in verdicts)
        row(f"bayesproof derive, {name}", run, f"{held}/{len(verdicts)} steps hold")
    spec = HERE.parent / "examples" / "coin.toml"
    run = measure(COMMAND, "handout", spec, "--format", "tex", "--format", "html")
    row("bayesproof handout, before TeX", run)
    tally = (
        "held = [c.verdict.holds for c in claims if c.verdict != 'stated']; "
        "print(f'{sum(held)}/{len(held)} hold')"
    )
    calls = {
        "derive": f"from bayesproof.verify import derive; claims = derive{coin}.steps",
        "build_handout": "from bayesproof.templates import build_handout; "
        f"claims = build_handout({str(spec)!r}).claims",
    }
    for name, call in calls.items():
        run = measure(PYTHON, "-c", f"{call}; {tally}")
        row(name, run, last_line(run))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="?", type=Path, metavar="PAGES", help="real pages")
    parser.add_argument("--quick", action="store_true", help="a small book, and no table of models")
    parser.add_argument("--size", type=int, help="pages in a book (30; 10 if real; 3 if quick)")
    arguments = parser.parse_args()
    folder = arguments.pages and arguments.pages.resolve()
    size = arguments.size or (3 if arguments.quick else 10 if folder else 30)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    print(f"A book has {size} pages.")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        book, ten = sampled(folder, size) if folder else generated(size)
        starting()
        ratios = checking(inputs(book, ten))
        table("bayesproof check, with its cache")
        caching(book)
        if not arguments.quick:
            caching(Pages("the whole folder", folder, {}) if folder else ten)
        ratios += peers(book)
        deriving(10_000 if arguments.quick else 1_000_000)
    print("\nratios", *ratios, sep="\n  ", end="\n\n", flush=True)
    if not arguments.quick:
        subprocess.run([PYTHON, HERE / "models.py", "--patience", "5"], check=True)


if __name__ == "__main__":
    main()

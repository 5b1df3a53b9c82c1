"""Turns one run of the checker into test cases, as plain data that pytest-xdist can send."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import TypedDict

from ... import templates
from ...verify.documents import SUFFIXES
from ...verify.records import Verdict
from ..check.cache import FOLDER, Cache
from ..check.discover import Finder
from ..check.judging import judge
from ..check.pool import Pool, cores
from ..check.report import Finding
from ..check.runner import Runner
from ..check.settings import Settings
from ..check.wording import describe, explanation, headline, place

_SPEC = ".toml"


class Case(TypedDict):
    """`outcome` is "pass", "fail", "skip", "xfail", or "warn" for what is no test."""

    name: str
    line: int
    outcome: str
    message: str
    text: str


def find_cases(paths: Sequence[Path], settings: Settings) -> dict[str, list[Case]]:
    """The cases under `paths`, by the resolved path of the file that pytest will meet."""
    finder = Finder(settings, [*SUFFIXES, _SPEC])
    files = finder.files(path for path in paths if path.is_dir() or finder.takes(path))
    # Forking would copy the test process, with its threads and all that conftest.py loaded.
    with Pool(cores(), "spawn") as pool:
        cache = Cache(settings.root / FOLDER)
        runner = Runner(settings, pool, cache, errors=finder.errors)
        runner.check_files([file for file in files if file.suffix != _SPEC], finder)
        runner.check_specs([f for f in files if f.suffix == _SPEC and templates.is_spec(f)])
    report = judge(runner)
    met = {file.resolve() for file in files}
    homes = {source.path: source.origin for source in runner.sources}

    def home(path: str) -> str:
        """A chapter that pytest will not meet belongs to the file that includes it."""
        candidates = [Path(path).resolve(), Path(homes.get(path, path)).resolve(), *sorted(met)[:1]]
        return str(next((file for file in candidates if file in met), candidates[0]))

    cases: dict[str, list[Case]] = defaultdict(list)
    findings = iter(report.findings)
    for source in runner.sources:
        file = Path(source.path)
        prefix = "" if file.resolve() in met else f"{file.stem}-"
        own = list(islice(findings, len(source.result.checked.claims)))
        cases[home(source.path)] += _chains(own, prefix)
    for outcome, notices in (("fail", report.errors), ("warn", report.warnings)):
        for notice in notices:
            case = Case(name="read", line=1, outcome=outcome, message=describe(notice), text="")
            cases[home(notice.path)].append(case)
    return {file: _numbered(found) for file, found in cases.items()}


def _chains(findings: list[Finding], prefix: str) -> Iterator[Case]:
    asserted = (finding for finding in findings if finding.claim.verdict is not Verdict.STATED)
    for _, group in groupby(asserted, key=lambda finding: finding.claim.chain):
        chain = list(group)
        first = chain[0].claim
        outcome, message = _outcome(chain)
        yield Case(
            name=prefix + (f"cell{first.cell}-" if first.cell else "") + f"line{first.line}",
            line=first.line,
            outcome=outcome,
            message=message,
            text=" ".join(finding.claim.text for finding in chain),
        )


def _outcome(chain: list[Finding]) -> tuple[str, str]:
    """A chain passes only if every link holds."""
    if failures := [finding for finding in chain if finding.fails]:
        return "fail", "\n\n".join(f"{place(f.claim)}: {explanation(f)}" for f in failures)
    for verdict, outcome in ((Verdict.REFUTED, "xfail"), (Verdict.UNCHECKED, "skip")):
        if reasons := dict.fromkeys(headline(f) for f in chain if f.claim.verdict is verdict):
            return outcome, "; ".join(reasons)
    return "pass", ""


def _numbered(cases: list[Case]) -> list[Case]:
    seen: Counter[str] = Counter()
    for case in cases:
        seen[case["name"]] += 1
        if seen[case["name"]] > 1:
            case["name"] += f"-{seen[case['name']]}"
    return cases

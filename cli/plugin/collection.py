"""Documents as pytest nodes. All are checked once, before collection, on every core."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ...derive.errors import InputError
from ...verify.documents import SUFFIXES
from ..check.settings import find_settings, shown
from ..check.wording import count
from .cases import Case, find_cases


class Collector:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        named = config.args_source is pytest.Config.ArgsSource.ARGS
        try:
            self._settings = find_settings(self._paths() if named else [])
        except InputError as error:
            raise pytest.UsageError(f"bayesproof: {error}") from None
        self._walked = self._paths()
        if not named and self._settings.paths:
            self._walked = list(self._settings.paths)
            config.args += [str(path) for path in self._walked if not self._reached(path)]

    def _paths(self) -> list[Path]:
        here = self._config.invocation_params.dir
        return [Path(shown(here / argument.partition("::")[0])) for argument in self._config.args]

    def _reached(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(other.resolve()) for other in self._paths())

    @cached_property
    def cases(self) -> dict[str, list[Case]]:
        """A pytest-xdist worker is sent the controller's, and checks nothing itself."""
        sent = getattr(self._config, "workerinput", {})
        if "bayesproof" in sent:
            return sent["bayesproof"]
        try:
            return find_cases(self._walked, self._settings)
        except InputError as error:
            raise pytest.UsageError(f"bayesproof: {error}") from None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["bayesproof"] = self.cases

    def pytest_report_header(self) -> str:
        return f"bayesproof: {count(len(self.cases), 'file')} checked"

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "File | None":
        """A named document gets a node even with nothing to check, or pytest calls it missing."""
        cases = self.cases.get(str(file_path.resolve()), [])
        if cases or (file_path.suffix in SUFFIXES and parent.session.isinitpath(file_path)):
            return File.from_parent(parent, path=file_path, cases=cases)
        return None


class File(pytest.File):
    def __init__(self, *, cases: list[Case], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._cases = cases

    def collect(self) -> Iterator["Chain"]:
        for case in self._cases:
            if case["outcome"] == "warn":
                self.warn(pytest.PytestWarning(case["message"]))
            else:
                yield Chain.from_parent(self, name=case["name"], case=case)


class Chain(pytest.Item):
    """`-k` matches the file, the line and the formula's text."""

    def __init__(self, *, case: Case, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._case = case
        self.extra_keyword_matches.add(case["text"])
        self.add_marker("bayesproof")
        if case["outcome"] == "skip":
            self.add_marker(pytest.mark.skip(reason=case["message"]))
        elif case["outcome"] == "xfail":
            self.add_marker(pytest.mark.xfail(reason=case["message"]))

    def runtest(self) -> None:
        if self._case["outcome"] != "pass":
            pytest.fail(self._case["message"], pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._case["line"] - 1, f"{self.path.name}::{self.name}"

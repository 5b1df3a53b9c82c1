"""The pytest plugin. It is loaded into every pytest run, so it imports nothing until it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bayesproof")
    group.addoption(
        "--bayesproof", action="store_true", help="collect documents and handout specs as tests"
    )
    group.addoption(
        "--bayesproof-update",
        action="store_true",
        help="record the derivations given to the derivation_snapshot fixture",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("bayesproof"):
        from .collection import Collector

        config.addinivalue_line("markers", "bayesproof: a chain of claims in a document")
        config.pluginmanager.register(Collector(config), "bayesproof-collector")


@pytest.fixture
def derivation_snapshot(request: pytest.FixtureRequest) -> Callable[[Any], None]:
    """Pin a derivation's results, up to mathematical equivalence, in a file beside the test."""
    from .snapshot import Snapshot

    name = request.node.nodeid.partition("::")[2]
    folder = Path(request.path.parent, "__snapshots__", request.path.stem)
    return Snapshot(folder, name, update=bool(request.config.getoption("bayesproof_update")))

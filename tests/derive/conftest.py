"""Derive a model from one string: lines joined by `;`, and data as keyword arguments."""

from functools import cache

import pytest
from bayesproof.derive import Request, Topic, derive_model, parse_model, parse_number


def columns(data):
    return {
        name: [parse_number(v) for v in str(values).split(",")] for name, values in data.items()
    }


@cache
def _derive(lines, *topics, function=None, threshold=None, alternative=(), **data):
    model = parse_model(lines.split(";"), columns(data))
    wanted = None if topics == ("all",) else frozenset(map(Topic, topics))
    return derive_model(model, Request(wanted, function, threshold, alternative))


@pytest.fixture(scope="session")
def derive():
    """`derive(lines, *topics, **data)`, with "all" for every topic."""
    return _derive


@pytest.fixture(scope="session")
def result():
    """The quantity of a derivation with this key, and of this unknown if one is named."""

    def find(derivation, key, of=None):
        found = (q for section in derivation.sections for q in section.quantities)
        return next(q for q in found if q.key == key and of in (None, q.of))

    return find

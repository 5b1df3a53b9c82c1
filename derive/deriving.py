"""From a model to its derivation."""

from dataclasses import is_dataclass
from typing import Any

from sympy import Basic, MatrixSymbol, Symbol

from .derivation import Definition, Derivation, Model, Request
from .families.family import Family, Space
from .notebook import Notebook
from .scalar.study import ScalarStudy
from .study import Study
from .vocabulary import Topic


def derive_model(model: Model, request: Request | None = None) -> Derivation:
    """Derive the posterior, the evidence and the topics that the request asks for."""
    request, book = request or Request(), Notebook(model)
    study = _kind(model)(model, request, book)
    posterior, evidence = study.posterior, study.evidence
    wanted = (topic for topic in Topic if request.topics is None or topic in request.topics)
    sections = tuple(filter(None, map(study.section, wanted)))
    definitions = tuple(
        Definition(symbol, book.shown(expression))
        for expression, symbol in book.definitions.items()
    )
    definitions = _used(definitions, (sections, posterior, evidence, study.joint))
    ranges = tuple(dict.fromkeys(map(book.shown, book.ranges)))
    return Derivation(
        model, sections, posterior, evidence, study.joint, definitions, ranges, study.failure
    )


def _used(definitions: tuple[Definition, ...], results: Any) -> tuple[Definition, ...]:
    """The definitions that the results use, directly or through one another."""
    names, kept = _symbols(results), []
    for definition in reversed(definitions):
        if definition.symbol in names:
            kept.insert(0, definition)
            names |= _symbols(definition.expression)
    return tuple(kept)


def _symbols(record: Any) -> set[Any]:
    found, seen, pending = set(), set(), [record]
    while pending:
        item = pending.pop()
        if isinstance(item, Symbol | MatrixSymbol):
            found.add(item)
        elif isinstance(item, Basic) and item not in seen:
            seen.add(item)
            pending += item.args
        elif isinstance(item, tuple):
            pending += item
        elif is_dataclass(item) and not isinstance(item, Family):
            pending += vars(item).values()
    return found


def _kind(model: Model) -> type[Study]:
    return ScalarStudy

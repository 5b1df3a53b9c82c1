"""From a model to its derivation."""

from dataclasses import is_dataclass, replace
from typing import Any

from sympy import Basic, Indexed, MatrixSymbol, Symbol

from .derivation import Definition, Derivation, Model, Request, Section
from .families.family import Family, Space
from .gaussian.reading import LONGEST_IN_STEPS
from .gaussian.study import GaussianStudy
from .language.model import parse_model
from .language.syntax import refuse
from .notebook import Notebook
from .scalar.study import ScalarStudy
from .simplex.study import SimplexStudy
from .study import Study
from .vocabulary import Topic


def derive_model(model: Model, request: Request | None = None) -> Derivation:
    """Derive the posterior, the evidence and the topics that the request asks for."""
    request = request or Request()
    derivation = _derive(model, request)
    matrices = {m for line in model.lines for m in line.distribution.density.atoms(MatrixSymbol)}
    if all(not (m.rows - LONGEST_IN_STEPS).is_positive for m in matrices):
        return derivation
    # The same steps hold for any number of rows, and can be checked on a few.
    numbers = {name: values for name, values in model.data.items() if len(values) == 1}
    general = parse_model([line.text for line in model.lines], numbers)
    steps = _derive(general, Request(request.topics))
    sections = tuple(
        replace(section, proofs=(steps.section(section.topic) or Section(section.topic)).proofs)
        for section in derivation.sections
    )
    return replace(
        derivation, sections=sections, definitions=steps.definitions, ranges=steps.ranges
    )


def _derive(model: Model, request: Request) -> Derivation:
    book = Notebook(model)
    study = _kind(model)(model, request, book)
    posterior, evidence = study.posterior, study.evidence
    wanted = (topic for topic in Topic if request.topics is None or topic in request.topics)
    sections = tuple(filter(None, map(study.section, wanted)))
    definitions = tuple(
        Definition(symbol, book.shown(expression))
        for expression, symbol in book.definitions.items()
    )
    definitions = _used((*book.given, *definitions), (sections, posterior, evidence, study.joint))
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
        if isinstance(item, Symbol | MatrixSymbol | Indexed):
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
    families = [line.distribution.family for line in model.lines]
    spaces = {family.variable for family in families if family}
    if spaces & {Space.VECTOR, Space.MATRIX, Space.DEFINITE}:
        return GaussianStudy
    if Space.SIMPLEX in spaces:
        return SimplexStudy
    if any(line.distribution.support is None for line in model.priors):
        raise refuse("a vector of counts can only be observed", model.priors[0].text)
    return ScalarStudy

"""From a model to its derivation."""

from .derivation import Definition, Derivation, Model, Request
from .families.family import Space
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
    ranges = tuple(dict.fromkeys(map(book.shown, book.ranges)))
    return Derivation(
        model, sections, posterior, evidence, study.joint, definitions, ranges, study.failure
    )


def _kind(model: Model) -> type[Study]:
    return ScalarStudy

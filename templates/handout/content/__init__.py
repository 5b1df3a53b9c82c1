"""What a handout says: the spec's sections, in order, as documents."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ....derive.vocabulary import Topic
from ....verify.records import Notice
from ..document import Document, Heading, Passage, Text
from ..spec import Spec
from . import examples, exercises, figures, mistakes, model, own, pairs, theorems
from .lesson import Lesson, NotApplicableError
from .variants import variants

_Writer = Callable[[Lesson], Iterable[Heading | Passage]]
_SECTIONS: dict[str, _Writer] = {
    **{topic.value: partial(theorems.topic_section, topic=topic) for topic in Topic},
    "model": model.model_section,
    "example": examples.example_section,
    "compare": examples.compare_section,
    "updating": figures.updating_section,
    "interval": figures.interval_section,
    "forgetting": figures.forgetting_section,
    "mistakes": mistakes.mistakes_section,
    "pairs": pairs.pairs_section,
}
_CHAPTERS = {
    "prior": ("normaliser", "prior"),
    "posterior": ("likelihood", "evidence", "posterior"),
    "estimates": ("mean", "variance", "mode", "mle", "map", "weighted", "expectation", "tail"),
    "prediction": ("prior-predictive", "predictive"),
    "updating": ("sequential", "updating"),
    "forgetting": ("limit", "forgetting"),
    "example": ("example", "interval"),
    "further": ("bayes-factor", "fisher", "laplace"),
}
"""Sections that share a heading when they stand together. Any other has a heading of its own."""

_USUAL = ("model", "posterior", "mean", "map", "example", "interval", "compare", "mistakes")
_USUAL_ALONE = ("model", "normaliser", "mean", "variance", "mode")


def compose(spec: Spec) -> tuple[dict[str, Document], list[Notice]]:
    """The documents by the ending of their names, and a notice for each section left out."""
    usual = _USUAL if len(spec.model) > 1 else _USUAL_ALONE
    sections = spec.sections or [s for s in usual if s != "compare" or len(spec.priors) > 1]
    lesson = Lesson(spec, sections)
    skipped: list[Notice] = []
    drawn = list(variants(lesson)) if "exercises" in sections else []
    sheets = partial(exercises.exercise_sheets, cases=drawn, solved=False)
    parts = tuple(_parts(lesson, {**_SECTIONS, "exercises": sheets}, skipped))
    if not parts:
        reason = skipped[0].message if skipped else "no section has anything to print"
        raise spec.source.error(reason, "sections")
    documents = {"": Document(spec.title, spec.author, spec.date, parts)}
    if drawn:
        solutions = tuple(sheets(lesson, solved=True))
        documents["-solutions"] = Document(spec.title, spec.author, spec.date, solutions)
    return documents, skipped if spec.sections else []


def _parts(
    lesson: Lesson, writers: dict[str, _Writer], skipped: list[Notice]
) -> Iterator[Heading | Passage]:
    spec = lesson.spec
    heading: Text = (spec.title,)
    used: set[Text] = set()
    for name in lesson.sections:
        try:
            write = writers.get(name) or partial(own.own_section, name=name, title=heading)
            parts = list(write(lesson))
        except NotApplicableError as reason:
            line = spec.source.line("sections", name)
            skipped.append(Notice(str(spec.source.path), f"{name!r} is left out: {reason}", line))
            continue
        if name in writers and isinstance(first := parts[0], Passage):
            chapter = next((key for key, names in _CHAPTERS.items() if name in names), name)
            title = lesson.words(f"chapter.{chapter}")
            if title != heading:
                parts.insert(0, Heading(first.title if title in used else title))
        for part in parts:
            if isinstance(part, Heading) and part.level == 1:
                used.add(heading := part.text)
            yield part

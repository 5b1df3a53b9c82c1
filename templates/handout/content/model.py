"""The section that states the model and its notation."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Symbol

from ....derive.derivation import Line, Model
from ....derive.families.family import Space
from ....derive.printing import latex
from ..document import Context, Math, Node, Paragraph, Passage, Row, Text
from ..wording import Wording
from . import notation
from .lesson import Lesson


def model_section(lesson: Lesson) -> Iterator[Passage]:
    words, derivation = lesson.words, lesson.theory.derivation
    model = derivation.model
    unknowns = words.listed([Math(latex(line.distribution.variable)) for line in model.priors])
    rows = [
        replace(notation.declaration(model, line), reason=_role(model, line, words))
        for line in model.lines
    ]
    names = notation.free_names(model)
    context = Context((*notation.declarations(model), *notation.assumed(derivation, *names)))
    blocks: list[Node] = [
        context,
        Paragraph(_opening(model, unknowns, words)),
        notation.aligned(rows, words, result=False),
    ]
    domains = [Math(line) for name in names for line in _domain(lesson, name)]
    known = words("model.known", domains=words.listed(domains)) if domains else ()
    named = [line for line in model.lines if notation.is_named(line)]
    written = words("model.density" if len(named) == 1 else "model.densities") if named else ()
    if known or written:
        blocks.append(Paragraph(words.sentences(known, written)))
    if named:
        densities = [
            Row(notation.density_name(model, line), f"= {latex(line.distribution.density)}")
            for line in named
        ]
        blocks.append(notation.aligned(densities, words))
    if ranges := [Math(shown) for line in model.lines if (shown := notation.support(line))]:
        blocks.append(Paragraph(words("model.ranges", ranges=words.listed(ranges))))
    yield Passage("model", words("chapter.model"), tuple(blocks))


def _opening(model: Model, unknowns: Text, words: Wording) -> Text:
    if model.observed is None:
        return words("model.lone", unknowns=unknowns)
    name = latex(Symbol(model.observed.name))
    if not model.observed.sample:
        return words("model.single", unknowns=unknowns, data=Math(name))
    members = (latex(Symbol(f"{model.observed.name}[{i}]")) for i in (1, model.size))
    sample = Math(name + " = (" + r", \dots, ".join(members) + ")")
    return words("model.sample", unknowns=unknowns, data=sample)


def _role(model: Model, line: Line, words: Wording) -> Text:
    if model.observed is None:
        return ()
    if line is model.observed:
        return words("model.independent" if line.sample else "model.likelihood")
    return words("model.prior" if line.distribution.proper else "model.improper")


def _domain(lesson: Lesson, name: Symbol) -> list[str]:
    """A name's own domain, without the conditions that tie it to other names."""
    lines = notation.assumed(lesson.theory.derivation, name)
    own = [line for line in lines if line.startswith(f"{latex(name)} ")][:1]
    positive = any(
        parameter.space is Space.POSITIVE_VECTOR and argument == name
        for law in (line.distribution for line in lesson.theory.derivation.model.lines)
        for parameter, argument in zip(
            law.family.parameters if law.family else (), law.parameters, strict=False
        )
    )
    return [f"{latex(name)}_{{j}} > 0"] if positive else own

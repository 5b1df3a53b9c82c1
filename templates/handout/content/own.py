"""The lecturer's own paragraphs, which are checked against the handout's model."""

from collections.abc import Iterator

from ..document import Blocks, Context, Heading, Node, Passage, Text
from ..paragraphs import Paragraphs
from . import notation
from .lesson import Lesson


def own_blocks(lesson: Lesson, markdown: str, *keys: str) -> Blocks:
    source = lesson.spec.source
    return Paragraphs(lesson.spec.preamble, lambda why: source.error(why, *keys)).read(markdown)


def own_section(lesson: Lesson, name: str, title: Text) -> Iterator[Heading | Passage]:
    """Its headings part it into passages. Before the first, it goes on under `title`."""
    context = Context(tuple(notation.declarations(lesson.theory.derivation.model)))
    run: list[Node] = []
    for block in (*own_blocks(lesson, lesson.spec.paragraphs[name], "paragraphs", name), None):
        if block is not None and not isinstance(block, Heading):
            run.append(block)
            continue
        if run:
            yield Passage(name, title, (context, *run), own=True)
        if block is not None:
            yield block
            run, title = [], block.text

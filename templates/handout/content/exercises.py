"""Exercise sheets, and the same sheets with their solutions."""

from collections.abc import Iterator, Sequence

from ....derive.printing import latex
from ..document import Blocks, Heading, Listing, Math, Paragraph, Passage
from .case import Case
from .examples import setting, working
from .lesson import Lesson
from .own import own_blocks


def exercise_sheets(
    lesson: Lesson, cases: Sequence[Case], solved: bool
) -> Iterator[Heading | Passage]:
    """One exercise joins the chapter. Of several variants, each has a page of its own."""
    words, spec = lesson.words, lesson.spec
    story = own_blocks(lesson, spec.exercises.story, "story")
    for number, case in enumerate(cases, 1):
        title = words("title.solution" if solved else "title.exercise")
        if len(cases) > 1:
            key = "title.solved-variant" if solved else "title.variant"
            title = words(key, title=spec.title, number=number)
        yield Heading(title, sheet=len(cases) > 1)
        items = tuple(_item(lesson, case, key, solved) for key in spec.exercises.questions)
        blocks = (
            *([Paragraph(words("exercise.name"))] if len(cases) > 1 and not solved else []),
            case.context,
            *story,
            *([case.context] if story else []),
            Paragraph(setting(case, words)),
            Listing(items, "letters"),
        )
        yield Passage("exercises", title, blocks, own=True)


def _item(lesson: Lesson, case: Case, key: str, solved: bool) -> Blocks:
    words = lesson.words
    unknowns = words.listed([Math(latex(line.distribution.variable)) for line in case.model.priors])
    question = Paragraph(words(f"exercise.{key}", unknowns=unknowns))
    settled = "posterior" in lesson.spec.exercises.questions
    return (question, *working(lesson, case, [key], settled)) if solved else (question,)

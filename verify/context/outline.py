"""Lays a document out as statements, each with its sentence, paragraph and section."""

from bisect import bisect_left
from dataclasses import dataclass, field

from ...derive.errors import InputError
from ..documents.model import Document, Formula, Heading, Marker, Prose
from ..formulas.statements import Statement, read
from ..formulas.tree import Node
from . import cues

SECTION_LIMIT = 400
"""A longer section is cut, so that the work on a statement does not grow with the file."""
_CONTEXT = 400


@dataclass(eq=False)
class Section:
    """Statements under one heading. An `epoch` ends at a `reset` marker.

    A section is `declared` if its epoch began with a `reset` and it has `assume` markers.
    """

    number: int
    epoch: int
    entries: list["Entry"] = field(default_factory=list)
    prose: str = ""
    declared: bool = False


@dataclass(eq=False)
class Entry:
    """A statement in its place.

    `before` and `after` are the rest of its sentence, with `$` for each other formula. An
    `assumed` entry comes from a marker or an option; an `asserted` one is never a definition.
    """

    statement: Statement
    formula: Formula
    index: int
    section: Section
    passage: "Passage"
    assumed: bool = False
    asserted: bool = False
    marker: str = ""

    @property
    def strict(self) -> bool:
        """Whether all that the statement rests on has been declared in markers or options."""
        return self.asserted or self.section.declared

    @property
    def nodes(self) -> list[Node]:
        return [side.node for side in self.statement.sides if side.node is not None]

    @property
    def signs(self) -> list[str]:
        return [sign.text for sign in self.statement.signs]


@dataclass(eq=False)
class Passage:
    """One formula among the prose. `left` and `right` are the words up to its neighbours."""

    entries: list[Entry] = field(default_factory=list)
    previous: "Passage | None" = None
    next: "Passage | None" = None
    labels: list[str] = field(default_factory=list)
    left: str = ""
    right: str = ""
    before: str = ""
    after: str = ""
    sentence: int = 0
    paragraph: int = 0

    def words_since(self, other: "Passage") -> str:
        """The prose from an earlier formula to this one, or its last few hundred characters."""
        words, earlier = self.left, self.previous
        while earlier is not None and earlier is not other and len(words) < _CONTEXT:
            words, earlier = f"{earlier.left}${words}", earlier.previous
        return words

    @property
    def lead_in(self) -> str:
        """Its sentence so far, and the sentence before that if it is in the same paragraph."""
        words, earlier = self.left, self.previous
        while earlier is not None and len(words) < 240:
            words, earlier = f"{earlier.left}${words}", earlier.previous
        return " ".join(cues.SENTENCE_END.split(words.rstrip()[-240:].split("\n\n")[-1])[-2:])

    @property
    def lone(self) -> Node | None:
        """The formula's tree, if it is one side and no more."""
        if len(self.entries) == 1 and not self.entries[0].statement.signs:
            return self.entries[0].statement.sides[0].node
        return None


class Outline:
    def __init__(self, document: Document, asserted: bool = False) -> None:
        self.entries: list[Entry] = []
        self.passages: list[Passage] = []
        self.sections = [Section(0, 0)]
        self.markers: list[tuple[Marker, list[Entry]]] = []
        self._prose: list[str] = []
        waiting: list[Marker] = []
        gaps = [""]
        for item in document.items:
            if isinstance(item, Prose):
                gaps[-1] += item.text
                self._prose.append(item.text)
            elif isinstance(item, Heading):
                gaps[-1] += f".\n\n{item.text}.\n\n"
                self._open(0)
                self._prose.append(item.text + ". ")
            elif isinstance(item, Formula):
                self._prose.append("$")
                passage = self._add(item, asserted=asserted)
                self.passages.append(passage)
                gaps.append("")
                self._mark(waiting, passage.entries)
                waiting = []
            elif item.kind == "reset":
                gaps[-1] += ".\n\n"
                self._open(1)
            elif item.kind == "assume":
                self._assume(item, document)
            else:
                waiting.append(item)
        self._mark(waiting, [])
        self._open(0)
        self._connect(gaps)

    def _open(self, reset: int) -> None:
        last = self.sections[-1]
        last.prose, self._prose = "".join(self._prose), []
        self.sections.append(Section(last.number + 1, last.epoch + reset))

    def _mark(self, markers: list[Marker], entries: list[Entry]) -> None:
        for marker in markers:
            self.markers.append((marker, entries))
            for entry in entries:
                entry.marker = marker.kind

    def _assume(self, marker: Marker, document: Document) -> None:
        formula = Formula(marker.tokens, False, marker.start, marker.start)
        entries = self._add(formula, assumed=True).entries
        self.sections[-1].declared = self.sections[-1].epoch > 0
        sides = [side for entry in entries for side in entry.statement.sides]
        problem = next((side.problem for side in sides if side.node is None), "")
        if problem or not any(entry.signs for entry in entries):
            place = f"{document.path}:{document.locate(marker.start).line}: " * (marker.start >= 0)
            spelt = "".join(token.text for token in marker.tokens).strip()
            cause = f"cannot read {problem}" if problem else "it states no relation"
            raise InputError(f"{place}in the assumption '{spelt}': {cause}")

    def _add(self, formula: Formula, assumed: bool = False, asserted: bool = False) -> Passage:
        if len(self.sections[-1].entries) >= SECTION_LIMIT:
            self._open(0)
        statements, labels = read(formula.tokens)
        passage, section = Passage(labels=labels), self.sections[-1]
        for statement in statements:
            entry = Entry(
                statement, formula, len(self.entries), section, passage, assumed, asserted
            )
            self._continue_chain(entry)
            passage.entries.append(entry)
            section.entries.append(entry)
            self.entries.append(entry)
        return passage

    def _continue_chain(self, entry: Entry) -> None:
        """A display that opens with a sign goes on from the last side of the display before."""
        sides = entry.statement.sides
        if sides[0].tokens or not entry.formula.display or not entry.section.entries:
            return
        earlier = (e for e in reversed(entry.section.entries[-12:]) if e.formula.display)
        if (last := next(earlier, None)) and last.signs:
            sides[0] = last.statement.sides[-1]

    def _connect(self, gaps: list[str]) -> None:
        """Give each passage its neighbours and the words of its sentence."""
        text, places, paragraph = [gaps[0].replace("$", " ")], [], 0
        length = len(gaps[0])
        for i, passage in enumerate(self.passages):
            passage.left, passage.right = gaps[i], gaps[i + 1]
            passage.previous = self.passages[i - 1] if i else None
            passage.next = self.passages[i + 1] if i + 1 < len(self.passages) else None
            paragraph += gaps[i].count("\n\n")
            passage.paragraph = paragraph
            places.append(length)
            tokens = passage.entries[0].formula.tokens[-6:] if passage.entries else ()
            marks = [t.text for t in tokens if t.text.strip() and t.text[0] != "\\"]
            piece = "$" + ". " * (marks[-1:] == ["."]) + gaps[i + 1].replace("$", " ")
            text.append(piece)
            length += len(piece)
        whole = "".join(text)
        ends = [-1, *(m.end() - 1 for m in cues.SENTENCE_END.finditer(whole)), len(whole)]
        for passage, place in zip(self.passages, places, strict=True):
            number = bisect_left(ends, place)
            start = ends[number - 1] + 1
            if not whole[start:place].strip() and number > 1:
                start = ends[number - 2] + 1
            passage.sentence = number
            passage.before = whole[max(start, place - _CONTEXT) : place]
            passage.after = whole[place + 1 : min(ends[number], place + _CONTEXT)]

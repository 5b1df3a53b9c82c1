"""A topic of the derivation as theorems, each with its proof.

A theorem's statement is checked against the model itself, and its proof link by link.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sympy import Integral, Sum, Tuple

from ....derive.derivation import Definition, Law, Proof, Step
from ....derive.notation import Over
from ....derive.printing import latex
from ....derive.vocabulary import Rule, Topic
from ....verify import Verdict, check_formula
from ....verify.derivation.records import CheckedSection, Result
from .. import document
from ..document import (
    Context,
    Math,
    Node,
    Paragraph,
    Passage,
    Row,
    Statement,
    Table,
    TableRow,
    Text,
)
from ..measure import width
from . import notation
from .lesson import Lesson, NotApplicableError

_NAMELESS = ("normaliser", "limit")
"""Kinds of subject that only name the first side, which reads better without a name."""
_RESULTLESS = (Topic.LIKELIHOOD, Topic.WEIGHTED, Topic.POSTERIOR, Topic.SEQUENTIAL)
_WIDEST_INLINE = 24
_MOST_ALIKE = 3


@dataclass(frozen=True)
class _Theorem:
    """`proofs` lead up to the `claims` among them. `result` or `law` is what they establish."""

    proofs: tuple[Proof, ...]
    claims: tuple[Proof, ...]
    result: Result | None = None
    law: Law | None = None

    def is_about(self, topic: Topic) -> bool:
        """Whether it states the topic's own result, and so may be put in the topic's words."""
        if topic is Topic.NORMALISER:
            return self.claims[0].steps[0].left.has(Integral, Sum)
        return bool(self.result or self.law) or topic in _RESULTLESS


def topic_section(lesson: Lesson, topic: Topic) -> Iterator[Passage]:
    section = lesson.theory.section(topic)
    if section and topic is Topic.BAYES_FACTOR:
        section = _from_the_evidences(section, lesson.theory.section(Topic.EVIDENCE))
    theorems = list(_theorems(section)) if section else []
    if not section or not theorems:
        raise NotApplicableError(_why_not(lesson, topic, section))
    for place, theorem in enumerate(theorems):
        yield from _Writer(lesson, topic, theorem).passages(first=not place)


def _from_the_evidences(section: CheckedSection, ours: CheckedSection | None) -> CheckedSection:
    """End a Bayes factor's proof with the ratio of the two integrals that define it."""
    theirs, factor = (
        [proof for proof in section.proofs if proof.subject is None],
        section.results[0],
    )
    if not (theirs and ours and ours.proofs) or factor.exact is None:
        return replace(section, proofs=())
    ratio: Any = Over(ours.proofs[-1].steps[0].left, theirs[-1].steps[0].left)
    step = Step(ratio, factor.exact, Rule.INSERT, conditions=factor.conditions)
    return replace(section, proofs=(*theirs, Proof((step,), factor.subject)))


def _why_not(lesson: Lesson, topic: Topic, section: CheckedSection | None) -> str:
    spec = lesson.spec
    needs = {
        Topic.EXPECTATION: (spec.function, "a 'function'"),
        Topic.TAIL: (spec.threshold, "a 'threshold'"),
        Topic.BAYES_FACTOR: (spec.priors[1:], "two 'priors'"),
    }
    if topic in needs and not needs[topic][0]:
        raise spec.source.error(f"{topic.value!r} needs {needs[topic][1]}", "sections", topic.value)
    absent = next((r.absent for r in section.results if r.absent), None) if section else None
    if lesson.theory.derivation.model.observed is None:
        return "the model has no observed line"
    return absent.wording if absent else "no step-by-step proof of it was found for this model"


def _theorems(section: CheckedSection) -> Iterator[_Theorem]:
    """Cut the proofs after each that establishes a result. Boundary cases go into a table."""
    if not section.proofs:
        return
    if section.topic is Topic.NORMALISER:
        shown = [proof for proof in section.proofs if not any(step.where for step in proof.steps)]
        yield _Theorem(section.proofs, tuple(shown))
        return
    results = {result.subject: result for result in section.results}
    laws = {latex(law.subject): law for law in section.laws}
    done: dict[Any, _Theorem] = {}
    pending: list[Proof] = []
    for proof in section.proofs:
        subject: Any = proof.subject
        if subject in results and subject in done:
            continue
        is_density = notation.kind_of(subject) == "density"
        law = laws.get(notation.label("given", *subject.args[1:])) if is_density else None
        pending = [*(done[subject].proofs if subject in done else pending), proof]
        if subject in results or law or (proof is section.proofs[-1] and not done):
            pending[-1] = _completed(proof, results.get(subject))
            done[subject] = _Theorem(tuple(pending), (pending[-1],), results.get(subject), law)
            pending = []
    theorems = list(done.values())
    alike = len(theorems) > _MOST_ALIKE
    for theorem in theorems:
        kind = notation.kind_of(theorem.claims[0].subject)
        same = [t for t in theorems if notation.kind_of(t.claims[0].subject) == kind]
        if not alike or theorem is same[0]:
            yield theorem


def _completed(proof: Proof, result: Result | None) -> Proof:
    """A proof that ends in shorthand gets a last step, which spells the result out."""
    end = proof.steps[-1].right
    if result is None or result.exact is None or latex(result.exact) == latex(end):
        return proof
    last = Step(end, result.exact, Rule.INSERT, conditions=result.conditions)
    return replace(proof, steps=(*proof.steps, last))


class _Writer:
    def __init__(self, lesson: Lesson, topic: Topic, theorem: _Theorem) -> None:
        self.lesson, self.topic, self.theorem = lesson, topic, theorem
        self.words, self.derivation = lesson.words, lesson.theory.derivation
        kind = notation.kind_of(theorem.claims[0].subject)
        self.key = f"prior-{kind}" if topic is Topic.PRIOR else topic.value
        if self.derivation.model.observed is None and self.words.has(f"theorem.lone-{topic.value}"):
            self.key = f"lone-{topic.value}"
        if theorem.result and theorem.result.key == "plug-in-error":
            self.key = theorem.result.key

    def passages(self, first: bool) -> Iterator[Passage]:
        words, theorem = self.words, self.theorem
        has_title = words.has(f"theorem.{self.key}")
        title = words(f"theorem.{self.key}") if has_title else (words.term(self.topic),)
        blocks = [
            *self._said("lead" if first else ""),
            Statement("theorem", title, tuple(self._statement())),
            *([document.Proof(tuple(self._proof()))] if self._needs_proof() else []),
            *self._said("remark"),
        ]
        yield Passage(self.topic.value, title, tuple(blocks))
        if theorem.result and (cases := tuple(self._cases(theorem.result, title))):
            yield Passage(self.topic.value, title, cases)

    def _said(self, table: str) -> list[Node]:
        key = f"{table}.{self.key}"
        fresh = self.words.has(key) and self.lesson.is_new(key)
        return [Paragraph(self.words(key, **self._fillers()))] if fresh else []

    def _fillers(self) -> dict[str, Any]:
        model = self.derivation.model
        unknowns = [Math(latex(line.distribution.variable)) for line in model.priors]
        rival = self.lesson.rival_label() if self.topic is Topic.BAYES_FACTOR else ()
        return {"unknowns": self.words.listed(unknowns), "rival": rival}

    def _needs_proof(self) -> bool:
        """One rearrangement is its own proof."""
        steps = [step for proof in self.theorem.proofs for step in proof.steps]
        return len(steps) > 1 or steps[0].rule is not Rule.WEIGHTS

    def _context(self, claims: Sequence[Proof], conditions: Sequence[Any], *shown: Any) -> Context:
        """First the model alone; failing that, each subject as the first side of its proof."""
        derivation = self.derivation
        sides = [*shown, *(proof.steps[0].left for proof in claims)]
        data = [line.distribution.variable for line in derivation.model.lines if line.sample]
        declared = list(notation.declarations(derivation.model))
        fuller = (
            *notation.assumed(derivation, *sides, conditions=conditions),
            *notation.meanings(claims, every=True),
        )
        unobserved = self.topic is Topic.PRIOR_PREDICTIVE  # The model has no line for its subject.
        if unobserved or not notation.speaks_for_itself(derivation.model):
            return Context(fuller, fuller)
        assumed = notation.assumed(derivation, *sides, *data, conditions=conditions)
        return Context((*declared, *assumed, *notation.meanings(claims, every=False)), fuller)

    def _statement(self) -> Iterator[Node]:
        words, theorem = self.words, self.theorem
        conditions = list(dict.fromkeys(c for proof in theorem.claims for c in proof.conditions))
        conditions = list(theorem.result.conditions) if theorem.result else conditions
        ends = [proof.steps[-1].right for proof in theorem.claims]
        rows = [
            Row(_head(proof), f"{proof.steps[-1].relation} {latex(end)}")
            for proof, end in zip(theorem.claims, ends, strict=True)
        ]
        if self.topic is Topic.POSTERIOR and theorem.law and notation.is_named(theorem.law):
            rows = [Row(latex(theorem.law.subject), rf"\sim {latex(theorem.law.distribution)}")]
            ends = list(theorem.law.distribution.parameters)
        firsts = [p.steps[0].left for p in theorem.claims if _head(p) != latex(p.subject or 0)]
        fresh = self._definitions(*ends, *firsts, *conditions)
        yield self._context(theorem.claims, conditions, *ends)
        own_words = theorem.is_about(self.topic) and words.has(f"claim.{self.key}")
        said = words(f"claim.{self.key}" if own_words else "claim.any", **self._fillers())
        if conditions:
            supposed = words("claim.if", conditions=notation.conditions_text(conditions, words))
            said = words.sentences(supposed, said)
        yield Paragraph(said)
        yield notation.aligned(rows, words)
        yield from self._introduce(fresh, "claim.where")

    def _introduce(self, definitions: Sequence[Definition], key: str) -> Iterator[Node]:
        if definitions:
            yield Context(tuple(f"{latex(d.symbol)} := {latex(d.expression)}" for d in definitions))
            named = [latex(definition) for definition in definitions]
            if sum(map(width, named)) < _WIDEST_INLINE:
                yield Paragraph(self.words(key, definitions=self.words.listed([*map(Math, named)])))
            else:
                rows = [Row(latex(d.symbol), f"= {latex(d.expression)}") for d in definitions]
                yield Paragraph(self.words("claim.notation"))
                yield notation.aligned(rows, self.words, result=False)

    def _definitions(self, *expressions: Any) -> list[Definition]:
        """The names in these expressions that the reader has not met yet."""
        used = Tuple(*expressions).free_symbols
        found = []
        for definition in reversed(self.derivation.definitions):
            if definition.symbol.free_symbols <= used and self.lesson.is_new(definition):
                found.insert(0, definition)
                used |= definition.expression.free_symbols
        return found

    def _proof(self) -> Iterator[Node]:
        words, proofs = self.words, self.theorem.proofs
        sides = (side for p in proofs for step in p.steps for side in (step.left, step.right))
        yield from self._introduce(self._definitions(*sides), "connect.write")
        for place, proof in enumerate(proofs):
            first = proof.steps[0]
            meaning = notation.meanings([proof], every=True) if _is_named(proof) else ()
            yield Context((*self.derivation.assume(*proof.steps), *meaning))
            part = not place and self.theorem.result and "[" in self.theorem.result.of
            opening = words("connect.component") if part else ()
            yield Paragraph(words.sentences(opening, words(self._connection(proof, place))))
            rows = [
                Row("", f"{step.relation} {latex(step.right)}", self._reason(step))
                for step in proof.steps
            ]
            if _is_named(proof):
                rows.insert(0, Row(latex(proof.subject), f"= {latex(first.left)}"))
            else:
                rows[0] = Row(latex(first.left), rows[0].right, rows[0].reason)
            yield notation.aligned(rows, words)

    def _connection(self, proof: Proof, place: int) -> str:
        """The words before a chain: by its rules, by the theorem, or by its place in the proof."""
        rules = [step.rule for step in proof.steps]
        is_last = place == len(self.theorem.proofs) - 1
        squared = notation.kind_of(proof.subject) == "mean" and "^{2}" in latex(proof.subject)
        lead = rules[0] is not Rule.LOGARITHM or Rule.STATIONARY in rules
        options = [
            *["second-order"] * (Rule.SECOND_ORDER in rules),
            *["second-moment"] * (squared and not is_last),
            *[f"{self.key}-{rules[0].value}", rules[0].value] * lead,
            *[self.key] * (not place and self.theorem.is_about(self.topic)),
            "first" if not place else "last" if is_last else "next",
        ]
        return next(key for option in options if self.words.has(key := f"connect.{option}"))

    def _reason(self, step: Step) -> Text:
        rule = self.words.term(step.rule)
        if not step.where:
            return (rule,)
        changes = [Math(rf"{latex(d.symbol)} := {latex(d.expression)}") for d in step.where]
        return self.words("join.detail", rule=rule, detail=self.words.listed(changes))

    def _cases(self, result: Result, title: Text) -> Iterator[Node]:
        """What the result is when its conditions fail, unless the same cases were listed before."""
        words = self.words
        cases = [case for case in result.cases if case.absent or case.value is not None]
        outcomes = tuple((case.value, case.absent) for case in cases)
        if not outcomes:
            return
        if (earlier := self.lesson.tabulated.setdefault(outcomes, title)) is not title:
            yield Paragraph(words("cases.again", title=earlier))
            return
        rows = []
        for case in cases:
            condition = notation.conditions_text(case.conditions, words)
            context = self._context(self.theorem.claims, case.conditions, case.value or 0)
            if not _can_arise(case.conditions, context.fuller or ()):
                continue
            if case.absent:
                outcome: Text = (words.term(case.absent),)
            else:
                outcome = (Math(latex(case.value), True, f"{latex(result.subject)} ="),)
            rows.append(TableRow((condition, outcome), Context(context.fuller or ())))
        if rows:
            yield Paragraph(words("cases.lead"))
            yield Table((words("cases.if"), (Math(latex(result.subject)),)), tuple(rows))


def _can_arise(conditions: Sequence[Any], assumed: Sequence[str]) -> bool:
    """Whole numbers rule some cases out: no count is both zero and the whole sample."""
    claims = check_formula(latex(conditions[0]), assume=assumed)
    return all(claim.verdict is not Verdict.UNCHECKED for claim in claims)


def _is_named(proof: Proof) -> bool:
    return proof.subject is not None and notation.kind_of(proof.subject) not in _NAMELESS


def _head(proof: Proof) -> str:
    return latex(proof.subject if _is_named(proof) else proof.steps[0].left)

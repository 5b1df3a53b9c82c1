"""What every kind of model provides, and the entry point that picks the kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from sympy import Expr, Symbol

from .algebra import factorise, settle
from .calculus.integration import Move
from .derivation import Case, Joint, Law, Marginal, Model, Proof, Quantity, Request, Section
from .errors import InputError
from .language.model import model_names, parse_expression, parse_model
from .language.syntax import refuse
from .notation import label, over
from .notebook import Notebook
from .summary import KEYS, Summary
from .vocabulary import Absence, Rule, Topic

Content = Iterable[Proof | Quantity | Law]
"""What a topic yields, in any order. Nothing, if it does not apply."""


class Study(ABC):
    """One model's results, each worked out when it is first asked for."""

    failure: Absence | None = None
    joint: Joint | None = None

    def __init__(self, model: Model, request: Request, book: Notebook) -> None:
        self.model, self.request, self.book = model, request, book
        self.given: tuple[Expr, ...] = (Symbol(model.observed.name),) if model.observed else ()

    @cached_property
    @abstractmethod
    def posterior(self) -> tuple[Marginal, ...]: ...

    @cached_property
    @abstractmethod
    def evidence(self) -> Quantity | None: ...

    @cached_property
    @abstractmethod
    def topics(self) -> dict[Topic, Callable[[], Content]]:
        """The topics that this kind of model has."""

    def section(self, topic: Topic) -> Section | None:
        write = self.bayes_factor if topic is Topic.BAYES_FACTOR else self.topics.get(topic)
        content = list(write()) if write else []
        distinct = dict.fromkeys(content)
        proofs = tuple(item for item in distinct if isinstance(item, Proof))
        quantities = tuple(item for item in distinct if isinstance(item, Quantity))
        laws = tuple(item for item in distinct if isinstance(item, Law))
        return Section(topic, proofs, quantities, laws) if content else None

    def failed(self, unknown: Expr) -> Marginal:
        """The marginal that has no closed form, or that does not exist if the posterior fails."""
        cases, name = [Case((), absent=self.failure)], str(unknown)
        subjects = ((key, label(key, unknown, given=self.given)) for key in KEYS)
        quantities = (self.book.quantity(key, subject, cases, name) for key, subject in subjects)
        return Marginal(name, unknown, None, *quantities)

    def tails(self, summaries: Sequence[Summary], proved: int | None = None) -> Content:
        """P(x > threshold) for each summary, with steps for all or for the first few."""
        if self.request.threshold is None:
            return
        threshold = parse_expression(self.request.threshold, self.model)
        if threshold.has(*(line.distribution.variable for line in self.model.priors)):
            raise refuse("the threshold cannot depend on an unknown", self.request.threshold)
        for place, summary in enumerate(summaries):
            subject, finding = summary.tail(threshold)
            yield from finding.proofs if proved is None or place < proved else ()
            yield summary.quantity("tail", finding, subject)

    @cached_property
    def _alternative(self) -> "Study":
        assert self.model.observed is not None
        lines = [*self.request.alternative, self.model.observed.text]
        names = model_names(lines)
        model = parse_model(lines, {k: v for k, v in self.model.data.items() if k in names})
        if {line.name for line in model.priors} != {line.name for line in self.model.priors}:
            unknowns = ", ".join(line.name for line in self.model.priors)
            raise InputError(f"the alternative must give priors for the same unknowns: {unknowns}")
        self.book.taken |= set(names)
        self.book.note(*model.conditions)
        return type(self)(model, Request(), self.book)

    def bayes_factor(self) -> Content:
        """The evidence under the model's priors, over that under the alternative."""
        if not self.request.alternative or self.evidence is None:
            return
        ours, theirs = self.evidence, self._alternative.evidence
        assert theirs is not None
        subject, cases = label("bayes-factor"), []
        if absent := ours.absent or theirs.absent:
            cases = [Case((), absent=absent)]
        elif ours.value is not None and theirs.value is not None:
            value, conditions = (
                settle(ours.value / theirs.value),
                ours.conditions + theirs.conditions,
            )
            value = factorise(value) if value.is_rational_function() else value
            cases = [Case(conditions, value)]
            other = self._alternative.section(Topic.EVIDENCE)
            yield from (Proof(proof.steps) for proof in (other.proofs if other else ()))
            moves = [Move(Rule.CANCEL, value)]
            yield from self.book.prove(subject, over(ours.value, theirs.value), moves, conditions)
        yield self.book.quantity("bayes-factor", subject, cases)

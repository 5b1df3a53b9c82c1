"""An unknown vector of probabilities, for a given or a symbolic number of faces.

The kernel is a product of powers of the components, so the data add their counts to the exponents.
One component against the sum of the rest is a Beta, which gives all its summaries.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from sympy import (
    Add,
    Expr,
    Ge,
    ImmutableMatrix,
    Integral,
    KroneckerDelta,
    MatAdd,
    MatrixSymbol,
    Mul,
    Product,
    S,
    Sum,
    Symbol,
)

from ..algebra import merge, powers, settle
from ..blend import Blend
from ..calculus.integration import Move
from ..calculus.spans import Span
from ..derivation import Case, Distribution, Marginal, Model, Proof, Quantity, Request
from ..facts import compare
from ..families import find
from ..language.syntax import refuse
from ..likelihood import likelihood
from ..notation import Pdf, beta, label, over, times
from ..notebook import Notebook
from ..study import Content, Study
from ..summary import KEYS, Summary, highest
from ..symbolic import COMPONENT, MATHS, member
from ..vocabulary import Absence, Rule, Topic
from . import further

MOST_PROVED = 1
"""The components after these repeat the same steps with other numbers."""
_OTHER = Symbol("l", integer=True, positive=True)


class SimplexStudy(Study):
    def __init__(self, model: Model, request: Request, book: Notebook) -> None:
        super().__init__(model, request, book)
        line = model.priors[0]
        self.prior, self.name = line.distribution, line.name
        if len(model.priors) > 1 or self.prior.family is None:
            raise refuse("a vector of probabilities must be the only unknown", line.text)
        self.theta: Any = self.prior.variable
        self.alpha: Any = self.prior.parameters[0]
        self.explicit = isinstance(self.theta, ImmutableMatrix)
        self.faces = list(range(1, self.theta.rows + 1)) if self.explicit else [COMPONENT]
        self.proofs: tuple[Proof, ...] = ()
        self.counts, self.constant = self._observe() if model.observed else (None, S.One)
        self.updated = self.dirichlet(self.counts)

    def dirichlet(self, *counts: Any) -> Distribution:
        vectors = [self.alpha, *(vector for vector in counts if vector is not None)]
        total = MatAdd(*vectors) if len(vectors) > 1 else self.alpha
        assert self.prior.family is not None
        return member(self.prior.family, self.theta, [total.doit() if self.explicit else total])

    def _observe(self) -> tuple[Any, Any]:
        """The exponent that the likelihood gives each component, and its constant."""
        line = self.model.observed
        assert line is not None
        observed, problem = line.distribution, "the likelihood is not a product of powers"
        if self.explicit:
            data = likelihood(self.model, list(self.theta), self.book)
            exponents = powers(data.function)
            # Steps hold for any positive components, which a density by its name would not.
            written = (tuple(s for s in p.steps if not s.left.has(Pdf)) for p in data.proofs)
            self.proofs = tuple(Proof(steps, data.proofs[0].subject) for steps in written if steps)
            counts = ImmutableMatrix([exponents.pop(share, 0) for share in self.theta])
            constant = merge(Mul(*(base**e for base, e in exponents.items())))
            if not self.proofs:
                subject = label("density", *self.given, given=(self.theta,))
                moves = [Move(Rule.COLLECT, times(settle(constant), self.raised(counts)))]
                self.proofs = self.book.prove(subject, data.function, moves)
            if constant.has(*self.theta):
                raise refuse(f"{problem} of {self.name}, so there is no closed form", line.text)
            return counts, constant
        if observed.parameters[-1] != self.theta or line.name in self.model.data:
            raise refuse(f"give {self.name} a length, as in Dirichlet([1, 1, 1])", line.text)
        if observed.support is None:
            kernel = MATHS.product(lambda c, share: share**c, observed.variable, self.theta)
            constant = observed.density.xreplace({MATHS.entry(self.theta, COMPONENT): 1})
            subject = label("density", observed.variable, given=(self.theta,))
            moves = [Move(Rule.COLLECT, times(constant, kernel))]
            self.proofs = self.book.prove(subject, observed.density, moves)
            return observed.variable, constant
        counts = MatrixSymbol(self.book.fresh("c", "m"), self.theta.rows, 1)
        tally: Any = KroneckerDelta(observed.variable, COMPONENT)
        tally = (
            Sum(tally, (observed.variable.args[1], 1, self.model.size)) if line.sample else tally
        )
        self.book.definitions[tally] = MATHS.entry(counts, COMPONENT)
        return counts, S.One

    def total(self, vector: Any) -> Any:
        if vector is None:
            return S.Zero
        if self.explicit:
            return Add(*vector)
        return Sum(MATHS.entry(vector, _OTHER), (_OTHER, 1, vector.rows))

    @cached_property
    def _strength(self) -> Expr:
        """The sum of the prior's parameters."""
        total = self.total(self.alpha)
        return total if self.explicit else self.book.define(total, "A", "B", positive=True)

    @cached_property
    def _throws(self) -> Expr:
        assert self.model.observed is not None
        parameters = self.model.observed.distribution.parameters
        if self.explicit:
            return self.total(self.counts)
        return parameters[0] if len(parameters) > 1 else self.model.size or S.One

    def cell(self, vector: Any, face: Any, letter: str) -> tuple[Expr, Expr]:
        """A component's exponent, and that of all the others together."""
        own = MATHS.entry(vector, face)
        if self.explicit:
            return own, self.total(vector) - own
        whole = self._throws if vector == self.counts else self._strength
        whole += self._throws if isinstance(vector, MatAdd) else 0
        own = self.book.abbreviate(own, letter, positive=True)
        rest = self.book.abbreviate(whole - self.book.restored(own), f"{letter}_r", positive=True)
        return own, rest

    def component(self, face: Any) -> Expr:
        return self.theta[face - 1] if self.explicit else Symbol(f"{self.name}[j]", positive=True)

    @cached_property
    def _betas(self) -> list[Distribution]:
        vector = self.updated.parameters[0]
        cells = ((self.component(j), self.cell(vector, j, "a")) for j in self.faces)
        return [member(find("Beta")[0], share, shapes) for share, shapes in cells]

    @cached_property
    def summaries(self) -> list[Summary]:
        short = (self.book.shorten(part, [], "n") for part in self._betas)
        return [Summary(part, self.book, self.given) for part in short]

    @cached_property
    def posterior(self) -> tuple[Marginal, ...]:
        pairs = zip(self.summaries, self._betas, strict=True)
        return tuple(s.marginal(self.book.restored_distribution(part)) for s, part in pairs)

    @cached_property
    def _evidence(self) -> Expr:
        return times(self.constant, over(self.updated.normaliser, self.prior.normaliser))

    @cached_property
    def evidence(self) -> Quantity | None:
        if self.counts is None:
            return None
        subject = label("density", *self.given)
        return self.book.quantity("evidence", subject, [Case((), settle(self._evidence))])

    @cached_property
    def topics(self) -> dict[Topic, Callable[[], Content]]:
        topics: dict[Topic, Callable[[], Content]] = {
            Topic.NORMALISER: self._normaliser,
            Topic.EXPECTATION: partial(further.expectation, self),
            Topic.TAIL: partial(self.tails, self.summaries, MOST_PROVED),
        } | {Topic(key): partial(self._summarised, key) for key in KEYS}
        if self.counts is not None:
            topics |= {
                Topic.LIKELIHOOD: lambda: self.proofs,
                Topic.EVIDENCE: self._joint,
                Topic.POSTERIOR: self._bayes,
                Topic.MLE: partial(self.maximum, "mle"),
                Topic.MAP: partial(self.maximum, "map"),
                Topic.WEIGHTED: lambda: self._blend.weighted(self.posterior[0].mean, self.book),
                Topic.LIMIT: lambda: self._blend.limit(self.book),
                Topic.PRIOR_PREDICTIVE: partial(further.predictive, self, self.prior, ()),
                Topic.PREDICTIVE: partial(further.predictive, self, self.updated, self.given),
                Topic.SEQUENTIAL: partial(further.sequential, self),
                Topic.FISHER: partial(further.fisher, self),
            }
        return topics

    def _normaliser(self) -> Content:
        """Break a stick: each component in turn takes a Beta share of what is left."""
        t, count = Symbol(self.book.fresh("t", "u"), positive=True), self.theta.rows
        if self.explicit:
            shapes: list[Any] = [
                (self.alpha[j], Add(*self.alpha[j + 1 :])) for j in range(count - 1)
            ]
        else:
            rest = Sum(MATHS.entry(self.alpha, _OTHER), (_OTHER, COMPONENT + 1, count))
            shapes = [(MATHS.entry(self.alpha, COMPONENT), rest)]

        def each(factor: Callable[[Expr, Expr], Any]) -> Any:
            factors = times(*(factor(a, b) for a, b in shapes))
            return factors if self.explicit else Product(factors, (COMPONENT, 1, count - 1))

        start = each(lambda a, b: Integral(t ** (a - 1) * (1 - t) ** (b - 1), (t, 0, 1)))
        value, subject = settle(self.prior.normaliser), label("normaliser")
        moves = [Move(Rule.KERNEL, each(beta)), Move(Rule.BETA_GAMMA, self.prior.normaliser)]
        yield from self.book.prove(subject, start, [*moves, Move(Rule.SIMPLIFY, value)])
        yield self.book.quantity("normaliser", subject, [Case((), value)], self.name)

    def raised(self, counts: Any) -> Expr:
        return MATHS.product(lambda count, share: share**count, counts, self.theta)

    def _density(self, dirichlet: Distribution) -> Expr:
        return times(over(1, dirichlet.normaliser), dirichlet.kernel)

    def _joint(self) -> Content:
        """Prior times likelihood is a constant times a density, so the constant is the evidence."""
        assert self.evidence is not None and self.evidence.value is not None
        start = times(self._density(self.prior), self.constant, self.raised(self.counts))
        collected = times(over(self.constant, self.prior.normaliser), self.updated.kernel)
        moves = [
            Move(Rule.COLLECT, collected),
            Move(Rule.KERNEL, times(self._evidence, self._density(self.updated))),
        ]
        yield from self.book.prove(label("density", self.theta, *self.given), start, moves)
        moves = [Move(Rule.SIMPLIFY, self.evidence.value)]
        yield from self.book.prove(self.evidence.subject, self._evidence, moves)
        yield self.evidence

    def _bayes(self) -> Content:
        joint = times(self._density(self.prior), self.constant, self.raised(self.counts))
        subject = label("density", self.theta, given=self.given)
        moves = [Move(Rule.BAYES, self._density(self.updated))]
        yield from self.book.prove(subject, over(joint, self._evidence), moves)
        yield self.book.law(label("given", self.theta, given=self.given), self.updated)
        for part in self._betas:
            yield self.book.law(label("given", part.variable, given=self.given), part)

    def _summarised(self, key: str) -> Content:
        for summary in self.summaries[:MOST_PROVED]:
            yield from getattr(summary, key).proofs
        yield from (getattr(marginal, key) for marginal in self.posterior)

    def maximum(self, key: str) -> Content:
        """With the others' ratios held fixed, a component's factor is a Beta kernel."""
        vector: Any = self.counts if key == "mle" else self.updated.parameters[0]
        less = 0 if key == "mle" else 1
        for place, face in enumerate(self.faces):
            share = self.component(face)
            own, rest = self.cell(vector, face, "m" if key == "mle" else "a")
            kernel = share ** (own - less) * (1 - share) ** (rest - less * (self.theta.rows - 1))
            subject = label(key, share)
            entries = list(vector) if self.explicit else [own]
            needs = self.book.facts.remaining(compare(entry, Ge, less) for entry in entries)
            if needs is None:
                yield self.book.quantity(
                    key, subject, [Case((), absent=Absence.UNBOUNDED)], str(share)
                )
                continue
            finding = highest(kernel, kernel, Span(share, S.Zero, S.One), subject, self.book, needs)
            yield from finding.proofs[: 3 * (place < MOST_PROVED)]
            cases = [replace(c, conditions=(*needs, *c.conditions)) for c in finding.cases]
            yield self.book.quantity(key, subject, cases, str(share))

    @cached_property
    def _blend(self) -> Blend:
        face = self.faces[0]
        prior, data = (MATHS.entry(vector, face) for vector in (self.alpha, self.counts))
        return Blend(self.component(face), prior, data, self._strength, self._throws)

    @cached_property
    def new_counts(self) -> Any:
        """The counts of a further set of throws."""
        name = f"{self.counts.name}_new" if isinstance(self.counts, MatrixSymbol) else "c_new"
        if not self.explicit:
            return MatrixSymbol(name, self.theta.rows, 1)
        symbols = (Symbol(f"{name}[{j}]", integer=True, nonnegative=True) for j in self.faces)
        return ImmutableMatrix(list(symbols))

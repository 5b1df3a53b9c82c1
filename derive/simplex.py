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
    Determinant,
    Eq,
    Expr,
    Ge,
    Gt,
    ImmutableMatrix,
    Integral,
    KroneckerDelta,
    MatAdd,
    MatMul,
    MatrixSymbol,
    Mul,
    Product,
    S,
    Sum,
    Symbol,
    sqrt,
)

from .algebra import merge, powers, settle, size, terms_of, tidy
from .blend import Blend
from .calculus.integration import Move
from .calculus.spans import Span
from .derivation import Case, Distribution, Marginal, Model, Proof, Quantity, Request
from .facts import compare
from .families import find
from .language.model import parse_expression
from .language.syntax import refuse
from .likelihood import likelihood
from .notation import Pdf, beta, label, over, plus, times
from .notebook import Notebook
from .study import Content, Study
from .summary import KEYS, Finding, Summary, beside_plug_in, found, highest, missing
from .symbolic import COMPONENT, MATHS, member
from .vocabulary import Absence, Rule, Topic

MOST_PROVED = 1
"""The components after these repeat the same steps with other numbers."""
LARGEST_FISHER = 8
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
        self.updated = self._dirichlet(self.counts)

    def _dirichlet(self, *counts: Any) -> Distribution:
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
                moves = [Move(Rule.COLLECT, times(settle(constant), self._powers(counts)))]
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

    def _total(self, vector: Any) -> Any:
        if vector is None:
            return S.Zero
        if self.explicit:
            return Add(*vector)
        return Sum(MATHS.entry(vector, _OTHER), (_OTHER, 1, vector.rows))

    @cached_property
    def _strength(self) -> Expr:
        """The sum of the prior's parameters."""
        total = self._total(self.alpha)
        return total if self.explicit else self.book.define(total, "A", "B", positive=True)

    @cached_property
    def _throws(self) -> Expr:
        assert self.model.observed is not None
        parameters = self.model.observed.distribution.parameters
        if self.explicit:
            return self._total(self.counts)
        return parameters[0] if len(parameters) > 1 else self.model.size or S.One

    def _cell(self, vector: Any, face: Any, letter: str) -> tuple[Expr, Expr]:
        """A component's exponent, and that of all the others together."""
        own = MATHS.entry(vector, face)
        if self.explicit:
            return own, self._total(vector) - own
        whole = self._throws if vector == self.counts else self._strength
        whole += self._throws if isinstance(vector, MatAdd) else 0
        own = self.book.abbreviate(own, letter, positive=True)
        rest = self.book.abbreviate(whole - self.book.restored(own), f"{letter}_r", positive=True)
        return own, rest

    def _component(self, face: Any) -> Expr:
        return self.theta[face - 1] if self.explicit else Symbol(f"{self.name}[j]", positive=True)

    @cached_property
    def _betas(self) -> list[Distribution]:
        vector = self.updated.parameters[0]
        cells = ((self._component(j), self._cell(vector, j, "a")) for j in self.faces)
        return [member(find("Beta")[0], share, shapes) for share, shapes in cells]

    @cached_property
    def _summaries(self) -> list[Summary]:
        short = (self.book.shorten(part, [], "n") for part in self._betas)
        return [Summary(part, self.book, self.given) for part in short]

    @cached_property
    def posterior(self) -> tuple[Marginal, ...]:
        pairs = zip(self._summaries, self._betas, strict=True)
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
            Topic.EXPECTATION: self._expectation,
            Topic.TAIL: partial(self.tails, self._summaries, MOST_PROVED),
        } | {Topic(key): partial(self._summarised, key) for key in KEYS}
        if self.counts is not None:
            topics |= {
                Topic.LIKELIHOOD: lambda: self.proofs,
                Topic.EVIDENCE: self._joint,
                Topic.POSTERIOR: self._bayes,
                Topic.MLE: partial(self._maximum, "mle"),
                Topic.MAP: partial(self._maximum, "map"),
                Topic.WEIGHTED: lambda: self._blend.weighted(self.posterior[0].mean, self.book),
                Topic.LIMIT: lambda: self._blend.limit(self.book),
                Topic.PRIOR_PREDICTIVE: partial(self._predictive, self.prior, ()),
                Topic.PREDICTIVE: partial(self._predictive, self.updated, self.given),
                Topic.SEQUENTIAL: self._sequential,
                Topic.FISHER: self._fisher,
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

    def _powers(self, counts: Any) -> Expr:
        return MATHS.product(lambda count, share: share**count, counts, self.theta)

    def _density(self, dirichlet: Distribution) -> Expr:
        return times(over(1, dirichlet.normaliser), dirichlet.kernel)

    def _joint(self) -> Content:
        """Prior times likelihood is a constant times a density, so the constant is the evidence."""
        assert self.evidence is not None and self.evidence.value is not None
        start = times(self._density(self.prior), self.constant, self._powers(self.counts))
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
        joint = times(self._density(self.prior), self.constant, self._powers(self.counts))
        subject = label("density", self.theta, given=self.given)
        moves = [Move(Rule.BAYES, self._density(self.updated))]
        yield from self.book.prove(subject, over(joint, self._evidence), moves)
        yield self.book.law(label("given", self.theta, given=self.given), self.updated)
        for part in self._betas:
            yield self.book.law(label("given", part.variable, given=self.given), part)

    def _summarised(self, key: str) -> Content:
        for summary in self._summaries[:MOST_PROVED]:
            yield from getattr(summary, key).proofs
        yield from (getattr(marginal, key) for marginal in self.posterior)

    def _maximum(self, key: str) -> Content:
        """With the others' ratios held fixed, a component's factor is a Beta kernel."""
        vector: Any = self.counts if key == "mle" else self.updated.parameters[0]
        less = 0 if key == "mle" else 1
        for place, face in enumerate(self.faces):
            share = self._component(face)
            own, rest = self._cell(vector, face, "m" if key == "mle" else "a")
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
        return Blend(self._component(face), prior, data, self._strength, self._throws)

    @cached_property
    def _new(self) -> Any:
        """The counts of a further set of throws."""
        name = f"{self.counts.name}_new" if isinstance(self.counts, MatrixSymbol) else "c_new"
        if not self.explicit:
            return MatrixSymbol(name, self.theta.rows, 1)
        symbols = (Symbol(f"{name}[{j}]", integer=True, nonnegative=True) for j in self.faces)
        return ImmutableMatrix(list(symbols))

    def _predictive(self, dirichlet: Distribution, given: tuple[Expr, ...]) -> Content:
        """The chance of new counts is the evidence that they would have."""
        assert self.model.observed is not None and dirichlet.family is not None
        observed, vector = self.model.observed.distribution, dirichlet.parameters[0]
        if observed.parameters[-1] != self.theta:
            return
        if observed.support is not None:
            new = Symbol(f"{self.model.observed.name}_new", integer=True, positive=True)
            chances = (
                vector / self._total(vector)
                if self.explicit
                else MatMul(1 / self._total(vector), vector)
            )
            law = member(find("Categorical")[0], new, [chances])
            own, rest = self._cell(vector, self.faces[0], "a" if given else "b")
            share = member(find("Beta")[0], self._component(self.faces[0]), [own, rest])
            subject = label("probability", compare(new, Eq, self.faces[0]), given=given)
            summary = Summary(self.book.shorten(share, [], "n"), self.book, given)
            yield from summary.expectation(share.variable, subject).proofs
        else:
            new, trials = (
                self._new,
                observed.parameters[0] if len(observed.parameters) > 1 else S.One,
            )
            family = find("DirichletMultinomial")[0]
            law = member(family, new, [trials, vector])
            after = member(
                dirichlet.family,
                self.theta,
                [(vector + new).doit() if self.explicit else MatAdd(vector, new)],
            )
            ways = over(MATHS.factorial(self._total(new)), MATHS.product(MATHS.factorial, new))
            start = times(ways, over(after.normaliser, dirichlet.normaliser))
            density = member(family, new, [self._total(new), vector]).density
            yield from self.book.prove(
                label("density", new, given=given), start, [Move(Rule.KERNEL, density)]
            )
        yield self.book.law(label("given", new, given=given), law)

    def _sequential(self) -> Content:
        after, given = self._dirichlet(self.counts, self._new), (*self.given, self._new)
        start = times(self.updated.kernel, self._powers(self._new))
        batch = times(self.prior.kernel, self._powers(self.counts), self._powers(self._new))
        yield from self.book.prove(
            None, batch, [Move(Rule.UPDATE, start), Move(Rule.COLLECT, after.kernel)]
        )
        yield self.book.law(label("given", self.theta, given=given), after)

    def _fisher(self) -> Content:
        """For one throw, in all components but the last, which is 1 minus the others."""
        assert self.prior.family is not None
        if not self.explicit or self.theta.rows > LARGEST_FISHER:
            return
        *free, last = self.theta
        matrix = ImmutableMatrix(
            len(free), len(free), lambda a, b: KroneckerDelta(a, b) / free[a] + 1 / last
        )
        total = over(plus(*self.theta), Mul(*self.theta))
        yield from self.book.prove(None, Determinant(matrix), [Move(Rule.SIMPLIFY, total)])
        root = Mul(*(1 / sqrt(share) for share in self.theta))
        for key, value in (("fisher", matrix), ("jeffreys", root)):
            yield self.book.quantity(key, label(key, self.theta), [Case((), value)], self.name)
        halves = ImmutableMatrix([S.Half] * self.theta.rows)
        yield self.book.law(
            label("jeffreys-prior", self.theta), member(self.prior.family, self.theta, [halves])
        )

    def _expectation(self) -> Content:
        """A function of one component has a Beta's integral; a product of powers has a ratio."""
        if self.request.function is None:
            return
        function = parse_expression(self.request.function, self.model)
        used = [summary for summary in self._summaries if function.has(summary.x)]
        if not used:
            raise refuse(
                f"the function must depend on components such as {self.name}[1]",
                self.request.function,
            )
        subject = label("mean", function, given=self.given)
        exact = (
            used[0].of_typed(function, self.request.function)
            if len(used) == 1
            else self._mixed_moment(function, subject)
        )
        maxima = (q for q in self._maximum("map") if isinstance(q, Quantity))
        best = {
            self._component(j): Finding((Case(q.conditions, q.value, q.absent),))
            for j, q in zip(self.faces, maxima, strict=True)
        }
        yield from beside_plug_in(
            function, subject, exact, {s.x: best[s.x] for s in used}, self.book
        )

    def _mixed_moment(self, function: Expr, subject: Expr) -> Finding:
        terms, conditions, vector = [], [], self.updated.parameters[0]
        for term in terms_of(function.expand() if size(function) < 40 else function):
            exponents = powers(term)
            shifts = ImmutableMatrix([exponents.pop(share, 0) for share in self.theta])
            scale = Mul(*(base**e for base, e in exponents.items()))
            if scale.has(*self.theta) or shifts.has(*self.theta):
                return Finding()
            conditions += [compare(entry, Gt) for entry in vector + shifts]
            terms.append(
                times(
                    scale,
                    over(self._dirichlet(self.counts, shifts).normaliser, self.updated.normaliser),
                )
            )
        needs = self.book.facts.remaining(conditions)
        if needs is None:
            return missing(Absence.DIVERGES)
        value = tidy(settle(plus(*terms)))
        return found(
            value,
            needs,
            self.book.prove(subject, plus(*terms), [Move(Rule.RECURRENCE, value)], needs),
        )

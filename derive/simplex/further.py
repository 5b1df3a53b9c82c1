"""What follows from a Dirichlet posterior: predictions, information and expectations."""

from typing import TYPE_CHECKING

from sympy import (
    Determinant,
    Eq,
    Expr,
    Gt,
    ImmutableMatrix,
    KroneckerDelta,
    MatAdd,
    MatMul,
    Mul,
    S,
    Symbol,
    sqrt,
)

from ..algebra import powers, settle, size, terms_of, tidy
from ..calculus.integration import Move
from ..derivation import Case, Distribution, Quantity
from ..facts import compare
from ..families import find
from ..language.model import parse_expression
from ..language.syntax import refuse
from ..notation import label, over, plus, times
from ..study import Content
from ..summary import Finding, Summary, beside_plug_in, found, missing
from ..symbolic import MATHS, member
from ..vocabulary import Absence, Rule

if TYPE_CHECKING:
    from .study import SimplexStudy

LARGEST_FISHER = 8


def predictive(study: "SimplexStudy", dirichlet: Distribution, given: tuple[Expr, ...]) -> Content:
    """The chance of new counts is the evidence that they would have."""
    assert study.model.observed is not None and dirichlet.family is not None
    observed, vector = study.model.observed.distribution, dirichlet.parameters[0]
    if observed.parameters[-1] != study.theta:
        return
    if observed.support is not None:
        new = Symbol(f"{study.model.observed.name}_new", integer=True, positive=True)
        chances = (
            vector / study.total(vector)
            if study.explicit
            else MatMul(1 / study.total(vector), vector)
        )
        law = member(find("Categorical")[0], new, [chances])
        own, rest = study.cell(vector, study.faces[0], "a" if given else "b")
        share = member(find("Beta")[0], study.component(study.faces[0]), [own, rest])
        subject = label("probability", compare(new, Eq, study.faces[0]), given=given)
        summary = Summary(study.book.shorten(share, [], "n"), study.book, given)
        yield from summary.expectation(share.variable, subject).proofs
    else:
        new, trials = (
            study.new_counts,
            observed.parameters[0] if len(observed.parameters) > 1 else S.One,
        )
        family = find("DirichletMultinomial")[0]
        law = member(family, new, [trials, vector])
        after = member(
            dirichlet.family,
            study.theta,
            [(vector + new).doit() if study.explicit else MatAdd(vector, new)],
        )
        ways = over(MATHS.factorial(study.total(new)), MATHS.product(MATHS.factorial, new))
        start = times(ways, over(after.normaliser, dirichlet.normaliser))
        density = member(family, new, [study.total(new), vector]).density
        yield from study.book.prove(
            label("density", new, given=given), start, [Move(Rule.KERNEL, density)]
        )
    yield study.book.law(label("given", new, given=given), law)


def sequential(study: "SimplexStudy") -> Content:
    after, given = study.dirichlet(study.counts, study.new_counts), (*study.given, study.new_counts)
    start = times(study.updated.kernel, study.raised(study.new_counts))
    batch = times(study.prior.kernel, study.raised(study.counts), study.raised(study.new_counts))
    yield from study.book.prove(
        None, batch, [Move(Rule.UPDATE, start), Move(Rule.COLLECT, after.kernel)]
    )
    yield study.book.law(label("given", study.theta, given=given), after)


def fisher(study: "SimplexStudy") -> Content:
    """For one throw, in all components but the last, which is 1 minus the others."""
    assert study.prior.family is not None
    if not study.explicit or study.theta.rows > LARGEST_FISHER:
        return
    *free, last = study.theta
    matrix = ImmutableMatrix(
        len(free), len(free), lambda a, b: KroneckerDelta(a, b) / free[a] + 1 / last
    )
    total = over(plus(*study.theta), Mul(*study.theta))
    yield from study.book.prove(None, Determinant(matrix), [Move(Rule.SIMPLIFY, total)])
    root = Mul(*(1 / sqrt(share) for share in study.theta))
    for key, value in (("fisher", matrix), ("jeffreys", root)):
        yield study.book.quantity(key, label(key, study.theta), [Case((), value)], study.name)
    halves = ImmutableMatrix([S.Half] * study.theta.rows)
    yield study.book.law(
        label("jeffreys-prior", study.theta), member(study.prior.family, study.theta, [halves])
    )


def expectation(study: "SimplexStudy") -> Content:
    """A function of one component has a Beta's integral; a product of powers has a ratio."""
    if study.request.function is None:
        return
    function = parse_expression(study.request.function, study.model)
    used = [summary for summary in study.summaries if function.has(summary.x)]
    if not used:
        raise refuse(
            f"the function must depend on components such as {study.name}[1]",
            study.request.function,
        )
    subject = label("mean", function, given=study.given)
    exact = (
        used[0].of_typed(function, study.request.function)
        if len(used) == 1
        else _mixed_moment(study, function, subject)
    )
    maxima = (q for q in study.maximum("map") if isinstance(q, Quantity))
    best = {
        study.component(j): Finding((Case(q.conditions, q.value, q.absent),))
        for j, q in zip(study.faces, maxima, strict=True)
    }
    yield from beside_plug_in(function, subject, exact, {s.x: best[s.x] for s in used}, study.book)


def _mixed_moment(study: "SimplexStudy", function: Expr, subject: Expr) -> Finding:
    terms, conditions, vector = [], [], study.updated.parameters[0]
    for term in terms_of(function.expand() if size(function) < 40 else function):
        exponents = powers(term)
        shifts = ImmutableMatrix([exponents.pop(share, 0) for share in study.theta])
        scale = Mul(*(base**e for base, e in exponents.items()))
        if scale.has(*study.theta) or shifts.has(*study.theta):
            return Finding()
        conditions += [compare(entry, Gt) for entry in vector + shifts]
        terms.append(
            times(
                scale,
                over(study.dirichlet(study.counts, shifts).normaliser, study.updated.normaliser),
            )
        )
    needs = study.book.facts.remaining(conditions)
    if needs is None:
        return missing(Absence.DIVERGES)
    value = tidy(settle(plus(*terms)))
    return found(
        value,
        needs,
        study.book.prove(subject, plus(*terms), [Move(Rule.RECURRENCE, value)], needs),
    )

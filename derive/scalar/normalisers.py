"""Each prior's normalising constant, and that its density integrates to 1."""

from typing import TYPE_CHECKING, Any

from sympy import Expr, Integral, S, Sum, Symbol, exp, oo

from ..algebra import settle
from ..calculus.integration import Move, integrate
from ..calculus.spans import Span
from ..derivation import Case, Definition, Distribution, Proof
from ..notation import beta, gamma, label, over, times
from ..notebook import Notebook, worked
from ..study import Content
from ..symbolic import pdf
from ..vocabulary import Absence, Rule

if TYPE_CHECKING:
    from .study import ScalarStudy


def normalisers(study: "ScalarStudy") -> Content:
    for prior in study.priors:
        for part in [part for _, part in prior.components] or [prior]:
            yield from normaliser(part, study.book)


def normaliser(prior: Distribution, book: Notebook) -> Content:
    subject, span, name = label("normaliser"), Span.of(prior), str(prior.variable)
    if not prior.proper:
        yield book.quantity("normaliser", subject, [Case((), absent=Absence.DIVERGES)], name)
        return
    if prior.normaliser.has(Integral, Sum):
        yield book.quantity("normaliser", subject, [Case((), prior.normaliser)], name)
        return
    total, value = span.total(prior.kernel), settle(prior.normaliser)
    moves = [Move(Rule.KERNEL, prior.normaliser), Move(Rule.SIMPLIFY, value)]
    if prior.family is None or prior.truncated:
        area = integrate(prior.kernel, span, book.facts, prior.family)
        moves = worked(area) if area.value is not None else moves
    yield from book.prove(subject, total, moves)
    if isinstance(prior.normaliser, beta):
        a, b = prior.normaliser.args
        yield from beta_as_gammas(a, b, book)
    if prior.normaliser != 1:
        moves = [
            Move(Rule.CONSTANT, times(over(1, prior.normaliser), total)),
            Move(Rule.INSERT, over(prior.normaliser, prior.normaliser)),
            Move(Rule.CANCEL, S.One),
        ]
        yield from book.prove(None, span.total(pdf(prior)), moves)
    yield book.quantity("normaliser", subject, [Case((), value)], name)


def beta_as_gammas(a: Any, b: Any, book: Notebook) -> tuple[Proof, ...]:
    """Γ(a) Γ(b) = Γ(a + b) B(a, b), by passing from two Gamma variables to their sum and ratio."""
    taken = {str(symbol) for symbol in (a + 2 * b).free_symbols} | book.taken
    letters = [letter for letter in "uvztwyrqsxl" if letter not in taken] + [
        "u_1",
        "u_2",
        "u_3",
        "u_4",
    ]
    u, v, z, t = (Symbol(letter, positive=True) for letter in letters[:4])

    def euler(x: Expr, shape: Expr) -> Expr:
        return Integral(x ** (shape - 1) * exp(-x), (x, 0, oo))

    share = Integral(t ** (a - 1) * (1 - t) ** (b - 1), (t, 0, 1))
    where = (Definition(u, z * t), Definition(v, z * (1 - t)))
    moves = [
        Move(Rule.GAMMA_INTEGRAL, times(euler(u, a), euler(v, b))),
        Move(Rule.SUBSTITUTE, times(euler(z, a + b), share), where),
        Move(Rule.KERNEL, times(gamma(a + b), beta(a, b))),
    ]
    ratio = over(times(gamma(a), gamma(b)), gamma(a + b))
    return book.prove(None, times(gamma(a), gamma(b)), moves) + book.prove(
        None, beta(a, b), [Move(Rule.BETA_GAMMA, ratio)]
    )

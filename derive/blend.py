"""A posterior mean that blends the prior's mean with what the data alone suggest."""

from dataclasses import dataclass

from sympy import Expr, Gt, Limit, Symbol, oo

from .algebra import factorise
from .calculus.integration import Move
from .derivation import Case, Quantity
from .facts import compare
from .notation import Times, label, over, plus
from .notebook import Notebook
from .study import Content
from .vocabulary import Rule


@dataclass(frozen=True)
class Blend:
    """With m copies of the data, the posterior mean of `unknown` is `(a + m b)/(c + m d)`."""

    unknown: Expr
    a: Expr
    b: Expr
    c: Expr
    d: Expr

    def weighted(self, mean: Quantity, book: Notebook) -> Content:
        conditions = book.facts.remaining([compare(self.c, Gt), compare(self.d, Gt)])
        if conditions is None or mean.value is None:
            return
        parts = {
            "prior-weight": factorise(self.c / (self.c + self.d)),
            "prior-mean": factorise(self.a / self.c),
            "data-weight": factorise(self.d / (self.c + self.d)),
            "data-estimate": factorise(self.b / self.d),
        }
        first, prior, second, estimate = parts.values()
        average = plus(Times(first, prior), Times(second, estimate))
        yield from book.prove(mean.subject, mean.value, [Move(Rule.WEIGHTS, average)], conditions)
        for key, value in parts.items():
            subject = label("mean" if key == "prior-mean" else key, self.unknown)
            yield book.quantity(key, subject, [Case(conditions, value)], str(self.unknown))

    def limit(self, book: Notebook) -> Content:
        """With ever more copies of the same data, the posterior mean forgets the prior."""
        conditions = book.facts.remaining([compare(self.d, Gt)])
        if conditions is None:
            return
        m = Symbol(book.fresh("m", "r", "l"), positive=True)
        mean = over(plus(self.a, m * self.b), plus(self.c, m * self.d))
        top, bottom = (
            plus(over(fixed, m) if fixed else 0, growing)
            for fixed, growing in ((self.a, self.b), (self.c, self.d))
        )
        value, subject = factorise(self.b / self.d), label("limit", self.unknown)
        moves = [Move(Rule.LIMIT, Limit(over(top, bottom), m, oo)), Move(Rule.SIMPLIFY, value)]
        yield from book.prove(subject, Limit(mean, m, oo), moves, conditions)
        yield book.quantity("limit", subject, [Case(conditions, value)], str(self.unknown))

"""What a derivation notes down as it goes: names, facts, and how steps and results are written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sympy import Add, Basic, Expr, Gt, Integral, MatrixSymbol, Mul, Pow, Rational, S, Sum, Symbol
from sympy.core.alphabets import greeks

from .algebra import SPECIAL, fill, powers, size, tidy
from .calculus.integration import Area, Move
from .calculus.maxima import possible
from .derivation import Case, Definition, Distribution, Law, Model, Proof, Quantity, Step
from .facts import Facts, compare
from .families.family import Parameter, Space
from .language.model import model_names
from .notation import (
    Bound,
    Over,
    Plus,
    Power,
    Times,
    beta,
    betainc,
    gamma,
    lowergamma,
    over,
    times,
)
from .symbolic import ASSUMPTIONS, member
from .vocabulary import Rule

SHOWN_IN_PLACE = 6
"""A parameter of at most this size is written out in steps; a longer one gets a name."""
SHOWN_IN_RESULTS = 20


class Notebook:
    def __init__(self, model: Model) -> None:
        self.taken = set(model_names([line.text for line in model.lines]))
        self.taken |= {
            str(s) for line in model.lines for s in line.distribution.density.free_symbols
        }
        self.taken |= {str(model.size), "i", "j"}
        self.facts = Facts(model.conditions)
        self.ranges: list[Basic] = []
        self.definitions: dict[Any, Any] = {}
        self.given: list[Definition] = []
        """Matrices whose entries come from the data."""
        self._in_steps: dict[Expr, Expr] = {}
        self._in_results: dict[Expr, Expr] = {}

    def fresh(self, *names: str) -> str:
        """The first of the names that is free, or else the first with a number."""
        options = (*names, *(f"{names[0]}_{number}" for number in range(1, len(self.taken) + 2)))
        name = next(option for option in options if option not in self.taken)
        self.taken.add(name)
        return name

    def define(self, expression: Any, *names: str, **assumptions: bool) -> Any:
        """A symbol for the expression: the same one each time."""
        if expression not in self.definitions:
            name = self.fresh(*names)
            matrix = expression.is_Matrix
            symbol = (
                MatrixSymbol(name, *expression.shape) if matrix else Symbol(name, **assumptions)
            )
            self.definitions[expression] = symbol
        return self.definitions[expression]

    def note(self, *conditions: Any) -> None:
        """Take conditions for granted from here on."""
        self.facts = self.facts.given(*conditions)
        self.ranges += conditions

    def shorten(
        self, distribution: Distribution, unknowns: Sequence[Expr], suffix: str
    ) -> Distribution:
        """The distribution with a symbol for each compound parameter.

        Results then keep the parameters whole, as in (a + k)/(a + b + n), and cost little.
        """
        if distribution.family is None or distribution.truncated:
            return distribution
        pairs = zip(distribution.parameters, distribution.family.parameters, strict=True)
        parameters = [
            self._around(value, unknowns)
            if value.is_Atom or value.has(*unknowns)
            else self._short(value, parameter, suffix)
            for value, parameter in pairs
        ]
        return member(distribution.family, distribution.variable, parameters)

    def _around(self, value: Expr, unknowns: Sequence[Expr]) -> Expr:
        """A parameter such as v/(kappa + n), with a symbol for each sum beside the unknown."""
        sums = (s for s in value.atoms(Add) if not s.has(*unknowns) and self.facts.positive(s))
        spec = Parameter("c", Space.POSITIVE)
        return fill(value, {s: self._short(s, spec, "n") for s in sorted(sums, key=str)})

    def _short(self, value: Expr, parameter: Parameter, suffix: str) -> Expr:
        known = next((s for s, meaning in self._in_steps.items() if meaning == value), None)
        if known is not None:
            return known
        assumptions = ASSUMPTIONS[
            Space.POSITIVE
            if self.facts.positive(value) and not value.is_integer
            else parameter.space
        ]
        if size(value) <= SHOWN_IN_PLACE:
            symbol = Symbol(self.fresh(f"_{_letter(parameter)}"), **assumptions)
            self._in_steps[symbol] = value
        else:
            names = (f"{_letter(parameter)}_{ending}" for ending in (suffix, "1", "2"))
            symbol = self.define(value, *names, **assumptions)
        if size(value) <= SHOWN_IN_RESULTS or value.is_number:
            self._in_results[symbol] = value
        if parameter.space is Space.PROBABILITY:
            self.facts = self.facts.given(compare(1, Gt, symbol))
        return symbol

    def abbreviate(self, value: Any, *names: str, **assumptions: bool) -> Any:
        """A name for use in steps, which results write out again."""
        symbol = self.define(value, *names, **assumptions)
        self._in_results[symbol] = value
        return symbol

    def shown(self, expression: Any) -> Any:
        """The expression as a step writes it."""
        while (filled := fill(expression, self._in_steps)) is not expression:
            expression = filled
        return expression

    def restored(self, expression: Any) -> Any:
        """The expression as a result writes it: in the model's own names."""
        while (filled := fill(expression, self._in_results)) is not expression:
            expression = filled
        return expression

    def prove(
        self,
        subject: Expr | None,
        start: Any,
        moves: Iterable[Move],
        conditions: Iterable[Any] = (),
    ) -> tuple[Proof, ...]:
        """The chain from `start`, without moves that change nothing on the page.

        There is none if no move is left, or if the conditions cannot hold.
        """
        needs = self.facts.remaining(map(self.shown, conditions))
        if needs is None or self.facts.remaining(map(self.restored, needs)) is None:
            return ()
        moves = list(moves)
        names = self._unshadowed({d.symbol for move in moves for d in move.where}, moves)

        def show(expression: Any) -> Any:
            return self.shown(fill(expression, names) if names else expression)

        steps, left = [], show(start)
        for move in moves:
            right = show(move.form)
            if _looks(right) != _looks(left):
                where = tuple(Definition(show(d.symbol), show(d.expression)) for d in move.where)
                steps.append(Step(left, right, move.rule, move.relation, needs, where))
                left = right
        return (Proof(tuple(steps), subject),) if steps else ()

    def _unshadowed(self, new: set[Any], moves: list[Move]) -> dict[Bound, Bound]:
        """Other names for those new variables that are spelt like one of the model's."""
        clashes = sorted({v.name for v in new if isinstance(v, Bound)} & self.taken)
        bound = {v for move in moves for v in move.form.atoms(Bound)} if clashes else set()
        used = self.taken | {variable.name for variable in bound}
        spare = (n for n in (*"uwzyrql", *(f"u_{j}" for j in range(len(used)))) if n not in used)
        names = dict(zip(clashes, spare, strict=False))
        return {v: Bound(names[v.name], **v.assumptions0) for v in bound if v.name in names}

    def quantity(self, key: str, subject: Expr, cases: Sequence[Case], of: str = "") -> Quantity:
        """The quantity whose cases these are. Without any, it has no closed form."""
        restored = [
            Case(
                tuple(map(self.restored, case.conditions)),
                None if case.value is None else tidy(self.restored(case.value)),
                case.absent,
            )
            for case in cases
        ]
        usual, *others = possible(restored, self.facts) or (Case(()),)
        return Quantity(
            key, subject, usual.value, usual.conditions, usual.absent, tuple(others), of
        )

    def law(self, subject: Expr, distribution: Distribution, brief: bool = False) -> Law:
        """With `brief`, long parameters keep their names, as they do in steps."""
        return Law(subject, self.restored_distribution(distribution, brief))

    def restored_distribution(
        self, distribution: Distribution, brief: bool = False
    ) -> Distribution:
        restore = self.shown if brief else self.restored
        return replace(
            distribution,
            kernel=restore(distribution.kernel),
            normaliser=restore(distribution.normaliser),
            support=distribution.support and tuple(map(restore, distribution.support)),
            parameters=tuple(map(restore, distribution.parameters)),
            components=tuple(
                (restore(weight), self.restored_distribution(part, brief))
                for weight, part in distribution.components
            ),
        )


def _looks(node: Any) -> Any:
    """The same for two expressions that differ only in how their parts are ordered and grouped."""
    if isinstance(node, Add | Plus):
        return "+", frozenset(Counter(map(_looks, node.args)).items())
    if isinstance(node, Integral | Sum):
        return node.limits, _looks(node.function)
    factors = list(_factors(node, 1))
    if factors == [(node, 1)]:
        return node
    return frozenset(Counter((_looks(base), exponent) for base, exponent in factors).items())


def _factors(node: Any, exponent: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(node, Mul | Times) and not node.is_Matrix:
        for factor in node.args:
            yield from _factors(factor, exponent)
    elif isinstance(node, Over):
        yield from _factors(node.args[0], exponent)
        yield from _factors(node.args[1], -exponent)
    elif isinstance(node, Pow | Power):
        yield node.args[0], node.args[1] * exponent
    elif isinstance(node, Rational):
        yield from ((S(n), side * exponent) for n, side in ((node.p, 1), (node.q, -1)) if n != 1)
    else:
        yield node, exponent


def _letter(parameter: Parameter) -> str:
    """A name of one letter, Latin or Greek."""
    names = (parameter.name, *parameter.aliases)
    letters = [name for name in names if len(name) == 1] + [n for n in names if n in greeks]
    return letters[0] if letters else parameter.name[0]


def worked(area: Area) -> list[Move]:
    """An area's moves, on to its simplified value."""
    assert area.value is not None
    moves, last = list(area.moves), area.moves[-1].form
    if _looks(last) == _looks(area.value):
        return [*moves[:-1], replace(moves[-1], form=area.value)]
    factors = powers(area.unsettled)
    special = sorted(
        (f for f in factors if f.has(*SPECIAL)),
        key=lambda f: (-factors[f].as_coeff_Add()[0], str(f)),
    )
    if not special or area.value.has(*SPECIAL) or area.unsettled.has(betainc, lowergamma):
        return [*moves, Move(Rule.SIMPLIFY, area.value)]
    betas = [f for f in special if f.has(beta)]
    if 0 < len(betas) <= 2 and all(isinstance(f, beta) and abs(factors[f]) == 1 for f in betas):
        rest = area.unsettled.xreplace(dict.fromkeys(betas, 1))
        moves.append(Move(Rule.BETA_GAMMA, times(rest, *(_gammas(f, factors[f]) for f in betas))))
    return [*moves, Move(Rule.RECURRENCE, area.value)]


def _gammas(function: Any, exponent: int) -> Expr:
    a, b = function.args
    parts = times(gamma(a), gamma(b)), gamma(a + b)
    return over(*(parts if exponent > 0 else reversed(parts)))

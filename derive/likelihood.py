"""The likelihood in terms of sufficient statistics, which are found by separating each factor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sympy import (
    Add,
    Expr,
    Ge,
    Gt,
    Indexed,
    Le,
    Lt,
    Mul,
    Product,
    S,
    Symbol,
    exp,
    log,
)

from .algebra import (
    LONGEST_NUMBER,
    distribute,
    factors_of,
    fill,
    merge,
    power,
    powers,
    size,
    terms_of,
)
from .calculus.integration import Move
from .calculus.polynomials import linear_in
from .calculus.spans import Span
from .derivation import Distribution, Model, Proof
from .errors import InputError
from .facts import NEGATIVE, POSITIVE, compare
from .language.expressions import rational
from .language.syntax import refuse
from .notation import Power, flatten, is_written, label, times
from .notebook import Notebook
from .sample import Sample
from .symbolic import pdf
from .vocabulary import Rule

MOST_ROWS_SHOWN = 8
MOST_ROWS_MULTIPLIED = 40


@dataclass(frozen=True)
class Bound:
    """The data rule out values of an unknown below a point, or with `upper`, above it."""

    unknown: Expr
    point: Expr
    upper: bool

    @property
    def condition(self) -> Any:
        closed = self.unknown.is_integer
        return compare(
            self.unknown, (Le if closed else Lt) if self.upper else Ge if closed else Gt, self.point
        )


@dataclass(frozen=True)
class Likelihood:
    """`function` of the unknowns, within `bounds`. A step writes it as `shown`."""

    observed: Expr
    function: Expr
    shown: Expr
    bounds: tuple[Bound, ...] = ()
    proofs: tuple[Proof, ...] = ()


def likelihood(model: Model, unknowns: Sequence[Expr], book: Notebook) -> Likelihood:
    line = model.observed
    assert line is not None
    try:
        if line.sample:
            return _of_sample(model, unknowns, book)
        variable: Any = line.distribution.variable
        cells = list(variable) if is_written(variable) else [variable]
        values = dict(zip(cells, map(rational, model.data.get(line.name, ())), strict=False))
        return of_one(
            line.distribution, values, unknowns, book, Symbol(line.name) if values else variable
        )
    except InputError as error:
        raise refuse(str(error), line.text) from None


def of_one(
    distribution: Distribution,
    values: dict[Any, Any],
    unknowns: Sequence[Expr],
    book: Notebook,
    observed: Expr,
) -> Likelihood:
    """The likelihood of one observation, with `values` for its variable and covariates."""
    shown, function = fill(pdf(distribution), values), fill(distribution.density, values)
    bounds = tuple(
        Bound(unknown, fill(point, values), upper)
        for unknown, point, upper in _limits(distribution, unknowns, book)
    )
    subject = label("density", observed, given=_named(unknowns))
    return Likelihood(
        observed,
        function,
        shown,
        bounds,
        _proved(subject, shown, Move(Rule.DENSITY, function), bounds, book),
    )


def _proved(
    subject: Expr, start: Expr, move: Move, bounds: Sequence[Bound], book: Notebook
) -> tuple[Proof, ...]:
    return book.prove(subject, start, [move], (bound.condition for bound in bounds))


def _named(unknowns: Sequence[Expr]) -> tuple[Expr, ...]:
    """The unknowns, with a vector's components under its one name."""
    return tuple(
        dict.fromkeys(
            u if "[" not in str(u) else Symbol(str(u).partition("[")[0]) for u in unknowns
        )
    )


def _limits(
    distribution: Distribution, unknowns: Sequence[Expr], book: Notebook
) -> list[tuple[Expr, Expr, bool]]:
    """Where the support depends on an unknown, the bound that one observation puts on it."""
    limits = []
    for high, end in enumerate(distribution.support or ()):
        parts = end.args if end.func.__name__ == ("Min" if high else "Max") else (end,)
        for part in parts:
            if moving := [unknown for unknown in unknowns if part.has(unknown)]:
                line = linear_in(part, moving[-1])
                signs = line and book.facts.signs(line[1])
                if not line or signs not in (POSITIVE, NEGATIVE):
                    raise InputError(
                        "the ends of the observed range must be linear in the unknowns"
                    )
                point = (distribution.variable - line[0]) / line[1]
                limits.append((moving[-1], point, bool(high) == (signs == NEGATIVE)))
    return limits


def _of_sample(model: Model, unknowns: Sequence[Expr], book: Notebook) -> Likelihood:
    assert model.observed is not None
    distribution, sample = model.observed.distribution, Sample(model, book)
    if sample.observed:
        book.note(*(c for c in Span.of(distribution).conditions if not c.has(*unknowns)))
    function = _Separation(sample, unknowns).product(flatten(distribution.density))
    bounds = []
    for unknown, point, upper in _limits(distribution, unknowns, book):
        fixed, moving = distribute(point).as_independent(sample.index, as_Add=True)
        scale, term = moving.as_independent(sample.index, as_Add=False)
        largest = upper == (book.facts.signs(scale) == NEGATIVE)
        bounds.append(Bound(unknown, fixed + scale * sample.extreme(term, largest), upper))
    observed = Symbol(model.observed.name)
    subject = label("density", observed, given=_named(unknowns))
    if rows := sample.rows(MOST_ROWS_SHOWN):
        factors = [(fill(pdf(distribution), row), count) for row, count in rows]
        start = times(
            *(factor if count == 1 else Power(factor, count) for factor, count in factors)
        )
        named = function.has(*(s for d, s in book.definitions.items() if d.has(Indexed)))
        proofs = (
            ()
            if named
            else _proved(subject, start, Move(Rule.INDEPENDENCE, function), bounds, book)
        )
    elif sample.observed:
        proofs = ()
    else:
        moves = [
            Move(Rule.DENSITY, sample.over(Product, distribution.density)),
            Move(Rule.INDEPENDENCE, function),
        ]
        inside = [c for c in Span.of(distribution).conditions if c.has(*unknowns)]
        proofs = book.prove(subject, sample.over(Product, pdf(distribution)), moves, inside)
    return Likelihood(observed, function, function, tuple(bounds), proofs)


class _Separation:
    """Multiplies a density over the sample, keeping data and unknowns in separate factors."""

    def __init__(self, sample: Sample, unknowns: Sequence[Expr]) -> None:
        self.sample, self.unknowns, self.book = sample, unknowns, sample.book

    def product(self, density: Expr) -> Expr:
        sample, varies = self.sample, self.sample.varies
        factors, plain, tangled = [], [], []
        raised: dict[Expr, Expr] = defaultdict(lambda: S.One)
        for base, exponent in self._powers(density):
            if not (base.has(*self.unknowns) or base is S.Exp1):
                fixed, moving = exponent.as_independent(*self.unknowns, as_Add=True)
                plain.append(power(base, fixed))
                for term in terms_of(moving) if moving else ():
                    scale, part = term.as_independent(*self.unknowns, as_Add=False)
                    if varies(part):
                        tangled.append(base**term)
                    else:
                        raised[part] *= base**scale
            elif not varies(base) and (total := self._total(exponent)) is not None:
                if base is not S.Exp1 and -1 not in self.book.facts.signs(exponent):
                    self.book.note(*self.book.facts.remaining([compare(total, Ge)]) or ())
                factors.append(power(base, total, LONGEST_NUMBER))
            else:
                tangled.append(base**exponent)
        for part, base in raised.items():
            if not varies(base):
                factors.append(base ** (sample.size * part))
            elif self.book.facts.signs(log(base)) == NEGATIVE:
                factors.append(exp(-part * sample.total(log(1 / base))))
            else:
                factors.append(exp(part * sample.total(log(base))))
        fixed, moving = Mul(*plain).as_independent(sample.index, as_Add=False)
        factors += [sample.product(part) for part in (*factors_of(fixed), moving)]
        return merge(Mul(*factors), LONGEST_NUMBER) * self._tangled(Mul(*tangled))

    def _powers(self, density: Expr) -> list[tuple[Expr, Expr]]:
        """As `algebra.powers`, also parting a positive factor from the data beside it."""
        pairs = []
        for base, exponent in powers(density).items():
            fixed, moving = base.as_independent(self.sample.index, as_Add=False)
            parts = (fixed, moving) if self.book.facts.positive(fixed) else (base,)
            pairs += [(part, exponent) for part in parts if part != 1]
        return pairs

    def _tangled(self, factor: Expr) -> Expr:
        """The product of a factor in which data and unknowns cannot be parted."""
        if rows := self.sample.rows(MOST_ROWS_MULTIPLIED):
            return Mul(*(power(fill(factor, row), S(count)) for row, count in rows))
        return S.One if factor == 1 else self.sample.over(Product, factor)

    def _total(self, term: Any) -> Expr | None:
        """The sum over the sample, if statistics that are free of the unknowns can give it."""
        sample = self.sample
        if term.is_Add:
            parts = [self._total(part) for part in term.args]
            return None if None in parts else Add(*filter(None, parts))
        scale, moving = term.as_independent(sample.index, as_Add=False)
        if moving.is_Add:
            total = self._total(moving)
        elif not moving.has(*self.unknowns):
            square = moving.is_Pow and moving.exp == 2
            total = sample.total(moving, *(("S", "Q") if square else ()))
        else:
            total = self._square(moving)
            opened = _opened(moving) if total is None else moving
            total = total if opened == moving else self._total(opened)
        return None if total is None else distribute(scale * total)

    def _square(self, term: Any) -> Expr | None:
        """Σ w (u - m z)² = Σ w (u - c z)² + (m - c)² Σ w z², where c fits the data best."""
        sample = self.sample
        weight, square = term.as_independent(*self.unknowns, as_Add=False)
        if not (square.is_Pow and square.exp == 2 and square.base.is_Add):
            return None
        u, moving = square.base.as_independent(*self.unknowns, as_Add=True)
        parts = [part.as_independent(sample.index, as_Add=False) for part in terms_of(moving)]
        m, z = -Add(*(scale for scale, _ in parts)), parts[0][1]
        if any(other != z for _, other in parts) or z.has(*self.unknowns):
            return None
        if m.could_extract_minus_sign():
            u, m = -u, -m
        spread = sample.total(weight * z**2, "Q", "W")
        if spread == 0:
            return sample.total(weight * u**2, "S")
        centre = sample.mean(u / z, weight * z**2, spread)
        return sample.total(weight * (u - centre * z) ** 2, "S", "R") + spread * (m - centre) ** 2


def _opened(term: Any) -> Expr:
    """The term with its products and small powers multiplied out, and `exp(a + b)` split."""
    small = size(term) <= 40 and all(
        not f.is_Pow or not f.exp.is_Rational or abs(f.exp) <= 4 for f in factors_of(term)
    )
    return distribute(Mul(*(f.expand(deep=False) for f in factors_of(term)))) if small else term

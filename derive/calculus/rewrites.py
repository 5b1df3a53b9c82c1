"""Ways to turn an integral or a sum that fits no family into ones that may."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import factorial as whole_factorial
from typing import Any

from sympy import Add, Expr, Mul, S, Symbol, exp, log

from ..algebra import distribute, factorise, factors_of, fill, size, terms_of
from ..derivation import Definition
from ..facts import NEGATIVE, POSITIVE, Facts
from ..notation import Bound
from ..vocabulary import Rule
from .kernels import Kernel, as_square
from .polynomials import coefficients, linear_in
from .spans import Span

HIGHEST_MOMENT = 6
_LETTERS = "uwzyrq"


@dataclass(frozen=True)
class Rewrite:
    """The kernel's total is the sum of the totals of `parts`, each a function over a span."""

    rule: Rule
    parts: tuple[tuple[Expr, Span], ...]
    where: tuple[Definition, ...] = ()


def rewrites(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    """The rewrites that apply, most promising first."""
    if kernel.span.discrete:
        yield from _falling(kernel, facts)
        return
    for method in (_centre, _symmetry, _terms, _change_of_variable, _rescale):
        yield from method(kernel, facts)


def fresh(kernel: Kernel, letters: str, **assumptions: bool) -> Symbol:
    """A new variable whose name the kernel does not use."""
    span = kernel.span
    parts = (kernel.constant, kernel.shape, span.low, span.high, span.symbol)
    taken = {str(symbol) for part in parts for symbol in part.free_symbols}
    names = (letter + suffix for suffix in ("", "_1", "_2", "_3") for letter in letters)
    return Bound(next(name for name in names if name not in taken), **assumptions)


def centre_of(kernel: Kernel) -> Expr | None:
    """The point that a square, a distance or a quadratic in the kernel is symmetric about."""
    x = kernel.span.symbol
    for term, _ in kernel.terms:
        if (square := as_square(term, x)) and square[0] == x:
            return square[1]
        if (
            len(term.args) == 1
            and term.func(-x) == term.func(x)
            and (line := linear_in(term.args[0], x))
        ):
            return -line[0] / line[1]
    for base, exponent in kernel.powers:
        if (found := coefficients(base, x)) and len(found) == 3 and not _is_moment(exponent):
            return factorise(-found[1] / (2 * found[2]))
    return None


def _is_moment(exponent: Expr) -> bool:
    return bool(exponent.is_Integer and 0 < exponent <= HIGHEST_MOMENT)


def _moved(kernel: Kernel, new: Span, old: Expr, jacobian: Expr, meaning: Expr) -> Rewrite:
    """The rewrite by a substitution: the variable is `old`, and the new one is `meaning`."""
    function = fill(kernel.shape, {kernel.span.symbol: old}) * jacobian
    return Rewrite(Rule.SUBSTITUTE, ((function, new),), (Definition(new.symbol, meaning),))


def _centre(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    span, centre = kernel.span, centre_of(kernel)
    if centre is not None and centre != 0:
        low, high = span.low - centre, span.high - centre
        u = fresh(kernel, _LETTERS, real=True)
        yield _moved(kernel, Span(u, low, high), u + centre, S.One, span.symbol - centre)


def _symmetry(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    """Over a range that is symmetric about zero, a polynomial times an even function."""
    span, x = kernel.span, kernel.span.symbol
    if span.low != -span.high:
        return
    factors = factors_of(kernel.shape)
    evens = [f for f in factors if f.xreplace({x: -x}) == f and not coefficients(f, x)]
    even, polynomial = Mul(*evens), coefficients(Mul(*(f for f in factors if f not in evens)), x)
    if polynomial is None or even == 1:
        return
    u = type(x)(x.name, positive=True)
    half = Span(u, S.Zero, span.high)
    kept = Add(*(c * x**j for j, c in enumerate(polynomial) if j % 2 == 0))
    # An odd power adds nothing, but its integral must exist.
    odd = [
        (u**j * even.xreplace({x: u}), half) for j, c in enumerate(polynomial) if j % 2 and c != 0
    ][-1:]
    doubled = 2 * fill(kept * even, {x: u})
    main = (kept * even, span) if odd and not kept.has(x) else (doubled, half)
    yield Rewrite(Rule.SYMMETRY, (main, *odd))


def _terms(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    """Multiply out a factor that is a small power of a sum, or a logarithm of a product."""
    x = kernel.span.symbol
    for base, exponent in sorted(kernel.powers, key=lambda pair: -size(pair[0])):
        opened: Any = _open_logarithm(base, x) if isinstance(base, log) else base
        if _is_moment(exponent) and opened.is_Add and len(opened.args) ** exponent <= 64:
            rest = replace(kernel, powers=tuple(p for p in kernel.powers if p[0] != base)).shape
            terms = terms_of(
                distribute(Mul(*[opened] * exponent, evaluate=False)) if exponent > 1 else opened
            )
            yield Rewrite(Rule.LINEARITY, tuple((term * rest, kernel.span) for term in terms))
            return


def _open_logarithm(node: Any, x: Expr) -> Expr:
    powers = (factor.as_base_exp() for factor in factors_of(node.args[0]))
    return Add(*(exponent * log(base) for base, exponent in powers))


def _change_of_variable(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    """Take as the new variable the power, logarithm or exponential that the kernel is built on."""
    span, x = kernel.span, kernel.span.symbol
    inner = [term for term, _ in kernel.terms]
    inner += [term for base, _ in kernel.powers if base.is_Add for term in base.args]
    inner = [term.as_independent(x, as_Add=False)[1] for term in inner if term.has(x)]
    inner = [square[0] if (square := as_square(t, x)) and square[0] != x else t for t in inner]
    for term in dict.fromkeys(inner):
        if term == x or not (found := _inverse(term, span, facts)):
            continue
        invert, rising = found
        u = fresh(
            kernel,
            _LETTERS[1:],
            **({"real": True} if isinstance(term, log) else {"positive": True}),
        )
        ends = [
            _at_end(term, x, end, high, rising) for high, end in enumerate((span.low, span.high))
        ]
        low, high = ends if rising else ends[::-1]
        old = distribute(invert(u))
        jacobian = old.diff(u) * (1 if rising else -1)
        yield _moved(kernel, Span(u, low, high), old, jacobian, term)


def _inverse(term: Any, span: Span, facts: Facts) -> tuple[Callable[[Expr], Expr], bool] | None:
    """The inverse of a monotone function of the variable, and whether it is rising."""
    x = span.symbol
    if term.func is exp and (line := linear_in(term.args[0], x)):
        signs = facts.signs(line[1])
        if signs in (POSITIVE, NEGATIVE):
            return lambda u: (log(u) - line[0]) / line[1], signs == POSITIVE
    if not facts.at_most(S.Zero, span.low):
        return None
    if term == log(x):
        return exp, True
    if term.is_Pow and term.base == x and facts.signs(term.exp) in (POSITIVE, NEGATIVE):
        return lambda u: u ** (1 / term.exp), facts.positive(term.exp)
    return None


def _at_end(term: Any, x: Expr, end: Expr, high: int, rising: bool) -> Expr:
    if end.is_infinite or (end == 0 and not isinstance(term, exp)):
        return (
            S.Infinity if bool(high) == rising else -S.Infinity if isinstance(term, log) else S.Zero
        )
    return fill(term, {x: end})


def _rescale(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    """Move the range to 0..1 or 0..oo, where the families live."""
    span, x = kernel.span, kernel.span.symbol
    roots = [-line[0] / line[1] for base, _ in kernel.powers if (line := linear_in(base, x))]
    u = fresh(kernel, _LETTERS, positive=True)
    if span.low.is_infinite:
        if not span.high.is_infinite:
            yield _moved(kernel, Span(u, S.Zero, S.Infinity), span.high - u, S.One, span.high - x)
    elif span.high.is_infinite:
        if span.low != 0 and span.low in roots:
            yield _moved(kernel, Span(u, S.Zero, S.Infinity), u + span.low, S.One, x - span.low)
    elif len(roots) == 2 and not kernel.terms and set(roots) != {0, 1}:
        low, high = roots if facts.at_most(*roots) else roots[::-1]
        if facts.at_most(low, span.low) and facts.at_most(span.high, high):
            width = high - low
            start, stop = (factorise((end - low) / width) for end in (span.low, span.high))
            yield _moved(kernel, Span(u, start, stop), low + width * u, width, (x - low) / width)


def _falling(kernel: Kernel, facts: Facts) -> Iterator[Rewrite]:
    """Write a polynomial with x, x(x-1), ..., each of which cancels against x! after a shift."""
    span, x = kernel.span, kernel.span.symbol
    moments = [(b, e) for b, e in kernel.powers if _is_moment(e) and coefficients(b, x)]
    polynomial = Mul(*(base**exponent for base, exponent in moments))
    found = coefficients(polynomial, x)
    rest = replace(kernel, powers=tuple(p for p in kernel.powers if p not in moments))
    j = fresh(kernel, "jlr", integer=True, nonnegative=True)
    if not found or span.low != 0:
        if span.low != 0 and not span.low.is_infinite:
            moved = Span(j, S.Zero, span.high - span.low, discrete=True)
            function = fill(kernel.shape, {x: j + span.low})
            yield Rewrite(Rule.SHIFT, ((function, moved),), (Definition(j, x - span.low),))
        return
    values = [fill(polynomial, {x: point}) for point in range(len(found))]
    weights = []
    for order in range(len(found)):
        weights.append(factorise(values[0] / whole_factorial(order)))
        values = [after - before for before, after in pairwise(values)]
    orders = [order for order, weight in enumerate(weights) if weight != 0]
    falling = [Mul(*(x - step for step in range(order))) for order in orders]
    if len(orders) > 1:
        parts = tuple(
            (weights[r] * f * rest.shape, span) for r, f in zip(orders, falling, strict=True)
        )
        yield Rewrite(Rule.LINEARITY, parts)
    elif order := orders[0]:
        gammas = list(rest.gammas)
        if (x + 1, -1) in gammas:
            gammas.remove((x + 1, -1))
        else:
            gammas.append((x + 1, 1))
        shape = replace(rest, gammas=(*gammas, (x - order + 1, -1))).shape
        moved = Span(j, S.Zero, span.high - order, discrete=True)
        function = weights[order] * fill(shape, {x: j + order})
        yield Rewrite(Rule.SHIFT, ((function, moved),), (Definition(j, x - order),))

"""Where a function is highest: from the sign of its log-derivative, ends of the range included."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sympy import Abs, Add, Dummy, Eq, Expr, Ge, Gt, Le, Lt, Mul, Pow, S, exp, floor, log, sqrt

from ..algebra import distribute, factorise, factors_of, fill, power, settle, terms_of, tidy
from ..derivation import Case
from ..facts import NEGATIVE, POSITIVE, Facts, compare
from ..vocabulary import Absence
from .integration import MOST_BASES
from .kernels import Kernel, collect
from .polynomials import coefficients, linear_in
from .spans import Span
from .tails import order_at

LONGEST_SEARCH = 200


@dataclass(frozen=True)
class Peak:
    """The `cases` that are possible, the usual one first; none if the maximum was not found.

    `logarithm` is that of the function without its constant, and `slope` its derivative, where the
    function is smooth.
    """

    cases: tuple[Case, ...] = ()
    logarithm: Expr | None = None
    slope: Expr | None = None


@lru_cache(maxsize=256)
def maximise(function: Expr, span: Span, facts: Facts) -> Peak:
    facts = facts.without(span.symbol)
    kernel = collect(function, span, facts).squared()
    if span.discrete:
        return Peak(_discrete(kernel, facts))
    x, logarithm = span.symbol, kernel.logarithm
    if kernel.gammas or any(not isinstance(b, exp | Add) and b != x for b, _ in kernel.powers):
        return Peak()
    if len(kernel.powers) > MOST_BASES + 1:
        return Peak()
    if logarithm.has(Abs):
        return Peak(_kink(kernel, facts))
    slope = derivative(logarithm, x)
    inside = facts.given(*span.conditions)
    # Multiplied out, a base such as 1 + (x - m)^2 would no longer show that it is positive.
    curved = [
        b for b, _ in kernel.powers if b.is_Add and not linear_in(b, x) and inside.positive(b)
    ]
    names = {base: Dummy(positive=True) for base in curved}
    numerator = _signed(factorise(slope.xreplace(names)), x, inside)
    if numerator.has(*names.values()):
        back = numerator.xreplace({name: base for base, name in names.items()})
        numerator = _signed(factorise(back), x, inside)
    cases = _crossing(numerator, kernel, facts)
    return Peak(possible(cases, facts), logarithm, slope)


def derivative(total: Expr, x: Expr) -> Expr:
    """Term by term, keeping each term's coefficient whole: `(a - 1)/x - (b - 1)/(1 - x)`."""
    slopes = []
    for term in terms_of(total):
        factors = factors_of(term)
        moving = Mul(*(factor for factor in factors if factor.has(x)))
        slope = moving.diff(x)
        parts = slope.as_content_primitive() if slope.is_Add else (slope,)
        slopes.append(Mul(*(factor for factor in factors if not factor.has(x)), *parts))
    return Add(*slopes)


def possible(cases: list[Case] | tuple[Case, ...], facts: Facts) -> tuple[Case, ...]:
    """The cases whose conditions can hold, with what is known already left out of them."""
    decided = ((facts.remaining(case.conditions), case) for case in cases)
    kept = [Case(left, case.value, case.absent) for left, case in decided if left is not None]
    return tuple([case for case in kept if not case.conditions][:1] or dict.fromkeys(kept))


def _signed(slope: Expr, x: Expr, facts: Facts) -> Expr:
    """The slope without those factors in `x` whose sign is the same all over the range."""
    kept = []
    for factor in factors_of(slope):
        signs = facts.signs(factor) - ({0} if factor.has(x) else set())
        kept.append(S.One if signs == POSITIVE else S.NegativeOne if signs == NEGATIVE else factor)
    return Mul(*kept)


def _crossing(numerator: Expr, kernel: Kernel, facts: Facts) -> list[Case]:
    """The cases for a slope that is a line or a parabola in a rising function of the variable."""
    span, u = kernel.span, Dummy(real=True)
    straight = _straighten(numerator, span, u, facts)
    if straight is None:
        return []
    found, low, high, back = straight
    left, right = _at(found, low), _at(found, high)
    if len(found) == 3:
        c, b, a = found
        root = tidy((-b - sqrt(tidy(distribute(b**2 - 4 * a * c)))) / (2 * a))
        crosses = facts.positive(left) and facts.positive(-right)
        return [Case((), back(root))] if crosses else []

    def end(point: Expr, *conditions: tuple[Expr, Any]) -> Case:
        needs = tuple(compare(value, relation) for value, relation in conditions)
        return Case(needs, absent=Absence.UNATTAINED) if point.is_infinite else Case(needs, point)

    cases = [
        end(span.low, (left, Le), (right, Lt)),
        end(span.high, (left, Gt), (right, Ge)),
        end(span.low, (left, Lt), (right, Eq)),
        end(span.high, (left, Eq), (right, Gt)),
        Case((compare(left, Eq), compare(right, Eq)), absent=Absence.FLAT),
    ]
    if len(found) == 2:
        cases.insert(
            0, Case((compare(left, Gt), compare(right, Lt)), back(factorise(-found[0] / found[1])))
        )
        valley = (compare(left, Lt), compare(right, Gt))
        if (conditions := facts.remaining(valley)) is not None:
            higher = _higher_end(kernel, facts.given(*conditions))
            cases.append(Case(valley, *higher))
    return cases


def _straighten(numerator: Expr, span: Span, u: Dummy, facts: Facts) -> Any:
    """The numerator's coefficients in u, the range of u, and the way back to the variable."""
    x = span.symbol
    found = coefficients(numerator, x)
    if found and len(found) <= 3 and not (len(found) == 3 and found[1] == 0 and not span.low):
        return found, span.low, span.high, lambda root: root
    nodes: list[Any] = sorted(numerator.atoms(Pow, log, exp), key=str)
    for node in nodes:
        straight = numerator.xreplace({node: u})
        if node.func is exp and facts.positive(-node.args[0].diff(x)):
            straight, node = (
                distribute(fill(numerator, {node: 1 / u}) * u),
                power(node, S.NegativeOne),
            )
        found = coefficients(straight, u) if node.has(x) else None
        if not found or len(found) != 2 or any(c.has(x) for c in found):
            continue
        if node == log(x):
            low = log(span.low) if span.low else S.NegativeInfinity
            return found, low, log(span.high), exp
        if (
            node.is_Pow
            and node.base == x
            and facts.positive(node.exp)
            and facts.at_most(S.Zero, span.low)
        ):
            low, high = (e if e in (0, S.Infinity) else e**node.exp for e in (span.low, span.high))
            return found, low, high, lambda root, k=node.exp: settle(power(root, 1 / k))
        line = node.func is exp and linear_in(node.args[0], x)
        if line and facts.positive(line[1]):
            low, high = (
                exp(e if e.is_infinite else line[0] + line[1] * e) for e in (span.low, span.high)
            )
            return (
                found,
                low,
                high,
                lambda root, a=line[0], b=line[1]: tidy((log(root).expand() - a) / b),
            )
    return None


def _at(found: tuple[Expr, ...], point: Expr) -> Expr:
    """The polynomial at a point, or at infinity something of the same sign."""
    if point.is_infinite:
        return found[-1] * (-1 if point is S.NegativeInfinity and len(found) % 2 == 0 else 1)
    return tidy(distribute(Add(*(c * point**j for j, c in enumerate(found)))))


def _higher_end(kernel: Kernel, facts: Facts) -> tuple[Expr | None, Absence | None]:
    """Which end of a valley is higher."""
    span, heights = kernel.span, []
    for high, point in enumerate((span.low, span.high)):
        order = order_at(kernel.shape, span, bool(high), facts)
        if order is not None and facts.signs(order) == NEGATIVE:
            heights.append(S.Infinity)
        elif order == 0 and not point.is_infinite:
            heights.append(fill(kernel.shape, {span.symbol: point}))
        else:
            return None, None
    if heights[0] == heights[1]:
        return None, Absence.BOTH_ENDS
    signs = facts.signs(heights[1] - heights[0])
    point = span.high if signs == POSITIVE else span.low if signs == NEGATIVE else None
    return (None, Absence.UNATTAINED) if point is not None and point.is_infinite else (point, None)


def _kink(kernel: Kernel, facts: Facts) -> tuple[Case, ...]:
    """exp(-c |x - m|) is highest at m, or at the nearer end."""
    span = kernel.span
    if kernel.powers or len(kernel.terms) != 1:
        return ()
    term, coefficient = kernel.terms[0]
    line = term.func is Abs and linear_in(term.args[0], span.symbol)
    if not line or not facts.positive(-coefficient):
        return ()
    return (Case((), facts.smaller(facts.larger(-line[0] / line[1], span.low), span.high)),)


def _discrete(kernel: Kernel, facts: Facts) -> tuple[Case, ...]:
    """The terms rise while the ratio of each to the one before exceeds 1."""
    span, x, shape = kernel.span, kernel.span.symbol, kernel.shape
    if shape == 1:
        return (Case((), span.low) if span.low == span.high else Case((), absent=Absence.FLAT),)
    if any(base.is_Pow and base.base == 0 for base, _ in kernel.powers):
        return _search(kernel)
    inside = facts.given(compare(span.low, Lt, x), compare(x, Le, span.high))
    gain = _signed(factorise(settle(shape / fill(shape, {x: x - 1})) - 1), x, inside)
    if not gain.has(x) and gain.is_number:
        if gain == 0 or (gain > 0 and span.high.is_infinite):
            return (Case((), absent=Absence.UNATTAINED if gain else Absence.FLAT),)
        return (Case((), span.high if gain > 0 else span.low),)
    line = linear_in(gain, x)
    if line and facts.positive(-line[1]):
        root = factorise(-line[0] / line[1])
        tie = root.is_integer and facts.positive(root - span.low) and facts.at_most(root, span.high)
        cases = [
            Case((compare(root, Gt, span.low), compare(root, Lt, span.high + 1)), floor(root)),
            Case((compare(root, Le, span.low),), span.low),
            Case((compare(root, Ge, span.high + 1),), span.high),
        ]
        return (Case((), absent=Absence.TIED),) if tie else possible(cases, facts)
    return _search(kernel)


def _search(kernel: Kernel) -> tuple[Case, ...]:
    span, count = kernel.span, kernel.span.high - kernel.span.low
    if not count.is_Integer or count > LONGEST_SEARCH or kernel.shape.free_symbols != {span.symbol}:
        return ()
    points = [span.low + step for step in range(count + 1)]
    heights = [settle(fill(kernel.shape, {span.symbol: point})) for point in points]
    if not all(height.is_Rational for height in heights):
        return ()
    top = [point for point, height in zip(points, heights, strict=True) if height == max(heights)]
    return (Case((), top[0]) if len(top) == 1 else Case((), absent=Absence.TIED),)

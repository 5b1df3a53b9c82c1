"""Substitution and simplification that stay small, fast and close to a textbook's forms.

`sympy.simplify` is slow and its output unpredictable, and plain substitution multiplies out
factorials and powers of any size. These functions do the few things that a derivation needs.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import comb, prod
from typing import Any

import sympy
from sympy import Add, Expr, Mul, Pow, Rational, S, exp, fraction, log
from sympy.core.relational import Relational

from .notation import Power, beta, betainc, binomial, factorial, flatten, gamma, lowergamma

LONGEST_NUMBER = 200
"""Bits of numerator or denominator beyond which a result reads better unevaluated."""
LARGEST_WORKING_NUMBER = 8000
"""Bits beyond which a power is not multiplied out even to see what cancels."""
LARGEST_FACTORIAL = 600
LONGEST_RECURRENCE = 12
LARGEST_FACTORISATION = 400
"""Terms, once multiplied out, beyond which an expression is not factorised: that takes minutes."""

SPECIAL = (gamma, beta, binomial, factorial)


def terms_of(total: Any) -> tuple[Any, ...]:
    return Add.make_args(total)


def factors_of(product: Any) -> tuple[Any, ...]:
    return Mul.make_args(product)


def bits(expression: Expr) -> int:
    """The size of the longest number in the expression."""
    sizes = (max(abs(r.p), r.q).bit_length() for r in expression.atoms(Rational))
    return max(sizes, default=0)


def size(expression: Any) -> int:
    """The number of leaves, as a measure of how long the expression is to read."""
    if expression.is_Rational:
        return 1 if expression.q == 1 else 2
    return sum(map(size, expression.args)) if expression.args else 1


def power(base: Any, exponent: Any, limit: int = LARGEST_WORKING_NUMBER) -> Any:
    """`base ** exponent`, held back where that would multiply out a very long number."""
    if not exponent.is_Rational or abs(exponent) == 1 or base.is_Matrix:
        return base**exponent
    if isinstance(base, Power):
        return power(base.args[0], base.args[1] * exponent, limit)
    number, rest = base.as_independent(*base.free_symbols, as_Add=False)
    if number.is_negative:
        number, rest = -number, -rest
    if number in (0, 1) or isinstance(number, (exp, *SPECIAL)):
        return base**exponent
    # A root makes SymPy factorise the number, which is slow long before it is large.
    work = bits(number) * (abs(exponent) if exponent.is_Integer else max(abs(exponent.p), 40))
    if work <= limit or (exponent.q == 2 and abs(exponent) < 1 and bits(number) < LONGEST_NUMBER):
        return base**exponent
    return Power(number, exponent) * rest**exponent


def fill(expression: Any, values: Mapping[Any, Any]) -> Any:
    """Substitute, keeping a number raised to what was a symbol as it is: (9/2)^12."""
    if expression in values:
        return sympy.S(values[expression])
    if not expression.args:
        return expression
    if expression.is_Piecewise:
        return expression.xreplace(values)
    arguments = [fill(argument, values) for argument in expression.args]
    if all(new is old for new, old in zip(arguments, expression.args, strict=True)):
        return expression
    if isinstance(expression, Pow):
        held = not expression.exp.is_number and arguments[1].is_Integer
        return power(*arguments, limit=0 if held else LARGEST_WORKING_NUMBER)
    if isinstance(expression, Relational):
        return expression.func(*arguments, evaluate=False)
    return expression.func(*arguments)


def unlog(logarithm: Expr) -> Expr:
    """The exponential of a sum, with `exp(c log b)` written as `b^c`."""
    factors, rest = [], []
    for term in terms_of(logarithm):
        logs = [factor for factor in factors_of(term) if isinstance(factor, log)]
        if len(logs) == 1:
            factors.append(power(logs[0].args[0], term / logs[0]))
        else:
            rest.append(term)
    return Mul(*factors) * exp(Add(*rest))


def distribute(expression: Any) -> Expr:
    """Multiply out products of sums, leaving powers and the arguments of functions alone."""
    if expression.is_Add:
        return Add(*map(distribute, expression.args))
    if not expression.is_Mul or not any(factor.is_Add for factor in expression.args):
        return expression
    terms = [S.One]
    for factor in expression.args:
        terms = [a * b for a in terms for b in terms_of(distribute(factor))]
    return Add(*terms)


def powers(product: Expr) -> dict[Any, Any]:
    """The exponent of each base in a product. That of e gathers the exponentials."""
    found: dict[Expr, Expr] = defaultdict(lambda: S.Zero)

    def add(factor: Any, exponent: Any) -> None:
        if factor.is_Mul and (
            exponent.is_Integer or sum(not f.is_positive for f in factor.args) <= 1
        ):
            for part in factor.args:
                add(part, exponent)
        elif isinstance(factor, exp):
            found[S.Exp1] += distribute(factor.args[0] * exponent)
        elif isinstance(factor, Pow | Power) and (
            exponent.is_Integer or not factor.args[1].is_even or factor.args[0].is_positive
        ):
            add(factor.args[0], distribute(factor.args[1] * exponent))
        elif isinstance(factor, Rational) and factor.p == 1 and exponent != 1:
            found[sympy.Integer(factor.q)] -= exponent
        else:
            found[factor] += exponent

    add(product, S.One)
    return found


def merge(product: Expr, limit: int = LARGEST_WORKING_NUMBER) -> Expr:
    """The product with each base once: `b^a b^(1-a)` is `b`."""
    factors = []
    for base, exponent in powers(product).items():
        # The 2 of 2^(1 - n/2) cancels against a coefficient.
        whole = exponent.as_coeff_Add()[0] // 1 if base == 2 and exponent.is_Add else S.Zero
        factors += [power(base, whole, limit), power(base, exponent - whole, limit)]
    return Mul(*factors)


def as_gammas(function: Any) -> list[tuple[Expr, int]]:
    """The arguments of the Gamma functions that make up a special function, with their powers."""
    match function, function.args:
        case beta(), (a, b):
            return [(a, 1), (b, 1), (a + b, -1)]
        case binomial(), (n, k):
            return [(n + 1, 1), (k + 1, -1), (n - k + 1, -1)]
        case factorial(), (n,):
            return [(n + 1, 1)]
    return [(function.args[0], 1)]


def _recur(product: Expr) -> Expr:
    """Cancel Gamma functions whose arguments differ by a small integer."""
    rest: list[Expr] = []
    groups: dict[Expr, Any] = defaultdict(lambda: defaultdict(int))
    for base, exponent in powers(product).items():
        if isinstance(base, SPECIAL) and exponent.is_Integer:
            for argument, sign in as_gammas(base):
                number, symbolic = argument.as_coeff_Add()
                groups[symbolic + number % 1][number // 1] += sign * exponent
        else:
            rest.append(power(base, exponent))
    for stem, shifts in groups.items():
        start = None
        for shift in sorted(shift for shift, exponent in shifts.items() if exponent):
            if start is None or shift - start > LONGEST_RECURRENCE:
                start = shift
            rising = Mul(*(stem + j for j in range(start, shift)))
            rest += [power(rising, shifts[shift]), gamma(stem + start) ** shifts[shift]]
    return Mul(*rest)


def _evaluate(node: Any) -> Expr:
    """A special function of small numbers, worked out."""
    first = node.args[0]
    if node.func is betainc:
        a, b, _, x = node.args
        if a.is_Integer and b.is_Integer and x.is_Rational and a + b < LARGEST_FACTORIAL:
            return Add(*((-1) ** j * comb(b - 1, j) * x ** (a + j) / (a + j) for j in range(b)))
        return beta(a, b) if x == 1 else S.Zero if x == 0 else node
    if isinstance(node, lowergamma):
        return node.doit() if first.is_Rational and first.q <= 2 and first <= 4 else node
    return (
        sympy.gamma(first)
        if first.is_Rational and first.q <= 2 and 0 < first < LARGEST_FACTORIAL
        else node
    )


def _work_out(expression: Expr) -> Expr:
    nodes = expression.atoms(gamma, betainc, lowergamma)
    values = {node: value for node in nodes if (value := _evaluate(node)) != node}
    return fill(expression, values)


def _specials(expression: Expr) -> int:
    return sum(len(as_gammas(node)) for node in expression.atoms(*SPECIAL))


@lru_cache(maxsize=4096)
def settle(expression: Expr) -> Expr:
    """Cancel powers and Gamma functions, and work out numbers whose value is short to write."""
    expression = flatten(expression)
    if expression.is_Add:
        return Add(*map(settle, expression.args))
    if expression.is_Atom:
        return expression
    inner = {
        base: settle(base)
        for base in powers(expression)
        if base.is_Add and base.has(*SPECIAL, Power, betainc, lowergamma)
    }
    expression = fill(expression, inner)
    if expression.is_Mul and any(f.is_Add and f.has(exp, *SPECIAL) for f in expression.args):
        opened = settle(distribute(expression))
        if not opened.has(exp, *SPECIAL):
            return factorise(opened)
    reduced = merge(_work_out(_recur(expression)))
    if bits(reduced) > max(LONGEST_NUMBER, bits(expression)):
        return merge(expression, LONGEST_NUMBER // 4)
    if _specials(reduced) and _specials(reduced) >= _specials(expression) - 1:
        numbers = {
            f: settle(f) for f in expression.atoms(*SPECIAL) if f.is_number and f != expression
        }
        return merge(_work_out(fill(expression, numbers)))
    return reduced


@lru_cache(maxsize=4096)
def tidy(expression: Any) -> Expr:
    """The shorter of the expression as it is and as one factorised fraction."""
    if expression.is_Atom or expression.is_Matrix or not expression.has(Add):
        return expression
    if expression.is_Add and all(term.as_coeff_Mul()[1].is_Atom for term in expression.args):
        return expression
    if expression.is_Add and any(p.exp == 2 and p.base.is_Add for p in expression.atoms(Pow)):
        return Add(*map(tidy, expression.args))
    if not expression.is_Add:
        factored = Mul(*(part for factor in factors_of(expression) for part in _tidied(factor)))
        return factored if size(factored) <= size(expression) else expression
    factored = factorise(expression)
    return factored if size(factored) <= size(expression) else expression


def _tidied(factor: Any) -> tuple[Expr, ...]:
    """A factor as a number, and a power of a sum without fractions or of its factors."""
    base, exponent = factor.as_base_exp()
    if not base.is_Add:
        return (factor,)
    if exponent.is_Rational and abs(exponent) > LONGEST_RECURRENCE:
        return (factor,)
    if not exponent.is_Integer:
        return (tidy(base) ** exponent,)
    content, primitive = tidy(base).as_content_primitive()
    return content**exponent, primitive**exponent


def _opaque(node: Any, names: dict[Expr, Expr]) -> Expr:
    """A rational function of symbols, in which anything else is replaced by a new symbol."""
    if node.is_Rational or node.is_Symbol:
        return node
    if node.is_Add or node.is_Mul:
        return node.func(*(_opaque(argument, names) for argument in node.args))
    if node.is_Pow and node.exp.is_Integer and abs(node.exp) <= LONGEST_RECURRENCE:
        return _opaque(node.base, names) ** node.exp
    return names.setdefault(node, sympy.Symbol(f"_{len(names)}"))


@lru_cache(maxsize=4096)
def factorise(expression: Expr) -> Expr:
    """One fraction in lowest terms, factorised, with `1 - x` rather than `-(x - 1)`."""
    names: dict[Expr, Expr] = {}
    rational = _opaque(expression, names)
    if expression.has(S.Infinity, S.NegativeInfinity) or _too_many_terms(rational):
        return expression
    symbols = sorted(rational.free_symbols, key=str)
    if not symbols:
        return rational
    ratio = sympy.QQ.frac_field(*symbols).from_sympy(rational)
    back = {symbol: node for node, symbol in names.items()}
    number, factors = S.One, []
    for polynomial, side in ((ratio.numer, 1), (ratio.denom, -1)):
        if polynomial and max(map(sum, polynomial.monoms())) <= 1:
            content, primitive = polynomial.primitive()
            parts = [(primitive, 1)]
        else:
            content, parts = polynomial.factor_list()
        number *= sympy.QQ.to_sympy(content) ** side
        factors += [(fill(part.as_expr(), back), side * count) for part, count in parts]
    flipped = [j for j, (base, _) in enumerate(factors) if _mostly_negative(base)]
    if (number < 0) != (sum(factors[j][1] for j in flipped) % 2 == 1):
        flipped += [
            j
            for j, (base, count) in enumerate(factors)
            if count % 2
            and j not in flipped
            and base.is_Add
            and any(t.could_extract_minus_sign() for t in base.args)
        ][:1]
    for j in flipped:
        base, count = factors[j]
        factors[j], number = (-base, count), number * (-1) ** (count % 2)
    return Mul(number, *(base**count for base, count in factors))


def _too_many_terms(rational: Any) -> bool:
    """Whether a bound on the terms of the multiplied-out fraction is past the limit."""

    def bound(node: Any) -> tuple[int, int]:
        """The number of terms, and the degree."""
        if node.is_Atom:
            return 1, int(node.is_Symbol)
        if node.is_Pow:
            (terms, degree), times = bound(node.base), abs(int(node.exp))
            return comb(terms + times - 1, times), degree * times
        if node.is_Mul:
            terms, degrees = zip(*map(bound, node.args), strict=True)
            return prod(terms), sum(degrees)
        sides = [fraction(term) for term in node.args]
        tops, degrees = zip(*(bound(top) for top, _ in sides), strict=True)
        terms, degree = bound(Mul(*{part for _, bottom in sides for part in factors_of(bottom)}))
        return sum(tops) * terms, max(degrees) + degree

    terms, degree = bound(rational)
    return min(terms, comb(degree + len(rational.free_symbols), degree)) > LARGEST_FACTORISATION


def _mostly_negative(base: Expr) -> bool:
    signs = [term.could_extract_minus_sign() for term in terms_of(base)]
    return 2 * sum(signs) > len(signs)

"""Turns a derivation's SymPy expressions into mpmath functions, by walking their trees."""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, reduce
from typing import Any

import sympy
from mpmath import mp, mpf
from mpmath.libmp import NoConvergence as SeriesTooSlow
from sympy import Basic, Indexed, Integral, Piecewise, Product, Sum

from ...derive.derivation import Definition, Number
from ...derive.notation import Extreme
from ..numerics import NoConvergence, integrate, special, summate
from ..numerics.estimate import UNDEFINED, Real, real
from .columns import Columns, Fold
from .records import DIGITS
from .work import MOST_ROWS, Exhausted, Work

Values = dict[Basic, Real]
Compiled = Callable[[Values], Real]
Built = tuple[Compiled, frozenset[Basic]]

GUARD = 20
"""The digits carried beyond those wanted."""
_LONG_SUM = 3000


class Symbolic(Exception):
    """The expression has no number, since symbols remain in it."""


def _power(base: Real, exponent: Real) -> Real:
    return real(base**exponent) if base < 0 else base**exponent


def _total(*terms: Real) -> Real:
    return reduce(operator.add, terms)


def _product(*factors: Real) -> Real:
    return reduce(operator.mul, factors)


_SAME_NAME = """exp sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc erfinv
    gamma loggamma digamma beta binomial factorial besseli besselk floor sign polygamma zeta"""
_OPERATIONS: dict[str, Callable[..., Real]] = {
    **{name: getattr(mp, name) for name in _SAME_NAME.split()},
    **dict.fromkeys(("Add", "Plus", "MatAdd"), _total),
    **dict.fromkeys(("Mul", "Times", "MatMul"), _product),
    **dict.fromkeys(("Pow", "Power"), _power),
    "Over": operator.truediv,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "log": lambda x: real(mp.log(x)),
    "ceiling": mp.ceil,
    "Ei": mp.ei,
    "betainc": special.incomplete_beta,
    "lowergamma": lambda a, x: special.incomplete_gamma(a, 0, x),
    "uppergamma": mp.gammainc,
    "multigamma": special.multigamma,
    "KroneckerDelta": lambda i, j: mpf(i == j),
    "Heaviside": lambda x, middle: mpf(x > 0) if x else middle,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "Equality": operator.eq,
    "And": lambda *conditions: all(conditions),
    "Or": lambda *conditions: any(conditions),
    "BooleanTrue": lambda: True,
    "Determinant": mp.det,
    "Inverse": lambda matrix, _=None: mp.inverse(matrix),
    "MatPow": lambda matrix, exponent: matrix ** int(exponent),
    "Transpose": lambda matrix: matrix.T,
    "Trace": lambda matrix: mp.fsum(matrix[k, k] for k in range(matrix.rows)),
    "Quadratic": lambda vector, matrix: (vector.T * matrix * vector)[0],
    "MatrixElement": lambda matrix, i, j: matrix[int(i), int(j)],
}


def measure(
    f: Callable[[Real], Real],
    lo: Real,
    hi: Real,
    digits: int,
    discrete: bool = False,
    breaks: Sequence[Real] = (),
    signed: bool = False,
) -> Real:
    """The integral of `f` over a range, or its sum over the integers there.

    A `signed` integral may cancel, so its digits are those of the integral of `abs(f)`.
    """
    if not discrete:
        value, error = integrate(f, lo, hi, digits, breaks) if lo < hi else (mpf(0), 0)
        if not signed and error > abs(value) * mpf(10) ** (1 - digits):
            raise NoConvergence("the integral did not reach the digits wanted")
        return value
    if mp.isinf(lo):
        below = summate(lambda k: f(-k), -min(mp.floor(hi), 0), digits).value
        return below + measure(f, mpf(1), hi, digits, discrete)
    if mp.isinf(hi):
        return summate(f, mp.ceil(lo), digits).value
    if hi - lo > _LONG_SUM:
        # The difference of two tails, where the terms' formula lets both be summed.
        with suppress(*UNDEFINED):
            whole, rest = (
                summate(f, start, digits + 5) for start in (mp.ceil(lo), mp.floor(hi) + 1)
            )
            if whole.error + rest.error <= abs(whole.value - rest.value) * mpf(10) ** -digits:
                return whole.value - rest.value
        if hi - lo > 100 * _LONG_SUM:
            raise NoConvergence("the unknown takes too many values")
    return mp.fsum(f(mpf(k)) for k in range(int(mp.ceil(lo)), int(mp.floor(hi)) + 1))


class Evaluator:
    """Evaluates expressions on one model's data and definitions, at the ambient precision."""

    def __init__(
        self, data: Mapping[str, Sequence[Number]], definitions: Sequence[Definition], work: Work
    ) -> None:
        self.columns, self.work = Columns(data, work), work
        self._definitions = {d.symbol: d.expression for d in definitions}
        self._compile = cache(self._build)

    def function(self, expression: Any, *variables: Basic) -> Callable[..., Real]:
        """Raises `Symbolic` if the expression depends on more than these variables."""
        expression = sympy.S(expression)
        compiled = self._compile(expression, frozenset(variables))[0]
        cost = 1 + expression.count(sympy.Function) + expression.count(sympy.Pow)

        def evaluate(*point: Real) -> Real:
            self.work.spend(cost)
            try:
                return compiled(dict(zip(variables, point, strict=True)))
            except SeriesTooSlow:
                raise NoConvergence("a special function did not converge") from None

        return evaluate

    def number(self, expression: Any) -> Real:
        """The value to `DIGITS` digits, with the precision raised until cancellation is beaten."""
        f = self.function(expression)
        with mp.workdps(DIGITS + GUARD):
            previous = f()
        if isinstance(expression, Basic) and (expression.is_Rational or expression.has(Integral)):
            return previous
        for digits in (2 * DIGITS + GUARD, 200, 600):
            with mp.workdps(digits):
                value = f()
                norm = mp.norm if isinstance(value, mp.matrix) else abs
                close = norm(value - previous) <= norm(value) * mpf(10) ** -(DIGITS + 3)
                if (value == previous or close) and (norm(value) or digits > 200):
                    return value
            previous = value
        raise NoConvergence("too many digits cancel in the closed form")

    def _build(self, node: Any, variables: frozenset[Basic]) -> Built:
        """The node's function, and which of the variables it reads."""
        if node in variables:
            return operator.itemgetter(node), frozenset((node,))
        if node in self._definitions:
            return self._compile(self._definitions[node], variables)
        if node.is_Atom and node.is_number:
            return _remembered(lambda _: real(node._to_mpmath(mp.prec, False))), frozenset()
        if isinstance(node, Sum | Product | Extreme | Integral):
            compiled, used = self._fold(node, variables)
        elif isinstance(node, Piecewise):
            compiled, used = self._cases(node, variables)
        elif isinstance(node, Indexed):
            column = self.columns.data.get(str(node.base))
            if column is None:
                raise Symbolic
            index, used = self._compile(node.indices[0], variables)
            return (lambda values: mp.convert(column[int(index(values)) - 1])), used
        else:
            compiled, used = self._apply(node, variables)
        lasting = not used or (len(used) == 1 and used != variables)
        return _remembered(compiled, *used) if lasting else compiled, used

    def _apply(self, node: Any, variables: frozenset[Basic]) -> Built:
        if getattr(node, "is_Matrix", False) and hasattr(node, "tolist"):
            rows, columns = node.shape
            arguments = list(node)

            def operation(*entries: Real) -> Real:
                return mp.matrix([entries[k * columns : (k + 1) * columns] for k in range(rows)])
        elif type(node).__name__ in _OPERATIONS:
            operation, arguments = _OPERATIONS[type(node).__name__], node.args
        elif node.free_symbols:
            raise Symbolic
        else:
            raise NoConvergence(f"{type(node).__name__} has no numerical value")
        built = [self._compile(argument, variables) for argument in arguments]
        if operation in (_total, _product) and node.is_commutative and len(built) > 2:
            built = _grouped(operation, built, variables)
        parts, used = [part for part, _ in built], frozenset().union(*(u for _, u in built))
        if len(parts) == 2:
            first, second = parts
            if node.is_Pow and node.exp.is_Integer:
                power = int(node.exp)
                return (lambda values: first(values) ** power), used
            operation = {_total: operator.add, _product: operator.mul}.get(operation, operation)
            return (lambda values: operation(first(values), second(values))), used
        return (lambda values: operation(*[part(values) for part in parts])), used

    def _cases(self, node: Any, variables: frozenset[Basic]) -> Built:
        """Only the case that applies is evaluated, as the others may be undefined."""
        cases = [[self._compile(part, variables) for part in pair] for pair in node.args]

        def choose(values: Values) -> Real:
            return next((f(values) for (f, _), (holds, _) in cases if holds(values)), mp.nan)

        return choose, frozenset().union(*(used for case in cases for _, used in case))

    def _fold(self, node: Any, variables: frozenset[Basic]) -> Built:
        """An integral, or a sum, product or extreme over an index."""
        if isinstance(node, Extreme):
            kind, body, index, lo, hi = (
                str(node.args[0]),
                *node.args[1:3],
                sympy.S.One,
                node.args[3],
            )
        else:
            kind, (index, lo, hi) = type(node).__name__, node.limits[-1]
            body = node.func(node.function, *node.limits[:-1]) if node.limits[1:] else node.function
        term, used = self._compile(body, variables | {index})
        (start, one), (stop, other) = (self._compile(e, variables) for e in (lo, hi))
        used = (used - {index}) | one | other
        if kind != "Integral":
            quick = self.columns.fold(kind, body, index, lambda e: self._compile(e, variables)[0])
            if quick is not None:
                return self._over_data(quick, start, stop, body if used else None), used

        def fold(values: Values) -> Real:
            def at(x: Real) -> Real:
                self.work.spend(4)
                return term({**values, index: x})

            a, b = start(values), stop(values)
            if kind in ("Integral", "Sum"):
                return measure(at, a, b, min(mp.dps - 15, 2 * DIGITS), kind == "Sum", signed=True)
            combine = {"Product": mp.fprod, "max": max, "min": min}[kind]
            return combine(at(mpf(k)) for k in range(int(a), int(b) + 1))

        return fold, used

    def _over_data(self, fold: Fold, start: Compiled, stop: Compiled, varying: Any) -> Compiled:
        """A term that is `varying` with an unknown is gone through hundreds of times."""
        names = {str(cell.base) for cell in varying.atoms(Indexed)} if varying else set()
        too_long = self.columns.rows(names) > MOST_ROWS

        def evaluate(values: Values) -> Real:
            if too_long:
                raise Exhausted(f"the likelihood needs each row, and there are over {MOST_ROWS:,}")
            return fold(values, int(start(values)), int(stop(values)))

        return evaluate


def _grouped(
    operation: Callable[..., Real], built: list[Built], variables: frozenset[Basic]
) -> list[Built]:
    """Gather the terms or factors that read the same variables, so that they are combined once."""
    groups: dict[frozenset[Basic], list[Compiled]] = {}
    for part, used in built:
        groups.setdefault(used, []).append(part)
    gathered: list[Built] = []
    for used, parts in groups.items():
        if len(parts) > 1 and len(used) < 2 and used != variables:
            whole = _remembered(lambda v, parts=parts: operation(*[p(v) for p in parts]), *used)
            parts = [whole]
        gathered += [(part, used) for part in parts]
    return gathered


def _remembered(compiled: Compiled, variable: Basic | None = None) -> Compiled:
    """Reuse the last value while its one variable stays as it was and its precision suffices."""
    point, precision, value = None, 0, None

    def remembered(values: Values) -> Real:
        nonlocal point, precision, value
        here = None if variable is None else values[variable]
        if here is not point or precision < mp.prec:
            value, point, precision = compiled(values), here, mp.prec
        return value

    return remembered

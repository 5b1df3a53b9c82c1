"""The built-in functions on real numbers and matrices, and the families' `Maths` on mpmath.

Each refuses an argument outside its real domain, and one so large that mpmath would not return.
"""

from collections.abc import Callable
from functools import lru_cache
from math import comb

from mpmath import libmp, mp, mpf

from ..numerics import special
from .failures import Misshapen, Undefined, Unsupported
from .matrices import (
    MAX_SIDE,
    Identity,
    Matrix,
    Value,
    as_matrix,
    column,
    diagonal,
    kronecker,
    number,
)
from .matrices import transpose as transposed

MAX_BITS = 4000
"""No exponent and no argument of exp, Gamma or a circular function has more bits than this."""


def _bounded(x: Value) -> Value:
    if type(x) is mpf:
        _, _, exponent, bits = x._mpf_
        if exponent + bits > MAX_BITS:
            raise Undefined("a number that is too large")
        return x
    return number(x)


def exp(x: Value) -> Value:
    if type(x) is not mpf:
        return mp.exp(number(x))
    negative, _, exponent, bits = x._mpf_
    if exponent + bits > 200 and negative:
        return mp.zero
    return mp.make_mpf(libmp.mpf_exp(_bounded(x)._mpf_, mp.prec, "n"))


def log(x: Value) -> Value:
    if type(x) is not mpf:
        x = mp.convert(number(x))
        if type(x) is not mpf:
            return mp.log(x)
    if x._mpf_[0]:
        raise Undefined
    return mp.make_mpf(libmp.mpf_log(x._mpf_, mp.prec, "n"))


def power(base: Value, exponent: Value) -> Value:
    if type(base) is mpf and type(exponent) is mpf:
        _, _, shift, bits = exponent._mpf_
        if shift + bits > 60:
            if base <= 0:
                return power(-base, exponent) * (-1 if shift == 0 else 1) if base else base
            with mp.extraprec(min(shift + bits, MAX_BITS)):
                return exp(exponent * log(base))
        try:
            return mp.make_mpf(libmp.mpf_pow(base._mpf_, exponent._mpf_, mp.prec, "n"))
        except libmp.ComplexResult:
            raise Undefined from None
    if isinstance(base, Matrix):
        return base.power(number(exponent))
    if isinstance(base, Identity):
        return Identity(power(base.scale, exponent))
    return mp.convert(base) ** _bounded(exponent)


def sqrt(x: Value) -> Value:
    return power(mp.convert(x) if isinstance(x, int) else x, mpf(0.5))


@lru_cache(maxsize=4096)
def _gamma(x: Value, precision: int) -> Value:
    return mp.gamma(_bounded(x))


def gamma(x: Value) -> Value:
    return _gamma(number(x), mp.prec)


def beta(a: Value, b: Value) -> Value:
    if max(abs(number(a)), abs(number(b))) > 1e9:
        return mp.beta(_bounded(a), _bounded(b))
    return gamma(a) * gamma(b) / gamma(a + b)


def binomial(n: Value, k: Value) -> Value:
    if mp.isint(number(n)) and mp.isint(number(k)) and 0 <= n < 2000:
        return mpf(comb(int(n), int(k))) if 0 <= k <= n else mp.zero
    return mp.binomial(_bounded(n), _bounded(k))


def multigamma(x: Value, dimension: Value) -> Value:
    if not 0 < dimension <= MAX_SIDE:
        raise Undefined
    return special.multigamma(_bounded(x), dimension)


def _rank(value: Value) -> Value:
    rows, rank = [list(row) for row in as_matrix(value).rows], 0
    while rows and abs(pivot := max((x for row in rows for x in row), key=abs)) > mp.sqrt(mp.eps):
        top = rows.pop(next(i for i, row in enumerate(rows) if pivot in row))
        j, rank = top.index(pivot), rank + 1
        rows = [[a - row[j] / pivot * b for a, b in zip(row, top, strict=True)] for row in rows]
    return mpf(rank)


def _diag(first: Value, *more: Value) -> Value:
    if more:
        return diagonal([number(value) for value in (first, *more)])
    matrix = as_matrix(first)
    if 1 in matrix.shape:
        return diagonal(matrix.entries)
    raise Unsupported("diag of a matrix, which may be a vector or a matrix")


def entry(value: Value, *places: Value) -> Value:
    matrix = as_matrix(value)
    rows = [[cell] for cell in matrix.entries] if 1 in matrix.shape else matrix.rows
    i, j = (int(place) - 1 for place in (*places, 1)[:2])
    if len(places) != 1 + (len(rows[0]) > 1):
        raise Misshapen
    if not (0 <= i < len(rows) and 0 <= j < len(rows[0])):
        raise Undefined
    return rows[i][j]


def norm(value: Value) -> Value:
    return mp.sqrt(mp.fsum(as_matrix(value).entries, squared=True))


def absolute(value: Value) -> Value:
    """Bars around a number, a vector or a square matrix."""
    if isinstance(value, Matrix):
        return norm(value) if 1 in value.shape else value.determinant()
    return abs(number(value))


def _real(function: Callable[..., Value]) -> Callable[..., Value]:
    def checked(*arguments: Value) -> Value:
        value = function(*map(_bounded, arguments))
        if isinstance(value, mp.mpc) and not any(isinstance(a, mp.mpc) for a in arguments):
            raise Undefined
        return value

    return checked


def _modest(function: Callable[..., Value], most: int = 10**12) -> Callable[..., Value]:
    """mpmath's hypergeometric series take seconds, or fail, on large parameters."""

    def checked(*arguments: Value) -> Value:
        if max(abs(number(argument)) for argument in arguments[:-1]) > most:
            raise Unsupported("a special function with very large parameters")
        try:
            return _real(function)(*arguments)
        except libmp.NoConvergence:
            raise Unsupported("a special function did not converge") from None

    return checked


def _polygamma(order: Value, x: Value) -> Value:
    if not 0 <= order <= 100:
        raise Unsupported("a special function with very large parameters")
    return mp.psi(int(order), x)


def _flat(*values: Value) -> list[Value]:
    return [entry for value in values for entry in as_matrix(value).entries]


def _erfc(x: Value) -> Value:
    return mp.erfc(x) if abs(x) < 1e9 else exp(-x * x) / x / mp.sqrt(mp.pi) + 2 * (x < 0)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "exp": exp,
    "ln": log,
    "logbase": lambda x, base: log(x) / log(base),
    "sqrt": sqrt,
    "abs": absolute,
    "Gamma": gamma,
    "factorial": lambda x: gamma(x + 1),
    "binomial": binomial,
    "logit": lambda p: log(p / (1 - p)),
    "sigmoid": lambda x: 1 / (1 + exp(-x)),
    "max": lambda *values: max(_flat(*values)),
    "min": lambda *values: min(_flat(*values)),
    "total": lambda value: mp.fsum(_flat(value)),
    "det": lambda value: as_matrix(value).determinant(),
    "tr": lambda value: as_matrix(value).trace(),
    "vec": lambda value: column(as_matrix(value).transpose().entries),
    "rank": _rank,
    "diag": _diag,
    "kron": kronecker,
    "entry": entry,
    "lfloor": _real(mp.floor),
    "lceil": _real(mp.ceil),
    "floor": _real(mp.floor),
    "lgamma": _real(mp.loggamma),
    "trigamma": _real(lambda x: mp.psi(1, x)),
    "erfc": _real(_erfc),
    **{
        name: _real(getattr(mp, name))
        for name in """sin cos tan cot sec csc sinh cosh tanh asin acos atan atanh erf ceil sign
        digamma zeta""".split()
    },
    "fact2": _real(mp.fac2),
}

SPECIAL: dict[tuple[str, int], Callable[..., Value]] = {
    (r"\Gamma", 1): gamma,
    (r"\Gamma", 2): _modest(lambda a, x: special.incomplete_gamma(a, x, mp.inf)),
    (r"\gamma", 2): _modest(lambda a, x: special.incomplete_gamma(a, 0, x)),
    ("B", 2): beta,
    ("B", 3): _modest(lambda x, a, b: special.incomplete_beta(a, b, 0, x)),
    ("C", 2): binomial,
    (r"\psi", 1): FUNCTIONS["digamma"],
    (r"\Psi", 1): FUNCTIONS["digamma"],
    (r"\psi'", 1): FUNCTIONS["trigamma"],
    (r"\zeta", 1): FUNCTIONS["zeta"],
    (r"\Phi", 1): lambda x: _erfc(-number(x) / mp.sqrt(2)) / 2,
    (r"\Phi^{-1}", 1): _real(lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1)),
    (r"\phi", 1): lambda x: exp(-number(x) * x / 2) / mp.sqrt(2 * mp.pi),
    (r"\varphi", 1): lambda x: exp(-number(x) * x / 2) / mp.sqrt(2 * mp.pi),
    ("erf^{-1}", 1): _real(mp.erfinv),
}
"""What a letter means as a function, by its number of arguments, unless the author defines it."""

SUBSCRIPTED: dict[tuple[str, int], Callable[..., Value]] = {
    (r"\Gamma", 1): lambda d, x: multigamma(x, d),
    (r"\psi", 1): _real(_polygamma),
    (r"\psi^{()}", 1): _real(_polygamma),
    ("I", 1): _modest(mp.besseli, 2000),
    ("K", 1): _modest(mp.besselk, 2000),
    ("I", 2): _modest(lambda x, a, b: special.incomplete_beta(a, b, 0, x) / beta(a, b)),
    ("B", 2): _modest(lambda x, a, b: special.incomplete_beta(a, b, 0, x)),
}
"""The same for a letter with a subscript, which is passed first."""


class Numbers:
    """`Maths` on mpmath."""

    inf = mp.inf
    exp, log, sqrt = staticmethod(exp), staticmethod(log), staticmethod(sqrt)
    abs, max, min = staticmethod(absolute), staticmethod(max), staticmethod(min)
    gamma, beta, binomial = staticmethod(gamma), staticmethod(beta), staticmethod(binomial)
    multigamma, entry = staticmethod(multigamma), staticmethod(entry)
    transpose = staticmethod(transposed)
    cos, factorial = staticmethod(FUNCTIONS["cos"]), staticmethod(FUNCTIONS["factorial"])
    det, trace = staticmethod(FUNCTIONS["det"]), staticmethod(FUNCTIONS["tr"])
    besseli = staticmethod(SUBSCRIPTED["I", 1])

    @property
    def pi(self) -> Value:
        return +mp.pi

    def inv(self, matrix: Value) -> Value:
        return power(matrix, mpf(-1))

    def rows(self, matrix: Value) -> Value:
        return mpf(len(as_matrix(matrix).rows))

    def quadratic(self, vector: Value, matrix: Value) -> Value:
        return transposed(vector) * matrix * vector

    def total(self, term: Callable[..., Value], *vectors: Value) -> Value:
        return mp.fsum(self._each(term, vectors))

    def product(self, factor: Callable[..., Value], *vectors: Value) -> Value:
        return mp.fprod(self._each(factor, vectors))

    def _each(self, function: Callable[..., Value], vectors: tuple[Value, ...]) -> list[Value]:
        entries = [as_matrix(vector).entries for vector in vectors]
        if len(set(map(len, entries))) != 1:
            raise Misshapen
        return list(map(function, *entries))


NUMBERS = Numbers()

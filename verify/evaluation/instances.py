"""Random instances. Each number is a hash of the instance's seed and the name it is drawn for.

So a symbol has the same value on both sides and under every reading, in whatever order it is met.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from math import ceil, floor

from mpmath import libmp, mp, mpf

from ..context.domains import Domain
from .matrices import Value

Key = str | tuple[str | int, ...]
"""A name, or a name with the values of its subscripts."""

_RANGES = {
    "usual": (0.6, 3.2),
    "small": (0.1, 0.9),
    "large": (2.2, 7.0),
    "least": (0.05, 0.6),
    "vast": (100, 20_000),
    "huge": (5, 40),
    "simple": (1, 4),
    "whole": (1, 5),
}
_SIMPLE_SHARES = tuple(map(Fraction, ("1/2", "1/4", "3/4", "1/5", "2/5", "1/10")))


@lru_cache(maxsize=1 << 16)
def uniform(*identity: object) -> float:
    digest = blake2b(repr(identity).encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def exact(value: Fraction) -> Value:
    return mp.make_mpf(libmp.from_rational(value.numerator, value.denominator, mp.prec, "n"))


def fraction(value: Value) -> Fraction:
    return Fraction(*map(int, libmp.to_rational(mpf(value)._mpf_)))


def name_of(key: Key) -> str:
    return key if isinstance(key, str) else str(key[0])


@dataclass(frozen=True)
class Instance:
    """`style` sets how large and how round the numbers are; "wide" also tries extremes and signs.

    The keys in `moved` are drawn afresh, with `(name, "*")` for all the entries of an array, and
    `solved` fixes some values to satisfy an equation.
    """

    seed: int = 0
    style: str = "usual"
    moved: frozenset[Key] = frozenset()
    solved: tuple[tuple[Key, Value], ...] = ()

    def _moves(self, key: Key) -> bool:
        if not self.moved or isinstance(key, str):
            return key in self.moved
        entry = all(isinstance(place, int) for place in key[1:]) and key[1:] != (0,)
        return key in self.moved or (entry and (key[0], "*") in self.moved)

    def share(self, key: Key, *more: object) -> float:
        return uniform(self.seed, key, self._moves(key), *more)

    def whole(self, key: Key, lower: int, upper: int) -> int:
        count = upper - lower + 1
        step = int(uniform(self.seed, key) * count) + (self._moves(key))
        return lower + step % count

    def integer(self, key: Key, domain: Domain, usual: tuple[int, int]) -> Fraction:
        lower, upper = (0, 1) if self.style == "least" else usual
        if self.style == "wide" and domain.lower is not None:
            lower = min(lower, max(ceil(domain.lower), -3))
        if domain.lower is not None and domain.lower > lower:
            lower, upper = ceil(domain.lower), max(upper, ceil(domain.lower) + 2)
        if domain.upper is not None and domain.upper < upper:
            upper = floor(domain.upper)
            lower = min(
                lower, upper - 2 if domain.lower is None else max(upper - 2, ceil(domain.lower))
            )
        return Fraction(self.whole(key, lower, max(lower, upper)))

    def real(self, key: Key, domain: Domain) -> Fraction:
        u, lower, upper = self.share(key), domain.lower, domain.upper
        if lower is not None and upper is not None:
            if self.style == "simple":
                return lower + (upper - lower) * _SIMPLE_SHARES[int(u * u * len(_SIMPLE_SHARES))]
            margin = 0.005 if self.style == "wide" else 0.12
            return lower + (upper - lower) * _rounded(margin + (1 - 2 * margin) * u)
        if self.style == "wide":
            size = _rounded(10 ** (3 * u - 1.6))
        else:
            least, most = _RANGES[self.style]
            size = least + (most - least) * u
            size = Fraction(int(size)) if self.style in ("simple", "whole") else _rounded(size)
        if lower is not None:
            return lower + size
        if upper is not None:
            return upper - size
        pair, turn = divmod(self.seed - 1, 2)
        negative = domain.signed and self.seed > 0 and (uniform(pair, key) < 0.5) == turn
        return -size if negative else size

    def entry(self, key: Key, spread: float = 1) -> Value:
        """A number around zero, for a matrix or an unnamed function."""
        u = 2 * self.share(key) - 1
        if self.style == "simple":
            return mpf(round(u * 2.4 * spread))
        return mp.make_mpf(libmp.from_man_exp(round(u * spread * 1024) or 1, -10))


def _rounded(x: float) -> Fraction:
    """Four decimals, the last of them odd, so that the number is never a special one."""
    return Fraction(round(x * 5000) * 2 + 1, 10000)

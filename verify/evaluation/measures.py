"""Integrals and series of functions that may return matrices, on the numerical layer."""

from collections.abc import Callable, Iterable

from mpmath import mp, mpf

from .. import numerics
from .failures import OverBudget, Undefined, Unsupported
from .instances import Key
from .matrices import Matrix, Value
from .world import World

_DIRECT_TERMS = 20_000


class _NotScalar(Exception):
    def __init__(self, value: Value) -> None:
        self.value = value


def _estimate(
    world: World, method: Callable[..., numerics.Estimate], f: Callable[..., Value]
) -> Value:
    calls = 0
    world.estimates += 1

    def scalar(x: Value) -> Value:
        nonlocal calls
        world.budget.spend(8)
        before, inner, calls = world.stand_ins, world.estimates, calls + 1
        value = f(x)
        if calls > 1 and world.stand_ins > before:
            raise Unsupported("it integrates a function that is not given")
        if calls > 2 and world.estimates > inner and not world.budget.nests:
            raise OverBudget
        if type(value) is not mpf:
            if isinstance(value, bool | int):
                return mpf(value)
            raise _NotScalar(value)
        return value

    try:
        value, error = method(scalar)
    except _NotScalar as found:
        return _by_entries(world, method, f, found.value)
    except numerics.Diverges:
        world.trace.marks.add("diverges")
        raise Undefined("it diverges") from None
    except numerics.NoConvergence:
        raise Undefined("an integral, series or limit did not converge") from None
    if error and abs(value) <= error * 10:
        return mp.zero
    if error:
        world.trace.digits = min(world.trace.digits, int(-mp.log10(error / abs(value))))
    return value


def _by_entries(
    world: World, method: Callable[..., numerics.Estimate], f: Callable[..., Value], sample: Value
) -> Value:
    seen: dict[Value, Value] = {}

    def at(x: Value) -> Value:
        if x not in seen:
            seen[x] = f(x)
        return seen[x]

    if isinstance(sample, mp.mpc):
        parts = [_estimate(world, method, lambda x, p=p: p(at(x))) for p in (mp.re, mp.im)]
        return mp.mpc(*parts)
    if not isinstance(sample, Matrix):
        raise Unsupported("an integral of something that is not a number")

    def cell(i: int, j: int) -> Value:
        return _estimate(world, method, lambda x: at(x).rows[i][j] if at(x) != 0 else mp.zero)

    rows, columns = sample.shape
    return Matrix([cell(i, j) for j in range(columns)] for i in range(rows))


def integral(
    world: World,
    f: Callable[[Value], Value],
    lower: Value,
    upper: Value,
    breaks: Iterable[Value] = (),
    hint: tuple[Value, Value] | None = None,
) -> Value:
    if lower == upper:
        return mp.zero
    if lower > upper:
        return -integral(world, f, upper, lower, breaks, hint)
    inside = [point for point in breaks if lower < point < upper]
    return _estimate(
        world, lambda g: numerics.integrate(g, lower, upper, world.digits, inside, hint), f
    )


def series(world: World, f: Callable[[Value], Value], lower: Value, upper: Value) -> Value:
    if upper - lower <= _DIRECT_TERMS:
        return sum((f(mpf(k)) for k in range(int(lower), int(upper) + 1)), mp.zero)
    if mp.isfinite(lower) and mp.isfinite(upper):
        raise Undefined(f"a sum or product of more than {_DIRECT_TERMS} terms")
    if mp.isfinite(lower):
        return _estimate(world, lambda g: numerics.summate(g, lower, world.digits), f)
    start = upper if mp.isfinite(upper) else mp.zero
    below = series(world, lambda k: f(-k), -start, mp.inf)
    return below + (0 if mp.isfinite(upper) else series(world, f, start + 1, mp.inf))


def limit(world: World, f: Callable[[Value], Value], point: Value, side: int) -> Value:
    return _estimate(world, lambda g: numerics.limit(g, point, world.digits, side), f)


def any_measure(
    world: World, f: Callable[[Value], Value], points: list[Value], identity: Key
) -> Value:
    """A random linear functional, which stands in for an integral that is not carried out."""
    weights = (mpf(world.instance.share(identity, i)) + 0.5 for i in range(len(points)))
    return sum((f(x) * weight for x, weight in zip(points, weights, strict=True)), mp.zero)

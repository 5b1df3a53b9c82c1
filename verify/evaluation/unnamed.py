"""Random stand-ins for what an author leaves unspecified: functions and joint distributions.

A joint distribution is a mixture of two product distributions, each variable taking a few values.
Such a mixture has no independence to hide a mistake behind, and any of its marginals can be drawn
without knowing which other variables there are.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from mpmath import mp, mpf

from ..context.domains import Domain
from ..context.facts import variable_name
from ..formulas.tree import Node, sym
from .arithmetic import whole
from .draws import domain_of, random_matrix
from .failures import Undefined
from .instances import Key, exact, name_of, uniform
from .matrices import Identity, Matrix, Value, simplest
from .world import World

COMPONENT = "#component"
INDEPENDENCE = "independence"


def _coefficient(world: World, *identity: object) -> Value:
    return _drawn(world.instance.seed, identity)


@lru_cache(maxsize=4096)
def _drawn(seed: int, identity: tuple[object, ...]) -> Value:
    return mpf(0.4 + uniform(seed, *identity))


def _mix(world: World, identity: object, arguments: list[Value]) -> Value:
    """One number that depends on every entry of every argument."""
    world.stand_ins += 1
    world.budget.left -= 6
    flat: list[Value] = []
    for argument in arguments:
        argument = argument.scale if isinstance(argument, Identity) else argument
        flat += argument.entries if isinstance(argument, Matrix) else [argument]
    if any(isinstance(x, mp.mpc) for x in flat):
        raise Undefined
    if len(flat) == 1:
        return _coefficient(world, identity, 0) * flat[0]
    return mp.fsum(_coefficient(world, identity, i) * x for i, x in enumerate(flat))


def increasing(world: World, identity: object, arguments: list[Value]) -> Value:
    """A smooth, positive, convex and increasing function, so that it also has an inverse."""
    t = _mix(world, identity, arguments) - _coefficient(world, identity, "shift")
    return _coefficient(world, identity, "scale") * (t + mp.sqrt(t * t + 2))


def inverse_of_increasing(world: World, identity: object, value: Value) -> Value:
    world.stand_ins += 1
    y = value / _coefficient(world, identity, "scale")
    if not y > 0:
        raise Undefined
    t = (y * y - 2) / (2 * y) + _coefficient(world, identity, "shift")
    return t / _coefficient(world, identity, 0)


def wavy(world: World, identity: object, arguments: list[Value]) -> Value:
    """A smooth function between 0.1 and 0.9 that is neither monotone nor symmetric."""
    mixed = _mix(world, identity, arguments)
    if mp.mag(mixed) > 100:
        raise Undefined
    return _wave(mixed, _coefficient(world, identity, "shift"), mp.prec)


@lru_cache(maxsize=4096)
def _wave(x: Value, shift: Value, precision: int) -> Value:
    return 0.5 + mp.sin(3 * x + 6 * shift) * 0.4


def variable_key(key: Key) -> Key:
    return variable_name(key) if isinstance(key, str) else (variable_name(name_of(key)), *key[1:])


def points(world: World, symbol: Node, key: Key, count: int = 0) -> list[Value]:
    """The values that an unnamed variable takes."""
    key, scope = variable_key(key), world.scope
    if ("points", key, count) in world.kept:
        return world.kept["points", key, count]
    if symbol.name in scope.events:
        return [mp.zero, mp.one]
    other = sym(symbol.name.swapcase(), *symbol.children) if len(symbol.name) == 1 else symbol
    symbol = other if scope.is_array(other) and "random" in scope.traits(other) else symbol
    domain = domain_of(world, symbol)
    if domain.integer and (domain.upper is None or domain.upper > 1):
        domain = Domain(domain.lower, domain.upper, integer=True)
    size = count or (2 if isinstance(key, tuple) else 2 + (world.instance.seed + 1) % 3)
    instance = replace(world.instance, moved=frozenset())
    parts = (key,) if isinstance(key, str) else key
    values = []
    for i in range(size):
        own = (*parts, "value", i)
        if scope.is_array(symbol):
            outside = world.fresh(instance)
            rows, columns = (whole(outside, side) for side in scope.size(symbol))
            if columns > 1:
                values.append(random_matrix(outside, symbol, own, rows, columns))
            else:
                values.append(simplest([[instance.entry((*own, j), 2)] for j in range(rows)]))
        elif domain.choices:
            values = list(map(exact, domain.choices))
        elif domain.integer:
            value = int(domain.lower or 0) + i
            values += [mpf(value)] * (domain.upper is None or value <= domain.upper)
        else:
            values.append(exact(instance.real(own, domain)))
    world.kept["points", key, count] = values
    return values


class Unnamed:
    """One variable's distribution within one component of the mixture."""

    discrete = True

    def __init__(
        self, world: World, symbol: Node, key: Key, measure: str, component: Value
    ) -> None:
        self.world, self.values = world, points(world, symbol, key)
        self.identity = measure, variable_key(key), int(component)
        if self.identity not in world.kept:
            weights = [wavy(world, self.identity, [value]) for value in self.values]
            world.kept[self.identity] = weights, mp.fsum(weights)
        self.weights, self.total = world.kept[self.identity]

    def density(self, x: Value) -> Value:
        if (
            type(x) is mpf
            and mp.isint(x)
            and x not in self.values
            and self.world.instance.style != "simple"
        ):
            self.world.doubt("it takes a probability that is not given at a fixed value")
        return wavy(self.world, self.identity, [x]) / self.total

    def average(self, world: World, f: Callable[[Value], Value], breaks: list[Value]) -> Value:
        pairs = zip(self.values, self.weights, strict=True)
        return sum((f(x) * weight for x, weight in pairs), mp.zero) / self.total


class Components:
    """Which component of the mixture holds. With one alone, all variables are independent."""

    discrete = True

    def __init__(self, world: World, measure: str) -> None:
        alone = world.scope.may_be_independent and world.choose(INDEPENDENCE, "", "independence")
        self.first = mp.one if alone else _coefficient(world, measure, COMPONENT) / 2

    def average(self, world: World, f: Callable[[Value], Value], breaks: list[Value]) -> Value:
        if self.first == 1:
            return f(mp.zero)
        return f(mp.zero) * self.first + f(mp.one) * (1 - self.first)

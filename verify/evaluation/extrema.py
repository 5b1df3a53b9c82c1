"""Rules for max, min, argmax and argmin."""

from collections.abc import Callable

from mpmath import mp, mpf

from .. import numerics
from ..context.declarations import is_density
from ..formulas.tree import Node, walk
from .arithmetic import key_of
from .failures import Undefined, Unsupported
from .matrices import Value, number
from .network import subjects
from .ranges import (
    bind,
    ends_of,
    is_support,
    is_unnamed,
    places_of,
    range_of,
    symbol_of,
    unit,
)
from .unnamed import points
from .world import World

_RANKED = 12


def extreme(world: World, node: Node) -> Value:
    variable, body, region = node.args
    variable = variable or _unnamed_variable(world, body)
    sign = 1 if node.op.endswith("max") else -1
    f = bind(world, variable, body)
    located = node.op.startswith("arg")
    if any(variable in symbol.children for symbol in body.free):
        places = places_of(
            world, Node("sum", variable, body, region and Node("region", region, None), None)
        )
    elif (
        world.generic or is_unnamed(world, variable, body) or _conditions_on(world, variable, body)
    ):
        symbol = symbol_of(variable)
        places = points(world, symbol, key_of(world, symbol), _RANKED)
        if world.generic:
            heights = [sign * number(f(place)) for place in places]
            if not located:
                return sign * max(heights) * unit(world) + len(repr(region))
            ranks = sorted(range(len(places)), key=heights.__getitem__)
            if heights[ranks[0]] == heights[ranks[-1]]:
                raise Undefined
            return mpf(world.instance.share(repr((ranks, region))))
    else:
        return _optimum(world, node, variable, lambda x: sign * number(f(x)), sign)
    heights = [sign * number(f(place)) for place in places or ()]
    best = max(range(len(heights)), key=heights.__getitem__, default=None)
    if (
        best is None
        or places is None
        or (located and abs(heights[best] - min(heights)) < mp.eps * 2**20)
    ):
        raise Undefined
    return places[best] if located else sign * heights[best]


def _conditions_on(world: World, variable: Node, body: Node) -> bool:
    conditioned = [p for p in walk(body) if is_density(p) and variable in p.args[2].free]
    return any(is_unnamed(world, value, body) for p in conditioned for _, value in subjects(p)[0])


def _unnamed_variable(world: World, body: Node) -> Node:
    estimated = [
        s
        for s in body.free
        for node in world.scope.entry.nodes
        if rf"\hat{{{s.name}}}" in node.name
    ]
    if len(set(estimated)) != 1 and len(body.free) != 1:
        raise Unsupported("a maximum whose variable is not named")
    return estimated[0] if estimated else next(iter(body.free))


def _optimum(
    world: World, node: Node, variable: Node, f: Callable[[Value], Value], sign: int
) -> Value:
    region = node.args[2]
    ends = ends_of(world, variable, region) if region is not None else None
    if ends is None and region is not None and not is_support(region, variable):
        raise Unsupported("a maximum over a set that is not spelt out")
    if world.scope.is_array(symbol_of(variable)):
        raise Unsupported("a maximum over vectors or matrices")
    doubts = dict(world.trace.doubts)
    lower, upper, discrete = (
        range_of(world, variable, node.args[1]) if ends is None else (*ends, False)
    )
    guessed, world.trace.doubts = world.trace.doubts, doubts
    if discrete:
        places = [mpf(k) for k in range(int(lower), int(min(upper, lower + 300)) + 1)]
        at = max(places, key=f)
        if at == lower + 300 or sum(abs(f(k) - f(at)) < mp.eps * 2**20 for k in places) > 1:
            raise Undefined
        return at if node.op.startswith("arg") else sign * f(at)

    def counted(x: Value) -> Value:
        world.budget.spend(6)
        return f(x)

    try:
        found = numerics.maximise(counted, lower, upper, world.digits)
    except numerics.NoConvergence:
        raise Undefined("a maximum could not be located") from None
    if found.boundary:
        world.trace.marks.add("boundary")
        world.trace.doubts.update(guessed)
    world.trace.range = lower, upper
    if not node.op.startswith("arg"):
        return sign * found.value
    if not found.unique:
        raise Undefined("the maximum is not at a single point")
    return found.at

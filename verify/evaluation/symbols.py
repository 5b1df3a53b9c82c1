"""The value of a symbol: bound, defined by the author, built in, or drawn from its domain."""

from mpmath import mp, mpf

from ..context.domains import Domain
from ..context.facts import Definition, plain
from ..context.shapes import FILLED, Kind
from ..context.usage import complement_of
from ..formulas import notation as n
from ..formulas.printer import latex
from ..formulas.tree import ONE, Node, sym, walk
from .arithmetic import key_of
from .draws import array, number, side_of
from .failures import Unsupported
from .functions import entry
from .instances import Key
from .matrices import Identity, Matrix, Value, as_matrix, diagonal, simplest
from .world import World

Match = tuple[Definition, dict[Key, Value]]
"""A definition, with the values that its indices or parameters take."""

VALUES = "the values given nearby"
DEFINITIONS = "the definitions of symbols"
_I = sym("i")


def value_of(world: World, symbol: Node) -> Value:
    key = symbol.args[0] if len(symbol.args) == 1 else key_of(world, symbol)
    bound = world.bound.get(key)
    if world.chance is not None and (bound is None or bound[1] <= world.chance.floor):
        outcome = world.chance.outcome(world, symbol, key)
        if outcome is not None:
            return outcome
    if bound is not None:
        world.touched |= bound[1]
        return bound[0]
    if type(key) is str:
        return _unbound(world, symbol, key)
    if (known := world.shared.get(key)) is not None:
        return known[0]
    outer, world.touched = world.touched, 0
    try:
        value = _unbound(world, symbol, key)
        if not world.touched:
            world.shared[key] = value, 0
    finally:
        world.touched |= outer
    return value


def _unbound(world: World, symbol: Node, key: Key) -> Value:
    world.budget.left -= 4
    for source in (_defined, _component, _built_in):
        if (value := source(world, symbol, key)) is not None:
            return value
    if world.scope.is_array(symbol):
        return array(world, symbol, key)
    return number(world, symbol, key)


def pattern(world: World, target: Node, symbol: Node, key: Key = "") -> dict[Key, Value] | None:
    """The indices under which a definition of `x_i` speaks of `x_j`, or None if it does not."""
    if target.op != "sym" or len(target.args) != len(symbol.args):
        return None
    bindings: dict[Key, Value] = {}
    values = (key or key_of(world, symbol))[1:] if symbol.children else ()
    for general, index, value in zip(target.children, symbol.children, values, strict=True):
        runs = general.name in n.INDEX_NAMES or (index.op == "add" and general in index.free)
        runs |= general.name in world.scope.habits.indices or general.name in world.bound
        if general.op == "sym" and runs and isinstance(value, int):
            bindings[general.name] = mpf(value)
        elif general is not index and not (general.op == "num" and general.args[0] == value):
            return None
    return bindings


def distinct(found: list[Match]) -> list[Match]:
    """The first of each run of definitions with the same value."""
    first: dict[Node, Match] = {}
    for match in found:
        first.setdefault(match[0].value, match)
    return list(first.values())


def candidates(world: World, symbol: Node, key: Key = "") -> list[Match]:
    """The definitions that this reading may use for a symbol, likeliest first."""
    found = [
        (fact, bindings)
        for fact in world.scope.definitions(("sym", symbol.name))
        if fact not in world.active
        and (bindings := pattern(world, fact.target, symbol, key)) is not None
    ]
    if not found:
        return found
    found = distinct(found)
    local = [
        m for m in found if m[0].entry.section is world.scope.entry.section or m[0].entry.assumed
    ]
    if len(local) < len(found) and not world.choose("the definitions of other sections", "", ""):
        found = local
    argument = symbol in world.scope.subject
    values = [m for m in found if (m[0].numeric or argument) and not m[0].entry.assumed]
    formulas = [pair for pair in found if pair not in values]
    if formulas and formulas[0][0].entry.assumed:
        return formulas[:1]
    if values and world.choose(VALUES, "", "") and (not formulas or found[0] in values):
        return values[:4]
    return formulas[:3] if formulas and not world.choose(DEFINITIONS, "", "") else []


def _defined(world: World, symbol: Node, key: Key) -> Value | None:
    if (symbol.name, key) in world.active:
        return None
    found = candidates(world, symbol, key)
    if not found:
        return _function_value(world, symbol)
    sure = found[0][0].entry.assumed
    taken = 0 if sure else world.choose(f"the meaning of {latex(symbol)}", *[""] * (len(found) + 1))
    for fact, bindings in found[taken:]:
        doubts = dict(world.trace.doubts)
        try:
            with world.expanding((symbol.name, key)):
                value = world.given(bindings, fact.value)
        except Unsupported:
            if sure:
                raise
            world.trace.doubts = doubts
            continue
        world.trace.facts[fact] = None
        return value
    if taken < len(found):
        world.doubt("it uses a symbol whose definition could not be evaluated")
    return None


def _function_value(world: World, symbol: Node) -> Value | None:
    """A function named without its arguments, as `\\ell` is in `d\\ell / d\\theta`."""
    if symbol.name in world.scope.habits.calls.functions and world.integrating:
        for fact in world.scope.definitions(("call", symbol.name)):
            if fact.target.args[0] is symbol and fact not in world.active:
                with world.expanding(fact):
                    return world.value(fact.value)
    return None


def _component(world: World, symbol: Node, key: Key) -> Value | None:
    """`x_i`, where the vector `x` is bound, random or defined."""
    if isinstance(key, str) or world.scope.is_array(symbol):
        return None
    if not all(isinstance(place, int) and place > 0 for place in key[1:]):
        return None
    for name in (symbol.name, rf"\mathbf{{{symbol.name}}}"):
        vector = sym(name)
        if world.scope.listing(name) is not None and len(key) == 2 and candidates(world, vector):
            return entry(world.value(vector), key[1])
        if world.scope.is_array(vector) and (name, "entries") not in world.active:
            random = world.chance is not None and world.chance.covers(vector)
            kind = world.scope.habits.kinds.kind(vector)
            whole_given = name in world.bound or random or candidates(world, vector)
            if whole_given or (kind is Kind.MATRIX and len(key) == 3):
                with world.expanding((name, "entries")):
                    return entry(world.value(vector), *key[1:])
    return None


def _built_in(world: World, symbol: Node, key: Key) -> Value | None:
    name, scope = symbol.name, world.scope
    if name in (r"\pi", "e") and not symbol.children:
        used = scope.domain(symbol) != Domain() or scope.laws(name) or scope.is_array(symbol)
        if not used or world.choose(f"whether {name} is the constant", "", ""):
            return +(mp.pi if name == r"\pi" else mp.e)
    elif (
        name == "i"
        and not symbol.children
        and name not in scope.habits.indices | scope.habits.integers
    ):
        imaginary = any(symbol in part.free and part.name == "exp" for part in _powers(world))
        return mp.j if imaginary and not world.choose("whether i is imaginary", "", "") else None
    elif plain(name) in FILLED and (plain(name) != "I" or _is_identity(world, symbol)):
        return _filled(world, symbol)
    elif name.startswith(r"\bar{"):
        if name[5:-1] in scope.events and (event := complement_of(symbol)) is not None:
            return not world.value(event)
        return _mean(world, symbol)
    elif name in scope.events:
        return mp.one
    elif (whole := scope.blocks(symbol)) is not None and ("rows", name) not in world.active:
        with world.expanding(("rows", name)):
            return mpf(len(as_matrix(world.value(whole)).rows))
    return None


def _powers(world: World) -> list[Node]:
    parts = [part for node in world.scope.entry.nodes for part in walk(node)]
    return [
        Node("fn", "exp", p.args[1]) if p.op == "pow" and p.args[0].name == "e" else p
        for p in parts
    ]


def _is_identity(world: World, symbol: Node) -> bool:
    return (
        world.scope.is_array(symbol)
        or r"\mathbf" in symbol.name
        or (not symbol.children and any(map(world.scope.is_array, world.scope.reach)))
    )


def _filled(world: World, symbol: Node) -> Value:
    name = plain(symbol.name)
    if not symbol.children:
        if name == "1":
            return Matrix([mp.one] for _ in range(side_of(world, world.scope.size(symbol)[0])))
        return Identity(mp.one) if name == "I" else mp.zero
    sides = [side_of(world, index) for index in symbol.children]
    if name == "I":
        return simplest(diagonal([mp.one] * sides[0]).rows)
    return simplest([[mpf(name)] * (*sides, 1)[1]] * sides[0])


def _mean(world: World, symbol: Node) -> Value | None:
    """`\\bar x` is the mean of `x_1, ..., x_n`."""
    name, scope = symbol.name[5:-1], world.scope
    habits = scope.habits
    if not symbol.children and scope.is_array(sym(name)) and (name, 1, 0) not in habits.indexed:
        data = world.value(sym(name))
        return mp.fsum(data.entries) / len(data.entries) if isinstance(data, Matrix) else None
    if (name, 2, 0) in habits.indexed:
        world.doubt("it uses a mean that is not defined")
    if len(symbol.children) > 1 or (name, 1, 0) not in habits.indexed:
        return None
    size = symbol.children[0] if symbol.children else scope.length(name)
    if size.op == "num" or size.name in n.INDEX_NAMES:
        return None
    return world.value(Node("div", Node("sum", _I, sym(name, _I), ONE, size), size))

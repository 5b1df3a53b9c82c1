"""Rules for numbers, sums, products, powers, functions, events and written-out matrices."""

from functools import lru_cache

from mpmath import libmp, mp, mpf

from ..context import cues
from ..context.shapes import is_capital
from ..context.usage import complement_of
from ..formulas import notation as n
from ..formulas.tree import DOTS, Node, constant
from . import functions
from .failures import Undefined, Unsupported
from .instances import Key, exact
from .matrices import Identity, Matrix, Value, as_matrix, column, from_blocks, number, transpose
from .world import Rule, World

MAX_TERMS = 20_000
_BASES = {"": 0, "log is to base 2": 2, "log is to base 10": 10}


def whole(world: World, node: Node) -> int:
    value = number(world.value(node))
    if type(value) is not mpf or not mp.isint(value):
        raise Undefined
    if mp.mag(value) > 64:
        raise Undefined("a number that is too large")
    return int(value)


def key_of(world: World, symbol: Node) -> Key:
    """A subscript is a value where it runs over values, and otherwise a label, as in `\\mu_n`."""
    if len(symbol.args) == 1:
        return symbol.args[0]
    name, *indices = symbol.args
    parts: list[str | int] = [name]
    for position, index in enumerate(indices):
        runs = (name, len(indices), position) in world.scope.habits.indexed
        if index.op == "num":
            parts.append(int(index.args[0]))
        elif index.op == "sym" and not index.children:
            counts = index.name in world.bound or (runs and world.scope.domain(index).integer)
            value = world.value(index) if counts else None
            counts = counts and type(value) is mpf and mp.isint(value)
            parts.append(int(value) if counts else index.name)  # type: ignore[arg-type]
        elif index.op == "add" or (runs and index.op == "sym"):
            parts.append(whole(world, index))
        else:
            parts.append(repr(index))
    return tuple(parts)


def members(world: World, nodes: tuple[Node, ...]) -> list[Value]:
    """The values in a list, with `x_1, ..., x_n` spelt out."""
    values = []
    for node in nodes:
        if node.op == "each":
            index, body, lower, upper = node.args
            term = world.function((index.name,), lambda body=body: world.value(body))
            values += [term(mpf(i)) for i in span(world, lower, upper)]
        else:
            values.append(world.value(node))
    return values


def span(world: World, lower: Node, upper: Node) -> range:
    first, last = whole(world, lower), whole(world, upper)
    if last - first > MAX_TERMS:
        raise Undefined(f"a sum or product of more than {MAX_TERMS} terms")
    return range(first, last + 1)


@lru_cache(maxsize=1024)
def _literal(node: Node, precision: int) -> Value:
    return exact(node.args[0])


def _add(world: World, node: Node) -> Value:
    terms = node.args
    total = world.value(terms[0])
    for term in terms[1:]:
        total = total + world.value(term)
    return total


def _neg(world: World, node: Node) -> Value:
    """Exactly, since a point next to the end of an integral has more bits than the precision."""
    value = world.value(node.args[0])
    return mp.make_mpf(libmp.mpf_neg(value._mpf_)) if type(value) is mpf else -value


def _mul(world: World, node: Node) -> Value:
    """Numbers commute, so a row times a column inside a longer product may be taken first."""
    scalar = None
    arrays: list[Value] = []
    for factor in node.args:
        value = world.value(factor)
        if type(value) is Matrix:
            if arrays and arrays[-1].shape[1] == len(value.rows) > 1:
                world.budget.spend(len(value.entries) * len(arrays[-1].rows) // 4)
                value = arrays.pop() * value
            if type(value) is Matrix:
                arrays.append(value)
                continue
        scalar = value if scalar is None else scalar * value
    if not arrays:
        if scalar != scalar:
            return _vanishing(world, node)
        return scalar
    result = arrays[0]
    for array in arrays[1:]:
        result = result * array
    return result if scalar is None else result * scalar


def _vanishing(world: World, node: Node) -> Value:
    """0 log 0 is 0, as it is in every likelihood and entropy."""
    if any("fn" in factor.ops and mp.isinf(world.value(factor)) for factor in node.args):
        return mp.zero
    raise Undefined


def _is_euler(world: World, base: Node) -> bool:
    value = world.value(base)
    return type(value) is mpf and abs(value - 2.718281828459045) < 1e-15


def _pow(world: World, node: Node) -> Value:
    base, exponent = node.args
    if base.op == "sym" and base.args[0] == "e" and _is_euler(world, base):
        return functions.exp(world.value(exponent))
    if base.name in world.scope.events and complement_of(node) is not None:
        return not world.value(base)
    value = world.value(base)
    if type(value) is Matrix:
        world.budget.spend(len(value.entries) * 2)
    return functions.power(mpf(value) if isinstance(value, bool) else value, world.value(exponent))


def logarithm(world: World, value: Value) -> Value:
    """`\\log` is natural, unless the text speaks of bits or only another base fits."""
    if "bases" not in world.kept:
        options = list(_BASES)
        if cues.said("bits", world.scope.prose):
            options[:2] = options[1], options[0]
        elif cues.said("nats", world.scope.prose):
            del options[1:]
        world.kept["bases"] = _BASES[options[world.choose("the base of log", *options)]]
    base = world.kept["bases"]
    return functions.log(value) / mp.log(base) if base else functions.log(value)


def _fn(world: World, node: Node) -> Value:
    name = node.args[0]
    world.budget.left -= 3
    if name == "log" and len(node.children) == 1:
        return logarithm(world, world.value(node.args[1]))
    if name not in functions.FUNCTIONS and (name, 1) not in functions.SPECIAL:
        raise Unsupported(f"the function {name} is not known")
    angle = constant(node.args[1]) if name in ("sin", "cos", "tan") else None
    if angle is not None and angle >= 15 and world.choose("angles", "", "angles are in degrees"):
        return functions.FUNCTIONS[name](mp.radians(exact(angle)))
    function = functions.FUNCTIONS.get(name) or functions.SPECIAL[name, 1]
    arguments = members(world, node.children)
    if len(arguments) != 1 and name not in (
        "max",
        "min",
        "diag",
        "kron",
        "entry",
        "logbase",
        "binomial",
    ):
        raise Unsupported(f"{name} with several arguments")
    if name in ("max", "min") and len(arguments) == 1 and not isinstance(arguments[0], Matrix):
        raise Unsupported("a maximum whose variable is not named")
    try:
        return function(*arguments)
    except TypeError:
        raise Unsupported(f"{name} with these arguments") from None


def _binom(world: World, node: Node) -> Value:
    top, bottom = node.args
    lower = world.value(bottom)
    if not isinstance(lower, Matrix):
        return functions.binomial(world.value(top), lower)
    ways = mp.fprod(functions.gamma(count + 1) for count in lower.entries)
    return functions.gamma(world.value(top) + 1) / ways


def _abs(world: World, node: Node) -> Value:
    """Bars around capitals may be a determinant, even where the capitals were read as numbers."""
    value = world.value(node.args[0])
    if type(value) is mpf and value < 0 and all(map(is_capital, node.names or "x")):
        if world.chance is None and world.choose("whether bars are a determinant", "", ""):
            return value
    return functions.absolute(value)


def _parameters(world: World, node: Node) -> Value:
    """A distribution's parameters as one vector, each shaped as its match in a second list."""
    own, other = (members(world, side.children) for side in node.children)
    shaped = (a + b * 0 for a, b in zip(own, other, strict=True))
    values = (value.scale if isinstance(value, Identity) else value for value in shaped)
    return column(entry for value in values for entry in as_matrix(value).entries)


def _either(world: World, node: Node) -> Value:
    return world.value(node.children[world.choose(node.args[0], *[""] * len(node.children))])


def _matrix(world: World, node: Node) -> Value:
    rows = []
    for row in node.children:
        if row.op == "each":
            index, body, lower, upper = row.args
            cells = world.function((index.name,), lambda body=body: members(world, body.children))
            rows += [cells(mpf(i)) for i in span(world, lower, upper)]
        else:
            rows.append(members(world, row.children if row.op == "list" else (row,)))
    return from_blocks(rows)


def _vector(world: World, node: Node) -> Value:
    nodes = (node,) if node.op == "each" else node.children
    return column(number(value) for value in members(world, nodes))


def _transpose(world: World, node: Node) -> Value:
    """A tuple is a column, with or without a transpose after it."""
    value = world.value(node.args[0])
    return value if node.args[0].op in ("list", "interval", "each") else transpose(value)


def _cases(world: World, node: Node) -> Value:
    for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
        if world.value(condition):
            return world.value(value)
    raise Undefined


def holds(sign: str, left: Value, right: Value) -> bool:
    left, right = number(left), number(right)
    if isinstance(left, mp.mpc) or isinstance(right, mp.mpc):
        raise Undefined
    close = left == right or abs(left - right) < mp.eps * 2**20 * min(abs(left), abs(right))
    if sign in ("=", r"\ne"):
        return close == (sign == "=")
    if sign not in n.ORDERS:
        raise Unsupported(f"the relation {sign} inside a formula")
    return sign not in "<>" if close else (left < right) == (sign in ("<", r"\le"))


def _rel(world: World, node: Node) -> Value:
    sign, left, right = node.args
    if sign not in (r"\in", r"\notin"):
        return holds(sign, world.value(left), world.value(right))
    value = world.value(left)
    if right.op == "interval":
        lower, upper, ends = right.args
        inside = holds(r"\le" if ends[0] == "[" else "<", world.value(lower), value)
        inside = inside and holds(r"\le" if ends[1] == "]" else "<", value, world.value(upper))
    elif right.op == "set" and DOTS not in right.children:
        inside = any(holds("=", value, member) for member in members(world, right.children))
    else:
        raise Unsupported("membership of a set that is not spelt out")
    return inside == (sign == r"\in")


def _truths(world: World, node: Node) -> list[bool]:
    values = [world.value(part) for part in node.args]
    if any(value not in (0, 1) for value in values):
        raise Unsupported("operations on sets")
    return [bool(value) for value in values]


def _refuse(reason: str) -> Rule:
    def rule(world: World, node: Node) -> Value:
        raise Unsupported(reason)

    return rule


RULES: dict[str, Rule] = {
    "num": lambda world, node: _literal(node, mp.prec),
    "inf": lambda world, node: mp.inf,
    "add": _add,
    "mul": _mul,
    "neg": _neg,
    "div": lambda world, node: world.value(node.args[0]) / world.value(node.args[1]),
    "pow": _pow,
    "fn": _fn,
    "fact": lambda world, node: functions.gamma(number(world.value(node.args[0])) + 1),
    "binom": _binom,
    "abs": _abs,
    "parameters": _parameters,
    "norm": lambda world, node: functions.norm(as_matrix(world.value(node.args[0]))),
    "transpose": _transpose,
    "paren": lambda world, node: world.value(node.args[0]),
    "either": _either,
    "matrix": _matrix,
    "list": _vector,
    "each": _vector,
    "interval": _vector,
    "cases": _cases,
    "rel": _rel,
    "and": lambda world, node: all(_truths(world, node)),
    "or": lambda world, node: any(_truths(world, node)),
    "not": lambda world, node: not _truths(world, node)[0],
    "dots": _refuse("dots whose pattern is not plain"),
    **dict.fromkeys(("set", "region"), _refuse("operations on sets")),
    **dict.fromkeys(("given", "versus"), _refuse("a bar outside a probability")),
    **dict.fromkeys(("over", "hole", "prefix"), _refuse("an operator without an operand")),
}

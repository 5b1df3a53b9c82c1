"""The expression tree: frozen, and interned so that equal trees are one object.

| op | args |
|--|--|
| num | value, decimal places (None if exact), whether dots follow |
| sym | name, *indices |
| add, mul, list, set, and, or, cap, cup | operands |
| neg, abs, norm, fact, transpose, not, paren | operand |
| div, pow, binom, given, versus | two operands |
| fn | name of a built-in function, *arguments |
| call | head symbol, list of arguments, list of conditions |
| either | what is ambiguous, *readings (the first is the likeliest) |
| sum, prod, each, int, at | variable, body, lower, upper (None where left out) |
| max, min, argmax, argmin | variable, body, region |
| lim | variable, body, point, side |
| diff | variable, body, order |
| rel | sign, left, right |
| interval | lower, upper, brackets |
| matrix | rows, each a list |
| cases | value, condition, value, condition, ... |
| inf, dots | none |
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

BINDERS = frozenset({"sum", "prod", "each", "int", "at", "max", "min", "argmax", "argmin", "lim"})
_INTERNED: "WeakValueDictionary[tuple[Any, ...], Node]" = WeakValueDictionary()


class Unreadable(Exception):
    """Notation that the parser does not know. The message names it."""


class Node:
    """`free` holds the symbols that no operator binds; `ops` every kind of node below.

    `name` is a symbol's or built-in function's name, or that of a call's head; otherwise empty.
    """

    __slots__ = ("__weakref__", "args", "children", "depth", "free", "name", "op", "ops", "size")
    op: str
    name: str
    args: tuple[Any, ...]
    children: tuple["Node", ...]
    free: frozenset["Node"]
    ops: frozenset[str]
    size: int
    depth: int

    def __new__(cls, op: str, *args: Any) -> "Node":
        node = _INTERNED.get((op, args))
        if node is None:
            node = _INTERNED[op, args] = super().__new__(cls)
            node.op, node.args = op, args
            node.name = args[0] if op in ("sym", "fn") else args[0].name if op == "call" else ""
            node.children = tuple(arg for arg in args if type(arg) is Node)
            read = node.children[:1] if op == "either" else node.children
            node.size = 1 + sum(child.size for child in read)
            node.depth = 1 + max((child.depth for child in node.children), default=0)
            node.ops = frozenset({op}).union(*(child.ops for child in read))
            node.free = _free(node, read)
        return node

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args))})"

    @property
    def names(self) -> set[str]:
        return {symbol.args[0] for symbol in self.free}


def _free(node: Node, children: tuple[Node, ...]) -> frozenset[Node]:
    if node.op == "call":
        children = (*node.args[0].children, *children[1:])
    if node.op in BINDERS and node.args[0] is not None:
        variable, body = node.args[:2]
        bound = variable.children if variable.op == "list" else (variable,)
        limits = node.children[2:] if node.op in ("sum", "prod", "each", "int", "at") else ()
        return body.free.difference(bound).union(*(limit.free for limit in limits))
    own = frozenset({node}) if node.op == "sym" else frozenset()
    return own.union(*(child.free for child in children))


def num(value: int | Fraction) -> Node:
    return Node("num", Fraction(value), None, False)


def sym(name: str, *indices: Node) -> Node:
    return Node("sym", name, *indices)


def listed(*items: Node) -> Node:
    return Node("list", *items)


def call(head: Node, *arguments: Node, given: tuple[Node, ...] = ()) -> Node:
    return Node("call", head, listed(*arguments), listed(*given))


def minus(left: Node, right: Node) -> Node:
    return Node("add", left, Node("neg", right))


def product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("mul", *factors)


def items(node: Node | None) -> tuple[Node, ...]:
    """The members of a list, or the node alone."""
    if node is None:
        return ()
    return node.children if node.op == "list" else (node,)


def walk(node: Node) -> Iterator[Node]:
    """Every node of the likeliest reading, parents first."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(node.children[:1] if node.op == "either" else reversed(node.children))


def rebuild(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with `change` applied to each child."""
    if not node.children:
        return node
    return Node(node.op, *(change(arg) if type(arg) is Node else arg for arg in node.args))


def substitute(node: Node, values: Mapping[Node, Node]) -> Node:
    if node in values:
        return values[node]
    return rebuild(node, lambda child: substitute(child, values))


def constant(node: Node | None) -> Fraction | None:
    """The value of a literal number, its negative or a ratio of such."""
    if node is None:
        return None
    if node.op == "num":
        return node.args[0]
    if node.op == "neg" and (inner := constant(node.args[0])) is not None:
        return -inner
    if node.op == "div":
        top, bottom = map(constant, node.args)
        return top / bottom if top is not None and bottom else None
    return None


ZERO, ONE, TWO = num(0), num(1), num(2)
MINUS_ONE = Node("neg", ONE)
HALF = Node("div", ONE, TWO)
INF = Node("inf")
DOTS = Node("dots")

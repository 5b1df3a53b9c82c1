"""Proves identities of rational functions exactly, with SymPy's polynomial rings."""

from typing import Any

from ..formulas.tree import Node, constant, walk

MAX_SIZE = 150
MAX_POWER = 6
MAX_ATOMS = 10


def _is_arithmetic(node: Node) -> bool:
    if node.op == "pow":
        power = constant(node.args[1])
        return power is not None and power.denominator == 1 and abs(power) <= MAX_POWER
    return node.op in ("num", "add", "neg", "mul", "div")


def _degree(node: Node) -> int:
    if node.op == "pow":
        return abs(int(constant(node.args[1]) or 0)) * _degree(node.args[0])
    if not node.children or node.op == "sym":
        return node.op == "sym"
    return (max if node.op == "add" else sum)(map(_degree, node.children))


def is_identity(left: Node, right: Node) -> bool:
    """Whether two rational functions of scalar symbols are the same one."""
    parts = [part for side in (left, right) for part in walk(side)]
    atoms = list(dict.fromkeys(part for part in parts if part.op == "sym"))
    if not 0 < len(atoms) <= MAX_ATOMS or left.size + right.size > MAX_SIZE or left is right:
        return False
    if not all(part.op == "sym" or _is_arithmetic(part) for part in parts):
        return False
    if max(_degree(left), _degree(right)) > 2 * MAX_POWER:
        return False
    from sympy.polys.domains import QQ
    from sympy.polys.rings import ring

    polynomials, *generators = ring([f"x{i}" for i in range(len(atoms))], QQ)
    one = polynomials.one

    def fraction(node: Node) -> tuple[Any, Any]:
        if node.op == "sym":
            return generators[atoms.index(node)], one
        if node.op == "num":
            return one * node.args[0].numerator, one * node.args[0].denominator
        top, bottom = fraction(node.children[0])
        if node.op == "neg":
            return -top, bottom
        if node.op == "pow":
            power = int(constant(node.args[1]) or 0)
            return (top**power, bottom**power) if power > 0 else (bottom**-power, top**-power)
        for a, b in map(fraction, node.children[1:]):
            if node.op == "add":
                top, bottom = (top + a, b) if b == bottom else (top * b + a * bottom, bottom * b)
            else:
                top, bottom = (top * a, bottom * b) if node.op == "mul" else (top * b, bottom * a)
        return top, bottom

    (a, b), (c, d) = fraction(left), fraction(right)
    return bool(b) and bool(d) and a * d == b * c

"""Reads `x_1 + ... + x_n`, `x_1 ... x_n` and `x_1, ..., x_n` as a pattern over a range."""

from .tree import DOTS, ONE, Node, constant, substitute, sym

INDEX = sym(r"\iota")
_OUTER = sym(r"\imath")


def _pattern(first: Node, last: Node, ends: set[tuple[Node, Node]], index: Node) -> Node:
    """What two terms share, with the index where they differ; `ends` collects the differences."""
    if first is last:
        return first
    if last.op == "pow" and first is last.args[0]:
        first = Node("pow", first, ONE)
    pairs = list(zip(first.args, last.args, strict=False))
    alike = first.op == last.op != "num" and len(first.args) == len(last.args)
    if alike and all(a == b or type(a) is type(b) is Node for a, b in pairs):
        parts = (_pattern(a, b, ends, index) if type(a) is Node else a for a, b in pairs)
        return Node(first.op, *parts)
    ends.add((first, last))
    return index


def expand(terms: list[Node], op: str) -> list[Node]:
    """Replace the dots and their neighbours by one `op` node, where the step is plainly 1."""
    if DOTS not in terms[1:-1]:
        return terms
    at = terms.index(DOTS, 1)
    index = _OUTER if terms[at - 1].ops & {"each", "sum", "prod"} else INDEX
    ends: set[tuple[Node, Node]] = set()
    body = _pattern(terms[at - 1], terms[at + 1], ends, index)
    if len(ends) != 1:
        return terms
    ((lower, upper),) = ends
    start, first = constant(lower), at - 1
    if start is None or start.denominator != 1:
        return terms
    while first:
        earlier = Node("num", start - 1, None, False)
        ends = set()
        if _pattern(terms[first - 1], terms[at + 1], ends, index) is not body:
            break
        if ends != {(earlier, upper)}:
            if all(constant(end) is not None for end, _ in ends):
                return terms
            break
        first, start, lower = first - 1, start - 1, earlier
    if index in upper.free or substitute(body, {index: upper}) is not terms[at + 1]:
        return terms
    whole = Node(op, index, body, lower, upper)
    return expand([*terms[:first], whole, *terms[at + 2 :]], op)

"""One link of a chain, and the comparison of values that it amounts to."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from ..context import cues
from ..context.declarations import is_density, symbols_of
from ..context.facts import distribution, families
from ..context.outline import Entry
from ..context.scope import Scope
from ..context.shapes import is_capital
from ..formulas import notation as n
from ..formulas.tree import HALF, ONE, ZERO, Node, call, items, listed, num, sym, walk

_CONSTANTS = {"const", "constant", "Const", "cst", "常数", "常數"}
_OTHER = sym(r"\xi")
_MOMENTS = 4


class Kind(Enum):
    EQUAL = "equal"
    ORDER = "order"
    UNEQUAL = "unequal"
    ROUGH = "approximately equal"
    RATIO = "proportional"
    OFFSET = "equal up to a constant"
    MOMENTS = "equal in moments"


@dataclass(frozen=True)
class Comparison:
    kind: Kind
    left: Node
    right: Node
    sign: str = "="

    @property
    def is_arithmetic(self) -> bool:
        plain = (self.left.ops | self.right.ops) <= {"num", "add", "neg", "mul", "div", "pow"}
        return plain and self.kind is Kind.EQUAL and ZERO not in (self.left, self.right)

    @cached_property
    def is_piecewise(self) -> bool:
        """Whether its truth may depend on signs, as with `|x|` or the root of a square."""
        return any(
            (part.op == "abs" and part.size < 8 and not any(map(is_capital, part.names)))
            or (part.op == "fn" and part.name in ("abs", "sign", "max", "min"))
            or (part.op == "fn" and part.name == "sqrt" and part.args[1].op == "pow")
            or (part.op == "pow" and part.args[1] is HALF and part.args[0].op == "pow")
            for side in (self.left, self.right)
            for part in walk(side)
        )

    @cached_property
    def heavy(self) -> bool:
        """Whether it may need quadrature, a series or a search."""
        ops = self.left.ops | self.right.ops
        return bool(ops & {"int", "lim", "argmax", "argmin", "max", "min", "inf"}) or any(
            part.op == "call"
            and (part.name in n.MOMENTS or is_density(part) or part.name in "HhKLFM")
            for side in (self.left, self.right)
            for part in walk(side)
        )


@dataclass(frozen=True)
class Link:
    """The link that ends at side `place + 1`. `start` is its left side's place, usually `place`."""

    scope: Scope
    place: int
    left: Node
    right: Node
    sign: str
    start: int

    @property
    def entry(self) -> Entry:
        return self.scope.entry

    @property
    def effort(self) -> int:
        """A search for a maximum needs most work, and an average over many variables gets least."""
        if (self.left.ops | self.right.ops) & {"argmax", "argmin"} or self.scope.estimator:
            return 8
        return 1 if self.scope.averages else 3

    def edited(self, side: str, node: Node) -> "Link":
        return replace(self, **{side: node})

    @cached_property
    def comparison(self) -> Comparison | None:
        left, right, sign = self.left, self.right, self.sign
        if sign == "=" and not self.start and self.scope.estimator and "argmax" not in right.ops:
            return Comparison(Kind.EQUAL, self.scope.estimator, right)
        if sign == r"\sim":
            return self._distributed()
        if sign == r"\to":
            tending = limit_variable(self.entry)
            return tending and Comparison(
                Kind.EQUAL, Node("lim", tending[0], left, tending[1], 0), right
            )
        if sign == r"\propto" and is_density(left) and not self.place:
            return Comparison(Kind.RATIO, self._kernel(left), right, sign)
        if sign == "=" and all(
            s.op == "call" and families(s) and not s.args[2].args for s in (left, right)
        ):
            if (same := _same_law(left, right)) is not None and families(left)[0].name != "Beta":
                return same
        if sign == "=" and not self.place and is_density(left) and _is_law_of(right, left):
            return Comparison(Kind.RATIO, Node("kernel", left), right)
        if sign in n.ORDERS:
            return Comparison(Kind.ORDER, left, right, sign)
        if sign not in n.EQUALITIES:
            kinds = {r"\ne": Kind.UNEQUAL, r"\approx": Kind.ROUGH, r"\propto": Kind.RATIO}
            return Comparison(kinds[sign], left, right, sign)
        if left.op == "int" and left.args[2:] == (None, None) and left.args[0] in right.free:
            if not any(map(is_density, walk(left))):
                return Comparison(Kind.EQUAL, left.args[1], Node("diff", left.args[0], right, ONE))
        bare = [_without_constant(side, other) for side, other in ((left, right), (right, left))]
        if bare != [left, right]:
            return Comparison(Kind.OFFSET, bare[0], bare[1])
        return Comparison(Kind.EQUAL, left, right)

    def _kernel(self, density: Node) -> Node:
        """Where only its own variables move, a conditional density needs no normalising."""
        moving = {symbol for option in variable_sets(self) for symbol in option}
        return density if moving & density.args[2].free else Node("kernel", density)

    def _distributed(self) -> Comparison | None:
        law = distribution(self.right)
        if law is None:
            return None
        head, parameters, explicit = law.args
        parameters = explicit if explicit.args else parameters
        if (earlier := distribution(self.left)) is not None and self.left.op == "call":
            return _same_law(earlier, law)
        first = self.entry.statement.sides[0].node
        if first is not None and is_density(first) and self.scope.subject:
            density = Node("call", head, listed(self.scope.subject[0]), parameters)
            return Comparison(Kind.RATIO if self.place else Kind.EQUAL, self.left, density)
        variable, given = self.left.args if self.left.op == "given" else (self.left, listed())
        if given.args or (
            variable.op == "sym" and not self.scope.definitions(("sym", variable.name))
        ):
            own = call(sym("p"), variable, given=given.children)
            density = Node("call", head, listed(variable), parameters)
            if _is_law_of(density, own):
                return Comparison(Kind.RATIO, Node("kernel", own), density)
            return Comparison(Kind.EQUAL, own, density)
        named = sym("E", Node("rel", r"\sim", _OTHER, Node("call", head, parameters, listed())))
        if self.scope.habits.kinds.kind(self.left).value != "scalar" or not self.left.free:
            return None
        sides = [
            listed(*(call(operator, Node("pow", x, num(k + 1))) for k in range(_MOMENTS)))
            for operator, x in ((sym("E"), self.left), (named, _OTHER))
        ]
        return Comparison(Kind.MOMENTS, sides[0], sides[1])


def _same_law(left: Node, right: Node) -> Comparison | None:
    """Two distributions of one family are the same if their parameters are."""
    ours, theirs = left.args[1], right.args[1]
    if families(left, True) != families(right, True) or len(ours.args) != len(theirs.args):
        return None
    return Comparison(
        Kind.EQUAL, Node("parameters", ours, theirs), Node("parameters", theirs, ours)
    )


def _is_law_of(law: Node, density: Node) -> bool:
    """Whether a side is a named distribution of a posterior's variable, on a fixed support.

    Both are then normalised, so they are equal if they are proportional.
    """
    variables = density.args[1].children
    if law.op != "call" or not families(law) or not density.args[2].args or len(variables) != 1:
        return False
    own = law.args[1].children == variables if law.args[2].args else variables[0] not in law.free
    unknown = any(s.name[0] == "\\" or s.name in "pw" for s in symbols_of(variables[0]))
    return own and unknown and families(law)[0].name not in ("Pareto", "Uniform")


def _without_constant(side: Node, other: Node) -> Node:
    """Drop a closing `+ const`, or a `+ C` that stands nowhere else."""
    if side.op == "sym" and side.name.rstrip(".") in _CONSTANTS:
        return ZERO
    if side.op != "add" or side.args[-1].op != "sym":
        return side
    *terms, last = side.children
    rest = terms[0] if len(terms) == 1 else Node("add", *terms)
    lone = last.name in "cC" and last not in rest.free and last not in other.free
    lone = lone and any(p.op == "int" or p.name in ("log", "ln") for p in walk(other))
    return rest if last.name.rstrip(".") in _CONSTANTS or lone else side


def limit_variable(entry: Entry) -> tuple[Node, Node] | None:
    """The variable and point of a nearby "as n -> infinity"."""
    passage = entry.passage
    for near in (passage, passage.previous, passage.next):
        for other in near.entries if near and near.sentence == passage.sentence else ():
            nodes = other.nodes
            introduced = cues.said("tending", other.passage.left) or "as" in other.statement.lead
            if other is not entry and other.signs == [r"\to"] and introduced and len(nodes) == 2:
                if nodes[0].op == "sym" and entry.nodes and nodes[0] in entry.nodes[0].free:
                    return nodes[0], nodes[1]
    return None


def is_truncated(node: Node) -> bool:
    """Whether a side ends in dots or a remainder such as O(x)."""
    return any(
        part.op == "dots" or (part.op == "call" and part.name in ("O", "o", r"\mathcal{O}"))
        for part in walk(node)
    )


def _is_density_or_law(head: Node | None) -> bool:
    return head is not None and (head.op == "given" or is_density(head))


def has_differential(link: Link) -> bool:
    """Whether each side ends in a differential, as in a substitution `du = 2x dx`."""
    sides = (link.left, link.right)
    return all(
        any(p.op == "mul" and sym("d") in p.args[:-1] for p in walk(side)) for side in sides
    ) or any(
        p.op == "div"
        and all(sym("d") in part.free for part in p.children)
        and p.args[1].op == "mul"
        for side in sides
        for p in walk(side)
    )


def variable_sets(link: Link) -> list[list[Node]]:
    """The variables in which two sides may be meant to be proportional, likeliest first."""
    scope = link.scope
    note = link.entry.statement.variables.get(link.place)
    if note is not None:
        return [list(items(note))]
    subject, head = scope.subject, link.entry.statement.sides[0].node
    if not subject:
        shared = sorted(link.left.free | link.right.free, key=repr)
        both = [s for s in shared if s in link.left.free and s in link.right.free] or shared
        both = [s for s in both if not scope.domain(s).integer and s.name not in ("e", r"\pi")]
        unknowns = [s for s in both if s.name.startswith("\\") and not s.name.startswith(r"\bar")]
        return [[symbol] for symbol in [*unknowns, *(s for s in both if s not in unknowns)]][:8]
    if link.sign != r"\propto" and len(subject) == 1 and _is_density_or_law(head):
        return [subject]
    unknowns = [s for s in subject if s.name.startswith("\\") or s.name in "pw"]
    options = [subject, unknowns, *([s] for s in unknowns)]
    while head is not None and head.op in ("fn", "either", "neg"):
        head = head.children[0]
    if not unknowns and head is not None and head.op == "call" and not families(head):
        given = [s for s in sorted(head.args[2].free, key=repr) if s.name != "m"]
        options += [given, *([s] for s in given)]
    return [option for i, option in enumerate(options) if option and option not in options[:i]]

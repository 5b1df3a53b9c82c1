"""A recursive-descent parser for one side of a relation: lists, sums, products and scripts.

It refuses what it does not know. Where notation can be read two ways (`a/bc`, `\\log xy`,
`n(n+1)`) the tree holds both readings in an `either` node.
"""

from collections.abc import Sequence
from fractions import Fraction

from ..documents.model import Token
from . import dots
from . import notation as n
from .cursor import MAX_DEPTH, Site
from .grammar import PREFIX, is_symbol
from .primaries import Primaries
from .tree import DOTS, Node, Unreadable, items, listed, product

_STOPS = (
    n.SIGNS | n.CLOSERS | {"", "+", "-", ",", ";", ":", "&", "\\\\", r"\end", r"\mid", r"\pm"}
    | {r"\cap", r"\cup", r"\setminus", r"\choose", r"\over", r"\quad", r"\mp"}
)  # fmt: skip
_TIMES = Node("times")
_SLASH = Node("slash")
_MAX_AMBIGUITIES = 200


def parse(
    tokens: Sequence[Token], known: dict[object, Node] | None = None
) -> tuple[Node, list[Site]]:
    """The tree of a side, and where its parts lie among the tokens.

    `known` keeps the trees of brackets between calls, at the price of their parts' places.
    """
    parser = Parser(tokens)
    parser.known = known
    try:
        node = parser.contents()
    except RecursionError:
        node = None
    if node is None or node.depth > 3 * MAX_DEPTH:
        raise Unreadable(f"notation nested more than {MAX_DEPTH} deep")
    if parser.next:
        raise parser.refuse()
    return node, parser.sites


class Parser(Primaries):
    _ambiguities = 0

    def contents(self) -> Node:
        """All that a bracket may hold: a list, perhaps with conditions after a bar."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"brackets nested more than {MAX_DEPTH} deep")
        outer, self.closing_bar = self.closing_bar, ""
        node = self._list()
        if self.next == self.ahead(1) == "|" or self.next == r"\|":
            self.at += 1 + (self.next == "|")
            node = Node("versus", node, self._list())
        elif self.skip(r"\choose"):
            node = Node("binom", node, self._list())
        elif self.skip(r"\over"):
            node = Node("div", node, self._list())
        elif self.skip("|", r"\mid", ";", ":"):
            conditions = list(items(self._list()))
            while self.skip(";", "|", r"\mid"):
                conditions += items(self._list())
            node = Node("given", node, listed(*conditions))
        self.closing_bar = outer
        self.depth -= 1
        return node

    def _list(self) -> Node:
        members = [self.mark("item", self.at, self.condition())]
        while self.skip(",", "\\\\"):
            members.append(self.mark("item", self.at, self.condition()))
        if len(members) == 1:
            return members[0]
        return listed(*dots.expand(members, "each"))

    def condition(self) -> Node:
        """An expression, or an event made of relations."""
        node = self._comparison()
        while self.next in (r"\cap", r"\cup", r"\setminus", "~and", "~or"):
            word, other = self.take(), self._comparison()
            other = Node("not", other) if word == r"\setminus" else other
            node = Node("or" if word in (r"\cup", "~or") else "and", node, other)
        return node

    def _comparison(self) -> Node:
        left, links = self.expression(), []
        while self.next in n.SIGNS:
            sign, right = self.take(), self.expression()
            links.append(Node("rel", sign, left, right))
            left = right
        return left if not links else links[0] if len(links) == 1 else Node("and", *links)

    def expression(self) -> Node:
        terms: list[Node] = []
        while not terms or self.next in ("+", "-"):
            start, negative = self.at, False
            while self.next in ("+", "-"):
                negative ^= self.take() == "-"
            term = self.term()
            term = Node("neg", term) if negative and term is not DOTS else term
            terms.append(self.mark("term", start, term))
            while self.next == "\\\\" and self.ahead(1) in ("&", "+", "-") and not self.in_table:
                self.at += 1 + (self.ahead(1) == "&")
        terms = _widen_sums(dots.expand(terms, "sum"))
        return terms[0] if len(terms) == 1 else Node("add", *terms)

    def term(self) -> Node:
        parts: list[Node] = []
        while not self._ends_term(bool(parts) and parts[-1].op not in ("times", "slash", PREFIX)):
            if self.skip(r"\cdot", r"\times"):
                parts.append(_TIMES)
            elif self.skip("/"):
                parts.append(_SLASH)
            elif self.skip(r"\otimes"):
                return Node("fn", "kron", self._product(parts), self.term())
            elif self.skip("-"):
                parts.append(Node("neg", self.factor()))
            else:
                parts.append(self.factor())
        if not parts:
            raise self.refuse()
        if len(parts) > 1 and parts[-1] is _TIMES:
            parts.pop()
        return self._product(parts) if parts != [_TIMES] else Node("sym", r"\cdot")

    def _ends_term(self, after_operand: bool) -> bool:
        text = self.next
        if text == "-" and not after_operand and self.texts[self.at - 1] not in ("+", "-", ""):
            return False
        if text in _STOPS or (text == "." and not self.ahead(1).isdigit()) or text.startswith("~"):
            return True
        if text in ("|", r"\|") and after_operand:
            if self.closing_bar == text or self.ahead(1) in ("_", "^"):
                return True
            bars = sum(other == text for other in self.level())
            return bars % 2 == 1 or (text == self.ahead(1) == "|" and bars == 2)
        return self.integrals > 0 and self.at_differential()

    def _product(self, parts: list[Node]) -> Node:
        """Give each prefix operator and slash its operand, from the right."""
        if len(parts) > 2 and DOTS in parts:
            parts = dots.expand([part for part in parts if part is not _TIMES], "prod")
        special = [i for i, part in enumerate(parts) if part.op in (PREFIX, "slash")]
        if not special:
            factors = [part for part in parts if part is not _TIMES]
            if not factors:
                raise Unreadable("an operator without an operand")
            return product(factors)
        i = special[-1]
        before, mark, after = parts[:i], parts[i], parts[i + 1 :]
        if not after or after[0] is _TIMES:
            raise Unreadable("an operator without an operand")
        readings = []
        for reach in _reaches(mark, after):
            operand = _divide(self._product(after[:reach]))
            if mark is _SLASH:
                if not before:
                    raise Unreadable("an operator without an operand")
                whole = Node("over", operand)
            else:
                whole = _fill(mark.args[0], operand)
            readings.append([*before, whole, *after[reach:]])
        self._ambiguities += len(readings) - 1
        if self._ambiguities > _MAX_AMBIGUITIES:
            readings = readings[:1]
        trees = list(dict.fromkeys(_divide(self._product(reading)) for reading in readings))
        what = "/" if mark is _SLASH else mark.args[0].name or mark.args[0].op
        return trees[0] if len(trees) == 1 else Node("either", f"reach of {what}", *trees)

    def factor(self) -> Node:
        start = self.at
        node = self.primary()
        if node.op == PREFIX:
            return node
        if node.op == "sym" and is_symbol(self.texts[start]) and self.opens_arguments(node):
            return self.mark("factor", start, self._application(node))
        if node.op == "pow" and node.args[0].op == "sym" and self.next == "(":
            return self.mark("factor", start, self._powered_application(node))
        if self.at > start + 1:
            self.mark("base", start, node)
        return self.mark("factor", start, self.scripts(node))

    def _application(self, head: Node) -> Node:
        """`f(x)`, which may also be `f` times `(x)`."""
        opener, start = self.next, self.at
        inner = self.bracketed()
        self.mark("bracket", start, inner)
        applied = self.applied(head, inner)
        if inner.op in ("list", "given", "versus", "rel", "and", "or", "not"):
            return self.scripts(applied)
        resume, sites = self.at, len(self.sites)
        called = self.scripts(applied)
        self.at = resume
        del self.sites[sites:]
        multiplied = Node("mul", head, self.scripts(Node("paren", inner)))
        return Node("either", f"call {opener}", called, multiplied, applied)

    def _powered_application(self, power: Node) -> Node:
        """`g^{-1}(y)` and `\\chi^2(n)`, beside the product `\\sigma^2(a + b)`."""
        head, exponent = power.args
        if head.name == r"\chi":
            return self._application(Node("sym", "chi2", *head.children))
        resume, sites = self.at, len(self.sites)
        inner = self.bracketed()
        if exponent is Node("neg", Node("num", Fraction(1), None, False)):
            called = self.applied(Node("sym", head.name + "^{-1}", *head.children), inner)
        else:
            called = Node("pow", self.applied(head, inner), exponent)
        if inner.op in ("list", "given"):
            return self.scripts(called)
        if inner.op not in ("sym", "num") and head.name not in ("f", "g", "F", r"\Phi", r"\Gamma"):
            self.at = resume
            del self.sites[sites:]
            return power
        resume = self.at
        called = self.scripts(called)
        self.at = resume
        multiplied = Node("mul", power, self.scripts(Node("paren", inner)))
        return Node("either", "call (", called, multiplied, self.applied(head, inner))


def _fill(template: Node, operand: Node) -> Node:
    """Put a prefix operator's operand in the place kept for it."""
    if template.op == "hole":
        return operand
    if "hole" not in template.ops:
        return template
    return Node(template.op, *(_fill(a, operand) if type(a) is Node else a for a in template.args))


def _reaches(mark: Node, after: list[Node]) -> list[int]:
    """How many of the following parts an operator may take, the likeliest count first."""
    operator = mark.args[0] if mark.op == PREFIX else mark
    if operator.op in ("sum", "prod"):
        index = operator.args[0]
        uses = [i for i, part in enumerate(after) if index in part.free]
        close = uses[-1] + 1 if uses else len(after)
        first = after.index(_TIMES) if _TIMES in after else 1
        return (
            [close]
            if operator.op == "sum"
            else list(dict.fromkeys([close if uses else first, len(after)]))
        )
    if operator.op == "diff" and _TIMES in after:
        return [len(after), after.index(_TIMES)]
    if operator.op not in ("fn", "pow", "call", "slash"):
        return [len(after)]
    run = 1
    while run < len(after) and after[run].op not in ("times", "over", "fn", "sum", "prod", "int"):
        run += 1
    if run == 1 and operator.op != "slash" and after[1:] and after[1].op == "over":
        return [1, 2]
    wide = operator.op != "slash" and all(part.op in ("num", "sym", "pow") for part in after[:run])
    return list(dict.fromkeys([run, 1] if wide else [1, run]))


def _divide(node: Node) -> Node:
    """Turn the `over` factors that slashes left into quotients."""
    if node.op != "mul" or all(factor.op != "over" for factor in node.children):
        return node
    factors: list[Node] = []
    for factor in node.children:
        if factor.op == "over" and factors:
            factors = [Node("div", product(factors), factor.args[0])]
        else:
            factors.append(factor)
    return product(factors)


def _widen_sums(terms: list[Node]) -> list[Node]:
    """A sum also covers the later terms that use its index, as in `\\sum_i x_i - y_i`."""
    for i, term in enumerate(terms[:-1]):
        if term.op == "sum":
            index, body, lower, upper = term.args
            uses = [j for j in range(i + 1, len(terms)) if index in terms[j].free]
            if uses and index not in term.free:
                body = Node("add", body, *terms[i + 1 : uses[-1] + 1])
                wide = [Node("sum", index, body, lower, upper), *terms[uses[-1] + 1 :]]
                readings = [Node("add", *wide), Node("add", *terms[i:])]
                return [*terms[:i], Node("either", "reach of sum", *readings)]
    return terms

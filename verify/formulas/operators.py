"""The parser's operators: functions, sums, integrals, derivatives, extrema and tables."""

from . import dots
from . import notation as n
from .grammar import HOLE, PREFIX, Grammar, is_symbol
from .tree import (
    DOTS,
    INF,
    ONE,
    Node,
    Unreadable,
    constant,
    items,
    listed,
    num,
    product,
    sym,
)

DIFFERENTIALS = ("d", '"d', r"\partial")


class Operators(Grammar):
    def _function(self, name: str) -> Node:
        power, base = None, None
        while self.next in ("^", "_"):
            if self.take() == "^":
                power = self.argument()
            else:
                base = self.argument()
        if power is Node("neg", ONE):
            name, power = {"sin": "asin", "cos": "acos", "tan": "atan", "tanh": "atanh",
                           "logit": "sigmoid"}.get(name, name + "^{-1}"), None  # fmt: skip
        bracketed = self.next in ("(", "[", r"\{") or (
            self.next == "{" and r"\choose" not in self.group_texts()
        )
        resume, sites = self.at, len(self.sites)
        operands = items(self.bracketed()) if bracketed else (HOLE,)
        if bracketed and self.next in ("!", "^") and name in ("ln", "log"):
            raised = self.next == "^" and self.ahead(1) == "2"
            if not raised:
                self.at, operands, bracketed = resume, (HOLE,), False
                del self.sites[sites:]
            elif power is None and base is None:
                self.at += 2
                inside = Node("fn", name, Node("pow", operands[0], num(2)))
                outside = Node("pow", Node("fn", name, *operands), num(2))
                return Node("either", "square of a logarithm", inside, outside)
        node = Node("fn", name, *operands)
        if base is not None:
            if name not in ("log", "ln"):
                raise Unreadable(f"a subscript on {name}")
            node = Node("fn", "logbase", *operands, base)
        node = node if power is None else Node("pow", node, power)
        return node if bracketed else Node(PREFIX, node)

    def _limits(self) -> tuple[Node | None, Node | None]:
        lower = upper = None
        while self.next in ("_", "^"):
            if self.take() == "_":
                lower = self.argument()
            else:
                upper = self.argument()
        return lower, upper

    def _extreme(self, word: str) -> Node:
        region, _ = self._limits()
        if region is None and self.next in ("(", "[", r"\{") and word in ("max", "min"):
            return Node("fn", word, *items(self.bracketed()))
        if word == "lim":
            if region is None or region.op != "rel" or region.args[0] != r"\to":
                raise Unreadable("a limit without its variable")
            _, variable, point = region.args
            return Node(PREFIX, Node("lim", variable, HOLE, point, 0))
        variable = _variable(region) if region is not None else None
        op = n.EXTREMES[word]
        return Node(PREFIX, Node(op, variable, HOLE, None if region is variable else region))

    def _big_operator(self, op: str) -> Node:
        region, upper = self._limits()
        if region is None:
            return Node(PREFIX, Node(op, sym("i"), HOLE, None, upper))
        variable = _variable(region)
        if region.op == "list" and region.args[-1].op == "rel" and region.args[-1].args[0] == "=":
            lower = region.args[-1].args[2]
        elif region is variable:
            lower = None
        elif region.op == "rel" and region.args[0] in ("=", r"\ge") and region.args[1] is variable:
            lower, upper = region.args[2], upper or (INF if region.args[0] != "=" else None)
        else:
            lower = Node("region", region, None)
        node = HOLE
        for index in reversed(items(variable)):
            node = Node(
                op, index, node, lower if node is HOLE or region.op == "list" else None, upper
            )
        return Node(PREFIX, node)

    def at_differential(self) -> bool:
        upright = self.next == '"d'
        return upright or (self.next == "d" and is_symbol(self.ahead(1)) and self.ahead(1) != "d")

    def _differential(self) -> Node:
        if not self.at_differential():
            raise Unreadable("an integral without its differential")
        self.take()
        if not is_symbol(self.next):
            raise Unreadable("the differential of an expression")
        variable = self._symbol()
        if variable.op not in ("sym", "pow") or self.next == "(":
            raise Unreadable("an integral against a measure")
        return variable

    def _integral(self, count: int) -> Node:
        lower, upper = self._limits()
        if lower is not None and lower.op == "rel" and lower.args[0] == "=":
            lower = lower.args[2]
        if lower is not None and upper is None:
            lower = Node("region", lower, None)
        self.integrals += 1
        body = ONE if self.at_differential() else self.expression()
        variables, self.above_bar = list(self.above_bar), ()
        variables += [self._differential() for _ in range(count - len(variables))]
        self.integrals -= 1
        if body is ONE and is_symbol(self.next) and not self.at_differential():
            body = self.expression()
        for variable in variables:
            body = Node("int", variable, body, lower, upper)
        return body

    def _fraction(self) -> Node:
        resume = self.at
        top = self.group_texts()
        self.skip_group()
        bottom = self.group_texts()
        self.at = resume
        ends_in_name = len(bottom) > 1 and is_symbol(bottom[1])
        if top[:1] and top[0] in DIFFERENTIALS and bottom[0] in DIFFERENTIALS and ends_in_name:
            return self._derivative()
        if self.integrals and len(top) > 1 and top[-2] in ("d", '"d') and is_symbol(top[-1]):
            self.take()
            numerator = ONE if self.at_differential() else self.expression()
            self.above_bar = [*self.above_bar, self._differential()]
            self.expect("}")
            return Node("div", numerator, self.argument())
        return Node("div", self.argument(), self.argument())

    def _derivative(self) -> Node:
        braced = self.skip("{")
        self.take()
        order = self.argument() if self.skip("^") else ONE
        body = self.expression() if braced and self.next != "}" else HOLE
        if braced:
            self.expect("}")
        self.expect("{")
        variables = []
        while self.skip(*DIFFERENTIALS):
            if not is_symbol(self.next):
                raise Unreadable("the differential of an expression")
            variables.append(self._symbol())
        self.expect("}")
        powers = [constant(v.args[1]) if v.op == "pow" else 1 for v in variables]
        if constant(order) not in (None, 1, sum(p or 0 for p in powers)) and None not in powers:
            raise Unreadable("a derivative whose orders above and below the bar differ")
        node = body
        for variable in variables:
            if variable.op == "pow" and order is not ONE:
                node = Node("diff", variable.args[0], node, variable.args[1])
            else:
                node = Node("diff", variable, node, order if len(variables) == 1 else ONE)
        return Node(PREFIX, node) if body is HOLE else node

    def _slashed_derivative(self) -> Node | None:
        """`dy/dx`, `d f(x)/dx` and `d(x^2)/dx`."""
        end = self.at + 1 + is_symbol(self.ahead(1))
        if self.texts[end] == "_":
            end = self.closer(end + 1) + 1 if self.texts[end + 1] == "{" else end + 2
        if self.texts[end] in ("(", "["):
            end = self.closer(end) + 1
        after = self.texts[end : end + 3]
        if end == self.at + 1 or after[:2] != ["/", self.next] or not is_symbol(after[2]):
            return None
        self.take()
        body = self.factor()
        self.expect("/")
        self.take()
        return Node("diff", self._symbol(), body, ONE)

    def _table(self, name: str) -> Node:
        if name not in n.MATRICES and name not in n.CASES:
            self._refuse_last()
        outer, self.in_table = self.in_table, True
        rows: list[Node] = []
        while not self.skip(r"\end"):
            rows += self._case() if name in n.CASES else [self._row()]
            if not self.skip("\\\\") and self.next != r"\end":
                raise self.refuse()
        self.in_table = outer
        if name in n.CASES:
            return Node("cases", *rows)
        matrix = Node("matrix", *dots.expand(rows, "each"))
        return Node("abs", matrix) if name == "vmatrix" else matrix

    def _row(self) -> Node:
        cells = [self.expression()]
        while self.skip("&"):
            cells.append(self.expression())
        return DOTS if set(cells) == {DOTS} else listed(*dots.expand(cells, "each"))

    def _case(self) -> list[Node]:
        value, conditions = self.expression(), []
        while self.next not in ("\\\\", r"\end"):
            if self.next in ("&", ",", ".", ";", ":", r"\quad") or (
                self.next.startswith("~") and self.next != "~or"
            ):
                self.take()
            else:
                conditions.append(self.condition())
        return [value, Node("and", *conditions)]


def _variable(region: Node) -> Node:
    """The variable that a subscript such as `0 \\le x \\le 1` or `i \\ne j` ranges over."""
    if region.op == "list":
        return listed(*dict.fromkeys(_variable(part) for part in region.children))
    if region.op == "and":
        return region.args[0].args[2] if region.args[0].op == "rel" else product([DOTS])
    if region.op == "given":
        return _variable(region.args[0])
    if region.op == "rel":
        return region.args[1] if region.args[1].op in ("sym", "pow") else region.args[2]
    if region.op not in ("sym", "pow"):
        raise Unreadable("this range under an operator")
    return region

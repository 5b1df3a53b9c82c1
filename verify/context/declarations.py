"""Files what each statement would declare: definitions, distributions, bounds and sets."""

from ...derive.families.family import Space
from ..formulas import notation as n
from ..formulas.tree import (
    DOTS,
    HALF,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Node,
    constant,
    items,
    num,
    sym,
    walk,
)
from . import cues
from .facts import (
    Condition,
    Definition,
    Facts,
    Law,
    Trait,
    distribution,
    families,
    measure_name,
    plain,
    variable_name,
)
from .outline import Entry

_ROLES = {
    Space.REAL: ("real",),
    Space.POSITIVE: ("positive",),
    Space.PROBABILITY: ("unit",),
    Space.INTEGER: ("integer",),
    Space.COUNT: ("integer",),
    Space.VECTOR: ("vector",),
    Space.POSITIVE_VECTOR: ("vector", "positive"),
    Space.COUNT_VECTOR: ("vector", "integer"),
    Space.SIMPLEX: ("vector", "simplex"),
    Space.MATRIX: ("matrix",),
    Space.DEFINITE: ("matrix", "definite"),
}


def definition_key(target: Node) -> object:
    """Symbols and calls are filed by name, densities together, and other quantities whole."""
    if is_density(target):
        return "density"
    return (target.op, target.name) if target.op in ("sym", "call") else target


def is_density(node: Node) -> bool:
    return node.op == "call" and node.name in n.DENSITIES | n.OTHER_DENSITIES


def isolate(side: Node, value: Node) -> tuple[Node, Node] | None:
    """Read `side = value` as giving a value to one name: `\\sigma^2 = v` gives `\\sigma`."""
    if side.op == "either":
        return isolate(side.args[1], value) if side.args[1].op == "call" else None
    if side.op in ("sym", "call", "diff"):
        return side, value
    if side.op == "pow" and side.args[0].op == "sym":
        if side.args[1] is TWO:
            return side.args[0], Node("pow", value, HALF)
        if side.args[1] is MINUS_ONE:
            return side.args[0], Node("pow", value, MINUS_ONE)
    if side.op == "div" and side.args[0] is ONE and side.args[1].op in ("sym", "pow"):
        return isolate(side.args[1], Node("div", ONE, value))
    if side.op == "fn" and side.name in ("log", "ln") and side.args[1].op == "call":
        return side.args[1], Node("fn", "exp", value)
    return None


def symbols_of(node: Node) -> list[Node]:
    """The symbols that a side lists, with `x_1, ..., x_n` as its general member."""
    members = [item.args[1] if item.op == "each" else item for item in items(node)]
    members = [m.args[0] if m.op == "pow" and m.args[1] is TWO else m for m in members]
    return [member for member in members if member is not DOTS] * all(
        member.op in ("sym", "dots") for member in members
    )


class Declarations:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def trait(self, entry: Entry, symbol: Node, role: str, *details: Node) -> None:
        self.facts.add(Trait(entry, symbol, role, details), symbol.name)

    def file(self, entry: Entry) -> None:
        sides = [side.node for side in entry.statement.sides]
        for i, sign in enumerate(entry.signs):
            left, right = sides[i], sides[i + 1]
            if left is None or right is None or (entry.asserted and not entry.statement.lead):
                continue
            if sign in n.EQUALITIES and not i:
                self._equality(entry, sides)
            elif sign == r"\sim" and sides[0] is not None:
                named = sides[0].op == "sym" or is_density(sides[0])
                self._sim(entry, sides[0] if named else left, right)
            elif sign == r"\in":
                for symbol in symbols_of(left):
                    self._membership(entry, symbol, right)
            elif sign in (r"\succ", r"\succeq") and left.op == "sym":
                self.trait(entry, left, "matrix")
                self.trait(entry, left, "definite")
            elif sign in n.ORDERS or sign == r"\ne":
                self._bound(entry, sign, left, right)

    def _bound(self, entry: Entry, sign: str, left: Node, right: Node) -> None:
        if not (symbols_of(left) or symbols_of(right) or is_condition(entry)):
            return
        for a in symbols_of(left) if left.op == "list" else [left]:
            for b in symbols_of(right) if right.op == "list" else [right]:
                relation = Node("rel", sign, a, b)
                if not relation.ops & {"call", "int", "diff", "dots"} and relation.size < 25:
                    self.facts.add(Condition(entry, relation), *relation.names)

    def _equality(self, entry: Entry, sides: list[Node | None]) -> None:
        head, first = sides[:2]
        assert head is not None and first is not None
        if entry.signs[0] == "=:":
            head, first = first, head
        bracketed = entry.statement.sides[1].tokens[0].text in "([" or entry.assumed
        if head.op == "sym" and first.op in ("list", "interval") and bracketed and not first.free:
            self.define(entry, head, Node("list", *first.children), 1)
            return
        if first.op in ("list", "set", "each") or (first.op == "interval" and head.op == "sym"):
            self._listing(entry, head, first)
            return
        if head.op == "sum" and first is ONE and head.args[1].op == "sym":
            self.trait(entry, head.args[1], "simplex")
        self._named_density(entry, head, first)
        run = next((i for i, sign in enumerate(entry.signs) if sign not in n.EQUALITIES), None)
        chain = [(i, node) for i, node in enumerate(sides[: (run or len(sides) - 1) + 1]) if node]
        if isolate(head, first) is None:
            if chain[-1][1].op == "sym" and head.free and chain[-1][1] not in head.free:
                self.define(entry, chain[-1][1], head, 0)
            return
        values = [(i, node) for i, node in chain[1:] if node.op not in ("list", "set")]
        heavy = bool(values) and bool(values[0][1].ops & {"int", "argmax", "argmin", "lim", "dots"})
        ends = list(
            dict.fromkeys([*values[-1:], *values[:1]] if heavy else values[:1] + values[-1:])
        )
        for i, node in reversed(ends):
            if (pair := isolate(head, node)) is not None:
                self.define(entry, *pair, i)
        if head.op == "sym" and first.op == "sym" and len(chain) > 2:
            self.define(entry, first, chain[-1][1], len(chain) - 1)
        called = isolate(first, head) if head.op == "sym" and len(chain) > 2 else None
        if called and called[0].op == "call" and called[0].name in "fgh":
            self.define(entry, called[0], chain[2][1], 2)

    def define(self, entry: Entry, target: Node, value: Node, side: int) -> None:
        if target.op == "sym" and self._reaches(value, target, entry, 6):
            self.facts.add(Definition(entry, target, value, 0), ("inverse", target))
            return
        if target.op == "call" and (families(target) or any(p is target for p in walk(value))):
            return
        self.facts.add(Definition(entry, target, value, side), definition_key(target))

    def _reaches(self, value: Node, target: Node, entry: Entry, depth: int) -> bool:
        """Whether a value depends on `target`, by itself or through earlier definitions."""
        if any(part is target for part in walk(value) if part.op == "sym"):
            return True
        for symbol in value.free if depth else ():
            known = self.facts.near(Definition, definition_key(symbol), entry)
            earlier = [fact for fact in known if fact.target is symbol and not fact.numeric]
            if earlier and self._reaches(earlier[0].value, target, entry, depth - 1):
                return True
        return False

    def _listing(self, entry: Entry, head: Node, members: Node) -> None:
        """`i = 1, ..., n` declares an index, and `x = (x_1, ..., x_n)` a sample."""
        if head.op != "sym":
            return
        first = members if members.op == "each" else members.children[0]
        if first.op == "each" and first.args[1].op == "sym" and first.args[1].children:
            self.trait(entry, head, "sample", first.args[1], first.args[3])
        elif first.op == "each" or constant(first) is not None:
            self._membership(entry, head, Node("set", *members.children))

    def _membership(self, entry: Entry, symbol: Node, space: Node) -> None:
        if space.op == "interval":
            lower, upper, brackets = space.args
            self.trait(entry, symbol, "real")
            self._bound(entry, r"\le" if brackets[0] == "[" else "<", lower, symbol)
            self._bound(entry, r"\le" if brackets[1] == "]" else "<", symbol, upper)
        elif space.op == "set":
            members = space.children
            if members[0].op == "each" and members[0].args[1] is members[0].args[0]:
                members = (members[0].args[2], DOTS, members[0].args[3])
            if DOTS in members:
                self.trait(entry, symbol, "integer")
                self._bound(entry, r"\le", members[0], symbol)
                if members[-1] is not DOTS:
                    self._bound(entry, r"\le", symbol, members[-1])
                    for size in members[-1].free:
                        self.trait(entry, size, "integer")
            elif all(constant(member) is not None for member in members):
                self.trait(entry, symbol, "choice", *members)
        else:
            self._number_set(entry, symbol, space)

    def _number_set(self, entry: Entry, symbol: Node, space: Node) -> None:
        base, power = space.args if space.op == "pow" else (space, None)
        kind = next(
            (n.NUMBER_SETS[name] for name in n.NUMBER_SETS if base.name.startswith(name)), ""
        )
        if not kind:
            return
        if power is not None:
            sizes = power.children if power.op == "mul" else (power,)
            self.trait(entry, symbol, "matrix" if len(sizes) == 2 else "vector", *sizes)
        if "+" in base.name or (kind == "N" and ZERO not in base.children):
            self.trait(entry, symbol, "positive")
        if kind == "N" and ZERO in base.children:
            self._bound(entry, r"\le", ZERO, symbol)
        if "+" not in base.name or kind != "R":
            self.trait(entry, symbol, "real" if kind == "R" else "integer")

    def _sim(self, entry: Entry, left: Node, right: Node) -> None:
        law = distribution(right)
        label = entry.statement.label
        measure = measure_name(label) if label is not None and label.name in "PQpq" else "p"
        if left.op == "call":
            if law is not None and is_density(left):
                self._named_density(entry, left, law)
            return
        variables, given = (
            (left.args[0], left.args[1].children) if left.op == "given" else (left, ())
        )
        logged = (
            variables.op == "fn"
            and variables.name in ("log", "ln")
            and variables.args[1].op == "sym"
        )
        known = logged and self.facts.near(Law, variable_name(variables.args[1].name), entry)
        if logged and law is not None and not known:
            variables, law = variables.args[1], distribution(Node("fn", "ln", law))
        joint = law is not None and not families(law, declared=True)[0].variable.scalar
        if joint and variables.op in ("list", "interval"):
            variables = Node("matrix", *(Node("list", member) for member in variables.children))
        if variables.op == "matrix" and law is not None:
            variables = self._stacked(entry, variables)
        for variable in symbols_of(variables):
            self.trait(entry, variable, "random")
            if law is not None:
                self.law(entry, variable, given, law, measure, variables.op == "pow")

    def _stacked(self, entry: Entry, column: Node) -> Node:
        """One vector for `[X_1; X_2]` or `[X; Y]`, whose entries the members then are."""
        members = [
            row.args[0] for row in column.children if row.op == "list" and len(row.args) == 1
        ]
        if len(members) != len(column.args) or any(member.op != "sym" for member in members):
            return column
        numbered = members == [sym(members[0].name, num(i + 1)) for i in range(len(members))]
        whole = sym(members[0].name if numbered else "".join(m.name for m in members))
        self.trait(entry, whole, "vector", num(len(members)), ONE)
        for i, member in enumerate(members if not numbered else ()):
            self.trait(entry, member, "random")
            self.define(entry, member, Node("fn", "entry", whole, num(i + 1)), 0)
        return whole

    def _named_density(self, entry: Entry, head: Node, value: Node) -> None:
        """`p(\\theta) = Beta(a, b)` and `q = N(0, 1)` declare distributions."""
        factors = value.children if value.op == "mul" else (value,)
        if not all(factor.op == "call" and families(factor) for factor in factors):
            return
        if head.op == "sym" and head.name in "pqfgPQ" and len(factors) == 1:
            self.law(entry, sym("x"), (), value, measure_name(head))
        elif is_density(head):
            targets = [t.args[1] if t.op == "rel" else t for t in head.args[1].children]
            for factor in factors:
                stated, parameters = factor.args[1:]
                explicit = bool(parameters.args)
                variable = stated.args[0] if explicit else targets[0]
                symbols = symbols_of(variable) if variable in targets else []
                if len(symbols) == 1 and len(factors) == len(targets):
                    law = Node(
                        "call", factor.args[0], parameters if explicit else stated, Node("list")
                    )
                    self.law(
                        entry,
                        symbols[0],
                        head.args[2].children,
                        law,
                        measure_name(head.args[0]),
                        variable.op == "pow",
                    )

    def law(
        self,
        entry: Entry,
        variable: Node,
        given: tuple[Node, ...],
        law: Node,
        measure: str = "p",
        squared: bool = False,
    ) -> None:
        if law.args[2].args:
            law = Node("call", law.args[0], law.args[2], Node("list"))
        fact = Law(entry, variable, given, law, measure, squared)
        self.facts.add(fact, variable_name(variable.name), "any")
        self.roles(entry, law, variable)
        size = law.args[1].args[0]
        if families(law, declared=True)[0].total and size.op == "sym":
            self.define(entry, size, Node("fn", "total", variable), 0)

    def roles(self, entry: Entry, law: Node, variable: Node | None) -> None:
        """A family's parameters and support say where its symbols live."""
        arguments = law.args[1].children
        named = families(law, declared=True)
        wide = any(
            plain(name) in (r"\Sigma", r"\Lambda", "I") or "mathbf" in name
            for name in law.names | (variable.names if variable else set())
        )
        family = next((f for f in named if f.variable.scalar != wide), named[0])
        ways = [family, *family.conventions]
        ways = [way for way in ways if len(way.parameters) == len(arguments)]
        for place, argument in enumerate(arguments if ways else ()):
            roles = set.intersection(*(set(_ROLES[way.parameters[place].space]) for way in ways))
            if argument.op == "pow" and argument.args[1] in (TWO, MINUS_ONE):
                argument = argument.args[0]
            elif argument.op == "div" and argument.args[0] is ONE:
                argument = argument.args[1]
            if argument.op == "sym" and plain(argument.name) not in ("I", "0"):
                for role in sorted(roles):
                    self.trait(entry, argument, role)
        if [parameter.name for parameter in family.parameters] == ["low", "high"] and len(
            arguments
        ) == 2:
            self._bound(entry, "<", *arguments)
        if variable is not None:
            for role in _ROLES[family.variable]:
                self.trait(entry, variable, role)


def is_condition(entry: Entry) -> bool:
    """Whether the words or the layout make a statement a premise rather than a result."""
    lead, passage = entry.statement.lead, entry.passage
    if entry.assumed or entry.statement.label is not None or "forall" in lead:
        return True
    if not entry.formula.display and cues.said("explained", passage.right):
        return True
    if "~" in lead and "and" not in lead:
        return True
    position = passage.entries.index(entry)
    following = passage.entries[position + 1 :]
    if following and following[0].statement.lead in (r"\implies", r"\iff") and not position:
        return True
    words = passage.before[-60:].rpartition(" then ")[0] == "" and passage.before[-60:]
    near = (words or "").split(",")[-1]
    return not entry.formula.display and (
        cues.said("supposing", near) or cues.said("solving", near) or near.strip().lower() == "for"
    )

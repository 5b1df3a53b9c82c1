"""A document's context, and the view of it that one statement has."""

from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from ..documents.model import Document
from ..formulas import notation as n
from ..formulas.tree import HALF, ZERO, Node, call, constant, num, sym, walk
from ..records import Options
from . import calls, cues
from .declarations import Declarations, definition_key, is_density, symbols_of
from .domains import Domain, bounds, member_bounds
from .facts import (
    Condition,
    Definition,
    Facts,
    Law,
    Trait,
    families,
    trails,
    variable_name,
)
from .outline import Entry, Outline, Section
from .prose import ProseReader
from .shapes import Kind, Sizes, slot
from .usage import Habits, events, outside_averages

_REACH = 60


class Context:
    def __init__(self, document: Document, options: Options, asserted: bool = False) -> None:
        self.options = options
        self.outline = Outline(document, asserted)
        self.facts = Facts()
        self._calls = {section: calls.settle(section) for section in self.outline.sections}
        declarations = Declarations(self.facts)
        for entry in self.outline.entries:
            declarations.file(entry)
        reader = ProseReader(declarations)
        for passage in self.outline.passages:
            reader.file(passage)
        self.habits = cache(self._habits)

    def _habits(self, section: Section) -> Habits:
        return Habits(section, self.facts, self._calls[section])


class Scope:
    """Answers questions about symbols as they are meant in one statement."""

    def __init__(self, context: Context, entry: Entry) -> None:
        self.context, self.entry, self.facts = context, entry, context.facts
        self.habits = context.habits(entry.section)
        self.kept: dict[object, Any] = {}
        self.traits = cache(self._traits)
        self.domain = cache(self._domain)
        self.definitions = cache(self._definitions)
        self.laws = cache(self._laws)
        self.member_bounds = cache(
            lambda symbol: member_bounds(symbol, self.facts.near(Condition, symbol.name, entry))
        )
        self.is_array = cache(self._is_array)
        self.blocks = cache(self._blocks)
        self.size = cache(self._size)

    def _traits(self, symbol: Node) -> dict[str, tuple[Node, ...]]:
        """A symbol's roles. Those of a vector or a whole sample also hold for its members."""
        found: dict[str, tuple[Node, ...]] = {}
        bold = rf"\mathbf{{{symbol.name}}}"
        for name in (symbol.name, bold) if symbol.children else (symbol.name,):
            traits = self.facts.near(Trait, name, self.entry, own=True)
            local = [trait for trait in traits if trait.entry.section is self.entry.section]
            for trait in local or traits:
                same = slot(trait.symbol) == slot(symbol)
                member = symbol.children and set(slot(trait.symbol)[1:]) <= {"*"}
                if same or (
                    member and trait.role not in ("vector", "matrix", "sample", "definite")
                ):
                    found[trait.role] = found.get(trait.role) or trait.details
        return found

    def _domain(self, symbol: Node) -> Domain:
        roles, habits, name = self.traits(symbol), self.habits, symbol.name
        lower, upper, strict = bounds(symbol, self.facts.near(Condition, name, self.entry))
        declared = lower is not None or upper is not None
        declared |= bool(
            roles.keys() & {"real", "positive", "unit", "integer", "choice", "simplex"}
        )
        integer = "integer" in roles or ("real" not in roles and self._counts(symbol))
        unit = "unit" in roles or "simplex" in roles or (name in habits.units and not integer)
        integer = integer and not unit and not (upper is not None and upper <= 1 and strict)
        if unit and (lower or 0) < 1:
            lower = Fraction(0) if lower is None else lower
            upper = Fraction(1) if upper is None or upper > 1 else upper
        if lower is None and "positive" in roles:
            lower, strict = Fraction(0), strict | {"lower"}
        if integer:
            lower = lower if lower is None else Fraction(lower // 1 + ("lower" in strict))
            upper = upper if upper is None else Fraction(-(-upper // 1) - ("upper" in strict))
        choices = tuple(constant(member) or Fraction(0) for member in roles.get("choice", ()))
        return Domain(lower, upper, integer, "real" in roles, declared, choices)

    def _counts(self, symbol: Node) -> bool:
        name = symbol.name
        return (
            name in self.habits.integers or name in self.habits.indices or name in self.dimensions
        )

    @cached_property
    def integers(self) -> set[str]:
        """The whole numbers in reach, other than indices and the sample size."""
        names = {s.name for s in self.reach if not s.children and self.domain(s).integer}
        return (names | self.dimensions) - (self.habits.indices - self.habits.sizes) - {"n", "N"}

    @cached_property
    def dimensions(self) -> set[str]:
        """The names that count rows and columns."""
        if all(kind is Kind.SCALAR for kind in self.habits.kinds.of.values()):
            return set()
        arrays = [s for s in self.reach if self.habits.kinds.kind(s) is not Kind.SCALAR]
        return {name for array in arrays for side in self.size(array) for name in side.names}

    def _definitions(self, key: object) -> list[Definition]:
        """Candidates, likeliest first. What heads this statement is not defined by later ones."""
        found = self.facts.near(Definition, key, self.entry)
        heads = [part for node in self.entry.nodes[:1] for part in walk(node) if node.size < 14]
        own = {fact.target for fact in self.facts.of(self.entry) if isinstance(fact, Definition)}
        found = [
            fact
            for fact in found
            if fact.entry.index < self.entry.index
            or not (fact.target in own or (fact.target.op != "sym" and fact.target in heads))
        ]
        found = [fact for fact in found if not self._is_solution(fact)]
        found = [f for f in found if not (HALF in f.value.args[1:] and self.is_array(f.target))]
        return sorted(found, key=lambda fact: fact.doubtful)

    def _is_solution(self, fact: Definition) -> bool:
        """A later row that solves this equation must follow from it, and not the other way."""
        entry, nodes = fact.entry, self.entry.nodes
        if (
            entry.passage is not self.entry.passage
            or entry.index < self.entry.index
            or len(nodes) < 2
        ):
            return False
        symbols = nodes[0].free | nodes[1].free
        row = entry.statement.lead in ("\\\\", r"\implies", r"\iff")
        return (
            row
            and nodes[0].op not in ("sym", "call")
            and symbols == fact.value.free | {fact.target}
        )

    def _laws(self, name: str) -> list[Law]:
        found = self.facts.near(Law, variable_name(name), self.entry)
        own = {fact.variable for fact in self.facts.of(self.entry) if isinstance(fact, Law)}
        found = [
            law
            for law in found
            if law.entry.index < self.entry.index
            or (law.variable not in own and (trails(law.entry, self.entry) or not own))
        ]
        local = [law for law in found if law.entry.section is self.entry.section]
        return local or found

    @cached_property
    def all_laws(self) -> list[Law]:
        return self.facts.near(Law, "any", self.entry)

    @cached_property
    def has_densities(self) -> bool:
        """Whether the statement takes a density of some named variable, or under a condition."""
        calls = [part for node in self.entry.nodes for part in walk(node) if is_density(part)]
        return any(c.name not in "fg" or c.args[0].children or c.args[2].args for c in calls)

    @cached_property
    def related(self) -> list[list[Node]]:
        """This statement's sides, then the definitions and laws that they lead to."""
        groups, seen = [self.entry.nodes], set()
        for group in groups:
            for part in (part for node in group for part in walk(node)):
                if part.op not in ("sym", "call") or part in seen or len(groups) > _REACH:
                    continue
                seen.add(part)
                candidates = self.definitions(definition_key(part))
                for fact in [fact for fact in candidates if not fact.numeric][:3]:
                    groups.append([fact.target, fact.value])
                for law in self.laws(part.name)[:3] if part.op == "sym" else ():
                    head, parameters, _ = law.distribution.args
                    groups.append([Node("call", head, Node("list", law.variable), parameters)])
        return groups

    @cached_property
    def reach(self) -> list[Node]:
        """Every symbol that this statement may lead to."""
        parts = (part for group in self.related for node in group for part in walk(node))
        return list(dict.fromkeys(part for part in parts if part.op == "sym"))

    @cached_property
    def sizes(self) -> Sizes:
        sizes = Sizes(self.habits.kinds, self._declared_size)
        for group in self.related:
            sizes.alike(group)
        for symbol in self.reach:
            if self.traits(symbol).keys() & {"definite", "symmetric", "square", "projection"}:
                sizes.square(symbol)
        return sizes

    def _declared_size(self, symbol: Node) -> tuple[Node, ...]:
        roles = self.traits(symbol)
        declared = roles.get("matrix") or roles.get("vector") or roles.get("sample", ())[1:]
        arity = len(symbol.children)
        length = self.habits.length(symbol.name, arity + 1, arity)
        return (length,) if length and not declared else declared

    def _size(self, symbol: Node) -> tuple[Node, Node]:
        return self.sizes.of(symbol, self.habits.dimension or sym("n"))

    def length(self, name: str) -> Node:
        """The size of the sample `name_1, ..., name_n`."""
        listing = self.listing(name)
        return num(len(listing.children)) if listing else self.habits.length(name) or sym("n")

    def _blocks(self, size: Node) -> Node | None:
        """An array with `size` rows that is defined in blocks, which then fix that size."""
        for symbol in self.reach if size.name in self.dimensions else ():
            known = [f for f in self.definitions(("sym", symbol.name)) if f.target is symbol]
            if known and known[0].value.op == "matrix" and "each" not in known[0].value.ops:
                if self.is_array(symbol) and self.size(symbol)[0] is size:
                    return symbol
        return None

    def listing(self, name: str) -> Node | None:
        """The numbers of `x = (2, 0, 5)`."""
        found = (fact for fact in self.definitions(("sym", name)) if not fact.target.children)
        return next((f.value for f in found if f.value.op == "list" and not f.value.free), None)

    @cached_property
    def conditions(self) -> list[Node]:
        """The inequalities that tie this statement's symbols together, nearest first."""
        names = {symbol.name for symbol in self.reach} | set(self.points.values())
        if self.entry.strict:
            assumed = [
                f for name in sorted(names) for f in self.facts.near(Condition, name, self.entry)
            ]
            names |= {
                name for fact in assumed if fact.entry.assumed for name in fact.relation.names
            }
        found: dict[frozenset[Node], list[Condition]] = {}
        for name in sorted(names):
            for fact in self.facts.near(Condition, name, self.entry):
                sign, left, right = fact.relation.args
                simple = {left.op, right.op} <= {"sym", "num", "neg"} and len(
                    fact.relation.free
                ) < 2
                close = fact.entry.section is self.entry.section or fact.entry.assumed
                indices = fact.relation.names & self.habits.indices
                if (
                    sign != "="
                    and close
                    and not (simple or indices)
                    and fact.relation.names <= names
                ):
                    kept = found.setdefault(fact.relation.free, [])
                    if (
                        not kept
                        or fact.entry.assumed
                        or kept[0].entry.passage.sentence == fact.entry.passage.sentence
                    ):
                        kept.append(fact)
        facts = sorted({f for kept in found.values() for f in kept}, key=self._distance)
        return list(dict.fromkeys([*self._implied, *(fact.relation for fact in facts)]))

    def _distance(self, fact: Condition) -> tuple[int, str]:
        return abs(fact.entry.index - self.entry.index), repr(fact.relation)

    @property
    def _implied(self) -> list[Node]:
        """A binomial coefficient of free symbols is meant inside Pascal's triangle."""
        found = []
        for node in self.entry.nodes:
            for part in walk(node):
                inside = part.op == "binom" and part.free <= node.free and part.free
                if inside and part.args[1].op in ("sym", "add", "num") and part.args[0].op != "neg":
                    found.append(Node("rel", r"\le", part.args[1], part.args[0]))
                    found.append(Node("rel", r"\le", ZERO, part.args[1]))
        return found

    @cached_property
    def points(self) -> dict[Node, str]:
        """The symbols that stand for a value of a random variable, as `k` does in `P(X = k)`."""
        found = {}
        for part in (part for node in self.entry.nodes for part in walk(node)):
            if part.op != "call":
                continue
            arguments, head = part.args[1].children, part.args[0]
            for event in arguments if part.name in n.PROBABILITIES else ():
                if event.op == "rel" and event.args[1].op == event.args[2].op == "sym":
                    found[event.args[2]] = event.args[1].name
            named = len(head.children) == len(arguments) == 1 and head.args[1].op == "sym"
            if named and part.name in "fpF" and arguments[0].op == "sym":
                found[arguments[0]] = head.args[1].name
        return {s: name for s, name in found.items() if not self.laws(s.name) or s.name.islower()}

    @cached_property
    def subject(self) -> list[Node]:
        """The variables that the chain is a function of: `\\theta` in `p(\\theta | x)`."""
        head = self.entry.statement.sides[0].node
        while head is not None and head.op in ("fn", "either", "neg"):
            head = head.children[0]
        if head is not None and head.op == "given":
            return symbols_of(head.args[0])
        if head is None or head.op != "call" or head.name in n.MOMENTS:
            return []
        if families(head) and not head.args[2].args:
            return []
        parts = [a.args[2] if a.op == "rel" else a for a in head.args[1].children]
        parts = [part.args[0] if part.op == "pow" else part for part in parts]
        return [part for part in parts if part.op == "sym"]

    @cached_property
    def estimator(self) -> Node | None:
        """The maximiser that an opening `\\hat\\theta` stands for, if the words call it the MLE or
        MAP.
        """
        head = self.entry.statement.sides[0].node
        if head is None or head.op != "sym" or not head.name.startswith(r"\hat{"):
            return None
        name, _, label = head.name[5:].partition("}")
        parameter, words = sym(name), f"{label} {self.entry.passage.before[-100:]}"
        kinds = [kind for kind in ("mle", "map") if cues.said(kind, words)]
        laws = [law for law in self.all_laws if parameter in law.distribution.free]
        if len(kinds) != 1 or len(laws) != 1 or head.children or self.is_array(parameter):
            return None
        data = sym(laws[0].variable.name)
        if kinds == ["map"]:
            posterior = call(sym("p"), parameter, given=(data,))
            return Node("argmax", parameter, posterior, None) if self.laws(name) else None
        return Node("argmax", parameter, call(sym("p"), data, given=(parameter,)), None)

    @cached_property
    def averages(self) -> bool:
        """Whether the statement takes moments, whose cost doubles with each member of a sample."""
        calls = (part for node in self.entry.nodes for part in walk(node) if part.op == "call")
        return r"\sim" in self.entry.signs or any(part.name in n.MOMENTS for part in calls)

    @cached_property
    def fixed(self) -> set[str]:
        return set().union(*map(outside_averages, self.entry.nodes))

    @cached_property
    def events(self) -> set[str]:
        return events(self.entry.nodes)

    @cached_property
    def rivals(self) -> set[str]:
        """Heads such as `f` that this statement sets beside `p` on the same arguments."""
        heads: dict[tuple[Node, ...], set[str]] = {}
        for part in (part for node in self.entry.nodes for part in walk(node)):
            if is_density(part) and part.name in n.DENSITIES:
                heads.setdefault(part.args[1:], set()).add(part.name)
        return {name for names in heads.values() if len(names) > 1 for name in sorted(names)[1:]}

    @cached_property
    def prose(self) -> str:
        """The section's words, and the opening words of the document."""
        sections = self.context.outline.sections
        opening = [s.prose for s in sections[:2] if s.epoch == self.entry.section.epoch]
        return " ".join(dict.fromkeys([*opening, self.entry.section.prose]))

    @cached_property
    def independent(self) -> bool:
        stacked = (note for e in self.entry.section.entries for note in e.statement.notes)
        perpendicular = any(r"\perp" in e.signs for e in self.entry.section.entries)
        return perpendicular or cues.said("independent", " ".join([self.prose, *stacked]))

    @cached_property
    def may_be_independent(self) -> bool:
        """Not where the formula keeps a covariance, or its sentence allows for dependence."""
        if self.independent:
            return True
        calls = (part for node in self.entry.nodes for part in walk(node) if part.op == "call")
        covariance = any(n.MOMENTS.get(c.name) == "Cov" and len(c.args[1].args) == 2 for c in calls)
        words = self.entry.passage.before
        return not (
            covariance
            or cues.said("dependent", words)
            or cues.said("general", words)
            or self.entry.asserted
        )

    def _is_array(self, symbol: Node) -> bool:
        if symbol.op != "sym":
            return False
        return self.habits.kinds.kind(symbol) is not Kind.SCALAR

    def is_sample(self, symbol: Node) -> bool:
        """Whether a bare name stands for all of `x_1, ..., x_n`."""
        if symbol.children:
            return False
        laws = self.laws(symbol.name)
        return bool(laws) and all(law.variable.children for law in laws)

"""The model that a text has declared: which law or density each variable follows, given what."""

from dataclasses import dataclass
from functools import cache, lru_cache

from ..context.declarations import definition_key, is_density
from ..context.facts import Definition, Law, measure_name, plain, variable_name
from ..context.scope import Scope
from ..formulas import notation as n
from ..formulas.tree import Node, sym, walk

_DATA = {"d", "x", "y", "data"}


def unhatted(name: str) -> str:
    for accent in (r"\hat{",):
        if name.startswith(accent):
            return name[len(accent) :].replace("}", "", 1)
    return name


def subject(argument: Node) -> tuple[Node | None, Node]:
    """The variable that an argument of `p(...)` speaks of, and the value that it gives it."""
    if argument.op == "rel" and argument.args[0] == "=" and argument.args[1].op == "sym":
        return argument.args[1], argument.args[2]
    if argument.op == "each":
        return subject(argument.args[1])[0], argument
    inner = (
        argument.children[0] if argument.op == "pow" and argument.args[1].op == "num" else argument
    )
    if inner.op == "sym":
        return sym(unhatted(inner.name), *inner.children), inner
    return None, argument


@lru_cache(maxsize=4096)
def subjects(call: Node) -> tuple[list[tuple[Node | None, Node]], list[tuple[Node | None, Node]]]:
    """A density's variables and conditions. A subscript, as in `f_{X|Y}`, names them."""
    head, arguments, given = call.args
    labels = [
        label
        for index in head.children
        for part in (index.children if index.op == "given" else (index,))
        for label in (part.children if part.op == "list" else (part,))
        if label.op == "sym"
    ]
    pairs = [subject(argument) for argument in (*arguments.children, *given.children)]
    named = labels and (labels[0].name not in n.INDEX_NAMES and labels[0].name != "n")
    if named and len(labels) in (len(arguments.args), len(pairs)):
        values = [a if a.op != "rel" else a.args[2] for a in (*arguments.children, *given.children)]
        pairs[: len(labels)] = zip(labels, values, strict=False)
    return pairs[: len(arguments.args)], pairs[len(arguments.args) :]


@lru_cache(maxsize=4096)
def identity(symbol: Node) -> str:
    """A variable's name for matching: `X`, `x` and `x_i` are one, but `x_1` is its own."""
    labels = [repr(i) for i in symbol.children if not i.names & n.INDEX_NAMES]
    return variable_name(symbol.name) + "".join(labels)


@dataclass(frozen=True, eq=False)
class Factor:
    """One variable's declared law, or its density as a formula."""

    fact: Law | Definition
    variable: Node
    given: frozenset[str]
    parents: frozenset[str]
    measure: str


class Network:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.factors = cache(self._factors)
        self.choices = cache(self._choices)
        self.symbols = cache(self._symbols)
        self.is_posterior = cache(self._is_posterior)
        self.ancestors = cache(self._ancestors)

    def _factors(self, name: str) -> list[Factor]:
        name, found = variable_name(name), []
        for law in self.scope.laws(name):
            given = self._names(subject(part)[0] for part in law.given)
            found.append(
                Factor(law, law.variable, given, self.closure(law.distribution), law.measure)
            )
        for fact in self.scope.definitions("density"):
            targets, conditions = subjects(fact.target)
            variable = targets[0][0]
            if len(targets) > 1 or variable is None or variable_name(variable.name) != name:
                continue
            if (
                targets[0][1].op == "sym"
                and fact.value.free
                and not any(map(is_density, walk(fact.value)))
            ):
                given = self._names(variable for variable, _ in conditions)
                parents = self.closure(fact.value) - {name}
                found.append(
                    Factor(fact, variable, given, parents, measure_name(fact.target.args[0]))
                )
        place = self.scope.entry.index
        return sorted(
            found, key=lambda f: (f.fact.entry.index > place, abs(f.fact.entry.index - place))
        )

    def _names(self, variables: object) -> frozenset[str]:
        return frozenset(variable_name(v.name) for v in variables if v is not None)  # type: ignore[attr-defined]

    def is_used(self, name: str) -> bool:
        """Whether a condition's value can matter: it has a law, or something depends on it."""
        reached = (
            symbol.name
            for group in self.scope.related[1:]
            for node in group
            for symbol in node.free
        )
        alone = sum(name in side.names for side in self.scope.entry.nodes) < 2
        return (
            bool(self.factors(name))
            or not alone
            or variable_name(name) not in _DATA
            or name in reached
        )

    def closure(self, node: Node) -> frozenset[str]:
        """The variables that a tree depends on, through the author's definitions too."""
        return frozenset(variable_name(symbol.name) for symbol in self.symbols(node))

    def _symbols(self, node: Node) -> list[Node]:
        found = sorted(node.free, key=repr)
        for symbol in found:
            more = [sym(symbol.name[5:-1], sym("i"))] if symbol.name.startswith(r"\bar{") else []
            for fact in self.scope.definitions(definition_key(symbol))[:2]:
                if len(fact.target.args) == len(symbol.args) and len(found) < 80:
                    more += sorted(fact.value.free, key=repr)
            found += [other for other in more if other not in found]
        return found

    def _is_posterior(self, factor: Factor) -> bool:
        name = variable_name(factor.variable.name)
        for other in factor.given - {name}:
            likelihoods = self.factors(other)
            if any(
                name in f.parents and f.fact.entry.index < factor.fact.entry.index
                for f in likelihoods
            ):
                if other in _DATA or name not in _DATA:
                    return True
            elif other in _DATA and name not in _DATA:
                return True
        return False

    def _choices(self, symbol: Node, given: frozenset[str], measure: str) -> list[Factor]:
        """The factors that may govern a variable when `given` is known, likeliest first."""
        factors = [f for f in self.factors(symbol.name) if self._speaks_of(f.variable, symbol)]
        factors = [f for f in factors if f.measure == measure]
        exact = [f for f in factors if f.variable.name == symbol.name]
        factors = exact if exact and plain(symbol.name).islower() else factors
        posteriors = [f for f in factors if self.is_posterior(f)]
        others = [f for f in factors if f not in posteriors]
        laws = [f for f in others if isinstance(f.fact, Law)]
        restated = [
            f for f in others if f not in laws and any(f.parents <= g.parents for g in laws[:1])
        ]
        others.sort(key=lambda f: f in restated or not (f in laws or f.given))
        observed = [f for f in posteriors if f.given <= given]
        if observed or others:
            return [*observed, *others][:4]
        return [] if given else posteriors[:1]

    def _speaks_of(self, declared: Node, symbol: Node) -> bool:
        general = identity(declared) == variable_name(declared.name)
        if general and declared.children:
            return len(symbol.children) == len(declared.children) or not symbol.children
        return identity(declared) == identity(symbol) and len(declared.args) == len(symbol.args)

    def _ancestors(self, name: str) -> frozenset[str]:
        found = [name]
        for known in found:
            for factor in self.factors(known):
                if not self.is_posterior(factor):
                    found += [parent for parent in sorted(factor.parents) if parent not in found]
        return frozenset(found[1:])


def network_of(scope: Scope) -> Network:
    if "network" not in scope.kept:
        scope.kept["network"] = Network(scope)
    return scope.kept["network"]

"""Averages over random variables, found one at a time.

A body is evaluated until it meets a random variable that has no value yet. That variable is then
summed or integrated out, and the body tried again inside. A law's parameters are evaluated the same
way, so parents come before their children. Conditioning weighs each outcome by the density of what
was observed. Expectations, probabilities, marginals and posteriors are all this one average.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mpmath import mp, mpf

from ..context.facts import Law, variable_name
from ..formulas.tree import Node, num, sym
from .arithmetic import key_of
from .distributions import Distribution, build
from .draws import domain_of
from .failures import Unsupported
from .instances import Key, exact, name_of
from .matrices import Matrix, Value, number
from .measures import integral, series
from .network import Factor, Network, identity, network_of
from .symbols import candidates, pattern
from .unnamed import COMPONENT, Components, Unnamed, variable_key
from .world import World

MAX_INTEGRALS = 2
MAX_VARIABLES = 7


class Unbound(Exception):
    """A random variable was met that has no value yet."""

    def __init__(self, symbol: Node, key: Key) -> None:
        self.symbol, self.key = symbol, key


class _NeedsQuadrature(Exception):
    """A Gauss rule cannot serve, since some variable is not Normal."""


def network(world: World) -> Network:
    return network_of(world.scope)


def outcome_key(key: Key) -> Key:
    key = variable_key(key)
    return ("#", key) if isinstance(key, str) else ("#", *key)


@dataclass
class Chance:
    """One average in progress. `random` names its variables; `given` those that are conditions."""

    random: frozenset[str]
    given: frozenset[str] = frozenset()
    measure: str = "p"
    unnamed: bool = False
    laws: dict[str, Node] = field(default_factory=dict)
    breaks: Callable[[Key], list[Value]] | None = None
    floor: int = 0
    order: int = 0
    variables: list[str] = field(default_factory=list)
    integrals: int = 0

    def covers(self, symbol: Node) -> bool:
        return symbol.name in self.random

    def outcome(self, world: World, symbol: Node, key: Key) -> Value | None:
        """A random symbol's present value, or None for a symbol that is not random in itself."""
        if symbol.args[0] not in self.random:
            return None
        bound = world.bound.get(outcome_key(key))
        if bound is not None and bound[1] > self.floor:
            world.touched |= bound[1]
            return bound[0]
        if (symbol, self.measure) not in world.kept:
            world.kept[symbol, self.measure] = self._is_variable(world, symbol)
        if not world.kept[symbol, self.measure]:
            return None
        raise Unbound(symbol, key)

    def _is_variable(self, world: World, symbol: Node) -> bool:
        net, scope = network(world), world.scope
        declared = net.choices(symbol, self.given, self.measure)
        for fact, _ in candidates(world, symbol)[:1]:
            names = {s.name for s in net.symbols(fact.value)} - {symbol.name}
            if not declared or any(name in self.random and net.factors(name) for name in names):
                return False
        if declared:
            return bool(symbol.children) or not scope.is_sample(symbol)
        if symbol.children:
            labelled = identity(symbol) != variable_name(symbol.name)
            member = scope.is_array(sym(symbol.name)) and not scope.is_array(symbol)
            parameter = labelled and bool(net.factors(symbol.name) or symbol.name.startswith("\\"))
            return not (member or parameter)
        return not symbol.name.startswith(r"\bar{") or symbol.name[5:-1] not in self.random

    def factor(self, world: World, symbol: Node) -> Factor | None:
        if self.unnamed:
            return None
        found = network(world).choices(symbol, self.given, self.measure)
        if not found:
            return None
        return found[world.choose(f"the law of {variable_name(symbol.name)}", *[""] * len(found))]

    def source(self, world: World, symbol: Node, key: Key) -> Any:
        """A variable's distribution given its parents, which must have values by now."""
        if key == COMPONENT:
            return Components(world, self.measure)
        if symbol.name in self.laws:
            return build(world, self.laws[symbol.name])
        factor = self.factor(world, symbol)
        if factor is None:
            component = world.bound.get(outcome_key(COMPONENT))
            if component is None or component[1] <= self.floor:
                raise Unbound(symbol, COMPONENT)
            world.touched |= component[1]
            world.trace.marks.add("unnamed")
            world.trace.unnamed.add(variable_key(key))
            world.trace.leaves.setdefault(outcome_key(name_of(key)), None)
            if self.measure != "p":
                world.trace.leaves.setdefault(("()", self.measure), None)
            return Unnamed(world, symbol, key, self.measure, component[0])
        world.trace.facts[factor.fact] = None
        world.trace.marks.add("declared")
        indices = pattern(world, sym(symbol.name, *factor.variable.children), symbol) or {}
        world.budget.spend(6)
        if isinstance(factor.fact, Law):
            used: dict[Key, Value] = {k: i for k, i in indices.items() if k in factor.parents}
            return world.given(used, Node("law", factor.fact))
        written = Written(world, factor, indices)
        for parent in network(world).symbols(factor.fact.value):
            if parent.name != written.point.name and self.covers(parent) and not parent.children:
                world.value(parent)
        return written

    def run(self, world: World, body: Callable[[], Value]) -> Value:
        try:
            return body()
        except Unbound as unbound:
            symbol, key = unbound.symbol, unbound.key
        while True:
            if isinstance(key, tuple):
                symbol = sym(symbol.name, *_literal(symbol, key))
            try:
                source = self.source(world, symbol, key)
                break
            except Unbound as unbound:
                if (unbound.symbol, unbound.key) == (symbol, key) or len(self.variables) > 30:
                    raise Unsupported(
                        "distributions that depend on each other in a circle"
                    ) from None
                self.variables.append("")
                symbol, key = unbound.symbol, unbound.key
        while self.variables and not self.variables[-1]:
            self.variables.pop()
        return self._over(world, source, key, body)

    def _over(self, world: World, source: Any, key: Key, body: Callable[[], Value]) -> Value:
        world.budget.spend(15)
        if len(self.variables) >= MAX_VARIABLES - 2 * bool(self.order):
            raise Unsupported("an average over too many random variables")
        inner = world.function((outcome_key(key),), lambda: self.run(world, body))
        rule = (
            source.gauss_rule(self.order) if self.order and hasattr(source, "gauss_rule") else None
        )
        continuous = rule is None and not source.discrete
        if continuous and self.order:
            raise _NeedsQuadrature
        if self.integrals + continuous > MAX_INTEGRALS:
            raise Unsupported("an average over more than two continuous variables")
        if not isinstance(source, Unnamed | Components) and self._has_stranger(world, key):
            world.doubt("the text does not say that its variables are independent")
        self.variables.append(name_of(key))
        self.integrals += continuous
        try:
            if rule is not None:
                world.trace.marks.add("gauss")
                return sum((inner(x) * weight for x, weight in rule), mp.zero)
            breaks = self.breaks(key) if self.breaks and continuous else []
            return source.average(world, inner, breaks)
        finally:
            self.variables.pop()
            self.integrals -= continuous

    def _has_stranger(self, world: World, key: Key) -> bool:
        ancestors = network(world).ancestors(variable_name(name_of(key)))
        others = (variable_name(name) for name in self.variables if name not in ("", COMPONENT))
        return not world.scope.independent and any(name not in ancestors for name in others)

    def average(
        self,
        world: World,
        body: Callable[[], Value],
        pinned: Iterable[tuple[Node, Key, Value]] = (),
        smooth: bool = False,
    ) -> Value:
        """The mean of `body`, with the pinned variables held. `smooth` tries Gauss rules first."""
        world.budget.spend(30)
        pinned = list(pinned)
        keys = tuple(outcome_key(key) for _, key, _ in pinned)
        outer, self.floor = world.chance, world.bit
        label = self.random, self.given, self.measure, self.unnamed, tuple(self.laws.items())

        def once(order: int) -> Value:
            self.order = order
            inner = world.function(keys, lambda: self.run(world, body), label=label)
            return inner(*(value for _, _, value in pinned))

        world.chance = self
        try:
            return _ladder(world, once) if smooth and not self.unnamed else once(0)
        except Unbound:
            raise Unsupported("distributions that depend on each other in a circle") from None
        finally:
            world.chance = outer


def _ladder(world: World, once: Callable[[int], Value]) -> Value:
    """Raise the order of the Gauss rules until two agree, or else integrate."""
    marks = world.trace.marks
    marks.discard("gauss")
    try:
        last = once(2)
        if "gauss" not in marks:
            return last
        for order in (3, 4, 5):
            value = once(order)
            gap, size = (
                x.largest() if isinstance(x, Matrix) else abs(x) for x in (value - last, value)
            )
            if gap <= max(size, 1e-6) * mpf(10) ** -(world.digits + 5):
                return value
            last = value
    except (_NeedsQuadrature, ArithmeticError):
        pass
    return once(0)


def _literal(symbol: Node, key: tuple[str | int, ...]) -> list[Node]:
    """A symbol's subscripts with their present values, for use outside the sum that binds them."""
    return [
        num(value) if isinstance(value, int) else index
        for index, value in zip(symbol.children, key[1:], strict=True)
    ]


class Written:
    """A density that the author gave as a formula."""

    def __init__(self, world: World, factor: Factor, indices: dict[Key, Value]) -> None:
        fact: Any = factor.fact
        argument = fact.target.args[1].args[0]
        self.point = argument.args[2] if argument.op == "rel" else argument
        self.squared = self.point.op == "pow"
        self.point = self.point.args[0] if self.squared else self.point
        self.world, self.body, self.indices = world, fact.value, indices
        self.domain = domain_of(world, self.point)
        self.discrete = self.domain.integer
        self._function: Callable[[Value], Value] | None = None

    def density(self, x: Value) -> Value:
        world = self.world
        if self._function is None:
            keys = (*self.indices, key_of(world, self.point))
            self._function = world.function(keys, lambda: world.value(self.body))
        return self._function(*self.indices.values(), x)  # type: ignore[call-arg]

    def average(self, world: World, f: Callable[[Value], Value], breaks: list[Value]) -> Value:
        domain = self.domain
        if world.scope.is_array(self.point) or self.squared:
            raise Unsupported("an average over a distribution of vectors or matrices")
        lower = -mp.inf if domain.lower is None else exact(domain.lower)
        upper = mp.inf if domain.upper is None else exact(domain.upper)
        if not domain.declared:
            world.doubt("the range of a variable had to be guessed")

        def weighted(x: Value) -> Value:
            return f(x) * number(self.density(x))

        if self.discrete:
            return series(world, weighted, max(lower, 0), upper)
        return integral(world, weighted, lower, upper, breaks)


class Root:
    """A symbol whose square has a law. Its density is that of the square, as authors write it."""

    discrete = False

    def __init__(self, square: Distribution) -> None:
        self.square = square

    def density(self, x: Value) -> Value:
        return self.square.density(x * x)

    def average(self, world: World, f: Callable[[Value], Value], breaks: list[Value]) -> Value:
        return self.square.average(world, lambda y: f(mp.sqrt(y)), [x * x for x in breaks])


def law_value(world: World, node: Node) -> Value:
    """The rule for a `law` node, which lets a distribution be cached as any value is."""
    law = node.args[0]
    shape = None
    if world.scope.is_array(law.variable):
        outside = world.fresh()
        rows = int(outside.value(world.scope.size(law.variable)[0]))
        shape = Matrix([mp.zero] for _ in range(rows))
    built = build(world, law.distribution, law.entry, shape)
    return Root(built) if law.squared else built

"""The evaluator's state: one reading, one instance, the bound variables, and what was consulted."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mpmath import mp

from ..context.facts import Fact
from ..context.scope import Scope
from ..formulas.tree import Node
from .failures import Budget, OverBudget
from .instances import Instance, Key
from .matrices import Value

Reading = Mapping[str, int]
"""The option taken at each ambiguity. One that is not listed takes its first option."""

GENERIC = "any distribution and measure"
"""The reading in which distributions, integrals and series are replaced by random finite ones.

What holds for those holds for all, and most steps only rewrite an integrand, so it is tried first.
"""

EXACT = 10**6
"""The digits of a value that no numerical method has limited."""

Rule = Callable[["World", Node], Value]
Memo = dict[Node | Key, tuple[Value, int]]


@dataclass
class Trace:
    """What one evaluation rested on.

    `leaves` are the random draws that it used, and `choices` the ambiguities that it met, each with
    its options. A `doubt` is a guess that keeps a failure from being a refutation.
    """

    leaves: dict[Key, Value] = field(default_factory=dict)
    symbols: dict[Key, Node] = field(default_factory=dict)
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    doubts: dict[str, None] = field(default_factory=dict)
    facts: dict[Fact, None] = field(default_factory=dict)
    unnamed: set[Key] = field(default_factory=set)
    marks: set[str] = field(default_factory=set)
    digits: int = EXACT
    range: tuple[Value, Value] | None = None


class World:
    """`value` caches each node that does not depend on the innermost bound variable.

    Every binding has one bit, and `touched` collects the bits that an evaluation has read.
    `stand_ins` counts the calls to random functions that stand for unknown ones, and `estimates`
    the integrals, series and limits.
    """

    def __init__(
        self,
        rules: Mapping[str, Rule],
        scope: Scope,
        reading: Reading,
        instance: Instance,
        digits: int,
        budget: Budget,
    ) -> None:
        self.rules, self.scope, self.reading, self.instance = rules, scope, reading, instance
        self.digits, self.budget = digits, budget
        self.generic = bool(reading.get(GENERIC))
        self.solved = dict(instance.solved)
        self.trace = Trace()
        self.bound: dict[Key, tuple[Value, int]] = {}
        self.chance: Any = None
        self.unnormalised: Node | None = None
        self.integrating: tuple[Node, ...] = ()
        self.active: set[object] = set()
        self.kept: dict[object, Any] = {}
        self.memo: Memo = {}
        self.shared: Memo = {}
        self.bit = self.touched = self.stand_ins = self.estimates = 0
        self._shared: dict[object, Memo] = {}
        self._paths: dict[object, int] = {}
        self._path = 0, 0

    def fresh(self, instance: Instance | None = None) -> "World":
        """A world with nothing bound, whose trace is its own."""
        instance = instance or self.instance
        world = World(self.rules, self.scope, self.reading, instance, self.digits, self.budget)
        world.active = self.active
        return world

    def value(self, node: Node) -> Value:
        known = self.memo.get(node) or self.shared.get(node)
        if known is not None:
            self.touched |= known[1]
            return known[0]
        self.budget.left -= 1
        if self.budget.left < 0:
            raise OverBudget
        outer, self.touched = self.touched, 0
        try:
            value = self.rules[node.op](self, node)
            if not self.touched & self.bit:
                (self.memo if self.touched else self.shared)[node] = value, self.touched
        finally:
            self.touched |= outer
        return value

    def function(
        self,
        keys: tuple[Key, ...],
        body: Callable[[], Value],
        exact: bool = False,
        label: object = None,
    ) -> Callable[..., Value]:
        """`body` as a function of the keys' values.

        What does not depend on them is computed once or, if `exact`, once for each precision.
        """
        bit, outer = self.bit * 2 or 1, self.bound
        path = self._paths.setdefault((self._path, keys, label), len(self._paths) + 1)
        caches: dict[int, tuple[Memo, Memo]] = {}

        def evaluate(*values: Value) -> Value:
            precision = mp.prec if exact else 0
            self.budget.left -= 2
            if precision not in caches:
                caches[precision] = {}, self._shared.setdefault((path, precision), {})
            saved = self.bound, self.memo, self.shared, self.bit, self._path
            self.bound = outer | {key: (v, bit) for key, v in zip(keys, values, strict=True)}
            self.memo, self.shared = caches[precision]
            self.bit, self._path = bit, (path, precision)
            try:
                return body()
            finally:
                self.bound, self.memo, self.shared, self.bit, self._path = saved
                self.touched &= ~bit

        return evaluate

    def given(self, values: Mapping[Key, Value], node: Node) -> Value:
        """A node's value with some symbols bound."""
        if not values:
            return self.value(node)
        return self.function(tuple(values), lambda: self.value(node))(*values.values())

    def choose(self, ambiguity: str, *options: str) -> int:
        """Which option this reading takes. An option's words, if any, are reported as assumed."""
        if len(options) < 2:
            return 0
        if len(options) > len(self.trace.choices.get(ambiguity, ())):
            self.trace.choices[ambiguity] = options
        return min(self.reading.get(ambiguity, 0), len(options) - 1)

    def doubt(self, reason: str) -> None:
        self.trace.doubts[reason] = None

    @contextmanager
    def expanding(self, what: object) -> Iterator[None]:
        """Mark a definition as in use, so that it is not followed in a circle."""
        self.active.add(what)
        try:
            yield
        finally:
            self.active.discard(what)

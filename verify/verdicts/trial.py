"""Evaluates both sides of a comparison on one instance under one reading."""

from dataclasses import dataclass, field, replace
from enum import Enum
from fractions import Fraction

from mpmath import mp, mpf

from ..context.facts import Fact
from ..context.scope import Scope
from ..evaluation.arithmetic import holds, key_of
from ..evaluation.failures import Budget, Misshapen, Undefined, Unsupported
from ..evaluation.instances import Instance, Key, exact
from ..evaluation.matrices import Identity, Matrix, Value
from ..evaluation.rules import new_world
from ..evaluation.world import EXACT, GENERIC, Reading, Trace, World
from ..formulas.tree import Node
from .links import Comparison, Kind
from .rounding import Rounding, has_decimals

GUARD_DIGITS = 15
_FINER_DIGITS = 200
_NOISE = mpf(10) ** -150


class Status(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    CLOSE = "is near, but not to the digits shown"
    UNDEFINED = "has no value"


@dataclass(frozen=True)
class Setting:
    """A reading, with the equation taken as given and the variables of a proportionality."""

    choices: tuple[tuple[str, int], ...] = ()
    equation: Comparison | None = None
    variables: tuple[Node, ...] = ()

    @property
    def reading(self) -> dict[str, int]:
        return dict(self.choices)

    @property
    def generic(self) -> bool:
        return (GENERIC, 1) in self.choices

    def taking(self, ambiguity: str, option: int) -> "Setting":
        return replace(self, choices=tuple(sorted({**self.reading, ambiguity: option}.items())))


@dataclass
class Evaluated:
    """One side's value, or None with the `problem`."""

    value: Value
    trace: Trace
    problem: str = ""


@dataclass
class Outcome:
    status: Status
    instance: Instance
    left: Evaluated
    right: Evaluated
    digits: int = 0
    others: list[Evaluated] = field(default_factory=list)

    @property
    def traces(self) -> list[Trace]:
        return [side.trace for side in (self.left, self.right, *self.others)]

    @property
    def leaves(self) -> dict[Key, Value]:
        return self.left.trace.leaves | self.right.trace.leaves

    @property
    def symbols(self) -> dict[Key, Node]:
        return self.left.trace.symbols | self.right.trace.symbols

    @property
    def facts(self) -> list[Fact]:
        return list(self.left.trace.facts | self.right.trace.facts)

    @property
    def is_costly(self) -> bool:
        """Whether it took quadrature, a series, a limit or a search."""
        return any(trace.digits < EXACT or trace.range for trace in self.traces)

    @property
    def marks(self) -> set[str]:
        return self.left.trace.marks | self.right.trace.marks

    @property
    def doubts(self) -> list[str]:
        return list(self.left.trace.doubts | self.right.trace.doubts)


class Trial:
    """Keeps each side's values, so that a chain's links and its readings share the work."""

    def __init__(self, scope: Scope, digits: int) -> None:
        self.scope, self.digits = scope, digits
        self.budget = Budget(0)
        self.met: dict[str, tuple[str, ...]] = {}
        self._values: dict[tuple[Node, Instance, int], list[tuple[dict[str, int], Evaluated]]] = {}
        self._worlds: dict[object, World] | None = None

    def share_worlds(self, sharing: bool) -> None:
        """While edits are tried, unchanged subtrees keep their values, and traces mean nothing."""
        self._worlds = {} if sharing else None

    def world(self, reading: Reading, instance: Instance, digits: int) -> World:
        key = tuple(reading.items()), instance, digits
        if self._worlds is not None and key in self._worlds:
            return self._worlds[key]
        world = new_world(self.scope, reading, instance, digits, self.budget)
        if self._worlds is not None:
            self._worlds[key] = world
        return world

    def side(self, node: Node, reading: Reading, instance: Instance, digits: int) -> Evaluated:
        known = self._values.setdefault((node, instance, digits), [])
        for taken, evaluated in known:
            if all(reading.get(ambiguity, 0) == option for ambiguity, option in taken.items()):
                self.met |= evaluated.trace.choices
                return evaluated
        world = self.world(reading, instance, digits)
        self.budget.left -= 12
        try:
            with mp.workdps(digits + GUARD_DIGITS):
                evaluated = Evaluated(_finite(world.value(node)), world.trace)
        except (ArithmeticError, ValueError) as failure:
            problem = str(failure) if isinstance(failure, Undefined) else ""
            evaluated = Evaluated(None, world.trace, problem)
        except (TypeError, AttributeError):
            raise Misshapen from None
        except RecursionError:
            raise Unsupported("definitions that nest too deeply") from None
        finally:
            self.met |= world.trace.choices
        if self._worlds is None:
            taken = {name: reading.get(name, 0) for name in (*world.trace.choices, GENERIC)}
            known.append((taken, evaluated))
        return evaluated

    def admits(self, reading: Reading, instance: Instance, conditions: list[Node]) -> bool:
        for condition in conditions:
            try:
                if not self.side(condition, reading, instance, 15).value:
                    return False
            except Unsupported:
                continue
        return True

    def compare(
        self, comparison: Comparison, setting: Setting, instance: Instance, digits: int = 0
    ) -> Outcome:
        digits = digits or self.digits
        outcome, gap = self._attempt(comparison, setting, instance, digits)
        if outcome.status is Status.HOLDS and comparison.is_arithmetic:
            # Arithmetic is cheap, so look further for a term too small to show, as in 10^60 + 1.
            finer, gap = self._attempt(comparison, setting, instance, digits + _FINER_DIGITS)
            return (
                finer
                if finer.status is Status.FAILS and gap > _NOISE * _size(finer.left.value)
                else outcome
            )
        if (
            outcome.status is Status.FAILS
            and gap is not None
            and gap < mpf(10) ** (4 - outcome.digits)
        ):
            # Terms may have cancelled, leaving only rounding. Rounding shrinks with precision.
            extra = 10 if comparison.heavy else digits
            again, smaller = self._attempt(comparison, setting, instance, digits + extra)
            if again.status is Status.HOLDS or (smaller is not None and smaller < gap * 1e-6):
                outcome.status = Status.HOLDS
        return outcome

    def _attempt(
        self, comparison: Comparison, setting: Setting, instance: Instance, digits: int
    ) -> tuple[Outcome, Value]:
        reading = setting.reading
        left, right = (
            self.side(s, reading, instance, digits) for s in (comparison.left, comparison.right)
        )
        outcome = Outcome(Status.UNDEFINED, instance, left, right)
        values = [left.value, right.value]
        if comparison.kind in (Kind.RATIO, Kind.OFFSET) and not _missing(values):
            moved = replace(instance, moved=self._moving(setting, outcome))
            outcome.others = [
                self.side(s, reading, moved, digits) for s in (comparison.left, comparison.right)
            ]
            values += [side.value for side in outcome.others]
        if _missing(values):
            return outcome, None
        outcome.digits = min(digits, *(trace.digits - 1 for trace in outcome.traces))
        with mp.workdps(digits + GUARD_DIGITS):
            try:
                outcome.status, gap = self._judge(comparison, setting, outcome, values)
            except (TypeError, ArithmeticError):
                raise Misshapen from None
        return outcome, gap

    def _moving(self, setting: Setting, outcome: Outcome) -> frozenset[Key]:
        keys: set[Key] = set()
        world = self.world(setting.reading, outcome.instance, 15)
        for symbol in setting.variables:
            keys.add(key_of(world, symbol))
            if self.scope.is_array(symbol) or self.scope.is_sample(symbol):
                keys |= {
                    (symbol.name, "*"),
                    (symbol.name.removeprefix(r"\mathbf{").rstrip("}"), "*"),
                }
        return frozenset(keys)

    def _judge(
        self, comparison: Comparison, setting: Setting, outcome: Outcome, values: list[Value]
    ) -> tuple[Status, Value]:
        kind, (a, b, *moved) = comparison.kind, values
        if moved:
            if _gap(a, moved[0])[0] == _gap(b, moved[1])[0] == 0:
                return Status.UNDEFINED, None
            a, b = (
                (a * moved[1], moved[0] * b) if kind is Kind.RATIO else (a + moved[1], moved[0] + b)
            )
            if kind is Kind.RATIO and a == b == 0:
                return Status.UNDEFINED, None
        gap, size = _gap(a, b)
        equal = gap <= size * mpf(10) ** -outcome.digits
        if kind is Kind.ORDER:
            fine = comparison.sign not in "<>" if equal else holds(comparison.sign, a, b)
            return (
                Status.HOLDS if fine else Status.FAILS,
                gap if comparison.sign not in "<>" else None,
            )
        if equal:
            return Status.HOLDS, gap
        rough, sides = kind is Kind.ROUGH, (comparison.left, comparison.right)
        if not rough and not (kind is Kind.EQUAL and any(map(has_decimals, sides))):
            return Status.FAILS, gap

        def value(node: Node) -> Value:
            try:
                return self.side(node, setting.reading, outcome.instance, self.digits).value
            except Unsupported:
                return None

        rounding = Rounding(value, lambda a, b: _gap(a, b)[0])
        sure, wide = rounding.margins(*sides, rough, self._follows(sides[0]))
        if gap <= sure:
            outcome.digits = max(1, int(mp.log10(size / sure)))
            return Status.HOLDS, gap
        return Status.CLOSE if gap <= wide else Status.FAILS, gap

    def _follows(self, side: Node) -> bool:
        """Whether a side comes after a computed one, so that its decimals may be rounded."""
        nodes = self.scope.entry.nodes
        earlier = nodes[: nodes.index(side)] if side in nodes else []
        return any(node.op not in ("sym", "call") for node in earlier)


def _missing(values: list[Value]) -> bool:
    return any(value is None for value in values)


def _finite(value: Value) -> Value:
    if isinstance(value, Matrix):
        if not all(map(mp.isfinite, value.entries)):
            raise Undefined
    elif not isinstance(value, Identity | bool) and mp.isnan(value):
        raise Undefined
    return exact(Fraction(value)) if type(value) is int else value


def _gap(a: Value, b: Value) -> tuple[Value, Value]:
    """The distance between two values, and the larger of their sizes."""
    if isinstance(a, Matrix) and isinstance(b, Matrix) and a.shape != b.shape:
        if 1 not in a.shape or a.shape != b.shape[::-1]:
            raise Misshapen
        b = b.transpose()
    if type(a) is type(b) is mpf and (mp.isinf(a) or mp.isinf(b)):
        return mpf(a != b), mp.one
    sizes = [_size(value) for value in (a - b, a, b)]
    return sizes[0], max(sizes[1:])


def _size(value: Value) -> Value:
    if isinstance(value, Matrix):
        return value.largest()
    return abs(value.scale if isinstance(value, Identity) else value)

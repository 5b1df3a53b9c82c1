"""The right side of a line as a normalised `Distribution`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sympy import Add, Expr, Ge, ImmutableMatrix, Le, Lt, Piecewise, S, ceiling, floor

from ..calculus.integration import integrate
from ..calculus.spans import Span
from ..derivation import Distribution
from ..errors import InputError
from ..facts import compare
from ..families.family import Space
from ..notation import flatten
from ..printing import text
from ..symbolic import MATHS, member, support
from .domains import Domains
from .expressions import Scope
from .laws import Mixed, Named, Source, Typed


@dataclass(frozen=True)
class Builder:
    """Builds the distribution of the variable `name`. Only a prior `may_be_improper`."""

    name: str
    scope: Scope
    domains: Domains
    may_be_improper: bool

    def prepare(self, source: Source) -> tuple[Expr | None, bool, Callable[[Any], Distribution]]:
        """The low end of the range and whether it is discrete, which decide the variable's
        assumptions, and a function that then builds the distribution of that variable."""
        match source:
            case Named():
                return self._named(source)
            case Typed():
                low, high = self._ends(source)
                return low, False, lambda x: self._typed(source, Span(x, low, high))
            case Mixed():
                return self._mixed(source)

    def _ends(self, source: Named | Typed) -> tuple[Expr, Expr]:
        low, high = map(self.scope.bound, source.bounds)
        self.domains.require(compare(low, Lt, high), "a range must run from low to high")
        return low, high

    def _named(self, source: Named) -> tuple[Expr | None, bool, Callable[[Any], Distribution]]:
        family, facts = source.family, self.domains.facts
        if source.convention and source.convention.offset:
            raise InputError(f"{family.name} counts failures here")
        values = [self.scope.value(tree) for _, tree in source.arguments]
        if family.parameters[-1].space in (Space.SIMPLEX, Space.POSITIVE_VECTOR):
            values = [v.doit() if v.has(ImmutableMatrix) else v for v in values]
        for (parameter, _), value in zip(source.arguments, values, strict=True):
            self.domains.argument(value, parameter.space, f"{family.name}'s {parameter.name}")
        if source.convention:
            values = [S(value) for value in source.convention.canonical(MATHS, *values)]
        for condition in family.valid(MATHS, *values) if family.valid else ():
            shown = ", ".join(map(text, values))
            self.domains.require(condition, f"{family.name}({shown}) is not a distribution")
        ends = support(family, values)
        if not source.bounds:
            return ends and ends[0], family.discrete, lambda x: member(family, x, values)
        if ends is None:
            raise InputError("only the distribution of a number can be truncated")
        low, high = self._ends(source)
        if family.discrete:
            low, high = ceiling(low), floor(high)
        for condition in (
            compare(low, Le if family.discrete else Lt, ends[1]),
            compare(ends[0], Le if family.discrete else Lt, high),
        ):
            self.domains.require(condition, f"the truncation leaves nothing of {family.name}")
        if low.is_Symbol and ends[0].is_number:
            self.domains.require(compare(low, Ge, ends[0]), "the truncation must lie inside")
        if high.is_Symbol and ends[1].is_number:
            self.domains.require(compare(high, Le, ends[1]), "the truncation must lie inside")
        facts = self.domains.facts
        cut = facts.larger(low, ends[0]), facts.smaller(high, ends[1])

        def build(x: Any) -> Distribution:
            whole = member(family, x, values)
            if cut == ends:
                return whole
            span = Span(x, *cut, family.discrete)
            area = integrate(whole.kernel, span, facts, family).value
            normaliser = span.normaliser(whole.kernel) if area is None else area
            return replace(whole, normaliser=normaliser, support=cut, truncated=True)

        return cut[0], family.discrete, build

    def _typed(self, source: Typed, span: Span) -> Distribution:
        scope = replace(self.scope, values={**self.scope.values, self.name: span.symbol})
        kernel, ends = scope.value(source.kernel), (span.low, span.high)
        self.domains.spans.append(span)
        self.domains.require(compare(kernel, Ge), "a density cannot be negative")
        self.domains.spans.pop()
        if kernel == 0:
            raise InputError("a density cannot be zero everywhere")
        area = integrate(kernel, span, self.domains.facts)
        if area.diverges:
            if not self.may_be_improper:
                raise InputError(
                    "the density's integral diverges, and only a prior may be improper"
                )
            return Distribution(span.symbol, kernel, S.One, ends, proper=False)
        for condition in area.conditions:
            self.domains.require(condition, f"the density needs {text(condition)}")
        normaliser = span.normaliser(kernel) if area.value is None else area.value
        return Distribution(span.symbol, kernel, normaliser, ends)

    def _mixed(self, source: Mixed) -> tuple[Expr | None, bool, Callable[[Any], Distribution]]:
        weights = [self.scope.value(weight) for weight, _ in source.parts]
        for weight in weights:
            self.domains.argument(weight, Space.PROBABILITY, "a mixture's weight")
        self.domains.total(weights, S.One, "a mixture's weights")
        proper = replace(self, may_be_improper=False)
        lows, kinds, builds = zip(*(proper.prepare(part) for _, part in source.parts), strict=True)
        if None in lows or len(set(kinds)) > 1:
            raise InputError("a mixture's parts must be all discrete or all continuous numbers")
        low = lows[0]
        for other in lows:
            low = self.domains.facts.smaller(low, other)

        def build(x: Any) -> Distribution:
            parts = [(w, build(x)) for w, build in zip(weights, builds, strict=True) if w != 0]
            return mixture(parts, self.domains.facts)

        return low, kinds[0], build


def mixture(parts: list[tuple[Expr, Distribution]], facts: Any) -> Distribution:
    """The mixture of weighted distributions of one variable."""
    first = parts[0][1]
    spans = [Span.of(part) for _, part in parts]
    low, high, x = spans[0].low, spans[0].high, first.variable
    for span in spans:
        low, high = facts.smaller(low, span.low), facts.larger(high, span.high)
    terms = [
        weight * flatten(part.density)
        if part.support == (low, high)
        else Piecewise((weight * part.density, (x >= span.low) & (x <= span.high)), (0, True))
        for (weight, part), span in zip(parts, spans, strict=True)
    ]
    return Distribution(
        x, Add(*terms), S.One, (low, high), components=tuple(parts), discrete=first.discrete
    )

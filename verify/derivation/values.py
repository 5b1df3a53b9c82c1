"""Gives each quantity of a derivation its number: from its closed form, or else from the model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from mpmath import mp, mpf
from sympy import Integral

from ...derive.derivation import Derivation, Distribution, Quantity, Unknown
from ...derive.vocabulary import Absence, Topic
from ..numerics import Diverges, Maximum, NoConvergence
from ..numerics.estimate import UNDEFINED, Real
from .density import Density
from .evaluate import GUARD, Evaluator, Symbolic
from .posterior import Surface, is_dear
from .records import DIGITS, Result
from .work import Exhausted, Work

FAILURES = (*UNDEFINED, Exhausted)
"""What a numerical method raises when it reaches no number."""
_INTEGRALS = ("normaliser", "evidence", "mean", "variance", "expectation", "plug-in-error")
_ABOUT_THE_PRIOR = (Topic.NORMALISER, Topic.PRIOR)


class Absent(Exception):
    def __init__(self, absence: Absence) -> None:
        super().__init__(absence.wording)
        self.absence = absence


class Numbers:
    """`function` and `threshold` are those of E[f] and P(θ > c). `rival` has the other prior.

    `digits` are those of a number from the model: the `least` asked for, where more would be slow.
    """

    def __init__(
        self,
        derivation: Derivation,
        function: Any = None,
        threshold: Any = None,
        rival: "Callable[[], Numbers] | None" = None,
        least: int = DIGITS,
    ) -> None:
        self.derivation, self.work = derivation, Work()
        self.evaluator = Evaluator(derivation.model.data, derivation.definitions, self.work)
        self._function, self._threshold, self._rival = function, threshold, rival
        joint = derivation.joint
        dear = joint and is_dear(self.evaluator, joint.unknowns, joint.prior * joint.likelihood)
        self.digits = least if dear else DIGITS
        self.result, self._surface = cache(self._result), cache(self._build_surface)

    @contextmanager
    def working(self, digits: int = DIGITS) -> Iterator[None]:
        """The precision and a fresh budget for one result."""
        self.work.spent = 0
        with mp.workdps(digits + GUARD):
            yield

    @cached_property
    def failure(self) -> Absence | None:
        """Why there is no posterior, whether the algebra found that out or only the numbers do."""
        named = (m.distribution for m in self.derivation.posterior)
        if self.derivation.failure or all(d and (d.family or d.components) for d in named):
            return self.derivation.failure
        try:
            with self.working(self.digits):
                total = self.density(self.derivation.posterior[0].name).total
        except Diverges:
            return Absence.IMPROPER_POSTERIOR
        except (Symbolic, *FAILURES):
            return None
        return None if total else Absence.IMPOSSIBLE_DATA

    def surface(self, prior: int = 1, likelihood: Any = 1, digits: int = 0) -> Surface:
        """The prior and the likelihood, each to a power. Without the prior, its bounds go too."""
        joint = self.derivation.joint
        if joint is None:
            raise Symbolic
        expression = joint.prior**prior * joint.likelihood**likelihood
        unknowns = joint.unknowns if prior else joint.allowed or joint.unknowns
        return self._surface(unknowns, expression, digits or self.digits)

    def density(self, name: str, digits: int = 0) -> Density:
        """One scalar unknown's marginal posterior."""
        marginal = next(m for m in self.derivation.posterior if m.name == name)
        if marginal.distribution is not None:
            return self.density_of(marginal.distribution, digits)
        surface = self.surface(digits=digits)
        return surface.marginal(surface.symbols.index(marginal.variable))

    def prior_density(self, name: str, digits: int = 0) -> Density:
        line = next((line for line in self.derivation.model.priors if line.name == name), None)
        if line is None:
            raise Symbolic
        try:
            return self.density_of(line.distribution, digits)
        except Symbolic:
            surface = self.surface(likelihood=0, digits=digits)
            return surface.marginal(surface.symbols.index(line.distribution.variable))

    def density_of(self, distribution: Distribution, digits: int) -> Density:
        if distribution.support is None:
            raise Symbolic
        variable: Any = distribution.variable
        digits = digits or self.digits
        unknown = Unknown(variable, *distribution.support, distribution.discrete)
        if not distribution.components:
            return self._surface((unknown,), distribution.kernel, digits).marginal(0)
        parts = [
            (self.evaluator.number(weight), self.density_of(component, digits))
            for weight, component in distribution.components
        ]

        def mixed(x: Real) -> Real:
            return mp.fsum(w * d.kernel(x) / d.total for w, d in parts if d.lo <= x <= d.hi)

        # A narrow component on a broad one would otherwise go unseen.
        breaks = {x for _, d in parts for x in (d.lo, d.hi, *(() if d.discrete else (d.centre,)))}
        lo, hi = (self.evaluator.function(end)() for end in distribution.support)
        return Density(mixed, lo, hi, digits + 1, distribution.discrete, list(breaks))

    def _build_surface(
        self, unknowns: tuple[Unknown, ...], expression: Any, digits: int
    ) -> Surface:
        return Surface(self.evaluator, unknowns, expression, digits + 1)

    def _result(self, quantity: Quantity, topic: Topic | None = None) -> Result:
        q = quantity
        exact = None if q.value is None or q.value.has(Integral) else q.value
        result = Result(
            q.key, q.subject, exact, None, DIGITS, q.conditions, q.absent, q.cases, q.of
        )
        about_prior = topic in _ABOUT_THE_PRIOR and self.derivation.model.observed is not None
        if q.absent:
            return result
        if not about_prior and q.key not in ("mle", "fisher", "jeffreys") and self.failure:
            return replace(result, exact=None, absent=self.failure)
        try:
            with self.working(self.digits):
                if q.value is not None:
                    return replace(result, number=self.evaluator.number(q.value))
                return replace(result, number=self._from_model(q, about_prior), digits=self.digits)
        except Symbolic:
            missing = "no closed form was found, and a number needs values for the free symbols"
            return result if exact is not None else replace(result, reason=missing)
        except Absent as absent:
            return replace(result, absent=absent.absence)
        except FAILURES as failure:
            if isinstance(failure, Diverges) and q.key in _INTEGRALS:
                return replace(result, absent=Absence.DIVERGES)
            return replace(result, reason=str(failure) or "it is undefined")

    def _from_model(self, quantity: Quantity, about_prior: bool) -> Real:
        name = quantity.of or self.derivation.posterior[0].name
        density = self.prior_density if about_prior else self.density
        match quantity.key:
            case "mean":
                return density(name).mean
            case "variance":
                return density(name).variance
            case "mode":
                return _place(density(name).mode, density(name))
            case "normaliser":
                return self.prior_density(name).total
            case "evidence":
                return self.surface().total
            case "tail":
                return density(name).above(self.evaluator.number(self._threshold))
            case "mle" | "map":
                surface = self.surface(prior=int(quantity.key == "map"))
                return _summit(surface)[self._index(name)]
            case "expectation":
                return self.surface().expect(self._function)
            case "plug-in":
                surface = self.surface()
                return self.evaluator.function(self._function, *surface.symbols)(*_summit(surface))
            case "plug-in-error":
                return self._known("plug-in") - self._known("expectation")
            case "bayes-factor" if self._rival:
                return self._known("evidence") / self._rival()._known("evidence")
            case "laplace-mean" | "laplace-variance" | "laplace-evidence":
                return self._laplace(quantity.key, self._index(name))
        raise Symbolic

    def _index(self, name: str) -> int:
        variable = next(m.variable for m in self.derivation.posterior if m.name == name)
        return self.surface().symbols.index(variable)

    def _known(self, key: str) -> Real:
        """The number of another quantity, whose absence is passed on."""
        others = (q for section in self.derivation.sections for q in section.quantities)
        result = self.result(
            next(q for q in (self.derivation.evidence, *others) if q and q.key == key)
        )
        if result.absent:
            raise Absent(result.absent)
        if result.number is None:
            raise NoConvergence(result.reason) if result.reason else Symbolic
        return result.number

    def _laplace(self, key: str, index: int) -> Real:
        surface = self.surface()
        if any(peak.boundary or not peak.unique or mp.isinf(peak.at) for peak in surface.summit):
            raise Absent(Absence.NOT_INTERIOR)
        point = _summit(surface)
        kinked = any(
            mp.almosteq(x, kink, mpf(10) ** -self.digits)
            for x, kinks in zip(point, surface.breaks, strict=True)
            for kink in kinks
        )
        if kinked or any(unknown.discrete for unknown in surface.unknowns):
            raise Absent(Absence.NOT_INTERIOR)
        curvature = surface.curvature(point)
        if not mp.det(curvature) > 0:
            raise Absent(Absence.NOT_INTERIOR)
        if key == "laplace-evidence":
            return surface.f(*point) / mp.sqrt(mp.det(curvature / (2 * mp.pi)))
        return point[index] if key == "laplace-mean" else mp.inverse(curvature)[index, index]


def _summit(surface: Surface) -> list[Real]:
    return [_place(peak) for peak in surface.summit]


def _place(found: Maximum, density: Density | None = None) -> Real:
    if mp.isinf(found.at):
        raise Absent(Absence.UNATTAINED)
    if not found.unique:
        raise Absent(
            Absence.BOTH_ENDS if found.boundary and found.value == mp.inf else Absence.TIED
        )
    if (
        density
        and not found.boundary
        and abs(found.at) < density.spread * mpf(10) ** (1 - density.digits)
    ):
        return mpf(0)
    return found.at

"""A derivation with its verdicts and numbers, each worked out when it is first asked for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from functools import cache, cached_property
from typing import Any

from mpmath import mpf
from sympy import Rational

from ...derive.derivation import Derivation, Distribution, Step
from ...derive.errors import InputError
from ...derive.vocabulary import Absence, Topic
from . import curves, display
from .evaluate import Symbolic
from .frozen import freeze
from .records import DIGITS, CheckedSection, CheckedStep, Curves, Interval, Result, Summary
from .steps import check_step
from .values import FAILURES, Numbers

KINDS = ("equal-tailed", "highest-density")


class CheckedDerivation:
    """Methods that take a `name` need none where the model has a single unknown."""

    def __init__(self, derivation: Derivation, numbers: Numbers | None = None) -> None:
        self.derivation = derivation
        self._numbers = numbers or Numbers(derivation)
        self._checked = cache(lambda step: check_step(derivation, step))

    @property
    def failure(self) -> Absence | None:
        """Why there is no posterior: it is improper, or the data are impossible."""
        return self._numbers.failure

    @cached_property
    def posterior(self) -> dict[str, Summary]:
        return {
            m.name: Summary(
                m.name,
                m.variable,
                None if self.failure else m.distribution,
                *map(self._numbers.result, (m.mean, m.variance, m.mode)),
            )
            for m in self.derivation.posterior
        }

    @property
    def evidence(self) -> Result | None:
        return self.derivation.evidence and self._numbers.result(self.derivation.evidence)

    @property
    def sections(self) -> tuple[CheckedSection, ...]:
        return tuple(filter(None, (self.section(s.topic) for s in self.derivation.sections)))

    def section(self, topic: Topic) -> CheckedSection | None:
        found = self.derivation.section(topic)
        if found is None:
            return None
        results = tuple(self._numbers.result(quantity, topic) for quantity in found.quantities)
        return CheckedSection(topic, found.proofs, results, found.laws)

    def result(self, key: str, of: str | None = None) -> Result | None:
        """The first result with this key, such as "mle" or "tail", leaving aside the prior's."""
        for section in self.derivation.sections:
            for quantity in section.quantities if section.topic is not Topic.PRIOR else ():
                if quantity.key == key and of in (None, quantity.of):
                    return self._numbers.result(quantity, section.topic)
        return None

    def check(self, step: Step) -> CheckedStep:
        return self._checked(step)

    @property
    def steps(self) -> tuple[CheckedStep, ...]:
        return tuple(map(self.check, self.derivation.steps))

    @property
    def holds(self) -> bool:
        """Whether every step is proved or confirmed."""
        return all(step.verdict.holds for step in self.steps)

    @cached_property
    def numeric(self) -> tuple[str, ...]:
        """The scalar unknowns whose posterior has no free symbol, and so has intervals."""
        found = []
        for marginal in () if self.failure else self.derivation.posterior:
            try:
                with self._numbers.working(self._numbers.digits):
                    self._numbers.density(marginal.name)
            except (Symbolic, *FAILURES):
                continue
            found.append(marginal.name)
        return tuple(found)

    def interval(
        self,
        name: str | None = None,
        level: float | str | Decimal = 0.95,
        kind: str = KINDS[0],
        digits: int | None = None,
    ) -> Interval:
        name, share = self._name(name), read_level(level)
        digits = digits or self._numbers.digits
        if kind not in KINDS:
            raise InputError(f"the kind of interval is {' or '.join(KINDS)}, not {kind!r}")
        with self._numerically(digits):
            density = self._numbers.density(name, digits)
            find = density.equal_tailed if kind == KINDS[0] else density.highest_density
            try:
                return Interval(name, kind, share, find(mpf(str(share))), digits)
            except FAILURES as failure:
                return Interval(name, kind, share, reason=str(failure) or "it was not found")

    def plot_range(self, name: str | None = None, prior: bool = False) -> tuple[float, float]:
        """A range that holds the posterior's mass and, with `prior`, a proper prior's too."""
        with self._numerically(curves.PLOT_DIGITS):
            return curves.plot_range(self._numbers, self._name(name), prior)

    def curves(self, name: str | None = None, x: Sequence[float] | None = None) -> Curves:
        with self._numerically(curves.PLOT_DIGITS):
            return curves.curves(self._numbers, self._name(name), x)

    def repeated_mean(self, times: float, name: str | None = None) -> float | None:
        """The posterior mean had the data been seen `times` times over. None if it has none."""
        variable = next(m.variable for m in self.derivation.posterior if m.name == self._name(name))
        with self._numbers.working(curves.PLOT_DIGITS):
            try:
                if not times:
                    return float(self._numbers.prior_density(self._name(name), 7).mean)
                surface = self._numbers.surface(1, Rational(str(times)), curves.PLOT_DIGITS)
                return float(surface.marginal(surface.symbols.index(variable)).mean)
            except (Symbolic, *FAILURES):
                return None

    def to_scipy(self, name: str | None = None) -> Any:
        """The posterior as a frozen `scipy.stats` distribution. A vector may be taken whole."""
        priors = self.derivation.model.priors
        with self._numerically(DIGITS):
            if len(priors) == 1 and name in (None, priors[0].name) and self._whole_vector:
                return freeze(self._numbers, priors[0].name, self._whole_vector)
            name = self._name(name)
            marginal = next(m for m in self.derivation.posterior if m.name == name)
            return freeze(self._numbers, name, marginal.distribution)

    @property
    def _whole_vector(self) -> Distribution | None:
        section, model = self.derivation.section(Topic.POSTERIOR), self.derivation.model
        laws = section.laws if section else ()
        found = (item.distribution for item in (laws if model.observed else model.priors))
        return next((d for d in found if d.support is None), None)

    def __repr__(self) -> str:
        return display.as_text(display.outline(self))

    def _repr_markdown_(self) -> str:
        return display.as_markdown(display.outline(self))

    def _name(self, name: str | None) -> str:
        names = [marginal.name for marginal in self.derivation.posterior]
        wholes = [whole for whole in names if "[" not in whole]
        if name is None and len(wholes) == 1:
            return wholes[0]
        if name is None or name not in names:
            raise InputError(f"name one of the unknowns: {', '.join(names)}")
        return name

    @contextmanager
    def _numerically(self, digits: int) -> Iterator[None]:
        if self.failure:
            raise InputError(self.failure.wording)
        try:
            with self._numbers.working(digits):
                yield
        except Symbolic:
            raise InputError(
                "this needs a scalar unknown, and data for every free symbol"
            ) from None


def read_level(level: float | str | Decimal) -> Decimal:
    """A probability written as 0.95 or as 95%."""
    written = str(level).strip()
    try:
        share = Decimal(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
        if Decimal("1e-9") <= share <= 1 - Decimal("1e-9"):
            return share
    except InvalidOperation:
        pass
    raise InputError(f"the level is a probability between 0 and 1, such as 0.95, not {written!r}")

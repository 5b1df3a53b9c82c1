"""A model with numbers in it, and what the checker is told about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Integral, Rational

from ....derive.derivation import Derivation, Law, Model, Proof, Unknown
from ....derive.notation import ArgMax, Over, Times
from ....derive.printing import latex
from ....derive.vocabulary import Topic
from ....verify.derivation import CheckedDerivation
from ....verify.derivation.records import Result, Summary
from ..document import Context, Math, Text
from . import notation

Data = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Case:
    """The model under one prior, with data. `name` is the author's name for the prior."""

    name: str
    lines: tuple[str, ...]
    data: Data
    checked: CheckedDerivation
    chosen: str | None = None

    @property
    def focus(self) -> Summary:
        """The unknown, or the component, that plots and tables follow."""
        return self.checked.posterior[self.chosen] if self.chosen else self.scalars[0]

    @property
    def derivation(self) -> Derivation:
        return self.checked.derivation

    @property
    def model(self) -> Model:
        return self.derivation.model

    @cached_property
    def proofs(self) -> list[Proof]:
        return [proof for section in self.derivation.sections for proof in section.proofs]

    @cached_property
    def scalars(self) -> list[Summary]:
        """The unknowns, or their components, that have numbers."""
        return [self.checked.posterior[name] for name in self.checked.numeric]

    @property
    def label(self) -> Text:
        """The prior's name, or else the prior itself."""
        return (self.name or Math(latex(self.model.priors[0].distribution)),)

    def explains(self, result: Result) -> bool:
        """Whether a result has a number, and a name whose meaning the checker can be told."""
        subjects = {proof.subject for proof in self.proofs}
        known = result.subject in subjects or notation.is_explicit(result.subject)
        return known and result.number is not None

    def result(self, key: str, of: str | None = None) -> Result | None:
        found = self.checked.result(key, of)
        return found if found and self.explains(found) else None

    def digits(self, summary: Summary) -> int:
        """Enough significant digits to show the posterior's spread, and at least three."""
        mean, variance = summary.mean.number, summary.variance.number
        if not (mean and variance):
            return 3
        return min(max(3, math.ceil(math.log10(abs(mean) / variance**0.5) + 1.3)), 10)

    @cached_property
    def context(self) -> Context:
        """The model and its data, from which the checker works out each result for itself."""
        model, derivation = self.model, self.derivation
        values = notation.data_values(model)
        facts = [f"{name} := {value}" for name, value in values.items()]
        facts += [f"n := {model.size}"] if model.size is not None else []
        facts += [f"{latex(d.symbol)} := {latex(d.expression)}" for d in derivation.definitions]
        given = (*notation.declarations(model), *facts)
        meanings = dict(line.split(" := ") for line in notation.meanings(self.proofs, every=True))
        spelt = (f"{name} := {it}" for name, it in (meanings | self._by_bayes_rule()).items())
        fuller = (*given, *self._marginals(), *spelt)
        if not notation.speaks_for_itself(model) or (notation.columns(model) and not values):
            return Context(fuller, fuller)
        return Context((*given, *notation.meanings(self.proofs, every=False)), fuller)

    @cached_property
    def laws(self) -> list[Law]:
        return posterior_laws(self.checked)

    @cached_property
    def settled(self) -> Context:
        """For what follows a printed and checked posterior, which is quicker to work from."""
        given = notation.observed(self.model)
        printed = {latex(law.subject): latex(law) for law in self.laws}
        wanted = [notation.label("given", [summary.variable], given) for summary in self.scalars]
        if not given or not printed.keys() >= set(wanted):
            return self.context
        lines = (*map(printed.__getitem__, wanted), *notation.meanings(self.proofs, every=False))
        return Context(lines, self.context.fuller if self._unknown else None)

    def _marginals(self) -> list[str]:
        """The marginal posteriors of a vector's components, if the steps that found them hold."""
        section = self.derivation.section(Topic.POSTERIOR)
        steps = (step for proof in section.proofs for step in proof.steps) if section else ()
        if not any("[" in summary.name for summary in self.scalars):
            return []
        if not all(self.checked.check(step).verdict.holds for step in steps):
            return []
        given = notation.observed(self.model)
        return [
            rf"{notation.label('given', [m.variable], given)} \sim {latex(m.distribution)}"
            for m in self.derivation.posterior
            if m.distribution and m.distribution.family
        ]

    @cached_property
    def _unknown(self) -> Unknown | None:
        """The one unknown, if it is a continuous scalar."""
        joint = self.derivation.joint
        only = joint.unknowns[0] if joint and len(joint.unknowns) == 1 else None
        return only if only and not only.discrete else None

    def _weight(self, *factors: Any, low: str | None = None, high: str | None = None) -> Any:
        """The integral of prior times likelihood times some factors."""
        joint, unknown = self.derivation.joint, self._unknown
        assert joint and unknown
        ends = (Rational(low) if low else unknown.low, Rational(high) if high else unknown.high)
        return Integral(Times(*factors, joint.prior, joint.likelihood), (unknown.symbol, *ends))

    def _by_bayes_rule(self) -> dict[str, str]:
        """What the posterior's summaries mean, in terms of the prior and the likelihood alone."""
        if (unknown := self._unknown) is None or not self.scalars:
            return {}
        summary, symbol, total = self.focus, unknown.symbol, self._weight()
        first: Any = Over(self._weight(symbol), total)
        second: Any = Over(self._weight(symbol**2), total)
        density = notation.label("density", [symbol], notation.observed(self.model))
        meanings = {
            density: Over(total.function, total),
            latex(summary.mean.subject): first,
            latex(summary.variance.subject): second - first**2,
            latex(summary.mode.subject): ArgMax(total.function, symbol, unknown.low, unknown.high),
            **({latex(self.checked.evidence.subject): total} if self.checked.evidence else {}),
        }
        return {name: latex(meaning) for name, meaning in meanings.items()}

    def share(self, name: str, low: str | None, high: str | None) -> list[str]:
        """What a posterior probability between two printed numbers means."""
        if self._unknown is None:
            return self._marginals()
        return [f"{name} := {latex(Over(self._weight(low=low, high=high), self._weight()))}"]


def posterior_laws(checked: CheckedDerivation) -> list[Law]:
    """The posteriors that have a name, without those of a vector's components."""
    section = checked.section(Topic.POSTERIOR)
    laws = section.laws if section else ()
    named = [law for law in laws if notation.is_named(law)]
    return [law for law in named if not str(law.distribution.variable).endswith("]")]

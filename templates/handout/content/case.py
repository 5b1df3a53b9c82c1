"""A model with numbers in it, and what the checker is told about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Integral

from ....derive.derivation import Derivation, Law, Model, Proof
from ....derive.notation import Over, Times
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
        declared = list(notation.declarations(model))
        fuller = (
            *declared,
            *facts,
            *self._posterior(),
            *notation.meanings(self.proofs, every=True),
        )
        if notation.columns(model) and not values:
            return Context(fuller)
        return Context((*declared, *facts, *notation.meanings(self.proofs, every=False)), fuller)

    @cached_property
    def laws(self) -> list[Law]:
        return posterior_laws(self.checked)

    @cached_property
    def settled(self) -> Context:
        """For what follows a printed and checked posterior, which is quicker to work from."""
        if len(self.laws) != 1 or len(self.scalars) != 1 or self.model.observed is None:
            return self.context
        lines = (latex(self.laws[0]), *notation.meanings(self.proofs, every=False))
        return Context(lines, self.context.fuller or self.context.lines)

    def _posterior(self) -> list[str]:
        """Bayes' rule written out for one unknown, and the marginal laws for several."""
        joint, given = self.derivation.joint, notation.observed(self.model)
        if joint is None or len(joint.unknowns) > 1 or joint.unknowns[0].discrete:
            return [
                rf"{notation.label('given', [m.variable], given)} \sim {latex(m.distribution)}"
                for m in self.derivation.posterior
                if m.distribution and m.distribution.family
            ]
        (unknown,) = joint.unknowns
        name = notation.label("density", [unknown.symbol], given)
        product = Times(joint.prior, joint.likelihood)
        total = Integral(product, (unknown.symbol, unknown.low, unknown.high))
        return [
            f"{latex(unknown.low)} < {latex(unknown.symbol)} < {latex(unknown.high)}",
            f"{name} := {latex(Over(product, total))}",
        ]


def posterior_laws(checked: CheckedDerivation) -> list[Law]:
    """The posteriors that have a name, without those of a vector's components."""
    section = checked.section(Topic.POSTERIOR)
    laws = section.laws if section else ()
    named = [law for law in laws if notation.is_named(law)]
    return [law for law in named if not str(law.distribution.variable).endswith("]")]

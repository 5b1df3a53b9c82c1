"""What a derivation is: a model, and sections of proofs and quantities, all frozen.

Every expression is SymPy's, and may hold the unevaluated nodes of `notation.py`. Print any
expression, condition or `Distribution` with `printing.latex` or `printing.text`.
`expression.doit()` gives ordinary SymPy, at the price of multiplying out large factorials.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from sympy import Basic, Expr, Symbol

from .families.family import Family
from .vocabulary import Absence, Relation, Rule, Topic

Number = int | Fraction


@dataclass(frozen=True)
class Distribution:
    """A density in `variable`: `kernel / normaliser`, from `support[0]` to `support[1]`.

    - A named one has a `family` and `parameters`, in the family's own convention. If it is
      `truncated`, `support` is narrower than the family's.
    - A mixture has `components`: pairs of a weight and a distribution.
    - Any other has neither. Without a closed form, `normaliser` is an unevaluated integral.

    An improper one has normaliser 1. `support` is None for a vector or a matrix.
    """

    variable: Any
    kernel: Expr
    normaliser: Expr
    support: tuple[Any, Any] | None
    family: Family | None = None
    parameters: tuple[Any, ...] = ()
    truncated: bool = False
    components: tuple[tuple[Expr, "Distribution"], ...] = ()
    discrete: bool = False
    proper: bool = True

    @property
    def density(self) -> Expr:
        return self.kernel / self.normaliser


@dataclass(frozen=True)
class Line:
    """One line of a model, as typed in `text`. With `sample`, its variable is `name[i]`."""

    text: str
    name: str
    distribution: Distribution
    sample: bool = False


@dataclass(frozen=True)
class Model:
    """The priors, in the order typed, and the observed line, which a lone distribution lacks.

    `data` holds all that was given: the sample and its covariates, or the observed value or vector,
    and values for other names, which are already put into the lines. `size` is the sample's
    size: a symbol, a number, or None without a sample. `conditions` are what the lines ask of
    their free symbols, beyond each symbol's own SymPy assumptions: `k <= n`, for one.
    """

    priors: tuple[Line, ...]
    observed: Line | None
    data: Mapping[str, tuple[Number, ...]] = field(default_factory=dict)
    size: Expr | None = None
    conditions: tuple[Basic, ...] = ()

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.priors if self.observed is None else (*self.priors, self.observed)


@dataclass(frozen=True)
class Definition:
    """A name that the results use: a statistic such as `s = sum(x[i])`, or a posterior parameter.

    With data, a statistic keeps its name only if its exact value is too long to print, as the sum
    of a thousand logarithms is. Its number then comes from evaluating `expression`, a `Sum`,
    `Product` or `Extreme` over the index, on `Model.data`. A definition may use earlier ones.
    """

    symbol: Expr
    expression: Expr


@dataclass(frozen=True)
class Step:
    """`left relation right`, by `rule`. Both sides can be evaluated with no model in hand.

    `conditions` are those worth showing beside the step, such as `a > 1`. The full list that a
    check needs is `Derivation.assume(step)`. `where` spells out a change of variable.
    """

    left: Expr
    right: Expr
    rule: Rule
    relation: Relation = Relation.EQUAL
    conditions: tuple[Basic, ...] = ()
    where: tuple[Definition, ...] = ()

    @property
    def latex(self) -> str:
        from .printing import latex

        return f"{latex(self.left)} {self.relation} {latex(self.right)}"

    @property
    def text(self) -> str:
        from .printing import text

        return f"{text(self.left)} {self.relation} {text(self.right)}"


@dataclass(frozen=True)
class Proof:
    """A chain: each step's left side is the right side of the step before.

    `subject`, such as `E[theta | k]`, is by definition the first step's left side. Display it as
    `subject = steps[0].left = steps[0].right = steps[1].right ...`.
    """

    steps: tuple[Step, ...]
    subject: Expr | None = None

    @property
    def conditions(self) -> tuple[Basic, ...]:
        return tuple(dict.fromkeys(c for step in self.steps for c in step.conditions))


@dataclass(frozen=True)
class Case:
    """What a quantity is, or why it is absent, under other conditions than its usual ones."""

    conditions: tuple[Any, ...]
    value: Expr | None = None
    absent: Absence | None = None


@dataclass(frozen=True)
class Quantity:
    """A result, in one of three states.

    - `value` is its closed form, which holds under `conditions`; `cases` tell what happens
      otherwise. Conditions on numbers alone are decided already.
    - `absent` says why it does not exist.
    - Both are None: no closed form was found, and a number must come from `Derivation.joint`.

    `key` is stable: mean, variance, mode, normaliser, evidence, mle, map, prior-weight,
    data-weight, prior-mean, data-estimate, limit, expectation, plug-in, plug-in-error, tail,
    bayes-factor, fisher, jeffreys, laplace-mean, laplace-variance, laplace-evidence. `of` names the
    unknown that it concerns.
    """

    key: str
    subject: Expr
    value: Expr | None = None
    conditions: tuple[Basic, ...] = ()
    absent: Absence | None = None
    cases: tuple[Case, ...] = ()
    of: str = ""


@dataclass(frozen=True)
class Law:
    """`subject ~ distribution`, where the subject is such as `theta | k`."""

    subject: Expr
    distribution: Distribution


@dataclass(frozen=True)
class Section:
    """The proofs of one topic and what they found. Any of the three may be empty."""

    topic: Topic
    proofs: tuple[Proof, ...] = ()
    quantities: tuple[Quantity, ...] = ()
    laws: tuple[Law, ...] = ()


@dataclass(frozen=True)
class Marginal:
    """One unknown, or one component such as `theta[2]`, after the data.

    `distribution` is None where the other unknowns cannot be integrated out. For a vector or a
    matrix as a whole, the summaries are matrix expressions.
    """

    name: str
    variable: Expr
    distribution: Distribution | None
    mean: Quantity
    variance: Quantity
    mode: Quantity


@dataclass(frozen=True)
class Unknown:
    """A scalar unknown and its range, which the data may have narrowed."""

    symbol: Symbol
    low: Expr
    high: Expr
    discrete: bool = False


@dataclass(frozen=True)
class Joint:
    """Prior and likelihood as the lines define them, for numerical work on scalar unknowns.

    Both keep their constants, so their product integrates to the evidence. The likelihood is
    written with sufficient statistics. Where there are none and the data are many, it holds a
    `Product` over the index, to be evaluated on `Model.data`. Either may hold an unevaluated
    `Integral` that normalises a typed density. A range may depend on the unknowns before it.
    `allowed` has the ranges over which the likelihood alone makes sense, for its maximum.
    """

    unknowns: tuple[Unknown, ...]
    prior: Expr
    likelihood: Expr
    allowed: tuple[Unknown, ...] = ()


@dataclass(frozen=True)
class Request:
    """Which topics to derive; None asks for all that apply. The rest is in the model language.

    `function` is the f of E[f(theta)], such as "theta^2". `threshold` is the c of P(theta > c).
    `alternative` holds the prior lines of the Bayes factor's second model. A topic that needs one
    of these is left out without it, as is any topic that does not apply to the model.
    """

    topics: frozenset[Topic] | None = None
    function: str | None = None
    threshold: str | None = None
    alternative: tuple[str, ...] = ()


@dataclass(frozen=True)
class Derivation:
    """All that was derived. `posterior` and `evidence` are there whatever the topics.

    For a lone distribution `posterior` describes that distribution, and `evidence` is None. With
    an improper posterior or impossible data, `failure` says which, and so does every quantity.
    `joint` is None if an unknown is a vector or a matrix. `ranges` are conditions on variables
    that are free in some steps, such as `0 < theta`.
    """

    model: Model
    sections: tuple[Section, ...]
    posterior: tuple[Marginal, ...]
    evidence: Quantity | None
    joint: Joint | None
    definitions: tuple[Definition, ...] = ()
    ranges: tuple[Basic, ...] = ()
    failure: Absence | None = None

    @property
    def steps(self) -> Iterator[Step]:
        return (step for s in self.sections for proof in s.proofs for step in proof.steps)

    def section(self, topic: Topic) -> Section | None:
        return next((section for section in self.sections if section.topic is topic), None)

    def assume(self, *steps: Step) -> tuple[str, ...]:
        """In LaTeX, all that the steps take for granted: domains, definitions and conditions."""
        from .assumptions import assumed

        return assumed(self, steps)

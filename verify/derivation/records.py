"""The parts of a checked derivation: steps with verdicts, and quantities with numbers."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from mpmath import mp
from sympy import Basic, Expr

from ...derive.derivation import Case, Distribution, Law, Proof, Step
from ...derive.vocabulary import Absence, Topic
from ..records import Counterexample, Verdict

DIGITS = 30
"""The significant digits of a value."""


@dataclass(frozen=True)
class CheckedStep:
    step: Step
    verdict: Verdict
    digits: int | None = None
    reason: str = ""
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Result:
    """A `Quantity` with its number.

    `exact` is the closed form, if there is one. `number` is an mpmath number or matrix, good to
    `digits` digits, and None while symbols remain. `absent` says why the quantity does not exist.
    If all three are None, `reason` says why no number was reached.
    """

    key: str
    subject: Expr
    exact: Expr | None = None
    number: Any = None
    digits: int = DIGITS
    conditions: tuple[Basic, ...] = ()
    absent: Absence | None = None
    cases: tuple[Case, ...] = ()
    of: str = ""
    reason: str = ""

    def decimal(self, digits: int | None = None) -> str | None:
        """The number, rounded to at most `digits` significant digits."""
        if self.number is None:
            return None
        return decimal(self.number, min(digits or self.digits, self.digits))

    def __float__(self) -> float:
        if self.number is None:
            why = self.absent.wording if self.absent else self.reason or "symbols remain in it"
            raise ValueError(f"the {self.key} has no number: {why}")
        return float(self.number)


@dataclass(frozen=True)
class CheckedSection:
    """A `Section` whose quantities have numbers. `CheckedDerivation.check` judges its steps."""

    topic: Topic
    proofs: tuple[Proof, ...] = ()
    results: tuple[Result, ...] = ()
    laws: tuple[Law, ...] = ()


@dataclass(frozen=True)
class Summary:
    """One unknown, or one component such as `theta[2]`, after the data.

    `distribution` is None where the other unknowns cannot be integrated out in closed form.
    """

    name: str
    variable: Expr
    distribution: Distribution | None
    mean: Result
    variance: Result
    mode: Result


@dataclass(frozen=True)
class Interval:
    """A credible set of probability `level`, as pairs of mpmath numbers good to `digits` digits.

    `kind` is "equal-tailed" or "highest-density". Only the second can have several `pieces`. There
    are none if the set is not unique or was not reached, and `reason` then says why.
    """

    of: str
    kind: str
    level: Decimal
    pieces: tuple[tuple[Any, Any], ...] = ()
    digits: int = DIGITS
    reason: str = ""


@dataclass(frozen=True)
class Curves:
    """Densities at the points `x`, for a plot, with None where one is infinite or undefined.

    The likelihood is scaled to area 1 over `x`, and so is an improper prior. A curve that does not
    apply, such as the likelihood of one among several unknowns, is None as a whole.
    """

    x: tuple[float, ...]
    posterior: tuple[float | None, ...]
    prior: tuple[float | None, ...] | None = None
    likelihood: tuple[float | None, ...] | None = None


def decimal(number: Any, digits: int, padded: bool = False) -> str:
    """A number, or a matrix as nested lists, to `digits` significant digits."""
    if isinstance(number, mp.matrix):
        rows = [", ".join(decimal(entry, digits) for entry in row) for row in number.tolist()]
        return "[" + ", ".join(rows if number.cols == 1 else (f"[{row}]" for row in rows)) + "]"
    written = mp.nstr(
        number, digits, strip_zeros=not padded, min_fixed=-7, max_fixed=max(digits, 7)
    )
    return str(written).removesuffix(".0").removesuffix(".")

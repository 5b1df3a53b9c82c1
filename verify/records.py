"""What a check takes and what it returns. Importing this loads neither SymPy nor mpmath."""

from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    UNCHECKED = "unchecked"
    STATED = "stated"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.CONFIRMED)


@dataclass(frozen=True)
class Options:
    """`assume` holds conditions, in LaTeX or typed, that apply to every formula.

    `conventions` pairs a family's name with a parametrisation, as in `("Gamma", "scale")`.
    With `curves`, a refutation carries both sides' values along one variable, for plotting.
    """

    digits: int = 30
    assume: tuple[str, ...] = ()
    conventions: tuple[tuple[str, str], ...] = ()
    curves: bool = False


@dataclass(frozen=True)
class Curves:
    """Both sides of a claim as one variable moves, with None where a side has no value."""

    variable: str
    x: tuple[float, ...]
    left: tuple[float | None, ...]
    right: tuple[float | None, ...]


@dataclass(frozen=True)
class Counterexample:
    """`at` maps symbols, in LaTeX, to their values; `left` and `right` are the sides there."""

    at: dict[str, str]
    left: str
    right: str
    curves: Curves | None = None


@dataclass(frozen=True)
class Fix:
    """Replace `text[start:end]` of the document to make a refuted claim hold."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Claim:
    """One relation and its verdict.

    `line`, `column` and `cell` locate the relation sign. `text` is the link as the author wrote
    it, on one line, with the sign at `text[sign]`; `latex` is the same with macros expanded.
    `fingerprint` is the same for two links that differ only in place or typography.
    `chain` numbers the chains of a document, so the links of `A = B = C` share it.
    `suggestion` is a corrected side, which has been checked: the right one, unless `corrects` says
    "left" or "sign". `fix` is set only where exactly one correction is known. `unstated` holds
    those of the `assumptions` that the claim needs and the text leaves out.
    """

    path: str
    line: int
    column: int
    text: str
    verdict: Verdict
    reason: str = ""
    assumptions: tuple[str, ...] = ()
    digits: int | None = None
    counterexample: Counterexample | None = None
    suggestion: str | None = None
    corrects: str = "right"
    fix: Fix | None = None
    cell: int | None = None
    sign: int = 0
    latex: str = ""
    fingerprint: str = ""
    chain: int = 0
    unstated: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notice:
    """Something about a file that is no claim: a missing include, an unused marker, an error."""

    path: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class Checked:
    """All that one document gave. `formulas` counts its formulas, with or without relations."""

    claims: tuple[Claim, ...] = ()
    warnings: tuple[Notice, ...] = field(default=())
    formulas: int = 0

"""Assertions for tests of one's own. A comparison that cannot be decided fails, with its reason.

An expression is LaTeX, typed text such as `gamma(a + 1)`, SymPy or a number, and `assume` holds
conditions in any of those forms. Input that cannot be read at all raises `InputError`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ..verify import compare
from ..verify.records import Claim, Options, Verdict
from .check.report import Finding
from .check.wording import explanation

__all__ = ["assert_equal", "assert_matches", "assert_posterior", "assert_proportional"]
__tracebackhide__ = True

_SHOWN = 3


def assert_equal(left: Any, right: Any, *, assume: Any = (), digits: int = 30) -> None:
    """The two expressions are equal wherever `assume` holds."""
    _require(compare.equal(left, right, _options(assume, digits)), "not equal")


def assert_proportional(
    left: Any, right: Any, variables: Any, *, assume: Any = (), digits: int = 30
) -> None:
    """The ratio of the two expressions does not depend on `variables`, one name or several."""
    claim = compare.proportional(left, right, _listed(variables), _options(assume, digits))
    _require(claim, "not proportional")


def assert_posterior(
    model: Sequence[str], answer: Any, *, data: Any = None, unknown: str | None = None
) -> None:
    """The posterior under `model`, the lines of `bayesproof derive`, is `answer` in some form.

    The answer is a distribution, typed or in LaTeX, or a density. `unknown` picks one of several.
    """
    from ..verify.answers import mark

    marked = mark(_listed(model), answer, data, unknown)
    for claim in marked.claims:
        _require(claim, f"the posterior is {marked.posterior}, not {answer}")


def assert_matches(
    function: Callable[..., Any], formula: Any, *, assume: Any = (), tolerance: float = 1e-9
) -> None:
    """The function agrees with the formula, or a list of them, across the domain and at its edges.

    It is called with the symbols as keywords, where `lambda_` or `lam` stands for λ.
    """
    found, tried = compare.mismatches(function, _listed(formula), _listed(assume), tolerance)
    name = getattr(function, "__name__", "function")
    if not tried:
        raise AssertionError(f"undecided: no point was found at which {formula} has a value")
    if found:
        lines = [f"{name} differs from {formula} at {len(found)} of {tried} points"]
        for mismatch in found[:_SHOWN]:
            call = ", ".join(f"{key}={value!r}" for key, value in mismatch.arguments.items())
            did = "raised" if isinstance(mismatch.got, Exception) else "returned"
            expected = ", ".join(map(repr, mismatch.expected))
            lines.append(f"    {name}({call}) {did} {mismatch.got!r}; expected {expected}")
        raise AssertionError("\n".join(lines))


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, list | tuple) else [items]


def _options(assume: Any, digits: int) -> Options:
    return Options(digits, tuple(map(compare.written, _listed(assume))))


def _require(claim: Claim, complaint: str) -> None:
    if not claim.verdict.holds:
        title = complaint if claim.verdict is Verdict.REFUTED else "undecided"
        raise AssertionError(f"{title}\n{explanation(Finding(claim, fails=True))}")

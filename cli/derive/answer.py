"""The JSON form of a checked derivation."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ...derive.derivation import Distribution
from ...derive.printing import latex, text
from ...verify.derivation import CheckedDerivation, CheckedStep, Interval, Result, decimal

Json = dict[str, Any]


def answer(checked: CheckedDerivation, intervals: Sequence[Interval]) -> Json:
    derivation = checked.derivation
    return {
        "model": [
            {"line": text(line), **_law(line.distribution)} for line in derivation.model.lines
        ],
        "definitions": {text(d.symbol): text(d.expression) for d in derivation.definitions},
        "failure": checked.failure and checked.failure.wording,
        "posterior": {
            name: {
                **_law(summary.distribution),
                "mean": _result(summary.mean),
                "variance": _result(summary.variance),
                "mode": _result(summary.mode),
                "intervals": [_interval(interval) for interval in intervals if interval.of == name],
            }
            for name, summary in checked.posterior.items()
        },
        "evidence": checked.evidence and _result(checked.evidence),
        "results": [
            {"topic": s.topic, "key": r.key, "of": r.of, "name": text(r.subject), **_result(r)}
            for s in checked.sections
            for r in s.results
        ],
        "distributions": [
            {"topic": s.topic, "name": text(law.subject), **_law(law.distribution)}
            for s in checked.sections
            for law in s.laws
        ],
        "steps": [
            {"topic": s.topic, **_step(checked.check(step))}
            for s in derivation.sections
            for proof in s.proofs
            for step in proof.steps
        ],
    }


def _law(distribution: Distribution | None) -> Json:
    if distribution is None:
        return {"family": None, "parameters": [], "density": None}
    law: Json = {
        "family": distribution.family and distribution.family.name,
        "parameters": [text(parameter) for parameter in distribution.parameters],
        "density": text(distribution.density),
        "support": distribution.support and [text(end) for end in distribution.support],
        "truncated": distribution.truncated,
    }
    if distribution.components:
        law["components"] = [{"weight": text(w), **_law(d)} for w, d in distribution.components]
    return law


def _result(result: Result) -> Json:
    found: Json = {
        "exact": None if result.exact is None else text(result.exact),
        "value": None if result.number is None else _padded(result.number, result.digits),
        "conditions": [text(condition) for condition in result.conditions],
    }
    if result.exact is not None:
        found["latex"] = latex(result.exact)
    if result.absent or result.reason:
        found["reason"] = result.absent.wording if result.absent else result.reason
    if result.cases:
        found["cases"] = [
            {
                "conditions": [text(condition) for condition in case.conditions],
                "exact": None if case.value is None else text(case.value),
                "reason": case.absent and case.absent.wording,
            }
            for case in result.cases
        ]
    return found


def _padded(number: Any, digits: int) -> Any:
    """Every digit, trailing zeros too. A vector is a list of such, and a matrix a list of rows."""
    if not hasattr(number, "tolist"):
        return decimal(number, digits, padded=True)
    rows = [[_padded(entry, digits) for entry in row] for row in number.tolist()]
    return [row[0] for row in rows] if number.cols == 1 else rows


def _interval(interval: Interval) -> Json:
    found = {
        "kind": interval.kind,
        "level": str(interval.level),
        "pieces": [[_padded(end, interval.digits) for end in piece] for piece in interval.pieces],
    }
    return {**found, "reason": interval.reason} if interval.reason else found


def _step(checked: CheckedStep) -> Json:
    step = checked.step
    return {
        "latex": step.latex,
        "text": step.text,
        "rule": step.rule.wording,
        "conditions": [text(condition) for condition in step.conditions],
        "verdict": checked.verdict,
        "digits": checked.digits,
        "reason": checked.reason,
        "counterexample": checked.counterexample and asdict(checked.counterexample),
    }

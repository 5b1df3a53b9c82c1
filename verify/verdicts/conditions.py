"""Names the conditions that a claim needs for convergence or an interior optimum."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import count

from ..context.domains import Domain
from ..evaluation.failures import OverBudget, Unsupported
from ..formulas.printer import latex
from ..formulas.tree import ONE, ZERO, Node, constant, num, walk
from .links import Comparison
from .survey import Survey, Surveyor
from .trial import Status

_PROBES = 25


def _terms(node: Node, sign: int = 1) -> Counter[Node]:
    """A sum as coefficients of its terms, with the constant under 1."""
    terms: Counter[Node] = Counter()
    if node.op == "add":
        for term in node.children:
            terms.update(_terms(term, sign))
    elif node.op == "neg":
        terms.update(_terms(node.args[0], -sign))
    elif (value := constant(node)) is not None:
        terms[ONE] += sign * value  # type: ignore[assignment]
    else:
        terms[node] += sign
    return terms


def _sum(terms: dict[Node, int]) -> Node:
    parts = [
        num(Fraction(size)) if term is ONE else term if size == 1 else Node("mul", num(size), term)
        for term, size in terms.items()
    ]
    return ZERO if not parts else parts[0] if len(parts) == 1 else Node("add", *parts)


def _above(terms: Counter[Node]) -> Node | None:
    """`terms > 0`, with what is subtracted moved to the other side."""
    more = {term: size for term, size in terms.items() if size > 0}
    less = {term: -size for term, size in terms.items() if size < 0}
    if not more or not less:
        return None
    if set(more) == {ONE}:
        return Node("rel", "<", _sum(less), _sum(more))
    return Node("rel", ">", _sum(more), _sum(less))


def _candidates(comparison: Comparison, survey: Survey) -> list[Counter[Node]]:
    """What would leave an optimum's range, or put a pole in the closed form, on changing sign."""
    found: list[Counter[Node]] = []
    for side in (comparison.right, comparison.left):
        if side.ops & {"int", "argmax", "argmin", "inf"}:
            continue
        if side.op == "div" and any(trace.range for trace in survey.held[0].traces):
            room = _terms(side.args[1])
            room.subtract(_terms(side.args[0]))
            bounded = any(trace.range and trace.range[1] == 1 for trace in survey.held[0].traces)
            return [_terms(side.args[0]), *[room] * bounded]
        for part in walk(side):
            inner = (
                part.args[1]
                if part.op == "div"
                else part.args[1].args[0]
                if part.op == "call" and part.name == r"\Gamma"
                else None
            )
            for factor in (inner.children if inner.op == "mul" else (inner,)) if inner else ():
                factor = factor.args[0] if factor.op == "pow" else factor
                found += [_terms(factor)] * (factor.op == "add" and factor.free <= side.free)
    return found


def _mixes_strictness(comparison: Comparison) -> bool:
    """Whether events `X < c` and `X \\le c` are traded, with no `X = c` to make up."""
    events = [
        p for side in (comparison.left, comparison.right) for p in walk(side) if p.op == "rel"
    ]
    signs = [
        {other.args[0] for other in events if other.children == event.children} for event in events
    ]
    return any(
        found in ({"<", r"\le"}, {">", r"\ge"}, {"<", ">"}, {r"\le", r"\ge"}) for found in signs
    )


def _positive(surveyor: Surveyor, comparison: Comparison, survey: Survey) -> list[str]:
    """The symbols that were only guessed to be positive, and must be."""
    trial, held, needed = surveyor.trial, survey.held[0], []
    for key, symbol in list(held.symbols.items())[:6]:
        if trial.scope.domain(symbol) == Domain() and not trial.scope.is_array(symbol):
            negated = replace(
                held.instance, solved=(*held.instance.solved, (key, -held.leaves[key]))
            )
            if trial.compare(comparison, survey.setting, negated).status is Status.FAILS:
                needed.append(f"{latex(symbol)} > 0")
    return needed


def unstated(surveyor: Surveyor, comparison: Comparison, survey: Survey) -> list[str]:
    """Conditions outside of which an admissible instance was seen to have no value or to fail."""
    trial, setting = surveyor.trial, survey.setting
    if "ordered" in survey.held[0].marks and _mixes_strictness(comparison):
        return [r"\text{its variables are continuous}"]
    if not survey.held[0].is_costly:
        return _positive(surveyor, comparison, survey) if comparison.is_piecewise else []
    needed: list[str] = []
    try:
        for terms in _candidates(comparison, survey)[:4]:
            condition = _above(terms)
            if condition is None or latex(condition) in needed:
                continue
            if not all(
                trial.admits(setting.reading, held.instance, [condition]) for held in survey.held
            ):
                continue
            seeds = count(1000)
            probes = (
                surveyor.admissible(setting, ("least", "wide", "small")[i % 3], seeds)
                for i in range(_PROBES)
            )
            outside = next(
                (p for p in probes if p and not trial.admits(setting.reading, p, [condition])), None
            )
            if (
                outside
                and trial.compare(comparison, setting, outside, 12).status is not Status.HOLDS
            ):
                needed.append(latex(condition))
    except (OverBudget, Unsupported):
        pass
    if not needed and any("diverges" in outcome.marks for outcome in survey.excluded):
        needed.append(r"\text{it converges}")
    return needed

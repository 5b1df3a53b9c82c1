"""Judges a derivation's steps, by printing each as LaTeX and giving that to the checker."""

from functools import lru_cache
from typing import Any

import sympy
from sympy import Derivative, Integral, Limit, MatrixExpr, Product, Sum

from ...derive.derivation import Derivation, Step
from ...derive.notation import ArgMax, Pdf, Power, flatten
from ...derive.vocabulary import Relation
from ..records import Verdict
from .records import CheckedStep

STEP_DIGITS = 50
_WORST_FIRST = (Verdict.REFUTED, Verdict.UNCHECKED, Verdict.STATED, Verdict.CONFIRMED)
_MOST_OPERATIONS = 120
_HIGHEST_POWER = 12


def check_step(derivation: Derivation, step: Step) -> CheckedStep:
    """A step is `proved` if the numbers agree and SymPy reduces it to an identity as well."""
    from .. import check_formula

    claims = check_formula(step.latex, assume=derivation.assume(step), digits=STEP_DIGITS)
    if not claims:
        return CheckedStep(step, Verdict.UNCHECKED, reason="no relation was read in it")
    claim = next((c for verdict in _WORST_FIRST for c in claims if c.verdict is verdict), claims[0])
    verdict = Verdict.UNCHECKED if claim.verdict is Verdict.STATED else claim.verdict
    if verdict is Verdict.CONFIRMED and _is_identity(derivation, step):
        verdict = Verdict.PROVED
    return CheckedStep(step, verdict, claim.digits, claim.reason, claim.counterexample)


def _is_identity(derivation: Derivation, step: Step) -> bool:
    """Only cheap rewriting is tried, so False means no more than that it did not suffice."""
    if step.relation is not Relation.EQUAL:
        return False
    sides: list[Any] = [step.left, step.right]
    if any(side.has(MatrixExpr, ArgMax, Limit) or side.is_Matrix for side in sides):
        return False
    if any(sides[0].has(kind) != sides[1].has(kind) for kind in (Integral, Pdf)):
        return False
    for definition in reversed(derivation.definitions):
        if not definition.expression.has(Sum, Product):
            sides = [side.xreplace({definition.symbol: definition.expression}) for side in sides]
    left, right = map(_plain, sides)
    if left == right:
        return True
    if sympy.count_ops(left) + sympy.count_ops(right) > _MOST_OPERATIONS:
        return False
    powers = left.atoms(sympy.Pow) | right.atoms(sympy.Pow)
    if any(p.base.is_Add and abs(p.exp.as_coeff_Add()[0]) > _HIGHEST_POWER for p in powers):
        return False
    if left.has(Integral, Sum, Product, Pdf) or right.has(Integral, Sum, Product, Pdf):
        return sympy.factor_terms(left) == sympy.factor_terms(right)
    return sympy.expand(sympy.numer(sympy.together(left - right))) == 0


@lru_cache(maxsize=4)
def _plain(side: Any) -> Any:
    """Ordinary arithmetic, with Γ(a + 1) as a Γ(a), and no large number multiplied out."""

    def small(node: Any) -> bool:
        return all(abs(number) < 200 for number in node.atoms(sympy.Rational))

    side = flatten(side)
    side = side.replace(
        lambda n: isinstance(n, Power) and small(n.args[1]), lambda n: sympy.Pow(*n.args)
    )
    side = side.replace(lambda n: isinstance(n, Derivative) and small(n), lambda n: n.doit())
    special = (sympy.gamma, sympy.beta, sympy.factorial, sympy.binomial)
    return side.replace(
        lambda n: isinstance(n, special) and small(n),
        lambda n: sympy.expand_func(n.doit().rewrite(sympy.gamma)),
    )

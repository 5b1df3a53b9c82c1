"""Every kind of step holds as derived, and is refuted once it is corrupted."""

from dataclasses import replace
from functools import cache

import pytest
import sympy
from bayesproof.derive.notation import Plus, Times
from bayesproof.derive.vocabulary import Relation, Rule
from bayesproof.verify.derivation import derive
from bayesproof.verify.records import Verdict

MODELS = [
    (("theta ~ Beta(a, b)", "k ~ Binomial(n, theta)"), {"function": "theta^2", "threshold": "1/2"}),
    (("theta ~ Beta(a, b)",), {}),
    (("theta ~ Beta(4, 1)",), {}),
    (("r ~ Gamma(a, rate=b)", "x[i] ~ Poisson(r)"), {}),
    (("mu ~ Normal(m, var=v)", "x[i] ~ Normal(mu, var=w)"), {}),
    (("theta ~ Uniform(0.4, 0.6)", "k ~ Binomial(3, theta)"), {"data": {"k": 3}}),
    (("k ~ Poisson(7/2)",), {}),
    (("k ~ Binomial(4, 1/3)",), {}),
    (("y ~ Laplace(m, b)",), {}),
    (("t ~ Dirichlet([1, 2, 3])", "c ~ Multinomial(4, t)"), {"data": {"c": [1, 1, 2]}}),
    (("r ~ Gamma(a, rate=b)",), {"function": "log(r)"}),
]


@cache
def examples():
    """The first step of each rule, with its derivation."""
    found = {}
    for lines, options in MODELS:
        checked = derive(*lines, check=False, **options)
        for step in checked.derivation.steps:
            found.setdefault(step.rule, (checked, step))
    return found


def corrupted(step):
    if step.relation is Relation.LESS:
        return replace(step, left=step.right, right=step.left)
    if step.right == 0:
        return replace(step, right=Plus(step.right, sympy.Rational(1, 1000)))
    return replace(step, right=Times(sympy.Rational(1001, 1000), step.right))


@pytest.mark.parametrize("rule", Rule)
def test_a_corrupted_step_is_refuted(rule):
    checked, step = examples()[rule]
    assert checked.check(step).verdict.holds
    assert checked.check(corrupted(step)).verdict is Verdict.REFUTED


def test_algebra_is_proved_and_an_integral_only_confirmed():
    checked, _ = examples()[Rule.SIMPLIFY]
    assert checked.check(examples()[Rule.SIMPLIFY][1]).verdict is Verdict.PROVED
    checked, step = examples()[Rule.KERNEL]
    assert (checked.check(step).verdict, checked.check(step).digits) == (Verdict.CONFIRMED, 50)

"""Steps form chains, and hold in the checker that reads strangers' notes."""

from itertools import pairwise

import pytest
from bayesproof.derive import Rule
from bayesproof.verify import check_formula

MODELS = [
    ("t ~ Beta(a, b); k ~ Binomial(n, t)", {"function": "log(t)", "threshold": "1/2"}),
    ("r ~ Gamma(2, 0.5); x[i] ~ Poisson(r)", {"x": "2,0,3", "alternative": ("r ~ Gamma(1, 1)",)}),
    ("m ~ Normal(c, var=u); x[i] ~ Normal(m, var=w)", {}),
    ("b ~ Pareto(2, 3); x[i] ~ Uniform(0, b)", {"x": "1.1,4.5"}),
    ("k ~ Binomial(n, p)", {}),
    ("k ~ Bernoulli(p)", {}),
    ("x ~ Uniform(a, b)", {}),
    ("p ~ Dirichlet(a); c ~ Multinomial(n, p)", {}),
    ("S ~ InverseWishart(nu, P); m ~ Normal(c, S/k); x[i] ~ Normal(m, S)", {}),
    ("b ~ MultivariateNormal(m, V); y ~ Normal(X*b, sigma^2*I)", {}),
]
models = pytest.mark.parametrize(("lines", "options"), MODELS, ids=[lines for lines, _ in MODELS])


@models
def test_each_step_starts_where_the_last_ended(derive, lines, options):
    proofs = [p for section in derive(lines, "all", **options).sections for p in section.proofs]
    assert proofs
    assert all(a.right == b.left for proof in proofs for a, b in pairwise(proof.steps))


@models
def test_every_step_holds(derive, lines, options):
    derivation = derive(lines, "all", **options)
    claims = {(step.latex, derivation.assume(step)) for step in derivation.steps}
    verdicts = {latex: check_formula(latex, assume=assume) for latex, assume in claims}
    assert {latex: c.reason for latex, (c,) in verdicts.items() if not c.verdict.holds} == {}


@models
def test_nothing_prints_as_computer_algebra(derive, lines, options):
    printed = " ".join(step.latex + step.text for step in derive(lines, "all", **options).steps)
    assert not any(debris in printed for debris in ("Piecewise", "hyper", "Dummy", "zoo", "nan"))


def test_these_models_use_every_rule(derive):
    used = {
        step.rule for lines, options in MODELS for step in derive(lines, "all", **options).steps
    }
    assert set(Rule) - used == set()

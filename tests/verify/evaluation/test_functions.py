"""Special functions and named densities, as authors write them, against SciPy."""

from math import exp

import pytest
from bayesproof.verify import evaluate
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

positive = st.integers(2, 80).map(lambda k: k / 8)
unit = st.integers(1, 31).map(lambda k: k / 32)

FUNCTIONS = {
    r"\Gamma(a)": lambda a, b, u: special.gamma(a),
    r"\ln \Gamma(a)": lambda a, b, u: special.gammaln(a),
    r"\mathrm{B}(a, b)": lambda a, b, u: special.beta(a, b),
    r"\mathrm{B}(u; a, b)": lambda a, b, u: special.betainc(a, b, u) * special.beta(a, b),
    r"I_{u}(a, b)": lambda a, b, u: special.betainc(a, b, u),
    r"\gamma(a, b)": lambda a, b, u: special.gammainc(a, b) * special.gamma(a),
    r"\Gamma(a, b)": lambda a, b, u: special.gammaincc(a, b) * special.gamma(a),
    r"\ln \Gamma_{3}(a + 1)": lambda a, b, u: special.multigammaln(a + 1, 3),
    r"\psi(a)": lambda a, b, u: special.digamma(a),
    r"\psi'(a)": lambda a, b, u: special.polygamma(1, a),
    r"\zeta(a + 1)": lambda a, b, u: special.zeta(a + 1),
    r"\operatorname{erf}(a - b)": lambda a, b, u: special.erf(a - b),
    r"\operatorname{erfc}(a)": lambda a, b, u: special.erfc(a),
    r"\Phi(a - b)": lambda a, b, u: special.ndtr(a - b),
    r"\Phi^{-1}(u)": lambda a, b, u: special.ndtri(u),
    r"\operatorname{logit}(u)": lambda a, b, u: special.logit(u),
    r"I_{0}(a)": lambda a, b, u: special.i0(a),
    r"\binom{a + b}{b}": lambda a, b, u: special.binom(a + b, b),
}

CONTINUOUS = {
    r"\mathrm{Beta}(u \mid a, b)": lambda a, b, u: stats.beta.pdf(u, a, b),
    r"\mathrm{Gamma}(u \mid a, b)": lambda a, b, u: stats.gamma.pdf(u, a, scale=1 / b),
    r"\mathrm{InverseGamma}(u \mid a, b)": lambda a, b, u: stats.invgamma.pdf(u, a, scale=b),
    r"\mathcal{N}(u \mid a, b^2)": lambda a, b, u: stats.norm.pdf(u, a, b),
    r"\mathrm{LogNormal}(a \mid u, b^2)": lambda a, b, u: stats.lognorm.pdf(a, b, scale=exp(u)),
    r"\mathrm{Exponential}(u \mid a)": lambda a, b, u: stats.expon.pdf(u, scale=1 / a),
    r"\mathrm{Cauchy}(u \mid a, b)": lambda a, b, u: stats.cauchy.pdf(u, a, b),
    r"\mathrm{Laplace}(u \mid a, b)": lambda a, b, u: stats.laplace.pdf(u, a, b),
    r"\mathrm{Logistic}(u \mid a, b)": lambda a, b, u: stats.logistic.pdf(u, a, b),
    r"\mathrm{Weibull}(u \mid a, b + 1)": lambda a, b, u: stats.weibull_min.pdf(u, a, scale=b + 1),
    r"\mathrm{StudentT}(u \mid a, 1, b^2)": lambda a, b, u: stats.t.pdf(u, a, 1, b),
    r"\mathrm{ChiSquared}(b \mid 5)": lambda a, b, u: stats.chi2.pdf(b, 5),
    r"\mathrm{F}(b \mid 3, 7)": lambda a, b, u: stats.f.pdf(b, 3, 7),
    r"\mathrm{Uniform}(a \mid u, b + 1)": lambda a, b, u: stats.uniform.pdf(a, u, b + 1 - u),
}

DISCRETE = {
    r"\mathrm{Binomial}(k \mid 9, u)": lambda k, a, u: stats.binom.pmf(k, 9, u),
    r"\mathrm{Poisson}(k \mid a)": lambda k, a, u: stats.poisson.pmf(k, a),
    r"\mathrm{Bernoulli}(k \mid u)": lambda k, a, u: stats.bernoulli.pmf(k, u),
    r"\mathrm{BetaBinomial}(k \mid 9, a, u)": lambda k, a, u: stats.betabinom.pmf(k, 9, a, u),
    r"\mathrm{Hypergeometric}(k \mid 20, 8, 9)": lambda k, a, u: stats.hypergeom.pmf(k, 20, 8, 9),
}


@pytest.mark.parametrize("formula", FUNCTIONS | CONTINUOUS)
@given(positive, positive, unit)
@settings(max_examples=8)
def test_functions_and_densities(formula, a, b, u):
    expected = (FUNCTIONS | CONTINUOUS)[formula](a, b, u)
    value = evaluate(formula, {"a": a, "b": b, "u": u})
    assert float(value) == pytest.approx(expected, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize("formula", DISCRETE)
@given(st.integers(0, 11), positive, unit)
@settings(max_examples=12)
def test_mass_functions(formula, k, a, u):
    value = evaluate(formula, {"k": k, "a": a, "u": u})
    assert float(value) == pytest.approx(DISCRETE[formula](k, a, u), rel=1e-9, abs=1e-15)

"""One battery for every family. A new family fails here until it has a line with its oracle."""

import subprocess
import sys

import numpy as np
import pytest
import sympy
from bayesproof.derive.families import FAMILIES, find
from bayesproof.derive.gaussian.matrices import Values
from bayesproof.derive.symbolic import MATHS, member
from scipy import integrate, optimize, stats

COV = [[2, 0.5], [0.5, 1]]
ORACLES = {
    "Bernoulli": ("0.3", stats.bernoulli(0.3)),
    "Beta": ("2.5, 4", stats.beta(2.5, 4)),
    "BetaBinomial": ("7, 2.5, 4", stats.betabinom(7, 2.5, 4)),
    "BetaGeometric": ("4.5, 2", stats.betanbinom(1, 4.5, 2)),
    "BetaNegativeBinomial": ("3, 4.5, 2", stats.betanbinom(3, 4.5, 2)),
    "BetaPrime": ("2.5, 4, 3", stats.betaprime(2.5, 4, scale=3)),
    "Binomial": ("7, 0.3", stats.binom(7, 0.3)),
    "Categorical": ("[0.2, 0.5, 0.3]", stats.rv_discrete(values=([1, 2, 3], [0.2, 0.5, 0.3]))),
    "Cauchy": ("1, 2", stats.cauchy(1, 2)),
    "ChiSquared": ("5", stats.chi2(5)),
    "DiscreteUniform": ("2, 7", stats.randint(2, 8)),
    "Exponential": ("2.5", stats.expon(scale=0.4)),
    "F": ("5, 9", stats.f(5, 9)),
    "Gamma": ("2.5, 4", stats.gamma(2.5, scale=0.25)),
    "Geometric": ("0.3", stats.geom(0.3, loc=-1)),
    "HalfCauchy": ("2", stats.halfcauchy(scale=2)),
    "HalfNormal": ("var=4", stats.halfnorm(scale=2)),
    "Hypergeometric": ("20, 7, 5", stats.hypergeom(20, 7, 5)),
    "InverseGamma": ("4.5, 3", stats.invgamma(4.5, scale=3)),
    "Laplace": ("1, 2", stats.laplace(1, 2)),
    "LogNormal": ("0.5, var=0.25", stats.lognorm(0.5, scale=np.exp(0.5))),
    "Logistic": ("1, 2", stats.logistic(1, 2)),
    "Lomax": ("4.5, 3", stats.lomax(4.5, scale=3)),
    "NegativeBinomial": ("2.5, 0.3", stats.nbinom(2.5, 0.3)),
    "Normal": ("1, var=4", stats.norm(1, 2)),
    "Pareto": ("3, 4.5", stats.pareto(4.5, scale=3)),
    "Poisson": ("2.5", stats.poisson(2.5)),
    "Rayleigh": ("2", stats.rayleigh(scale=2)),
    "ScaledInverseChiSquared": ("9, 2", stats.invgamma(4.5, scale=9)),
    "StudentT": ("5, 1, var=4", stats.t(5, 1, 2)),
    "Uniform": ("1, 4", stats.uniform(1, 3)),
    "VonMises": ("0.5, 2", stats.vonmises_line(2, loc=0.5)),
    "Wald": ("2, 5", stats.invgauss(0.4, scale=5)),
    "Weibull": ("2.5, 3", stats.weibull_min(2.5, scale=3)),
}
MULTIVARIATE = {
    "Dirichlet": ([[2, 3, 1.5]], [0.25, 0.5, 0.25], stats.dirichlet([2, 3, 1.5]).pdf),
    "DirichletMultinomial": (
        [5, [2, 3, 1.5]],
        [1, 4, 0],
        stats.dirichlet_multinomial([2, 3, 1.5], 5).pmf,
    ),
    "InverseWishart": ([5, COV], [[1, 0.25], [0.25, 3]], stats.invwishart(5, COV).pdf),
    "MatrixNormal": (
        [[[1, 0], [2, 1]], COV, [[1, 0.25], [0.25, 3]]],
        [[0, 1], [2, 3]],
        stats.matrix_normal([[1, 0], [2, 1]], COV, [[1, 0.25], [0.25, 3]]).pdf,
    ),
    "Multinomial": ([5, [0.25, 0.5, 0.25]], [1, 4, 0], stats.multinomial(5, [0.25, 0.5, 0.25]).pmf),
    "Multinoulli": ([[0.25, 0.75]], [0, 1], stats.multinomial(1, [0.25, 0.75]).pmf),
    "MultivariateNormal": ([[1, 2], COV], [0, 3], stats.multivariate_normal([1, 2], COV).pdf),
    "MultivariateT": ([5, [1, 2], COV], [0, 3], stats.multivariate_t([1, 2], COV, df=5).pdf),
    "Wishart": ([5, COV], [[1, 0.25], [0.25, 3]], stats.wishart(5, COV).pdf),
}
CONVENTIONS = {
    ("BetaBinomial", "trials last"): ((2, 4, 7), stats.betabinom(7, 2, 4)),
    ("BetaGeometric", "trials"): ((4, 2), stats.betanbinom(1, 4, 2, loc=1)),
    ("BetaPrime", "standard"): ((2, 4), stats.betaprime(2, 4)),
    ("Exponential", "scale"): ((3,), stats.expon(scale=3)),
    ("Gamma", "scale"): ((2, 3), stats.gamma(2, scale=3)),
    ("Geometric", "trials"): ((0.25,), stats.geom(0.25)),
    ("HalfNormal", "sd"): ((3,), stats.halfnorm(scale=3)),
    ("Hypergeometric", "draws first"): ((5, 7, 20), stats.hypergeom(20, 7, 5)),
    ("Hypergeometric", "successes and failures"): ((7, 13, 5), stats.hypergeom(20, 7, 5)),
    ("InverseGamma", "rate"): ((2, 4), stats.invgamma(2, scale=0.25)),
    ("Laplace", "rate"): ((1, 4), stats.laplace(1, 0.25)),
    ("LogNormal", "sd"): ((0, 3), stats.lognorm(3)),
    ("LogNormal", "precision"): ((0, 4), stats.lognorm(0.5)),
    ("Lomax", "scale first"): ((3, 4), stats.lomax(4, scale=3)),
    ("NegativeBinomial", "trials"): ((2, 0.25), stats.nbinom(2, 0.25, loc=2)),
    ("NegativeBinomial", "successes"): ((2, 0.25), stats.nbinom(2, 0.75)),
    ("NegativeBinomial", "rate"): ((2, 3), stats.nbinom(2, 0.75)),
    ("Normal", "sd"): ((1, 3), stats.norm(1, 3)),
    ("Normal", "precision"): ((1, 4), stats.norm(1, 0.5)),
    ("Pareto", "shape first"): ((4, 2), stats.pareto(4, scale=2)),
    ("Rayleigh", "variance"): ((9,), stats.rayleigh(scale=3)),
    ("ScaledInverseChiSquared", "standard"): ((6,), stats.invgamma(3, scale=0.5)),
    ("StudentT", "standard"): ((5,), stats.t(5)),
    ("StudentT", "scale"): ((5, 1, 2), stats.t(5, 1, 2)),
    ("StudentT", "variance, df last"): ((1, 4, 5), stats.t(5, 1, 2)),
    ("StudentT", "scale, df last"): ((1, 2, 5), stats.t(5, 1, 2)),
    ("StudentT", "precision, df last"): ((1, 0.25, 5), stats.t(5, 1, 2)),
    ("Wald", "drift"): ((2, 3), stats.invgauss(1 / 6, scale=9)),
    ("Weibull", "scale first"): ((3, 2), stats.weibull_min(2, scale=3)),
    ("Weibull", "rate"): ((2, 0.25), stats.weibull_min(2, scale=4)),
}
WITHOUT_CLOSED_FORM = {
    ("VonMises", "mean"),
    ("VonMises", "variance"),
    ("VonMises", "mode"),
    ("Wald", "variance"),
}
SCALAR = [family for family in FAMILIES if family.variable.scalar]
by_family = pytest.mark.parametrize("family", SCALAR, ids=lambda family: family.name)


def exact(value):
    if isinstance(value, list):
        return sympy.ImmutableMatrix(value).applyfunc(sympy.Rational)
    return sympy.Rational(value)


def height(oracle):
    return getattr(oracle, "pmf" if hasattr(getattr(oracle, "dist", oracle), "pmf") else "pdf")


def lone(derive, family):
    arguments, oracle = ORACLES[family.name]
    return derive(f"x ~ {family.name}({arguments})").posterior[0], oracle


def test_every_family_and_scalar_convention_has_an_oracle():
    assert {family.name for family in FAMILIES} == {*ORACLES, *MULTIVARIATE}
    assert {(f.name, c.name) for f in SCALAR for c in f.conventions} == set(CONVENTIONS)


@by_family
def test_density_and_support_are_scipys(derive, family):
    marginal, oracle = lone(derive, family)
    distribution = marginal.distribution
    assert [float(end) for end in distribution.support] == pytest.approx(oracle.support())
    for point in oracle.ppf([0.1, 0.55, 0.9]):
        ours = distribution.density.subs(distribution.variable, sympy.Rational(point))
        assert float(ours) == pytest.approx(height(oracle)(point))


@by_family
@pytest.mark.parametrize("key", ["mean", "variance"])
def test_moments_are_scipys(derive, family, key):
    marginal, oracle = lone(derive, family)
    quantity = getattr(marginal, key)
    if (family.name, key) in WITHOUT_CLOSED_FORM:
        assert quantity.value is None and quantity.absent is None
    elif np.isfinite(expected := oracle.mean() if key == "mean" else oracle.var()):
        assert float(quantity.value) == pytest.approx(expected)
    else:
        assert quantity.absent == "diverges"


@by_family
def test_mode_is_where_scipys_density_is_highest(derive, family):
    marginal, oracle = lone(derive, family)
    low, high = oracle.ppf([1e-9, 0.99])
    if (family.name, "mode") in WITHOUT_CLOSED_FORM:
        assert marginal.mode.value is None and marginal.mode.absent is None
    elif "Uniform" in family.name:
        assert marginal.mode.absent == "flat"
    elif family.discrete:
        assert marginal.mode.value == max(range(int(low), int(high) + 1), key=oracle.pmf)
    else:
        bounds = max(low, -50), high
        best = optimize.minimize_scalar(lambda x: -oracle.logpdf(x), bounds=bounds).x
        assert float(marginal.mode.value) == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("family", [f for f in SCALAR if f.antiderivative], ids=lambda f: f.name)
def test_antiderivative_integrates_the_density(derive, family):
    marginal, oracle = lone(derive, family)
    ends, parameters = oracle.ppf([0.2, 0.7]), marginal.distribution.parameters
    low, high = (family.antiderivative(MATHS, sympy.Rational(x), *parameters) for x in ends)
    share = (high - low) / marginal.distribution.normaliser
    assert float(share.evalf()) == pytest.approx(integrate.quad(oracle.pdf, *ends)[0])


@pytest.mark.parametrize(("name", "convention"), CONVENTIONS)
def test_conventions_are_scipys(name, convention):
    family, (arguments, oracle) = find(name)[0], CONVENTIONS[name, convention]
    way = next(way for way in family.conventions if way.name == convention)
    arguments = list(map(exact, arguments))
    point = sympy.S(3) - (way.offset(MATHS, *arguments) if way.offset else 0)
    density = member(family, point, list(map(sympy.S, way.canonical(MATHS, *arguments)))).density
    assert float(density) == pytest.approx(height(oracle)(3))


@pytest.mark.parametrize("name", MULTIVARIATE)
def test_multivariate_density_is_scipys(name):
    parameters, point, oracle = MULTIVARIATE[name]
    density = member(find(name)[0], exact(point), list(map(exact, parameters))).density
    assert float(Values({}).filled(density)) == pytest.approx(oracle(np.array(point)))


@pytest.mark.parametrize(
    ("alias", "names"),
    [
        ("N", ["Normal", "MultivariateNormal"]),
        ("U", ["Uniform", "DiscreteUniform"]),
        ("Inv-Gamma", ["InverseGamma"]),
        ("negative binomial", ["NegativeBinomial"]),
        ("Zeta", []),
    ],
)
def test_aliases(alias, names):
    assert [family.name for family in find(alias)] == names


def test_each_family_is_found_first_by_its_own_name():
    assert all(find(family.name)[0] is family for family in FAMILIES)


def test_families_load_without_sympy():
    code = "import sys, bayesproof.derive.families; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

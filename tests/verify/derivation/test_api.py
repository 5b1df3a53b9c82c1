"""Whole models through `derive`, against SciPy."""

from fractions import Fraction

import numpy
import pytest
import sympy
from bayesproof.derive.errors import InputError
from bayesproof.derive.vocabulary import Absence
from bayesproof.verify.derivation import derive
from scipy import integrate, optimize, stats

COIN = ("theta ~ Beta(2, 3)", "k ~ Binomial(10, theta)")
ROBUST = ("mu ~ Cauchy(0, 2)", "x[i] ~ Normal(mu, sd=1)")
SAMPLE = [1.7, 0.6, 2.4]


def area(f, lo=-30, hi=30):
    return integrate.quad(f, lo, hi, epsabs=0, epsrel=1e-11, limit=200)[0]


def likelihood(mu):
    return stats.norm.pdf(SAMPLE, mu).prod()


def joint(mu):
    return stats.cauchy.pdf(mu, 0, 2) * likelihood(mu)


@pytest.fixture(scope="module")
def coin():
    return derive(*COIN, data={"k": 7}, threshold=0.5, check=False)


@pytest.fixture(scope="module")
def robust():
    options = {"function": "exp(mu)", "threshold": 1, "alternative": "mu ~ Laplace(0, 1)"}
    return derive(*ROBUST, data={"x": numpy.array(SAMPLE)}, check=False, **options)


def test_a_conjugate_posterior_has_exact_forms_and_numbers(coin):
    mean, oracle = coin.posterior["theta"].mean, stats.beta(9, 6)
    assert mean.exact == sympy.Rational(3, 5)
    assert float(coin.evidence) == pytest.approx(stats.betabinom.pmf(7, 10, 2, 3))
    assert float(coin.result("tail")) == pytest.approx(oracle.sf(0.5))
    assert coin.posterior["theta"].mode.decimal() == "0.615384615384615384615384615385"
    (piece,) = coin.interval(level="90%").pieces
    assert [float(end) for end in piece] == pytest.approx(oracle.interval(0.9))


def test_numbers_without_a_closed_form(robust):
    total, summary = area(joint), robust.posterior["mu"]
    mode = optimize.minimize_scalar(lambda mu: -joint(mu), (0, 2), tol=1e-12).x
    assert summary.mean.exact is None
    assert float(robust.evidence) == pytest.approx(total, 1e-9)
    assert float(summary.mean) == pytest.approx(area(lambda mu: mu * joint(mu)) / total, 1e-9)
    assert float(summary.mode) == pytest.approx(mode)
    assert float(robust.result("tail")) == pytest.approx(area(joint, 1) / total, 1e-9)
    expected = area(lambda mu: numpy.exp(mu) * joint(mu)) / total
    assert float(robust.result("expectation")) == pytest.approx(expected, 1e-9)
    assert float(robust.result("plug-in")) == pytest.approx(numpy.exp(mode))
    rival = area(lambda mu: stats.laplace.pdf(mu) * likelihood(mu))
    assert float(robust.result("bayes-factor")) == pytest.approx(total / rival, 1e-8)


def test_a_posterior_freezes_for_scipy(coin, robust):
    assert (coin.to_scipy().dist.name, coin.to_scipy().args) == ("beta", (9, 6))
    frozen, total = robust.to_scipy(), area(joint)
    assert frozen.pdf([0, 1]) == pytest.approx([joint(0) / total, joint(1) / total])
    assert frozen.cdf(1) == pytest.approx(area(joint, hi=1) / total)
    assert area(joint, hi=frozen.median()) == pytest.approx(total / 2)


def test_a_vector_freezes_whole_or_by_component():
    lines = ("t ~ Dirichlet([1, 2, 3])", "c ~ Multinomial(4, t)")
    found = derive(*lines, data={"c": [1, 1, 2]}, check=False)
    assert list(found.to_scipy().alpha) == [2, 3, 5]
    assert found.to_scipy("t[2]").args == (3, 7)


def test_a_likelihood_is_maximised_beyond_the_prior():
    lines = ("mu ~ Uniform(0, 1)", "x[i] ~ Logistic(mu, 1)")
    found = derive(*lines, data={"x": [2, 3, 4]}, topics=["mle", "map"], check=False)
    assert (float(found.result("mle")), float(found.result("map"))) == (3, 1)


def test_curves_for_plots(coin):
    curves = coin.curves()
    assert stats.beta(9, 6).cdf(curves.x[-1]) - stats.beta(9, 6).cdf(curves.x[0]) > 0.99
    assert curves.posterior == pytest.approx(stats.beta(9, 6).pdf(curves.x), 1e-5)
    assert curves.prior == pytest.approx(stats.beta(2, 3).pdf(curves.x), 1e-5)
    assert curves.likelihood == pytest.approx(stats.beta(8, 4).pdf(curves.x), 2e-2)
    assert [coin.repeated_mean(m) for m in (0, 10)] == pytest.approx([2 / 5, 72 / 105])


def test_two_unknowns_without_a_closed_form():
    lines = ("p ~ Beta(2, 2)", "q ~ Beta(3, 1)", "k ~ Binomial(4, p*q^p)")
    found = derive(*lines, data={"k": 3}, topics=[], check=False, digits=10)

    def weight(q, p):
        return 18 * p * (1 - p) * q**2 * 4 * (p * q**p) ** 3 * (1 - p * q**p)

    total = integrate.dblquad(weight, 0, 1, 0, 1, epsabs=1e-13)[0]
    assert float(found.evidence) == pytest.approx(total, 1e-9)
    mean = integrate.dblquad(lambda q, p: p * weight(q, p), 0, 1, 0, 1, epsabs=1e-13)[0] / total
    assert float(found.posterior["p"].mean) == pytest.approx(mean, 1e-9)


@pytest.mark.parametrize(
    ("lines", "data", "failure"),
    [
        (("p ~ Density(1/(p*(1-p)), 0, 1)", "k ~ Binomial(3, p)"), {"k": 3}, "IMPROPER_POSTERIOR"),
        (("m ~ Density(1+m^2, -oo, oo)", "x ~ Cauchy(m, 1)"), {"x": 1}, "IMPROPER_POSTERIOR"),
        (("b ~ Uniform(0, 2)", "x[i] ~ Uniform(0, b)"), {"x": [1, 3]}, "IMPOSSIBLE_DATA"),
    ],
)
def test_no_posterior_means_no_numbers(lines, data, failure):
    found = derive(*lines, data=data, check=False)
    (summary,) = found.posterior.values()
    assert found.failure is Absence[failure]
    assert [r.number for r in (summary.mean, summary.variance, summary.mode)] == [None] * 3
    with pytest.raises(InputError):
        found.interval()


def test_a_moment_that_only_the_numbers_show_to_be_missing():
    lines = ("m ~ Density(1/sqrt(1+m^2), -oo, oo)", "x ~ Cauchy(m, 1)")
    summary = derive(*lines, data={"x": 1}, topics=[], check=False).posterior["m"]
    assert summary.mean.number is not None
    assert summary.variance.absent is Absence.DIVERGES
    with pytest.raises(ValueError, match="does not exist"):
        float(summary.variance)


def test_sympy_expressions_are_accepted():
    p = sympy.Symbol("p")
    line = (p, p * (1 - p) ** 2, 0, 1)
    found = derive(line, "k ~ Binomial(10, p)", data={"k": 7}, function=p**2, check=False)
    assert float(found.result("expectation")) == pytest.approx(stats.beta(9, 6).moment(2))


def test_a_float_is_the_decimal_it_prints_as(robust):
    assert robust.derivation.model.data["x"][0] == Fraction(17, 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": ["maen"]}, "did you mean 'mean'"),
        ({"data": {"k": float("nan")}}, "value 1 of k"),
        ({"data": {"k": None}}, "value 1 of k"),
        ({"data": "absent.csv"}, "absent.csv"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        derive(*COIN, **options)


def test_a_request_that_does_not_apply_is_refused():
    with pytest.raises(InputError, match="Bayes factor does not apply"):
        derive("p ~ Beta(2, 2)", alternative="p ~ Beta(1, 1)", check=False)


def test_symbols_leave_no_numbers():
    found = derive("theta ~ Beta(a, b)", topics=["mean"])
    assert found.posterior["theta"].mean.number is None
    assert r"\frac{a}{a + b}" in found._repr_markdown_()
    with pytest.raises(InputError, match="free symbol"):
        found.interval()

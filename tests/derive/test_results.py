"""Results as a textbook states them, and models beyond the conjugate table."""

from fractions import Fraction

import numpy as np
import pytest
from bayesproof.derive import InputError, Request, Topic, derive_model, parse_model, text
from scipy import integrate, special, stats
from sympy import Rational

COIN = "theta ~ Beta(a, b); k ~ Binomial(n, theta)"


def shown(quantity):
    return text(quantity.value), [text(condition) for condition in quantity.conditions]


@pytest.mark.parametrize(
    ("key", "value", "conditions"),
    [
        ("evidence", "binomial(n, k)*B(a + k, b + n - k)/B(a, b)", []),
        ("mle", "k/n", ["k > 0", "k < n"]),
        ("map", "(a + k - 1)/(a + b + n - 2)", ["a + k > 1", "b + n > k + 1"]),
        ("prior-weight", "(a + b)/(a + b + n)", []),
        ("limit", "k/n", []),
        ("fisher", "n/(theta*(1 - theta))", []),
    ],
)
def test_the_coin_reads_as_in_a_textbook(derive, result, key, value, conditions):
    assert shown(result(derive(COIN, "all"), key)) == (value, conditions)


@pytest.mark.parametrize(
    ("lines", "posterior", "mean"),
    [
        (COIN, "Beta(a + k, b + n - k)", "(a + k)/(a + b + n)"),
        ("r ~ Gamma(a, b); x[i] ~ Poisson(r)", "Gamma(a + s, rate=b + n)", "(a + s)/(b + n)"),
        ("r ~ Gamma(a, b); x ~ Poisson(2*r)", "Gamma(a + x, rate=b + 2)", "(a + x)/(b + 2)"),
        (
            "m ~ Normal(0, var=t); x ~ Normal(m, var=v)",
            "Normal(t*x/(t + v), variance=t*v/(t + v))",
            "t*x/(t + v)",
        ),
        (
            "p ~ Dirichlet(a); c ~ Multinomial(n, p)",
            "Beta(a[j] + c[j], A + n - a[j] - c[j])",
            "(a[j] + c[j])/(A + n)",
        ),
    ],
)
def test_symbolic_posteriors(derive, lines, posterior, mean):
    marginal = derive(lines).posterior[0]
    assert (text(marginal.distribution), text(marginal.mean.value)) == (posterior, mean)


def test_a_moment_names_the_condition_for_its_existence(derive):
    variance = derive("v ~ InverseGamma(a, b)").posterior[0].variance
    assert shown(variance) == ("b^2/((a - 2)*(a - 1)^2)", ["a > 2"])
    assert [case.absent for case in variance.cases] == ["diverges"]


@pytest.mark.parametrize(
    ("law", "value", "absent"),
    [
        ("Beta(4, 1)", 1, None),
        ("Beta(1, 4)", 0, None),
        ("Beta(1/2, 3)", 0, None),
        ("Beta(1, 1)", None, "flat"),
        ("Beta(1/2, 1/2)", None, "both-ends"),
        ("Beta(1/2, 1/2) T[0.3, 0.9]", Rational(9, 10), None),
        ("Gamma(1, 2)", 0, None),
        ("Poisson(3)", None, "tied"),
        ("Binomial(4, 1)", 4, None),
        ("Normal(0, 1) T[1, 2]", 1, None),
    ],
)
def test_modes_on_the_boundary(derive, law, value, absent):
    mode = derive(f"x ~ {law}").posterior[0].mode
    assert (mode.value, mode.absent) == (value, absent)


BEYOND = [
    ("t ~ Uniform(0.4, 0.6); k ~ Binomial(3, t)", {"k": 3}, lambda t: 5 * t**3, (0.4, 0.6)),
    (
        "t ~ Normal(1, sd=2) T[0, oo]; x ~ Normal(t, 1)",
        {"x": -1},
        lambda t: stats.truncnorm.pdf(t, -0.5, np.inf, 1, 2) * stats.norm.pdf(-1, t),
        (0, 20),
    ),
    (
        "t ~ Gamma(2, 1) T[1, 3]; x ~ Poisson(t)",
        {"x": 4},
        lambda t: t * np.exp(-2 * t) * t**4 / 24 / (2 / np.e - 4 / np.e**3),
        (1, 3),
    ),
    (
        "t ~ 0.25*Beta(2, 5) + 0.75*Beta(6, 2); k ~ Binomial(4, t)",
        {"k": 1},
        lambda t: (7.5 * t * (1 - t) ** 4 + 31.5 * t**5 * (1 - t)) * 4 * t * (1 - t) ** 3,
        (0, 1),
    ),
    (
        "t ~ Gamma(2, 1); x[i] ~ Density(x^(t - 1), 0, 1)",
        {"x": "0.9,0.6"},
        lambda t: t * np.exp(-t) * t**2 * 0.54 ** (t - 1),
        (0, 60),
    ),
    (
        "t ~ Density(t*(2 - t), 0, 2); k ~ Binomial(3, t/2)",
        {"k": 1},
        lambda t: 0.75 * t * (2 - t) * 3 * (t / 2) * (1 - t / 2) ** 2,
        (0, 2),
    ),
    (
        "t ~ Beta(1, 1); c ~ Multinomial(9, [1/2 + t/4, (1 - t)/2, t/4])",
        {"c": "5,3,1"},
        lambda t: 504 * (0.5 + t / 4) ** 5 * ((1 - t) / 2) ** 3 * t / 4,
        (0, 1),
    ),
    (
        "t ~ Logistic(0, 1); k ~ Binomial(5, logistic(t))",
        {"k": 4},
        lambda t: 5 * special.expit(t) ** 5 * special.expit(-t) ** 2,
        (-40, 40),
    ),
]


@pytest.mark.parametrize(("lines", "data", "joint", "ends"), BEYOND, ids=[b[0] for b in BEYOND])
def test_closed_forms_beyond_the_table_match_quadrature(derive, lines, data, joint, ends):
    derivation = derive(lines, **data)
    total, first, second = (
        integrate.quad(lambda t, k=k: t**k * joint(t), *ends)[0] for k in range(3)
    )
    marginal = derivation.posterior[0]
    ours = [float(q.value.evalf()) for q in (derivation.evidence, marginal.mean, marginal.variance)]
    assert ours == pytest.approx([total, first / total, second / total - (first / total) ** 2])


@pytest.mark.parametrize(
    ("lines", "data", "failure"),
    [
        ("t ~ Density(1/(t*(1 - t)), 0, 1); k ~ Binomial(4, t)", {"k": 0}, "improper-posterior"),
        ("t ~ Density(1, -oo, oo); k ~ Binomial(4, logistic(t))", {"k": 4}, "improper-posterior"),
        (
            "v ~ Density(1/v, 0, oo); m ~ Density(1, -oo, oo); x ~ Normal(m, var=v)",
            {"x": 1},
            "improper-posterior",
        ),
        ("b ~ Uniform(0, 2); x[i] ~ Uniform(0, b)", {"x": "1,3"}, "impossible-data"),
    ],
)
def test_a_posterior_that_does_not_exist_has_no_numbers(derive, lines, data, failure):
    derivation = derive(lines, "all", **data)
    assert derivation.failure == failure
    quantities = [derivation.evidence, *(marginal.mean for marginal in derivation.posterior)]
    assert {(quantity.value, quantity.absent) for quantity in quantities} == {(None, failure)}


def test_an_improper_prior_has_a_posterior_but_no_evidence(derive):
    derivation = derive("t ~ Density(1/(t*(1 - t)), 0, 1); k ~ Binomial(n, t)")
    assert shown(derivation.posterior[0].mean) == ("k/n", ["k > 0", "n > k"])
    assert derivation.evidence.absent == "improper-prior"


def test_without_a_closed_form_the_joint_density_is_given(derive):
    derivation = derive("m ~ Cauchy(0, 1); x[i] ~ Normal(m, 1)", x="2.2,1.4")
    assert (derivation.evidence.value, derivation.evidence.absent) == (None, None)
    joint = derivation.joint
    ours = (joint.prior * joint.likelihood).subs(joint.unknowns[0].symbol, Rational(1, 2))
    assert float(ours) == pytest.approx(
        stats.cauchy.pdf(0.5) * stats.norm.pdf([2.2, 1.4], 0.5).prod()
    )


@pytest.mark.parametrize(
    ("function", "numeric"),
    [
        ("t^2", np.square),
        ("log(t)", np.log),
        ("logit(t)", special.logit),
        ("t/(1 - t)", lambda t: t / (1 - t)),
    ],
)
def test_expectation_beside_its_plug_in_value(derive, result, function, numeric):
    derivation = derive("t ~ Beta(5, 5); k ~ Binomial(3, t)", "expectation", function=function, k=3)
    exact, plug_in = stats.beta(8, 5).expect(numeric), numeric(7 / 11)
    ours = [
        float(result(derivation, key).value) for key in ("expectation", "plug-in", "plug-in-error")
    ]
    assert ours == pytest.approx([exact, plug_in, plug_in - exact])


@pytest.mark.parametrize(
    ("law", "threshold", "oracle"),
    [
        ("Beta(8, 5)", "0.5", stats.beta(8, 5)),
        ("Beta(8, 5)", "2", stats.beta(8, 5)),
        ("Gamma(2.5, 2)", "1", stats.gamma(2.5, scale=0.5)),
        ("InverseGamma(3, 2)", "1", stats.invgamma(3, scale=2)),
        ("Normal(1, sd=2)", "-1", stats.norm(1, 2)),
        ("Pareto(2, 3)", "1", stats.pareto(3, scale=2)),
        ("Poisson(2.5)", "3", stats.poisson(2.5)),
        ("Binomial(9, 0.4)", "3.5", stats.binom(9, 0.4)),
    ],
)
def test_tail_probabilities(derive, result, law, threshold, oracle):
    value = result(derive(f"x ~ {law}", "tail", threshold=threshold), "tail").value
    assert float(value.evalf()) == pytest.approx(oracle.sf(float(threshold)))


def test_bayes_factor(derive, result):
    lines = "t ~ Beta(5, 5); k ~ Binomial(3, t)"
    derivation = derive(lines, "bayes-factor", alternative=("t ~ Beta(5, 1)",), k=3)
    expected = stats.betabinom.pmf(3, 3, 5, 5) / stats.betabinom.pmf(3, 3, 5, 1)
    assert float(result(derivation, "bayes-factor").value) == pytest.approx(expected)


def test_laplace_approximation(derive, result):
    derivation = derive("r ~ Gamma(2, 1); x ~ Poisson(r)", "laplace", x=9)
    mean, variance, evidence = (
        float(result(derivation, f"laplace-{key}").value)
        for key in ("mean", "variance", "evidence")
    )
    logs = [stats.gamma.logpdf(5 + h, 11, scale=0.5) for h in (-1e-3, 0, 1e-3)]
    assert (mean, variance) == (5, pytest.approx(-1e-6 / np.diff(logs, 2)[0]))
    height = stats.gamma.pdf(5, 2) * stats.poisson.pmf(9, 5)
    assert evidence == pytest.approx(height * np.sqrt(2 * np.pi * variance))


def test_there_is_no_laplace_approximation_at_the_boundary(derive, result):
    derivation = derive("t ~ Beta(1, 1); k ~ Binomial(3, t)", "laplace", k=3)
    assert result(derivation, "laplace-variance").absent == "not-interior"


def test_the_mle_ignores_the_priors_range(derive, result):
    derivation = derive("t ~ Uniform(0.4, 0.6); k ~ Binomial(10, t)", "mle", "map", k=9)
    assert [result(derivation, key).value for key in ("mle", "map")] == [
        Rational(9, 10),
        Rational(3, 5),
    ]


def test_only_the_topics_asked_for_are_derived(derive):
    assert [section.topic for section in derive(COIN, "mle", "mean").sections] == [
        Topic.MEAN,
        Topic.MLE,
    ]


def test_large_counts_are_never_multiplied_out(derive):
    derivation = derive("r ~ Gamma(2, 0.5); x[i] ~ Poisson(r)", "all", x="1000000,2000001")
    assert derivation.posterior[0].mean.value == Rational(3000003 * 2, 5)
    assert max(len(step.latex) for step in derivation.steps) < 500


def test_a_long_sample_is_reduced_to_its_statistics():
    values = [Fraction(k * k % 1009, 100) + 1 for k in range(20_000)]
    request, numbers = Request(frozenset()), np.array(values, dtype=float)
    normal = derive_model(
        parse_model(["v ~ InverseGamma(1, 1)", "x[i] ~ Normal(0, var=v)"], {"x": values}), request
    )
    assert float(normal.posterior[0].distribution.parameters[1]) == pytest.approx(
        1 + sum(numbers**2) / 2
    )
    pareto = derive_model(
        parse_model(["a ~ Gamma(1, 1)", "x[i] ~ Pareto(1, a)"], {"x": values}), request
    )
    assert text(pareto.posterior[0].distribution) == "Gamma(20001, rate=s + 1)"
    assert text(pareto.definitions[0]) == "s = sum(log(x[i]), i = 1..20000)"


@pytest.mark.parametrize("function", ["1/t^2", "1/(t - 1/2)"])
def test_a_pole_inside_the_range_leaves_no_expectation(derive, result, function):
    derivation = derive("t ~ Uniform(-1, 1)", "expectation", function=function)
    assert result(derivation, "expectation").absent == "diverges"


@pytest.mark.parametrize("function", ["log(t)", "sqrt(t)", "t^(1/3)", "z"])
def test_a_function_must_be_real_on_the_range_and_use_the_unknown(derive, function):
    with pytest.raises(InputError, match="the function"):
        derive("t ~ Normal(0, 1)", "expectation", function=function)

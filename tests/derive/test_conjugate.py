"""Posteriors against conjugate-models' table, and evidence and predictives against SciPy."""

import numpy as np
import pytest
from conjugate import distributions as their
from conjugate import models as table
from scipy import integrate, stats

COUNTS, SIZES, REALS = (
    np.array([2, 0, 3, 5]),
    np.array([1.5, 2.25, 4, 1.25]),
    np.array([1.5, -0.5, 4]),
)
BETA, GAMMA = their.Beta(2, 3), their.Gamma(2, 3)
INVERSE, NORMAL = their.InverseGamma(2, 3), their.Normal(1, 2)
PRIORS = {
    "Beta(2, 3)": stats.beta(2, 3),
    "Gamma(2, 3)": stats.gamma(2, scale=1 / 3),
    "InverseGamma(2, 3)": stats.invgamma(2, scale=3),
    "Normal(1, sd=2)": stats.norm(1, 2),
    "Pareto(2, 3)": stats.pareto(3, scale=2),
}


def shapes(posterior):
    return [posterior.alpha, posterior.beta]


def moments(posterior):
    return [posterior.mu, posterior.sigma**2]


def pareto(posterior):
    return [posterior.x_m, posterior.alpha]


# The prior, the observed family, the data, its SciPy twin, the table's answer and the predictive.
# The table's own Exponential entry swaps the count and the total, so a Gamma of shape 1 stands in.
PAIRS = [
    (
        "Beta(2, 3)",
        "Bernoulli(t)",
        np.array([1]),
        stats.bernoulli,
        shapes(table.bernoulli_beta(x=1, prior=BETA)),
        "Bernoulli",
    ),
    (
        "Beta(2, 3)",
        "Binomial(6, t)",
        COUNTS,
        lambda t: stats.binom(6, t),
        shapes(table.binomial_beta(n=24, x=10, prior=BETA)),
        "BetaBinomial",
    ),
    (
        "Beta(2, 3)",
        "Geometric(t)",
        COUNTS,
        lambda t: stats.geom(t, loc=-1),
        shapes(table.geometric_beta(x_total=10, n=4, prior=BETA, one_start=False)),
        "BetaGeometric",
    ),
    (
        "Beta(2, 3)",
        "NegativeBinomial(3, t)",
        COUNTS,
        lambda t: stats.nbinom(3, t),
        shapes(table.negative_binomial_beta(r=3, n=4, x=10, prior=BETA)),
        "BetaNegativeBinomial",
    ),
    (
        "Gamma(2, 3)",
        "Poisson(t)",
        COUNTS,
        stats.poisson,
        shapes(table.poisson_gamma(x_total=10, n=4, prior=GAMMA)),
        "NegativeBinomial",
    ),
    (
        "Gamma(2, 3)",
        "Exponential(t)",
        SIZES,
        lambda t: stats.expon(scale=1 / t),
        shapes(table.gamma_known_shape(x_total=9, n=4, alpha=1, prior=GAMMA)),
        "Lomax",
    ),
    (
        "Gamma(2, 3)",
        "Gamma(2.5, t)",
        SIZES,
        lambda t: stats.gamma(2.5, scale=1 / t),
        shapes(table.gamma_known_shape(x_total=9, n=4, alpha=2.5, prior=GAMMA)),
        "BetaPrime",
    ),
    (
        "Gamma(2, 3)",
        "InverseGamma(2.5, t)",
        SIZES,
        lambda t: stats.invgamma(2.5, scale=t),
        shapes(
            table.inverse_gamma_known_rate(
                reciprocal_x_total=sum(1 / SIZES), n=4, alpha=2.5, prior=GAMMA
            )
        ),
        "BetaPrime",
    ),
    (
        "Gamma(2, 3)",
        "Pareto(1.2, t)",
        SIZES,
        lambda t: stats.pareto(t, scale=1.2),
        shapes(table.pareto_gamma(n=4, ln_x_total=np.log(SIZES).sum(), x_m=1.2, prior=GAMMA)),
        None,
    ),
    (
        "Gamma(2, 3)",
        "Normal(1, prec=t)",
        REALS,
        lambda t: stats.norm(1, t**-0.5),
        shapes(table.normal_known_mean(x_total=5, x2_total=18.5, n=3, mu=1, prior=INVERSE)),
        "StudentT",
    ),
    (
        "InverseGamma(2, 3)",
        "Normal(1, var=t)",
        REALS,
        lambda t: stats.norm(1, t**0.5),
        shapes(table.normal_known_mean(x_total=5, x2_total=18.5, n=3, mu=1, prior=INVERSE)),
        "StudentT",
    ),
    (
        "InverseGamma(2, 3)",
        "Weibull(2, sqrt(t))",
        SIZES,
        lambda t: stats.weibull_min(2, scale=t**0.5),
        shapes(
            table.weibull_inverse_gamma_known_shape(n=4, x_beta_total=sum(SIZES**2), prior=INVERSE)
        ),
        None,
    ),
    (
        "InverseGamma(2, 3)",
        "Laplace(0, t)",
        REALS,
        lambda t: stats.laplace(0, t),
        shapes(table.gamma_known_shape(x_total=6, n=3, alpha=1, prior=GAMMA)),
        None,
    ),
    (
        "Normal(1, sd=2)",
        "Normal(t, var=3)",
        REALS,
        lambda t: stats.norm(t, 3**0.5),
        moments(table.normal_known_variance(x_total=5, n=3, var=3, prior=NORMAL)),
        "Normal",
    ),
    (
        "Normal(1, sd=2)",
        "Normal(t, prec=3)",
        REALS,
        lambda t: stats.norm(t, 3**-0.5),
        moments(table.normal_known_precision(x_total=5, n=3, precision=3, prior=NORMAL)),
        "Normal",
    ),
    (
        "Normal(1, sd=2)",
        "LogNormal(t, var=3)",
        SIZES[:2],
        lambda t: stats.lognorm(3**0.5, scale=np.exp(t)),
        moments(
            table.normal_known_variance(x_total=np.log(SIZES[:2]).sum(), n=2, var=3, prior=NORMAL)
        ),
        "LogNormal",
    ),
    (
        "Pareto(2, 3)",
        "Uniform(0, t)",
        SIZES,
        lambda t: stats.uniform(0, t),
        pareto(table.uniform_pareto(x_max=4, n=4, prior=their.Pareto(2, 3))),
        None,
    ),
]
pairs = pytest.mark.parametrize(
    ("prior", "line", "data", "twin", "expected", "predictive"), PAIRS, ids=[p[1] for p in PAIRS]
)


def listed(values):
    return ",".join(map(str, np.ravel(values)))


def number(expression, derivation, data):
    """A result's value, with any statistic that kept its name worked out on the data."""
    for definition in reversed(derivation.definitions):
        expression = expression.subs(definition.symbol, definition.expression)
    expression = expression.doit()
    columns = {c: data[int(c.indices[0]) - 1] for c in expression.free_symbols if c.is_Indexed}
    return float(expression.subs(columns))


def evidence(prior, twin, data):
    """Gauss-Legendre on the prior's quantiles, from where the likelihood starts."""
    oracle = PRIORS[prior]

    def likelihood(u):
        frozen = twin(oracle.ppf(u)[:, None])
        return (frozen.pmf if hasattr(frozen.dist, "pmf") else frozen.pdf)(data).prod(axis=1)

    start = oracle.cdf(max(data)) if "Pareto" in prior else 0
    return integrate.fixed_quad(likelihood, start, 1, n=600)[0]


@pairs
def test_posterior_is_the_tables(derive, prior, line, data, twin, expected, predictive):
    derivation = derive(f"t ~ {prior}; x[i] ~ {line}", "predictive", x=listed(data))
    posterior = derivation.posterior[0].distribution
    assert posterior.family.name == prior.partition("(")[0]
    assert [number(p, derivation, data) for p in posterior.parameters] == pytest.approx(expected)


@pairs
def test_evidence_and_predictive_are_integrals(
    derive, prior, line, data, twin, expected, predictive
):
    derivation = derive(f"t ~ {prior}; x[i] ~ {line}", "predictive", x=listed(data))
    before = evidence(prior, twin, data)
    assert number(derivation.evidence.value, derivation, data) == pytest.approx(before, rel=1e-4)
    law = derivation.sections[0].laws[0].distribution
    point = data[0]
    chance = number(law.density.subs(law.variable, point), derivation, data)
    after = evidence(prior, twin, np.append(data, point))
    assert chance == pytest.approx(after / before, rel=1e-4)
    if "InverseGamma" not in line:
        assert (law.family and law.family.name) == predictive


def test_exposures_add_to_the_rate(derive):
    derivation = derive("r ~ Gamma(2, 3); x[i] ~ Poisson(r*t[i])", x="2,0,8", t="0.5,1,2.5")
    expected = table.poisson_gamma(x_total=10, n=4, prior=GAMMA)
    assert list(derivation.posterior[0].distribution.parameters) == shapes(expected)


@pytest.mark.parametrize(
    ("line", "data"), [("c ~ Multinomial(4, p)", "1,0,3"), ("c[i] ~ Categorical(p)", "3,1,3,3")]
)
def test_dirichlet(derive, line, data):
    derivation = derive(f"p ~ Dirichlet([2, 3, 0.5]); {line}", c=data)
    prior = their.Dirichlet(np.array([2, 3, 0.5]))
    oracle = stats.dirichlet(table.multinomial_dirichlet(x=np.array([1, 0, 3]), prior=prior).alpha)
    assert [float(m.mean.value) for m in derivation.posterior] == pytest.approx(oracle.mean())
    assert [float(m.variance.value) for m in derivation.posterior] == pytest.approx(oracle.var())
    orders = 4 if "Categorical" in line else 1
    chance = stats.dirichlet_multinomial([2, 3, 0.5], 4).pmf([1, 0, 3]) / orders
    assert float(derivation.evidence.value) == pytest.approx(chance)


@pytest.mark.parametrize(
    ("lines", "data"),
    [
        ("v ~ InverseGamma(3, 2); m ~ Normal(1, var=v/2); x[i] ~ Normal(m, var=v)", REALS),
        ("v ~ Gamma(3, 2); m ~ Normal(1, prec=2*v); x[i] ~ Normal(m, prec=v)", REALS),
    ],
)
def test_unknown_mean_and_spread(derive, lines, data):
    spread, mean = derive(lines, x=listed(data)).posterior
    prior = their.NormalInverseGamma(mu=1, alpha=3, beta=2, nu=2)
    after = table.normal(x_total=5, x2_total=18.5, n=3, prior=prior)
    assert list(map(float, spread.distribution.parameters)) == pytest.approx(shapes(after))
    student = [2 * after.alpha, after.mu, after.beta / (after.alpha * after.nu)]
    assert mean.distribution.family.name == "StudentT"
    assert list(map(float, mean.distribution.parameters)) == pytest.approx(student)


ROWS = np.array([[1, 2], [0, 1], [3, 3], [-1, 0.5]])
COV, SCALE = np.array([[2, 1], [1, 3]]), np.array([[4, -1], [-1, 2]])


def array(matrix):
    return np.array(matrix.tolist(), dtype=float).squeeze()


def whole(derivation, name):
    return next(marginal for marginal in derivation.posterior if marginal.name == name)


def test_multivariate_mean(derive):
    lines = f"m ~ Normal([1, 0], {SCALE.tolist()}); x[i] ~ Normal(m, {COV.tolist()})"
    derivation = derive(lines, x=listed(ROWS))
    prior = their.MultivariateNormal(np.array([1, 0]), SCALE)
    after = table.multivariate_normal_known_covariance(
        n=4, x_bar=ROWS.mean(0), cov=COV, prior=prior
    )
    assert array(whole(derivation, "m").mean.value) == pytest.approx(after.mu)
    assert array(whole(derivation, "m").variance.value) == pytest.approx(after.cov)
    stacked = stats.multivariate_normal(
        [1, 0] * 4, np.kron(np.eye(4), COV) + np.kron(np.ones((4, 4)), SCALE)
    )
    assert float(derivation.evidence.value) == pytest.approx(stacked.pdf(ROWS.ravel()))


@pytest.mark.parametrize("family", ["InverseWishart", "Wishart"])
def test_covariance_and_precision(derive, family):
    key, scale = ("cov", SCALE) if family == "InverseWishart" else ("prec", "inv(P)")
    data = {"P": listed(SCALE)} if family == "Wishart" else {}
    prior = scale if data else SCALE.tolist()
    lines = f"S ~ {family}(5, {prior}); x[i] ~ MultivariateNormal([1, 0], {key}=S)"
    derivation = derive(lines, x=listed(ROWS), **data)
    gaps = ROWS - [1, 0]
    scatter = SCALE + gaps.T @ gaps
    oracle = stats.wishart(9, np.linalg.inv(scatter)) if data else stats.invwishart(9, scatter)
    for key, expected in (
        ("mean", oracle.mean()),
        ("variance", oracle.var()),
        ("mode", oracle.mode()),
    ):
        assert array(getattr(whole(derivation, "S"), key).value) == pytest.approx(expected)
    corner = whole(derivation, "S[2,2]")
    assert float(corner.variance.value) == pytest.approx(oracle.var()[1, 1])


def test_normal_inverse_wishart(derive):
    lines = f"S ~ InverseWishart(5, {SCALE.tolist()}); m ~ Normal([1, 0], S/2); x[i] ~ Normal(m, S)"
    derivation = derive(lines, x=listed(ROWS))
    prior = their.NormalInverseWishart(mu=np.array([1, 0]), kappa=2, nu=5, psi=SCALE)
    after = table.multivariate_normal(X=ROWS, prior=prior)
    freedom, scale = whole(derivation, "S").distribution.parameters
    assert (freedom, array(scale)) == (after.nu, pytest.approx(after.psi))
    assert array(whole(derivation, "m").mean.value) == pytest.approx(after.mu)


@pytest.mark.parametrize("rows", [4, 40])
def test_linear_regression(derive, result, rows):
    design = np.column_stack([np.ones(rows, dtype=int), np.arange(rows)])
    y = np.arange(rows) ** 2 % 7
    lines = f"v ~ InverseGamma(3, 2); b ~ Normal([1, 0], v*{SCALE.tolist()}); y ~ Normal(X*b, v*I)"
    derivation = derive(lines, "mle", X=listed(design), y=listed(y))
    prior = their.NormalInverseGamma(mu=np.array([1, 0]), delta_inverse=SCALE, alpha=3, beta=2)
    after = table.linear_regression(X=design, y=y, prior=prior)
    assert array(whole(derivation, "b").mean.value) == pytest.approx(after.mu)
    assert list(map(float, whole(derivation, "v").distribution.parameters)) == pytest.approx(
        shapes(after)
    )
    spread = 2 / 3 * (np.eye(rows) + design @ SCALE @ design.T)
    chance = stats.multivariate_t(design @ [1, 0], spread, df=6).pdf(y)
    assert float(derivation.evidence.value) == pytest.approx(chance, rel=1e-6, abs=0)
    assert array(result(derivation, "mle", "b").value) == pytest.approx(
        np.linalg.lstsq(design, y)[0]
    )

"""MultivariateNormal(mean, covariance): a Normal vector."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="MultivariateNormal",
    aliases=(
        "multivariatenormal",
        "multinormal",
        "mvnormal",
        "mvnorm",
        "mvn",
        "normal",
        "norm",
        "no",
        "n",
        "gaussian",
    ),
    parameters=(
        Parameter("mean", Space.VECTOR, ("mu", "location", "loc")),
        Parameter("covariance", Space.DEFINITE, ("cov", "var")),
    ),
    variable=Space.VECTOR,
    kernel=lambda m, x, mu, cov: m.exp(-m.quadratic(x - mu, m.inv(cov)) / 2),
    normaliser=lambda m, mu, cov: (2 * m.pi) ** (m.rows(mu) / 2) * m.sqrt(m.det(cov)),
    convention="variance",
    conventions=(
        Convention(
            "precision",
            (
                Parameter("mean", Space.VECTOR, ("mu", "location", "loc")),
                Parameter("precision", Space.DEFINITE, ("prec",)),
            ),
            lambda m, mu, prec: (mu, m.inv(prec)),
        ),
    ),
)

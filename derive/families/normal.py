"""Normal(mean, variance): proportional to exp(-(x - mean)^2 / (2 variance))."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Normal",
    aliases=("normal", "norm", "no", "n", "gaussian", "gauss"),
    parameters=(
        Parameter("mean", Space.REAL, ("mu", "location", "loc")),
        Parameter("variance", Space.POSITIVE, ("var",)),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, mu, v: m.exp(-((x - mu) ** 2) / (2 * v)),
    normaliser=lambda m, mu, v: m.sqrt(2 * m.pi * v),
    support=lambda m, mu, v: (-m.inf, m.inf),
    convention="variance",
    conventions=(
        Convention(
            "sd",
            (
                Parameter("mean", Space.REAL, ("mu", "location", "loc")),
                Parameter("sd", Space.POSITIVE, ("sigma", "std", "scale")),
            ),
            lambda m, mu, sd: (mu, sd**2),
        ),
        Convention(
            "precision",
            (
                Parameter("mean", Space.REAL, ("mu", "location", "loc")),
                Parameter("precision", Space.POSITIVE, ("prec", "tau")),
            ),
            lambda m, mu, tau: (mu, 1 / tau),
        ),
    ),
    antiderivative=lambda m, x, mu, v: m.sqrt(2 * m.pi * v) * m.erf((x - mu) / m.sqrt(2 * v)) / 2,
    ambiguous=True,
)

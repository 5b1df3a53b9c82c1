"""LogNormal(mu, variance): its logarithm is Normal(mu, variance)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="LogNormal",
    aliases=("lognormal", "lognorm", "logn", "lnorm", "lnn", "ln"),
    parameters=(
        Parameter("mu", Space.REAL, ("meanlog", "mean", "location", "loc")),
        Parameter("variance", Space.POSITIVE, ("var",)),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, mu, v: m.exp(-((m.log(x) - mu) ** 2) / (2 * v)) / x,
    normaliser=lambda m, mu, v: m.sqrt(2 * m.pi * v),
    support=lambda m, mu, v: (0, m.inf),
    convention="variance",
    conventions=(
        Convention(
            "sd",
            (
                Parameter("mu", Space.REAL, ("meanlog", "mean", "location", "loc")),
                Parameter("sd", Space.POSITIVE, ("sigma", "std", "scale")),
            ),
            lambda m, mu, sd: (mu, sd**2),
        ),
        Convention(
            "precision",
            (
                Parameter("mu", Space.REAL, ("meanlog", "mean", "location", "loc")),
                Parameter("precision", Space.POSITIVE, ("prec", "tau")),
            ),
            lambda m, mu, tau: (mu, 1 / tau),
        ),
    ),
    ambiguous=True,
)

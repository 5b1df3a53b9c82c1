"""Logistic(location, scale): its distribution function is the logistic curve."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Logistic",
    aliases=("logistic", "logis", "lo"),
    parameters=(
        Parameter("location", Space.REAL, ("loc", "mu")),
        Parameter("scale", Space.POSITIVE),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, mu, s: m.exp(-(x - mu) / s) / (1 + m.exp(-(x - mu) / s)) ** 2,
    normaliser=lambda m, mu, s: s,
    support=lambda m, mu, s: (-m.inf, m.inf),
    convention="scale",
    antiderivative=lambda m, x, mu, s: s / (1 + m.exp(-(x - mu) / s)),
)

"""Cauchy(location, scale): proportional to 1 / (scale^2 + (x - location)^2)."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Cauchy",
    aliases=("cauchy", "cau", "ca", "c"),
    parameters=(
        Parameter("location", Space.REAL, ("loc", "mu")),
        Parameter("scale", Space.POSITIVE),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, mu, s: 1 / (s**2 + (x - mu) ** 2),
    normaliser=lambda m, mu, s: m.pi / s,
    support=lambda m, mu, s: (-m.inf, m.inf),
    convention="scale",
    antiderivative=lambda m, x, mu, s: m.atan((x - mu) / s) / s,
)

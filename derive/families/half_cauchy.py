"""HalfCauchy(scale): the absolute value of a Cauchy(0, scale)."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="HalfCauchy",
    aliases=("halfcauchy", "hc"),
    parameters=(Parameter("scale", Space.POSITIVE),),
    variable=Space.POSITIVE,
    kernel=lambda m, x, s: 1 / (s**2 + x**2),
    normaliser=lambda m, s: m.pi / (2 * s),
    support=lambda m, s: (0, m.inf),
)

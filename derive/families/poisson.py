"""Poisson(rate): proportional to rate^x / x! on the counts."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Poisson",
    aliases=("poisson", "poiss", "pois", "poi", "po", "pn", "p"),
    parameters=(Parameter("rate", Space.POSITIVE, ("lambda", "mean", "mu")),),
    variable=Space.COUNT,
    kernel=lambda m, x, r: r**x / m.factorial(x),
    normaliser=lambda m, r: m.exp(r),
    support=lambda m, r: (0, m.inf),
)

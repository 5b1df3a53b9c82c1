"""Exponential(rate): proportional to exp(-rate x) on the positive numbers."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Exponential",
    aliases=("exponential", "expon", "expo", "exp", "ex", "e"),
    parameters=(Parameter("rate", Space.POSITIVE, ("lambda",)),),
    variable=Space.POSITIVE,
    kernel=lambda m, x, r: m.exp(-r * x),
    normaliser=lambda m, r: 1 / r,
    support=lambda m, r: (0, m.inf),
    convention="rate",
    conventions=(
        Convention(
            "scale", (Parameter("scale", Space.POSITIVE, ("mean",)),), lambda m, s: (1 / s,)
        ),
    ),
    antiderivative=lambda m, x, r: -m.exp(-r * x) / r,
)

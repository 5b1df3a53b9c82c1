"""Bernoulli(p): 1 with probability p, and otherwise 0."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Bernoulli",
    aliases=("bernoulli", "bern", "ber", "be", "br", "b"),
    parameters=(Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),),
    variable=Space.COUNT,
    kernel=lambda m, x, p: p**x * (1 - p) ** (1 - x),
    normaliser=lambda m, p: 1,
    support=lambda m, p: (0, 1),
)

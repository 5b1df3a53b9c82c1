"""Binomial(n, p): the number of successes in n independent trials."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Binomial",
    aliases=("binomial", "binom", "bin", "bi", "b"),
    parameters=(
        Parameter("n", Space.COUNT, ("trials", "size")),
        Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),
    ),
    variable=Space.COUNT,
    kernel=lambda m, x, n, p: m.binomial(n, x) * p**x * (1 - p) ** (n - x),
    normaliser=lambda m, n, p: 1,
    support=lambda m, n, p: (0, n),
)

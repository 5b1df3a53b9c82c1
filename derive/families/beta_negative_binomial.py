"""BetaNegativeBinomial(r, a, b): a NegativeBinomial whose p is drawn from Beta(a, b)."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="BetaNegativeBinomial",
    aliases=("betanegativebinomial", "betanegbin", "bnb"),
    parameters=(
        Parameter("r", Space.POSITIVE, ("successes", "size")),
        Parameter("a", Space.POSITIVE, ("alpha",)),
        Parameter("b", Space.POSITIVE, ("beta",)),
    ),
    variable=Space.COUNT,
    kernel=lambda m, x, r, a, b: m.binomial(x + r - 1, x) * m.beta(a + r, b + x),
    normaliser=lambda m, r, a, b: m.beta(a, b),
    support=lambda m, r, a, b: (0, m.inf),
)

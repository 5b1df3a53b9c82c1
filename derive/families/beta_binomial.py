"""BetaBinomial(n, a, b): a Binomial whose probability is drawn from Beta(a, b)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="BetaBinomial",
    aliases=("betabinomial", "betabinom", "betabin", "betbin", "bebin", "bb"),
    parameters=(
        Parameter("n", Space.COUNT, ("trials", "size")),
        Parameter("a", Space.POSITIVE, ("alpha",)),
        Parameter("b", Space.POSITIVE, ("beta",)),
    ),
    variable=Space.COUNT,
    kernel=lambda m, x, n, a, b: m.binomial(n, x) * m.beta(a + x, b + n - x),
    normaliser=lambda m, n, a, b: m.beta(a, b),
    support=lambda m, n, a, b: (0, n),
    convention="trials first",
    conventions=(
        Convention(
            "trials last",
            (
                Parameter("a", Space.POSITIVE, ("alpha",)),
                Parameter("b", Space.POSITIVE, ("beta",)),
                Parameter("n", Space.COUNT, ("trials", "size")),
            ),
            lambda m, a, b, n: (n, a, b),
        ),
    ),
)

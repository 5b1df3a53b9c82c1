"""BetaGeometric(a, b): a Geometric whose probability is drawn from Beta(a, b)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="BetaGeometric",
    aliases=("betageometric", "betageom"),
    parameters=(
        Parameter("a", Space.POSITIVE, ("alpha",)),
        Parameter("b", Space.POSITIVE, ("beta",)),
    ),
    variable=Space.COUNT,
    kernel=lambda m, x, a, b: m.beta(a + 1, b + x),
    normaliser=lambda m, a, b: m.beta(a, b),
    support=lambda m, a, b: (0, m.inf),
    convention="failures",
    conventions=(
        Convention(
            "trials",
            (Parameter("a", Space.POSITIVE, ("alpha",)), Parameter("b", Space.POSITIVE, ("beta",))),
            lambda m, a, b: (a, b),
            offset=lambda m, a, b: 1,
        ),
    ),
)

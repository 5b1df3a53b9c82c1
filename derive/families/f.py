"""F(df1, df2): the ratio of two independent ChiSquared, each over its degrees of freedom."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="F",
    aliases=("f", "fisher", "snedecor"),
    parameters=(
        Parameter("df1", Space.POSITIVE, ("d1",)),
        Parameter("df2", Space.POSITIVE, ("d2",)),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, u, v: x ** (u / 2 - 1) * (1 + u * x / v) ** (-(u + v) / 2),
    normaliser=lambda m, u, v: m.beta(u / 2, v / 2) * (v / u) ** (u / 2),
    support=lambda m, u, v: (0, m.inf),
)

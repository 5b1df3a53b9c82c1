"""ChiSquared(df): the sum of df squared standard Normals."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="ChiSquared",
    aliases=("chisquared", "chisquare", "chisq", "chi2", "χ2", "χ²"),
    parameters=(Parameter("df", Space.POSITIVE, ("nu", "dof", "k")),),
    variable=Space.POSITIVE,
    kernel=lambda m, x, k: x ** (k / 2 - 1) * m.exp(-x / 2),
    normaliser=lambda m, k: 2 ** (k / 2) * m.gamma(k / 2),
    support=lambda m, k: (0, m.inf),
)

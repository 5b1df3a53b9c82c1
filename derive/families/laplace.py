"""Laplace(location, scale): proportional to exp(-|x - location| / scale)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Laplace",
    aliases=("laplace", "lap", "doubleexponential", "dexp", "de"),
    parameters=(
        Parameter("location", Space.REAL, ("loc", "mu")),
        Parameter("scale", Space.POSITIVE, ("b",)),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, mu, s: m.exp(-m.abs(x - mu) / s),
    normaliser=lambda m, mu, s: 2 * s,
    support=lambda m, mu, s: (-m.inf, m.inf),
    convention="scale",
    conventions=(
        Convention(
            "rate",
            (Parameter("location", Space.REAL, ("loc", "mu")), Parameter("rate", Space.POSITIVE)),
            lambda m, mu, r: (mu, 1 / r),
        ),
    ),
)

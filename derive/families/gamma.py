"""Gamma(shape, rate): proportional to x^(shape-1) exp(-rate x) on the positive numbers."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Gamma",
    aliases=("gamma", "gam", "ga", "g", "γ"),
    parameters=(
        Parameter("shape", Space.POSITIVE, ("alpha", "a")),
        Parameter("rate", Space.POSITIVE, ("beta", "b")),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, a, b: x ** (a - 1) * m.exp(-b * x),
    normaliser=lambda m, a, b: m.gamma(a) / b**a,
    support=lambda m, a, b: (0, m.inf),
    convention="rate",
    conventions=(
        Convention(
            "scale",
            (
                Parameter("shape", Space.POSITIVE, ("alpha", "a")),
                Parameter("scale", Space.POSITIVE),
            ),
            lambda m, a, s: (a, 1 / s),
        ),
    ),
    antiderivative=lambda m, x, a, b: m.lowergamma(a, b * x) / b**a,
)

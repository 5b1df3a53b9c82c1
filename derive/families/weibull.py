"""Weibull(shape, scale): (x / scale)^shape is Exponential(1)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Weibull",
    aliases=("weibull", "weib", "wei", "wb", "we", "w"),
    parameters=(
        Parameter("shape", Space.POSITIVE, ("k",)),
        Parameter("scale", Space.POSITIVE, ("lambda",)),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, k, s: x ** (k - 1) * m.exp(-((x / s) ** k)),
    normaliser=lambda m, k, s: s**k / k,
    support=lambda m, k, s: (0, m.inf),
    convention="shape first",
    conventions=(
        Convention(
            "scale first",
            (
                Parameter("scale", Space.POSITIVE, ("lambda",)),
                Parameter("shape", Space.POSITIVE, ("k",)),
            ),
            lambda m, s, k: (k, s),
        ),
        Convention(
            "rate",
            (Parameter("shape", Space.POSITIVE, ("k",)), Parameter("rate", Space.POSITIVE)),
            lambda m, k, r: (k, 1 / r),
        ),
    ),
    antiderivative=lambda m, x, k, s: -(s**k) * m.exp(-((x / s) ** k)) / k,
)

"""InverseGamma(shape, scale): its reciprocal is Gamma(shape, rate=scale)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="InverseGamma",
    aliases=("inversegamma", "invgamma", "invgam", "igamma", "iga", "ig"),
    parameters=(
        Parameter("shape", Space.POSITIVE, ("alpha", "a")),
        Parameter("scale", Space.POSITIVE, ("beta", "b")),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, a, b: x ** (-a - 1) * m.exp(-b / x),
    normaliser=lambda m, a, b: m.gamma(a) / b**a,
    support=lambda m, a, b: (0, m.inf),
    convention="scale",
    conventions=(
        Convention(
            "rate",
            (Parameter("shape", Space.POSITIVE, ("alpha", "a")), Parameter("rate", Space.POSITIVE)),
            lambda m, a, r: (a, 1 / r),
        ),
    ),
)

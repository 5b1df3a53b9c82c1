"""HalfNormal(variance): the absolute value of a Normal(0, variance)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="HalfNormal",
    aliases=("halfnormal", "halfnorm", "hn"),
    parameters=(Parameter("variance", Space.POSITIVE, ("var",)),),
    variable=Space.POSITIVE,
    kernel=lambda m, x, v: m.exp(-(x**2) / (2 * v)),
    normaliser=lambda m, v: m.sqrt(m.pi * v / 2),
    support=lambda m, v: (0, m.inf),
    convention="variance",
    conventions=(
        Convention(
            "sd", (Parameter("sd", Space.POSITIVE, ("sigma", "scale")),), lambda m, sd: (sd**2,)
        ),
    ),
    ambiguous=True,
)

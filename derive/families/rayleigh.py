"""Rayleigh(scale): the length of a pair of independent Normals with that deviation."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Rayleigh",
    aliases=("rayleigh", "ray"),
    parameters=(Parameter("scale", Space.POSITIVE, ("sigma",)),),
    variable=Space.POSITIVE,
    kernel=lambda m, x, s: x * m.exp(-(x**2) / (2 * s**2)),
    normaliser=lambda m, s: s**2,
    support=lambda m, s: (0, m.inf),
    convention="scale",
    conventions=(
        Convention(
            "variance",
            (Parameter("variance", Space.POSITIVE, ("var",)),),
            lambda m, v: (m.sqrt(v),),
        ),
    ),
)

"""Geometric(p): the number of failures before the first success."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Geometric",
    aliases=("geometric", "geom", "geo", "ge", "g"),
    parameters=(Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),),
    variable=Space.COUNT,
    kernel=lambda m, x, p: (1 - p) ** x,
    normaliser=lambda m, p: 1 / p,
    support=lambda m, p: (0, m.inf),
    convention="failures",
    conventions=(
        Convention(
            "trials",
            (Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),),
            lambda m, p: (p,),
            offset=lambda m, p: 1,
        ),
    ),
    valid=lambda m, p: (p > 0,),
)

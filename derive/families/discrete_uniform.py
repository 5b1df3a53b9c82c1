"""DiscreteUniform(low, high): each integer from low to high, both included, equally likely."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="DiscreteUniform",
    aliases=("discreteuniform", "dunif", "du", "uniform", "unif", "u"),
    parameters=(
        Parameter("low", Space.INTEGER, ("lo", "lower", "min", "a")),
        Parameter("high", Space.INTEGER, ("hi", "upper", "max", "b")),
    ),
    variable=Space.INTEGER,
    kernel=lambda m, x, a, b: 1,
    normaliser=lambda m, a, b: b - a + 1,
    support=lambda m, a, b: (a, b),
    valid=lambda m, a, b: (a <= b,),
)

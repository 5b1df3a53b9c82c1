"""Uniform(low, high): constant from low to high."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Uniform",
    aliases=("uniform", "unif", "uni", "un", "u"),
    parameters=(
        Parameter("low", Space.REAL, ("lo", "lower", "min", "a")),
        Parameter("high", Space.REAL, ("hi", "upper", "max", "b")),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, a, b: 1,
    normaliser=lambda m, a, b: b - a,
    support=lambda m, a, b: (a, b),
    valid=lambda m, a, b: (a < b,),
    antiderivative=lambda m, x, a, b: x,
)

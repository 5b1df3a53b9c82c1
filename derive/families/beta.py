"""Beta(a, b): proportional to x^(a-1) (1-x)^(b-1) between 0 and 1."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Beta",
    aliases=("beta", "bet", "be", "b"),
    parameters=(
        Parameter("a", Space.POSITIVE, ("alpha",)),
        Parameter("b", Space.POSITIVE, ("beta",)),
    ),
    variable=Space.PROBABILITY,
    kernel=lambda m, x, a, b: x ** (a - 1) * (1 - x) ** (b - 1),
    normaliser=lambda m, a, b: m.beta(a, b),
    support=lambda m, a, b: (0, 1),
    antiderivative=lambda m, x, a, b: m.betainc(a, b, x),
)

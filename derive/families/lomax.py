"""Lomax(shape, scale): a Pareto moved to start at zero."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Lomax",
    aliases=("lomax", "paretoii"),
    parameters=(
        Parameter("shape", Space.POSITIVE, ("alpha", "a")),
        Parameter("scale", Space.POSITIVE, ("lambda",)),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, a, s: (x + s) ** (-a - 1),
    normaliser=lambda m, a, s: 1 / (a * s**a),
    support=lambda m, a, s: (0, m.inf),
    convention="shape first",
    conventions=(
        Convention(
            "scale first",
            (
                Parameter("scale", Space.POSITIVE, ("lambda",)),
                Parameter("shape", Space.POSITIVE, ("alpha", "a")),
            ),
            lambda m, s, a: (a, s),
        ),
    ),
    antiderivative=lambda m, x, a, s: -((x + s) ** (-a)) / a,
)

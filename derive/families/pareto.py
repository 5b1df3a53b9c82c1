"""Pareto(minimum, shape): proportional to x^(-shape-1) above the minimum."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Pareto",
    aliases=("pareto", "par", "pa"),
    parameters=(
        Parameter("minimum", Space.POSITIVE, ("min", "scale", "xm")),
        Parameter("shape", Space.POSITIVE, ("alpha", "a")),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, low, a: x ** (-a - 1),
    normaliser=lambda m, low, a: 1 / (a * low**a),
    support=lambda m, low, a: (low, m.inf),
    convention="scale first",
    conventions=(
        Convention(
            "shape first",
            (
                Parameter("shape", Space.POSITIVE, ("alpha", "a")),
                Parameter("minimum", Space.POSITIVE, ("min", "scale", "xm")),
            ),
            lambda m, a, low: (low, a),
        ),
    ),
)

"""Wald(mean, shape): the inverse Gaussian, the time a drifting walk takes to a threshold."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Wald",
    aliases=("wald", "inversegaussian", "invgauss", "ig"),
    parameters=(
        Parameter("mean", Space.POSITIVE, ("mu",)),
        Parameter("shape", Space.POSITIVE, ("lambda",)),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, mu, k: m.exp(-k * (x - mu) ** 2 / (2 * mu**2 * x)) / m.sqrt(x**3),
    normaliser=lambda m, mu, k: m.sqrt(2 * m.pi / k),
    support=lambda m, mu, k: (0, m.inf),
    convention="mean",
    conventions=(
        Convention(
            "drift",
            (
                Parameter("drift", Space.POSITIVE, ("gamma",)),
                Parameter("threshold", Space.POSITIVE, ("alpha",)),
            ),
            lambda m, g, a: (a / g, a**2),
        ),
    ),
)

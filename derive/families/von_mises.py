"""VonMises(location, concentration): an angle, on the turn centred at its location."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="VonMises",
    aliases=("vonmises", "vm"),
    parameters=(
        Parameter("location", Space.REAL, ("loc", "mu")),
        Parameter("concentration", Space.POSITIVE, ("kappa",)),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, mu, k: m.exp(k * m.cos(x - mu)),
    normaliser=lambda m, mu, k: 2 * m.pi * m.besseli(0, k),
    support=lambda m, mu, k: (mu - m.pi, mu + m.pi),
    periodic=True,
)

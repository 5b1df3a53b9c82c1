"""BetaPrime(a, b, scale): a scale times the odds of a Beta(a, b). Also the compound Gamma."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="BetaPrime",
    aliases=("betaprime", "invbeta", "inversebeta", "compoundgamma", "gammagamma", "gg"),
    parameters=(
        Parameter("a", Space.POSITIVE, ("alpha",)),
        Parameter("b", Space.POSITIVE, ("beta",)),
        Parameter("scale", Space.POSITIVE),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, a, b, s: x ** (a - 1) * (x + s) ** (-a - b),
    normaliser=lambda m, a, b, s: m.beta(a, b) / s**b,
    support=lambda m, a, b, s: (0, m.inf),
    convention="scale",
    conventions=(
        Convention(
            "standard",
            (Parameter("a", Space.POSITIVE, ("alpha",)), Parameter("b", Space.POSITIVE, ("beta",))),
            lambda m, a, b: (a, b, 1),
        ),
    ),
    antiderivative=lambda m, x, a, b, s: m.betainc(a, b, 1 - s / (x + s)) / s**b,
)

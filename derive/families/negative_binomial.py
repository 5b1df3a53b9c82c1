"""NegativeBinomial(r, p): the number of failures before success number r."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="NegativeBinomial",
    aliases=(
        "negativebinomial",
        "negbinomial",
        "negbinom",
        "negbin",
        "nbinom",
        "nbin",
        "nb",
        "pascal",
    ),
    parameters=(
        Parameter("r", Space.POSITIVE, ("successes", "size")),
        Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),
    ),
    variable=Space.COUNT,
    kernel=lambda m, x, r, p: m.binomial(x + r - 1, x) * (1 - p) ** x,
    normaliser=lambda m, r, p: p ** (-r),
    support=lambda m, r, p: (0, m.inf),
    convention="failures",
    conventions=(
        Convention(
            "trials",
            (
                Parameter("r", Space.POSITIVE, ("successes", "size")),
                Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),
            ),
            lambda m, r, p: (r, p),
            offset=lambda m, r, p: r,
        ),
        Convention(
            "successes",
            (
                Parameter("r", Space.POSITIVE, ("successes", "size")),
                Parameter("p", Space.PROBABILITY, ("prob", "probability", "theta")),
            ),
            lambda m, r, p: (r, 1 - p),
        ),
        Convention(
            "rate",
            (
                Parameter("shape", Space.POSITIVE, ("alpha",)),
                Parameter("rate", Space.POSITIVE, ("beta",)),
            ),
            lambda m, a, b: (a, b / (b + 1)),
        ),
    ),
    valid=lambda m, r, p: (p > 0,),
)

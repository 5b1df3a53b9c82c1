"""Hypergeometric(population, successes, draws): the successes drawn without replacement."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="Hypergeometric",
    aliases=("hypergeometric", "hypergeom", "hypgeom", "hyper", "hyp", "hg"),
    parameters=(
        Parameter("population", Space.COUNT, ("N",)),
        Parameter("successes", Space.COUNT, ("K",)),
        Parameter("draws", Space.COUNT, ("n",)),
    ),
    variable=Space.COUNT,
    kernel=lambda m, x, size, good, n: m.binomial(good, x) * m.binomial(size - good, n - x),
    normaliser=lambda m, size, good, n: m.binomial(size, n),
    support=lambda m, size, good, n: (m.max(0, n + good - size), m.min(n, good)),
    convention="population first",
    conventions=(
        Convention(
            "draws first",
            (
                Parameter("draws", Space.COUNT, ("n",)),
                Parameter("successes", Space.COUNT, ("K",)),
                Parameter("population", Space.COUNT, ("N",)),
            ),
            lambda m, n, good, size: (size, good, n),
        ),
        Convention(
            "successes and failures",
            (
                Parameter("successes", Space.COUNT, ("K",)),
                Parameter("failures", Space.COUNT),
                Parameter("draws", Space.COUNT, ("n",)),
            ),
            lambda m, good, bad, n: (good + bad, good, n),
        ),
    ),
    valid=lambda m, size, good, n: (good <= size, n <= size),
)

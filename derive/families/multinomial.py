"""Multinomial(n, probabilities): how often each face shows in n throws of a die."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Multinomial",
    aliases=("multinomial", "multinom", "multi", "mult", "mu", "mn", "m"),
    parameters=(
        Parameter("n", Space.COUNT, ("trials", "size")),
        Parameter("probabilities", Space.SIMPLEX, ("p", "probs")),
    ),
    variable=Space.COUNT_VECTOR,
    kernel=lambda m, x, n, p: m.product(
        lambda count, share: share**count / m.factorial(count), x, p
    ),
    normaliser=lambda m, n, p: 1 / m.factorial(n),
    total=lambda m, n, p: n,
)

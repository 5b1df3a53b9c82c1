"""Multinoulli(probabilities): a Categorical written as a vector with a single 1."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Multinoulli",
    aliases=("multinoulli", "categorical", "cat"),
    parameters=(Parameter("probabilities", Space.SIMPLEX, ("p", "probs")),),
    variable=Space.COUNT_VECTOR,
    kernel=lambda m, x, p: m.product(lambda count, share: share**count, x, p),
    normaliser=lambda m, p: 1,
    total=lambda m, p: 1,
)

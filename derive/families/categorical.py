"""Categorical(probabilities): the face that a die shows, counting from 1."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Categorical",
    aliases=("categorical", "cat", "discrete"),
    parameters=(Parameter("probabilities", Space.SIMPLEX, ("p", "probs")),),
    variable=Space.COUNT,
    kernel=lambda m, x, p: m.entry(p, x),
    normaliser=lambda m, p: 1,
    support=lambda m, p: (1, m.rows(p)),
)

"""Dirichlet(alpha): proportional to the product of x_j^(alpha_j - 1) on the simplex."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="Dirichlet",
    aliases=("dirichlet", "dir", "di", "d"),
    parameters=(Parameter("alpha", Space.POSITIVE_VECTOR, ("a", "concentration")),),
    variable=Space.SIMPLEX,
    kernel=lambda m, x, alpha: m.product(lambda share, a: share ** (a - 1), x, alpha),
    normaliser=lambda m, alpha: m.product(m.gamma, alpha) / m.gamma(m.total(lambda a: a, alpha)),
)

"""DirichletMultinomial(n, alpha): a Multinomial whose probabilities are Dirichlet(alpha)."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="DirichletMultinomial",
    aliases=("dirichletmultinomial", "dirmult", "dm"),
    parameters=(
        Parameter("n", Space.COUNT, ("trials", "size")),
        Parameter("alpha", Space.POSITIVE_VECTOR, ("a", "concentration")),
    ),
    variable=Space.COUNT_VECTOR,
    kernel=lambda m, x, n, alpha: m.product(
        lambda count, a: m.gamma(a + count) / (m.gamma(a) * m.factorial(count)), x, alpha
    ),
    normaliser=lambda m, n, alpha: (
        m.gamma(m.total(lambda a: a, alpha) + n)
        / (m.gamma(m.total(lambda a: a, alpha)) * m.factorial(n))
    ),
    total=lambda m, n, alpha: n,
)

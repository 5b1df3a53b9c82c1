"""ScaledInverseChiSquared(df, scale2): df times scale2 over a ChiSquared(df)."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="ScaledInverseChiSquared",
    aliases=(
        "scaledinversechisquared",
        "scaledinvchi2",
        "inversechisquared",
        "invchisq",
        "invchi2",
    ),
    parameters=(
        Parameter("df", Space.POSITIVE, ("nu", "dof")),
        Parameter("scale2", Space.POSITIVE, ("var",)),
    ),
    variable=Space.POSITIVE,
    kernel=lambda m, x, nu, v: x ** (-nu / 2 - 1) * m.exp(-nu * v / (2 * x)),
    normaliser=lambda m, nu, v: m.gamma(nu / 2) / (nu * v / 2) ** (nu / 2),
    support=lambda m, nu, v: (0, m.inf),
    convention="scaled",
    conventions=(
        Convention(
            "standard",
            (Parameter("df", Space.POSITIVE, ("nu", "dof")),),
            lambda m, nu: (nu, 1 / nu),
        ),
    ),
)

"""InverseWishart(df, scale): its inverse is Wishart(df, inverse of scale)."""

from .family import Convention, Family, Parameter, Space

_DF = Parameter("df", Space.POSITIVE, ("nu", "dof"))

FAMILY = Family(
    name="InverseWishart",
    aliases=("inversewishart", "invwishart", "invwish", "iw"),
    parameters=(_DF, Parameter("scale", Space.DEFINITE)),
    variable=Space.DEFINITE,
    kernel=lambda m, x, nu, psi: (
        m.det(x) ** (-(nu + m.rows(psi) + 1) / 2) * m.exp(-m.trace(psi * m.inv(x)) / 2)
    ),
    normaliser=lambda m, nu, psi: (
        2 ** (nu * m.rows(psi) / 2) * m.multigamma(nu / 2, m.rows(psi)) / m.det(psi) ** (nu / 2)
    ),
    convention="df first",
    conventions=(
        Convention(
            "df last",
            (Parameter("scale", Space.DEFINITE), _DF),
            lambda m, psi, nu: (nu, psi),
        ),
        Convention(
            "rate",
            (_DF, Parameter("rate", Space.DEFINITE)),
            lambda m, nu, r: (nu, m.inv(r)),
        ),
    ),
    valid=lambda m, nu, psi: (nu > m.rows(psi) - 1,),
)

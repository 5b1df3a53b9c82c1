"""Wishart(df, scale): the scatter matrix of df Normal vectors with covariance `scale`."""

from .family import Convention, Family, Parameter, Space

_DF = Parameter("df", Space.POSITIVE, ("nu", "dof"))

FAMILY = Family(
    name="Wishart",
    aliases=("wishart", "wish", "wi", "w"),
    parameters=(_DF, Parameter("scale", Space.DEFINITE)),
    variable=Space.DEFINITE,
    kernel=lambda m, x, nu, v: (
        m.det(x) ** ((nu - m.rows(v) - 1) / 2) * m.exp(-m.trace(m.inv(v) * x) / 2)
    ),
    normaliser=lambda m, nu, v: (
        2 ** (nu * m.rows(v) / 2) * m.det(v) ** (nu / 2) * m.multigamma(nu / 2, m.rows(v))
    ),
    convention="df first",
    conventions=(
        Convention(
            "df last",
            (Parameter("scale", Space.DEFINITE), _DF),
            lambda m, v, nu: (nu, v),
        ),
        Convention(
            "rate",
            (_DF, Parameter("rate", Space.DEFINITE)),
            lambda m, nu, r: (nu, m.inv(r)),
        ),
        Convention(
            "rate, df last",
            (Parameter("rate", Space.DEFINITE), _DF),
            lambda m, r, nu: (nu, m.inv(r)),
        ),
    ),
    valid=lambda m, nu, v: (nu > m.rows(v) - 1,),
)

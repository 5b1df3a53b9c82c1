"""MultivariateT(df, location, scale): a Normal vector whose covariance has an unknown factor."""

from .family import Convention, Family, Parameter, Space

FAMILY = Family(
    name="MultivariateT",
    aliases=("multivariatet", "multivariatestudentt", "mvt", "studentt", "st", "t"),
    parameters=(
        Parameter("df", Space.POSITIVE, ("nu", "dof")),
        Parameter("location", Space.VECTOR, ("loc", "mu")),
        Parameter("scale", Space.DEFINITE),
    ),
    variable=Space.VECTOR,
    kernel=lambda m, x, nu, mu, scale: (
        (1 + m.quadratic(x - mu, m.inv(scale)) / nu) ** (-(nu + m.rows(mu)) / 2)
    ),
    normaliser=lambda m, nu, mu, scale: (
        (nu * m.pi) ** (m.rows(mu) / 2)
        * m.sqrt(m.det(scale))
        * m.gamma(nu / 2)
        / m.gamma((nu + m.rows(mu)) / 2)
    ),
    convention="df first",
    conventions=(
        Convention(
            "df last",
            (
                Parameter("location", Space.VECTOR, ("loc", "mu")),
                Parameter("scale", Space.DEFINITE),
                Parameter("df", Space.POSITIVE, ("nu", "dof")),
            ),
            lambda m, mu, scale, nu: (nu, mu, scale),
        ),
    ),
)

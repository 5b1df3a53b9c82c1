"""StudentT(df, location, scale2): a location plus sqrt(scale2) times a standard t."""

from .family import Convention, Family, Parameter, Space

_DF = Parameter("df", Space.POSITIVE, ("nu", "dof"))

FAMILY = Family(
    name="StudentT",
    aliases=("studentt", "student", "st", "t", "nst"),
    parameters=(
        _DF,
        Parameter("location", Space.REAL, ("loc", "mu")),
        Parameter("scale2", Space.POSITIVE, ("var",)),
    ),
    variable=Space.REAL,
    kernel=lambda m, x, nu, mu, v: (1 + (x - mu) ** 2 / (nu * v)) ** (-(nu + 1) / 2),
    normaliser=lambda m, nu, mu, v: m.sqrt(nu * m.pi * v) * m.gamma(nu / 2) / m.gamma((nu + 1) / 2),
    support=lambda m, nu, mu, v: (-m.inf, m.inf),
    convention="variance",
    conventions=(
        Convention("standard", (_DF,), lambda m, nu: (nu, 0, 1)),
        Convention(
            "scale",
            (
                _DF,
                Parameter("location", Space.REAL, ("loc", "mu")),
                Parameter("scale", Space.POSITIVE, ("sd", "sigma")),
            ),
            lambda m, nu, mu, s: (nu, mu, s**2),
        ),
        Convention(
            "variance, df last",
            (
                Parameter("location", Space.REAL, ("loc", "mu")),
                Parameter("scale2", Space.POSITIVE, ("var",)),
                _DF,
            ),
            lambda m, mu, v, nu: (nu, mu, v),
        ),
        Convention(
            "scale, df last",
            (
                Parameter("location", Space.REAL, ("loc", "mu")),
                Parameter("scale", Space.POSITIVE, ("sd", "sigma")),
                _DF,
            ),
            lambda m, mu, s, nu: (nu, mu, s**2),
        ),
        Convention(
            "precision, df last",
            (
                Parameter("location", Space.REAL, ("loc", "mu")),
                Parameter("precision", Space.POSITIVE, ("prec",)),
                _DF,
            ),
            lambda m, mu, tau, nu: (nu, mu, 1 / tau),
        ),
    ),
    ambiguous=True,
)

"""MatrixNormal(mean, rows, columns): Normal, with one covariance for rows and one for columns."""

from .family import Family, Parameter, Space

FAMILY = Family(
    name="MatrixNormal",
    aliases=("matrixnormal", "matn", "mn"),
    parameters=(
        Parameter("mean", Space.MATRIX),
        Parameter("rows", Space.DEFINITE),
        Parameter("columns", Space.DEFINITE),
    ),
    variable=Space.MATRIX,
    kernel=lambda m, x, mean, u, v: m.exp(
        -m.trace(m.inv(v) * m.transpose(x - mean) * m.inv(u) * (x - mean)) / 2
    ),
    normaliser=lambda m, mean, u, v: (
        (2 * m.pi) ** (m.rows(u) * m.rows(v) / 2)
        * m.det(v) ** (m.rows(u) / 2)
        * m.det(u) ** (m.rows(v) / 2)
    ),
)

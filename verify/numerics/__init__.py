"""The one numerical layer: integrals, series, maxima, limits and roots of black-box functions.

Callers work at `mp.dps >= digits + 15`, where `digits` is the relative accuracy wanted. A function
may raise `ArithmeticError` or `ValueError` where it is undefined; any other exception passes
through. It is sometimes called at a raised precision, and should then compute to that precision.
"""

from .estimate import Diverges, Estimate, NoConvergence
from .extrema import Maximum, maximise
from .limits import limit
from .quadrature import integrate
from .series import summate
from .tables import tabulate
from .zeros import roots, solve

__all__ = [
    "Diverges",
    "Estimate",
    "Maximum",
    "NoConvergence",
    "integrate",
    "limit",
    "maximise",
    "roots",
    "solve",
    "summate",
    "tabulate",
]

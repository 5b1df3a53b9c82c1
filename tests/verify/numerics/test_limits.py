import pytest
from bayesproof.verify.numerics import NoConvergence, limit
from mpmath import binomial, cos, e, exp, factorial, inf, log, mp, mpf, pi, sin, sqrt


def mean_square(n):
    if n > 1000:
        raise ValueError("too many terms")
    return mp.fsum(k * k for k in range(int(n) + 1)) / n**3


CASES = {
    "compound interest": (lambda n: (1 + 1 / n) ** n, inf, 0, lambda: +e),
    "a strong prior is forgotten": (lambda n: (10**9 + n / 4) / (10**12 + n), inf, 0, lambda: 0.25),
    "Stirling": (lambda n: factorial(n) / sqrt(n) / (n / e) ** n, inf, 0, lambda: sqrt(2 * pi)),
    "rare events": (lambda n: binomial(n, 2) / n**2 * (1 - 1 / n) ** n, inf, 0, lambda: 0.5 / e),
    "cancellation": (lambda x: (1 - cos(x)) / x**2, 0, 0, lambda: 0.5),
    "one side only": (lambda x: x * log(x), 0, 0, lambda: 0),
    "from below": (lambda x: abs(x - 2) / (x - 2), 2, -1, lambda: -1),
    "square root rate": (lambda n: 3 + 1 / sqrt(n), inf, 0, lambda: 3),
    "late decay": (lambda n: mpf(900) ** n / factorial(n), inf, 0, lambda: 0),
    "damped": (lambda n: sin(n) / n, inf, 0, lambda: 0),
    "doubly exponential": (lambda x: exp(-exp(-x)), -inf, 0, lambda: 0),
    "slow growth": (log, inf, 0, lambda: inf),
    "pole": (lambda x: -1 / x**2, 0, 0, lambda: -inf),
    "constant zero": (lambda x: 0, inf, 0, lambda: 0),
    "small arguments only": (mean_square, inf, 0, lambda: mpf(1) / 3),
}


@pytest.mark.parametrize("name", CASES)
def test_limits(name):
    f, point, side, truth = CASES[name]
    value, error = limit(f, point, 30, side)
    assert value == truth() or abs(value - truth()) <= error
    assert error < 1e-29


@pytest.mark.parametrize(
    ("f", "point"),
    [(lambda n: (-1) ** n, inf), (sin, inf), (lambda x: 1 / x, 0), (lambda x: abs(x) / x, 0)],
)
def test_no_limit(f, point):
    with pytest.raises(NoConvergence):
        limit(f, point, 30)

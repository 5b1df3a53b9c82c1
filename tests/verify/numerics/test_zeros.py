import pytest
from bayesproof.verify.numerics import roots
from mpmath import exp, inf, log, mpf, ncdf, pi, sin, sqrt
from scipy import stats

CASES = {
    "both signs": (lambda x: x * x - 2, -inf, inf, lambda: [-sqrt(2), sqrt(2)]),
    "several": (sin, -1, 7, lambda: [0, pi, 2 * pi]),
    "tiny": (lambda x: log(x) + 30, 0, 1, lambda: [exp(-30)]),
    "triple": (lambda x: (3 * x - 1) ** 3, 0, 1, lambda: [mpf(1) / 3]),
    "a pole is no root": (lambda x: 1 / (x * x - 2), 0, inf, list),
    "none": (exp, -inf, inf, list),
}


@pytest.mark.parametrize("name", CASES)
def test_roots(name):
    f, lo, hi, truth = CASES[name]
    for found, expected in zip(roots(f, lo, hi, 30), truth(), strict=True):
        assert abs(found - expected) <= 1e-30 * abs(expected)


def test_a_quantile_agrees_with_scipy():
    (found,) = roots(lambda x: ncdf(x) - 0.975, -inf, inf, 30)
    assert float(found) == pytest.approx(stats.norm.ppf(0.975), 1e-13)

import pytest
from bayesproof.verify.numerics import Diverges, NoConvergence, summate
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import beta, binomial, cospi, exp, factorial, log, mp, mpf, pi, sqrt, zeta

quick = settings(max_examples=12, deadline=None, derandomize=True, database=None)


def poisson(k, rate):
    return mpf(rate) ** k * exp(-rate) / factorial(k)


def integers_only(f):
    return lambda k: f(k) if mp.isint(k) else 1 / 0


def assert_reaches(estimate, truth):
    assert abs(estimate.value - truth) <= estimate.error <= abs(truth) * 1e-29


@quick
@given(st.floats(-3, 7))
def test_a_poisson_mean_at_any_rate(power):
    rate = mpf(10.0**power)
    assert_reaches(summate(lambda k: k * poisson(k, rate), 0, 30), rate)


@quick
@given(st.floats(-5, -0.1), st.floats(0.2, 9))
def test_slow_geometric_tails(power, r):
    p, r = mpf(10.0**power), mpf(r)
    assert_reaches(summate(lambda k: binomial(k + r - 1, k) * (1 - p) ** k, 0, 30), p**-r)


@quick
@given(st.floats(1.05, 12))
def test_power_laws(s):
    assert_reaches(summate(lambda k: k ** -mpf(s), 1, 30), zeta(s))


HARD = {
    "alternating": (lambda k: (-1) ** (k + 1) / k, 1, lambda: log(2)),
    "alternating by cosine": (lambda k: -cospi(k) / sqrt(k), 1, lambda: mp.altzeta(0.5)),
    "logarithms": (lambda k: log(k) / k**2, 1, lambda: -zeta(2, derivative=1)),
    "ratio of gammas": (lambda k: beta(k, 2.5), 1, lambda: mpf(2) / 3),
    "integers only": (integers_only(lambda k: k**-2), 1, lambda: pi**2 / 6),
    "two peaks": (lambda k: poisson(k, 1) + poisson(k, 700), 0, lambda: 2),
    "leading zeros": (lambda k: binomial(k, 40) / 2**k, 0, lambda: 2),
    "finite support": (lambda k: binomial(9, k), 0, lambda: 512),
    "cut off late": (lambda k: (k <= 3000) / k / (k + 1), 1, lambda: mpf(3000) / 3001),
    "even terms only": (lambda k: (k % 2 == 0) / factorial(k), 0, lambda: mp.cosh(1)),
    "negative start": (lambda k: 2**-k, -3, lambda: 16),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_series(name):
    f, start, truth = HARD[name]
    assert_reaches(summate(f, start, 30), truth())


@pytest.mark.parametrize(
    "f", [lambda k: 1 / k, lambda k: (-1) ** k, lambda k: 2**k, lambda k: (-1) ** k * k, sqrt]
)
def test_divergence_is_named(f):
    with pytest.raises(Diverges):
        summate(f, 1, 30)


@pytest.mark.parametrize("f", [lambda k: 1 / (k * log(k)), lambda k: (-1) ** k * (1 + 1 / log(k))])
def test_slow_divergence_gets_no_value(f):
    with pytest.raises(NoConvergence):
        summate(f, 2, 30)

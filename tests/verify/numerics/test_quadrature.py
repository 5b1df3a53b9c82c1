import pytest
from bayesproof.verify.numerics import Diverges, NoConvergence, integrate
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import beta, cos, e, exp, floor, gamma, inf, log, mp, mpf, ncdf, npdf, pi, sin, sqrt
from scipy import stats

quick = settings(max_examples=20, deadline=None, derandomize=True, database=None)


def scales(lo, hi):
    return st.floats(lo, hi).map(lambda power: mpf(10.0**power))


def assert_reaches(estimate, truth, digits=30):
    assert abs(estimate.value - truth) <= estimate.error <= abs(truth) * mpf(10) ** (1 - digits)


@quick
@given(scales(-2.5, 6), scales(-2.5, 6))
def test_beta_kernels_of_any_shape(a, b):
    assert_reaches(integrate(lambda t: t ** (a - 1) * (1 - t) ** (b - 1), 0, 1, 30), beta(a, b))


@quick
@given(scales(-3, 7), scales(-9, 9), st.sampled_from([12, 30]))
def test_gamma_kernels_of_any_shape(a, b, digits):
    area = integrate(lambda t: t ** (a - 1) * exp(-b * t), 0, inf, digits)
    assert_reaches(area, gamma(a) / b**a, digits)


@quick
@given(st.floats(-1e4, 1e4), scales(-5, 5))
def test_a_normal_peak_is_found_anywhere(mean, sd):
    assert_reaches(
        integrate(lambda x: x * x * npdf(x, mean, sd), -inf, inf, 30), mpf(mean) ** 2 + sd**2
    )


@quick
@given(st.floats(0.3, 40), st.floats(-30, 30))
def test_student_tails_agree_with_scipy(df, cut):
    nu = mpf(df)
    area = integrate(lambda x: (1 + x * x / nu) ** (-(nu + 1) / 2), -inf, cut, 30).value
    assert float(area / sqrt(nu) / beta(nu / 2, 0.5)) == pytest.approx(stats.t.cdf(cut, df), 1e-9)


@quick
@given(st.floats(-6, 6))
def test_an_undeclared_kink_is_found(c):
    c = mpf(c)
    area = integrate(lambda x: abs(x - c) * npdf(x), -inf, inf, 30)
    assert_reaches(area, 2 * npdf(c) + c * (2 * ncdf(c) - 1))


HARD = {
    "jump": (lambda t: t * (t > 1 / pi), 0, 1, lambda: (1 - pi**-2) / 2),
    "box": (lambda t: int(2 < t < e), -inf, inf, lambda: e - 2),
    "stairs": (floor, 0, 3.5, lambda: 4.5),
    "far second peak": (lambda t: npdf(t) + npdf(t, 500, 1), -inf, inf, lambda: 2),
    "close narrow peaks": (lambda t: npdf(t, 900, 1) + npdf(t, 950, 1), 0, inf, lambda: 2),
    "cancellation at both ends": (lambda t: 1 / sqrt(1 - t * t), -1, 1, lambda: +pi),
    "singular inside": (lambda t: 1 / sqrt(abs(t - 0.25)), 0, 1, lambda: 1 + sqrt(3)),
    "undefined at the centre": (lambda t: sin(t) / t, -1, 1, lambda: 2 * mp.si(1)),
    "tiny": (npdf, 50, inf, lambda: ncdf(-50)),
    "heavy tail": (lambda t: t ** (-1 - mpf(1) / 128), 1, inf, lambda: 128),
    "logarithmic tail": (lambda t: 1 / (t * log(t) ** 3), 2, inf, lambda: log(2) ** -2 / 2),
    "doubly exponential": (lambda t: exp(-t - exp(-t)), -inf, inf, lambda: 1),
    "reversed": (cos, 1, 0, lambda: -sin(1)),
    "slow hump": (lambda t: log(t) * t ** (mpf(1) / 1024 - 1), 0, 1, lambda: -(1024**2)),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_integrals(name):
    f, lo, hi, truth = HARD[name]
    assert_reaches(integrate(f, lo, hi, 30), truth())


def test_an_odd_integrand_cancels_within_its_bound():
    value, error = integrate(lambda x: x * npdf(x), -inf, inf, 30)
    assert abs(value) <= error < 1e-30


def test_a_spike_on_a_background_needs_a_break():
    area = integrate(lambda x: npdf(x) + npdf(x, 3.1, 1e-9), -inf, inf, 30, breaks=[3.1])
    assert_reaches(area, 2)


def test_a_rounded_singular_end_widens_the_error():
    value, error = integrate(lambda t: 1 / sqrt(cos(t)), 0, pi / 2, 30)
    assert abs(value - beta(0.25, 0.5) / 2) <= error < 1e-18


def test_a_double_integral_with_singular_edges():
    def inner(x):
        return integrate(lambda y: 1 / sqrt(x * y * (1 - x - y)), 0, 1 - x, 12).value

    with mp.workdps(27):
        assert abs(integrate(inner, 0, 1, 12).value - 2 * pi) < 1e-11


@pytest.mark.parametrize(
    ("f", "lo", "hi"),
    [
        (lambda t: 1 / t, 0, 1),
        (lambda t: 1 / t, -1, 1),
        (lambda t: t / (1 + t * t), -inf, inf),
        (exp, 0, inf),
        (lambda t: exp(exp(t)), 0, inf),
        (lambda t: log(t) / t, 1, inf),
    ],
)
def test_divergence_is_named(f, lo, hi):
    with pytest.raises(Diverges):
        integrate(f, lo, hi, 30)


def test_an_oscillating_tail_is_not_called_divergent():
    with pytest.raises(NoConvergence) as caught:
        integrate(lambda t: sin(t) / t, 0, inf, 30)
    assert not isinstance(caught.value, Diverges)


def test_an_integrand_undefined_on_a_stretch_has_no_value():
    with pytest.raises(ValueError, match="not real"):
        integrate(lambda t: sqrt(1 - t * t), -2, 2, 30)


def test_other_exceptions_pass_through():
    with pytest.raises(KeyError):
        integrate(lambda t: {}[t] if t < 1e-9 else t, 0, 1, 30)

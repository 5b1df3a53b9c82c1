import pytest
from bayesproof.verify.numerics import NoConvergence, maximise
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import e, exp, inf, log, mpf, npdf, sin, sqrt

quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)


@quick
@given(st.floats(-2, 6), st.floats(-2, 6))
def test_the_mode_of_a_beta_kernel(p, q):
    a, b = mpf(10.0**p), mpf(10.0**q)
    found = maximise(lambda t: t**a * (1 - t) ** b, 0, 1, 30)
    assert abs(found.at * (a + b) / a - 1) < 1e-30
    assert found.unique and not found.boundary


CASES = {
    "far and narrow": (lambda t: npdf(t, 4321, 0.001), -inf, inf, 4321, False, True),
    "at zero": (lambda t: 1 - t * t, -inf, inf, 0, False, True),
    "at zero, off the grid": (lambda t: 1 - t * t, -1, 2.3, 0, False, True),
    "flat top": (lambda t: 1 - (t - 3) ** 4, -inf, inf, 3, False, True),
    "cusp": (lambda t: -abs(t - 1.25), -inf, inf, 1.25, False, True),
    "higher of two": (lambda t: max(1 - abs(t + 2), 1.01 - 9 * abs(t - 5)), -9, 9, 5, False, True),
    "undefined in part": (lambda t: log(t) - t, -inf, inf, 1, False, True),
    "edge of support": (lambda t: t**-3 * (t >= 2.5), 0, inf, 2.5, False, True),
    "closed end": (lambda t: t**3, 0, 1, 1, True, True),
    "flat at the end": (lambda t: 1 - t**10, 0, 1, 0, True, True),
    "saturating": (lambda t: 1 - exp(-t), 0, inf, inf, True, True),
    "half normal": (npdf, 0, inf, 0, True, True),
    "mirrored": (exp, -inf, 2, 2, True, True),
    "doubly exponential": (lambda t: exp(-t - exp(-t)), -inf, inf, 0, False, True),
}


@pytest.mark.parametrize("name", CASES)
def test_place_of_the_maximum(name):
    f, lo, hi, at, boundary, unique = CASES[name]
    found = maximise(f, lo, hi, 30)
    assert found.at == at or abs(found.at - at) < 1e-30 * abs(at)
    assert (found.boundary, found.unique) == (boundary, unique)


@pytest.mark.parametrize(
    ("f", "lo", "hi"),
    [
        (lambda t: 1, 0, 1),
        (lambda t: min(t, 1), 0, inf),
        (lambda t: -abs(t - 1) - abs(t - 2), -inf, inf),
        (lambda t: -((t * t - 2) ** 2), -inf, inf),
        (lambda t: 1 / sqrt(t * (1 - t)), 0, 1),
        (sin, 0, 20),
    ],
)
def test_plateaus_and_ties_are_not_unique(f, lo, hi):
    assert not maximise(f, lo, hi, 30).unique


@pytest.mark.parametrize(("f", "at"), [(lambda t: 1 / sqrt(t), 0), (log, inf), (exp, inf)])
def test_unbounded_functions(f, at):
    assert maximise(f, 0, inf, 30) == (at, inf, True, True)


def test_a_pole_inside_has_no_finite_height():
    assert maximise(lambda t: 1 / abs(t * t - 2), 0, 3, 30).value == inf


def test_the_supremum_at_an_open_end():
    assert abs(maximise(lambda t: (1 + t) ** (1 / t), 0, 1, 30).value - e) < 1e-30


@pytest.mark.parametrize("top", range(1, 7))
def test_a_rounded_end_of_the_support(top):
    found = maximise(lambda t: t**3 * (7 * t <= top), 0, mpf(top) / 7, 30)
    assert found.boundary and abs(found.value * 343 / top**3 - 1) < 1e-30


def test_nowhere_defined():
    with pytest.raises(NoConvergence):
        maximise(log, -2, -1, 30)

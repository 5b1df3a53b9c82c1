import pytest
from bayesproof.verify.numerics import integrate, tabulate
from mpmath import exp, inf, mpf, npdf

DENSITIES = {
    "skewed": (lambda x: x**2.5 * exp(-x), 0, inf),
    "heavy": (lambda x: (1 + (x - 40) ** 2) ** -2, -inf, inf),
    "two peaks": (lambda x: npdf(x, 0.2, 0.05) + npdf(x, 0.7, 0.1), 0, 1),
}


@pytest.mark.parametrize("name", DENSITIES)
def test_a_table_keeps_the_second_moment(name):
    f, lo, hi = DENSITIES[name]
    table = tabulate(lambda x, _: f(x), mpf(lo), mpf(hi), 23)
    copied, true = (integrate(lambda x, g=g: x * x * g(x), lo, hi, 20).value for g in (table, f))
    assert abs(copied / true - 1) < 1e-20


def test_a_panel_is_built_once():
    calls = []
    table = tabulate(lambda x, _: calls.append(x) or npdf(x), -inf, inf, 20)
    table(mpf(0.1))
    calls.clear()
    assert abs(table(mpf(0.1001)) / npdf(0.1001) - 1) < 1e-19
    assert not calls

"""Numerical summaries of bare densities, against SciPy."""

from fractions import Fraction

import numpy
import pytest
import sympy
from bayesproof.derive import notation
from bayesproof.derive.derivation import Definition, Unknown
from bayesproof.verify.derivation import work
from bayesproof.verify.derivation.evaluate import Evaluator, Symbolic
from bayesproof.verify.derivation.posterior import Surface
from bayesproof.verify.numerics import NoConvergence
from mpmath import mp, mpf
from scipy import special, stats

t, u, i = sympy.symbols("t u i")
x, oo, LEVEL = sympy.IndexedBase("x"), sympy.oo, mpf(0.875)


@pytest.fixture(autouse=True)
def working_precision():
    with mp.workdps(35):
        yield


def evaluator(definitions=(), **data):
    return Evaluator(data, definitions, work.Work())


def density(kernel, lo, hi, discrete=False, **data):
    unknown = Unknown(t, sympy.S(lo), sympy.S(hi), discrete)
    return Surface(evaluator(**data), [unknown], kernel, 15).marginal(0)


def floats(pieces):
    return [float(end) for piece in pieces for end in piece]


KNOWN = {
    "beta": (t**7 * (1 - t) ** 4, 0, 1, stats.beta(8, 5)),
    "large gamma": (t**99999 * sympy.exp(-3 * t), 0, oo, stats.gamma(1e5, scale=1 / 3)),
    "inverse gamma": (t**-4 * sympy.exp(-2 / t), 0, oo, stats.invgamma(3, scale=2)),
    "student": ((1 + (t - 50) ** 2 / 3) ** -2, -oo, oo, stats.t(3, 50)),
    "left tail": (sympy.exp(-(t**2) / 2), -oo, 1, stats.truncnorm(-numpy.inf, 1)),
    "pareto": (t**-4, 2, oo, stats.pareto(3, scale=2)),
}


@pytest.mark.parametrize("name", KNOWN)
def test_summaries_agree_with_scipy(name):
    *arguments, oracle = KNOWN[name]
    found = density(*arguments)
    assert [float(found.mean), float(found.variance)] == pytest.approx(oracle.stats(), 1e-10)
    assert floats(found.equal_tailed(LEVEL)) == pytest.approx(oracle.interval(0.875), 1e-9)
    lo, hi = floats(found.highest_density(LEVEL))
    assert oracle.cdf(hi) - oracle.cdf(lo) == pytest.approx(0.875, 1e-10)
    if found.lo < lo and hi < found.hi:
        assert oracle.pdf(lo) == pytest.approx(oracle.pdf(hi), 1e-8)
    else:
        assert oracle.pdf(lo if lo == found.lo else hi) > min(oracle.pdf([lo, hi]))


def test_a_u_shaped_density_has_two_pieces():
    cut = stats.arcsine.ppf(0.875 / 2)
    pieces = density(1 / sympy.sqrt(t * (1 - t)), 0, 1).highest_density(LEVEL)
    assert floats(pieces) == pytest.approx([0, cut, 1 - cut, 1])


def test_a_flat_density_has_no_highest_interval():
    with pytest.raises(NoConvergence, match="flat"):
        density(sympy.S.One, 0, 1).highest_density(LEVEL)


def test_a_count_agrees_with_scipy():
    found = density(sympy.Rational(15, 2) ** t / notation.factorial(t), 0, oo, discrete=True)
    oracle = stats.poisson(7.5)
    assert found.mode.at == 7
    assert floats(found.equal_tailed(LEVEL)) == list(oracle.interval(0.875))
    assert float(found.above(mpf(9))) == pytest.approx(oracle.sf(9), 1e-12)


def test_a_count_with_a_long_range_and_a_heavy_tail():
    found = density(t**-3, 1, 10**9, discrete=True)
    above, below = (special.zeta(s) - special.zeta(s, 1e9 + 1) for s in (2, 3))
    assert float(found.mean) == pytest.approx(above / below, 1e-11)
    assert floats(found.equal_tailed(LEVEL)) == list(stats.zipf(3).interval(0.875))


def test_a_long_sample_without_sufficient_statistics():
    sample = [Fraction(k * k % 97, 10) for k in range(400)]
    kernel = sympy.Product(sympy.exp(-((x[i] - t) ** 2) / 2), (i, 1, 400))
    found = density(kernel, -oo, oo, x=sample)
    assert abs(found.mean - mp.convert(sum(sample) / 400)) < 1e-14
    assert abs(found.variance * 400 - 1) < 1e-13


def test_a_range_that_depends_on_the_other_unknown():
    unknowns = [Unknown(t, sympy.S(0), sympy.S(1)), Unknown(u, sympy.S(0), 1 - t)]
    surface = Surface(evaluator(), unknowns, t * u**2 * (1 - t - u), 8)
    assert float(surface.marginal(1).mean) == pytest.approx(stats.dirichlet.mean([2, 3, 2])[1])
    assert [float(peak.at) for peak in surface.summit] == pytest.approx([0.25, 0.5])


def test_cancellation_in_a_closed_form_is_overcome():
    tiny = sympy.Rational(1, 10**70)
    assert abs(evaluator().number(sympy.exp(tiny) - 1) * 10**70 - 1) < 1e-30


def test_a_statistic_is_evaluated_on_the_data():
    definition = Definition(u, sympy.Sum(sympy.log(x[i]), (i, 1, 4)))
    assert abs(evaluator([definition], x=[2, 3, 3, 5]).number(sympy.exp(u)) - 90) < 1e-30


def test_free_symbols_give_no_number():
    with pytest.raises(Symbolic):
        evaluator().number(t + 1)


def test_too_many_rows_are_refused_at_once():
    kernel = sympy.Product(1 / (1 + (x[i] - t) ** 2), (i, 1, work.MOST_ROWS + 1))
    with pytest.raises(work.Exhausted, match="each row"):
        density(kernel, -oo, oo, x=range(work.MOST_ROWS + 1)).expect(mp.sqrt)


def test_the_budget_stops_long_work(monkeypatch):
    monkeypatch.setattr(work, "LIMIT", 50)
    with pytest.raises(work.Exhausted):
        density(sympy.exp(-t), 0, oo).expect(mp.sqrt)

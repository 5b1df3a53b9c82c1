"""Signs, simplification and convergence, on which every derivation rests."""

import math

import pytest
from bayesproof.derive.algebra import bits, factorise, power, settle
from bayesproof.derive.calculus.integration import integrate
from bayesproof.derive.calculus.spans import Span
from bayesproof.derive.facts import Facts, compare
from bayesproof.derive.notation import beta, binomial, gamma
from hypothesis import given
from hypothesis import strategies as st
from sympy import Gt, Le, Rational, S, exp, log, oo, sqrt, symbols

a, b, x = symbols("a b x", positive=True)
k, n = symbols("k n", integer=True, nonnegative=True)
SMALL = st.integers(-3, 3)


@given(
    st.tuples(SMALL, SMALL, SMALL, SMALL), st.integers(0, 5), st.integers(0, 5), st.fractions(0, 3)
)
def test_a_sign_that_is_ruled_out_never_occurs(weights, successes, failures, shape):
    expression = sum(w * term for w, term in zip(weights, (a, k, n, S.One), strict=True))
    value = expression.subs({k: successes, n: successes + failures, a: shape + Rational(1, 99)})
    sign = 0 if value == 0 else 1 if value > 0 else -1
    assert sign in Facts((compare(k, Le, n),)).signs(expression)


def test_facts_settle_what_single_assumptions_cannot():
    facts = Facts((compare(k, Le, n),))
    assert facts.positive(b + n - k)
    assert not Facts().positive(b + n - k)
    assert facts.remaining([compare(k, Gt, n)]) is None


def test_gamma_functions_cancel_at_any_size():
    assert settle(beta(a + 1, b) / beta(a, b)) == a / (a + b)
    assert settle(binomial(10**9, 7) * beta(8, 10**9 - 6)) == Rational(1, 10**9 + 1)


def test_long_numbers_stay_unevaluated():
    expression = settle(gamma(10**7) / power(Rational(9, 2), S(10**7)))
    assert bits(expression) < 30
    assert float(log(expression.evalf())) == pytest.approx(math.lgamma(1e7) - 1e7 * math.log(4.5))


def test_an_expression_with_very_many_terms_is_left_alone():
    total = sum(1 / (1 + exp(x / j)) for j in range(1, 15))
    assert factorise(total) == total


@pytest.mark.parametrize(
    ("function", "low", "high", "diverges"),
    [
        (1 / x, 0, 1, True),
        (1 / sqrt(x), 0, 1, False),
        (1 / (1 - x**2), 0, 1, True),
        (x / (1 + x**2), 0, oo, True),
        (exp(x) / x**9, 1, oo, True),
        (exp(-x) / (1 + x), 0, oo, False),
        (exp(-1 / x) / x, 0, oo, True),
        (1 / (1 + exp(-x)), 0, oo, True),
        (exp(x - log(x) ** 2), 1, oo, True),
        (1 / (x * log(x) ** 2), 2, oo, False),
    ],
)
def test_divergence_is_told_from_the_ends(function, low, high, diverges):
    area = integrate(function, Span(x, S(low), S(high)), Facts())
    assert area.diverges is diverges
    assert not (diverges and area.value is not None)

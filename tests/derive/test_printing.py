"""Printed expressions look like a textbook's, and mean what was printed."""

import pytest
from bayesproof.derive import latex, text
from bayesproof.derive.language.expressions import Scope
from bayesproof.derive.language.syntax import parse_tree
from bayesproof.derive.notation import beta
from bayesproof.derive.printing import unworked
from bayesproof.verify import evaluate
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Integral, Rational, Symbol, exp, log, pi, sqrt, symbols

a, b, theta, v = symbols("a b theta v", positive=True)
k, n = symbols("k n", integer=True)


@pytest.mark.parametrize(
    ("expression", "plain", "tex"),
    [
        ((k + a) / (n + b + a), "(a + k)/(a + b + n)", r"\frac{a + k}{a + b + n}"),
        (beta(a + k, b - k + n), "B(a + k, b + n - k)", r"\mathrm{B}(a + k, b + n - k)"),
        (theta * (1 - theta), "theta*(1 - theta)", r"\theta \cdot (1 - \theta)"),
        (1 / sqrt(2 * pi * v), "1/sqrt(2*pi*v)", r"\frac{1}{\sqrt{2 \pi v}}"),
        ((a + b) / 2, "(a + b)/2", r"\frac{a + b}{2}"),
        (
            Integral(theta ** (a - 1), (theta, 0, 1)),
            "integral(theta^(a - 1), theta = 0..1)",
            r"\int_{0}^{1} \theta^{a - 1} \,\mathrm{d}\theta",
        ),
        (Symbol("mu0") - Symbol("x_bar"), "mu0 - x_bar", r"\mu_{0} - \bar{x}"),
        (Symbol("λ"), "λ", r"\lambda"),
        (Symbol("rate_2"), "rate_2", r"\mathit{rate}_{2}"),
    ],
)
def test_spelling(expression, plain, tex):
    assert (text(expression), latex(expression)) == (plain, tex)


def test_numbers_can_be_put_in_without_being_worked_out():
    shown = unworked((a + k - 1) / (a + b + n - 2), {a: 5, b: 5, k: 3, n: 3})
    assert latex(shown) == r"\frac{5 + 3 - 1}{5 + 5 + 3 - 2}"


EXPRESSIONS = st.recursive(
    st.sampled_from([a, b, v, Rational(2), Rational(-3), Rational(2, 3), pi]),
    lambda inner: st.one_of(
        st.builds(lambda x, y: x + y, inner, inner),
        st.builds(lambda x, y: x - y, inner, inner),
        st.builds(lambda x, y: x * y, inner, inner),
        st.builds(lambda x, y: x / (y**2 + 1), inner, inner),
        st.builds(lambda x, y: (x**2 + 1) ** y, inner, st.sampled_from([a, -b, -a - 1, a / 2])),
        st.builds(lambda x: sqrt(x**2 + 2), inner),
        st.builds(lambda x: log(x**2 + 2), inner),
        st.builds(lambda x: exp(-(x**2)), inner),
    ),
    max_leaves=6,
)
POINT = {a: Rational(3, 7), b: Rational(5, 4), v: Rational(7, 9)}


@given(EXPRESSIONS)
def test_text_reads_back_as_the_same_number(expression):
    read = Scope({symbol.name: symbol for symbol in POINT}).value(parse_tree(text(expression)))
    assert float(read.subs(POINT)) == pytest.approx(float(expression.subs(POINT)))


@given(EXPRESSIONS)
def test_latex_reads_back_as_the_same_number(expression):
    assume(expression.free_symbols)
    at = {symbol.name: str(POINT[symbol]) for symbol in expression.free_symbols}
    assert float(evaluate(latex(expression), at)) == pytest.approx(float(expression.subs(POINT)))

"""Typed formulas and SymPy objects, against SymPy's own values."""

import pytest
import sympy
from bayesproof.derive.errors import InputError
from bayesproof.verify import as_latex, check_formula, evaluate
from hypothesis import given, settings
from hypothesis import strategies as st

AT = {"u": 0.75, "theta": 0.125, "rate": 2.5, "w_1": 1.5}
SYMBOLS = {sympy.Symbol(name): sympy.Rational(value) for name, value in AT.items()}


def _positive(parts):
    """Expressions that stay positive, so that each has a real value."""
    return st.one_of(
        st.builds(lambda a, b: a + b, parts, parts),
        st.builds(lambda a, b: a * b, parts, parts),
        st.builds(lambda a, b: a / b, parts, parts),
        st.builds(lambda a, k: a**k, parts, st.sampled_from([-2, 2, sympy.Rational(3, 2)])),
        st.builds(lambda a, b: (1 + a) ** (-1 / (1 + b)), parts, parts),
        parts.map(sympy.sqrt),
        parts.map(lambda a: sympy.log(1 + a)),
        parts.map(lambda a: sympy.exp(-a / (1 + a))),
        parts.map(lambda a: sympy.gamma(1 / (1 + a))),
    )


positive = st.recursive(
    st.sampled_from([*SYMBOLS, *map(sympy.Integer, (2, 3, 11))]), _positive, max_leaves=5
)
expressions = st.builds(lambda a, b: a - b, positive, positive)


@pytest.mark.parametrize("spell", [str, lambda e: str(e).replace("**", "^")], ids=["**", "^"])
@given(expressions)
@settings(max_examples=60)
def test_typed_text_has_the_value_that_sympy_gives(spell, expression):
    expected = float(expression.evalf(30, subs=SYMBOLS))
    assert float(evaluate(spell(expression), AT)) == pytest.approx(expected, rel=1e-12)


@given(expressions)
def test_a_sympy_object_has_the_value_that_sympy_gives(expression):
    expression = expression.subs(sympy.Symbol("rate"), sympy.Symbol("u"))
    expected = float(expression.evalf(30, subs=SYMBOLS))
    assert float(evaluate(expression, AT)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2**3**2", 512),
        ("-2**2", -4),
        ("2^-2", 0.25),
        ("2^10", 1024),
        ("1/2*u", 0.375),
        ("8/2/2*3", 6),
        ("2.5e-2*4", 0.1),
        ("w1*2", 3),
        ("abs(u - 1)", 0.25),
        ("beta(2, 3)", 1 / 12),
        ("binomial(6, 2)", 15),
        ("factorial(4)", 24),
        ("sum(j**2, (j, 1, 4))", 30),
        ("product(j + 1, j, 1, 3)", 24),
        ("integrate(t**2, (t, 0, 3))", 9),
        ("integrate(exp(-2*t), (t, 0, oo))", 0.5),
        ("diff(u**2, u)", 1.5),
    ],
)
def test_typed_notation(typed, expected):
    assert float(evaluate(typed, AT)) == pytest.approx(expected, rel=1e-14)


def test_latex_is_left_alone_but_for_its_dollars():
    assert as_latex(r" $\frac{ab}{2}$ ") == r"\frac{ab}{2}"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("B(a,b) = gamma(a)*gamma(b)/gamma(a+b)", "B(a,b) = gamma(a)*gamma(b)/gamma(a*b)"),
        ("sum(2*x[i]) == 2*sum(x[i])", "sum(x[i]**2) == sum(x[i])**2"),
        ("exp(a) >= 1 + a", "exp(a) <= 1 + a"),
        ("2*a + 1 != 2*a", "2*a != a + a"),
    ],
)
def test_typed_relations(right, wrong):
    assert [claim.verdict.holds for claim in check_formula(right, assume="a > 0")] == [True]
    assert [claim.verdict for claim in check_formula(wrong, assume="a > 0")] == ["refuted"]


def test_typed_text_is_never_run(tmp_path):
    target = tmp_path / "made"
    claims = check_formula(f"open('{target}', 'w') == 1")
    assert not target.exists()
    assert not any(claim.verdict.holds for claim in claims)


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="nests"):
        as_latex("exp(" * 500 + "1" + ")" * 500)

import pytest
from bayesproof.verify.documents import UNKNOWN, tokenize
from hypothesis import given
from hypothesis import strategies as st


def texts(latex):
    return [token.text for token in tokenize(latex) if token.text != " "]


def test_tokens_are_commands_characters_and_single_spaces():
    assert tokenize("\\ln  x_{1}\\,") == (
        ("\\ln", 0, 3),
        (" ", 3, 5),
        ("x", 5, 6),
        ("_", 6, 7),
        ("{", 7, 8),
        ("1", 8, 9),
        ("}", 9, 10),
        ("\\,", 10, 12),
    )


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("θ−1≤α×β", r"\theta-1\le\alpha\times\beta"),
        ("ｆ（ｘ，２）＝５０％", r"f(x,2)=50\%"),
        ("x²³+y⁻¹+z₁₂", "x^{23}+y^{-1}+z_{12}"),
        ("x₁²", "x_{1}^{2}"),
        ("θ\u0302+x\u0304+ȳ", r"\hat\theta+\bar x+\bar y"),
        ("½𝜇∈ℝ", r"\frac{1}{2}\mu\in\mathbb{R}"),
        ("µ\u00a0+\u200b𝐱", r"\mu+\boldsymbol{x}"),
        ("√(a(b+1))+√25x+√n", r"\sqrt{a(b+1)}+\sqrt{25}x+\sqrt n"),
        ("a &lt; b", "a<b"),
        ("p = 50% = 0.5", r"p=50\%=0.5"),
        ("x^2% the square\n+1", "x^2+1"),
    ],
)
def test_other_spellings_become_latex(typed, latex):
    assert texts(typed) == texts(latex)


def test_a_latex_root_takes_one_digit():
    assert texts(r"\sqrt25θ") == ["\\sqrt", "2", "5", "\\theta"]


@pytest.mark.parametrize("side", ["(" * 50_000 + "x" + ")" * 50_000, "{" * 200 + "x" + "}" * 200])
def test_a_formula_past_a_limit_keeps_only_its_signs(side):
    assert texts(rf"{side} = 1 \le 2") == [UNKNOWN, "=", UNKNOWN, "\\le", UNKNOWN]


@given(st.lists(st.sampled_from([r"\alpha ", r"\{", "\\\\", *"x2+={}_^ \n"])).map("".join))
def test_each_token_lies_where_it_says(latex):
    for text, start, end in tokenize(latex):
        assert latex[start:end] == text or (text == " " and latex[start:end].isspace())

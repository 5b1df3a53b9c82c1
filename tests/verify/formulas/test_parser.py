"""The parser and the printer, against Python's own arithmetic."""

from fractions import Fraction

import pytest
from bayesproof.verify import evaluate
from bayesproof.verify.documents import tokenize
from bayesproof.verify.formulas.printer import latex
from bayesproof.verify.formulas.statements import read
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mp

AT = {"u": Fraction(3, 4), "v": Fraction(5, 2), "theta": Fraction(1, 8)}
SUM, PRODUCT, POWER, ATOM = range(4)
BRACKETS = [("(", ")"), (r"\left(", r"\right)"), (r"\bigl(", r"\bigr)"), (r"\left[", r"\right]")]

leaves = st.one_of(
    st.integers(1, 30).map(lambda k: (str(k), Fraction(k), ATOM)),
    st.integers(1, 999).map(lambda k: (f"{k / 100:.2f}", Fraction(k, 100), ATOM)),
    st.sampled_from([("u", AT["u"], ATOM), ("v", AT["v"], ATOM), (r"\theta", AT["theta"], ATOM)]),
)


@st.composite
def compounds(draw, parts):
    """A formula with no more brackets than precedence needs, its value and its precedence."""

    def operand(part, level):
        opener, closer = draw(st.sampled_from(BRACKETS))
        return part[0] if part[2] >= level else opener + part[0] + closer

    left, right = draw(parts), draw(parts)
    a, b = left[1], right[1]
    match draw(st.sampled_from(["+", "-", r"\cdot", r"\times", "frac", "power", "minus", "abs"])):
        case "+":
            return f"{left[0]} + {operand(right, PRODUCT)}", a + b, SUM
        case "-":
            return f"{left[0]} - {operand(right, PRODUCT)}", a - b, SUM
        case r"\cdot" | r"\times" as sign:
            return f"{operand(left, PRODUCT)} {sign} {operand(right, PRODUCT)}", a * b, PRODUCT
        case "frac" if b:
            return rf"\frac{{{left[0]}}}{{{right[0]}}}", a / b, POWER
        case "power" if a:
            exponent = draw(st.sampled_from([-2, -1, 2, 3]))
            return f"{operand(left, ATOM)}^{{{exponent}}}", a**exponent, POWER
        case "abs":
            return rf"\left|{left[0]}\right|", abs(a), ATOM
    return "-" + operand(left, PRODUCT), -a, SUM


arithmetic = st.recursive(leaves, compounds, max_leaves=8)


def tree(text):
    (statement,), _ = read(tokenize(text))
    (side,) = statement.sides
    assert side.node is not None, side.problem
    return side.node


def assert_value(text, expected):
    with mp.workdps(40):
        assert mp.almosteq(evaluate(text, AT), mp.convert(expected), 1e-25, 1e-25), text


@given(arithmetic)
@settings(max_examples=150)
def test_arithmetic_has_the_value_that_fractions_give(formula):
    assert_value("{" + formula[0] + "}", formula[1])


@given(arithmetic)
@settings(max_examples=150)
def test_printed_arithmetic_reads_back_to_the_same_value(formula):
    assert_value("{" + latex(tree(formula[0])) + "}", formula[1])


@pytest.mark.parametrize(
    "text",
    [
        r"\sqrt[3]{v + 1}",
        r"\sqrt{u}^{3}",
        r"(2 + 1)! \binom{5}{2}",
        r"\sum_{j=1}^{4} (j + u) + v",
        r"\left(\prod_{j=1}^{3} (j + u)\right) v",
        r"\int_{0}^{v} (t + u) \, dt",
        r"\frac{d^2}{du^2} (u^4 + u)",
        r"\lim_{t \to 0} \frac{\sin(v t)}{t}",
        r"\ln^2 v + \exp(-u)",
        r"\Gamma(v) B(u, v)",
        r"\max(u, v) - \min(u, v)",
        r"\log_{2} v",
        r"\lfloor v \rfloor + \lceil v \rceil",
        r"u - (-v)",
        r"2 \cdot \frac{1}{2}",
    ],
)
def test_printed_operators_read_back_to_the_same_value(text):
    printed = "{" + latex(tree(text)) + "}"
    assert float(evaluate(printed, AT)) == pytest.approx(float(evaluate(text, AT)), rel=1e-12)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"-2^{2}", -4),
        (r"2^{3^{2}}", 512),
        (r"{12 - 4 - 3}", 5),
        (r"{12 / 4 / 3}", 1),
        (r"\frac12 v", Fraction(5, 4)),
        (r"\dfrac34 + \tfrac14", 1),
        (r"{3 \over 4}", Fraction(3, 4)),
        (r"{5 \choose 2}", 10),
        (r"{2 \cdot 3!}", 12),
        (r"{7!!}", 105),
        (r"\sqrt[3]{27}", 3),
        (r"\sqrt[4]{16} \sqrt9", 6),
        (r"2\frac{u}{3}", Fraction(1, 2)),
        (r"25\%", Fraction(1, 4)),
        (r"1.5 \times 10^{-2}", Fraction(3, 200)),
        (r"1{,}000 + 1", 1001),
        (r"{|u - v| + |-1|}", Fraction(11, 4)),
        (r"\sum_{j=1}^{3} j + 1", 7),
        (r"\prod_{j=1}^{3} 2 j + 1", 49),
        (r"1 + 2 + \dots + 10", 55),
        (r"\boxed{\color{red} 2 \, u}", Fraction(3, 2)),
    ],
)
def test_notation(text, expected):
    assert_value(text, expected)


@pytest.mark.parametrize("gap", ["", "*", "[2pt]", "*[1.5ex]", "[-0.5em]"])
def test_a_row_break_may_have_a_star_and_a_gap(gap):
    statements, _ = read(tokenize(rf"1 + 1 &= 2 \\{gap} 2 + 3 &= 5"))
    sides = [[latex(side.node) for side in statement.sides] for statement in statements]
    assert sides == [["1 + 1", "2"], ["2 + 3", "5"]]


def test_a_row_that_opens_with_a_sign_continues_the_chain():
    (statement,), labels = read(tokenize(r"u &= v \\ &\le v + 1 \\ &\quad + 2 \label{eq:top}"))
    assert [latex(side.node) for side in statement.sides] == ["u", "v", "v + 1 + 2"]
    assert labels == ["eq:top"]


def test_an_equals_sign_in_a_condition_does_not_split_a_law():
    (statement,), _ = read(tokenize(r"\theta \mid Y = 4 \sim \mathrm{Beta}(5, 2)"))
    assert [sign.text for sign in statement.signs] == [r"\sim"]


def test_an_unknown_command_is_named_and_spoils_only_its_side():
    (statement,), _ = read(tokenize(r"\mystery{u} = v"))
    assert statement.sides[0].node is None
    assert "mystery" in statement.sides[0].problem
    assert latex(statement.sides[1].node) == "v"


PIECES = r"""
x n d e p E B 0 1 2.5 + - / ^ _ ' ! | , ; : . = < ( ) [ ] { } & \\ \{ \} \| \% \frac \sqrt
\binom \sum \prod \int \lim \max \arg \log \exp \partial \nabla \left \right \mid \sim \propto
\approx \in \to \dots \cdot \infty \bar \hat \top \text \mathrm \operatorname \overset
\underbrace \over \quad \Gamma \theta \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix}
\lfloor \lvert \rvert
""".split()


@given(st.lists(st.sampled_from(PIECES), max_size=16))
@settings(max_examples=600)
def test_any_tokens_give_a_printable_tree_or_a_named_problem(pieces):
    statements, _ = read(tokenize(" ".join(pieces)))
    for statement in statements:
        assert len(statement.sides) == len(statement.signs) + 1
        for side in statement.sides:
            assert side.problem if side.node is None else isinstance(latex(side.node), str)

from xml.etree.ElementTree import fromstring

import pytest
from bayesproof.templates.mathml import to_mathml, to_text
from hypothesis import given, settings
from hypothesis import strategies as st


def assert_inert(markup):
    for element in fromstring(markup).iter():
        assert element.tag == "code" or element.tag.startswith("m")
        assert not {"href", "style", "onclick", "id"} & set(element.attrib)


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&lt;img src=x&gt; &#x3C;b&#x3E;}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x}",
        r'\hspace{1em" onclick="x}',
        r"\operatorname{<b>}",
        r"\frac{<i>",
    ],
)
def test_a_formula_cannot_bring_markup(latex):
    assert_inert(to_mathml(latex))


PIECES = [*"{}^_<>&\"'x1 ", r"\frac", r"\text", r"\left(", r"\right)", r"\\", r"\mathbf", r"\sum"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_input_gives_well_formed_markup(latex):
    assert_inert(to_mathml(latex))


@pytest.mark.parametrize(
    "latex", [r"\nosuchcommand x", r"\frac{", r"\def\a{\a\a}\a", "{" * 5000 + "x" + "}" * 5000]
)
def test_what_cannot_be_converted_is_shown_as_source(latex):
    element = fromstring(to_mathml(latex))
    assert (element.tag, element.text) == ("code", latex)


@pytest.mark.parametrize(
    ("latex", "part"),
    [
        (r"\mathrm{Beta}(a)", "<mi>Beta</mi>"),
        (r"\boldsymbol{\theta}", "𝜽"),
        (r"x \sim y", "<mo>∼</mo>"),
        (r"\operatorname*{arg\,max}_t f", "<munder>"),
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "<mtable"),
        (r"\log x", '<mi>log</mi><mspace width="0.167em">'),
    ],
)
def test_output_is_mathml_core(latex, part):
    assert part in to_mathml(latex)


def test_labels_as_plain_text():
    assert to_text(r"\mathrm{Beta}(\frac{1}{2}, \sigma^2)") == "Beta(1/2, σ²)"
    assert to_text(r"p(\theta_1 \mid k)") == "p(θ₁ ∣ k)"

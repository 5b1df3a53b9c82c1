"""The model language: what it reads, and the one line with which it refuses the rest."""

from contextlib import suppress
from fractions import Fraction

import pytest
from bayesproof.derive import InputError, model_names, parse_model, parse_number, text
from bayesproof.derive.language.syntax import parse_statement
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("x ~ Gamma(2, scale=4)", "x ~ Gamma(2, rate=1/4)"),
        ("x ~ gamma(rate=0.4, shape=2**3)", "x ~ Gamma(8, rate=2/5)"),
        ("x ~ Normal(0, sd=2)", "x ~ Normal(0, variance=4)"),
        ("x ~ N(0, prec=2)", "x ~ Normal(0, variance=1/2)"),
        ("x ~ Normal(-2^2, 1)", "x ~ Normal(-4, variance=1)"),
        ("lambda ~ Normal(beta, N^2)", "lambda ~ Normal(beta, variance=N^2)"),
        ("\ufeffθ ～ Normal（−1，σ²）\r\n", "θ ~ Normal(-1, variance=σ^2)"),
        ("x ~ StudentT(4)", "x ~ StudentT(4, 0, scale2=1)"),
        ("x ~ Exponential(mean=1e3)", "x ~ Exponential(1/1000)"),
        ("x ~ Normal(0, 1) T[0,]", "x ~ Normal(0, variance=1) T[0, oo]"),
        ("x ~ Beta(2, 2) T[-1, 5]", "x ~ Beta(2, 2)"),
        ("x ~ w*Beta(1, 2) + (1 - w)*Beta(2, 1)", "x ~ w*Beta(1, 2) + (1 - w)*Beta(2, 1)"),
        ("pi ~ Density(pi^2, 0, 1)", "pi ~ Density(pi^2, 0, 1)"),
    ],
)
def test_lines_are_read(line, meaning):
    assert text(parse_model([line]).priors[0]) == meaning


@pytest.mark.parametrize(
    ("lines", "data", "cause"),
    [
        ("t ~ Bta(1, 1)", {}, "did you mean Beta"),
        ("t ~ Beta(-1, 2)", {}, "must be positive, but it is -1"),
        ("t ~ Beta(1)", {}, "Beta takes (a, b)"),
        ("t ~ Beta(1, 2", {}, "expected ')' at the end"),
        ("t = Beta(1, 2)", {}, "expected '~' at column 3"),
        ("t ~ Beta(2a, 1)", {}, "at column 11"),
        ("t ~ Normal(0, 2)", {}, "var= or sd= or prec="),
        ("t ~ Uniform(2, 1)", {}, "not a distribution"),
        ("t ~ Beta(t, 1)", {}, "its own distribution"),
        ("t ~ Beta(2, 2) T[2, 3]", {}, "leaves nothing"),
        ("t ~ 0.5*Beta(1, 2) + 0.6*Beta(2, 1)", {}, "add up to 1"),
        ("t ~ Density(t - 1, 0, 2)", {}, "cannot be negative"),
        ("t ~ Beta(gamma(0), 1)", {}, "positive number"),
        ("t ~ Beta(0.701^201.3, 1)", {}, "too large"),
        ("t ~ Beta(1/0, 1)", {}, "no real value"),
        ("t ~ Beta(oo, 1)", {}, "end of a range"),
        ("t ~ Beta(9^9^9^9, 1)", {}, "too large"),
        ("t ~ Beta(factorial(10^12), 1)", {}, "too large"),
        ("t ~ Beta(1e999999, 1)", {}, "digits"),
        ("t ~ Beta(" + "(" * 500 + "1" + ")" * 500 + ", 1)", {}, "nested"),
        ("t ~ Beta(" + "1+" * 5000 + "1, 1)", {}, "characters"),
        ("t ~ Wishart(3, 0*I)", {}, "must be positive"),
        ("t ~ Wishart(3, inv([[1, 1], [1, 1]]))", {}, "no inverse"),
        ("t ~ Dirichlet([1])", {}, "two or more entries"),
        ("t ~ MultivariateNormal(oo, I)", {}, "expected a vector"),
        ("a ~ Gamma(1, 1); t ~ Dirichlet([a, a])", {}, "not observed"),
        ("t ~ Beta(open(1), 1)", {}, "functions"),
        ("t ~ MultivariateNormal([0, 0], [[1, 2], [2, 1]])", {}, "positive definite"),
        ("t ~ Beta(1, 1); k ~ Binomial(3, t)", {"k": [4]}, "at most 3, but it is 4"),
        ("t ~ Beta(1, 1); k ~ Binomial(3, t)", {"k": [Fraction(1, 2)]}, "whole number"),
        ("t ~ Beta(1, 1); k ~ Binomial(3, t)", {"k": [1, 2]}, "write k[i]"),
        ("t ~ Beta(1, 1); k ~ Binomial(3, t)", {"z": [1]}, "has no z"),
        ("t ~ Beta(1, 1); k ~ Binomial(3, t)", {"t": [1]}, "only the last"),
        ("t ~ Beta(1, 1); k ~ Binomial(3, p)", {}, "no later line uses t"),
        ("t ~ Normal(0, 1); k ~ Binomial(3, t)", {}, "fails at t = -1"),
        ("t ~ Beta(1, 1); k[i] ~ Binomial(n[i], t)", {"k": [1, 2], "n": [3, 1]}, "at most 1"),
        ("t ~ Beta(1, 1); k[i] ~ Binomial(n[i], t)", {"k": [1], "n": [Fraction(5, 2)]}, "whole"),
        ("t ~ Gamma(1, 1); x[i] ~ Poisson(t*e[i])", {"x": [1, 2], "e": [1]}, "equally many"),
        ("t ~ Gamma(1, 1); x[i] ~ Gamma(t, 1)", {"x": [0, 2]}, "cannot be 0"),
        ("t ~ Gamma(1, 1); x ~ Density(t, 0, oo)", {}, "only a prior may be improper"),
        ("t ~ Dirichlet([1, 1]); c ~ Multinomial(3, t)", {"c": [1, 1]}, "add up to 3"),
        ("t ~ Dirichlet([1, 1]); c ~ Multinomial(3, t)", {"c": [1, 1, 1]}, "do not fill"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_one_line_with_its_cause(lines, data, cause):
    with pytest.raises(InputError) as error:
        parse_model(lines.split(";"), data)
    assert cause in str(error.value)
    assert "\n" not in str(error.value)


def test_an_error_quotes_the_line_at_fault():
    with pytest.raises(InputError, match=r'in "k ~ Binomial\(-3, t\)"$'):
        parse_model(["t ~ Beta(1, 1)", "k ~ Binomial(-3, t)"])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("p ~ Dirichlet([1, 1, 1]); k ~ Binomial(3, p[1] + p[2])", "not a product of powers"),
        ("m ~ MultivariateNormal(c, V); y ~ MultivariateT(3, m, S)", "must be MultivariateNormal"),
        (
            "v ~ InverseGamma(1, 1); m ~ MultivariateNormal(c, V); y ~ Normal(m, v*I)",
            "same multiple",
        ),
    ],
)
def test_a_vector_model_without_closed_form_is_refused(derive, lines, cause):
    with pytest.raises(InputError, match=cause):
        derive(lines)


def test_names_are_listed_for_choosing_columns():
    assert model_names(["r ~ Gamma(a, 1)", "x[i] ~ Poisson(r*t[i])"]) == ("r", "a", "x", "t")


@given(st.fractions())
def test_fractions_are_read_exactly(number):
    assert parse_number(str(number)) == number


@given(st.decimals(-1e9, 1e9, places=7))
def test_decimals_are_read_exactly(number):
    assert parse_number(str(number)) == Fraction(number)


@given(st.text("ab1.e~()[],*+-^=T'/ ", max_size=25))
def test_any_text_is_parsed_or_refused(tail):
    with suppress(InputError):
        assert parse_statement(f"x ~ {tail}").variable.name == "x"


ARGUMENTS = st.recursive(
    st.sampled_from(["0", "1", "-2", "0.5", "a", "b", "oo", "[1, 2]", "x", "t[i]", "I"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["exp", "log", "sqrt", "gamma", "inv"]), inner)
    ),
    max_leaves=4,
)


@given(
    st.sampled_from(["Beta", "Binomial", "Uniform", "Multinomial", "Wishart"]), ARGUMENTS, ARGUMENTS
)
def test_any_arguments_are_accepted_or_refused(family, first, second):
    with suppress(InputError):
        assert parse_model([f"x ~ {family}({first}, {second})"]).priors[0].name == "x"

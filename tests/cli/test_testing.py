import math

import pytest
import sympy
from bayesproof.cli.testing import (
    assert_equal,
    assert_matches,
    assert_posterior,
    assert_proportional,
)
from bayesproof.derive.errors import InputError
from scipy import special, stats

A, B = sympy.symbols("alpha b")
KERNEL = "theta^(a-1) * (1-theta)^(b-1)"
DOMAIN = ["0 < theta < 1", "a > 0", "b > 0"]
LOG_DENSITY = r"(a-1)\log\theta + (b-1)\log(1-\theta) - \log B(a,b)"
COIN = ["theta ~ Beta(a, b)", "k ~ Binomial(n, theta)"]
COUNTS = ["lambda ~ Gamma(2, rate=0.5)", "x[i] ~ Poisson(lambda)"]


@pytest.mark.parametrize("left", [r"\frac{\alpha}{\alpha+b}", "alpha/(alpha+b)", A / (A + B)])
@pytest.mark.parametrize("right", [r"1 - \frac{b}{\alpha+b}", 1 - B / (A + B)])
def test_equality_mixes_languages(left, right):
    assert_equal(left, right)


def test_an_inequality_is_explained():
    with pytest.raises(AssertionError, match=r"(?s)not equal.*at .*x = .*left side: .*right side:"):
        assert_equal("(x + 1)**2", "x**2 + 1")


def test_assumptions_decide():
    assert_equal("sqrt(b^2)", -B, assume=B < 0)
    with pytest.raises(AssertionError, match="not equal"):
        assert_equal("sqrt(b^2)", -B, assume="b > 0")


def test_a_symbol_is_real_unless_assumed_or_declared_otherwise():
    for sign in (1, -1):
        declared = sympy.Symbol("z", positive=sign > 0, negative=sign < 0)
        assert_equal("abs(z)", sign * declared)
    with pytest.raises(AssertionError, match="z = -"):
        assert_equal("abs(z)", "z")
    with pytest.raises(AssertionError, match=r"\(z=-"):
        assert_matches(lambda z: abs(z), "z")


def test_a_float_is_not_taken_as_rounded():
    assert_equal("3/10", 0.1 + 0.2)
    with pytest.raises(AssertionError, match="not equal"):
        assert_equal("1/3", 0.3)


def test_parameters_may_be_greek_or_positional():
    assert_matches(lambda θ, λ, /: θ / λ, "theta/lambda", assume="lambda > 0")


def test_a_lone_symbol_is_not_taken_as_being_defined():
    with pytest.raises(AssertionError):
        assert_equal("y", "x + 1")


def test_what_is_undecided_does_not_pass():
    with pytest.raises(AssertionError, match=r"(?s)undecided.*oddity"):
        assert_equal("x", r"\oddity x")


def test_a_relation_is_no_expression():
    with pytest.raises(InputError, match="one expression"):
        assert_equal("x = 1", "1")


def test_proportionality_is_in_the_named_variable():
    density = f"{KERNEL} / B(a, b)"
    assert_proportional(density, KERNEL, "theta", assume=DOMAIN)
    with pytest.raises(AssertionError, match="not proportional"):
        assert_proportional(density, KERNEL, "a", assume=DOMAIN)
    with pytest.raises(AssertionError, match="not proportional"):
        assert_proportional(density, f"theta * {KERNEL}", "theta", assume=DOMAIN)


def test_a_right_function_matches_at_the_edges_too():
    def log_density(theta, a, b):
        return stats.beta.logpdf(theta, a, b)

    assert_matches(log_density, LOG_DENSITY, assume=DOMAIN)


def test_a_wrong_function_is_shown_a_call():
    def log_density(theta, a, b):
        return a * math.log(theta) + (b - 1) * math.log1p(-theta) - special.betaln(a, b)

    with pytest.raises(AssertionError, match=r"log_density\(theta=.*\) returned .*; expected"):
        assert_matches(log_density, LOG_DENSITY, assume=DOMAIN)


def test_a_function_that_fails_only_at_an_edge_is_caught():
    with pytest.raises(AssertionError, match="raised OverflowError"):
        assert_matches(lambda a: math.log(math.gamma(a)), r"\log\Gamma(a)", assume="a > 0")


def test_a_closed_end_is_itself_tried():
    def mass(p):
        return math.exp(3 * math.log(p))

    assert_matches(mass, "p^3", assume="0 < p < 1")
    with pytest.raises(AssertionError, match=r"mass\(p=0.0\) raised ValueError"):
        assert_matches(mass, "p^3", assume="0 <= p <= 1")


def test_nan_matches_nothing():
    with pytest.raises(AssertionError, match="returned nan"):
        assert_matches(lambda x: math.nan, "x + 1")


def test_an_update_takes_data_and_returns_several_numbers():
    formulas = [r"a + \sum_{i=1}^n x_i", r"\lambda + n"]
    assume = ["a > 0", "lambda > 0", r"x_i \in \mathbb{N}_0"]
    assert_matches(lambda a, lam, x: (a + sum(x), lam + len(x)), formulas, assume=assume)
    with pytest.raises(AssertionError):
        assert_matches(lambda a, lam, x: (a + sum(x), lam + 1), formulas, assume=assume)


def test_a_parameter_must_be_a_symbol():
    with pytest.raises(InputError, match=r"'y' is none of .*: x"):
        assert_matches(lambda y: y, "x + 1")


@pytest.mark.parametrize(
    "answer",
    [
        "Beta(k + a, n - (k - b))",
        "theta | k ~ Beta(a + k, b + n - k)",
        r"p(\theta \mid k) = \mathrm{Beta}(\theta \mid a + k, b + n - k)",
        r"\mathrm{Beta}(a+k,\; b+n-k)",
        "theta^(a+k-1) * (1-theta)^(b+n-k-1) * gamma(a+b+n) / (gamma(a+k) * gamma(b+n-k))",
    ],
)
def test_a_posterior_is_accepted_in_any_form(answer):
    assert_posterior(COIN, answer)


@pytest.mark.parametrize(
    "answer",
    [
        "Beta(a + k, b + n)",
        r"\mathrm{Beta}(b+n-k, a+k)",
        "Gamma(a + k, b + n - k)",
        "theta^(a+k-1) * (1-theta)^(b+n-k-1)",
    ],
)
def test_a_wrong_posterior_is_told_the_right_one(answer):
    with pytest.raises(AssertionError, match=r"the posterior is Beta\("):
        assert_posterior(COIN, answer)


def test_a_posterior_may_use_the_data_and_another_parametrisation():
    data = {"x": [2, 0, 3, 5]}
    assert_posterior(COUNTS, "Gamma(12, scale=2/9)", data=data)
    assert_posterior(COUNTS, r"\mathrm{Gamma}(2 + n\bar{x}, n + \frac{1}{2})")
    assert_posterior(COIN, "Beta(a + k, b + 7)", data={"n": 10, "k": 3})
    for wrong in ("Gamma(12, 2/9)", r"\mathrm{Gamma}(12, \frac{2}{9})"):
        with pytest.raises(AssertionError, match="the posterior is"):
            assert_posterior(COUNTS, wrong, data=data)


def test_an_answer_with_an_unknown_name_is_undecided_and_not_wrong():
    with pytest.raises(AssertionError, match=r"undecided\n.*the model has no m;"):
        assert_posterior(COIN, "Beta(a + k, b + m)")
    with pytest.raises(AssertionError, match="the posterior is"):
        assert_posterior(COUNTS, r"\mathrm{Gamma}(1 + \sum_i x_i, n + 1/2)")


def test_a_vector_is_marked_whole_or_by_component():
    die, data = ["t ~ Dirichlet([1, 2, 3])", "k ~ Multinomial(4, t)"], {"k": [1, 1, 2]}
    assert_posterior(die, "Dirichlet([2, 3, 5])", data=data)
    assert_posterior(die, "Beta(2, 8)", data=data, unknown="t[1]")
    with pytest.raises(AssertionError, match="the posterior is"):
        assert_posterior(die, "Dirichlet([2, 3, 4])", data=data)


def test_a_posterior_may_be_of_another_family_but_not_on_another_range():
    assert_posterior(["t ~ Beta(1, 1)"], "Uniform(0, 1)")
    with pytest.raises(AssertionError, match="the posterior is"):
        assert_posterior(["t ~ Beta(1, 1)"], "Uniform(1, 2)")

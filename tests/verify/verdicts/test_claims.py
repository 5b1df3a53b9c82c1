"""Each kind of claim, written rightly and with one slip. `«a¦b»` reads a, or b in the slip."""

import re
from fractions import Fraction

import pytest
from bayesproof.verify import check_formula

SLIP = re.compile("«(.*?)¦(.*?)»")
BETA = [r"\theta \sim \mathrm{Beta}(a, b)"]
COIN = [*BETA, r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)"]
RATE = [r"X \sim \mathrm{Exponential}(\lambda)"]
SQUARE = [r"A \in \mathbb{R}^{d \times d}", r"C \in \mathbb{R}^{d \times d}"]
VECTOR = [*SQUARE, r"w \in \mathbb{R}^{d}"]

CLAIMS = {
    "algebra": (r"(u - v)^3 = u^3 - 3u^2v «+¦-» 3uv^2 - v^3", []),
    "special function": (r"\Gamma(s + 2) = s (s «+¦-» 1) \Gamma(s)", []),
    "n-th root": (r"\sqrt[n]{u^{2n}} = u^{«2¦n»}", ["u > 0", r"n \in \mathbb{N}"]),
    "cube root": (r"\sqrt[3]{64} = «4¦8»", []),
    "mixed number": (r"\frac{9}{4} = 2\frac{«1¦3»}{4}", []),
    "finite sum": (r"\sum_{j=1}^{n} (2j - 1) = n^{«2¦3»}", []),
    "series": (r"\sum_{j=«1¦0»}^{\infty} 3^{-j} = \frac{1}{2}", []),
    "product": (r"\prod_{j=1}^{n} \frac{j + 1}{j} = n «+ 1¦»", []),
    "reach of a product": (r"\prod_{i=1}^{n} c e^{-c x_i} = c«^n¦» e^{-c \sum_{i=1}^{n} x_i}", []),
    "two products": (r"\prod_{i=1}^n x_i \prod_{i=1}^n y_i = \prod_{i=1}^n x_i y_i«¦^2»", []),
    "integral": (r"\int_0^\infty t^2 e^{-ct} \,dt = \frac{2}{c^{«3¦2»}}", ["c > 0"]),
    "end of an integral": (r"\int_0^{«1¦2»} t^{a-1} (1-t)^{b-1} \,dt = B(a, b)", ["a>0", "b>0"]),
    "antiderivative": (r"\int t e^{t} \,dt = (t «-¦+» 1) e^{t} + C", []),
    "derivative": (r"\frac{d}{dt} \ln(1 - t) = «-¦»\frac{1}{1 - t}", ["0 < t < 1"]),
    "second derivative": (r"\frac{\partial^2}{\partial t^2} t^5 = «20¦5» t^3", []),
    "derivative with a slash": (r"dy/dt = «3¦2» t^2", ["y := t^3"]),
    "typed power of a call": ("«log(u**2)¦log(u)**2» = 2*log(u)", ["u > 0"]),
    "typed tower": ("2^3^2 = «512¦64»", []),
    "far bound": ("t / (1 + t) < «1¦0.999»", ["t > 0"]),
    "discrete tail": (r"P(Y \ge 3) = 1 - P(Y \le «2¦3»)", [r"Y \sim \mathrm{Binomial}(6, 1/2)"]),
    "limit": (r"\lim_{n \to \infty} \frac{2n + a}{5n + b} = \frac{«2¦3»}{5}", []),
    "maximum": (r"\max_{0 \le t \le 1} t (1 - t) = \frac{1}{«4¦2»}", []),
    "argmax": (r"\arg\max_{0 < t < 1} t^3 (1 - t)^5 = \frac{3}{«8¦5»}", []),
    "cases": (
        r"|t| = \begin{cases} t & t \ge 0 \\ «-¦»t & t < 0 \end{cases}",
        [r"t \in \mathbb{R}"],
    ),
    "proportional": (r"t^{2} (1 - t) \cdot 4 t^{3} \propto t^{«5¦6»} (1 - t)", []),
    "approximate": (r"\sqrt{2} \approx «1.414¦1.514»", []),
    "percentage": (r"\frac{3}{8} = «37.5¦35.7»\%", []),
    "inequality": (r"\sqrt{uv} «\le¦\ge» \frac{u + v}{2}", ["u > 0", "v > 0"]),
    "unequal": (r"(u + 1)^2 \neq u^2 + «¦2u + »1", []),
    "sample mean": (r"\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - «n¦» \bar{x}^2", []),
    "double index": (
        r"\sum_{i=1}^m \sum_{j=1}^n (y_{ij} + 1) = «m¦» n + \sum_{j=1}^n \sum_{i=1}^m y_{ij}",
        [],
    ),
    "dots": (r"1 + 2 + \dots + n = \frac{n (n «+¦-» 1)}{2}", []),
    "n beside n_i": (r"\sum_{i=1}^{n} (n_i + 1) = «n¦1» + \sum_{i=1}^{n} n_i", []),
    "definition": (r"s^2 - a^2 = b (b + «2¦»a)", ["s := a + b"]),
    "own function": (r"g(2t) = «4¦2» g(t)", ["g(t) := t^2"]),
    "union": (r"P(A \cup B) = P(A) + P(B) «-¦+» P(A \cap B)", []),
    "variance rule": (r"\mathrm{Var}(X) = E[X^2] «-¦+» E[X]^2", []),
    "covariance": (r"\mathrm{Cov}(2X, 3Y) = «6¦5» \mathrm{Cov}(X, Y)", []),
    "entropy rule": (r"H(X, Y) = H(X) + H(Y «\mid X¦»)", []),
    "divergence": (r"\mathrm{KL}(N(m, 1) \| N(0, 1)) = \frac{m^2}{«2¦4»}", []),
    "density": (r"p(\theta) = \frac{\theta^{a«-1¦»} (1 - \theta)^{b-1}}{B(a, b)}", BETA),
    "distribution function": (r"P(X \le t) = «1 - ¦»e^{-\lambda t}", [*RATE, "t > 0"]),
    "generating function": (r"E[e^{-tX}] = \frac{\lambda}{\lambda «+¦-» t}", [*RATE, "t > 0"]),
    "moment": (r"E[X^2] = \frac{«2¦1»}{\lambda^2}", RATE),
    "mode": (r"\mathrm{mode}(\theta) = \frac{a - 1}{a + b - «2¦1»}", [*BETA, "a > 1", "b > 1"]),
    "posterior": (r"\theta \mid k \sim \mathrm{Beta}(a + k, b + n« - k¦»)", COIN),
    "predictive": (r"p(k) = «\binom{n}{k}¦» \frac{B(a + k, b + n - k)}{B(a, b)}", COIN),
    "Weibull": (r"E[T] = s \Gamma(1 + «1/c¦c»)", [r"T \sim \mathrm{Weibull}(c, s)"]),
    "Student": (r"\mathrm{Var}(T) = \frac{«7¦6»}{5}", [r"T \sim t_7"]),
    "F": (r"E[R] = \frac{«10¦4»}{8}", [r"R \sim F(4, 10)"]),
    "Beta-Binomial": (r"E[Y] = «2¦3»", [r"Y \sim \mathrm{BetaBinomial}(5, 2, 3)"]),
    "Hypergeometric": (r"E[Y] = «2¦3»", [r"Y \sim \mathrm{Hypergeometric}(10, 4, 5)"]),
    "transpose": (r"(AC)^\top = «C^\top A^\top¦A^\top C^\top»", SQUARE),
    "inverse": (r"(AC)^{-1} = «C^{-1} A^{-1}¦A^{-1} C^{-1}»", SQUARE),
    "determinant": (r"\det(3A) = 3«^d¦» \det(A)", SQUARE),
    "quadratic form": (r"w^\top A w = \operatorname{tr}(A«¦^2» w w^\top)", VECTOR),
    "gradient": (r"\nabla_w \, w^\top A^\top A w = «2¦» A^\top A w", VECTOR),
    "reach of a gradient": (r"\nabla_w (w^\top w) + w = «3¦2» w", VECTOR),
    "blocks": (r"\det \begin{pmatrix} A & 0 \\ 0 & C \end{pmatrix} = \det(A) «¦+» \det(C)", SQUARE),
    "ones": (r"\mathbf{1}_n^\top \mathbf{1}_n = n«¦^2»", []),
    "plain ones": (r"1_n^\top 1_n = n«¦^2»", []),
    "zeros": (r"w + 0_d = «¦2» w", VECTOR),
}

SUGGESTIONS = {
    "sign": (r"(u - v)^2 = u^2 + 2uv + v^2", "u^2-2uv+v^2"),
    "off by one": (r"\sum_{j=0}^{n} 2^j = 2^{n} - 1", "2^{n+1}-1"),
    "swap": (r"\frac{B(a + 1, b)}{B(a, b)} = \frac{b}{a + b}", r"\frac{a}{a+b}"),
    "lost factor": (r"(u + v)^2 - (u - v)^2 = 2uv", "4uv"),
    "lost square": (r"(u - v)(u + v) = u^2 - v", "u^2-v^2"),
    "number": (r"\frac{1}{2} + \frac{1}{3} = \frac{2}{5}", r"\frac{5}{6}"),
}


def verdict(formula, *assume):
    (claim,) = check_formula(formula, assume=assume)
    return "holds" if claim.verdict.holds else f"{claim.verdict}"


@pytest.mark.parametrize("kind", CLAIMS)
def test_the_right_one_holds_and_the_slip_is_refuted(kind):
    formula, assume = CLAIMS[kind]
    right, wrong = (SLIP.sub(choice, formula) for choice in (r"\1", r"\2"))
    assert (verdict(right, *assume), verdict(wrong, *assume)) == ("holds", "refuted")


@pytest.mark.parametrize("kind", SUGGESTIONS)
def test_a_small_slip_gets_its_correction(kind):
    formula, expected = SUGGESTIONS[kind]
    (claim,) = check_formula(formula)
    assert claim.verdict == "refuted"
    assert re.sub(r"\s|\{(\w)\}(?<=\^...)", r"\1", claim.suggestion) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\frac{2}{3} = 0.667", "holds"),
        (r"\frac{2}{3} = 0.67", "holds"),
        (r"\frac{2}{3} = 0.666\ldots", "holds"),
        (r"\frac{2}{3} = 66.7\%", "holds"),
        (r"\frac{2}{3} = 0.666", "unchecked"),
        (r"\frac{2}{3} = 0.677", "refuted"),
        (r"\frac{2}{3} = 0.6700", "refuted"),
        (r"\frac{2}{3} = 1", "refuted"),
        (r"e^{-10} = 4.54 \times 10^{-5}", "holds"),
        (r"e^{-10} = 4.54 \times 10^{-4}", "refuted"),
        (r"1 + 10^{-20} = 1", "refuted"),
    ],
)
def test_a_decimal_is_held_to_the_digits_shown(formula, expected):
    assert verdict(formula) == expected


@pytest.mark.parametrize("letter", ["t", "u", "x", "y", "z", r"\mu"])
def test_a_real_symbol_is_tried_with_both_signs(letter):
    assert verdict(f"|{letter}| = {letter}", rf"{letter} \in \mathbb{{R}}") == "refuted"
    assert verdict(f"|{letter}| = {letter}", f"{letter} > 0") == "holds"


@pytest.mark.parametrize("formula", ["abs(z) = z", "sqrt(z^2) = z"])
def test_a_guessed_sign_that_matters_is_named(formula):
    (claim,) = check_formula(formula)
    assert claim.verdict == "refuted" or "z > 0" in claim.unstated


def test_the_beta_mode_names_the_conditions_that_were_left_out():
    formula = r"\arg\max_{\theta} \mathrm{Beta}(\theta \mid a, b) = \frac{a - 1}{a + b - 2}"
    (bare,) = check_formula(formula)
    (full,) = check_formula(formula, assume=["a > 1", "b > 1"])
    assert bare.verdict.holds
    assert set(bare.unstated) == {"a > 1", "b > 1"}
    assert full.verdict.holds
    assert full.unstated == ()


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"\max(a + b, 1) = 1", ["a > 0", "b > 0", r"a + b \le 1"]),
        (r"-s < 0", [r"n \in \mathbb{N}", r"s \in \mathbb{N}_0", "s > 2 n", "s < 5 n"]),
        (r"\prod_{i=1}^n \mathrm{Uniform}(x_i \mid 0, b) = b^{-n}", ["x_i > 0", "x_i < b"]),
        (r"(a + k)^2 = 1", ["a + k = 1"]),
    ],
)
def test_no_counterexample_breaks_an_assumption(formula, assume):
    assert verdict(formula, *assume) != "refuted"


def test_only_exact_algebra_is_called_proved():
    (algebra,) = check_formula("(u + 1)^2 = u^2 + 2u + 1")
    (numeric,) = check_formula(r"\int_0^1 e^{t} \,dt = e - 1", digits=40)
    assert algebra.verdict == "proved"
    assert (numeric.verdict, numeric.digits) == ("confirmed", 40)


def test_a_counterexample_gives_both_sides_at_its_point():
    (claim,) = check_formula("(u + v)^2 = u^2 + v^2")
    example = claim.counterexample
    u, v = (Fraction(example.at[name]) for name in "uv")
    assert (Fraction(example.left), Fraction(example.right)) == ((u + v) ** 2, u**2 + v**2)
    assert example.left != example.right

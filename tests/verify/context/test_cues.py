"""Each prose cue, by a note whose verdict turns on it. `«a¦b»` reads a with the cue, b without."""

import re

import pytest
from bayesproof.verify import check_text

CHOICE = re.compile("«(.*?)¦(.*?)»", re.DOTALL)
SQUARE = r"$$(u + v)^2 = u^2 + v^2$$"
COIN = r"$\theta \sim \mathrm{Beta}(2, 5)$ and $k \mid \theta \sim \mathrm{Binomial}(n, \theta)$"
MATRIX = r"Let $A$ be «{}¦a square matrix». Then $${}$$"

SPARING = {
    "wrong": "«A common error is¦Expanding gives» " + SQUARE,
    "wrong, after": "Expanding gives " + SQUARE + " «which is false¦as usual».",
    "wrong, Simplified": "«常见的错误是¦展开得» " + SQUARE,
    "wrong, Traditional": "«常見的錯誤是¦展開得» " + SQUARE,
    "solving": "«We must solve¦Expanding gives» " + SQUARE,
    "solving, Chinese": "«求解方程¦展开得» " + SQUARE,
    "supposing": r"«When the two arms agree,¦Clearly» $$u^3 + v^3 = 2 u^2 v$$",
    "rough": r"«Roughly,¦Here» $$\sqrt{10} \approx 3.5$$",
    "loose": r"«Up to a constant,¦Taking logarithms,» $$\ln(5 \theta^k) = k \ln \theta$$",
    "disjoint": r"For all «disjoint ¦»events, $$P(A \cup B) = P(A) + P(B)$$",
    "explained": r"Here $(u + v)^2 = u^2 + v^2$ «means that one is zero¦as we know».",
    "bits": r"«In bits¦In nats», $$\log 32 = 5$$",
    "flat": r"«Under a flat prior¦By Bayes' rule», $$p(\theta \mid y) \propto p(y \mid \theta)$$",
    "caveat": r"For «binary¦these» data, $$\sum_{i=1}^n y_i^3 = \sum_{i=1}^n y_i$$",
    "changed": "Let $Y \\sim \\mathrm{Poisson}(4)$. It counts calls. It is small.\n\n"
    "«This time the line is twice as busy¦The line is busy». So $E[Y] = 8$.",
}
"""The note is a mistake without its cue, and raises no alarm with it."""

INFORMING = {
    "integer": r"Let $t$ be «an integer¦real». Then $$\cos(2 \pi t) = 1$$",
    "unit": r"Take «a probability¦a real» $c$. Then $$|1 - c| = 1 - c$$",
    "counted": r"After $c$ «trials¦seconds», $$\cos(2 \pi c) + c = c + 1$$",
    "positive": r"Let $u$ be «positive¦real». Then $$|u| + u = 2u$$",
    "orthogonal": MATRIX.format("an orthogonal matrix", r"A^\top A A = A"),
    "sample variance": r"Let $s_x^2$ be the «sample variance¦spread». "
    r"Then $$\sum_{i=1}^n (x_i - \bar{x})^2 = (n - 1) s_x^2$$",
    "sample covariance": r"Let $s_{xy}$ be the «sample covariance¦link». "
    r"Then $$\sum_{i=1}^n (x_i - \bar{x}) y_i = (n - 1) s_{xy}$$",
    "successes": r"Let $x_i \mid q \sim \mathrm{Bernoulli}(q)$ and $q \sim \mathrm{Beta}(1, 1)$. "
    r"We see $s$ «heads¦birds». Then $q \mid x \sim \mathrm{Beta}(1 + s, 1 + n - s)$.",
    "total": r"Let $x_i \mid m \sim \mathrm{Poisson}(m)$ and $m \sim \mathrm{Gamma}(2, 1)$. "
    r"They «add up to¦are near» $s$. Then $m \mid x \sim \mathrm{Gamma}(2 + s, 1 + n)$.",
    "constant": r"Let $C$ be «a constant¦a random variable». Then $$E[CX] = C E[X]$$",
    "symmetric": MATRIX.format("a symmetric matrix", r"A + A^\top = 2A"),
    "symmetric, Chinese": r"设 $A$ 为«对称¦»矩阵，则 $$A + A^\top = 2A$$",
    "definite": MATRIX.format("a covariance matrix", r"A^{-1} A^\top A = A"),
    "projection": MATRIX.format("an idempotent matrix", r"A^3 = A"),
    "diagonal": MATRIX.format("a diagonal matrix", r"A A^\top = A^2"),
    "scalar": r"Let $A$ and $C$ be «scalars¦square matrices». Then $$AC + CA = 2AC$$",
    "vector": r"Take «a scalar¦a vector» $w$. Then $$w w^\top = w^\top w$$",
    "mean": r"The variable $X$ «has mean¦is near» $m$. Then $$E[2X] = 2m$$",
    "variance": r"The variable $X$ «has variance¦is near» $v$. Then $$\mathrm{Var}(2X) = 4v$$",
    "deviation": r"The variable $X$ has «standard deviation¦variance» $s$. "
    r"Then $$\mathrm{Var}(2X) = 4s^2$$",
    "rate": r"Let $T \sim \mathrm{Gamma}(3, c)$ with «rate¦scale» $c$. Then $E[T] = 3/c$.",
    "scale": r"Let $T \sim \mathrm{Gamma}(3, c)$ with «scale¦rate» $c$. Then $E[T] = 3c$.",
    "scale, Chinese": r"設 $T \sim \mathrm{Gamma}(3, c)$，$c$ 為«尺度¦速率»參數。則 $E[T] = 3c$。",
    "sd": r"Let $Y \sim N(0, c)$ with «standard deviation¦variance» $c$. Then $E[Y^2] = c^2$.",
    "precision": r"Let $Y \sim N(0, c)$ with «precision¦variance» $c$. Then $E[Y^2] = 1/c$.",
    "failures": r"Let $Y \sim \mathrm{Geometric}(p)$ be the number of «failures¦trials». "
    r"Then $E[Y] = (1 - p)/p$.",
    "independent": r"Let $X$ and $Y$ be «independent¦dependent». Then $$E[XY] = E[X] E[Y]$$",
    "independent, Chinese": r"设 $X$ 与 $Y$ «相互独立¦不独立»，则 $$E[XY] = E[X] E[Y]$$",
    "discrete": r"Let $Y \sim U(1, 6)$ be «discrete¦continuous» uniform. Then $P(Y \le 3) = 1/2$.",
    "distributed": r"Here $Y$ «follows a¦is unlike a» $\mathrm{Poisson}(4)$. Then $E[Y] = 4$.",
    "fisher": r"Let $Y \sim \mathrm{Poisson}(\lambda)$. The «Fisher information¦index» is "
    r"$I(\lambda) = 1/\lambda$.",
    "mle": r"Let $k \sim \mathrm{Binomial}(n, \theta)$. The «maximum likelihood¦usual» estimate is "
    r"$\hat\theta = k/n$.",
    "map": "Let " + COIN + r". The «posterior mode¦guess» is $\hat\theta = \frac{k + 1}{n + 5}$.",
    "tending": r"Here $\frac{n + 1}{2n} \to \frac{1}{2}$ «as $n \to \infty$¦slowly».",
}
"""The last link holds with the cue, and does not without it."""


def readings(note):
    return (check_text(CHOICE.sub(choice, note)).claims for choice in (r"\1", r"\2"))


@pytest.mark.parametrize("cue", SPARING)
def test_a_cue_spares_what_is_otherwise_a_mistake(cue):
    refuted = [any(c.verdict == "refuted" for c in claims) for claims in readings(SPARING[cue])]
    assert refuted == [False, True]


@pytest.mark.parametrize("cue", INFORMING)
def test_a_cue_supplies_what_a_claim_needs(cue):
    cued, bare = readings(INFORMING[cue])
    assert cued[-1].verdict.holds, cued[-1].reason
    assert not any(claim.verdict.holds and not claim.unstated for claim in bare[-1:])


@pytest.mark.parametrize("words", ["Expanding, we find that", "Man erhält", "展开得", ""])
def test_other_words_excuse_nothing(words):
    (claim,) = check_text(words + " $$(t + 1)^2 = t^2 - 2t + 1$$").claims
    assert claim.verdict == "refuted"


def test_a_claim_for_all_values_is_no_equation_to_solve():
    general, bare = readings(r"«For all values¦The curves meet»: $$u^3 + 1 = 7 u - 5$$")
    assert (general[-1].verdict, bare[-1].verdict) == ("refuted", "unchecked")


def test_a_letter_is_held_to_a_special_function_that_the_words_name():
    named, bare = readings(r"With the «digamma function¦cost», $$\psi(t + 1) - \psi(t) = 2/t$$")
    assert (named[-1].verdict, bare[-1].verdict) == ("refuted", "unchecked")

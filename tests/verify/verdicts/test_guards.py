"""Links that are no identities and no mistakes either, each with the reason that spares it."""

import pytest
from bayesproof.verify import check_text

STATED = {
    "colon equals": (r"$r := u + v$", "a definition"),
    "def on the sign": (r"$u + v \overset{\text{def}}{=} u v$", "a definition"),
    "new symbol": (r"Here $r = u^2 + v$.", "a definition"),
    "new function": (r"Here $g(u) = u^2 + 1$.", "a definition"),
    "range": (r"Take $u > 3$.", "a condition"),
    "excluded value": (r"Take $u \ne 3$.", "a condition"),
    "law": (r"$Y \sim \mathrm{Poisson}(3)$", "declares a distribution"),
    "unknown law": (r"$Y \sim \mathrm{Wobble}(3)$", "declares a distribution"),
    "data": (r"We saw $y = (3, 1, 4)$.", "a list of values"),
    "update": (r"Each pass does $t = t + 1$.", "an update"),
    "repeated definition": ("Let $r = u + v$.\n\nRecall $r = u + v$.", "repeats a definition"),
    "premise": (r"We solve $u^2 + u = 6$.", "equation to solve"),
    "called wrong": (r"It is wrong that $(u + v)^2 = u^2 + v^2$.", "calls it wrong"),
}

UNCHECKED = {
    "unreadable": (r"$$\mystery{u} + 1 = u + 2$$", "cannot read"),
    "remainder": (r"$$e^t = 1 + t + O(t^2)$$", "remainder"),
    "differentials": (r"$$2u \, du = 3 \, dv$$", "differentials"),
    "unknown function": (r"$$g(u + v) + 1 = g(u) + g(v)$$", "not defined"),
    "name from elsewhere": (r"$$2 \hat{u} + v = \hat{u} + 3v$$", "defined elsewhere"),
    "other symbols": (r"$$u + v = r s$$", "different symbols"),
    "other section": (
        "# One\n\n$Y \\sim \\mathrm{Poisson}(3)$\n\n# Two\n\n$$E[Y] + 1 = 8$$",
        "another section",
    ),
    "cited fact": (r"$$u^2 + v \overset{(7)}{=} 5 u v^3$$", "cites a fact"),
    "earlier equation": (
        "We require $g(u) + u = v^2$.\n\nThen\n$$u^3 + v = 7 u v^2 - 3$$",
        "earlier equation",
    ),
    "case in words": (r"When the arms are balanced, $$u^2 + v^2 = 2 u v$$", "words describe"),
    "one unknown": (r"The curves meet: $$u^3 + 1 = 7 u - 5$$", "equation to solve"),
    "other family": (
        "Let $Y \\sim \\mathrm{Poisson}(m)$.\n\nThe exponential distribution has the density\n"
        "$$p(y) = m e^{-m y}$$",
        "another distribution",
    ),
    "nearly rounded": (r"$$\frac{5}{7} = 0.715$$", "not to the digits shown"),
    "approximation": (r"$$\ln(1 + t) \approx t$$", "accuracy is not stated"),
    "guessed range": (r"$$u^2 + u \le 2 u$$", "had to be guessed"),
    "constant dropped": (
        r"Ignoring constants, $$\ln(3 \theta^2) = 2 \ln \theta$$",
        "up to a constant",
    ),
    "caveat": (
        r"The data are centred, so $$\sum_{i=1}^n (x_i + 1)^2 = n + \sum_{i=1}^n x_i^2$$",
        "words before it",
    ),
    "independence unsaid": (r"$$E[XY] = E[X] E[Y]$$", "independent variables"),
    "conditional independence": (
        r"The errors are independent, so $$p(x, y \mid z) = p(x \mid z) p(y)$$",
        "conditional independence",
    ),
    "continuous variables": (r"$$2 P(X \le c) = P(X < c)$$", "continuous"),
    "flat prior": (r"With a flat prior, $$p(\theta \mid y) \propto p(y \mid \theta)$$", "flat"),
    "disjoint events": (
        r"The events are disjoint: $$2 P(A \cup B) = 2 P(A) + 2 P(B)$$",
        "disjoint",
    ),
    "sequence": (r"$$2 p(x_3 \mid x_2) = 2 p(x_2 \mid x_1)$$", "indexed variables"),
    "inequality in passing": (r"Note that $u + v \ge u - v$.", "no stated range"),
    "definition in words": (
        r"The variable $X$ has mean $m$. So $$E[X^3] + m = 5 m^2$$",
        "in words",
    ),
    "half a model": (r"Let $Y \sim t_5$. Then $$2 E[Y Z] = 5 E[Y] + E[Z]$$", "not declared"),
    "repeated result": ("Here $E[W] = u^2$.\n\nRecall $E[W] = u^2$.", "not checked"),
    "distant value": ("Take $u = 2$." + "\n\nText." * 5 + " So $$u^2 + v = 2u + v$$", "elsewhere"),
    "no variable": (r"$$2 + 3 \propto 7$$", "not named"),
    "cancellation": (r"$$1 - \Phi(20) = \Phi(-20)$$", "higher precision"),
    "optimum at an end": (r"$$\arg\max_{0 < t < 1} (a t) = a/2$$", "boundary"),
    "unknown law of a sum": (r"$$u + v \sim \mathrm{Wobble}(3)$$", "no distribution"),
    "two conventions": (
        r"Let $T \sim \mathrm{Exp}(2)$. Then $E[T] = 1/2$ and $\mathrm{Var}(T) = 4$.",
        "another parametrisation",
    ),
    "no common domain": (r"$$\ln(-1 - u^2) = \ln(-2 - u^2)$$", "no instance"),
}


def last_claim(note):
    claims = check_text(note).claims
    assert [claim.text for claim in claims if claim.verdict == "refuted"] == []
    return claims[-1]


@pytest.mark.parametrize("guard", STATED)
def test_a_link_that_asserts_nothing_is_stated(guard):
    note, reason = STATED[guard]
    claim = last_claim(note)
    assert claim.verdict == "stated", claim.reason
    assert reason in claim.reason


@pytest.mark.parametrize("guard", UNCHECKED)
def test_a_link_that_may_rest_on_something_unread_is_unchecked(guard):
    note, reason = UNCHECKED[guard]
    claim = last_claim(note)
    assert claim.verdict == "unchecked", claim.reason
    assert reason in claim.reason


@pytest.mark.parametrize(
    "note",
    [
        pytest.param(
            r"$$(u + 2)^2 - 4 = u^2 + 2u + 4 - 4 = u^2 + 2u = u (u + 2)$$", id="carried on"
        ),
        pytest.param(r"$$(u + 2)^2 - 4 = u^2 - 4u + 4 - 4 = u (u + 4)$$", id="put right again"),
        pytest.param(
            "Let $Y \\sim \\mathrm{Poisson}(m)$. Then $E[Y^2] = m^2 + 2m$.\n\n"
            "So $E[Y^2] - m^2 = 2m$.",
            id="used later",
        ),
        pytest.param(
            "Solve for $u$:\n\\begin{align}\n3u + v &= 7 \\\\\n3u &= 7 + v \\\\\n"
            "u &= \\frac{7 + v}{3}\n\\end{align}",
            id="solved on",
        ),
    ],
)
def test_one_mistake_gives_one_report(note):
    assert [claim.verdict for claim in check_text(note).claims].count("refuted") == 1


@pytest.mark.parametrize(
    "note",
    [
        r"$\frac{1}{3} = 0.\overline{3}$",
        r"$\binom{52}{5} = 2,598,960$",
        r"$\binom{52}{5} = 2.598.960$",
        r"$1,5 \cdot 0,2 = 0,3$",
        r"$1.5e-3 \times 2 = 3e-3$",
        r"The odds are $6:4 = 3:2$.",
        r"That is $9/50 = 18$%.",
        r"That is $9/50 = 18$ percent.",
        r"That is $4 \times 500 = 2$ thousand.",
        r"$\sin 30 = 0.5$",
    ],
)
def test_other_ways_to_write_numbers_raise_no_alarm(note):
    assert last_claim(note).verdict != "refuted"


def test_a_later_value_does_not_confirm_an_earlier_one():
    note = r"Let $P(A) = 0.3$, $P(B \mid A) = 0.5$ and $P(B) = 0.6$. Then $P(A \mid B) = 0.35$."
    assert not any(claim.verdict.holds for claim in check_text(note).claims)


def test_a_rule_for_continuous_variables_says_so():
    (condition,) = last_claim(r"$$P(X \ge 2) = 1 - P(X \le 2)$$").unstated
    assert "continuous" in condition


def test_a_constant_beside_a_variable_is_not_one_that_drifts():
    note = "设 $c$ 为常数，$X$ 为随机变量，则\n$$\\mathrm{Var}(cX)=c\\,\\mathrm{Var}(X).$$\n"
    assert check_text(note).claims[-1].verdict == "refuted"

"""Input that is too large or too strange ends as an unchecked claim, and spares the rest."""

import pytest
from bayesproof.verify import check_text

BEYOND = {
    "tower of powers": "9^{9^{9^{9}}} = 1 + 1",
    "huge factorial": "((10^{12})!)! = 1 + 1",
    "long sum": r"\sum_{j=1}^{10^{18}} \sin(j^2) = 1 + 1",
    "long product": r"\prod_{j=1}^{10^{18}} (2 + \sin(j^2)) = 1 + 1",
    "brackets": "(" * 50_000 + "x" + ")" * 50_000 + " = x + 1",
    "roots": r"\sqrt" * 3000 + " x = x + 1",
    "factorials": "x" + "!" * 3000 + " = x + 1",
    "five integrals": r"\int_0^1" * 5 + r"\sin(r s t u v) \,dr\,ds\,dt\,du\,dv = \frac{1}{2}",
    "huge identity": r"\det(2 I_{1000}) = 2^{1000}",
}

HUGE = {
    "factorial": r"(10^{12})! = 10^{12} \cdot (10^{12} - 1)!",
    "sum": r"\sum_{j=1}^{10^{18}} j = \frac{10^{18} (10^{18} + 1)}{2}",
    "binomial": r"\binom{10^{15}}{10^{14}} = \binom{10^{15}}{9 \cdot 10^{14}}",
    "incomplete beta": r"I_{1/2}(250000, 250000) = \frac{1}{2}",
    "trace": r"\operatorname{tr}(I_{1000}) = 1000",
    "minus signs": "-" * 3000 + "1 = 1",
    "an empty factor": r'fle"x < 1 \\ n & \dots+p_n}] \approx\text{if }  0\le x < 1 \\ n & '
    r"\dots+p_n}] \approx 1s}",
}


def verdicts_before_a_sound_line(formula):
    *claims, last = check_text(f"$${formula}$$\n\n$$2 + 3 = 5$$\n").claims
    assert last.line == 3
    assert last.verdict.holds
    assert all(claim.reason for claim in claims if claim.verdict == "unchecked")
    return [claim.verdict for claim in claims]


@pytest.mark.parametrize("name", BEYOND)
def test_what_is_past_a_limit_is_unchecked(name):
    assert verdicts_before_a_sound_line(BEYOND[name]) == ["unchecked"]


@pytest.mark.parametrize("name", HUGE)
def test_size_alone_refutes_nothing(name):
    assert "refuted" not in verdicts_before_a_sound_line(HUGE[name])

"""What a note declares, and how later claims are held to it. `«a¦b»` reads a, or b in the slip."""

import re

import pytest
from bayesproof.verify import check_text

SLIP = re.compile("«(.*?)¦(.*?)»")
SQUARE = r"Let $\sigma^2 \sim \mathrm{InvGamma}(3, 4)$. "
COIN = r"Let $q \sim \mathrm{Beta}(2, 2)$ and $Y \mid q \sim \mathrm{Binomial}(5, q)$. "
COUNTS = (
    r"<!-- bayesproof: assume m \sim \mathrm{Gamma}(2, 1) -->"
    r"<!-- bayesproof: assume x_i \mid m \sim \mathrm{Poisson}(m) -->"
    r"<!-- bayesproof: assume n := 3 --><!-- bayesproof: assume x := (2, 0, 4) -->"
    "\n\n"
)

NOTES = {
    "law of a square": SQUARE + r"Then $E[\sigma^2] = «2¦3»$.",
    "posterior of a square": SQUARE + r"With $y \mid \sigma^2 \sim N(0, \sigma^2)$, we get "
    r"$\sigma^2 \mid y \sim \mathrm{InvGamma}(«7/2¦4», 4 + y^2/2)$.",
    "observed value in a condition": COIN + r"Then $q \mid Y = 4 \sim \mathrm{Beta}(6, «3¦7»)$.",
    "marginal mean": COIN + r"Then $E[Y] = \frac{«5¦3»}{2}$.",
    "list of data": COUNTS + r"Then $E[m \mid x] = «2¦3»$.",
    "assumed law, printed": COUNTS + r"The prior is $m \sim \mathrm{Gamma}(«2¦3», 1)$.",
    "latest law": r"Let $Y \sim \mathrm{Poisson}(2)$. Let $Y \sim \mathrm{Poisson}(7)$. "
    r"Then $E[Y] = «7¦3»$.",
    "own function": r"Let $g(t) = t^2 + 1$. Then $g(t + 1) - g(t) = 2t «+¦-» 1$.",
    "own density": r"Let $X$ have the density $f(x) = 3x^2$ for $0 < x < 1$. "
    r"Then $$\int_0^1 x f(x) \,dx = \frac{3}{«4¦5»}$$",
    "own symbol": r"Put $r = u - v$. Then $$r^2 + 4uv = (u «+¦-» v)^2$$",
    "labelled equation": r"Define \begin{equation} r = u - v \label{eq:r} \end{equation} "
    r"Then $$r^2 \overset{\eqref{eq:r}}{=} u^2 «-¦+» 2uv + v^2$$",
    "stated range": r"For $u < 0$, $$\sqrt{4u^2} + u = «-¦3»u$$",
    "sized matrix": r"Let $A$ be a $d \times d$ matrix. Then $$\det(2A) = 2«^d¦» \det(A)$$",
    "solved rows": "Solve for $u$:\n\\begin{align}\n\\frac{a}{u} - \\frac{b}{u + 1} &= 0 \\\\\n"
    "a (u + 1) &= b u \\\\\n(b «-¦+» a) u &= a\n\\end{align}",
}


@pytest.mark.parametrize("kind", NOTES)
def test_the_last_link_holds_and_only_its_slip_is_refuted(kind):
    right, wrong = (check_text(SLIP.sub(choice, NOTES[kind])).claims for choice in (r"\1", r"\2"))
    assert right[-1].verdict.holds, right[-1].reason
    assert [claim for claim in right + wrong if claim.verdict == "refuted"] == [wrong[-1]]

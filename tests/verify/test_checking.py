"""Whole notes: markers, positions, fixes and fingerprints."""

import pytest
import sympy
from bayesproof.derive.errors import InputError
from bayesproof.verify import Options, check_formula, check_text

RIGHT = "$$(u + v)^2 = u^2 + 2uv + v^2$$\n"
WRONG = "$$(u + v)^2 = u^2 - 2uv + v^2$$\n"
MEAN = "$$E[Y] = 4$$\n"

SEEDS = r"""# Germination

A seed sprouts with probability $q$. We sow $m$ seeds, and $s$ of them sprout:
$$p(s \mid q) = \binom{m}{s} q^{s} (1 - q)^{m - s}$$
The prior is $q \sim \mathrm{Beta}(c, d)$, so
$$p(q \mid s) = \frac{q^{c + s - 1} (1 - q)^{d + m - s - 1}}{B(c + s, d + m - s)}
= %s$$

The MAP estimate maximises the posterior:
$$\hat{q}_{MAP} = \arg\max_q p(q \mid s)
= \arg\max_q %s$$

For a tray in which all four seeds sprout, the posterior peaks at
$$\arg\max_q q^{4} \cdot q^{3 - 1} (1 - q)^{6 - 1}
= %s$$
"""


def marker(words):
    return f"<!-- bayesproof: {words} -->\n"


def verdicts(text, suffix=".md", options=None):
    claims = check_text(text, suffix, options).claims
    return ["holds" if claim.verdict.holds else claim.verdict for claim in claims]


def test_three_mistakes_about_a_beta_posterior_are_found_and_corrected():
    note = SEEDS % ("B(c + s, d + m - s)", r"p(s \mid q)", r"\frac{2}{7}")
    refuted = [claim for claim in check_text(note).claims if claim.verdict == "refuted"]
    assert [claim.line for claim in refuted] == [7, 11, 15]
    density, estimate, peak = (claim.suggestion.replace(" ", "") for claim in refuted)
    assert "Beta" in density
    assert "p(q)" in estimate or r"p(q\mids)" in estimate
    assert peak == r"\frac{6}{11}"


def test_the_corrected_note_holds():
    note = SEEDS % (r"\mathrm{Beta}(q \mid c + s, d + m - s)", r"p(s \mid q) p(q)", r"\frac{6}{11}")
    claims = check_text(note).claims
    assert not any(claim.verdict == "refuted" for claim in claims)
    assert {7, 11, 15} <= {claim.line for claim in claims if claim.verdict.holds}


def test_ignore_spares_only_the_next_formula():
    assert verdicts(marker("ignore") + WRONG + "\n" + WRONG) == ["stated", "refuted"]


def test_a_marker_may_be_a_latex_comment():
    assert verdicts("% bayesproof: ignore\n" + WRONG, ".tex") == ["stated"]


def test_expect_false_turns_the_verdict_round():
    assert verdicts(marker("expect-false") + WRONG) == ["holds"]
    assert verdicts(marker("expect-false") + RIGHT) == ["refuted"]


def test_expect_false_needs_only_one_false_link():
    assert verdicts(marker("expect-false") + "$$2 + 2 = 4 = 5$$") == ["holds", "holds"]


@pytest.mark.parametrize(("rate", "expected"), [(4, "holds"), (5, "refuted")])
def test_assume_declares_what_the_prose_does_not(rate, expected):
    law = rf"Y \sim \mathrm{{Poisson}}({rate})"
    assert verdicts(marker(f"assume {law}") + MEAN) == [expected]
    assert verdicts(MEAN, options=Options(assume=(law,))) == [expected]


@pytest.mark.parametrize("end", ["\n# Next\n\n", marker("reset")], ids=["section", "reset"])
def test_an_assumption_ends(end):
    start = "# First\n\n" + marker(r"assume Y \sim \mathrm{Poisson}(5)") + MEAN
    first, second = verdicts(start + end + MEAN)
    assert first == "refuted"
    assert second in ("unchecked", "stated")


@pytest.mark.parametrize("kind", ["ignore", "expect-false"])
def test_an_unused_marker_is_reported(kind):
    (warning,) = check_text(RIGHT + "\n" + marker(kind)).warnings
    assert (warning.line, "unused" in warning.message, kind in warning.message) == (3, True, True)
    assert check_text(marker(kind) + WRONG).warnings == ()


@pytest.mark.parametrize(("convention", "expected"), [("scale", "holds"), ("rate", "refuted")])
def test_a_convention_can_be_set(convention, expected):
    note = r"Let $T \sim \mathrm{Gamma}(3, 2)$. Then $E[T] = 6$."
    assert verdicts(note, options=Options(conventions=(("Gamma", convention),)))[-1] == expected


@pytest.mark.parametrize(
    "note",
    [
        "Some text, then $1 + 1 = 2$ and $2 < 3$.",
        "# Title\r\n\r\n因此 $1 + 1 = 2$，且\r\n$$\r\n  3 + 1\r\n    < 5\r\n$$\r\n",
        "$\\newcommand{\\two}{1 + 1}$\n\n> - so $\\two = 2$ and $\\two < 3$\n",
    ],
)
def test_a_claim_is_placed_at_its_sign(note):
    claims, lines = check_text(note).claims, note.splitlines()
    assert [lines[claim.line - 1][claim.column - 1] for claim in claims] == ["=", "<"]
    assert [claim.text[claim.sign] for claim in claims] == ["=", "<"]


def test_the_links_of_a_chain_share_its_number():
    checked = check_text("$1 + 2 = 3 = 6/2$, $u$ and $2 + 2 = 4$")
    first, second, third = (claim.chain for claim in checked.claims)
    assert first == second != third
    assert checked.formulas == 3


@pytest.mark.parametrize(
    "note",
    [
        WRONG,
        "因此\n$$\\frac{1}{2} + \\frac{1}{3}\n  = \\frac{2}{5}.$$\n",
        r"So $$\sum_{j=0}^{n} 2^j = 2^n - 1$$ in all.",
        r"Let $Y \sim \mathrm{Binomial}(n, p)$. Then $\mathrm{Var}(Y) = n p \left(1 + p\right)$.",
        r"Then $\frac{5}{7} = 0.741$.",
    ],
)
def test_a_fix_makes_the_link_hold(note):
    claim = check_text(note).claims[-1]
    assert claim.verdict == "refuted"
    mended = note[: claim.fix.start] + claim.fix.replacement + note[claim.fix.end :]
    assert verdicts(mended)[-1] == "holds"


def test_a_fingerprint_ignores_place_and_typography_but_not_content():
    def fingerprint(note):
        return check_text(note).claims[-1].fingerprint

    plain = fingerprint(r"$\frac{1}{2}(u+v)^2=u^2$")
    assert plain == fingerprint("Text.\n\n$$\\dfrac12 \\, \\left( u + v \\right)^{2}\n = u^{2}.$$")
    assert plain != fingerprint(r"$\frac{1}{2}(u+v)^2=v^2$")


def test_curves_follow_both_sides():
    (claim,) = check_formula("(t + 1)^2 = t^2 + 1", options=Options(curves=True))
    curves = claim.counterexample.curves
    assert curves.left == pytest.approx([(t + 1) ** 2 for t in curves.x], rel=1e-3)
    assert curves.right == pytest.approx([t**2 + 1 for t in curves.x], rel=1e-3)
    assert len(set(curves.x)) > 10


def test_a_lone_formula_is_never_a_definition():
    assert verdicts("$r = u + 1$") == ["stated"]
    assert [claim.verdict for claim in check_formula("r = u + 1")] == ["refuted"]


def test_a_sympy_relation_is_checked():
    t = sympy.Symbol("t")
    assert check_formula(sympy.Eq(sympy.gamma(t + 1), t * sympy.gamma(t)))[0].verdict.holds
    assert check_formula(sympy.Eq(sympy.gamma(t + 1), sympy.gamma(t)))[0].verdict == "refuted"


def test_a_result_does_not_depend_on_what_was_checked_before():
    first = check_text(WRONG)
    check_text("Let $u = 0$. " + RIGHT, options=Options(digits=60))
    assert check_text(WRONG) == first


@pytest.mark.parametrize("digits", [0, 10**6])
def test_digits_are_bounded(digits):
    with pytest.raises(InputError, match="digits"):
        check_formula("1 = 1", digits=digits)

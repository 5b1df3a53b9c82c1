"""Claims about models that are declared in words, or over vectors of shares."""

import pytest
from bayesproof.verify import check_formula, check_text
from scipy import stats

PAIRS = {
    "family and parameters in words": (
        r"Suppose $W$ is normally distributed with mean $m$ and standard deviation $s$. "
        r"Then $E[W^2] = m^2 + RESULT$.",
        "s^2",
        "s",
    ),
    "parameters named out of order": (
        r"Suppose $W$ is Gamma with rate $c$ and shape $r$. Then $E[W] = RESULT$.",
        r"\frac{r}{c}",
        r"\frac{c}{r}",
    ),
    "estimator of a sample in words": (
        r"The waits $T_1, \dots, T_n$ are iid exponential with rate $\nu$. "
        r"The MLE is $\hat\nu = RESULT$.",
        r"\frac{n}{\sum_{i=1}^n T_i}",
        r"\frac{\sum_{i=1}^n T_i}{n}",
    ),
    "share of a Dirichlet": (
        r"Take $\phi \sim \mathrm{Dir}(\eta)$ and $s = \sum_{k=1}^K \eta_k$. "
        r"Then $E[\phi_k] = RESULT$.",
        r"\eta_k / s",
        r"(\eta_k + 1) / s",
    ),
    "slash inside a sum": (r"$$\sum_{j=1}^{4} 1/j = RESULT$$", "25/12", "25/13"),
    "term beyond the usual digits": (r"$$10^{70} + 2 = 10^{70} + RESULT$$", "1 + 1", "3"),
}


@pytest.mark.parametrize(("note", "right", "wrong"), PAIRS.values(), ids=PAIRS)
def test_the_right_result_holds_and_the_wrong_one_is_refuted(note, right, wrong):
    assert check_text(note.replace("RESULT", right)).claims[-1].verdict.holds
    assert check_text(note.replace("RESULT", wrong)).claims[-1].verdict == "refuted"


def test_a_total_beside_group_sizes_is_not_taken_for_a_free_number():
    note = r"$$\frac{1}{m} \sum_{i=1}^{g} m_i u + u^2 = u + u^2$$ where $\sum_{j=1}^{m_i} 1 = m_i$."
    assert check_text(note).claims[0].verdict == "unchecked"


def test_an_integrand_with_a_gap_confirms_nothing():
    formula = r"\int_0^3 t^{u-1} (1-t)^{v-1} \, dt = B(u, v)"
    assert not check_formula(formula, assume=["u > 0", "v > 0"])[0].verdict.holds


def test_the_incomplete_beta_function_with_large_shapes():
    share = stats.beta(3000, 2000).cdf(0.59)
    assert check_formula(rf"I_{{0.59}}(3000, 2000) \approx {share:.6f}")[0].verdict.holds
    assert check_formula(rf"I_{{0.59}}(3000, 2000) \approx {2 * share:.6f}")[0].verdict == "refuted"


def test_a_fault_in_one_link_leaves_the_others_checked(monkeypatch):
    def broken(left, right):
        if left.free:
            raise KeyError
        return False

    monkeypatch.setattr("bayesproof.verify.verdicts.proof.is_identity", broken)
    claims = check_text("$$u + u = 2u$$\n\n$$2 + 2 = 5$$").claims
    assert [claim.verdict for claim in claims] == ["unchecked", "refuted"]
    assert "a fault in bayesproof" in claims[0].reason

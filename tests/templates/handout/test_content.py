"""What handouts say, against values worked out here, and that no result escapes the check."""

import re
from dataclasses import replace

import pytest
from bayesproof.templates import build_handout, read_spec
from bayesproof.templates.handout.document import Context, Document, Math, Paragraph, Passage
from bayesproof.templates.handout.proofread import proofread
from bayesproof.verify import Verdict, check_text
from scipy import stats

HEADS = """\
data = { n = 3, k = 3 }
priors = ["Beta(1, 1)", "Beta(5, 5)", "Beta(5, 1)"]
"""


def passes(text, suffix=".tex"):
    verdicts = {claim.verdict for claim in check_text(text, suffix).claims}
    return bool(verdicts) and not verdicts & {Verdict.REFUTED, Verdict.UNCHECKED}


def test_the_table_of_three_heads_is_right_and_fails_when_altered(spec):
    handout = build_handout(spec(HEADS + 'sections = ["compare"]'))
    tex = handout.texts["coin.tex"]
    assert passes(tex)
    assert passes(handout.texts["coin.md"], ".md")
    preamble, flat, fair, loaded = re.split(r"% bayesproof: reset(?=\n.*assume \\theta \\sim)", tex)
    assert r"\frac{4}{5} = 0.8$" in flat
    assert r"\frac{8}{9} \approx 0.889$" in loaded
    for right, wrong in [
        (r"\frac{7}{11} \approx 0.636", r"\frac{1}{2} = 0.5"),
        (r"\frac{8}{13}", r"\frac{8}{14}"),
        ("0.615", "0.616"),
        ("} 1$", "} 0$"),
        ("Beta}(8, 5)$", "Beta}(8, 6)$"),
        ("Beta}(5, 5)$", "Beta}(5, 4)$"),
    ]:
        assert right in fair
        assert not passes(f"{preamble}% bayesproof: reset{fair.replace(right, wrong)}"), wrong


def test_a_theorem_and_each_line_of_its_proof_fail_when_altered(spec):
    tex = build_handout(spec('sections = ["posterior"]')).texts["coin.tex"]
    preamble, *parts = tex.split("% bayesproof: reset")
    altered = [
        part.replace(line, line.replace("a + k", "a + k + 1", 1))
        for part in parts
        for line in part.split("\n")
        if "&" in line and "a + k" in line
    ]
    assert len(altered) >= 3
    assert not any(passes(f"{preamble}% bayesproof: reset{part}") for part in altered)


def test_the_interval_is_scipys(spec):
    tex = build_handout(spec(HEADS + 'level = 0.9\nsections = ["interval"]')).texts["coin.tex"]
    (ends,) = re.findall(r"\\Pr\((\S+) \\le \\theta \\le (\S+) ", tex)
    assert list(map(float, ends)) == pytest.approx(stats.beta(8, 5).interval(0.9), abs=1e-3)


def test_a_mistake_that_is_true_fails_the_check(spec):
    tex = build_handout(spec(HEADS + 'sections = ["mistakes"]')).texts["coin.tex"]
    assert tex.count("% bayesproof: expect-false") == 3
    assert r"\frac{1}{630}" in tex
    preamble, *parts = tex.split("% bayesproof: reset")
    (box,) = (part for part in parts if r"p(\theta) = \mathrm{B}(5, 5)" in part)
    assert passes(f"{preamble}% bayesproof: reset{box}")
    mended = box.replace(r"= \mathrm{B}(5, 5)", r"= 630 \theta^4 (1 - \theta)^4")
    assert not passes(f"{preamble}% bayesproof: reset{mended}")


def test_a_result_that_is_only_taken_as_given_is_left_out(spec):
    def passage(*assumed):
        formula = Paragraph((Math("z = 7", result=True),))
        return Passage("example", (), (Context((), assumed), formula))

    draft = Document("", "", "", (passage(), passage("z := 3 + 4")))
    checked = proofread(draft, read_spec(spec()))
    assert checked.document.parts == (replace(draft.parts[1], fuller=True),)
    assert "takes this result as given" in checked.warnings[0].message


def test_a_model_with_no_closed_form_and_data_from_a_spreadsheet(spec, tmp_path):
    (tmp_path / "data.csv").write_bytes(b"\xef\xbb\xbfx;note\r\n2.2;a\r\n1.4;b\r\n")
    head = 'handout = 1\ntitle = "t"\nmodel = ["mu ~ Cauchy(0, 1)", "x[i] ~ Normal(mu, sd=1)"]\n'
    handout = build_handout(spec('data = "data.csv"\nsections = ["example"]', head))
    assert not (handout.failures or handout.warnings)
    likelihood = stats.norm(1.8, 0.5**0.5).pdf
    mean = stats.cauchy.expect(lambda m: m * likelihood(m)) / stats.cauchy.expect(likelihood)
    assert rf"\operatorname{{E}}[\mu \mid x] &\approx {mean:.2f}" in handout.texts["coin.tex"]


def test_thirty_distinct_variants_with_their_answers_apart(spec):
    handout = build_handout(spec("[exercises]\nvariants = 30\nquestions = ['posterior']"))
    assert not handout.failures
    sheet, solutions = handout.texts["coin.tex"], handout.texts["coin-solutions.tex"]
    setting = r"prior .*?Beta\}\((\d+), (\d+)\).*?Binomial\}\((\d+),.*?k = (\d+)"
    drawn = [tuple(map(int, numbers)) for numbers in re.findall(setting, sheet)]
    assert len(set(drawn)) == 30
    assert re.findall(setting, solutions) == re.findall(setting, sheet)
    answers = re.findall(r"= \\mathrm\{Beta\}\((\d+), (\d+)\)", solutions)
    assert answers == [(str(a + k), str(b + n - k)) for a, b, n, k in drawn]
    assert r"\theta \mid k" not in sheet


def test_the_seed_decides_the_numbers(spec):
    first, again, other = (
        build_handout(spec(f"[exercises]\nseed = {seed}\nquestions = ['mle']")).texts
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_handout_shows_in_a_notebook(spec):
    shown = build_handout(spec('sections = ["model"]'))._repr_html_()
    assert shown.startswith("<iframe srcdoc=")
    assert "&lt;math" in shown


def test_the_further_theorems_state_their_own_results(spec):
    sections = '["prior-predictive", "sequential", "expectation", "bayes-factor", "fisher"]'
    more = f'priors = ["Beta(2, 2)", "Beta(1, 1)"]\nfunction = "theta^2"\nsections = {sections}'
    handout = build_handout(spec(more))
    assert not (handout.failures or handout.warnings)
    theorems = dict(
        re.findall(r"(?s)theorem\}\[\{(.*?)\}\](.*?)\\end\{theorem", handout.texts["coin.tex"])
    )
    assert r"\mathrm{BF} &=" in theorems["Bayes factor"]
    assert r"\mathcal{I}(\theta) &=" in theorems["Fisher information"]


def test_a_density_with_no_name_is_printed_with_its_range(spec):
    head = 'handout = 1\ntitle = "t"\nmodel = ["p ~ Beta(2, 2) T[0.5, 1]", "k ~ Binomial(10, p)"]\n'
    handout = build_handout(spec('data = { k = 3 }\nsections = ["example"]', head))
    assert not (handout.failures or handout.warnings)
    assert r"for $\frac{1}{2} < p < 1$" in handout.texts["coin.tex"]
    mean = stats.beta(5, 9).expect(lb=0.5, conditional=True)
    assert rf"\approx {mean:.3f}" in handout.texts["coin.tex"]

"""What the lecturer brings: titles, paragraphs, a preamble and layouts."""

import html
import subprocess

import pytest
from bayesproof.derive.errors import InputError
from bayesproof.templates import build_handout, check_spec, write_handout
from bayesproof.templates.handout.files import refuse_to_overwrite
from bayesproof.verify import Verdict
from markdown_it import MarkdownIt

AWKWARD = r"50% & a_b \input{x} <script>alert(1)</script> #1 $x^2$ --a ~ [θ] 軛佈"


def paragraph(text, more=""):
    return f"{more}\nsections = ['mine']\n[paragraphs]\nmine = '''\n{text}\n'''"


def titled(spec):
    head = f"handout = 1\ntitle = '{AWKWARD}'\nmodel = 'p ~ Beta(a, b)'\nsections = ['model']"
    return spec(head=head)


def test_a_title_stays_text_in_html_and_markdown(spec):
    texts = build_handout(titled(spec)).texts
    assert "<script" not in texts["coin.html"]
    assert f"<h1>{AWKWARD}</h1>" in html.unescape(texts["coin.html"])
    title = texts["coin.md"].split("\n")[1].removeprefix('title: "')[:-1].replace("\\\\", "\\")
    assert MarkdownIt().renderInline(title) == html.escape(AWKWARD)


def test_a_title_prints_as_typed_in_the_pdf(spec, tmp_path, tex):
    written = write_handout(titled(spec), tmp_path / "out")
    assert not written.warnings
    read = subprocess.run(["pdftotext", written.paths[-1], "-"], capture_output=True, check=True)
    assert not read.stderr
    assert "".join(AWKWARD.split()) in "".join(read.stdout.decode().split())
    refuse_to_overwrite(written.paths, force=False)


def test_her_formulas_are_checked_against_the_model_and_placed_in_the_spec(spec):
    path = spec(paragraph("Plainly\n" + r"so $\operatorname{E}[\theta] = \frac{b}{a + b}$."))
    (claim,) = check_spec(path).claims
    assert (claim.verdict, claim.path, claim.line) == (Verdict.REFUTED, str(path), 9)
    assert path.read_text().split("\n")[8][claim.column - 1] == "="


@pytest.mark.parametrize(
    ("text", "fails"),
    [
        (r"So \(2^3 = 8\) and \[ θ × 2 = 2θ \]", False),
        ("\\begin{align*}\n(a+1)^2 &= a^2+2a+1 \\\\ &= a^2+2a+2\n\\end{align*}", True),
        ("<!-- bayesproof: expect-false -->\n$2^3 = 6$", False),
        ("% bayesproof: expect-false\n$2^3 = 8$", True),
        ("| x |\n|--|\n| $2^3 = 6$ |", True),
        ("- **so $2^3 = 6$**", True),
        ("It costs $5 or $6, and `$1 = 2$` is code.", False),
    ],
)
def test_every_way_of_writing_a_formula_is_checked(spec, text, fails):
    assert bool(build_handout(spec(paragraph(text))).failures) == fails


@pytest.mark.parametrize(
    "formula",
    [
        r"\input{x}",
        r"\text{\input{x}}",
        r"\begin{input}{x}\end{input}",
        "^^5cinput x",
        r"\href{a}{b}",
    ],
)
def test_a_formula_holds_notation_only(spec, formula):
    with pytest.raises(InputError, match=r"coin\.toml:7: "):
        build_handout(spec(paragraph(f"${formula}$")))


def test_markup_in_a_paragraph_stays_text(spec):
    texts = build_handout(spec(paragraph(r"<script>x</script> \input{y} 5% *z*"))).texts
    assert r"&lt;script&gt;x&lt;/script&gt; \input{y} 5% <em>z</em>" in texts["coin.html"]
    assert r"\textbackslash{}input\{y\} 5\% \emph{z}" in texts["coin.tex"]


def test_her_preamble_is_inlined_and_its_macros_work_in_every_format(spec, tmp_path):
    (tmp_path / "mine.tex").write_text(r"\newcommand{\half}{\frac{1}{2}}")
    handout = build_handout(spec(paragraph(r"$\half + \half = 1$", "preamble = 'mine.tex'")))
    assert [claim.verdict.holds for claim in handout.claims] == [True]
    assert r"\newcommand{\half}" in handout.texts["coin.tex"]
    assert "<mfrac>" in handout.texts["coin.html"]


@pytest.fixture
def layout(spec, tmp_path):
    def build(blocks, name="article.tex.j2"):
        (tmp_path / "layouts").mkdir()
        (tmp_path / "layouts" / name).write_text(
            '{% extends "bayesproof/article.tex.j2" %}\n' + blocks
        )
        return build_handout(spec("sections = ['model']\ntemplates = 'layouts'"))

    return build


def test_a_block_can_be_overridden_and_what_it_adds_is_checked(layout):
    handout = layout("{% block paragraph %}{{ super() }} So $2^3 = 6$.{% endblock %}")
    assert "We observe $k$" in handout.texts["coin.tex"]
    assert {claim.text for claim in handout.failures} == {"2^3 = 6"}


@pytest.mark.parametrize(
    ("blocks", "name", "message"),
    [
        ("{% block title %}{{ nothing }}{% endblock %}", "article.tex.j2", r"j2:2: 'nothing'"),
        ("{% block title %}", "article.tex.j2", r"j2:2: Unexpected end"),
        ("", "artikel.tex.j2", "did you mean 'article.tex.j2'"),
    ],
)
def test_a_broken_layout_is_named(layout, blocks, name, message):
    with pytest.raises(InputError, match=message):
        layout(blocks, name)

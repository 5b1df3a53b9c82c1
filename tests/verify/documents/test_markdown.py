import json

import pytest
from bayesproof.derive.errors import InputError
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "text",
    [
        "$a=b$",
        "$ a = b $",
        "$a=\nb$",
        "$$\na\n=\nb\n$$",
        "$$\na\n\n    =b\n$$",
        r"\(a=b\)",
        r"\\[a=b\\]",
        "$`a=b`$",
        "{math}`a=b`",
        "```math\na=b\n```",
        "```{math}\n:nowrap:\n\na=b\n```",
        ":::{math}\na=b\n:::",
        "\\begin{equation}\na=b\n\\end{equation}",
        r"$\begin{align*}a=b\end{align*}$",
        "> $$\n> a\n> =b\n> $$",
        "> ```math\n> a=b\n> ```",
        "1. item\n\n    $$a=b$$",
        "!!! note\n\n    $$a=b$$",
        "```{example, name='x'}\n$a=b$\n```",
        "````{note}\n```python\n'$1=2$'\n```\n$a=b$\n````",
        "| x |\n|--|\n| $a=b$ |",
        "<div>\n$a=b$\n</div>",
        "[see $a=b$](a_(b).html?$x$)",
    ],
)
def test_every_way_to_write_a_formula(read, text):
    seen = read(f"Before.\n\n{text}\n\nAfter.")
    assert (seen.formulas, seen.warnings) == (["a=b"], [])
    [(line, column, _)] = seen.places("=")
    assert seen.document.text.split("\n")[line - 1][column - 1] == "="


def test_a_formula_runs_through_what_looks_like_blocks(read):
    assert read("$$\na\n+ b\n- c\n> d\n$$").formulas == ["a+b-c>d"]


@pytest.mark.parametrize(
    "hidden",
    [
        "`$1=2$`",
        "``a ` $1=2$``",
        "\n\n```{r}\nd$x = d$y\n```\n\n",
        "\n\n~~~\n$$1=2$$\n~~~\n\n",
        "\n\n    $1=2$\n\n",
        "<!-- $1=2$\n\n- $$2=3$$ -->",
        "\n\n:::{code-cell}\n'$1=2$'\n:::\n\n",
        "<code>$1=2$</code>",
        "~~$1=2$~~",
        r"\$1 = \$2",
        "It costs $5, so two cost 2 x $5 = $10.",
        "from $5-$10 or US$3/US$4",
        "pay 5$ and get 6$ back",
        "set $HOME = $PATH",
        "pay $5 with chance",
        "pay $5 (at",
        "`d$x` or",
    ],
)
def test_code_comments_and_money_are_skipped(read, hidden):
    assert read(f"$a$ {hidden} $b$").formulas == ["a", "b"]


@pytest.mark.parametrize("text", ["票价$5，概率为$p$", "pay $5 ($p$ of the time)"])
def test_money_just_before_a_formula(read, text):
    assert read(text).formulas == ["p"]


@pytest.mark.parametrize(
    "inside",
    [
        "2+2=4",
        "1 = P(at least one) + P(none)",
        "2 + 2 = 4 ",
        r"5\%",
        "x\\\\",
        r"\text{if $x$}",
        "1",
    ],
)
def test_formulas_that_resemble_money(read, inside):
    assert read(f"So ${inside}$, and $y$.").formulas == [inside.replace(" ", ""), "y"]


def test_indentation_is_not_code_in_plain_text(read):
    assert read("So\n\n    $a=b$\n% $1=2$", ".txt").formulas == ["a=b"]


def test_a_stray_display_sign_costs_no_later_formula(read):
    seen = read("A $$ sign.\n\nAnd then we have $$a=b$$")
    assert (seen.formulas, seen.warnings) == (["a=b"], [(1, "this formula has no closing $$")])


@pytest.mark.parametrize("code", ["`r out$ci[1]`", "`{python} x`", "{eval}`x`"])
def test_inline_code_in_a_formula_is_unknown(read, code):
    assert read(f"$a + {code} = 2$ $$b={code}$$").formulas == ["a+?=2", "b=?"]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("\\begin{equation}a (\\#eq:x)\\end{equation}\n\\@ref(eq:x)", "eq:x"),
        ("$$a$$ {#eq-x}\n@eq-x", "eq-x"),
        ("$$a$$ (x)\n{eq}`x`", "x"),
        ("```{math}\n:label: x\na\n```\n [](#x)", "x"),
    ],
)
def test_labels_and_references_are_spelt_as_latex(read, text, label):
    assert read(text).outline == rf"[a\label{{{label}}}] \eqref{{{label}}}¶"


@pytest.mark.parametrize(
    ("text", "outline"),
    [
        ("a **bold** _word_, x_i and [a link](/to)", "a bold word, x_i and a link¶"),
        ("## Case $n=1$ {#id}\nx", "<2 Case>[n=1]x¶"),
        ("Title\n===\nx", "<1 Title>x¶"),
        ("---\ntitle: 'Odds'\nnote: $1=2$\n---\nx", "<1 Odds>x¶"),
        ("a\nb\n\n- c\n- d\n\n> e\n> f", "a b¶c¶d¶e f¶"),
        ("|a|b|\n|-|-|\n|$|x|$|d|", "¶a¶b¶[|x|]¶d¶"),
        ("```{theorem}\na\n```\nb", "¶Theorem. a¶b¶"),
        ("::: {#exm-one}\na\n:::\nb", "¶Example. a¶b¶"),
        ("<!-- bayesproof: assume a > 1 -->x", "<assume a>1>x¶"),
        ("$$a\n% bayesproof: expect-false\n=b$$", "<expect-false >[a=b]¶"),
        ("$$a <!-- bayesproof: ignore --> =b$$", "<ignore >[a=b]¶"),
    ],
)
def test_prose_keeps_its_words_and_structure(read, text, outline):
    assert read(text).outline == outline


@pytest.mark.parametrize(
    "header",
    [
        "header-includes:\n  - \\usepackage{bm}\n  - \\newcommand{\\h}[1]{#1/2}",
        "format:\n  html:\n    include-in-header:\n      text: |\n        \\def\\h#1{#1/2}",
        'header-includes: "\\\\def\\\\h#1{#1/2}"',
        "math:\n  '\\h': '#1/2'",
        "mathjax:\n  macros:\n    h: ['#1/2', 1]",
    ],
)
def test_macros_in_a_header(read, header):
    assert read(f"---\n{header}\n---\n$\\h x$").formulas == ["x/2"]


def test_a_broken_header_is_reported(read):
    seen = read("---\na: [\\def\n---\n$x$")
    assert seen.formulas == ["x"]
    assert "not valid" in seen.warnings[0][1]


def test_a_notebook_counts_within_cells(read):
    cells = [
        {"cell_type": "markdown", "source": ["$\\def\\h{2}$ and a stray\n", "```"]},
        {"cell_type": "code", "source": "'$1=2$'", "outputs": []},
        {"cell_type": "markdown", "source": "So\n $\\h=2$"},
    ]
    seen = read(json.dumps({"cells": cells}), ".ipynb")
    assert (seen.formulas, seen.places("=")) == (["2=2"], [(2, 5, 3)])


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"cells": [1]}',
        '{"cells": [{"cell_type": "markdown", "source": [1]}]}',
        "[" * 9999,
    ],
)
def test_a_broken_notebook_is_refused(read, text):
    with pytest.raises(InputError, match="<text>"):
        read(text, ".ipynb")


PIECES = [
    *"$ $$ { } [ ] \\[ \\] \\\\ % ` ``` # > - | = x 1 θ √ ² <!-- --> --- : \\a #1".split(),
    *r"\def\a \newcommand \let \begin{align} \end{align} \section \only<2> \frac".split(),
    *(" ", "    ", "\n", "\n\n", "% bayesproof: assume "),
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from([".md", ".tex"])
)
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(read, text, suffix):
    clean, saved = read(text, suffix), read("\ufeff" + text.replace("\n", "\r\n"), suffix)
    assert (saved.formulas, saved.places("=")) == (clean.formulas, clean.places("="))

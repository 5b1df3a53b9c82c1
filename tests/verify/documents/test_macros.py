import pytest
from bayesproof.derive.errors import InputError


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize(
    ("definitions", "use", "expanded"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{a+b}\sq c", "(a+b)^2(c)^2"),
        (r"\newcommand*\p[2][n]{#2_#1}", r"\p{x}+\p[k]{y}", "x_n+y_k"),
        (r"\newcommand\a{1}\renewcommand\a{2}\providecommand\a{3}", r"\a", "2"),
        (r"\def\r#1#2{#2/#1}", r"\r ab", "b/a"),
        (r"\def\r(#1,#2){#2/#1}", r"\r(a+1,{b,c})", "{b,c}/a+1"),
        (r"\DeclareMathOperator*{\top}{arg\,max}", r"\top", r"\operatorname*{arg\,max}"),
        (r"\DeclarePairedDelimiter\abs||", r"\abs*{x}\abs[\big]y", r"\left|x\right|\left|y\right|"),
        (r"\DeclarePairedDelimiterX\in[2](){#2,#1}", r"\in ab", r"\left(b,a\right)"),
        (r"\def\a{1}\let\b\a\def\a{2}", r"\a+\b", "2+1"),
        (r"\let\old=\ln\renewcommand\ln{\old^2}", r"\ln x", r"\ln^2x"),
        (r"\newcommand\t{\ensuremath{\theta}\xspace}", r"\t^2", r"\theta^2"),
        (r"\def\t{\ifmmode x\else$x$\fi}", r"\t+1", "x+1"),
        (r"\def\make#1#2{\def#1##1{#2##1}}\make\twice2", r"\twice x", "2x"),
        (r"\NewDocumentCommand\E{o m}{E\IfValueT{#1}{_#1}(#2)}", r"\E x\E[p]y", "E(x)E_p(y)"),
        (
            r"\def\n{n+1}",
            r"\frac\n\n+\frac{a}\n\sqrt\n",
            r"\frac{n+1}{n+1}+\frac{a}{n+1}\sqrt{n+1}",
        ),
        (r"\def\g{\@ifstar{a}{b}}\def\h{\@ifnextchar[cd}", r"\g*\g\h[\h", "abc[d"),
        (r"\def\E#1{E\ifx\relax#1\relax\else_#1\fi}", r"\E{}\E\mu", r"EE_\mu"),
        (r"\ifx\a\undefined\def\a{1}\else\def\a{2}\fi", r"\a", "1"),
        (
            r"\def\each#1{\ifx\each#1\else\one#1\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal#1}}\each AB\each",
            r"\cA+\cB",
            r"\mathcalA+\mathcalB",
        ),
        (r"\def\n{n+1}", r"\frac{\n}{2}\n", r"\frac{n+1}{2}n+1"),
        ("\\newcommand{\\a}{%\n  x % y\n}", r"\a", "x"),
    ],
)
def test_definitions_expand_as_in_tex(read, suffix, definitions, use, expanded):
    seen = read(f"{definitions}\n\n${use}$", suffix)
    assert (seen.formulas, seen.warnings) == ([expanded], [])


@pytest.mark.parametrize("suffix", [".tex", ".Rmd"])
@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} so \be a=b \ee holds",
        r"\newcommand\eq[1]{\[#1\]} so \eq{a=b} holds",
        r"\newenvironment{eq}{\begin{align*}}{\end{align*}} so \begin{eq}a=b\end{eq} holds",
        r"\NewEnviron{eq}{\[\BODY\]} so \begin{eq}a=b\end{eq} holds",
        r"\def\bal#1\eal{\begin{align}#1\end{align}} so \bal a=b\eal holds",
        r"\newcommand\law{\ensuremath{a=b}} so \law holds",
    ],
)
def test_macros_open_and_close_formulas(read, suffix, text):
    assert read(text, suffix).outline.rstrip("¶") == "so [a=b] holds"


def test_a_formula_in_markdown_defines_macros_for_later_ones(read):
    assert read(r"$$\newcommand{\h}{\frac12}$$ and $\h$").formulas == [r"\frac12"]


def test_a_redefinition_ends_with_its_environment(read):
    text = r"\def\n{1}\begin{frame}\def\n{2}\def\n{3}$\n$\end{frame}$\n$"
    assert read(text, ".tex").formulas == ["3", "1"]


def test_given_macros_yield_to_the_document(read):
    seen = read(r"$\a$ \def\a{2} $\a$", macros=r"\def\a{1}")
    assert seen.formulas == ["1", "2"]


def test_a_body_is_at_its_call_and_an_argument_at_its_own_place(read):
    text = "\\newcommand\\same[2]{#1=#2}\n$\\same{a}{b=c}$"
    seen = read(text, ".tex")
    signs = [text[t.start : t.end] for t in seen.math[0].tokens if t.text == "="]
    assert signs == [r"\same{a}{b=c}", "="]
    assert seen.places("=") == [(2, 2, None), (2, 12, None)]


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize(
    "definition",
    [r"\def\a{\a}", r"\def\a{x=\a\a}", r"\def\a{\b x}\def\b#1{\b{#1#1}}", r"\def\a{\sqrt\a}"],
)
def test_a_macro_without_end_is_unknown(read, suffix, definition):
    seen = read(f"{definition}\n$1 + \\a = 2$ and $3=3$", suffix)
    assert seen.formulas == ["1+?=2", "3=3"]
    assert seen.warnings == [(2, r"\a expands without end")]


def test_a_macro_without_end_in_prose_costs_no_formula(read):
    assert read(r"\def\a{\a} \a $1=1$", ".tex").formulas == ["1=1"]


def test_a_file_of_endless_macros_is_refused(read):
    with pytest.raises(InputError, match="limit on expansion"):
        read(r"\def\a#1{\a{#1#1}}" + r"$\a x$ " * 100, ".tex")


def test_one_call_may_wrap_many(read):
    seen = read(r"\def\n{n}\def\wrap#1{#1}\wrap{" + r"$\n$ " * 1500 + "}", ".tex")
    assert seen.formulas == ["n"] * 1500

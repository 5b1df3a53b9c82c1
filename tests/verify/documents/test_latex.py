import pytest
from bayesproof.derive.errors import InputError
from bayesproof.verify.documents import limits


@pytest.fixture
def tex(read):
    return lambda text: read(text, ".tex")


def test_every_delimiter(tex):
    seen = tex(r"$a$$b$ $$c$$ \(d\) \[e\] \begin{alignat*}{2}f&=g\\h\end{alignat*}")
    assert seen.formulas == ["a", "b", "c", "d", "e", r"f&=g\\h"]
    assert [formula.display for formula in seen.math] == [False, False, True, False, True, True]


def test_inner_environments_and_text_stay(tex):
    inside = r"\begin{cases}1&\text{if$x$}\end{cases}"
    assert tex(f"${inside}$").formulas == [inside]


@pytest.mark.parametrize(
    "hidden",
    [
        "% $1=2$\n",
        r"\verb|$1=2$|",
        r"\lstinline[language=R]{d$x=d$y}",
        r"\mintinline{r}|d$x=d$y|",
        r"\url{a.org/%7E$1=2$}",
        r"\begin{verbatim} % $1=2$ \end{verbatim}",
        r"\begin{comment}$1=2$\end{comment}",
        r"\lstnewenvironment{R}{}{}\begin{R}d$x=d$y\end{R}",
        r"\iffalse \ifx ab\fi $1=2 \iff 2=1$ \fi",
        r"\begin{tikzpicture}\node at ($(a)+(b)$) {};\end{tikzpicture}",
        r"\$1 = \$2",
    ],
)
def test_code_comments_and_money_are_skipped(tex, hidden):
    seen = tex(f"$a$ {hidden} $b$")
    assert (seen.formulas, seen.warnings) == (["a", "b"], [])


def test_only_the_title_and_body_are_read(tex):
    seen = tex(
        r"\documentclass{article}\title{On \emph{coins}}\setlist{label=$\bullet$}"
        r"\begin{document}Body\end{document}$1=2$"
    )
    assert seen.outline == "<1 On coins>Body"


@pytest.mark.parametrize(
    ("text", "outline"),
    [
        (r"\section*[s]{If $n=1$ only}x", "<2 If only>[n=1]x"),
        (r"a \textbf{bold}~word\label{l} in \cref{e}\cite[p.~2]{k}", r"a bold word in \eqref{e}"),
        ("a\nb%\nc\n  \nd", "a bc¶d"),
        (r"a\begin{proof}b\end{proof}c", "a¶Proof. b¶c"),
        (r"\newtheorem{t}[c]{Theorem}\begin{t}[Bayes]b\end{t}", "¶Theorem. Bayes. b¶"),
        (r"\begin{itemize}[nosep]\item a\item<2->[b] c\end{itemize}", "¶a¶b c¶"),
        (r"\begin{tabular}{c|c}a&$b$\\[2pt]c&d\end{tabular}e\\f", "¶a¶[b]¶c¶d¶e f"),
        (r"\begin{frame}<1>[t]{Odds}a\pause\only<2>{ $b$}\end{frame}", "¶<5 Odds>a [b]¶"),
        (r"\question a\part[2] b", "¶a¶b"),
        ("設（甲），乙", "設(甲),乙"),
    ],
)
def test_prose_keeps_its_words_and_structure(tex, text, outline):
    assert tex(text).outline == outline


@pytest.mark.parametrize(
    ("overlaid", "last"),
    [
        (r"a\pause=b", "a=b"),
        (r"a\uncover<2->{=b}\onslide<3->=\alert<3>{c}", "a=b=c"),
        (r"a=\only<1>{?}\only<2>{5}", "a=5"),
        (r"a=\only<+>{x}\only<+->{y}", "a=y"),
        (r"a=\only<-2>{x}", "a=x"),
        (r"a=\alt<2>{x}{y}\only<3->{+1}", "a=y+1"),
        (r"\color<2>{red}a<b>c", r"\color{red}a<b>c"),
    ],
)
def test_overlays_are_read_on_the_last_slide(tex, overlaid, last):
    assert tex(rf"\[{overlaid}\]").formulas == [last]


def test_a_style_may_redefine_the_layout(tex):
    seen = tex(
        r"\renewcommand\small{\@setfontsize\small\@ixpt\@xpt}\def\cite{\@ifnextchar[\cite\cite}"
        r"\renewcommand\section{\@startsection{section}{1}}\section{A}\small b\cite{k}"
    )
    assert (seen.outline, seen.warnings) == ("<2 A> b", [])


def test_markers_come_before_their_formula(tex):
    seen = tex(
        "\\def\\t{\\theta}%% bayesproof: assume $\\t > 0$\n"
        "\\[a % bayesproof: ignore, for now\n=b\\]% bayesproof: reset\n% bayesproof: skip\n"
    )
    assert seen.outline == r"<assume \theta>0><ignore >[a=b]<reset >"
    assert seen.warnings == [(4, "unknown marker; use ignore, expect-false, assume or reset")]


def test_an_unclosed_formula_ends_with_its_paragraph(tex):
    seen = tex("so $a = b and\n\nthen $c=d$")
    assert seen.formulas == ["?=?", "c=d"]
    assert seen.warnings == [(1, "this formula has no closing $")]


def test_an_unclosed_conditional_is_reported(tex):
    assert tex("\n\\iffalse $a=b$").warnings == [(2, r"no closing \fi was found")]


@pytest.mark.parametrize(
    ("limit", "text", "suffix"),
    [
        ("PASSAGE_SIZE", "$x+x+x+x$", ".tex"),
        ("PASSAGE_SIZE", "$x+x+x+x$", ".md"),
        ("PASSAGE_SIZE", r"\iffalse x+x+x+x\fi", ".tex"),
        ("LINES", "$x$ " * 5, ".tex"),
        ("DOCUMENT_TOKENS", "$x+x$ $x+x$", ".tex"),
    ],
)
def test_more_than_memory_should_hold_is_refused(read, monkeypatch, limit, text, suffix):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match=r"<text>:2: .* over 5 "):
        read(f"\n{text}", suffix)


def test_too_many_lines_are_refused(read):
    with pytest.raises(InputError, match="500,000 lines"):
        read("\r\n" * 500_001)


def test_an_unclosed_brace_hides_nothing(tex):
    seen = tex("\\newcommand{\\a}{x\n\n$c=d$")
    assert (seen.formulas, seen.warnings) == (["c=d"], [(1, "no closing } was found")])

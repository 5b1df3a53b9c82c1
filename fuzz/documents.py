"""Fuzzes the document reader: `python fuzz/documents.py`.

Any text gives a document whose positions lie within it, or an `InputError`.
"""

import json

import atheris
from harness import fuzz

with atheris.instrument_imports(include=["bayesproof"]):
    import bayesproof.verify.documents.markdown  # noqa: F401 (the reader imports it late)
    from bayesproof.derive.errors import InputError
    from bayesproof.verify.documents import Formula, Marker, limits, read_text

SEEDS = [
    r"\documentclass{beamer}\newcommand{\f}[2][n]{\frac#1#2}\begin{document}$\f x=1$\end{document}",
    r"\def\be{\begin{align}}\def\p(#1,#2){#2}\let\q\p\be a\only<2->{&=\q(b,c)}\\\end{align}",
    "\\begin{frame}{T $x$}\\begin{itemize}\\item<1>[a] \\verb|$| % bayesproof: assume a>0\n\\[a\\]",
    r"\NewDocumentCommand\E{s o m}{\IfValueTF{#2}{a}{#3}}\E*[a]b",
    r"\newenvironment{e}[1]{$#1}{$}\begin{e}\E x",
    "---\ntitle: T\nmath:\n  '\\h': '#1/2'\n---\n# H $a$\n\n> $$\n> \\h x=√(θ̂²)\n> $$ {#eq-a}\n",
    "```{example}\n- $a=`r x$y`$ costs $5\n```\n|a|b|\n|-|-|\n|$x$|[t](u)|\n",
    "<!-- bayesproof: reset -->",
    "```{math}\n:label: a\nx\n```\n:::{math}\ny\n:::\n!!! note\n\n    \\(a\\)\nT\n===\n",
]
WORDS = r"""
$ $$ \[ \] \( \) ``` ::: <!-- --> --- #1 ## \\ \begin{ \end{ align} document} tabular} verbatim}
\def \let \newcommand \newtheorem \DeclareMathOperator \DeclarePairedDelimiterX \ensuremath \input
\ifmmode \else \fi \iffalse \section \title \item \par \alt<2> \temporal<+> \Sexpr \frac \sqrt \a
bayesproof: assume header-includes: macros: {math} {include} √ ² ₁ ½ θ （ ．
""".split()


def target(text: str) -> None:
    cells = [{"cell_type": "markdown", "source": part} for part in text.split("\f")]
    sources = {".tex": text, ".md": text}
    if len(cells) > 1:
        sources[".ipynb"] = json.dumps({"cells": cells})
    for suffix, source in sources.items():
        try:
            document = read_text(source, suffix=suffix)
        except InputError:
            continue
        for item in document.items:
            if isinstance(item, Formula | Marker):
                check_spans(item, len(document.text))
                document.locate(item.start)


def check_spans(item: Formula | Marker, size: int) -> None:
    assert all(token.text and 0 <= token.start <= token.end <= size for token in item.tokens)


if __name__ == "__main__":
    # Lower limits are reached by the same code, and leave the time for other inputs.
    limits.CALL_EXPANSIONS, limits.CALL_TOKENS, limits.FILE_TOKENS = 30, 1000, 5000
    fuzz(target, SEEDS, WORDS)

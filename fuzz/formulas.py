"""Fuzzes the formula parser: `python fuzz/formulas.py`.

Any tokens give statements, each side either a tree that can be printed or a reason why not.
"""

import atheris
from harness import fuzz

with atheris.instrument_imports(include=["bayesproof"]):
    from bayesproof.verify.documents.formulas import tokenize
    from bayesproof.verify.formulas.printer import latex
    from bayesproof.verify.formulas.statements import read

SEEDS = [
    r"\int_0^1 t^{a-1}(1-t)^{b-1}\,\mathrm{d}t = \frac{\Gamma(a)\Gamma(b)}{\Gamma(a+b)}",
    r"p(\theta \mid x) &\propto \prod_{i=1}^n p(x_i|\theta) \\ &\overset{\eqref{a}}{=} 0.5\%",
    r"\arg\max_{\theta>0} \log L'(\theta) = \bar{x}, \quad X \sim \mathcal{N}(\mu, \sigma^2)",
    r"f(x) = \begin{cases} {n \choose k} & \text{if } 0 \le x < 1 \\ n! & \text{else} \end{cases}",
    r"\left| \begin{pmatrix} a & b \\ c & d \end{pmatrix}^\mathrm{T} \right| \ne \|v\|_2^{-1}",
    r"\lim_{n\to\infty} \frac{\partial^2}{\partial x^2} E_q[\sqrt[3]{x_1+\ldots+x_n}] \approx 1",
    r"\mathrm{KL}[P\,||\,Q] \ge \left[ e^{-x} \right]_0^1 \implies k \in \{1, \dots, n\}",
]
WORDS = r"""
\frac \sqrt \sum \prod \int \iint \lim \max \arg \log \exp \sin \binom \over \choose \left \right
\big \begin{ \end{ cases} array} bmatrix} aligned} \text{ \mathrm{ \mathbb{ \operatorname{ \hat
\bar \dots \cdots \cdot \times \mid \| \langle \rangle \lfloor \rfloor \partial \nabla \infty \in
\sim \propto \le \not \to \\ \quad \label{ \tag \overset \underbrace \substack \limits \color
\cap \cup \perp \bullet \forall \pm \top \theta \Gamma Var( P( E[ dx _{ ^{ := 1e9 0.5 ...
""".split()


def target(text: str) -> None:
    statements, _ = read(tokenize(text))
    for statement in statements:
        assert len(statement.sides) == len(statement.signs) + 1
        for side in statement.sides:
            assert side.node is not None or side.problem
            if side.node is not None:
                latex(side.node)


if __name__ == "__main__":
    fuzz(target, SEEDS, WORDS)

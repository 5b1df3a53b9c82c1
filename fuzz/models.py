"""Fuzzes the model parser: `python fuzz/models.py`.

Any lines give a model, or an `InputError` of one line.
"""

import atheris
import sympy  # noqa: F401 (imported first, so that it is not instrumented)
from harness import fuzz

with atheris.instrument_imports(include=["bayesproof"]):
    from bayesproof.derive.errors import InputError
    from bayesproof.derive.language.model import parse_model

SEEDS = [
    "theta ~ Beta(a, b)\nk ~ Binomial(n, theta)",
    "r ~ Gamma(2, rate=0.5) T[1, oo]\nx[i] ~ Poisson(r*t[i])",
    "p ~ 0.3*Beta(1, 2) + 0.7*Beta(2^2, 1/2)\nx[i] ~ Bernoulli(p)",
    "m ~ Density(exp(-abs(m)), -oo, oo)\nx[i] ~ Normal(m, sd=sqrt(2))",
    "θ ~ Dirichlet([1, 2, a])\nx ~ Multinomial(n, θ)",
    "v ~ InverseGamma(a, b)\nm ~ Normal(0, var=v/k)\nx[i] ~ Normal(m, var=v)",
    "m ~ MultivariateNormal([0, 0], [[1, 0], [0, 2]])\nx[i] ~ MultivariateNormal(m, S)",
]
WORDS = """
Beta( Gamma( Normal( Uniform( Pareto( Wishart( Categorical( Cauchy( Weibull( StudentT( Density(
exp( log( sqrt( gamma( T[ [i] oo pi ** ^9 1e9 -1 /0 rate= scale= sd= var= prec= ～ （ ， ²
""".split()
DATA = {"x": (1, 0, 2)}


def target(text: str) -> None:
    for data in (None, DATA):
        try:
            parse_model(text.split("\n"), data)
        except InputError as error:
            assert "\n" not in str(error)


if __name__ == "__main__":
    fuzz(target, SEEDS, WORDS)

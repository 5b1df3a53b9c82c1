"""The table of conjugate pairs. Only the models are listed here; each posterior is derived."""

from collections.abc import Iterator
from dataclasses import replace

from ....derive.printing import latex
from ....derive.vocabulary import Topic
from ..document import Context, Math, Paragraph, Passage, Table, TableRow
from . import notation
from .lesson import Lesson

_MODELS = (
    ("theta ~ Beta(a, b)", "k ~ Binomial(n, theta)"),
    ("theta ~ Beta(a, b)", "x[i] ~ Bernoulli(theta)"),
    ("theta ~ Beta(a, b)", "x[i] ~ Geometric(theta)"),
    ("theta ~ Beta(a, b)", "x[i] ~ NegativeBinomial(r, theta)"),
    ("theta ~ Dirichlet(alpha)", "c ~ Multinomial(n, theta)"),
    ("lambda ~ Gamma(a, b)", "x[i] ~ Poisson(lambda)"),
    ("lambda ~ Gamma(a, b)", "x[i] ~ Exponential(lambda)"),
    ("lambda ~ Gamma(a, b)", "x[i] ~ Gamma(r, lambda)"),
    ("mu ~ Normal(m, var=v)", "x[i] ~ Normal(mu, sd=sigma)"),
    ("tau ~ Gamma(a, b)", "x[i] ~ Normal(0, prec=tau)"),
    ("v ~ InverseGamma(a, b)", "x[i] ~ Normal(0, var=v)"),
    ("theta ~ Pareto(m, a)", "x[i] ~ Uniform(0, theta)"),
)
_ROWS_ON_A_SLIDE = 4


def pairs_section(lesson: Lesson) -> Iterator[Passage]:
    words = lesson.words
    rows = tuple(_row(lesson, lines) for lines in _MODELS)
    head = tuple(words(f"table.{key}") for key in ("likelihood", "prior", "posterior"))
    size = _ROWS_ON_A_SLIDE if lesson.spec.layout == "slides" else len(rows)
    for start in range(0, len(rows), size):
        lead = () if start else (Paragraph(words("pairs.lead")),)
        table = Table(head, rows[start : start + size])
        yield Passage("pairs", words("chapter.pairs"), (*lead, table))


def _row(lesson: Lesson, lines: tuple[str, str]) -> TableRow:
    derivation = lesson.derive(lines, {}, [Topic.POSTERIOR]).derivation
    model = derivation.model
    section = derivation.section(Topic.POSTERIOR)
    assert section is not None
    law = section.laws[0]
    # Statistics are written out, since each row would otherwise define its own.
    posterior = law.distribution
    for definition in reversed(derivation.definitions):
        if not latex(definition.symbol).startswith(r"\bar"):
            spelt = {definition.symbol: definition.expression}
            parameters = tuple(p.xreplace(spelt) for p in posterior.parameters)
            posterior = replace(posterior, parameters=parameters)
    prior, likelihood = (notation.declaration(model, line) for line in model.lines)
    assumed = notation.assumed(derivation, *notation.variables(model), *posterior.parameters)
    cells = (
        Math(f"{likelihood.left} {likelihood.right}"),
        Math(latex(model.priors[0].distribution), implied=rf"{prior.left} \sim"),
        Math(latex(posterior), True, rf"{latex(law.subject)} \sim"),
    )
    context = Context((*notation.declarations(model), *assumed))
    return TableRow(tuple((cell,) for cell in cells), context)

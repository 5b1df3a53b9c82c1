"""Plots of priors, likelihoods and posteriors, with the words and checked numbers beside them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from sympy import Indexed

from ....derive import model_names
from ....derive.errors import InputError
from ....derive.printing import latex
from ....verify.derivation.records import Curves
from ...plots import Plot, Series
from ..document import Context, Figure, Math, Paragraph, Passage, Reference, Row, Text
from ..render import as_label
from . import notation
from .case import Case
from .lesson import Lesson, NotApplicableError

_POINTS = 100
_STAGES = 4
_MOST_COMPONENTS = 6


def _grid(cases: Sequence[Case], name: str, prior: bool) -> tuple[float, ...]:
    """Points over all the cases' ranges, and more of them under a posterior that is narrow."""
    ranges = [case.checked.plot_range(name, prior) for case in cases]
    ranges += [_likely(case, name) for case in cases if prior and case.result("mle", name)]
    low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
    peaks = (case.checked.plot_range(name) for case in cases)
    spans = [(low, high, _POINTS), *((a, b, 50) for a, b in peaks if b - a < (high - low) / 3)]
    points = {a + (b - a) * step / count for a, b, count in spans for step in range(count + 1)}
    return tuple(sorted({float(round(x)) for x in points} if _is_discrete(cases[0]) else points))


def _span(x: Sequence[float]) -> float:
    return x[-1] - x[0]


def _likely(case: Case, name: str) -> tuple[float, float]:
    """A range as wide as the posterior's around the MLE, within the prior's support."""
    low, high = case.checked.plot_range(name)
    peak, reach = float(case.result("mle", name) or 0), 0.7 * (high - low)
    least, most = map(float, case.model.priors[0].distribution.support or (low, high))
    return min(max(peak - reach, least), low), max(min(peak + reach, most), high)


def _curves(lesson: Lesson, case: Case, x: Sequence[float]) -> Curves:
    """The first unknown's curves. A component's prior is a marginal of the first line alone."""
    name = case.focus.name
    curves = case.checked.curves(name, x)
    if curves.prior is None and case.model.observed and len(case.model.priors) == 1:
        names = set(model_names(case.lines[:1]))
        alone = lesson.derive(
            case.lines[:1], {n: v for n, v in case.data.items() if n in names}, ()
        )
        return replace(curves, prior=alone.curves(name, x).posterior) if alone.numeric else curves
    return curves


def _around(case: Case) -> list[float]:
    """Points over the posterior and a margin, as far as the support reaches."""
    first = case.focus
    low, high = case.checked.plot_range(first.name)
    margin = (high - low) / 5
    if first.distribution and first.distribution.support:
        least, most = map(float, first.distribution.support)
        low, high = max(low - margin, least), min(high + margin, most)
        low, high = least if low - least < margin else low, most if most - high < margin else high
    return [low + (high - low) * step / _POINTS for step in range(_POINTS + 1)]


def _is_discrete(case: Case) -> bool:
    return case.model.priors[0].distribution.discrete


def _densities(
    lesson: Lesson, case: Case, series: Iterable[Series], caption: Text, x_label: str = ""
) -> Plot:
    """A density that is infinite at an end does not set the height."""
    series = tuple(replace(s, kind="marks") if _is_discrete(case) else s for s in series)
    heights = [y for s in series for y in (s.y[3:-3] if None in s.y else s.y) if y is not None]
    return Plot(
        series,
        x_label or f"${latex(case.focus.variable)}$",
        lesson.words.plain("plot.probability" if _is_discrete(case) else "plot.density"),
        as_label(caption),
        y_range=(0, 1.06 * max(heights, default=1)),
    )


def _passage(lesson: Lesson, origin: str, key: str, *blocks: Any) -> Passage:
    lead = Paragraph(lesson.words(f"figure.{key}-lead", figure=Reference(key)))
    return Passage(origin, lesson.words(f"title.{key}"), (lead, *blocks))


def prior_to_posterior(lesson: Lesson, case: Case) -> Passage:
    """Prior, likelihood and posterior, or the posteriors of a vector's components."""
    words, first = lesson.words, case.focus
    if "[" in first.name:
        caption, series = words("figure.components"), []
        for style, summary in enumerate(case.scalars[:_MOST_COMPONENTS]):
            curves = case.checked.curves(summary.name)
            series.append(Series(f"${latex(summary.variable)}$", curves.x, curves.posterior, style))
        plot = _densities(lesson, case, series, caption, words.plain("plot.value"))
        return _passage(lesson, "example", "components", Figure("components", caption, (plot,)))
    curves = _curves(lesson, case, _grid([case], first.name, prior=True))
    shown = {"prior": (curves.prior, 1), "likelihood": (curves.likelihood, 2)}
    shown = {**shown, "posterior": (curves.posterior, 0)} if case.model.observed else {}
    series = [
        Series(words.plain(f"plot.{name}"), curves.x, heights, style)
        for name, (heights, style) in shown.items()
        if heights
    ] or [Series("", curves.x, curves.posterior)]
    key = "learning" if curves.likelihood else "marginal" if case.model.observed else "lone"
    caption = words(f"figure.{key}", unknown=Math(latex(first.variable)))
    plot = _densities(lesson, case, series, caption)
    return _passage(lesson, "example", key, Figure(key, caption, (plot,)))


def priors_and_posteriors(lesson: Lesson, cases: Sequence[Case]) -> Passage:
    words, first = lesson.words, cases[0].focus
    wide, narrow = (_grid(cases, first.name, prior) for prior in (True, False))
    grids = {"prior": wide, "posterior": wide if _span(narrow) > _span(wide) / 2 else narrow}
    caption = words("figure.compare", unknown=Math(latex(first.variable)))
    plots = []
    for stage, x in grids.items():
        curves = (_curves(lesson, case, x) for case in cases)
        series = [
            Series(as_label(case.label), x, getattr(own, stage) or (None,) * len(x), style)
            for style, (case, own) in enumerate(zip(cases, curves, strict=True))
        ]
        plot = _densities(lesson, cases[0], series, caption)
        plots.append(replace(plot, y_label=words.plain(f"plot.{stage}")))
    return _passage(lesson, "compare", "compare", Figure("compare", caption, tuple(plots)))


def updating_section(lesson: Lesson) -> Iterator[Passage]:
    words, case = lesson.words, lesson.main
    first, observed = case.focus, case.model.observed
    if observed is None:
        raise NotApplicableError("the model has no observed line")
    try:
        stages = dict(_stages(lesson, case))
    except InputError:
        raise NotApplicableError("it needs a sample, such as x[i]") from None
    x = _grid(list(stages.values()), first.name, prior=True)
    prior = _curves(lesson, case, x).prior
    series = [Series(words.plain("plot.prior"), x, prior, 1)] if prior else []
    key = "updating" if observed.sample else "repeating"
    for style, (count, stage) in zip((2, 3, 4, 0)[-len(stages) :], stages.items(), strict=True):
        name = as_label(words(f"plot.{key}-{'one' if count == 1 else 'many'}", count=count))
        series.append(Series(name, x, stage.checked.curves(first.name, x).posterior, style))
    caption = words(f"figure.{key}", unknown=Math(latex(first.variable)))
    plot = _densities(lesson, case, series, caption)
    yield _passage(lesson, "updating", key, Figure(key, caption, (plot,)))


def _stages(lesson: Lesson, case: Case) -> Iterator[tuple[int, Case]]:
    """The first so many observations of a sample, or a single observation seen several times."""
    observed, lines, data = case.model.observed, list(case.lines), dict(case.data)
    assert observed is not None
    if not observed.sample:
        lines[-1] = re.sub(r"\s*~", "[i] ~", lines[-1], count=1)
        data[observed.name] = [*data[observed.name]] * 2 ** (_STAGES - 1)
    columns = {observed.name, *(str(c.base) for c in observed.distribution.density.atoms(Indexed))}
    size = int(case.model.size or 0) if observed.sample else 2 ** (_STAGES - 1)
    counts = sorted({math.ceil(size ** (step / (_STAGES - 1)) - 1e-9) for step in range(_STAGES)})
    whole = {**data, **(case.model.data if observed.sample else {})}
    for count in counts:
        each = {name: len(whole[name]) // size for name in columns}
        part = {**whole, **{name: whole[name][: count * each[name]] for name in columns}}
        stage = lesson.case(case.name, lines, part, ())
        if stage.scalars:
            yield count, stage


def interval_section(lesson: Lesson) -> Iterator[Passage]:
    words, case, level = lesson.words, lesson.main, lesson.spec.level
    first = case.focus
    interval = case.checked.interval(first.name, level, digits=12)
    if _is_discrete(case) or not interval.pieces:
        raise NotApplicableError(interval.reason or "it needs a continuous unknown")
    ends = [float(end) for end in interval.pieces[0]]
    tail = ((1 - level) / 2).normalize()
    heights = case.checked.curves(first.name, ends).posterior
    low, high = (_end(end, height or 0, tail) for end, height in zip(ends, heights, strict=True))
    unknown = latex(first.variable)
    given = "".join(rf" \mid {latex(name)}" for name in notation.observed(case.model))
    events = {
        rf"\Pr({unknown} < {low}{given})": (None, low),
        rf"\Pr({unknown} > {high}{given})": (high, None),
        rf"\Pr({low} \le {unknown} \le {high}{given})": (low, high),
    }
    *tails, middle = events
    rows = [Row(name, rf"\approx {tail:f}") for name in tails]
    spelt = tuple(line for name, between in events.items() for line in case.share(name, *between))
    context = Context(spelt if case.settled is case.context else case.settled.lines, spelt or None)
    curves = case.checked.curves(first.name, _around(case))
    inside = [ends[0] + (ends[1] - ends[0]) * step / 80 for step in range(81)]
    percent = f"{(100 * level).normalize():f}"
    caption = words("figure.interval", unknown=Math(unknown), percent=percent)
    series = (
        Series("", tuple(inside), case.checked.curves(first.name, inside).posterior, kind="area"),
        Series("", curves.x, curves.posterior),
    )
    whole = Math(rf"{middle} \approx {level:f}", result=True)
    laws = [Math(latex(law), result=True) for law in case.laws if case.model.observed]
    recalled = words("interval.recall", posterior=words.listed(laws)) if laws else ()
    blocks = (
        case.context,
        Paragraph(words.sentences(recalled, words("interval.lead", percent=percent))),
        context,
        notation.aligned(rows, words),
        Paragraph(words("interval.reading", whole=whole, figure=Reference("interval"))),
    )
    figure = Figure("interval", caption, (_densities(lesson, case, series, caption),))
    yield Passage("interval", words("title.interval"), (*blocks, figure))


def _end(end: float, density: float, tail: Decimal) -> str:
    """An interval's end, to enough places to keep the tail's printed digits true."""
    slack = float(Decimal(1).scaleb(int(tail.as_tuple().exponent))) / 2.5
    places = math.ceil(-math.log10(slack / density)) if density else 6
    return f"{round(Decimal(end), places):f}"


def forgetting_section(lesson: Lesson) -> Iterator[Passage]:
    words, cases = lesson.words, lesson.numeric_cases
    first = cases[0].focus
    means = _repeated_means(cases)
    series = [
        Series(
            as_label(case.label), tuple(means), tuple(row[style] for row in means.values()), style
        )
        for style, case in enumerate(cases)
    ]
    mle = cases[0].result("mle", first.name)
    if mle:
        ends = (0.0, max(means))
        series.append(Series(f"${latex(mle.subject)}$", ends, (float(mle),) * 2, kind="rule"))
    caption = words("figure.forgetting", unknown=Math(latex(first.variable)))
    labels = words.plain("plot.times"), words.plain("plot.mean")
    plot = Plot(tuple(series), *labels, as_label(caption))
    yield _passage(lesson, "forgetting", "forgetting", Figure("forgetting", caption, (plot,)))


def _repeated_means(cases: Sequence[Case]) -> dict[float, list[float | None]]:
    """Each case's posterior mean as the data are seen more often, until the prior barely shows."""
    name = cases[0].focus.name

    def means(times: float) -> list[float | None]:
        return [case.checked.repeated_mean(times, name) for case in cases]

    def gap(times: float) -> float:
        pairs = zip(means(times), final, strict=True)
        return max((abs(a - b) for a, b in pairs if a is not None and b is not None), default=0)

    final = means(1000)
    if all(mean is None for mean in final):
        raise NotApplicableError("it needs a scalar unknown whose posterior has a mean")
    start = gap(0) or gap(1)
    most = next((times for times in (3, 10, 30) if gap(times) < start / 10), 100)
    return {t: means(t) for t in (round(most * (step / 14) ** 2, 3) for step in range(15))}

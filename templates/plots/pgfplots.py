"""A plot as pgfplots code with its data inline, so that the .tex file compiles alone.

Points are given as fractions of the axes, because TeX's arithmetic cannot tell apart the ends of
a range as narrow as a posterior from a million observations.
"""

import re
import textwrap
from collections.abc import Callable

from .model import Axis, Plot, Series


def to_pgfplots(plot: Plot, label: Callable[[str], str], height: str = "5cm") -> str:
    """A `tikzpicture`. `label` turns a label into LaTeX."""
    x_axis, y_axis = plot.axes()
    named = [series for series in plot.series if series.label]
    longest = max((len(re.sub(r"\\[a-z]+|[${}]", "", s.label)) for s in named), default=0)
    columns = min(len(named), 5 if longest < 10 else 3 if longest < 24 else 2) or 1
    options = [
        rf"scale only axis, width=0.78\linewidth, height={height}",
        "xmin=0, xmax=1, ymin=0, ymax=1, axis lines*=left, tick align=outside",
        r"tick label style={font=\footnotesize}, label style={font=\small}",
        *_ticks("x", x_axis),
        *_ticks("y", y_axis),
        f"xlabel={{{label(plot.x_label)}}}, ylabel={{{label(plot.y_label)}}}",
        f"legend columns={columns}, legend cell align=left",
        r"legend style={at={(0.5,1.03)}, anchor=south, draw=none, font=\small,"
        " /tikz/every even column/.append style={column sep=1em}}",
    ]
    lines = [r"\begin{tikzpicture}"]
    for colour in dict.fromkeys(series.colour for series in plot.series):
        lines.append(rf"\definecolor{{plot{colour}}}{{HTML}}{{{colour}}}")
    lines.append("\\begin{axis}[\n  " + ",\n  ".join(options) + "]")
    for series in plot.series:
        lines.append(_series(series, x_axis, y_axis))
        if series.label:
            lines.append(rf"\addlegendentry{{{label(series.label)}}}")
    return "\n".join([*lines, r"\end{axis}", r"\end{tikzpicture}"])


def _ticks(name: str, axis: Axis) -> tuple[str, str]:
    places = ",".join(f"{axis.place(value):.4f}" for value, _ in axis.ticks)
    labels = ",".join(text.replace("-", r"\textminus") for _, text in axis.ticks)
    return f"{name}tick={{{places}}}", f"{name}ticklabels={{{labels}}}"


def _series(series: Series, x_axis: Axis, y_axis: Axis) -> str:
    colour = f"plot{series.colour}"
    dashes = " ".join(
        f"{'off' if index % 2 else 'on'} {dash}pt" for index, dash in enumerate(series.dashes)
    )
    style = {
        "line": f"{colour}, line width=1pt, unbounded coords=jump"
        + (f", dash pattern={dashes}" if dashes else ""),
        "area": f"draw=none, fill={colour}, fill opacity=0.25, area legend",
        "marks": f"{colour}, only marks, mark=*, mark size=1.6pt",
    }[series.kind]
    runs = " (nan,nan) ".join(
        " ".join(f"({x_axis.place(x):.4f},{y_axis.place(y):.4f})" for x, y in run)
        for run in series.runs()
    )
    return (
        rf"\addplot[{style}{'' if series.label else ', forget plot'}] coordinates {{"
        f"\n{textwrap.fill(runs, 96, break_on_hyphens=False)}}}"
        + (r" \closedcycle;" if series.kind == "area" else ";")
    )

"""A plot as pgfplots code with its data inline, so that the .tex file compiles alone.

Points are given as fractions of the axes, because TeX's arithmetic cannot tell apart the ends of
a range as narrow as a posterior from a million observations.
"""

import math
import re
import textwrap
from collections.abc import Callable, Sequence

from .model import Axis, Plot, Series, columns


def to_pgfplots(plots: Sequence[Plot], label: Callable[[str], str], height: str = "5cm") -> str:
    """A `tikzpicture` of one plot, or of two under one legend. `label` turns a label into LaTeX."""
    lines = [r"\begin{tikzpicture}"]
    for colour in dict.fromkeys(series.colour for plot in plots for series in plot.series):
        lines.append(rf"\definecolor{{plot{colour}}}{{HTML}}{{{colour}}}")
    width = 0.78 if len(plots) == 1 else 0.36
    for place, plot in enumerate(plots):
        x_axis, y_axis = plot.axes()
        options = [
            rf"scale only axis, width={width}\linewidth, height={height}",
            rf"xshift={place / 2}\linewidth, xmin=0, xmax=1, ymin=0, ymax=1",
            "axis lines*=left, tick align=outside",
            r"tick label style={font=\footnotesize}, label style={font=\small}",
            *_ticks("x", x_axis, crowded=len(plots) > 1),
            *_ticks("y", y_axis),
            f"xlabel={{{label(plot.x_label)}}}, ylabel={{{label(plot.y_label)}}}",
            *_legend(plot, centre=0.5 if len(plots) == 1 else -0.2),
        ]
        lines.append("\\begin{axis}[\n  " + ",\n  ".join(options) + "]")
        for series in (series for series in plot.series if series.points()):
            lines.append(_series(series, x_axis, y_axis))
            if series.label and place == len(plots) - 1:
                lines.append(rf"\addlegendentry{{{label(series.label)}}}")
        lines.append(r"\end{axis}")
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _legend(plot: Plot, centre: float) -> tuple[str, str]:
    """Above the plot, where it covers no curve, in as many columns as fit."""
    labels = [re.sub(r"\\[a-z]+|[${}]", "", series.label) for series in plot.series if series.label]
    longest = max((columns(text) for text in labels), default=0)
    rows = math.ceil(len(labels) / max(1, 80 // (longest + 8))) or 1
    return (
        f"legend columns={math.ceil(len(labels) / rows) or 1}, legend cell align=left",
        rf"legend style={{at={{({centre},1.03)}}, anchor=south, draw=none, font=\small,"
        " /tikz/every even column/.append style={column sep=1em}}",
    )


def _ticks(name: str, axis: Axis, crowded: bool = False) -> tuple[str, str]:
    ticks = axis.ticks[:: 1 + (crowded and sum(len(text) for _, text in axis.ticks) > 22)]
    places = ",".join(f"{axis.place(value):.4f}" for value, _ in ticks)
    labels = ",".join(text.replace("-", r"\textminus") for _, text in ticks)
    return f"{name}tick={{{places}}}", f"{name}ticklabels={{{labels}}}"


def _series(series: Series, x_axis: Axis, y_axis: Axis) -> str:
    colour = f"plot{series.colour}"
    dashes = " ".join(
        f"{'off' if index % 2 else 'on'} {dash}pt" for index, dash in enumerate(series.dashes)
    )
    style = {
        "line": f"{colour}, line width=1pt, unbounded coords=jump"
        + (f", dash pattern={dashes}" if dashes else ""),
        "rule": f"{colour}, thin",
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

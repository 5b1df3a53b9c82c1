"""A plot as inline SVG. Text and axes take the colour of the page's text."""

import re

from markupsafe import Markup

from ..mathml import to_text
from .model import Axis, Plot, Point, Series, columns

_WIDTH, _RIGHT, _TOP, _HEIGHT, _FONT = 560, 20, 10, 230, 13


def to_svg(plot: Plot) -> Markup:
    """An `<svg>` element that scales with its container. Labels stay text whatever they hold."""
    x_axis, y_axis = plot.axes()
    left = 34 + 7 * max((len(text) for _, text in y_axis.ticks), default=1)
    width, bottom = _WIDTH - left - _RIGHT, _TOP + _HEIGHT
    parts = [Markup("<title>{}</title>").format(plain_label(plot.description))]
    rules = f"M{left} {_TOP}V{bottom}H{left + width}"
    for value, text in x_axis.ticks:
        x = left + x_axis.place(value) * width
        rules += f"M{x:.1f} {bottom}v4"
        parts.append(_text(x, bottom + 18, text.replace("-", "−"), "middle"))
    for value, text in y_axis.ticks:
        y = bottom - y_axis.place(value) * _HEIGHT
        rules += f"M{left} {y:.1f}h-4"
        parts.append(_text(left - 7, y + 4, text.replace("-", "−"), "end"))
    parts.append(Markup('<path d="{}" fill="none" stroke="currentColor"/>').format(rules))
    parts.append(_text(left + width / 2, bottom + 38, plain_label(plot.x_label), "middle"))
    y_label = _text(-_TOP - _HEIGHT / 2, 14, plain_label(plot.y_label), "middle")
    parts.append(Markup('<g transform="rotate(-90)">{}</g>').format(y_label))
    # A nested <svg> clips its content, and needs no id that could clash with another plot's.
    curves = Markup().join(_series(series, x_axis, y_axis, width) for series in plot.series)
    frame = Markup('<svg x="{}" y="{}" width="{}" height="{}">{}</svg>')
    parts.append(frame.format(left, _TOP, width + 4, _HEIGHT + 1, curves))
    legend, height = _legend(plot, left, bottom + 60)
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {} {}" role="img" '
        'aria-label="{}" font-size="{}" fill="currentColor">{}</svg>'
    ).format(_WIDTH, height, plain_label(plot.description), _FONT, Markup().join(parts + legend))


def plain_label(text: str) -> str:
    """A label with its formulas as plain Unicode."""
    return re.sub(r"(?<!\\)\$(.+?)\$", lambda m: to_text(m[1]), text).replace(r"\$", "$")


def _text(x: float, y: float, text: str, anchor: str) -> Markup:
    return Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>').format(
        x, y, anchor, text
    )


def _series(series: Series, x_axis: Axis, y_axis: Axis, width: float) -> Markup:
    def place(x: float, y: float) -> Point:
        return x_axis.place(x) * width, (1 - y_axis.place(y)) * _HEIGHT

    runs = list(series.runs())
    if series.kind == "area":
        runs = [[(run[0][0], 0.0), *run, (run[-1][0], 0.0)] for run in runs]
    return Markup().join(_shape(series, [place(*point) for point in run]) for run in runs)


def _shape(series: Series, points: list[Point]) -> Markup:
    colour = f"#{series.colour}"
    if series.kind == "marks" or len(points) == 1:
        mark = Markup('<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>')
        return Markup().join(mark.format(x, y, colour) for x, y in points)
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    if series.kind == "area":
        return Markup('<polygon points="{}" fill="{}" fill-opacity=".25"/>').format(path, colour)
    return Markup(
        '<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round" '
        'stroke-dasharray="{}"/>'
    ).format(
        path,
        colour,
        1 if series.kind == "rule" else 2,
        " ".join(f"{1.5 * dash:g}" for dash in series.dashes) or "none",
    )


def _legend(plot: Plot, left: float, y: float) -> tuple[list[Markup], float]:
    """Entries in rows below the plot, where they cover no curve; and the height of the whole."""
    parts: list[Markup] = []
    x = left
    for series in plot.series:
        if not series.label:
            continue
        label = plain_label(series.label)
        length = 50 + 0.52 * _FONT * columns(label)
        if x > left and x + length > _WIDTH:
            x, y = left, y + 20
        sample = {
            "area": [(x, y - 10), (x + 26, y - 10), (x + 26, y + 1), (x, y + 1)],
            "marks": [(x + 18, y - 4)],
        }.get(series.kind, [(x, y - 4), (x + 26, y - 4)])
        parts += [_shape(series, sample), _text(x + 32, y, label, "start")]
        x += length
    return parts, y + 8 if parts else y - 14

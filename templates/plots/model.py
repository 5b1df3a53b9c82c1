"""What a plot shows, and the axes that both renderers draw it on."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]

COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""

DASHES = ((), (5, 2.5), (1.2, 2), (6, 2, 1.2, 2), (9, 3), (6, 2, 1.2, 2, 1.2, 2))
"""Lengths of ink and gap in points, so that a black-and-white copy still reads."""


@dataclass(frozen=True)
class Series:
    """A line, which breaks where `y` is None; the area under one; marks; or a thin grey rule.

    `label` is plain text with `$...$` around formulas. `style` picks the colour and the dashes.
    """

    label: str
    x: tuple[float, ...]
    y: tuple[float | None, ...]
    style: int = 0
    kind: Literal["line", "area", "marks", "rule"] = "line"

    @property
    def colour(self) -> str:
        return "777777" if self.kind == "rule" else COLOURS[self.style % len(COLOURS)]

    @property
    def dashes(self) -> tuple[float, ...]:
        return () if self.kind == "rule" else DASHES[self.style % len(DASHES)]

    def points(self) -> list[Point]:
        return [point for run in self.runs() for point in run]

    def runs(self) -> Iterator[list[Point]]:
        """The unbroken stretches of finite points."""
        run: list[Point] = []
        for x, y in zip(self.x, self.y, strict=True):
            if y is not None and math.isfinite(x) and math.isfinite(y):
                run.append((x, y))
            elif run:
                yield run
                run = []
        if run:
            yield run


@dataclass(frozen=True)
class Axis:
    """A range and its labelled ticks."""

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    def place(self, value: float) -> float:
        """0 at the low end and 1 at the high end. Values far outside are pulled in, for TeX."""
        return min(max((value / 2 - self.low / 2) / (self.high / 2 - self.low / 2), -4.0), 5.0)


@dataclass(frozen=True)
class Plot:
    """Labels are as in `Series`. `description` is read out to those who cannot see the plot.

    A range that is left out is taken from the data.
    """

    series: tuple[Series, ...]
    x_label: str = ""
    y_label: str = ""
    description: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None

    def axes(self) -> tuple[Axis, Axis]:
        points = [point for series in self.series for point in series.points()] or [(0.0, 0.0)]
        xs, ys = zip(*points, strict=True)
        margin = max(ys) / 20 - min(ys) / 20
        y_range = self.y_range or (min(ys) - margin if min(ys) else 0.0, max(ys) + margin)
        return _axis(*(self.x_range or (min(xs), max(xs))), 6), _axis(*y_range, 5)


def columns(text: str) -> int:
    """A text's width in Latin letters, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _axis(low: float, high: float, most: int) -> Axis:
    """Ticks at multiples of 1, 2 or 5 times a power of ten, with at most `most` gaps."""
    low, high = (min(max(end, -1e300), 1e300) for end in (low, high))
    if high - low <= max(1e-12 * abs(high), 1e-300):
        pad = abs(high) / 10 if abs(high) > 1e-290 else 1.0
        low, high = low - pad, high + pad
    power = math.floor(math.log10((high - low) / most))
    step = next(s for m in (1, 2, 5, 10) if (high - low) / (s := m * 10.0**power) <= most + 1e-9)
    places = -math.floor(math.log10(step) + 1e-9)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    plain = places <= 6 and max(abs(low), abs(high)) < 1e7
    form = f".{max(places, 0)}f" if plain else ".12g"
    return Axis(low, high, tuple((n * step, format(n * step, form) if n else "0") for n in counts))

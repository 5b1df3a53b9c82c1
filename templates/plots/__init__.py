"""Line plots: one description, drawn as SVG or as pgfplots code."""

from .model import Plot, Series
from .pgfplots import to_pgfplots
from .svg import plain_label, to_svg

__all__ = ["Plot", "Series", "plain_label", "to_pgfplots", "to_svg"]

"""Line plots: one description, drawn as SVG or as pgfplots code."""

from .model import Plot, Series
from .pgfplots import to_pgfplots
from .svg import to_svg

__all__ = ["Plot", "Series", "to_pgfplots", "to_svg"]

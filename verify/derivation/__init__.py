"""Checked derivations: `derive` takes a model and gives its steps, verdicts and numbers."""

from .records import CheckedSection, CheckedStep, Curves, Interval, Result, Summary, decimal

__all__ = ["CheckedSection", "CheckedStep", "Curves", "Interval", "Result", "Summary", "decimal"]

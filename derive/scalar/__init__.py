"""Models whose unknowns are numbers."""

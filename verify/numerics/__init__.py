"""Integrals, series, maxima, limits and roots, each with an error estimate."""

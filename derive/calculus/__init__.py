"""Integrals, sums and maxima done as a lecturer does them, by recognising kernels."""

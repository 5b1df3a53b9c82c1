"""Decides each link: tries its readings on random instances, then weighs a failure."""

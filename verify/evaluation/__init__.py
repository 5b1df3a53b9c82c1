"""Gives a tree its value, with mpmath, under one reading and on one random instance."""

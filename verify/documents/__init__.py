"""Turns files into prose and formulas with exact positions."""

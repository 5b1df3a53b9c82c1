"""Handouts and reports, their wording in each language, and plots."""

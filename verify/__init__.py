"""Reads documents, works out what each formula claims, and gives verdicts."""

"""Turns a formula's tokens into statements, and each side of a statement into a tree."""

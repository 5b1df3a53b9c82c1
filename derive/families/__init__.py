"""One file for each distribution family. Importing this package does not import SymPy."""

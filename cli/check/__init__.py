"""The `check` command: finds files, checks them in worker processes, and reports."""

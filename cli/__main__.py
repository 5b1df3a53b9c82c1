"""Runs the command as `python -m bayesproof.cli`."""

import sys

from .main import main

if __name__ == "__main__":
    sys.exit(main())

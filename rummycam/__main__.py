"""`python -m rummycam`, the same as `rummycam`."""

import sys

from rummycam.cli import main

if __name__ == "__main__":
    sys.exit(main())

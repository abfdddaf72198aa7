"""`python tests/run.py [PYTEST ARGUMENTS]`: install what the tests need into .venv, then run them."""

import os
import runpy
from pathlib import Path

if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().parent.parent)
    runpy.run_path("rummycam/launch.py")["run"]("pytest", "test")

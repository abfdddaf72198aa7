"""`python tests/run.py [PYTEST ARGUMENTS]`: install what the tests need into .venv, then run them.

`python tests/run.py -m quick` runs those that take under a minute in all.
"""

import os
import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().parent.parent)
    sys.argv[1:1] = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    runpy.run_path("rummycam/launch.py")["run"]("pytest", "test")

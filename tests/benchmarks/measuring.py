"""Running commands for the benchmarks of speed, and taking their time and memory. Not for Windows."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

RUMMYCAM = sys.executable, "-m", "rummycam"

CHECKOUT = Path(os.environ.get("RUMMYCAM_CHECKOUT") or Path(__file__).parents[2]).absolute()
"""The code that is measured. Another clone gives the figures of another commit."""

_IN_THE_CHECKOUT = {"cwd": CHECKOUT, "env": os.environ | {"PYTHONPATH": str(CHECKOUT)}}

# A child starts with its parent's peak memory on record, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
began = time.monotonic()
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(used.ru_utime + used.ru_stime, time.monotonic() - began, megabytes)
sys.exit(done.returncode)
"""


class Cost(NamedTuple):
    cpu_seconds: float
    clock_seconds: float
    megabytes: float

    def __str__(self):
        return "{:.2f} s of CPU, {:.2f} s by the clock, {:.0f} MB".format(*self)


def cost_of(*command):
    printed = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, *map(str, command)], **_IN_THE_CHECKOUT
    )
    return Cost(*map(float, printed.split()))


@contextmanager
def serving(folder, *flags):
    """Run `rummycam play`, and yield its process and the host's link."""
    command = [*RUMMYCAM, "play", "--no-browser", "--data-dir", folder, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **_IN_THE_CHECKOUT) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()

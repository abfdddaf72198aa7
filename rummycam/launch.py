"""`python rummycam/launch.py [COMMAND ...]`: install rummycam into .venv if need be, then run it.

This runs before anything is installed, so it uses only the standard library.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_CHECK_OPENCV = """
from rummycam.errors import complain, import_advice
try:
    import cv2
except ImportError as error:
    complain(import_advice(error) or f"OpenCV does not load: {error}")
    raise SystemExit(2)
"""


def install(extra: str = "") -> None:
    """Bring .venv up to date with pyproject.toml. Exits with status 2, and the reason, if that fails."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may run
        _give_up(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}")
    stamp = FOLDER / f"installed-{extra or 'play'}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {FOLDER}. This is needed once, and takes a minute or two.", file=sys.stderr)
    has_pip = PYTHON.exists() and _works(PYTHON, "-c", "import pip")
    if not has_pip and not _works(sys.executable, "-m", "venv", "--clear", FOLDER):
        _give_up(f"cannot make {FOLDER}. On Debian or Ubuntu, first run: sudo apt install python3-venv")
    quietly = "--quiet", "--disable-pip-version-check"
    if not _works(PYTHON, "-m", "pip", "install", *quietly, "--editable", f".[{extra}]" if extra else "."):
        _give_up("installing failed, for the reason above. Check the network and run this again")
    if not _works(PYTHON, "-c", _CHECK_OPENCV):
        sys.exit(2)
    stamp.write_text(wanted)


def run(module: str, extra: str = "") -> None:
    """Install, then become `python -m MODULE` with this command's arguments."""
    try:
        install(extra)
    except KeyboardInterrupt:
        sys.exit(130)
    # -P keeps a folder such as ./models in the user's own directory from being taken for ours.
    command = [str(PYTHON), "-P", "-m", module, *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which decides
    sys.exit(subprocess.call(command))


def _works(*command: str | Path) -> bool:
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def _give_up(reason: str) -> None:
    print(f"rummycam: {reason}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    run("rummycam")

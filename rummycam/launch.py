"""`python rummycam/launch.py [COMMAND ...]`: install rummycam into .venv if need be, then run it.

This runs before anything is installed, so it uses only the standard library.
"""

from __future__ import annotations

import hashlib
import os
import platform
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

OLDEST_MACOS = 13
"""ONNX Runtime has no recent build for an older one."""

_IS_THIS_PYTHON = f"""
import platform, sys, pip
sys.exit((sys.version_info[:2], platform.machine()) != {(sys.version_info[:2], platform.machine())!r})
"""

_FINDS_PACKAGES = """
import importlib.util, sys
sys.exit(importlib.util.find_spec("onnxruntime") is None)
"""

_CHECK_OPENCV = """
from rummycam.errors import complain, import_advice
try:
    import cv2
except ImportError as error:
    complain(import_advice(error) or f"OpenCV does not load: {error}")
    raise SystemExit(2)
"""


def newest_python(macos: int | None, machine: str) -> int:
    """The last Python 3.N for which every dependency has a wheel. `.ci/platforms wheels` checks it."""
    return 13 if macos and (macos == OLDEST_MACOS or machine == "x86_64") else 14


def install(extra: str = "") -> None:
    """Bring .venv up to date with pyproject.toml. Exits with status 2, and the reason, if that fails."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may run
        _give_up(f"Python 3.11 or newer is needed, and this is {platform.python_version()}")
    if (macos := _macos()) and macos < OLDEST_MACOS:
        _give_up(f"macOS {OLDEST_MACOS} or newer is needed, and this is {platform.mac_ver()[0]}")
    stamp = FOLDER / f"installed-{extra or 'play'}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted and _finds_its_packages():
        return
    _say(f"Installing into {FOLDER}. This is needed once, and takes a minute or two.")
    _say("Step 1 of 3: making the environment")
    # An install that failed for its Python's sake must not outlast a run with another Python.
    sound = PYTHON.exists() and _works(PYTHON, "-c", _IS_THIS_PYTHON)
    if not sound and not _works(sys.executable, "-m", "venv", "--clear", FOLDER):
        _give_up(f"cannot make {FOLDER}. On Debian or Ubuntu, first run: sudo apt install python3-venv")
    _say("Step 2 of 3: downloading and installing the packages")
    # Left alone, pip would compile the newest OpenCV on a Mac that only an older one has a wheel for.
    flags = "--prefer-binary", "--disable-pip-version-check"
    if not _works(PYTHON, "-m", "pip", "install", *flags, "--editable", f".[{extra}]" if extra else "."):
        _give_up(f"installing failed, for the reason above. {_advice()}")
    _say("Step 3 of 3: checking that OpenCV loads")
    if not _works(PYTHON, "-c", _CHECK_OPENCV):
        sys.exit(2)
    stamp.write_text(wanted)
    _say("Installed.")


def run(module: str, extra: str = "") -> None:
    """Install, then become `python -m MODULE` with this command's arguments."""
    try:
        install(extra)
    except KeyboardInterrupt:
        sys.exit(130)
    # The editable install is not relied on: Python skips its .pth file once iCloud has marked it hidden.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    # -P keeps a folder such as ./models in the user's own directory from being taken for ours.
    command = [str(PYTHON), "-P", "-m", module, *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which decides
    sys.exit(subprocess.call(command))


def _finds_its_packages() -> bool:
    """It does not once the Python that it was made from has been upgraded or removed."""
    return _works(PYTHON, "-I", "-c", _FINDS_PACKAGES)


def _macos() -> int | None:
    """None on other systems, and where a Python built for older Macs calls every later one 10.16."""
    release = platform.mac_ver()[0]
    return int(release.partition(".")[0]) if release and not release.startswith("10.16") else None


def _advice() -> str:
    newest = newest_python(_macos(), platform.machine())
    known = f"Python 3.11 to 3.{newest} is known to work on this computer"
    if sys.version_info[1] > newest:
        return f"{known}, and this is {platform.python_version()}: run this again with one of those"
    return f"{known}, so check the network and the room on the disk, and run this again"


def _works(*command: str | Path) -> bool:
    try:
        return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0
    except OSError:
        return False


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _give_up(reason: str) -> None:
    _say(f"rummycam: {reason}")
    sys.exit(2)


if __name__ == "__main__":
    run("rummycam")

"""Whether Windows and each Mac can install rummycam from wheels alone. Nothing is installed."""

import os
import subprocess
from pathlib import Path

import pytest

from rummycam.launch import OLDEST_MACOS, newest_python

COMPUTERS = {"Windows": ("x86_64-pc-windows-msvc", None, "AMD64")} | {
    f"macOS {macos} {machine}": (f"{target}-apple-darwin", macos, machine)
    for macos in (OLDEST_MACOS, 14, 15)
    for target, machine in (("x86_64", "x86_64"), ("aarch64", "arm64"))
}


def resolved(target, macos, minor):
    """The versions that would be installed. Unlike pip, uv judges markers as that computer would."""
    command = ["uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-header", "--no-annotate"]
    command += ["--only-binary=:all:", f"--python-platform={target}", f"--python-version=3.{minor}"]
    system = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos or 0}.0"}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=system, capture_output=True, text=True)
    assert done.returncode == 0 or "No solution found" in done.stderr, done.stderr
    return dict(line.split("==") for line in done.stdout.split())


@pytest.mark.parametrize("computer", COMPUTERS)
def test_the_pythons_that_the_launcher_names_are_those_that_have_wheels(computer):
    target, macos, machine = COMPUTERS[computer]
    newest = newest_python(macos, machine)
    found = {minor: resolved(target, macos, minor) for minor in range(11, newest + 2)}
    print({minor: versions.get("opencv-python") for minor, versions in found.items()})
    assert [minor for minor, versions in found.items() if versions] == list(range(11, newest + 1))
    if macos:
        assert "pyobjc-framework-avfoundation" in found[newest]
    if machine == "x86_64":
        assert not found[newest]["opencv-python"].startswith(("4.13.", "4.14.", "5.0."))

"""The launcher, with a pip that behaves as it does on other computers."""

import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from rummycam import launch

posix_only = pytest.mark.skipif(os.name != "posix", reason="a shell script stands in for the other Python")


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What is run to install into an empty folder. pip fails wherever it would have to compile."""
    ran, works = [], launch._works

    def pretend(*command):
        ran.append(" ".join(map(str, command[1:4])))
        if command[1:3] == ("-m", "venv"):
            launch.FOLDER.mkdir(exist_ok=True)
        if command[1:3] == ("-m", "pip"):
            return "--prefer-binary" in command and "--quiet" not in command
        is_real = launch._IS_THIS_PYTHON in command or (
            launch._FINDS_PACKAGES in command and launch.PYTHON.is_symlink()
        )
        return works(*command) if is_real else True

    monkeypatch.setattr(launch, "FOLDER", tmp_path / ".venv")
    monkeypatch.setattr(launch, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(launch, "_works", pretend)
    return ran


def on_a_mac(monkeypatch, release, machine):
    monkeypatch.setattr(launch.platform, "mac_ver", lambda: (release, ("", "", ""), machine))
    monkeypatch.setattr(launch.platform, "machine", lambda: machine)


def test_the_install_takes_wheels_shows_its_steps_and_is_done_once(commands, capsys):
    launch.install()
    assert [line[:11] for line in capsys.readouterr().err.splitlines()[1:4]] == [
        f"Step {number} of 3" for number in (1, 2, 3)
    ]
    launch.PYTHON.touch()
    commands.clear()
    launch.install()
    assert ([command[:5] for command in commands], capsys.readouterr().err) == (["-I -c"], "")


@posix_only
def test_an_environment_that_has_lost_its_packages_to_an_upgrade_is_made_again(commands, monkeypatch):
    launch.install()
    upgraded = launch.FOLDER.with_name("upgraded")
    venv.create(upgraded, symlinks=True)  # it looks in lib/python3.N, where nothing was installed
    monkeypatch.setattr(launch, "PYTHON", upgraded / "bin/python")
    commands.clear()
    launch.install()
    assert "-m venv --clear" in commands


def test_an_old_mac_is_told_before_anything_is_installed(commands, monkeypatch, capsys):
    on_a_mac(monkeypatch, "12.7.4", "x86_64")
    with pytest.raises(SystemExit, match="2"):
        launch.install()
    assert (commands, capsys.readouterr().err) == (
        [],
        "rummycam: macOS 13 or newer is needed, and this is 12.7.4\n",
    )


@posix_only
@pytest.mark.parametrize("another", [True, False])
def test_an_environment_is_made_again_if_it_is_another_pythons(commands, another):
    pretence = "import sys; sys.version_info = (3, 99); " if another else ""
    launch.PYTHON.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pretence}pass $2"\n')
    launch.PYTHON.chmod(0o755)
    launch.FOLDER.mkdir()
    launch.install()
    assert ("-m venv --clear" in commands) == another


@pytest.mark.parametrize(
    ("release", "machine", "minor", "advice"),
    [
        ("14.5", "x86_64", 14, "3.11 to 3.13 is known to work on this computer, and this is"),
        ("13.6", "arm64", 14, "3.11 to 3.13 is known to work on this computer, and this is"),
        ("", "AMD64", 15, "3.11 to 3.14 is known to work on this computer, and this is"),
        ("15.1", "arm64", 14, "check the network"),
    ],
)
def test_a_failed_install_names_the_pythons_that_work(
    commands, monkeypatch, capsys, release, machine, minor, advice
):
    on_a_mac(monkeypatch, release, machine)
    monkeypatch.setattr(launch, "_works", lambda *command: "pip" not in command)
    with monkeypatch.context() as patched, pytest.raises(SystemExit, match="2"):
        patched.setattr(launch.sys, "version_info", (3, minor, 0))
        launch.install()
    assert advice in capsys.readouterr().err


def test_it_runs_where_python_skips_the_editable_install(tmp_path):
    venv.create(tmp_path, symlinks=os.name == "posix")
    script = f"""
import runpy
launch = runpy.run_path({launch.__file__!r})["run"].__globals__
launch.update(PYTHON={str(tmp_path / launch.PYTHON.relative_to(launch.FOLDER))!r}, install=lambda extra: None)
launch["run"]("rummycam")
"""
    command = [sys.executable, "-c", script, "--help"]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""}, capture_output=True, text=True
    )
    assert done.stdout.startswith("usage: rummycam"), done.stderr


@pytest.mark.parametrize(
    ("machine", "allowed"), [("x86_64", ["4.12.0.88", "5.1.0.95"]), ("arm64", "all of them")]
)
def test_an_intel_mac_is_kept_from_the_builds_of_opencv_without_ffmpeg(machine, allowed):
    releases = ["4.12.0.88", "4.13.0.92", "4.14.0.94", "5.0.0.93", "5.1.0.95"]
    project = tomllib.loads(Path(launch.ROOT, "pyproject.toml").read_text())["project"]
    mac, left = {"sys_platform": "darwin", "platform_machine": machine}, releases
    for wanted in map(Requirement, project["dependencies"]):
        if wanted.name == "opencv-python" and (not wanted.marker or wanted.marker.evaluate(mac)):
            left = list(wanted.specifier.filter(left))
    assert left == (releases if allowed == "all of them" else allowed)

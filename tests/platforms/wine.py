"""Windows' own Python and wheels, under Wine."""

import os
import socket
import struct
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.platforms.program import ROOT, playing


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def windows(tools):
    """The command for its Python, and the environment."""
    system = os.environ | {
        "WINEPREFIX": str(tools / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",
        "WINEPATH": on_windows(tools / "windows-python/Library/bin"),
        "PYTHONPATH": ";".join(map(on_windows, (ROOT, tools / "windows-packages"))),
    }
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=system, check=True)
    yield ("wine", tools / "windows-python/python.exe"), system
    subprocess.run(["wineserver", "--kill"], env=system)


def test_a_match_is_played_from_a_film_and_stored(windows, film, tmp_path):
    (python, system), data = windows, on_windows(tmp_path / "Zoë's data")
    with playing(
        data, "--source", on_windows(film), python=python, env=system, stderr=subprocess.STDOUT
    ) as program:
        for _ in range(50):  # clients that reset as they are accepted
            with socket.create_connection(("127.0.0.1", urlsplit(program.url).port)) as client:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        assert program.ask("camera/search", {}) == {"cameras": []}
        program.scores_the_hand()
        (match,) = program.ask("export.json")["matches"]
        assert len(match["players"]) == 3
    assert (tmp_path / "Zoë's data/matches.sqlite").stat().st_size


def test_the_doctor_runs(windows, tmp_path):
    (python, system), data = windows, on_windows(tmp_path)
    command = [*python, "-m", "rummycam", "doctor", "--data-dir", data]
    done = subprocess.run(command, env=system, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    print(done.stdout)
    problems = [line for line in done.stdout.splitlines() if "PROBLEM" in line]
    assert all("cryptography" in line for line in problems)  # Wine 8 lacks a library that it needs
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (bool(problems), "", [])
    assert all(word in done.stdout for word in ("Windows", "DSHOW", "FFMPEG", "for a whole frame"))

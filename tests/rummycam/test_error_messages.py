"""What the commands say when their input is odd or their files are not sound."""

import json
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from rummycam.cli import main
from tests.webui.stand_ins import photo

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests" / "scorekeeper" / "released"


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("JS KS AS", "it lacks QS, and aces are low"),
        ("JS QS AS", "it lacks KS, and aces are low"),
        ("KS 2S 3S", "it lacks AS, and a run cannot turn the corner from king through ace to two"),
        ("AS 2S 4S", "it lacks 3S"),
    ],
)
def test_a_gap_is_named_the_short_way_round(capsys, cards, reason):
    assert main(["check", cards]) == 1
    assert capsys.readouterr().out.endswith(f"the run has a gap: {reason}\n")


@pytest.mark.parametrize("command", [["play"], ["replay", "game.mp4"]])
def test_names_are_parted_by_commas(capsys, command):
    assert main([*command, "--players", "North;South"]) == 2
    assert "parted by commas" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="a file's name cannot hold an escape")
def test_an_escape_in_a_photos_name_does_not_reach_the_terminal(capsys, tmp_path):
    (tmp_path / "\x1b[31m.jpg").write_bytes(photo())
    main(["read", str(tmp_path / "\x1b[31m.jpg")])
    assert "/\\x1b[31m.jpg: " in capsys.readouterr().out


def test_the_sound_matches_of_a_damaged_database_are_exported(capsysbinary, tmp_path):
    data = (RELEASED / "format-1-evening" / "matches.sqlite").read_bytes()
    (tmp_path / "matches.sqlite").write_bytes(data.replace(b'"points":25', b'Xpoints":25'))
    status = main(["export", "--json", "--data-dir", str(tmp_path)])
    out, err = capsysbinary.readouterr()
    export = json.loads(out)
    assert (status, len(export["matches"]), err.count(b"\n")) == (2, 3, 1)
    assert f"lacks match {export['lacks'][0]['id']}" in err.decode()


def test_an_import_takes_memory_in_proportion_to_its_file(tmp_path):
    file = json.loads((RELEASED / "format-1" / "export.json").read_text())
    file["matches"] = [file["matches"][0] | {"id": f"{number:08x}"} for number in range(300)]
    (tmp_path / "large.json").write_text(json.dumps(file))
    main(["import", str(RELEASED / "format-1" / "export.json"), "--data-dir", str(tmp_path)])
    tracemalloc.start()
    try:
        assert main(["import", str(tmp_path / "large.json"), "--data-dir", str(tmp_path)]) == 0
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * (tmp_path / "large.json").stat().st_size


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this limit")
@pytest.mark.parametrize(("megabytes", "status"), [(0, 0), (450, 2)])
def test_an_import_with_little_memory_works_or_says_so_in_a_line(tmp_path, megabytes, status):
    with (tmp_path / "export.json").open("wb") as file:
        file.write((RELEASED / "format-1" / "export.json").read_bytes())
        file.truncate(file.tell() + megabytes * 10**6)
    words = [sys.executable, "-m", "rummycam", "import", tmp_path / "export.json", "--data-dir", tmp_path]
    command = ["sh", "-c", 'ulimit -v 400000; exec "$@"', "-", *words]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(status))
    assert ("not enough memory" in done.stderr) == bool(status)

"""What `rummycam doctor` finds, and what it keeps to itself."""

import sqlite3
import sys
from contextlib import closing

import cv2
import pytest

from rummycam import doctor
from rummycam.cli import main
from tests.vision.plugged_cameras import Computer, Plugged
from tests.webui.stand_ins import ScriptedVision
from webui.data_folder import DataFolder
from webui.live.actions import Start
from webui.room import Room
from webui.storage.backups import back_up


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "Zebedee's games")


@pytest.fixture
def settings(folder):
    with closing(Room(folder, ScriptedVision())) as room:
        room.session.act(Start(("Zebedee", "Quilla")))
        room.session.configure(source="rtsp://me:hunter2@127.0.0.1/")
        return room.session.state.settings


@pytest.fixture
def computer(monkeypatch):
    return Computer(monkeypatch, Plugged("Quilla cam", 1280), Plugged("Xanthe's iPhone Camera", 640))


@pytest.fixture
def examine(folder, computer, capsys):
    return lambda: (main(["doctor", "--data-dir", str(folder.path)]), capsys.readouterr().out)


@pytest.fixture
def untimed(monkeypatch):
    monkeypatch.setattr(doctor, "_reader", lambda: iter(()))


def test_a_sound_computer_is_described_without_a_name_or_a_code(examine, settings, folder, monkeypatch):
    monkeypatch.setattr(doctor, "SLOWEST_FRAME_SECONDS", 1000)
    before = {path: path.read_bytes() for path in folder.path.glob("*.sqlite")}
    status, report = examine()
    assert status == 0, report
    for wanted in (cv2.__version__, "FFMPEG", "gives 1280 by 48", "the database is sound", "ms for a whole"):
        assert wanted in report
    assert not any(
        private in report for private in ("Zebedee", "Quilla", "Xanthe", "hunter2", settings.secret)
    )
    assert before == {path: path.read_bytes() for path in folder.path.glob("*.sqlite")}


def test_nothing_is_made_before_the_first_match_and_no_camera_is_no_problem(
    examine, computer, folder, untimed
):
    computer.plugged = []
    status, report = examine()
    assert (status, "no camera is plugged in" in report, folder.path.exists()) == (0, True, False)
    folder.path.mkdir()
    assert ("no match has been stored yet" in examine()[1], list(folder.path.iterdir())) == (True, [])


def test_each_problem_comes_with_what_to_do(examine, settings, computer, folder, monkeypatch, untimed):
    folder.database.write_bytes(b"Zebedee" * 1000)
    computer.plugged[1].busy = True
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    monkeypatch.setattr(doctor, "LEAST_FREE_BYTES", 10**18)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.setitem(sys.modules, "webui.network.adapters", None)
    status, report = examine()
    lines = report.splitlines()
    advised = {line: lines[place + 1] for place, line in enumerate(lines) if "PROBLEM" in line}
    wanted = {
        "does not load": "Install rummycam again",
        "FFmpeg is missing": "install another",
        "camera 1 gives no picture": "no other program",
        "could not be examined": "Install rummycam again",
        "GB free": "Make room",
        "the database is damaged": "offers the backup",
    }
    assert (status, len(advised), "Xanthe" in report) == (1, len(wanted), False)
    for (problem, advice), (line, following) in zip(wanted.items(), advised.items(), strict=True):
        assert (problem in line, advice in following) == (True, True), line


def overwrite(folder):
    folder.database.write_bytes(b"x" * 9000)


def alter(statement):
    def run(folder):
        with closing(sqlite3.connect(folder.database)) as database:
            database.executescript(statement)

    return run


def set_aside(folder):
    overwrite(folder)
    Room(folder, ScriptedVision()).close()


def lose_the_backups_too(folder):
    overwrite(folder)
    for path in (folder.backup, *folder.older_backups):
        path.unlink()


@pytest.fixture
def played(folder):
    with closing(Room(folder, ScriptedVision())) as room:
        room.session.act(Start(("Zebedee", "Quilla")))
    back_up(folder)


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (overwrite, "offers the backup"),
        (lambda folder: folder.database.unlink(), "empty or gone"),
        (lambda folder: folder.database.write_bytes(b""), "empty or gone"),
        (alter("DROP TABLE notes"), "the database is damaged"),
        (alter("PRAGMA user_version = 99"), "Update rummycam"),
        (alter("INSERT INTO notes VALUES ('deck:Quilla', x'00')"), "taught decks that are damaged: 1"),
        (set_aside, "replaces a damaged one"),
        (lose_the_backups_too, "there is no backup"),
        (lambda folder: folder.backup.write_bytes(b""), "makes a new one"),
    ],
)
def test_a_harmed_folder_is_one_problem_and_gives_no_name_away(examine, played, folder, untimed, harm, said):
    harm(folder)
    status, report = examine()
    assert (status, report.count("PROBLEM"), said in report) == (1, 1, True), report
    assert not any(name in report for name in ("Zebedee", "Quilla")), report


def test_a_folder_that_would_be_inside_a_file_cannot_be_written_to(computer, tmp_path, untimed, capsys):
    (tmp_path / "file").touch()
    assert main(["doctor", "--data-dir", str(tmp_path / "file" / "data")]) == 1
    assert "cannot be written to" in capsys.readouterr().out

"""No match is lost to a full disk, a damaged file or a deletion of another."""

import os
import shutil
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from scorekeeper.match.changes import Undone
from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import events
from tests.webui.evening import full_disk, hosted_app
from tests.webui.stand_ins import ScriptedVision, until
from webui.data_folder import DataFolder, FolderInUse
from webui.live.actions import Bank, GoOut, Start
from webui.live.counting import KeyIn
from webui.room import Room

START = Start(("North", "East"))


def score(room, points):
    for action in (GoOut(0), KeyIn(1, points), Bank()):
        room.session.act(action)


def on_disk(folder):
    with closing(Store(folder.database, read_only=True)) as store:
        return [saved.match.totals["North"] for saved in store.matches()]


def opened(folder):
    return closing(Room(folder, ScriptedVision()))


def page(room):
    room.refresh()
    return hosted_app(room).test_client().get("/api/state").json["page"]


def test_on_a_full_disk_play_goes_on_loudly_and_is_saved_once_there_is_room(room, client, folder):
    room.session.act(START)
    score(room, 10)
    with full_disk():
        score(room, 20)
        room.tick(100)
        notice, exported = page(room)["unsaved"], client.get("/api/export.json").json
    assert str(folder.database) in notice
    assert (exported["matches"][0]["totals"]["North"], on_disk(folder)) == (30, [10])
    room.tick(200)
    assert (page(room)["unsaved"], on_disk(folder)) == (None, [30])
    for _ in range(4):
        room.session.act(Undone())
    assert on_disk(folder) == [0]


def test_whole_matches_wait_in_memory_for_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "blocked").touch()
    folder = DataFolder(tmp_path / "blocked" / "data")
    with folder.claimed(), opened(folder) as room:
        for points in (10, 20):
            room.session.act(START)
            score(room, points)
        assert page(room)["unsaved"]
        (tmp_path / "blocked").unlink()
        room.tick(100)
        assert sorted(on_disk(folder)) == [10, 20]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_match_in_a_read_only_folder_is_resumed(folder):
    with opened(folder) as room:
        room.session.act(START)
        score(room, 10)
    folder.path.chmod(0o500)
    with folder.claimed(), opened(folder) as room:
        score(room, 20)
        assert page(room)["unsaved"]
        folder.path.chmod(0o700)
        room.tick(100)
    assert on_disk(folder) == [30]


DAMAGE = {
    "header": lambda data: b"garbage" + data[7:],
    "pages": lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    "cut off": lambda data: data[:5000],
    "emptied": lambda data: b"",
    "one change": lambda data: data.replace(b'"banked"', b'"b@nked"'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_and_its_backup_is_offered_until_taken(folder, damage):
    with opened(folder) as room:
        room.session.act(START)
        score(room, 10)
    damaged = DAMAGE[damage](folder.database.read_bytes())
    folder.database.write_bytes(damaged)
    with opened(folder) as room:
        assert page(room)["match"] is None
        room.session.act(START)
        score(room, 20)
    with opened(folder) as room:
        assert page(room)["host"]["damaged"]["backup"]
        assert (room.archive.damaged / "matches.sqlite").read_bytes() == damaged
        hosted_app(room).test_client().post("/api/backup/restore")
        assert (sorted(on_disk(folder)), page(room)["host"]["damaged"]) == ([10, 20], None)


def test_a_backup_is_made_during_play(room, folder):
    room.session.act(START)
    room.tick(100)
    until(folder.backup.exists)
    with closing(Store(folder.backup, read_only=True)) as backup:
        assert [saved.match for saved in backup.matches()] == [room.session.state.log.match]


def test_a_match_that_has_had_its_time_in_the_bin_takes_its_pictures_and_names_and_leaves_the_others(
    room, vision_parts, client, folder
):
    room.session.act(START)
    score(room, 10)
    room.session.act(Start(("Wilhelmina", "East", "South")))
    room.camera.choose("0")
    vision_parts.see(room, events("East discard 2C"))
    assert list(folder.pictures.glob("*/*.jpg"))
    assert client.delete(f"/api/matches/{room.session.state.log.match.id}").status_code == 200
    for days in (7, 14, 21, 29):
        room.bin.empty(datetime.now(UTC) + timedelta(days=days))
    assert list(folder.pictures.glob("*/*.jpg"))
    room.bin.empty(datetime.now(UTC) + timedelta(days=30))
    assert (list(folder.pictures.iterdir()), on_disk(folder)) == ([], [10])
    room.close()
    assert not [path for path in folder.path.glob("*.sqlite*") if b"Wilhelmina" in path.read_bytes()]


def test_importing_on_the_page_makes_no_duplicate_and_play_goes_on(room, client, folder):
    room.session.act(START)
    score(room, 10)
    exported = client.get("/api/export.json").data
    score(room, 20)
    assert client.post("/api/import", data=exported).json["message"].endswith("1 already here")
    assert (
        client.post("/api/import?name=a.json", data=exported[:-9]).json["error"].startswith("a.json: line 2")
    )
    score(room, 30)
    assert on_disk(folder) == [60]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let a locked file be deleted")
def test_a_folder_that_is_deleted_and_made_anew_is_claimed_again(folder):
    with folder.claimed(), opened(folder) as room:
        folder.announce("the page")
        shutil.rmtree(folder.path)
        room.tick(100)
        assert folder.host_key.read_text() == room.host_key
        with pytest.raises(FolderInUse, match="the page"), DataFolder(folder.path).claimed():
            pass

"""What other programs, other versions and a wrong clock do to the data folder costs nothing."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.webui.evening import evening, move_on
from tests.webui.test_import_and_recovery import on_disk, play, teach
from webui import data_folder
from webui.data_folder import DataFolder, FolderInUse
from webui.storage.moving import folder_to_write

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows lets nobody replace an open file")


def test_an_unreadable_setting_costs_only_itself(folder):
    with evening(folder) as host:
        host.post("settings", way="taps", hints=False, auto_bank=True)
        for name in ("Granny's", "Spoiled"):
            host.post("rules/keep", name=name, rules={})
        stored = json.loads(host.room.archive.notes["settings"]) | {"colour": "red", "auto_bank": "often"}
    stored["rule_sets"][1]["rules"]["ace_points"] = "many"
    with closing(sqlite3.connect(folder.database)) as database, database:
        database.execute("UPDATE notes SET value = ? WHERE name = 'settings'", (json.dumps(stored),))
    with evening(folder) as host:
        page = host.page
    assert (page["way"], page["hints"], page["auto_bank"]) == ("taps", False, False)
    assert [kept["name"] for kept in page["rule_sets"]] == ["Granny's"]


def by_renaming(new, database):
    Path(shutil.copy(new, database.with_name("download"))).replace(database)


@posix_only
@pytest.mark.parametrize("replace", [by_renaming, shutil.copyfile])
@pytest.mark.parametrize("noticed_by", ["a tap", "the heartbeat", "the exit"])
def test_a_database_that_is_replaced_in_play_is_set_aside_and_merged(folder, tmp_path, replace, noticed_by):
    with evening(theirs := DataFolder(tmp_path / "theirs")) as other:
        other.start(("West", "South"))
        other.win("West", 77)
        teach(other, "AS")
        other.post("decks/teach/save", name="Theirs")
    play(folder, 5)
    with evening(folder) as host:
        host.start()
        host.win("North", 6)
        host.start()
        host.win("North", 10)
        if noticed_by != "a tap":
            host.win("East", 20)
        replace(theirs.database, folder.database)
        if noticed_by == "a tap":
            assert host.win("East", 20)["page"]["unsaved"] is None
        if noticed_by == "the heartbeat":
            host.room.tick(0)
            assert host.sheets() == [[5], [6], [10, 20], [77]]
    with evening(folder) as host:
        assert (host.sheets(), host.page["host"]["decks"]) == ([[5], [6], [10, 20], [77]], ["Theirs"])
        assert host.totals == {"North": 10, "East": 20}
    assert theirs.database.read_bytes() in [path.read_bytes() for path in folder.path.glob("merged-*/*/*")]


@posix_only
def test_a_database_that_is_replaced_after_a_crash_is_merged_too(folder, tmp_path):
    play(theirs := DataFolder(tmp_path / "theirs"), 77)
    with evening(DataFolder(tmp_path / "before")) as host:
        host.start()
        host.win("North", 10)
        shutil.copytree(tmp_path / "before", folder.path)
    by_renaming(theirs.database, folder.database)
    with evening(folder) as host:
        assert host.sheets() == [[10], [77]]


@posix_only
def test_the_match_on_the_table_takes_up_what_a_new_database_adds_to_it(folder, tmp_path):
    play(folder, 10)
    with evening(theirs := DataFolder(shutil.copytree(folder.path, tmp_path / "theirs"))) as other:
        other.win("East", 20)
    with evening(folder) as host:
        by_renaming(theirs.database, folder.database)
        host.room.tick(0)
        host.win("North", 30)
        assert host.sheets() == [[10, 20, 30]]


@pytest.mark.parametrize(("first_plays_on", "sheets"), [(False, [[12]]), (True, [[10, 5], [12]])])
def test_a_copy_that_could_not_lock_the_folder_never_writes_over_one_that_did(folder, first_plays_on, sheets):
    play(folder, 10)
    (folder.path / "lock").mkdir()  # no lock can be taken, as in a read-only folder, and this binds root too
    with folder.claimed(), evening(folder) as first:
        (folder.path / "lock").rmdir()
        with (same := DataFolder(folder.path)).claimed(), evening(same) as second:
            second.act("correct", row=0, winner="North", subtotal=12)
            if first_plays_on:
                first.win("East", 5)
            first.room.tick(100)
            assert ("already running" in first.page["unsaved"], on_disk(folder.database)) == (True, [[12]])
        first.room.tick(200)
        assert (first.page["unsaved"], first.totals["North"]) == (None, 10 if first_plays_on else 12)
        with pytest.raises(FolderInUse), DataFolder(folder.path).claimed():
            pass
    assert on_disk(folder.database) == sheets


def test_a_clock_that_is_a_year_ahead_does_not_empty_the_bin(folder):
    with evening(folder) as host:
        host.client.delete(f"/api/matches/{host.start()}")
        teach(host, "AS")
        host.post("decks/teach/drop")
    for days in (365, 365.1, 366, 1, 2):
        with evening(folder) as host:
            host.room.bin.empty(datetime.now(UTC) + timedelta(days=days))
            assert [len(kept) for kept in host.get("bin").values()] == [1, 1]
    with evening(folder) as host:
        for days in (12, 22, 32):
            host.room.bin.empty(datetime.now(UTC) + timedelta(days=days))
        assert host.get("bin") == {"matches": [], "decks": []}


def test_on_windows_every_folder_in_appdata_is_moved_out_of_it(tmp_path, monkeypatch):
    local = tmp_path / "AppData" / "Local"
    in_package = (
        local / "Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache/Local/rummycam"
    )
    play(DataFolder(local / "rummycam"), 11)
    play(DataFolder(in_package), 12)
    with monkeypatch.context() as windows:
        windows.setattr(data_folder, "sys", type(sys)("windows"))
        data_folder.sys.platform = "win32"
        windows.setattr(data_folder, "user_data_path", lambda name, appauthor: local / name)
        windows.setattr(Path, "home", lambda: tmp_path)
        assert DataFolder.at(None).path == in_package
        with DataFolder(in_package).claimed(), pytest.raises(FolderInUse):
            folder_to_write(None)
        assert folder_to_write(None).path == DataFolder.at(None).path == tmp_path / ".rummycam"
    assert not in_package.exists()
    shutil.rmtree(local)
    with evening(DataFolder(tmp_path / ".rummycam")) as host:
        assert (host.sheets(), host.totals["North"]) == ([[11], [12]], 12)


def test_a_mended_date_is_taken_and_an_older_export_does_not_bring_the_old_one_back(folder):
    def dates():
        return [match["started"][:10] for match in host.get("history")["matches"]]

    with evening(folder) as host:
        host.start()
        host.win("North", 10)
        original = host.export()
        mended = json.loads(original)
        mended["matches"][0]["started"] = "2020-02-20T20:00:00+00:00"
        host.win("East", 20)
        assert "1 updated" in host.take_in(json.dumps(mended))
        for again in (json.dumps(mended), original):
            assert host.take_in(again).endswith("1 already here")
        assert (dates(), host.sheets()) == (["2020-02-20"], [[10, 20]])


def test_play_is_not_paused_for_an_import_of_other_matches_and_a_bad_last_match_adds_none(folder, tmp_path):
    with evening(DataFolder(tmp_path / "theirs")) as other:
        other.start()
        file = json.loads(other.export())
    file["matches"] = [file["matches"][0] | {"id": f"{number:08x}"} for number in range(45)]
    with evening(folder) as host:
        host.start()
        shown = host.get("state")
        spoiled = json.dumps(file | {"matches": [*file["matches"], {}]})
        assert (host.client.post("/api/import", data=spoiled).status_code, len(host.sheets())) == (400, 1)
        assert host.take_in(json.dumps(file)).startswith("45 matches added")
        host.post("act", **move_on(shown, "go_out", winner=0))

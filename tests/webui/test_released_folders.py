"""Data folders and exports as each released format wrote them."""

import json
import re
import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from scorekeeper.storage.database import StoreError
from scorekeeper.storage.store import Store
from tests.webui.evening import evening, full_disk
from tests.webui.photographed import as_shown

RELEASED = Path(__file__).parents[1] / "scorekeeper" / "released"
FORMAT_1, FORMAT_2, FORMAT_3 = (RELEASED / name for name in ("format-1-evening", "format-2", "format-3"))
SHEETS = [[21], [25], [30], [35, 40]]


def with_file(folder, file):
    folder.path.mkdir()
    return Path(shutil.copy(file, folder.path))


def first_columns(host):
    """The CSV without the game and the group, which came with format 4."""
    return re.sub(rb",(game,group|\w+,)\r\n", b"\r\n", host.client.get("/api/export.csv").data)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone(), list(database.iterdump())


def check_settings_deck_and_undo_history(host):
    page = host.page
    assert (page["way"], page["auto_bank"], page["host"]["deck"]) == ("taps", True, "Oma's")
    assert host.room.vision_parts.deck.known == {"AS", "2S"}
    assert host.act("redone")["totals"]["South"] == 11
    while host.page["undo"]:
        state = host.act("undone")
    assert (state["players"][1], set(state["totals"].values())) == ("South", {0})


def test_a_format_1_database_opens_whole_and_a_copy_of_it_is_kept(folder, tmp_path):
    with_file(folder, FORMAT_1 / "matches.sqlite")
    with evening(folder) as host:
        assert (host.sheets(), host.page["host"]["damaged"]) == (SHEETS, None)
        csv = (FORMAT_1 / "export.csv").read_bytes().replace(b"north", b"North")
        assert first_columns(host) == csv
        wins = {record["name"]: record["wins"] for record in host.get("history")["records"]}
        assert wins == {"North": 2, "North\u200b": 1, "\u3164": 0, "South": 0, "Nroth": 0}
        assert host.take_in((FORMAT_1 / "export.json").read_bytes()).endswith("4 already here")
        host.post("player/merge", id=host.id_of("Nroth"), into=host.id_of("North"))
        assert host.totals == {"North": 75, "South": 0}
        check_settings_deck_and_undo_history(host)
    assert dump(folder.path / "matches.format-1.sqlite") == dump(
        shutil.copy(FORMAT_1 / "matches.sqlite", tmp_path)
    )


def test_a_format_1_backup_is_restored_whole(folder):
    with_file(folder, FORMAT_1 / "backup.sqlite")
    with evening(folder) as host:
        host.post("backup/restore")
        assert host.sheets() == SHEETS
        check_settings_deck_and_undo_history(host)


def test_a_format_1_database_is_played_from_on_a_full_disk_and_migrated_later(folder):
    with_file(folder, FORMAT_1 / "matches.sqlite")
    with full_disk(), pytest.raises(StoreError):
        Store(folder.database)
    with ExitStack() as stack:
        with full_disk():
            host = stack.enter_context(evening(folder))
            host.act("redone")
            sheets = host.sheets()
        host.room.tick(100)
        assert (sheets[-1], host.page["unsaved"], host.sheets()) == ([35, 40, 11], None, sheets)


@pytest.mark.parametrize(("damage", "left"), [("text", [[21], [30], [35, 40]]), ("page", [[35, 40]])])
def test_a_damaged_format_1_database_loses_only_its_damaged_matches(folder, damage, left):
    file = with_file(folder, FORMAT_1 / "matches.sqlite")
    data = file.read_bytes()
    page = data.index(b'"points":25') // 4096 * 4096
    wiped = data[:page] + bytes(4096) + data[page + 4096 :]
    file.write_bytes(wiped if damage == "page" else data.replace(b'"points":25', b'Xpoints":25'))
    with evening(folder) as host:
        kept, lacks = host.sheets(), host.page["host"]["damaged"]["lacks"]
        assert (kept, len(lacks), host.page["host"]["decks"]) == (left, 4 - len(left), ["Oma's"])


def test_a_migration_that_is_cut_short_leaves_format_1_as_it_was(folder, monkeypatch):
    file = with_file(folder, FORMAT_1 / "matches.sqlite")
    before = dump(file)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("scorekeeper.storage.ledger.checksum", lambda _: 1 / 0)
        Store(file)
    assert dump(file) == before
    with evening(folder) as host:
        assert host.sheets() == SHEETS
    assert len(list(folder.path.glob("matches.format-*"))) == 1


def test_a_format_2_database_opens_whole(folder):
    with_file(folder, FORMAT_2 / "matches.sqlite")
    with evening(folder) as host:
        assert first_columns(host) == (FORMAT_2 / "export.csv").read_bytes()
        assert host.take_in((FORMAT_2 / "export.json").read_bytes()).endswith("5 already here")
        assert [match["standings"][0]["name"] for match in host.get("bin")["matches"]] == ["West"]
        assert sum(match["parted"] for match in host.get("history")["matches"]) == 2
        assert [player["name"] for player in host.get(f"player?id={host.id_of('North')}")["merged"]] == [
            "Nroth"
        ]
        check_settings_deck_and_undo_history(host)


def test_a_format_2_backup_is_restored_whole(folder):
    file = with_file(folder, FORMAT_2 / "matches.sqlite")
    file.rename(file.with_name("backup.sqlite"))
    with evening(folder) as host:
        host.post("backup/restore")
        assert first_columns(host) == (FORMAT_2 / "export.csv").read_bytes()
        check_settings_deck_and_undo_history(host)


def test_a_format_3_database_opens_whole(folder):
    with_file(folder, FORMAT_3 / "matches.sqlite")
    with evening(folder) as host:
        assert first_columns(host) == (FORMAT_3 / "export.csv").read_bytes()
        assert host.take_in((FORMAT_3 / "export.json").read_bytes()).endswith("4 already here")
        assert (host.page["hints"], [kept["name"] for kept in host.page["rule_sets"]]) == (
            False,
            ["Granny's"],
        )
        assert host.act("undone")["totals"] == {"North": 5, "East": 105, "South": 10}


def test_format_3_counts_seats_and_buy_ins_open_as_they_were(folder):
    """It has a count with a photo, and a match whose seats and buy-ins that format moved wrongly."""
    counts = RELEASED / "format-3-counts"
    with_file(folder, counts / "matches.sqlite")
    with evening(folder) as host:
        assert first_columns(host) == (counts / "export.csv").read_bytes()
        assert (
            json.loads(host.export())["matches"]
            == json.loads((counts / "export.json").read_bytes())["matches"]
        )
        assert host.take_in((counts / "export.json").read_bytes()).endswith("3 already here")
        outcome = host.page["hand"]["outcome"]
        assert ([row["points"] for row in outcome["rows"]], len(outcome["warnings"])) == ([18, 1, 20], 2)
        outcome = host.act("name_card", shown=as_shown(outcome, "2D"), really="3D")["page"]["hand"]["outcome"]
        assert (outcome["points"], len(outcome["photos"]), len(outcome["warnings"])) == (40, 1, 1)
        assert host.act("undone")["page"]["hand"]["outcome"]["points"] == 39

"""No tap, import or fault of the disk loses a hand."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from scorekeeper.storage.store import Store
from tests.scorekeeper.game_records import followed
from tests.webui.evening import Screen, evening, full_disk, guest_of, move_on, points_of
from tests.webui.stand_ins import photo, reading, until, write_video
from vision.tracking.report import Amendment, Report
from webui.data_folder import DataFolder


@pytest.fixture
def host(room):
    return Screen(room)


@pytest.fixture
def elsewhere(tmp_path):
    with evening(DataFolder(tmp_path / "elsewhere")) as screen:
        yield screen


def on_disk(path):
    with closing(Store(path, read_only=True)) as store:
        return sorted([row.result.points for row in saved.match.sheet] for saved in store.matches())


def play(folder, *matches):
    with evening(folder) as screen:
        ids = []
        for points in matches:
            ids.append(screen.start())
            screen.win("North", points)
    return ids


def spoil(path, old, new):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new))


def hands(number):
    return {"goal": {"kind": "hands", "number": number}, "rules": {}}


def test_a_finished_match_keeps_its_winner(host):
    host.start(("North", "East", "South"), hands=2)
    host.win("East", 40)
    host.win("North", 120)
    assert "match is over" in host.act("reseat", 400, players=["East", "South"], dealer=0)["error"]
    assert host.page["match"]["winners"] == ["North"]


@pytest.mark.parametrize("total", [100, 250])
def test_a_rematch_is_played_to_what_was_first_agreed(folder, total):
    with evening(folder) as host:
        host.start(total=total)
        host.win("North", 20)
        host.act("agreed", **hands(1))
        host.act("agreed", **hands(2))
        host.win("East", 5)
    with evening(folder) as host:
        assert host.act("rematch")["page"]["match"]["goal"] == {"kind": "total", "number": total}


def test_a_save_for_another_match_is_refused(host):
    first = host.start()
    host.win("North", 30)
    host.start(("West", "North"))
    save = move_on(host.win("West", 11), "correct", row=0, winner="North", subtotal=30)
    host.post("act", 409, **save | {"match": first})
    assert host.client.post(f"/api/hold?match={first}").status_code == 409
    assert host.totals == {"West": 11, "North": 0}
    assert host.post("act", **save)["totals"]["North"] == 30


def test_ending_the_match_never_drops_a_counted_hand(host):
    host.start()
    host.win("North", 30)
    host.count("East", 60)
    assert "score or redeal" in host.act("agreed", 400, **hands(1))["error"]
    assert host.act("bank")["totals"] == {"North": 30, "East": 60}


def test_only_the_host_puts_an_unfinished_match_aside(host, app, room):
    old, playing = host.start(), host.start(total=10)
    room.session.configure(phones=True)
    phone = Screen(room, guest_of(app))
    phone.client.get(f"/?key={room.session.state.settings.secret}")
    for kind, fields in (("start", {"players": ["A", "B"]}), ("rematch", {}), ("resume", {"match_id": old})):
        assert "only the host" in phone.act(kind, 403, **fields)["error"]
    assert phone.win("North", 10)["page"]["match"]["id"] == playing
    assert "only the host" in phone.act("resume", 403, match_id=old)["error"]
    assert phone.act("rematch")["totals"] == {"North": 0, "East": 0}


def test_deleting_the_match_in_play_leaves_the_table_empty(folder):
    with evening(folder) as host:
        host.start()
        host.client.delete(f"/api/matches/{host.start()}")
        assert host.page["match"] is None
    with evening(folder) as host:
        assert host.page["match"] is None


def test_a_deleted_match_comes_back_from_the_bin_with_its_undo_history(host):
    id = host.start()
    host.win("North", 30)
    host.client.delete(f"/api/matches/{id}")
    assert (host.sheets(), host.get("history")["records"]) == ([], [])
    host.act("resume", 400, match_id=id)
    host.post("bin/match", id=host.get("bin")["matches"][0]["id"])
    assert (host.sheets(), host.page["match"], host.get("bin")["matches"]) == ([[30]], None, [])
    host.act("resume", match_id=id)
    assert host.act("undone")["totals"]["North"] == 0


def shared_match(host, elsewhere):
    id = host.start()
    host.win("North", 10)
    elsewhere.take_in(host.export())
    elsewhere.act("resume", match_id=id)


def as_format_1(export):
    file = json.loads(export)
    for match in file["matches"]:
        match.pop("history", None)
        match.pop("player_ids", None)
    return json.dumps(file | {"format": 1})


@pytest.mark.parametrize("saved_as", [bytes, as_format_1])
def test_two_copies_that_have_parted_are_both_kept_and_each_goes_on(host, elsewhere, saved_as):
    shared_match(host, elsewhere)
    host.win("East", 21)
    host.win("East", 22)
    elsewhere.win("North", 33)
    message = host.take_in(saved_as(elsewhere.export()))
    assert host.sheets() == [[10, 21, 22], [10, 33]]
    assert "both copies are kept" in message
    assert [match["parted"] for match in host.get("history")["matches"]] == [True, True]
    assert host.totals == {"North": 10, "East": 43}
    elsewhere.win("North", 34)
    for _ in range(2):
        host.take_in(saved_as(elsewhere.export()))
        elsewhere.take_in(saved_as(host.export()))
    assert host.sheets() == elsewhere.sheets() == [[10, 21, 22], [10, 33, 34]]


@pytest.mark.parametrize("saved_as", [bytes, as_format_1])
def test_the_clock_has_no_say_in_an_import(host, elsewhere, saved_as):
    def dated(export, year):
        file = json.loads(saved_as(export))
        file["matches"][0]["updated"] = f"{year}-01-01T00:00:00+00:00"
        return json.dumps(file)

    shared_match(host, elsewhere)
    early = host.export()
    elsewhere.win("East", 20)
    assert host.take_in(dated(elsewhere.export(), 1999)).startswith("0 matches added, 1 updated")
    assert host.take_in(dated(early, 2999)).endswith("1 already here")
    assert host.totals == {"North": 10, "East": 20}


def test_an_import_that_carries_a_correction_can_be_undone(host, elsewhere):
    shared_match(host, elsewhere)
    elsewhere.act("correct", row=0, winner="East", subtotal=12)
    host.take_in(elsewhere.export())
    assert (host.totals, host.page["undo"]) == ({"North": 0, "East": 12}, "the import")
    assert host.act("undone")["totals"] == {"North": 10, "East": 0}


def test_an_export_that_was_edited_by_hand_is_kept_beside_its_match(host):
    host.start()
    host.win("North", 10)
    host.take_in(host.export().replace(b'"points": 10', b'"points": 11'))
    assert host.sheets() == [[10], [11]]


@pytest.mark.parametrize("spoiled", [b'Xpoints":11', b'"points":71'])
def test_damage_to_one_match_costs_only_that_match_and_never_reaches_a_backup(folder, spoiled):
    first = play(folder, 11, 12, 13)[0]
    spoil(folder.database, b'"points":11', spoiled)
    with evening(folder) as host:
        assert host.page["host"]["damaged"]["backup"]
        assert (host.sheets(), host.totals["North"]) == ([[12], [13]], 13)
        assert [missing["id"] for missing in json.loads(host.export())["lacks"]] == [first]
        csv = host.client.get("/api/export.csv")
        assert "incomplete" in csv.headers["Content-Disposition"]
        assert csv.text.splitlines()[-1].split(",")[:3:2] == [first, "missing"]
        host.win("East", 14)
    with evening(folder) as host:
        host.post("backup/restore")
        assert (host.sheets(), json.loads(host.export())["lacks"]) == ([[11], [12], [13, 14]], [])
        host.act("resume", match_id=first)
        assert host.act("undone")["totals"]["North"] == 0


def test_a_page_of_the_file_that_is_lost_costs_only_the_matches_on_it(folder):
    play(folder, *range(100, 130))
    data = folder.database.read_bytes()
    start = data.index(b'"points":115') // 4096 * 4096
    folder.database.write_bytes(data[:start] + bytes(4096) + data[start + 4096 :])
    with evening(folder) as host:
        export = json.loads(host.export())
        assert 0 < len(export["lacks"]) == 30 - len(export["matches"]) < 8
        host.post("backup/restore")
        assert host.sheets() == [[points] for points in range(100, 130)]


def test_a_damaged_name_never_reaches_a_backup(folder):
    play(folder, 11)
    with closing(sqlite3.connect(folder.database)) as database, database:
        database.execute("UPDATE players SET name = 'No' || char(7) || 'th' WHERE name = 'North'")
    with evening(folder) as host:
        host.post("backup/restore")
        assert host.totals == {"North": 11, "East": 0}


def follow_video(host, tmp_path, record):
    entries = followed(record).entries
    host.room.vision_parts.script = lambda _, hand: Report(None if hand.entries else Amendment(0, entries))
    start = {"start": json.dumps({"players": ["North", "East", "South"]})}
    host.client.post("/api/recorded", query_string=start, data=write_video(tmp_path / "a.avi").read_bytes())
    until(lambda: host.room.recorded.progress.done)


def test_a_recorded_hand_that_is_cut_off_before_its_count_is_saved_open(host, tmp_path):
    follow_video(host, tmp_path, "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C")
    match = host.get(f"matches/{host.post('recorded/save')['id']}")
    assert (match["sheet"], match["winners"], match["under_way"]) == ([], [], True)


def test_a_recorded_game_that_is_discarded_goes_to_the_bin(host, tmp_path):
    follow_video(host, tmp_path, "East discard 2C")
    host.client.delete("/api/recorded")
    assert (host.sheets(), len(host.get("bin")["matches"]), host.page["host"]["recorded"]) == ([], 1, None)


def test_backups_rotate_and_an_older_one_stands_in_for_a_damaged_one(folder):
    for points in range(11, 18):
        play(folder, points)
    assert [len(on_disk(path)) for path in (folder.backup, *folder.older_backups)] == [7, 6, 5, 4]
    for path in (folder.database, folder.backup):
        spoil(path, b'"points":11', b'Xpoints":11')
    with evening(folder) as host:
        host.post("backup/restore")
        assert host.sheets() == [[points] for points in range(11, 18)]


def test_the_last_backup_of_each_of_seven_days_is_kept(folder):
    play(folder, 11)
    folder.backups.mkdir()
    for name in (f"2026-01-{day:02}_{hour}.sqlite" for day in range(1, 10) for hour in (19, 20)):
        shutil.copy(folder.backup, folder.backups / name)
    play(folder, 12)
    kept = [path.stem.removeprefix("2026-01-") for path in folder.older_backups[1:]]
    assert kept == ["09_20", "09_19", "08_20", "07_20", "06_20", "05_20", "04_20"]


def test_a_data_folder_that_is_deleted_in_play_is_made_again(folder):
    play(folder, 5)
    with evening(folder) as host:
        host.start()
        host.win("North", 10)
        shutil.rmtree(folder.path)
        assert host.win("East", 20)["page"]["unsaved"] is None
        assert host.sheets() == on_disk(folder.database) == [[5], [10, 20]]
    assert on_disk(folder.backup) == [[5], [10, 20]]


@pytest.mark.parametrize("killed", [False, True])
def test_an_export_on_a_disk_that_was_full_from_the_start_is_whole(folder, tmp_path, killed):
    with evening(DataFolder(tmp_path / "before")) as host:
        host.start()
        host.win("North", 11)
        if killed:
            shutil.copytree(tmp_path / "before", folder.path)
    if not killed:
        shutil.copytree(tmp_path / "before", folder.path)
    with full_disk(), evening(folder) as host:
        host.start()
        unsaved, export = host.win("North", 12)["page"]["unsaved"], json.loads(host.export())
    assert unsaved
    assert sorted(map(points_of, export["matches"])) == [[11], [12]]
    assert not export["lacks"]


def teach(host, *cards):
    host.room.vision_parts.readings = [reading(card, place) for place, card in enumerate(cards)]
    host.post("decks/teach")
    host.client.post("/api/decks/teach/photo", data=photo())


@pytest.mark.parametrize(("clash", "known", "binned"), [("add", {"AS", "KH"}, 0), ("replace", {"KH"}, 1)])
def test_a_deck_is_never_replaced_unasked(host, vision_parts, clash, known, binned):
    teach(host, "AS")
    host.post("decks/teach/save", name="Our deck")
    host.post("decks/use", name=None)
    teach(host, "KH")
    assert host.post("decks/teach/save", 400, name="Our deck")["taken"]
    host.post("decks/teach/save", name="Our deck", clash=clash)
    assert (vision_parts.deck.known, len(host.get("bin")["decks"])) == (known, binned)


def test_a_forgotten_deck_comes_back_from_the_bin_beside_its_namesake(host, vision_parts):
    for card in ("AS", "KH"):
        host.post("decks/forget", name="Our deck")
        teach(host, card)
        host.post("decks/teach/save", name="Our deck")
    name = host.post("bin/deck", id=host.get("bin")["decks"][0]["id"])["name"]
    host.post("decks/use", name=name)
    assert (host.page["host"]["decks"], vision_parts.deck.known) == (["Our deck", "Our deck 2"], {"AS"})


def test_a_lesson_goes_on_until_it_is_saved_or_dropped(host):
    teach(host, "AS")
    assert host.post("decks/teach")["read"] == ["AS"]
    host.post("decks/teach/drop")
    assert (host.post("decks/teach")["read"], len(host.get("bin")["decks"])) == ([], 1)


def test_a_damaged_deck_is_said_to_be_so(folder):
    with evening(folder) as host:
        teach(host, "AS")
        host.post("decks/teach/save", name="Our deck")
    with closing(sqlite3.connect(folder.database)) as database, database:
        database.execute("UPDATE notes SET value = substr(value, 1, 99) WHERE name = 'deck:Our deck'")
    with evening(folder) as host:
        assert "this taught deck is damaged; forget it and teach it again" in json.dumps(host.page["host"])

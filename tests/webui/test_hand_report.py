"""Report this hand: from the page's route, through the file, to `rummycam replay`."""

import gzip
import json
import os
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from flask.testing import FlaskClient

from rummycam.cli import main
from rummycam.differences import corrections
from scorekeeper.match.hand import Answered, Hand
from scorekeeper.rules.house_rules import USUAL
from tests.webui.evening import guest_of
from tests.webui.scripted_hand import PLAYERS
from vision.playback import read_recording
from vision.tracking.tracker import Tracker
from webui.storage.hand_recordings import HandRecordings


def saved(table, path, row=None):
    """The report of a row of the sheet, or of the hand in play, fetched as the page's link does."""
    screen = table.screen
    shown = table.shown if row is None else screen.get(f"hand?match={table.server.match.id}&row={row}")
    with screen.client.get(shown["report"]) as response:
        assert response.headers["Content-Disposition"] == "attachment; filename=rummycam-report.zip"
        path.write_bytes(response.data)
    return path


def replayed(capsys, path):
    assert main(["replay", str(path), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def report(table, tmp_path):
    """A hand in its first turns."""
    table.plain_turns("8C KS")
    return saved(table, tmp_path / "report.zip")


def test_a_replay_agrees_with_a_true_hand_and_says_where_an_edited_one_differs(table, tmp_path, capsys):
    table.play(table.first_turns, table.next_deal)
    game = replayed(capsys, saved(table, tmp_path / "true.zip", row=0))
    assert (game["totals"], game["differences"]) == ({"Seat 1": 176, "Seat 2": 0, "Seat 3": 0}, [])
    assert any(version.startswith("onnxruntime ") for version in game["versions"])

    table.screen.act("correct", row=0, winner="East", subtotal=30)
    assert main(["replay", str(saved(table, tmp_path / "edited.zip", row=0))]) == 0
    assert capsys.readouterr().out.endswith(
        "The replay differs from what the players banked:\n"
        "  the score: the replay has a rummy for Seat 1 (Seat 1 176, Seat 2 0, Seat 3 0); "
        "the players banked a win for Seat 2 (Seat 1 0, Seat 2 30, Seat 3 0)\n"
    )

    table.plain_turns("2C 9H", first=1)
    game = replayed(capsys, saved(table, tmp_path / "second.zip"))
    (hand,) = game["hands"]
    assert (hand["dealer"], hand["upcard"], len(hand["turns"])) == ("Seat 1", "10D", 2)
    assert game["differences"] == []


def test_a_hand_whose_end_the_camera_missed_is_replayed_as_far_as_it_went(
    table, tmp_path, capsys, monkeypatch
):
    def sees_a_deal_in_a_marked_frame(tracker, seen, hand, update=Tracker.update):
        return replace(update(tracker, seen, hand), next_deal=seen.held == 99)

    monkeypatch.setattr(Tracker, "update", sees_a_deal_in_a_marked_frame)
    table.play(table.first_turns, table.east_discards)
    table.held_up = 99
    table.wait(0.1)
    game = replayed(capsys, saved(table, tmp_path / "report.zip", row=0))
    assert ([len(hand["turns"]) for hand in game["hands"]], game["differences"]) == ([8], [])


def test_corrections_made_across_a_restart_are_in_the_report(table, tmp_path, capsys):
    table.first_turns()
    table.screen.act("change_card", seen="KS", really="KC", position=2)
    table.restart()
    table.play(table.east_melds, table.losers_show)
    four = next(each for each in table.shown["outcome"]["cards"] if each["card"] == "4D")
    table.screen.act("name_card", shown={key: four[key] for key in ("place", "card", "seat")}, really="9C")
    game = replayed(capsys, saved(table, tmp_path / "report.zip"))
    assert {"they said that KS is KC", "they said that 4D is 9C"} <= set(game["corrections"])
    score, *others, turn = game["differences"]
    assert "(Seat 1 176, " in score and "the page showed a rummy for Seat 1 (Seat 1 186, " in score
    assert others == ["the count: only the replay has 4D", "the count: only the players have 9C"]
    assert turn.startswith("turn 2: ") and "discards KS; " in turn and turn.endswith("discards KC")


def test_a_report_holds_no_name_and_no_held_card(table, tmp_path):
    table.fan = "2H JC KH"
    table.plain_turns("8C KS")
    table.screen.act("go_out", winner=0)
    table.screen.act("bank", anyway=True)
    assert "nothing is counted for East" in table.banked[0][2][0]
    with zipfile.ZipFile(saved(table, tmp_path / "report.zip", row=0)) as archive:
        assert archive.namelist() == ["report.json", "memory", "1.rec"]
        text = (archive.read("report.json") + archive.read("memory")).decode()
        recording = archive.extract("1.rec", tmp_path)
    assert not [word for word in (*PLAYERS, *table.fan.split()) if word in text]
    named = {each.reading.name for seen in read_recording(recording) for each in seen.sightings}
    assert named == {"JD", "8C", "KS"}


def test_only_the_host_is_offered_a_report_and_only_of_a_followed_hand(table):
    room, address = table.server.room, table.shown["report"]
    local = FlaskClient(table.screen.client.application)
    assert local.get("/api/state").json["page"]["hand"]["report"] is None
    assert local.get(address).status_code == guest_of(local.application).get(address).status_code == 403
    table.screen.post("settings", way="taps")
    table.screen.act("redeal")
    assert table.shown["report"] is None
    assert table.screen.client.get(address).status_code == 404
    match_id = table.server.match.id
    table.screen.client.delete(f"/api/matches/{match_id}")
    for days in range(0, 50, 8):
        room.bin.empty(datetime.now(UTC) + timedelta(days=days))
    assert list(room.archive.folder.recordings.iterdir()) == []


def test_a_hand_is_recorded_only_up_to_its_share(table, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("webui.storage.hand_recordings.HAND_RECORDING_BYTES", 1)
    table.first_turns()
    table.restart()
    game = replayed(capsys, saved(table, tmp_path / "report.zip"))
    assert len(table.server.room.hand_recordings.parts(table.server.match.id, table.hand.key)) == 1
    assert "the replay has no such turn" in game["differences"][-1]


def test_the_oldest_recordings_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr("webui.storage.hand_recordings.HAND_RECORDING_BYTES", 100)
    recordings = HandRecordings(tmp_path, most_bytes=300)
    for second, key in enumerate(("first", "../second", "third", "fourth")):
        part = recordings.new_part("0" * 8, key, "")
        part.write_bytes(bytes(100))
        os.utime(part.parent, (second, second))
    assert [len(recordings.parts("0" * 8, key)) for key in ("first", "../second", "fourth")] == [0, 1, 1]


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        files = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for each, data in files.items():
            archive.writestr(each, change(data) if each == name else data)


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("report.json", lambda data: data.replace(b'"format": 4', b'"format": 99'), "a newer rummycam"),
        ("report.json", lambda data: data.replace(b'"seats": 3', b'"seats": 3000000000'), "2 to 8 players"),
        ("report.json", lambda data: data.replace(b'"seat": 1', b'"seat": 7'), "does not fit a table of 3"),
        ("report.json", lambda _: b"[]", "not a rummycam report"),
        ("1.rec", lambda _: gzip.compress(b"rummycam recording 4\n[1]\n"), "the recording is damaged"),
        ("memory", lambda _: bytes(60_000_000), "larger than any report"),
    ],
)
def test_a_spoiled_report_is_refused_by_its_cause(report, capsys, name, change, reason):
    rewritten(report, name, change)
    assert main(["replay", str(report)]) == 2
    error = capsys.readouterr().err
    assert error.startswith(f"rummycam: {report}: ") and reason in error


def test_a_cut_off_report_and_flags_that_do_not_belong_are_refused(report, capsys):
    assert main(["replay", str(report), "--dealer", "North"]) == 2
    assert "leave out --dealer" in capsys.readouterr().err
    report.write_bytes(report.read_bytes()[:-200])
    assert main(["replay", str(report)]) == 2
    assert "cut off or damaged" in capsys.readouterr().err


def test_an_answer_is_given_in_words():
    hand = Hand("any", 2, 0, USUAL, pins=(Answered("who:8C:22.1", "0"),))
    assert list(corrections(hand, ("Seat 1", "Seat 2"))) == ["asked who played 8C, they answered Seat 1"]

"""Groups, notes, dates, added results, standings, places and going through a hand, by the routes."""

import csv
import io

import pytest
from flask.testing import FlaskClient

from scorekeeper.rules.games import GAMES
from scorekeeper.storage.codec import encode
from tests.webui.evening import Screen, evening
from webui.data_folder import DataFolder


@pytest.fixture
def host(room):
    return Screen(room)


def add(host, date, game, group, id=None, **totals):
    details = {"group": group, "played_at": f"{date}T20:00:00+00:00"}
    fields = {"players": list(totals), "totals": list(totals.values()), "rules": {"game": game}}
    return host.post("results", id=id, details=details, **fields)["id"]


def standings(host, query=""):
    return [
        (r["name"], r["wins"], r["matches"], r["average"]) for r in host.get(f"history?{query}")["records"]
    ]


def test_standings_are_of_a_group_a_game_and_a_period(host):
    add(host, "2025-12-30", "romme", "Club", Ann=500, Bo=100)
    add(host, "2026-01-06", "romme", " club ", Ann=100, Bo=520)
    add(host, "2026-01-13", "gin", "Club", Ann=120, Cy=30)
    add(host, "2026-01-14", "romme", "Family", Ann=510, Bo=0)
    year = "since=2026-01-01T05:00:00.000Z&until=2027-01-01T05:00:00.000Z"
    assert standings(host, f"group=CLUB&game=romme&{year}") == [("Ann", 1, 1, 100), ("Bo", 0, 1, 520)]
    assert standings(host, f"group=Club&{year}") == [
        ("Ann", 2, 2, None),
        ("Bo", 0, 1, None),
        ("Cy", 0, 1, None),
    ]
    assert standings(host, "game=romme")[0] == ("Bo", 2, 3, pytest.approx(620 / 3))
    assert host.page["host"]["groups"] == ["Family", "Club"]
    assert host.client.get("/api/history?since=yesterday").status_code == 400


def test_an_added_result_can_be_changed_but_not_played(host):
    id = add(host, "2026-01-13", "gin", "=1+1", Ann=120, Cy=30)
    add(host, "2026-01-13", "gin", "=1+1", id, Ann=20, Cy=130)
    lines = list(csv.reader(io.StringIO(host.client.get("/api/export.csv").text)))
    assert (lines[0][-2:], len(lines)) == (["game", "group"], 3)
    assert lines[2][1:] == [
        "2026-01-13T20:00:00+00:00",
        "finished",
        "",
        "Cy",
        "",
        "won",
        "130",
        "130",
        "gin",
        "'=1+1",
    ]
    assert "no hands" in host.act("resume", 400, match_id=id)["error"]
    host.post("results", 400, id=host.start(), players=["A", "B"], totals=[1, 2])


def test_details_outlast_a_restart_and_an_import_loses_no_note(folder, tmp_path):
    with evening(folder) as host, evening(DataFolder(tmp_path / "other")) as other:
        id = host.start(group="Club")
        other.take_in(host.export())
        host.post(f"matches/{id}/details", group="Club", note="At\nBo's", played_at="2020-05-05T20:00:00Z")
        host.post(f"matches/{id}/details", 400, note="x" * 501)
        other.act("resume", match_id=id)
        other.win("North", 30)
        assert "both copies are kept" in host.take_in(other.export())
    with evening(folder) as host:
        oldest = host.get("history")["matches"][-1]
        assert (oldest["id"], oldest["note"], oldest["started"][:10]) == (id, "At Bo's", "2020-05-05")
        assert host.act("undone")["page"]["match"]["details"] == {
            "group": "Club",
            "note": "",
            "played_at": None,
        }


def test_in_a_pool_whoever_lasted_longer_is_placed_higher(host):
    host.start(["Ann", "Bo", "Cy"], 60, rules=encode(GAMES["indian"].presets["Pool 101"]), group="Club")
    for counts in (["show", "60", "drop"], ["show", "80"]):
        for seat, text in enumerate(counts):
            host.act("type_in", seat=seat, text=text)
        match = host.act("bank")["page"]["match"]
    assert [tuple(each.values()) for each in match["placings"]] == [
        (1, "Ann", 0),
        (2, "Cy", 100),
        (3, "Bo", 60),
    ]
    assert match["best_hand"] == {"number": 1, "player": "Ann", "points": 80, "charged": True}
    assert host.act("rematch")["page"]["match"]["details"]["group"] == "Club"


def test_a_phone_goes_through_the_hands_of_the_match_on_the_table_alone(host, app):
    ids = []
    for points in (12, 30):
        ids.append(host.start())
        host.win("North", points)
    old, playing = (f"/api/hand?match={id}&row=0" for id in ids)
    guest = FlaskClient(app)
    assert (guest.get(old).status_code, guest.get(playing).json["outcome"]["points"]) == (403, 30)
    assert host.client.get(old).json["outcome"]["points"] == 12
    assert guest.get(playing.replace("row=0", "row=1")).status_code == 404

"""The snapshot and the players' moves, through the routes."""

import random
import threading
from dataclasses import replace

import pytest

from tests.scorekeeper.game_records import events
from tests.webui.evening import move_on
from tests.webui.nonsense import nonsense_requests, random_move
from tests.webui.stand_ins import photo, reading

PLAYERS = ["North", "East", "South"]


@pytest.fixture
def started(act):
    return act("start", players=PLAYERS)


def test_with_no_match_the_public_fields_are_empty(client):
    state = client.get("/api/state").json
    assert [state[name] for name in ("players", "turn", "melds", "totals")] == [[], None, [], {}]


def test_the_public_fields(started, client, room, vision_parts):
    room.camera.choose("0")
    vision_parts.see(room, events("East meld 9H 7H 8H  discard 2C"))
    state = client.get("/api/state").json
    assert state.pop("revision") > started["revision"]
    del state["page"]
    assert state == {
        "players": PLAYERS,
        "turn": "South",
        "melds": [{"cards": ["7H", "8H", "9H"], "firm": True}],
        "totals": dict.fromkeys(PLAYERS, 0),
    }


def test_a_page_that_is_up_to_date_is_sent_nothing(started, client):
    assert client.get(f"/api/state?since={started['revision']}").status_code == 204
    assert client.get(f"/api/state?since={started['revision'] - 1}").status_code == 200


def test_two_pages_tapping_at_once_record_one_move(started, app, act, room):
    act("go_out", winner=1)
    asked = move_on(act("key_in", seat=0, points=9), "undone")
    together, statuses = threading.Barrier(2), []

    def tap():
        together.wait()
        statuses.append(app.test_client().post("/api/act", json=asked).status_code)

    pages = [threading.Thread(target=tap) for _ in range(2)]
    for page in pages:
        page.start()
    for page in pages:
        page.join()
    assert sorted(statuses) == [200, 409]
    assert room.session.state.hand.outcome.winner == 1


def test_a_change_to_the_view_alone_makes_no_tap_stale(started, client, room):
    room.session.touch()
    asked = move_on(started, "go_out", winner=0)
    assert client.post("/api/act", json=asked).status_code == 200


@pytest.mark.parametrize(
    ("kind", "fields", "reason"),
    [
        ("bank", {}, "nobody has gone out"),
        ("add_cards", {"cards": ["1X"]}, "'1X' is not a card"),
        ("go_out", {"winner": 3}, "no such player"),
        ("reseat", {"players": ["A", "a"], "dealer": 0}, "two players are called"),
        ("start", {"players": ["A", "B"], "goal": {"kind": "total", "number": 0}}, "from 1 to"),
        ("resume", {"match_id": "nothing"}, "no such match"),
        ("rewrite", {"position": 0, "was": {"type": "voided"}, "event": None}, "has changed since"),
    ],
)
def test_a_refused_move_says_why_and_changes_nothing(started, act, room, kind, fields, reason):
    before = room.session.state.log
    assert reason in act(kind, 400, **fields)["error"]
    assert room.session.state.log is before


def test_players_leave_and_join_only_between_hands(started, act):
    act("go_out", winner=0)
    assert "between hands" in act("reseat", 400, players=["North", "West"], dealer=0)["error"]
    act("bank")
    assert act("reseat", players=["North", "West"], dealer=0)["players"] == ["North", "West"]


def test_a_finished_match_takes_no_more_hands_and_a_rematch_passes_the_deal(act):
    act("start", players=PLAYERS, goal={"kind": "hands", "number": 1})
    act("go_out", winner=0)
    finished = act("bank")["page"]["match"]
    assert "match is over" in act("go_out", 400, winner=0)["error"]
    page = act("rematch")["page"]
    assert (page["match"]["goal"], page["match"]["sheet"], page["hand"]["dealer"]) == (
        finished["goal"],
        [],
        1,
    )


def test_a_doubtful_card_in_a_photo_is_counted_with_a_warning(started, act, client, vision_parts):
    key = act("go_out", winner=0)["page"]["hand"]["key"]
    smudge = replace(reading("2D", 2, 0.1), real=0.1)
    vision_parts.readings = [reading("KS"), reading("6C", 1, 0.6), smudge, reading("KS", 3)]
    assert client.post("/api/count-photo?hand=another", data=photo()).status_code == 409
    client.post(f"/api/count-photo?hand={key}", data=photo())
    outcome = client.get("/api/state").json["page"]["hand"]["outcome"]
    assert outcome["points"] == 16
    assert outcome["warnings"] == [
        "the photo does not show 6C clearly: move closer",
        "two cards in the photo look like KS and the second was seen and is not counted",
    ]


def test_a_photo_that_is_broken_or_shows_no_cards_is_refused_by_name(client):
    assert client.post("/api/check-photo?name=a.jpg", data=b"text").json["error"].startswith("a.jpg: ")
    assert "no cards could be read" in client.post("/api/check-photo", data=photo()).json["error"]


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b" " * 100_001, 413, "the limit here is 0.1 MB"),
        (b" " * 200_000, 413, "the limit here is 0.1 MB"),
        (b"[" * 90_000, 400, "nested more than 32"),
        (b"\xff", 400, "not UTF-8"),
        (b'{"revision": 1,', 400, "line 1, column 16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_past_a_limit_is_refused_clearly(client, body, status, reason):
    response = client.post("/api/act", data=body, content_type="application/json")
    assert (response.status_code, reason in response.json["error"]) == (status, True)


def test_random_moves_are_made_or_refused_and_the_store_agrees(started, client, room):
    dice, made = random.Random(2), 0
    for _ in range(600):
        move = random_move(dice)
        asked = move_on(client.get("/api/state").json, move.pop("type"), **move)
        status = client.post("/api/act", json=asked).status_code
        assert status in (200, 400), asked
        made += status == 200
    log = room.session.state.log
    with room.archive.reading() as store:
        assert log.match in [saved.match for saved in store.matches()]
        assert store.log(log.match.id) == log
    assert made > 100


def test_no_route_fails_on_nonsense(started, app, client):
    dice = random.Random(3)
    for _ in range(12):
        for request in nonsense_requests(app, dice):
            with client.open(**request) as response:
                assert response.status_code < 500, request

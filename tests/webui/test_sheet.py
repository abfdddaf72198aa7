"""The sheet: what waits on it, what an edit may do, and the seats, deals and buy-ins that follow from it."""

from itertools import permutations

import pytest

from scorekeeper.storage.exchange import matches_in_json
from tests.scorekeeper.game_records import events
from tests.webui.evening import Screen
from tests.webui.stand_ins import until
from vision.tracking.report import Choice, Question, Report

FOUR = ["North", "East", "South", "West"]
KNOCKOUT = {"scoring": "penalty", "knockout": True}
RUMMY = "East meld 5H 6H 7H 8H  meld 3C 3D 3S  discard 2C"
WHOLE_COUNT = "count 9S 9D 9C AS JD QD KD 2D 4D 5D 6D 7D 8D 10D"


class Table(Screen):
    def hand(self, out=None, **numbers):
        players = self.players
        if out:
            self.act("go_out", winner=players.index(out))
        for name in set(players) - {out}:
            self.act("key_in", seat=players.index(name), points=numbers.get(name, 1))
        return self.act("bank")

    @property
    def players(self):
        return self.get("state")["players"]

    @property
    def dealer(self):
        return self.players[self.page["hand"]["dealer"]]

    @property
    def match(self):
        return self.page["match"]


@pytest.fixture
def host(room):
    return Table(room)


@pytest.fixture
def deal_again(room, vision_parts):
    room.camera.choose("0")
    return lambda: vision_parts.say(room, Report(next_deal=True))


def test_a_doubtful_hand_waits_outside_the_totals_and_cannot_end_the_match(
    host, room, vision_parts, deal_again
):
    host.start(FOUR[:3], total=10)
    vision_parts.see(room, events(f"{RUMMY} \n count KD"))
    deal_again()
    vision_parts.see(room, events("South discard 2C"))
    [row] = host.match["sheet"]
    assert (row["waiting"], row["scores"], host.totals["East"], host.match["winners"]) == (
        True,
        [0, 20, 0],
        0,
        [],
    )
    assert (host.dealer, host.match["standings"][1]["hands_won"]) == ("East", 0)
    assert "East,North,waiting,0,0" in host.client.get("/api/export.csv").text
    assert next(iter(matches_in_json(host.export()))).match == room.session.state.log.match
    host.act("confirmed", row=0)
    assert (host.totals["East"], host.match["winners"], host.match["sheet"][0]["warnings"]) == (
        20,
        ["East"],
        [],
    )
    assert "already" in host.act("confirmed", 400, row=0)["error"]
    assert host.act("undone")["totals"]["East"] == 0


def test_no_later_hand_ends_the_match_while_one_waits(host, room, vision_parts, deal_again):
    host.start(FOUR[:3], total=10)
    vision_parts.see(room, events(f"{RUMMY} \n count KD"))
    deal_again()
    assert host.hand("North", East=12)["page"]["match"]["winners"] == []
    assert host.act("correct", row=0, winner="East", subtotal=30)["page"]["match"]["winners"] == ["East"]


def test_an_illegal_knock_waits_too(host, deal_again):
    host.start(FOUR[:2], rules={"game": "gin"})
    host.act("go_out", winner=0)
    host.act("key_in", seat=0, points=30)
    host.act("key_in", seat=1, points=50)
    deal_again()
    assert (host.match["sheet"][0]["waiting"], host.totals["North"]) == (True, 0)


@pytest.mark.parametrize("asked", [False, True])
def test_a_sure_hand_goes_into_the_totals_unless_a_question_is_open(
    host, room, vision_parts, deal_again, asked
):
    host.start(FOUR[:3])
    vision_parts.see(room, events(f"{RUMMY} \n {WHOLE_COUNT}"))
    if asked:
        vision_parts.report = Report(question=Question("q", "Which?", (Choice("a", "A"),)))
        until(lambda: room.session.state.overlay.question)
    deal_again()
    assert host.totals["East"] == (0 if asked else 200)


def test_a_player_whom_a_confirmed_hand_knocks_out_finishes_the_hand_being_played(
    host, room, vision_parts, deal_again
):
    host.start(FOUR, total=50, rules=KNOCKOUT)
    host.act("go_out", winner=0)
    host.act("key_in", seat=1, points=60)
    deal_again()
    vision_parts.see(room, events("South discard 2C"))
    assert host.act("confirmed", row=0)["players"] == FOUR
    assert host.hand("South")["players"] == ["North", "South", "West"]


@pytest.mark.parametrize(
    ("rules", "changed"),
    [({"game": "pad", "scoring": "penalty"}, {"scoring": "collect"}), ({"game": "gin"}, {"game_bonus": 0})],
)
def test_a_finished_match_changes_only_by_an_edit_of_its_sheet(host, rules, changed):
    host.start(FOUR[:2], total=20, rules=rules)
    if rules["game"] == "gin":
        host.act("go_out", winner=0)
    host.hand(North=1, East=30)
    played, goal = host.match, host.match["goal"]
    assert "is over" in host.act("agreed", 400, goal=goal, rules=rules | changed)["error"]
    host.act("agreed", 400, goal={"kind": "total", "number": 500}, rules=rules | changed)
    host.act("agreed", 400, goal={"kind": "hands", "number": 1}, rules=rules)
    host.act("reseat", 400, players=FOUR[1::-1])
    assert (host.match, played["winners"]) == (played, ["North"])


@pytest.mark.parametrize("leaving", [*permutations(["East", "South"])])
@pytest.mark.parametrize("returning", [*permutations(["East", "South"]), "rematch"])
def test_neighbours_who_were_knocked_out_come_back_to_their_seats(host, leaving, returning):
    host.start(FOUR, total=100, rules=KNOCKOUT)
    for name in leaving:
        host.hand("North", **{name: 100})
    last = host.match["sheet"][-1]["dealer"]
    if returning == "rematch":
        host.hand("North", West=100)
        last = host.match["sheet"][-1]["dealer"]
        host.act("rematch")
    for name in () if returning == "rematch" else returning:
        host.act("bought_back", player=name)
    assert (host.players, host.dealer) == (FOUR, FOUR[(FOUR.index(last) + 1) % 4])


def test_a_buy_in_that_a_slip_made_needless_holds_again_when_that_is_mended(host):
    host.start(FOUR[:3], total=100, rules=KNOCKOUT)
    host.hand("North", East=60, South=10)
    host.hand("North", East=45, South=20)
    host.act("bought_back", player="East")
    host.hand("North", East=7)
    before = host.match
    assert host.act("correct", row=0, winner="North", scores=[0, 6, 10])["totals"]["East"] == 58
    assert next(iter(matches_in_json(host.export()))).match == host.room.session.state.log.match
    assert host.act("correct", row=0, winner="North", scores=[0, 60, 10])["totals"]["East"] == 37
    assert (host.match["buy_ins"], host.match["lines"]) == (before["buy_ins"], before["lines"])


def test_the_deal_passes_on_from_whoever_dealt_last(host):
    host.start(FOUR[:2])
    host.hand("North")
    host.hand("North")
    host.act("reseat", players=FOUR[:3])
    host.act("reseat", players=FOUR[1:3])
    assert host.dealer == "South"


def test_a_dealer_who_was_named_keeps_the_deal_when_somebody_joins(host):
    host.start(FOUR[:3])
    host.hand("North")
    host.act("reseat", players=FOUR[:3], dealer=0)
    host.act("reseat", players=FOUR)
    assert host.dealer == "North"


def test_the_deal_goes_back_when_the_last_hand_is_made_void(host):
    host.start(FOUR)
    host.hand("North")
    for winner, dealer in ((None, "North"), ("West", "East")):
        host.act("correct", row=0, winner=winner)
        assert host.dealer == dealer


@pytest.mark.parametrize(
    ("hands", "players"), [(3, FOUR), (1, ["North", "South", "West"])], ids=["play on", "end it"]
)
def test_a_goal_of_more_hands_brings_back_those_who_are_out(host, hands, players):
    host.start(FOUR, total=100, rules=KNOCKOUT)
    host.hand("North", East=100)
    host.act("agreed", goal={"kind": "hands", "number": hands}, rules=KNOCKOUT)
    while not host.match["winners"]:
        host.hand("North")
    assert host.players == players


@pytest.mark.parametrize(
    ("rules", "edit", "reason"),
    [
        (KNOCKOUT, {"scores": [5, 7, 9]}, "North went out"),
        (KNOCKOUT, {"scores": [0, -7, 9]}, "East: a player's cards add up to between 0 and 200"),
        (KNOCKOUT, {"scores": [0, 7, 8], "rummy": True}, "doubles every charge"),
        ({"game": "pad"}, {"scores": [0, 50_000, 9]}, "East: a player's score is between -10,000 and 10,000"),
    ],
)
def test_an_edit_passes_the_checks_of_a_count(host, rules, edit, reason):
    host.start(FOUR[:3], rules=rules)
    host.hand(None if "game" in rules else "North")
    assert reason in host.act("correct", 400, row=0, winner="North", **edit)["error"]


def test_big_gin_is_a_knock_once_the_nought_is_changed(host):
    host.start(FOUR[:2], rules={"game": "gin"})
    host.act("go_out", winner=0)
    host.act("key_in", seat=0, points=0)
    host.act("go_out", winner=0, rummy=True)
    host.hand(North=5, East=20)
    assert (host.match["sheet"][0]["ending"], host.totals["North"]) == ("knock", 15)

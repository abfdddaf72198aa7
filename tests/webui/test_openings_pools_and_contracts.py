"""Opening minimums, pools, contracts and Gin's dealer, over a match."""

import pytest

from scorekeeper.rules.games import GAMES
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.referee import IllegalMove
from scorekeeper.storage.codec import decode, encode
from tests.scorekeeper.game_records import played
from tests.webui.evening import Screen, evening
from vision.simulation.marking.grading import grade
from vision.simulation.staging.staged_match import stage_match

ROMME = GAMES["romme"].usual
FOUR = "North", "East", "South", "West"


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ("East meld 10S 10D JK  discard 2C", "must be worth 40, and these are worth 30"),
        ("East meld 9H 10H JH QH KH  discard 2C \n South lay-off 8H on 0  discard 3C", "meld of their own"),
    ],
)
def test_nobody_plays_before_opening(record, reason):
    with pytest.raises(IllegalMove, match=reason):
        played(record, rules=ROMME)


def test_only_first_melds_have_a_minimum():
    record = "East meld 10S 10D JK  lay-off 10C on 0  discard 2C \n North discard 3C"
    assert len(played(f"{record} \n East meld 2H 3H 4H  discard 9C", 2, ROMME).melds) == 2


def test_the_camera_names_a_first_meld_that_falls_short():
    match = stage_match(0, 2, 1, {"illegal_meld_stands": 0.9}, rules=ROMME)
    [graded] = grade(match, 5).hands
    short = {frozenset(foul.cards) for foul in graded.true.fouls if not meld_problem(foul.cards, ROMME)}
    named = {frozenset(foul.cards) for foul in graded.said.fouls if "must be worth 40" in foul.reason}
    assert short and named == short and graded.exact


def test_a_pool_buys_back_at_one_more_for_everyone_and_outlasts_a_restart(folder):
    def hand(*counts):
        for seat, text in enumerate(counts):
            host.act("type_in", seat=seat, text=text)
        return host.act("bank")["totals"]

    with evening(folder) as host:
        host.act("start", players=FOUR, rules=encode(GAMES["indian"].presets["Pool 101"]))
        hand("show", "wrong-show", "80", "drop")
        hand("show", "middle-drop", "30", "drop")
        for name in ("East", "South"):
            host.act("bought_back", player=name)
        assert host.totals == {"North": 0, "East": 41, "South": 41, "West": 40}
        hand("show", "59", "70", "drop")
        assert "101 or more" in host.act("bought_back", 400, player="South")["error"]
        host.act("mark_seat", seat=0, mark="drop")
    with evening(folder) as host:
        host.act("mark_seat", seat=1, mark="wrong-show")
        assert host.act("bank")["totals"] == {"North": 20, "East": 180, "South": 111, "West": 60}
        assert host.take_in(host.export()).endswith("1 already here")


@pytest.mark.parametrize(("rule", "dealers"), [("alternate", [1, 0]), ("winner", [0, 0]), ("loser", [1, 1])])
def test_who_deals_next_in_gin(room, rule, dealers):
    host, dealt = Screen(room), []
    host.start(rules={"game": "gin", "next_dealer": rule})
    for _ in dealers:
        host.count("North", 20)
        host.act("key_in", seat=0, points=5)
        dealt.append(host.act("bank")["page"]["hand"]["dealer"])
    assert dealt == dealers


def test_oklahoma_goes_to_150_and_one_that_was_stored_without_its_ace_rule_stays_so(room):
    oklahoma = GAMES["gin"].presets["Oklahoma"]
    match = Screen(room).act("start", players=FOUR[:2], rules=encode(oklahoma))["page"]["match"]
    assert (match["goal"]["number"], match["rules"]["ace_up_needs_gin"]) == (150, True)
    assert not decode({"game": "gin", "oklahoma": True}, HouseRules).ace_up_needs_gin

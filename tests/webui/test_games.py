"""House rules and other games, through the routes."""

import pytest

from scorekeeper.rules.cards import DECK
from scorekeeper.storage.exchange import matches_in_json
from tests.webui.photographed import as_shown, spread
from tests.webui.stand_ins import photo
from webui.storage.settings import ScoringMode

THREE, TWO = ["North", "East", "South"], ["North", "South"]
PENALTY = {"scoring": "penalty"}
KNOCKOUT = {**PENALTY, "knockout": True}
TO_100 = {"kind": "total", "number": 100}


@pytest.fixture
def score(act):
    """Banks a hand. Each count is a seat's cards or number."""

    def bank(out, *counts):
        if out is not None:
            act("go_out", winner=out)
        for seat, count in enumerate(counts):
            if isinstance(count, str):
                act("add_cards", cards=count.split(), seat=seat)
            elif count is not None:
                act("key_in", seat=seat, points=count)
        return act("bank")

    return bank


@pytest.fixture
def play(act):
    def turn(seat, discard, *melds, status=200, **fields):
        event = {"seat": seat, "drew": "stock", "melds": [meld.split() for meld in melds], "discard": discard}
        return act("enter", status, event={"type": "turn", **event, **fields})

    return turn


@pytest.fixture
def photograph(client, vision_parts):
    def send(names, **query):
        vision_parts.readings = spread(names)
        hand = client.get("/api/state").json["page"]["hand"]["key"]
        response = client.post("/api/count-photo", data=photo(), query_string={"hand": hand, **query})
        assert response.status_code == 200, response.json
        return client.get("/api/state").json["page"]["hand"]["outcome"]

    return send


def csv_lines(client):
    return [line.split(",")[4:9] for line in client.get("/api/export.csv").text.splitlines()[1:]]


def test_the_deal_size_lasts_for_the_match(act, play):
    act("start", players=TWO, rules={"deal": 7})
    play(1, "KC", "3H 4H 5H 6H")
    play(0, "QD")
    play(1, "2D", "9C 9D 9S")
    act("add_cards", cards=["AC", "2S", "4C", "6D", "8S", "JH", "KD"])
    state = act("bank")
    assert (state["totals"], state["page"]["hand"]["held"]) == ({"North": 0, "South": 41}, [7, 7])


def test_with_penalties_the_lowest_total_wins_in_the_match_and_in_history(act, score, client):
    act("start", players=THREE, rules=PENALTY, goal={"kind": "hands", "number": 2})
    score(0, None, "KH 2D", 30)
    state = score(1, 25, None, "4C")
    assert state["totals"] == {"North": 25, "East": 12, "South": 34}
    assert state["page"]["match"]["winners"] == ["East"]
    north = next(person["id"] for person in state["page"]["people"] if person["name"] == "North")
    rivals = client.get(f"/api/player?id={north}").json["rivals"]
    assert {rival["name"]: rival["ahead"] for rival in rivals} == {"East": 0, "South": 1}
    assert "new match" in act("agreed", 400, goal=TO_100, rules={})["error"]


def test_a_card_that_nobody_is_charged_for_holds_up_banking_until_it_is_given(act):
    act("start", players=THREE, rules=PENALTY)
    act("go_out", winner=0)
    outcome = act("add_cards", cards=["KH"])["page"]["hand"]["outcome"]
    assert "say whose" in act("bank", 400)["error"]
    state = act("give_cards", shown=[as_shown(outcome, "KH")], seat=2)
    assert (state["page"]["undo"], state["page"]["hand"]["outcome"]["scores"]) == (
        "giving KH to South",
        [0, 0, 10],
    )


def test_a_photographed_card_stays_with_the_player_that_it_is_moved_to(act, photograph):
    act("start", players=THREE, rules=PENALTY)
    act("go_out", winner=0)
    outcome = photograph("KS 2D 5C", seat=1)
    assert outcome["scores"] == [0, 17, 0]
    outcome = act("give_cards", shown=[as_shown(outcome, "5C")], seat=2)["page"]["hand"]["outcome"]
    act("name_card", shown=as_shown(outcome, "5C"), really="6C")
    assert act("add_cards", cards=["AH"], seat=1)["page"]["hand"]["outcome"]["scores"] == [0, 13, 6]


def test_two_decks_have_each_card_twice_and_a_correction_changes_one(act, play):
    act("start", players=TWO, rules={"decks": 2})
    play(1, "2C", "4S 5S 6S")
    melds = play(0, "3C", "6S 6H 6D")["page"]["hand"]["melds"]
    assert [meld["positions"] for meld in melds] == [[1, 1, 1], [2, 2, 2]]
    act("go_out", winner=0)
    outcome = act("add_cards", cards=["QD", "QD", "JD"])["page"]["hand"]["outcome"]
    assert outcome["points"] == 30
    assert "only 2 of QD" in act("add_cards", 400, cards=["QD"])["error"]
    state = act("name_card", shown=as_shown(outcome, "QD"), really="2D")
    assert state["page"]["hand"]["outcome"]["points"] == 22


def test_a_photo_of_two_decks_counts_both_copies(act, photograph):
    act("start", players=TWO, rules={"decks": 2})
    act("go_out", winner=0)
    outcome = photograph("8D KS 8D 3C")
    assert (outcome["points"], outcome["warnings"]) == (29, [])


@pytest.mark.parametrize("seats", [7, 8])
def test_a_large_table_plays_with_two_decks(act, score, seats):
    act("start", players=[f"Player {seat}" for seat in range(seats)])
    state = score(0, None, *["KH", "KH"], *[5] * (seats - 3))
    assert (state["totals"]["Player 0"], state["page"]["match"]["rules"]["decks"]) == (5 * seats + 5, 2)


def test_a_wild_card_shows_what_it_stands_for_until_it_is_swapped(act, play):
    act("start", players=TWO, rules={"jokers": 2})
    [meld] = play(1, "2C", "7H JK 9H")["page"]["hand"]["melds"]
    assert (meld["kind"], meld["stands_for"]) == ("run", [[], ["8H"], []])
    hand = play(0, "3C", swaps=[{"card": "8H", "meld": 0}])["page"]["hand"]
    assert (hand["melds"][0]["cards"], hand["held"], hand["can_go_rummy"]) == (
        ["7H", "8H", "9H"],
        [10, 7],
        [True, False],
    )


def knock_out_east(act, score):
    act("start", players=THREE, rules=KNOCKOUT, goal=TO_100)
    score(0, None, 60, 10)
    return score(2, 5, 45, None)


def test_a_player_is_knocked_out_and_buys_back_in_at_their_own_seat(act, score, client):
    state = knock_out_east(act, score)
    assert (state["players"], state["totals"]) == (TWO, {"North": 5, "East": 105, "South": 10})
    assert "knocked out" in act("reseat", 400, players=THREE, dealer=0)["error"]
    state = act("bought_back", player="East")
    assert (state["players"], state["totals"]["East"]) == (THREE, 10)
    assert ["East", "", "bought back", "-95", "10"] in csv_lines(client)
    assert act("undone")["players"] == TWO


def test_the_last_one_in_wins_and_a_rematch_seats_everyone(act, score):
    knock_out_east(act, score)
    assert score(1, 95, None)["page"]["match"]["winners"] == ["South"]
    act("bought_back", 400, player="East")
    assert act("rematch")["players"] == THREE


def test_a_correction_brings_back_a_player_who_was_knocked_out_by_mistake(act, score):
    knock_out_east(act, score)
    state = act("correct", row=1, winner="South", scores=[5, 15, 0])
    assert (state["players"], state["totals"]["East"]) == (THREE, 75)


@pytest.mark.parametrize(
    ("corrected", "east", "buy_ins"),
    [([5, 15, 0], 75, 0), ([50, 45, 0], 50, 1), ([5, 55, 0], 10, 1)],
    ids=["never out", "another highest total", "out all the same"],
)
def test_a_buy_in_follows_a_correction_of_the_hand_before_it(act, score, corrected, east, buy_ins):
    knock_out_east(act, score)
    act("bought_back", player="East")
    score(1, 1, None, 1)
    state = act("correct", row=1, winner="South", scores=corrected)
    assert (state["totals"]["East"], len(state["page"]["match"]["buy_ins"])) == (east, buy_ins)
    assert act("undone")["totals"]["East"] == 10


def test_gin_adds_its_bonuses_when_the_match_is_over(act, score, client):
    act("start", players=TWO, rules={"game": "gin"})
    assert score(0, 6, "7C 7D 7H 2S 3S 4S 5S KD 9H 4C")["totals"] == {"North": 17, "South": 0}
    assert score(0, 8, 8)["totals"] == {"North": 17, "South": 25}
    assert score(0, 0, 60)["totals"] == {"North": 102 + 100 + 2 * 25, "South": 25 + 25}
    assert ["North", "", "game bonus", "100", "202"] in csv_lines(client)
    state = act("correct", row=1, winner=None)
    assert state["totals"] == {"North": 102 + 200 + 2 * 25, "South": 0}


def test_an_illegal_knock_is_banked_only_if_the_table_insists(act):
    act("start", players=TWO, rules={"game": "gin", "oklahoma": True})
    act("go_out", winner=0)
    act("key_in", seat=0, points=6)
    act("key_in", seat=1, points=20)
    act("turn_up", upcard="4D")
    assert "at most 4" in act("bank", 400)["error"]
    assert act("bank", anyway=True)["totals"]["North"] == 14


def test_500_is_counted_from_photos_of_what_is_tabled_and_what_is_held(act, photograph):
    state = act("start", players=TWO, rules={"game": "500"})
    assert state["page"]["way"] == "photo"
    act("add_cards", seat=1, cards=["AS", "AD", "AC"], tabled=True)
    photograph("5D 6D 7D", seat=0, tabled=1)
    assert photograph("KH QH 9S", seat=0)["scores"] == [-11, 45]
    act("add_cards", seat=0, cards=["JK"], tabled=True)
    assert act("bank")["totals"] == {"North": 4, "South": 45}


def test_no_camera_stays_open_for_a_game_that_it_cannot_follow(act, room, vision_parts):
    room.camera.choose("0")
    act("start", players=TWO, rules={"game": "500"})
    room.camera.play_by(ScoringMode.CAMERA)
    assert (vision_parts.source.finished, room.camera.status.label) == (True, None)
    room.camera.play_by(ScoringMode.CAMERA, for_next_match=True)
    act("start", players=TWO)
    assert room.camera.follows


def test_a_score_pad_takes_signed_numbers_and_a_tied_hand_is_nobodys(act, score):
    act("start", players=THREE, rules={"game": "pad", **PENALTY}, goal={"kind": "hands", "number": 2})
    assert "nothing has been counted" in act("bank", 400)["error"]
    score(None, -20, 5, 0)
    match = score(None, 30, 1, 1)["page"]["match"]
    assert match["winners"] == ["South"]
    assert [standing["hands_won"] for standing in match["standings"]] == [1, 0, 0]


@pytest.mark.parametrize(("rules", "turns"), [({"empty_stock": "end_hand"}, 31), ({"game": "gin"}, 29)])
def test_the_hand_is_void_when_the_stock_runs_out(act, play, rules, turns):
    act("start", players=TWO, rules=rules)
    for number in range(turns):
        page = play((number + 1) % 2, str(DECK[number]))["page"]
        assert len(page["match"]["sheet"]) == (number == turns - 1)
    assert (page["match"]["sheet"][0]["winner"], page["hand"]["dealer"]) == (None, 0)
    assert act("undone")["page"]["hand"]["void"]


def test_every_game_comes_back_whole_from_its_export_and_history_keeps_them_apart(act, score, client, room):
    knock_out_east(act, score)
    act("bought_back", player="East")
    played = [room.session.state.log.match]
    for game in ("gin", "500", "pad"):
        act("start", players=TWO, rules={"game": game}, goal={"kind": "hands", "number": 1})
        score(0 if game == "gin" else None, 4, 30)
        played.append(room.session.state.log.match)
    exported = [saved.match for saved in list(matches_in_json(client.get("/api/export.json").data))]
    assert sorted(exported, key=lambda match: match.id) == sorted(played, key=lambda match: match.id)
    everything, pad = client.get("/api/history").json, client.get("/api/history?game=pad").json
    assert (everything["games"], everything["records"][0]["average"]) == (
        ["rummy", "gin", "500", "pad"],
        None,
    )
    assert ([match["game"] for match in pad["matches"]], pad["records"][0]["average"]) == (["pad"], 30)


def test_named_rules_are_offered_again_and_stated_in_plain_words(act, client):
    for jokers in (1, 2):
        ours = {"name": f"Granny's{' ' * jokers}", "rules": {"jokers": jokers, **KNOCKOUT}, "goal": TO_100}
        assert client.post("/api/rules/keep", json=ours).status_code == 200
    [kept] = client.get("/api/state").json["page"]["rule_sets"]
    act("start", players=THREE, rules=kept["rules"], goal=kept["goal"])
    book = client.get("/api/rules").json
    assert (book["names"], dict(book["parts"])["The cards"][0]) == (["Granny's"], "One deck, with 2 jokers.")
    assert "Whoever reaches 100 is out" in dict(book["parts"])["The match"][0]
    assert "The deal goes by those still in" in dict(book["parts"])["The cards"][-1]
    client.post("/api/rules/forget", json={"name": "granny's"})
    assert client.get("/api/state").json["page"]["rule_sets"] == []


@pytest.mark.parametrize(
    ("players", "rules", "reason"),
    [
        (THREE, {"game": "gin"}, "Gin is for 2 players"),
        (TWO, {"game": "gin", "jokers": 2}, "no rule of Gin"),
        (TWO, {"game": "canasta"}, "expected one of"),
        (TWO, {"decks": 4}, "from 1 to 3"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(act, players, rules, reason):
    assert reason in act("start", 400, players=players, rules=rules)["error"]


def test_a_refused_rule_is_told_without_the_path_of_its_field(act):
    assert act("start", 400, players=TWO, rules={"jokers": 5})["error"].startswith("each deck brings")
    assert act("start", 400, players=TWO, rules={"jokers": "5"})["error"].startswith("action.rules.jokers")

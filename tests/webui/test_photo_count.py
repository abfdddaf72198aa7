"""Counting from photos and checking them, through the routes, with a reader that sees what the test says."""

from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from models.cards.labels import CARD_NAMES
from models.cards.reader import Reader
from scorekeeper.storage.exchange import matches_in_json
from tests.scorekeeper.game_records import events
from tests.webui.photographed import as_shown, spread
from tests.webui.stand_ins import photo
from webui.room import Room

EAST, SOUTH = 1, 2


class Count:
    """North has gone out, and the page counts East's and South's cards."""

    def __init__(self, client, act, vision_parts, **rules):
        self.client, self.act, self.vision_parts = client, act, vision_parts
        act("start", players=["North", "East", "South"], rules=rules)
        act("go_out", winner=0)

    @property
    def page(self):
        return self.client.get("/api/state").json["page"]

    @property
    def outcome(self):
        return self.page["hand"]["outcome"]

    @property
    def cards(self):
        return " ".join(sorted(each["card"] for each in self.outcome["cards"] if each["counted"]))

    @property
    def doubts(self):
        return [(card["card"], card["doubt"]) for card in self.outcome["cards"] if card["doubt"]]

    @property
    def rows(self):
        return [row["points"] for row in self.outcome["rows"]]

    def send(self, names, status=200, **query):
        self.vision_parts.readings = spread(names)
        query["hand"] = self.page["hand"]["key"]
        response = self.client.post("/api/count-photo", query_string=query, data=photo())
        assert response.status_code == status, response.json
        return response.json

    def settle(self, card, really, which=-1):
        self.act("name_card", shown=as_shown(self.outcome, card, which), really=really)


@pytest.fixture
def count_with(client, act, vision_parts):
    return lambda **rules: Count(client, act, vision_parts, **rules)


@pytest.fixture
def count(count_with):
    return count_with()


def test_removing_one_doubtful_card_leaves_the_doubt_about_another(count, act):
    count.send("KS 2D? 7S?")
    count.settle("2D", None)
    assert (count.cards, count.outcome["warnings"]) == ("7S KS", ["the photo does not show 7S clearly"])


def test_naming_a_doubtful_card_as_itself_confirms_it_alone(count, act):
    count.send("KS 2D? 7S?")
    count.settle("7S", "7S")
    assert (count.cards, count.doubts) == ("2D 7S KS", [("2D", "unclear")])
    count.settle("2D", "2D")
    act("bank")
    assert count.client.get("/api/export.json").json["matches"][0]["sheet"][0]["result"]["warnings"] == []


@pytest.mark.parametrize("mode", ["add", "replace"])
def test_the_same_photo_again_keeps_its_corrections(count, mode):
    count.send("10D 7D 6S 9C 2D?")
    count.settle("9C", "9S")
    count.settle("2D", None)
    count.send("10D 7D 6S 9C 2D?", mode=mode)
    assert (count.cards, count.outcome["points"], count.outcome["warnings"]) == ("10D 6S 7D 9S", 32, [])


def test_another_photo_with_the_same_misreading_is_mended_and_says_so(count):
    count.send("10D 9C")
    count.settle("9C", "9S")
    count.send("9C 4H 10D", mode="replace")
    assert (count.cards, count.doubts) == ("10D 4H 9S", [("9S", "mended")])


def test_a_photo_that_shows_both_cards_is_not_mended(count):
    count.send("10D 9C")
    count.settle("9C", "9S")
    count.send("9C 9S", mode="replace")
    assert (count.cards, count.doubts) == ("9C 9S", [])


def test_a_second_photo_adds_or_replaces(count, act):
    act("add_cards", cards=["AC"])
    count.send("KS 2D")
    count.send("5H")
    assert count.cards == "2D 5H AC KS"
    count.send("6H", mode="replace")
    assert count.cards == "6H"


def test_a_losers_photo_replaces_only_their_own_cards_and_number(count, act):
    act("key_in", seat=SOUTH, points=30)
    count.send("KS 2D", seat=EAST)
    count.send("5H", seat=SOUTH)
    count.send("6H", seat=SOUTH, mode="replace")
    assert (count.cards, count.outcome["points"]) == ("2D 6H KS", 18)


@pytest.mark.parametrize(("decks", "cards"), [(1, "2D 5H KS"), (2, "2D 5H KS KS")])
def test_a_card_in_two_photos_is_a_doubt(count_with, decks, cards):
    count = count_with(decks=decks)
    count.send("KS 2D", seat=EAST)
    count.send("5H KS", seat=SOUTH)
    assert (count.cards, count.doubts) == (cards, [("KS", "elsewhere")])
    count.settle("KS", "KC", which=0)
    assert (count.cards, count.doubts) == ("2D 5H KC KS", [])


def test_one_photo_sent_for_two_losers_is_a_doubt(count):
    count.send("KS 2D", seat=EAST)
    count.send("KS 2D", seat=SOUTH)
    assert (count.cards, sorted(count.doubts)) == ("2D KS", [("2D", "elsewhere"), ("KS", "elsewhere")])


def test_what_the_rules_have_no_room_for_is_named_and_not_counted(count):
    count.send("KS 7H 7H JK ??")
    assert (count.cards, len(count.outcome["warnings"])) == ("7H KS", 3)
    assert dict(count.doubts) == {"7H": "copy", "JK": "joker", None: "unknown"}
    count.settle(None, "4C")
    count.settle("JK", None)
    assert (count.cards, count.doubts) == ("4C 7H KS", [("7H", "copy")])


def test_copies_and_jokers_count_where_the_rules_have_them(count_with):
    count = count_with(decks=2, jokers=2)
    count.send("8D KS 8D 3C JK")
    assert (count.outcome["points"], count.outcome["warnings"]) == (29 + 15, [])


@pytest.mark.parametrize("where", ["on a card", "in the notice"])
def test_the_meaning_of_a_letter_is_asked_once(count, client, where):
    count.send("VH VS")
    count.send("VC 2D?")
    assert [doubt for _, doubt in count.doubts].count("letter") == 3
    if where == "on a card":
        count.settle("JH", "QH", which=0)
    else:
        client.post("/api/decks/letter", json={"letter": "V", "rank": "Q"})
    assert (count.cards, count.doubts) == ("2D QC QH QS", [("2D", "unclear")])
    assert count.page["letter"]["means"] == "Q"


def test_a_meld_that_is_caught_in_the_photo_is_not_counted(client, act, vision_parts, room):
    count = Count(client, act, vision_parts)
    act("undone")
    room.camera.choose("0")
    vision_parts.see(room, events("East meld 5H 6H 7H  discard 2C"))
    act("go_out", winner=0)
    count.send("5H 6H 7H KS")
    assert (count.cards, count.doubts) == ("KS", [])


def test_one_tap_clears_the_count_and_undo_brings_back_its_doubts(count, act):
    count.send("KS 2D?")
    act("add_cards", cards=["AC"])
    act("clear_count")
    assert (count.cards, count.outcome["photos"]) == ("", [])
    act("undone")
    assert (count.cards, count.doubts) == ("2D AC KS", [("2D", "unclear")])


def test_a_photo_leaves_the_count_when_its_loser_turns_out_to_have_won(count, act):
    count.send("KS 2D?", seat=EAST)
    count.send("5H", seat=SOUTH)
    act("go_out", winner=EAST)
    assert (count.cards, count.doubts) == ("5H", [])
    act("go_out", winner=0)
    assert (count.cards, count.doubts) == ("2D 5H KS", [("2D", "unclear")])


def test_photos_and_doubts_last_through_an_export_and_a_restart(count, room, folder, vision_parts):
    count.send("KS 2D? JK", seat=EAST)
    hand = room.session.state.hand
    assert (
        next(iter(matches_in_json(count.client.get("/api/export.json").data))).match.hand.count == hand.count
    )
    room.close()
    with closing(Room(folder, vision_parts)) as again:
        assert (again.session.state.hand.count, len(hand.warnings)) == (hand.count, 3)


def test_the_stored_picture_shows_only_the_cards(count):
    count.send("KS")
    [shown] = count.outcome["photos"]
    picture = cv2.imdecode(np.frombuffer(count.client.get(shown["source"]).data, np.uint8), cv2.IMREAD_COLOR)
    assert list(picture.shape[1::-1]) == shown["size"] == [121, 151]
    assert count.outcome["cards"][0]["outline"] == [[0, 0], [120, 0], [120, 150], [0, 150]]


@pytest.mark.parametrize("query", [{"seat": 0}, {"seat": 3}, {"seat": "East"}, {"mode": "both"}])
def test_a_photo_for_no_loser_or_in_no_mode_is_refused(count, query):
    assert count.send("KS", status=400, **query)["error"]
    assert count.cards == ""


def test_a_correction_belongs_to_one_card_of_one_player(count):
    count.send("JC 9C", seat=EAST)
    count.settle("9C", "6C")
    count.send("9C 4H", seat=SOUTH)
    assert (count.rows, count.outcome["warnings"]) == ([16, 13], [])


def test_a_correction_stays_off_another_players_real_photo(count, client, vision_parts, shared, monkeypatch):
    monkeypatch.setattr(vision_parts, "read_all", Reader().read_all)
    for seat, name in ((EAST, "predrag/images/11.jpg"), (SOUTH, "edje/images/cam_image44.jpg")):
        query = {"hand": count.page["hand"]["key"], "seat": seat}
        client.post("/api/count-photo", query_string=query, data=(shared / "photos" / name).read_bytes())
        if seat == EAST:
            count.settle("9C", "6C")
    assert (count.outcome["points"], {"6C", "9C"} <= set(count.cards.split())) == (68, True)


def test_a_photo_of_the_only_loser_takes_the_place_of_their_number_until_it_is_undone(
    client, act, vision_parts
):
    count = Count(client, act, vision_parts)
    act("start", players=["North", "East"])
    act("go_out", winner=0)
    act("key_in", seat=EAST, points=35)
    count.send("KS QS JS 4D")
    assert (count.outcome["points"], count.outcome["rows"][0]["set_aside"]) == (34, 35)
    assert act("undone")["page"]["hand"]["outcome"]["points"] == 35


def test_a_number_comes_back_when_the_photo_that_replaced_it_is_given_away(count, act):
    act("key_in", seat=SOUTH, points=30)
    count.send("KS 2D", seat=EAST)
    for seat, rows, awaited in ((SOUTH, [0, 12], [EAST]), (EAST, [12, 30], [])):
        act("give_cards", shown=[as_shown(count.outcome, card) for card in ("KS", "2D")], seat=seat)
        assert (count.rows, count.outcome["awaited"]) == (rows, awaited)


def test_one_photo_is_not_added_to_everybodys_numbers(count, act):
    for seat in (EAST, SOUTH):
        act("key_in", seat=seat, points=10)
    assert "has a number already" in count.send("KS QS", status=400)["error"]
    count.send("KS QS", mode="replace")
    assert count.outcome["points"] == 20


def test_a_number_beside_cards_of_no_owner_is_a_doubt(count, act):
    count.send("KS QS")
    assert (
        "in somebody's number too"
        in act("key_in", seat=EAST, points=10)["page"]["hand"]["outcome"]["warnings"][0]
    )


def test_the_loser_who_has_no_photo_is_named(count, act):
    count.send("KS 2D", seat=EAST)
    count.send("5H", seat=EAST)
    assert (count.outcome["awaited"], count.outcome["warnings"]) == (
        [SOUTH],
        ["nothing is counted for South"],
    )


def test_the_hand_waits_for_a_photo_that_is_being_read(count, act, vision_parts, monkeypatch):
    count.send("KS 2D", seat=EAST)
    meanwhile = []

    def read_slowly(picture, copies=None):
        meanwhile.append((count.page["awaits_photo"], act("bank", 400)["error"]))
        return vision_parts.readings

    monkeypatch.setattr(vision_parts, "read_all", read_slowly)
    count.send("5H", seat=SOUTH)
    assert meanwhile[0] == (True, "a photo is still being read: wait for its cards")
    assert act("bank")["totals"]["North"] == 17


def test_a_photo_replaces_nothing_that_was_entered_while_it_was_read(count, act, vision_parts, monkeypatch):
    def read_slowly(picture, copies=None):
        act("key_in", seat=SOUTH, points=7)
        return vision_parts.readings

    monkeypatch.setattr(vision_parts, "read_all", read_slowly)
    count.send("KS 2D", mode="replace", status=409)
    assert (count.rows, count.page["awaits_photo"]) == ([0, 7], False)


def test_a_doubtful_card_offers_its_likeliest_names_but_none_that_is_used_up(count, vision_parts, client):
    [card] = spread("6C?")
    card.odds[[CARD_NAMES.index(name) for name in ("8C", "9C")]] = 0.3, 0.1
    vision_parts.readings = [card, replace(card, outline=card.outline + 200)]
    client.post("/api/count-photo", query_string={"hand": count.page["hand"]["key"]}, data=photo())
    assert [each["likely"][:2] for each in count.outcome["cards"]] == [["6C", "8C"], ["8C", "9C"]]


def test_a_joker_counts_as_soon_as_the_rules_have_one(count, act):
    count.send("KS JK")
    act("agreed", goal={"kind": "total", "number": 250}, rules={"jokers": 2})
    assert (count.outcome["points"], count.doubts) == (25, [])


@pytest.mark.parametrize("apart", [60, 85])
def test_the_checker_judges_each_of_two_rows_that_lie_close(client, vision_parts, apart):
    lower = [replace(card, outline=card.outline + np.array([0, 2 * apart])) for card in spread("4H 5H 6H")]
    vision_parts.readings = spread("QS KS AS") + lower
    groups = client.post("/api/check-photo", data=photo()).json["groups"]
    assert {" ".join(sorted(group["cards"])): group["kind"] for group in groups} == {
        "AS KS QS": None,
        "4H 5H 6H": "run",
    }


def test_the_checker_names_what_it_leaves_out_and_takes_a_correction(client, vision_parts):
    vision_parts.readings = spread("7S 7H 7H JK")
    answer = client.post("/api/check-photo", data=photo()).json
    assert sorted(filter(None, (card["doubt"] for card in answer["cards"]))) == ["copy", "joker"]
    place = [card["doubt"] for card in answer["cards"]].index("copy")
    asked = {"read": answer["read"], "place": place, "card": "7D"}
    mended = client.post("/api/check-photo/card", json=asked).json
    assert (
        [group["kind"] for group in mended["groups"]],
        sum(bool(card["doubt"]) for card in mended["cards"]),
    ) == (["set"], 1)
    assert client.post("/api/check-photo/card", json=asked | {"place": 4}).status_code == 400


def test_small_cards_bring_the_advice_to_move_closer(client, vision_parts):
    for scale, advised in ((1, True), (2, False)):
        vision_parts.readings = spread("7S 7H", scale)
        assert ("move closer" in str(client.post("/api/check-photo", data=photo()).json["photos"])) == advised

"""Counting from photos and checking them, through the routes, with a reader that sees what the test says."""

import random
from collections import Counter
from contextlib import closing

import cv2
import numpy as np
import pytest

from scorekeeper.exchange import from_json
from tests.scorekeeper.records import events
from tests.webui.photographed import spread
from tests.webui.stand_ins import photo
from webui.room import Room

EAST, SOUTH = 1, 2


class Count:
    """North has gone out, and the page counts East's and South's cards."""

    def __init__(self, client, act, eyes, **rules):
        self.client, self.act, self.eyes = client, act, eyes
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
        return " ".join(sorted(each["card"] for each in self.outcome["cards"]))

    @property
    def doubts(self):
        shown = (card for each in self.outcome["photos"] for card in each["cards"])
        return [(card["read"], card["doubt"]) for card in shown if card["doubt"]]

    def send(self, names, status=200, **query):
        self.eyes.readings = spread(names)
        query["hand"] = self.page["hand"]["key"]
        response = self.client.post("/api/count-photo", query_string=query, data=photo())
        assert response.status_code == status, response.json
        return response.json

    def settle(self, read, card, which=-1):
        shown = self.outcome["photos"][which]
        places = [place for place, each in enumerate(shown["cards"]) if each["read"] == read]
        self.act("settle_card", photo=shown["number"], place=places[-1], card=card)


@pytest.fixture
def count_with(client, act, eyes):
    return lambda **rules: Count(client, act, eyes, **rules)


@pytest.fixture
def count(count_with):
    return count_with()


def test_removing_one_doubtful_card_leaves_the_doubt_about_another(count, act):
    count.send("KS 2D? 7S?")
    act("change_card", seen="2D", really=None, position=count.outcome["position"])
    assert (count.cards, count.outcome["warnings"]) == ("7S KS", ["the photo does not show 7S clearly"])


def test_naming_a_doubtful_card_as_itself_confirms_it_alone(count, act):
    count.send("KS 2D? 7S?")
    act("change_card", seen="7S", really="7S", position=count.outcome["position"])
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
    assert (count.cards, count.doubts) == ("10D 4H 9S", [("9C", "mended")])


def test_a_photo_that_shows_both_cards_is_not_mended(count):
    count.send("10D 9C")
    count.settle("9C", "9S")
    count.send("9C 9S", mode="replace")
    assert (count.cards, count.doubts) == ("9C 9S", [])


def test_a_second_photo_adds_or_replaces(count, act):
    act("count", cards=["AC"])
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
    count.settle("JK", "JK")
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


def test_a_meld_that_is_caught_in_the_photo_is_not_counted(client, act, eyes, room):
    count = Count(client, act, eyes)
    act("undone")
    room.camera.choose("0")
    eyes.see(room, events("East meld 5H 6H 7H  discard 2C"))
    act("go_out", winner=0)
    count.send("5H 6H 7H KS")
    assert (count.cards, count.doubts) == ("KS", [])


def test_one_tap_clears_the_count_and_undo_brings_back_its_doubts(count, act):
    count.send("KS 2D?")
    act("count", cards=["AC"])
    act("clear_count")
    assert (count.cards, count.outcome["photos"]) == ("", [])
    act("undone")
    assert (count.cards, count.doubts) == ("2D AC KS", [("2D", "unclear")])


def test_a_photo_leaves_the_count_when_its_loser_turns_out_to_have_won(count, act):
    count.send("KS 2D?", seat=EAST)
    count.send("5H", seat=SOUTH)
    act("go_out", winner=EAST)
    assert (count.cards, count.doubts) == ("5H", [])


def test_photos_and_doubts_last_through_an_export_and_a_restart(count, room, folder, eyes):
    count.send("KS 2D? JK", seat=EAST)
    hand = room.session.state.hand
    assert from_json(count.client.get("/api/export.json").data)[0].match.hand.photos == hand.photos
    room.close()
    with closing(Room(folder, eyes)) as again:
        assert (again.session.state.hand.photos, len(hand.warnings)) == (hand.photos, 2)


def test_the_stored_picture_shows_only_the_cards(count):
    count.send("KS")
    [shown] = count.outcome["photos"]
    picture = cv2.imdecode(np.frombuffer(count.client.get(shown["source"]).data, np.uint8), cv2.IMREAD_COLOR)
    assert list(picture.shape[1::-1]) == shown["size"] == [121, 151]
    assert shown["cards"][0]["outline"] == [[0, 0], [120, 0], [120, 150], [0, 150]]


@pytest.mark.parametrize("query", [{"seat": 0}, {"seat": 3}, {"seat": "East"}, {"mode": "both"}])
def test_a_photo_for_no_loser_or_in_no_mode_is_refused(count, query):
    assert count.send("KS", status=400, **query)["error"]
    assert count.cards == ""


@pytest.mark.parametrize("seed", range(2))
def test_after_any_repairs_the_count_holds_what_the_photos_show(count_with, room, seed):
    count, dice, names = count_with(decks=1 + seed % 2), random.Random(seed), ["KS", "2D", "7H", "JK"]
    for _ in range(60):
        card, seat = dice.choice(names), dice.choice([None, EAST, SOUTH])
        number = len(room.session.state.hand.photos) - dice.randrange(3)
        if dice.random() < 0.3:
            seen = " ".join(name + dice.choice(["", "?"]) for name in dice.choices(names, k=3))
            count.send(seen, mode=dice.choice(["add", "replace"]), **({"seat": seat} if seat else {}))
        else:
            action = dice.choice(
                [
                    {"type": "settle_card", "photo": number, "place": dice.randrange(4), "card": card},
                    {"type": "settle_card", "photo": number, "place": dice.randrange(4), "card": None},
                    {"type": "assign_photo", "photo": number, "seat": seat},
                    {"type": "drop_photo", "photo": number},
                    {"type": "count", "cards": [card]},
                    {
                        "type": "change_card",
                        "seen": card,
                        "really": dice.choice([None, *names]),
                        "position": 0,
                    },
                ]
            )
            body = {"revision": count.client.get("/api/state").json["revision"], "action": action}
            assert count.client.post("/api/act", json=body).status_code in (200, 400)
        shown = [each for taken in count.outcome["photos"] for each in taken["cards"]]
        assert Counter(each["card"] for each in shown if each["counted"]) <= Counter(count.cards.split())
        assert all(each["counted"] or each["doubt"] or each["settled"] for each in shown)


def test_the_checker_names_what_it_leaves_out_and_takes_a_correction(client, eyes):
    eyes.readings = spread("7S 7H 7H JK")
    answer = client.post("/api/check-photo", data=photo()).json
    assert sorted(filter(None, (card["doubt"] for card in answer["photo"]["cards"]))) == ["copy", "joker"]
    place = [card["doubt"] for card in answer["photo"]["cards"]].index("copy")
    asked = {"read": answer["read"], "place": place, "card": "7D"}
    mended = client.post("/api/check-photo/card", json=asked).json
    assert ([group["kind"] for group in mended["groups"]], len(mended["warnings"])) == (["set"], 1)
    assert client.post("/api/check-photo/card", json=asked | {"place": 4}).status_code == 400


def test_small_cards_bring_the_advice_to_move_closer(client, eyes):
    for scale, advised in ((1, True), (2, False)):
        eyes.readings = spread("7S 7H", scale)
        assert ("move closer" in str(client.post("/api/check-photo", data=photo()).json["photo"])) == advised

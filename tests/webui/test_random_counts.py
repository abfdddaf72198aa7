"""Photos, numbers, corrections, changes of owner, two screens and Undo, all thrown at one count."""

from collections import Counter
from random import Random

import pytest

from tests.webui.evening import Screen, move_on
from tests.webui.photographed import spread
from tests.webui.stand_ins import photo

PLAYERS = "North", "East", "South", "West"
CARDS = "KS", "KH", "2D", "7H", "8H", "9H", "AH", "JK"
TEXTS = "10+15", "64,5", "K Q 5", "9C-JC", "", "7H..9H / K", "7"
GAMES = [{}, {"scoring": "penalty"}, {"decks": 2, "jokers": 2}, {"game": "500"}, {"game": "pad"}]


class Player(Screen):
    """Acts on what it last saw, however old that is."""

    def __init__(self, room, dice):
        super().__init__(room)
        self.dice = dice
        self.look()

    def look(self):
        self.seen = self.get("state")

    def send(self, kind, **fields):
        response = self.client.post("/api/act", json=move_on(self.seen, kind, **fields))
        assert response.status_code in (200, 400, 409), response.json
        return response.status_code == 200

    def enter_something(self):
        """Gives what it was allowed to take away, as a test of a seat and of a card or number."""
        dice, outcome = self.dice, self.seen["page"]["hand"]["outcome"]
        seat, card = dice.choice(outcome["rows"])["seat"], dice.choice(CARDS)
        target = dice.choice(outcome["cards"] or [{"place": 0, "card": card, "seat": None, "photo": 0}])
        shown = {key: target[key] for key in ("place", "card", "seat")}
        in_photo = {each["card"] for each in outcome["cards"] if each["photo"] == (target["photo"] or 0)}
        match dice.randrange(9):
            case 0 | 1:
                return self.photograph(dice.choice([None, seat]), dice.choice(["add", "add", "replace"]))
            case 2:
                self.send("type_in", seat=seat, text=dice.choice(TEXTS))
                return lambda owner, _: owner == seat
            case 3:
                self.send("key_in", seat=seat, points=dice.randrange(60))
                return lambda owner, _: owner == seat
            case 4:
                self.send(
                    "add_cards", seat=seat, cards=[dice.choice([card, "Q"])], tabled=dice.random() < 0.3
                )
            case 5:
                self.send("name_card", shown=shown, really=dice.choice([None, card, target["card"]]))
                return lambda owner, what: (owner, what) == (target["seat"], target["card"])
            case 6:
                self.send("give_cards", shown=[shown], seat=seat)
                return lambda owner, what: (owner, what) == (target["seat"], target["card"])
            case 7:
                self.send("drop_photo", photo=target["photo"] or 0)
                return lambda _, what: what in in_photo
            case _ if outcome["ender"] is not None:
                self.send("go_out", winner=dice.randrange(len(PLAYERS)))
        return lambda *_: False

    def photograph(self, seat, mode):
        """No two of these photos are the same."""
        names = " ".join(card + self.dice.choice(["", "", "?"]) for card in self.dice.sample(CARDS, 2))
        self.room.vision_parts.readings = spread(names, scale=1.5 + self.dice.random())
        query = {"hand": self.seen["page"]["hand"]["key"], "mode": mode, "revision": self.seen["revision"]}
        query |= {} if seat is None else {"seat": seat}
        assert self.client.post("/api/count-photo", query_string=query, data=photo()).status_code in (
            200,
            400,
            409,
        )
        return lambda owner, _: mode == "replace" and seat in (None, owner)


def entered(room):
    """Each card and number with its seat, whether it counts now or is set aside."""
    count = room.session.state.hand.count
    cards = ((each.seat, str(each.card)) for each in count.items if each.card)
    return Counter([*cards, *count.numbers, *count.set_aside])


def check_the_rows(page):
    """Each player has one count, each counted card is drawn once, and the rows add up to the result."""
    outcome, inputs = page["hand"]["outcome"], page["match"]["asks"]
    rows = [*outcome["rows"], outcome["unowned"]]
    assert not any(row["groups"] and row["number"] is not None for row in rows)
    drawn = sorted(place for row in rows for group in row["groups"] for place in group["places"])
    assert drawn == [each["place"] for each in outcome["cards"] if each["counted"]]
    assert all(
        each["counted"] or each["doubt"] or each["set_aside"] or not each["card"] for each in outcome["cards"]
    )
    if not inputs["scores_each"]:
        assert sum(row["points"] for row in rows) == outcome["subtotal"]
    elif not outcome["unowned"]["groups"]:
        assert all(row["points"] == outcome["scores"][row["seat"]] for row in outcome["rows"])
    for row in outcome["rows"]:
        if row["number"] is None and not row["groups"] and not outcome["unowned"]["groups"]:
            assert row["seat"] in outcome["awaited"]


@pytest.mark.parametrize("seed", range(10))
def test_what_is_banked_is_what_the_screen_showed_and_nothing_vanishes_unasked(room, seed):
    dice, host = Random(seed), Screen(room)
    host.start(PLAYERS, hands=100, rules=GAMES[seed % len(GAMES)])
    screens, banked = [Player(room, dice), Player(room, dice)], 0
    for _ in range(120):
        if host.page["hand"]["outcome"] is None:
            host.act("go_out", winner=0)
        screen, before, totals = dice.choice(screens), entered(room), host.totals
        if dice.random() < 0.7 or screen.seen["page"]["hand"]["outcome"] is None:
            screen.look()
        shown = screen.seen["page"]["hand"]["outcome"]
        if dice.random() < 0.1:
            if screen.send("bank", anyway=True):
                assert [host.totals[name] - totals[name] for name in PLAYERS] == shown["scores"]
                assert host.page["match"]["sheet"][-1]["warnings"] == shown["warnings"]
                banked += 1
            continue
        log = room.session.state.log
        may_go = screen.enter_something()
        gone = before - entered(room)
        assert all(may_go(*entry) for entry in gone), gone
        check_the_rows(host.page)
        if room.session.state.log is not log and dice.random() < 0.2:
            host.act("undone")
            assert room.session.state.log.match == log.match
    assert banked > 2


def test_two_screens_type_for_different_players_at_once_but_not_for_one(room):
    host = Screen(room)
    host.start(PLAYERS)
    host.act("go_out", winner=0)
    first, second = Player(room, None), Player(room, None)
    assert first.send("type_in", seat=1, text="12") and second.send("type_in", seat=2, text="30")
    assert second.send("add_cards", seat=3, cards=["K"])
    assert not (second.send("type_in", seat=1, text="5") or first.send("bank"))
    assert host.page["hand"]["outcome"]["points"] == 52

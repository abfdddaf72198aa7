"""What only looks like a foul for a moment never reaches the page, and a true one always does."""

import pytest

from scorekeeper.rules.cards import parse_cards
from scorekeeper.rules.games.choosing import chosen_rules
from tests.vision.scripted import FACE_DOWN, MELD_PLACES, PILE, Table

ROMME = ["decks=2", "deal=13", "many_melds_a_turn=yes", "opening=40"]


class WatchedTable(Table):
    """Keeps the reason of every foul that the page would have shown, if only for one frame."""

    def __init__(self, *rules):
        self.shown = set()
        super().__init__(rules=chosen_rules(None, list(rules)))

    def see(self, seen):
        super().see(seen)
        self.shown |= {foul.reason for foul in (*self.report.fouls, *self.hand.open_fouls)}


@pytest.mark.parametrize("hidden", ["KC KD KS", None])
def test_first_melds_are_too_low_only_if_no_more_come_to_light(hidden):
    table = WatchedTable(*ROMME)
    table.draw(0)
    table.lay(0, "5H 6H 7H", 0)
    table.behind_a_shoulder = 3
    if hidden:
        table.lay(0, hidden, 3)
    table.wait(2)
    table.discard(0, "2C")
    table.behind_a_shoulder = None
    table.wait(4)
    assert table.shown == (set() if hidden else {"first melds must be worth 40, and these are worth 18"})
    assert len(table.turns) == 1


def test_a_discard_that_is_put_back_for_a_card_from_the_stock_is_never_a_foul():
    table = WatchedTable()
    table.plain_turns("2C 5D 9S KC 6D 9D")
    table.take(0)
    table.wait(1)
    table.discard(0, "9D")
    table.reach(1, PILE)  # the next player is too quick, and takes nothing
    table.wait(0.2)
    table.draw(0)
    table.discard(0, "QC")
    assert (table.turns[6:], table.shown) == (["0: > QC"], set())


def test_a_meld_that_is_begun_against_another_is_no_bad_lay_off():
    table = WatchedTable(*ROMME)
    table.draw(0)
    table.lay(0, "KC KD KS KH", 0)
    table.lay(0, "5H", 0)
    table.wait(0.7)
    table.lay(0, "6H 7H", 0)
    table.discard(0, "2C")
    assert (len(table.hand.deal.melds), table.shown) == (2, set())


def test_a_bad_lay_off_is_named_though_a_card_of_its_meld_is_out_of_sight():
    table = WatchedTable()
    table.draw(0)
    table.lay(0, "4S 5S 6S", 0)
    table.discard(0, "2C")
    table.draw(1)
    table.lay(1, "7S", 0)
    table.discard(1, "9D")
    table.rows[MELD_PLACES[0]][2] = FACE_DOWN
    table.plain_turns("KH", first=2)
    table.draw(0)
    table.lay(0, "QD", 0)
    table.wait(3)
    assert [set(foul.cards) for foul in table.report.fouls] == [set(parse_cards("4S 5S 6S 7S QD"))]

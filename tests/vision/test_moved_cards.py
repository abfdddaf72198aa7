"""Cards that turn up in another place: melds that were first seen in a hand, and piles that move."""

from dataclasses import replace

import pytest

from scorekeeper.rules.house_rules import USUAL
from tests.vision.scripted import FACE_DOWN, MELD_PLACES, PILE, STOCK, Table, go_rummy, show_hands
from vision.tracking.doubts import About
from vision.tracking.table.events import NewTop, Swept


@pytest.fixture
def table():
    table = Table()
    table.plain_turns("2C 5D 9S")
    return table


def test_cards_of_a_fan_that_was_let_through_are_played_when_they_are_laid(table):
    table.rows[MELD_PLACES[2]] = ["JC", "3H", "QC", "5H", "JD", "4H", "6H"]
    table.wait(2)
    table.plain_turns("KC 6D 9D")
    table.draw(0)
    del table.rows[MELD_PLACES[2]]
    table.lay(0, "3H 4H 5H 6H", 0)
    table.lay(0, "JC JD JS", 1)
    table.discard(0, "QC")
    show_hands(table)
    assert table.turns[-1] == "0: 3H 4H 5H 6H JC JD JS > QC"
    assert table.hand.outcome.points == 150


def test_a_meld_laid_card_by_card_beside_the_stock_is_no_new_pile(table):
    table.draw(0)
    beside = STOCK[0] - 60, STOCK[1] + 230
    for name in ("7H", "8H", "9H"):
        table.reach(0, (STOCK[0], STOCK[1] + 90))
        table.rows.setdefault(beside, []).append(name)
        table.wait(1.2)
    table.discard(0, "QC")
    assert table.turns[3:] == ["0: 7H 8H 9H > QC"]


def test_a_losers_card_with_the_name_of_a_discard_is_not_the_pile_under_a_face_down_card():
    table = Table()
    table.plain_turns("2C 8C 9S")
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H", 0)
    table.lay(0, "JC JD JS", 1)
    table.discard(0, FACE_DOWN)
    table.lay(1, "8C", 4)
    table.wait(2)
    assert list(map(str, table.hand.deal.count.cards)) == ["8C"]


def test_a_table_of_squared_melds_is_not_swept_because_an_arm_hid_the_pile(table):
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H 7H", 0)
    table.discard(0, "QC")
    table.rows[MELD_PLACES[0]] = []
    table.draw(1)
    table.pile.append((None, PILE))
    table.wait(0.3)
    table.pile.pop()
    table.discard(1, "KC")
    table.wait(4)
    assert not any(isinstance(act, Swept) for act in table.tracker.events)


def test_the_top_card_of_a_meld_squared_two_turns_ago_is_no_leftover_of_a_sweep(table):
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H 7H", 0)
    table.discard(0, "QC")
    table.reach(0, MELD_PLACES[0])
    table.rows[MELD_PLACES[0]] = ["3H"]
    table.wait(3)
    table.plain_turns("KC 6D", first=1)
    table.draw(0)
    table.pile.append((None, PILE))
    table.wait(6)
    assert not any(isinstance(act, Swept) for act in table.tracker.events)


def test_a_losers_card_that_is_read_as_a_covered_melded_one_is_asked_about(table):
    go_rummy(table)
    table.rows[MELD_PLACES[0]] = ["3H"]
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.wait(8)
    table.lay(2, "2S 6H 3S 4S 10H QH KH", 5)
    table.wait(3)
    table.answer("8H")
    assert table.hand.outcome.points == 150


def test_a_question_about_a_card_waits_until_there_is_a_picture_of_it(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "8H/9H 2S 3S 4S 10H QH KH", 5)
    table.behind_a_shoulder = 5
    table.wait(3)
    assert not any(report.question for report in table.reports)
    table.behind_a_shoulder = None
    table.wait(2)
    assert table.report.question and table.report.asked_about is not None


def test_a_lay_off_made_while_the_camera_was_away_goes_into_a_turn_that_is_over():
    table = Table(seats=2)
    table.draw(0)
    table.lay(0, "3H 4H 5H", 0)
    table.discard(0, "QC")
    table.plain_turns("2C 5D", first=1)
    table.watched = False
    table.draw(1)
    table.lay(1, "6H", 0)
    table.discard(1, "9S")
    table.wait(2)
    table.plain_turns("KC")
    table.watched = True
    table.wait(3)
    table.answer("1")
    table.plain_turns("QD 4S", first=1)
    assert table.turns[3:] == ["1: +6H > ?", "0: > KC", "1: > QD", "0: > 4S"]


def test_a_count_that_is_undone_and_redone_goes_on_growing(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    shown = table.hand
    table.reach(2, MELD_PLACES[3])
    table.rows[MELD_PLACES[3]] = ["2S", "3S", "4S"]
    while table.hand.entries == shown.entries:
        table.wait(0.1)
    whole, table.hand = table.hand, table.hand.amended(len(shown.entries) - 3, ())
    table.wait(0.1)
    table.hand = whole
    table.lay(2, "10H QH KH 8C", 5)
    table.wait(2)
    assert table.hand.outcome.points == 150


def test_a_hand_that_is_joined_late_does_not_take_a_meld_beside_the_stock_for_its_pile():
    table = Table(upcard=None)
    table.rows[STOCK[0] - 90, STOCK[1] + 230] = ["8H", "9H", "10H"]
    table.wait(8)
    assert not table.hand.entries
    table.pile.append(("KD", PILE))
    table.wait(2)
    assert str(table.hand.entries[0].event.upcard) == "KD"


def test_a_tidy_pile_is_no_upcard_if_a_meld_lay_before_it():
    table = Table(upcard=None)
    table.rows[MELD_PLACES[0]] = ["8H", "9H", "10H"]
    table.pile.append(("KD", PILE))
    table.wait(4)
    table.plain_turns("2C 5D 9S")
    assert [set(map(str, meld.cards)) for meld in table.hand.deal.melds] == [{"8H", "9H", "10H"}]


def test_nobody_is_asked_who_discarded_a_card_that_may_only_have_been_uncovered():
    table = Table(upcard=None)
    table.hand = replace(table.hand, dealer_is_a_guess=True)
    table.pile = [("JC", (PILE[0] + 20, PILE[1])), ("KH", PILE)]
    table.wait(4)
    table.take(0)
    table.wait(2)
    table.discard(0, "QC")
    table.plain_turns("2C 5D", first=1)
    asked = {str(report.question.card) for report in table.reports if report.question}
    assert asked and "JC" not in asked


def test_a_cut_card_that_was_entered_as_the_deal_gives_way_to_the_true_upcard():
    table = Table(upcard="AC")
    table.hand, table.pile = replace(table.hand, camera_memory=""), []
    table.restart()
    table.wait(8)
    table.reach(2, PILE)
    table.pile.append(("KD", PILE))
    table.wait(2)
    table.plain_turns("2C 5D")
    assert (str(table.hand.entries[0].event.upcard), table.turns) == ("KD", ["0: > 2C", "1: > 5D"])


def test_a_moved_pile_is_followed_though_the_twin_of_its_top_is_melded():
    table = Table(rules=replace(USUAL, decks=2))
    table.draw(0)
    table.lay(0, "3H 4H 5H", 0)
    table.discard(0, "2C")
    table.plain_turns("KH 3H", first=1)
    elsewhere = PILE[0] + 60, PILE[1] + 260
    table.pile = []
    table.wait(1.5)
    table.rows[elsewhere] = ["KH", "3H"]
    table.wait(3)
    table.draw(0)
    table.reach(0, elsewhere)
    table.rows[elsewhere].append("9D")
    table.wait(2)
    assert isinstance(table.tracker.events[-1], NewTop)
    assert table.turns == ["0: 3H 4H 5H > 2C", "1: > KH", "2: > 3H", "0: > 9D"]


def test_a_melded_card_that_comes_back_in_its_place_is_not_counted_as_its_twin():
    table = Table(rules=replace(USUAL, decks=2))
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.lay(2, "2S 3S 4S 10H QH KH", 5)
    melds = {place: table.rows.pop(place) for place in MELD_PLACES[:2]}
    table.wait(8)
    table.rows[MELD_PLACES[0]] = melds[MELD_PLACES[0]][:1]
    table.wait(3)
    assert len(table.hand.deal.count.cards) == 13


def test_a_losers_card_that_is_moved_is_not_counted_again_as_its_twin():
    table = Table(rules=replace(USUAL, decks=2))
    go_rummy(table)
    table.lay(2, "2S 3S 4S 10H QH KH", 5)
    table.lay(1, "7H", 6)
    table.wait(20)
    table.pick_up(1, 6)
    table.lay(1, "AC AD 2D 3D 4C KS 7H", 4)
    table.wait(4)
    assert list(map(str, table.hand.deal.count.cards)).count("7H") == 1


def test_a_meld_that_was_picked_up_leaves_the_rummy_in_doubt_though_it_is_laid_there_again(table):
    table.draw(0)
    table.lay(0, "JC JD JS", 1)
    table.discard(0, "KC")
    table.plain_turns("6D 9D 5C 6C 9C", first=1)
    table.pick_up(0, 1)
    table.wait(8)
    go_rummy(table)
    show_hands(table)
    assert About.DOUBLE in table.hand.warnings

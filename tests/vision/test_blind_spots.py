"""The tracker knows what it cannot see, and says where to look."""

from dataclasses import replace

import pytest

from tests.vision.scripted import MELD_PLACES, PILE, SHOULDERS, STOCK, Table, go_rummy, show_hands
from vision.observation import Arm

RIGHT = 1
"""The place of seat 1's melds, towards the top right of the picture."""


@pytest.fixture
def table():
    table = Table()
    table.plain_turns("2C 5D 9S")
    return table


def notice(table):
    (words,) = table.report.notices
    return words


def test_a_table_in_plain_view_needs_no_notice(table):
    go_rummy(table)
    show_hands(table)
    table.wait(15)
    assert table.hand.sure and not any(report.notices for report in table.reports)


def test_a_meld_laid_out_of_frame_makes_the_hand_unsure_and_its_side_is_named(table):
    table.plain_turns("KC")
    table.draw(1)
    table.reach(1, MELD_PLACES[RIGHT])
    table.discard(1, "6D")
    table.plain_turns("9D", first=2)
    go_rummy(table)
    table.lay(1, "AC 2D 7S KS", 4)
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(4)
    assert not table.hand.sure
    assert "towards the right of the picture" in notice(table)


def test_a_winners_meld_out_of_frame_makes_the_hand_unsure_and_its_side_is_named(table):
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H", 0)
    table.discard(0, "QC")
    show_hands(table)
    table.wait(4)
    assert (table.hand.outcome.winner, table.hand.sure) == (0, False)
    assert "towards the top of the picture" in notice(table)


def test_a_meld_behind_a_shoulder_is_pointed_out_and_a_lay_off_there_makes_the_hand_unsure(table):
    table.plain_turns("KC")
    table.draw(1)
    table.lay(1, "7D 8D 9D", RIGHT)
    table.discard(1, "6S")
    table.behind_a_shoulder = RIGHT
    table.wait(11)
    assert "hides the cards towards the top right" in notice(table)
    table.draw(2)
    table.lay(2, "10D", RIGHT)
    table.discard(2, "9C")
    go_rummy(table, second_row=2)
    table.lay(1, "AC 2D 7S KS", 4)
    table.lay(2, "2S 3S 4S 10H QH KH", 5)
    table.wait(4)
    assert not table.hand.sure
    assert "towards the top right of the picture" in notice(table)
    table.behind_a_shoulder = None
    table.wait(3)
    assert "2: +10D > 9C" in table.turns
    assert table.hand.sure and not table.report.notices


def test_a_loser_who_shows_a_fan_is_asked_to_lay_it_down(table):
    go_rummy(table)
    table.lay(1, "AC AD 2D 3D 4C 7S KS", 4)
    table.held_up = 7
    table.wait(4)
    assert not table.hand.sure
    assert "Lay them flat" in notice(table)
    table.held_up = 0
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    assert table.hand.sure and not table.report.notices


def test_fans_held_during_play_need_no_notice(table):
    table.held_up = 21
    table.plain_turns("KC 6D 9D")
    assert not any(report.notices for report in table.reports)


@pytest.mark.parametrize("fan", ["2D 4C 7S 9H JD QS KH", "3H 4H 5H 9C 9D JS KC"])
def test_a_fan_that_was_taken_for_lying_cards_is_still_not_named(table, fan):
    table.draw(0)
    table.rows[MELD_PLACES[RIGHT]] = fan.split()
    table.wait(10)
    table.discard(0, "QC")
    table.plain_turns("6D 8D", first=1)
    assert table.turns[3:] == ["0: > QC", "1: > 6D", "2: > 8D"]
    assert not any(report.fouls or report.in_progress or report.question for report in table.reports)


@pytest.mark.parametrize(("hidden_seconds", "one_by_one"), [(21, False), (7, True)])
def test_cards_that_turn_up_with_no_arm_in_a_long_hidden_place_are_no_foul(table, hidden_seconds, one_by_one):
    table.behind_a_shoulder = RIGHT
    table.wait(hidden_seconds)
    table.draw(0)
    table.rows[MELD_PLACES[RIGHT]], table.behind_a_shoulder = [], None
    for card in ("6C", "6S", "8H"):
        table.rows[MELD_PLACES[RIGHT]].append(card)
        table.wait(0.2 * one_by_one)
    table.wait(5)
    table.discard(0, "QC")
    table.plain_turns("6D 8D", first=1)
    assert table.turns[3:] == ["0: > QC", "1: > 6D", "2: > 8D"]
    assert not any(report.fouls or report.in_progress or report.question for report in table.reports)


@pytest.mark.parametrize("discard", ["QC", None])
def test_a_winners_card_that_comes_to_light_after_the_count_completes_its_meld(discard):
    table = Table()
    table.draw(0)
    table.lay(0, "8H 9H 10H", 2)
    table.discard(0, "2C")
    table.plain_turns("5D 9S", first=1)
    table.draw(0)
    table.lay(0, "4C 4H", 0)
    table.lay(0, "7H" if discard else "7H 6H", 2)
    if discard:
        table.discard(0, discard)
    table.wait(2)
    table.lay(1, first := "AC AD 2D 3D 5C 7S KS", 4)
    table.lay(2, second := "2S 3S 6S 10D QD KH 8C", 5)
    table.rows[MELD_PLACES[0]].append("4S")
    table.wait(4)
    assert table.hand.deal.winner == 0
    assert sorted(map(str, table.hand.deal.count.cards)) == sorted(f"{first} {second}".split())


def test_a_dealer_whose_hand_only_goes_from_the_stock_to_the_upcard_is_known():
    table = Table(upcard=None)
    table.reach(1, MELD_PLACES[RIGHT])
    for place in [STOCK] * 15 + [(STOCK[0] + 20, STOCK[1]), PILE, PILE, STOCK]:
        table.wait(0.1, (Arm(SHOULDERS[2], place, track=1),))
    table.pile.append(("KD", PILE))
    table.wait(2)
    table.reach(2, STOCK)  # to square it
    table.wait(2)
    table.plain_turns("2C 5D 9S")
    go_rummy(table)
    show_hands(table)
    assert table.hand.sure and not any(report.question for report in table.reports)


def test_who_is_who_is_asked_about_a_discard_whose_arm_was_seen():
    table = Table()
    table.hand = replace(table.hand, dealer_is_a_guess=True)
    table.draw(0)
    table.pile.append(("2C", (PILE[0] + 20, PILE[1])))
    table.wait(3)
    table.plain_turns("5D", first=1)
    table.answer("1")
    table.plain_turns("9S 6D 8D KC 7C", first=2)
    assert {str(report.question.card) for report in table.reports if report.question} == {"5D"}

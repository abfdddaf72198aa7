"""The gate between what the tracker weighs in private and what it tells."""

import re

import numpy as np
import pytest

from scorekeeper.rules.cards import DECK
from scorekeeper.rules.games import GAMES
from scorekeeper.rules.games.choosing import chosen_rules
from tests.vision.scripted import CLEAR, MELD_PLACES, PILE, Table, go_rummy, id_of, reading, show_hands
from vision.tracking.table.events import Gone

FAN = "AC AD 2D 3D 4C 7S KS"


def named(table):
    """Every card that any report so far has held, in an entry, a foul, a question or the stored memory."""
    text = " ".join(repr(report) for report in {id(each): each for each in table.reports}.values())
    return {str(card) for card in DECK if re.search(rf"\b{card}\b", text) or repr(card) in text}


def test_a_meld_that_does_not_plainly_lie_is_told_only_when_play_has_moved_on():
    table = Table()
    table.lying = dict.fromkeys(["7H", "8H", "9H"], 0.8)
    table.draw(0)
    table.lay(0, "7H 8H 9H", 0)
    table.wait(5)
    table.discard(0, "2C")
    assert named(table) == {"KD", "2C"} and not table.report.told
    table.draw(1)
    assert table.turns == ["0: 7H 8H 9H > 2C"]
    assert id_of(reading("7H", MELD_PLACES[0])) in table.report.told


def test_a_fan_that_holds_a_meld_is_never_told():
    table = Table()
    table.lying = dict.fromkeys(["7H", "8H", "9H", "KS", "4D"], 0.8)
    table.draw(0)
    table.lay(0, "7H 8H 9H KS 4D", 0)
    table.discard(0, "2C")
    table.plain_turns("3C 4C 5C", first=1)
    assert named(table) == {"KD", "2C", "3C", "4C", "5C"}
    assert not table.report.told and len(table.turns) == 4


def test_no_foul_names_cards_that_do_not_plainly_lie():
    table = Table()
    table.lying = dict.fromkeys(["QS", "KS", "AS"], 0.9)
    table.draw(0)
    table.lay(0, "QS KS AS", 0)
    table.discard(0, "2C")
    table.plain_turns("3C", first=1)
    assert named(table) == {"KD", "2C", "3C"}
    table.lying = {}
    table.wait(0.5)
    assert not table.report.fouls
    table.wait(2)
    assert [len(foul.cards) for foul in table.report.fouls] == [3]


def test_cards_that_are_taken_back_together_all_go_though_the_place_of_one_is_soon_hidden():
    table = Table()
    table.draw(0)
    table.lay(0, "3H 4D 5D", 0)
    table.wait(3)
    x, y = MELD_PLACES[0]
    table.rows.clear()
    table.wait(0.8)
    table.wait(
        1.2, blocked=CLEAR | (np.hypot(*(np.indices(CLEAR.shape) * 40 - [[[y - 75]], [[x - 70]]])) < 45)
    )
    table.wait(0.1)
    assert {str(act.guesses[0][0]) for act in table.tracker.events if isinstance(act, Gone)} == {
        "3H",
        "4D",
        "5D",
    }


@pytest.mark.parametrize(("names", "row"), [("10S JH KC", 1), ("AS 6C", 0)])
def test_cards_that_no_arm_laid_are_never_a_foul(names, row):
    table = Table()
    table.draw(0)
    table.lay(0, "8C 9C 10C", 0)
    table.discard(0, "2C")
    table.draw(1)
    table.wait(3)
    table.rows.setdefault(MELD_PLACES[row], []).extend(names.split())
    table.wait(4)
    table.discard(1, "3D")
    table.plain_turns("4D", first=2)
    assert not any(report.fouls for report in table.reports)
    assert table.turns == ["0: 8C 9C 10C > 2C", "1: > 3D", "2: > 4D"]


def test_a_card_that_was_read_for_a_moment_is_no_foul_even_when_the_hand_is_over():
    table = Table()
    table.draw(0)
    table.lay(0, "5C 6C 7C", 2)
    table.reach(0, MELD_PLACES[2])
    table.rows[MELD_PLACES[2]].append("2C")
    table.wait(0.6)
    table.reach(0, PILE, hides=0.1)
    table.pile.append(("9D", (PILE[0] + 20, PILE[1])))
    table.wait(0.3)
    table.rows[MELD_PLACES[2]].pop()
    table.wait(3)
    table.draw(1)
    table.lay(1, "3H 4H 5H 6H", 0)
    table.lay(1, "JC JD JS", 1)
    table.discard(1, "QC")
    assert table.hand.deal.winner == 1
    assert not any(report.fouls for report in table.reports)


@pytest.mark.parametrize("name", ["3D", "5H"])
def test_a_counted_or_melded_card_that_is_being_gathered_up_is_not_counted_again(name):
    table = Table()
    go_rummy(table)
    show_hands(table)
    table.rows[MELD_PLACES[0]].remove("5H")
    table.lay(1, name, 5)
    table.wait(2)
    assert table.hand.outcome.subtotal == 75


def test_tossed_cards_that_never_plainly_lie_are_counted_once_the_hand_is_over():
    table = Table(seats=3)
    table.lying = dict.fromkeys(FAN.split(), 0.6)
    go_rummy(table)
    table.lay(1, FAN, 4)
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(2)
    assert table.hand.sure and len(table.hand.deal.count.cards) == 14


def test_a_fan_is_a_secret_in_play_and_is_counted_when_a_loser_holds_it_up_afterwards():
    table = Table()
    table.fan = FAN
    table.wait(6)
    go_rummy(table)
    assert named(table).isdisjoint(FAN.split())
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    for _ in range(4):
        table.wait(1)
    assert table.hand.sure and table.hand.outcome.subtotal == 75
    table.fan = ""
    table.restart()
    assert table.hand.outcome.subtotal == 75
    table.lay(1, FAN, 4)
    table.wait(2)
    assert table.hand.outcome.subtotal == 75


def test_a_fan_stays_secret_if_the_tally_had_to_be_bent_to_end_the_hand():
    table = Table()
    table.fan = FAN
    table.draw(0)
    table.lay(0, "3H 4H 5H 6H", 0)
    table.discard(0, "QC")
    table.lay(2, "2S 3S 5S 10H QH KH 8C", 5)
    for _ in range(8):
        table.wait(1)
    assert named(table).isdisjoint(FAN.split())


@pytest.mark.parametrize(
    ("laid", "told"), [(["2S 3S 4S", "10C JC QC KC"], False), (["2S 3S 4S 10H QH KH 8C"], True)]
)
def test_a_winner_may_still_hold_a_swapped_wild_card_until_a_loser_lays_out_a_hand(laid, told):
    table = Table(rules=chosen_rules(None, ["jokers=2", "decks=2", "deal=7"]))
    table.fan = FAN
    table.draw(0)
    table.lay(0, "7H JK 9H", 0)
    table.discard(0, "QC")
    table.plain_turns("2C 9D", first=1)
    table.draw(0)
    table.swap(0, "8H", "JK", 0)
    table.lay(0, "JS JD JH JK", 1)
    table.discard(0, "5C")
    for row, cards in enumerate(laid, 4):
        table.lay(2, cards, row)
    for _ in range(8):
        table.wait(1)
    assert table.hand.deal.winner == 0
    assert named(table) & set(FAN.split()) == set(FAN.split() if told else ())


def test_a_fan_that_all_but_lies_is_not_its_own_proof_of_a_knock():
    table = Table("5S", chosen_rules(GAMES["gin"], []), seats=2)
    table.plain_turns("KC QD")
    table.draw(0)
    table.discard(0, "JC")
    hand = "AC 2C 3C 4D 5D 6D 7H 7S 7D 2H"
    table.lying = dict.fromkeys(hand.split(), 0.9)
    table.lay(0, hand, 4)
    for _ in range(8):
        table.wait(1)
    assert named(table).isdisjoint(hand.split())


def test_a_fan_stays_secret_if_somebody_draws_after_what_seemed_to_be_the_end():
    table = Table()
    table.fan = FAN
    go_rummy(table)
    table.draw(1)
    for _ in range(8):
        table.wait(1)
    assert table.hand.deal.winner == 0 and named(table).isdisjoint(FAN.split())


def test_a_meld_that_comes_to_light_in_the_next_turn_makes_no_rummy_and_gives_no_fan_away():
    table = Table()
    table.fan = FAN
    table.plain_turns("2C 5D 9S")
    table.plain_turns("KC 6D", first=0)
    table.behind_a_shoulder = 2
    table.draw(2)
    table.lay(2, "JC JD JS", 2)
    table.discard(2, "9D")
    table.draw(0)
    table.reach(2, MELD_PLACES[2])
    table.behind_a_shoulder = None
    table.wait(1)
    table.lay(0, "3H 4H 5H 6H", 0)
    table.discard(0, "QC")
    for _ in range(8):
        table.wait(1)
    assert table.hand.deal.held == (3, 7, 4) and named(table).isdisjoint(FAN.split())


@pytest.mark.parametrize("tossed", [True, False])
def test_a_discard_that_the_gathering_turns_up_takes_the_place_of_no_card_that_was_held_up(tossed):
    table = Table()
    table.plain_turns("2C 5D 9S")
    go_rummy(table)
    table.lay(2, "2S 3S 4S 10H QH KH 8C", 5)
    table.wait(4)
    if tossed:
        table.lying = dict.fromkeys(FAN.split(), 0.6)
        table.lay(1, FAN, 4)
    else:
        table.fan = FAN
    for _ in range(20):
        table.wait(0.1)
    assert table.hand.outcome.subtotal == 75
    table.fan = ""
    table.rows.pop(MELD_PLACES[4], None)
    table.wait(3)
    table.lay(1, "5D", 6)
    table.wait(2)
    assert table.hand.outcome.subtotal == 75

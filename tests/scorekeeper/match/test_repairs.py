from dataclasses import replace

import pytest

from scorekeeper.match import repairs
from scorekeeper.match.going_out import gone_out
from scorekeeper.match.hand import Answered, Author, Hand, Misread
from scorekeeper.rules.cards import parse_card, parse_cards, written
from scorekeeper.rules.count import Counted
from scorekeeper.rules.events import Dealt, LayOff, Swap
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.refusal import Refusal
from tests.scorekeeper.game_records import followed, turn

PLAY = """
    East  meld 5H 6H 7H  discard 2C
    South meld 9S 9D 9C  discard 4D
    North lay-off 9H on 1  discard 5D
"""
OUT = f"{PLAY} \n East meld JS JD JC JH  discard 6D \n count AS 2S 3S 4S 5S 6S 7S 8S 10S KS"


def pin(seen, really):
    return Misread(parse_card(seen), really and parse_card(really))


def changed(hand, seen, really, position):
    return repairs.card_changed(hand, parse_card(seen), really and parse_card(really), position)


def doubted(hand):
    return hand.amended(len(hand.entries) - 1, (replace(hand.entries[-1], doubts=("glare",)),))


def test_a_changed_card_is_the_players_own_and_is_pinned():
    hand = changed(doubted(followed(PLAY)), "5D", "8D", 3)
    assert hand.deal.top_discard == parse_card("8D")
    assert (hand.entries[3].by, hand.entries[3].doubts, hand.pins) == (Author.PLAYER, (), (pin("5D", "8D"),))


def test_correcting_a_correction_pins_what_the_camera_really_sees():
    assert changed(changed(followed(PLAY), "5D", "8D", 3), "8D", "3D", 3).pins == (pin("5D", "3D"),)


def test_a_meld_misread_throughout_is_mended_one_card_at_a_time():
    hand = changed(followed(PLAY), "5H", "5C", 1)
    assert hand.entries[1].event.stands
    hand = changed(changed(hand, "6H", "6C", 1), "7H", "7C", 1)
    assert hand.entries[1].event == turn("East meld 5C 6C 7C  discard 2C")


def test_of_two_cards_with_one_name_the_one_that_makes_no_foul_is_changed():
    hand = replace(followed("East meld 4S 5S 6S  discard 6S"), rules=HouseRules(decks=2))
    assert changed(hand, "6S", "8D", 1).entries[1].event == turn("East meld 4S 5S 6S  discard 8D")
    assert changed(hand, "6S", "3S", 1).entries[1].event == turn("East meld 4S 5S 3S  discard 6S")


def test_a_renamed_turn_keeps_its_swaps_its_wild_cards_places_and_a_twin():
    seven, eight, joker, four = parse_cards("7S 8H JK 4H")
    wilds = {"swaps": (Swap(eight, 0),), "lay_offs": (LayOff(joker, 0, four),)}
    faint = replace(turn("East meld 7S 7S 7H  discard 2C"), **wilds)
    renamed = repairs.renamed_turn(faint, {seven: parse_card("7D")})
    assert renamed == replace(turn("East meld 7D 7S 7H  discard 2C"), **wilds)


def test_a_changed_card_of_the_count_stays_with_its_owner():
    count = Counted().adding(parse_cards("QD 2C"), 1).adding(parse_cards("QD"), 2)
    hand = gone_out(Hand("hand", 3, 0, HouseRules(decks=2)), 0, False)
    count = changed(repairs.recounted(hand, count), "QD", "3D", 0).deal.count
    assert [written(count.cards_of(seat)) for seat in (1, 2)] == ["3D 2C", "QD"]


def test_a_card_that_is_not_entered_yet_is_only_pinned():
    hand = changed(followed(PLAY), "QS", None, None)
    assert (hand.entries, hand.pins) == (followed(PLAY).entries, (pin("QS", None),))


def test_a_card_cannot_be_in_two_melds_or_changed_where_it_is_not():
    with pytest.raises(Refusal, match="already in a meld"):
        changed(followed(PLAY), "9S", "5H", 2)
    with pytest.raises(Refusal, match="not in that entry"):
        changed(followed(PLAY), "9S", "8S", 1)


def test_editing_a_turn_pins_the_card_that_was_swapped_or_taken_out():
    assert repairs.edited(followed(PLAY), 3, turn("North lay-off 9H on 1  discard 8D")).pins == (
        pin("5D", "8D"),
    )
    assert repairs.edited(followed(PLAY), 3, turn("North discard 5D")).pins == (pin("9H", None),)


def test_lay_offs_stay_on_their_melds_when_an_earlier_meld_comes_or_goes():
    without = repairs.removed(followed(PLAY), 1)
    assert [written(meld.cards) for meld in without.deal.melds] == ["9C 9D 9H 9S"]
    back = repairs.entered(without, turn("East meld 5H 6H 7H  discard 2C"), 1)
    assert back.deal == followed(PLAY).deal
    with pytest.raises(Refusal, match="9H was laid off on that meld later"):
        repairs.removed(followed(PLAY), 2)


def test_a_turn_entered_before_the_deal_was_seen_deals_first():
    hand = repairs.entered(Hand("hand", 3, 0, USUAL), turn("East discard 2C"))
    assert [entry.event for entry in hand.entries] == [Dealt(None), turn("East discard 2C")]


@pytest.mark.parametrize("first", ["East meld 4H 5H 6H 7H  discard 2C", "East meld JS QS KS  discard 2C"])
def test_a_correction_that_makes_a_later_turn_impossible_is_never_sure(first):
    assert followed(OUT).sure
    hand = repairs.rewritten(followed(OUT), 1, turn(first))
    assert hand.outcome.winner == 1
    assert "does not add up" in hand.warnings[0]


def test_keying_in_a_number_does_not_clear_doubts_about_the_cards():
    hand = doubted(followed(OUT))
    assert "glare" in repairs.recounted(hand, replace(hand.deal.count, numbers=((0, 4),))).warnings


def test_a_card_put_back_in_the_count_is_no_longer_pinned_away():
    hand = changed(followed(OUT), "KS", None, 5)
    assert (hand.pins, hand.warnings) == ((pin("KS", None),), ("9 of 10 cards seen",))
    hand = repairs.recounted(hand, Counted((*hand.deal.count.cards, *parse_cards("KS"))))
    assert (hand.pins, hand.sure, len(hand.entries)) == ((), True, 6)


def test_naming_another_winner_keeps_the_count_but_not_that_players_number():
    hand = repairs.recounted(gone_out(Hand("hand", 3, 0, USUAL), 0, False), Counted((), ((1, 5), (2, 7))))
    hand = gone_out(hand, 1, True)
    assert (len(hand.entries), hand.outcome.winner, hand.outcome.points) == (1, 1, 14)


def test_a_second_answer_replaces_the_first():
    assert repairs.answered(repairs.answered(followed(PLAY), "q", "6"), "q", "8").pins == (
        Answered("q", "8"),
    )

"""Wild cards and several decks, in melds and in turns."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from scorekeeper.rules.cards import DECK, JOKER, Card, parse_card, parse_cards, written
from scorekeeper.rules.events import Swap
from scorekeeper.rules.house_rules import HouseRules, Naturals
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.referee import IllegalMove, apply
from tests.scorekeeper.game_records import played, turn

JOKERS = HouseRules(jokers=2)


def is_plain_meld(faces, rules):
    ranks, suits = sorted(face.rank for face in faces), [face.suit for face in faces]
    if len(set(ranks)) == 1:
        return len(set(suits)) == len(suits) or (rules.decks > 1 and rules.repeat_suits)
    high = sorted(14 if rank == 1 and rules.ace_high_too else rank for rank in ranks)
    in_a_row = any(each == list(range(each[0], each[0] + len(each))) for each in (ranks, high))
    return len(set(suits)) == 1 and in_a_row


def by_brute_force(cards, rules):
    """Each wild card is tried as every card of the deck."""
    if len(cards) < 3 or Counter(cards) - Counter(rules.pack):
        return False
    wild = [card is JOKER or card.rank == rules.wild_rank for card in cards]
    for faces in product(*(DECK if is_wild else [card] for card, is_wild in zip(cards, wild, strict=True))):
        naturals = sum(card is face for card, face in zip(cards, faces, strict=True))
        enough = naturals > (len(cards) - naturals if rules.naturals is Naturals.MOST else 0)
        if enough and is_plain_meld(faces, rules):
            return True
    return False


def test_melds_with_wild_cards_agree_with_brute_force():
    dice, verdicts = random.Random(0), Counter()
    while verdicts.total() < 1200:
        rules = HouseRules(
            decks=dice.choice([1, 2]),
            jokers=3,
            wild_rank=dice.choice([None, 1, 2, 13]),
            naturals=dice.choice([*Naturals]),
            repeat_suits=dice.random() < 0.5,
            ace_high_too=dice.random() < 0.5,
        )
        low, size = dice.randrange(13), dice.randint(2, 6)
        run = [Card((low + step) % 13 + 1, "H") for step in range(size + 1)]
        alike = dice.choice([run, [Card(low + 1, suit) for suit in "CDHSCD"]])
        others = [JOKER, JOKER, Card(rules.wild_rank or 5, dice.choice("HS")), dice.choice(DECK)]
        cards = [dice.choice(others) if dice.random() < 0.3 else card for card in dice.sample(alike, size)]
        wilds = sum(map(rules.is_wild, cards))
        if wilds < 2 or (wilds == 2 and dice.random() < 0.3):  # each one more is 52 times the work
            legal = by_brute_force(cards, rules)
            assert (meld_problem(cards, rules) is None) == legal, (written(cards), rules)
            verdicts[legal, wilds > 0] += 1
    assert min(verdicts.values()) > 80, verdicts


def test_a_wild_card_keeps_the_place_in_which_it_was_laid():
    deal = played("East meld 7H 8H JK discard 2C", rules=JOKERS)
    assert written(deal.melds[0].takes(JOKERS)) == "6H 10H JK"
    with pytest.raises(IllegalMove, match="a wild card stands for 9H"):
        apply(deal, turn("South lay-off 9H on 0 discard 3C"))


def test_where_the_order_is_unknown_a_lay_off_settles_the_reading():
    deal = apply(played(rules=JOKERS), replace(turn("East meld 7H 8H JK discard 2C"), unordered=True))
    assert written(deal.melds[0].takes(JOKERS)) == "5H 6H 9H 10H JK"
    deal = apply(deal, turn("South lay-off 5H on 0 discard 3C"))
    assert written(deal.melds[0].cards) == "5H JK 7H 8H"


def swapping(card, rest="discard 3C"):
    return replace(turn(f"South {rest}"), swaps=(Swap(parse_card(card), 0),))


def test_a_swap_changes_no_count_and_does_not_forfeit_the_rummy():
    deal = apply(played("East meld 7H JK 9H discard 2C", rules=JOKERS), swapping("8H"))
    assert deal.melds[0].cards == parse_cards("7H 8H 9H")
    assert (deal.held[2], deal.has_tabled[2], deal.known_held[2]) == (7, False, {JOKER})


def test_the_only_joker_can_be_taken_and_melded_in_one_turn():
    deal = played("East meld 7H JK 9H discard 2C", rules=HouseRules(jokers=1))
    assert apply(deal, swapping("8H", "meld 4S 4D JK discard 3C")).held[2] == 4


@pytest.mark.parametrize(
    ("card", "rules", "reason"),
    [("8S", JOKERS, "stands for 8S"), ("8H", replace(JOKERS, swap_wilds=False), "stays in its meld")],
)
def test_a_wrong_swap_is_a_foul(card, rules, reason):
    with pytest.raises(IllegalMove, match=reason):
        apply(played("East meld 7H JK 9H discard 2C", rules=rules), swapping(card))


def test_two_decks_have_two_of_a_card_and_no_third():
    deal = played(
        "East meld 4S 5S 6S discard 2C \n South meld 6S 6H 6D discard 3C", rules=HouseRules(decks=2)
    )
    with pytest.raises(IllegalMove, match="6S is already in a meld"):
        apply(deal, turn("North discard 6S"))

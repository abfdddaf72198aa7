"""500 Rummy finds the legal arrangement of whatever was tabled."""

from dataclasses import replace
from random import Random

import pytest

from scorekeeper.rules.cards import parse_cards, written
from scorekeeper.rules.count import Counted, CountedCard
from scorekeeper.rules.deal import Deal, after
from scorekeeper.rules.games import GAMES, outcome, tabled
from scorekeeper.rules.games.choosing import chosen_rules
from tests.benchmarks.five_hundred import compare, heaps, scored
from tests.scorekeeper.rules.five_hundred_oracle import every_score, legal_table

GAME = GAMES["500"]


def grouped(players, rules=GAME.usual):
    count = Counted()
    for seat, groups in enumerate(players):
        count = count.tabling(groups, seat)
    return outcome(after(Deal.new(len(players), 0, rules), count))


@pytest.mark.parametrize(
    ("words", "tables"), [("", 120), ("jokers=0", 60), ("naturals=most", 60), ("ace_high_too=no", 60)]
)
def test_it_agrees_with_a_brute_force_in_every_order_of_the_players(words, tables):
    assert compare(words, tables) > 0


def test_it_refuses_the_tables_that_the_brute_force_cannot_arrange():
    refused = 0
    for seed in range(300):
        dice = Random(seed)
        hands = heaps(legal_table(dice, GAME.usual, 3, 3, 3), dice)
        giver = dice.choice([hand for hand in hands if hand])
        dice.choice([[], *hands]).append(giver.pop())
        impossible = bool(scored(hands).impossible)
        assert impossible == (not every_score(hands, GAME.usual)), hands
        refused += impossible
    assert 50 < refused < 250


@pytest.mark.parametrize("words", ["decks=2 jokers=4", "wild_rank=2", "decks=3 jokers=12 wild_rank=2"])
def test_a_large_legal_table_is_never_refused(words):
    rules = chosen_rules(GAME, words.split())
    for seed in range(2):
        dice = Random(seed)
        groups = legal_table(dice, rules, 6, 7 * rules.decks, 8 * rules.decks)
        assert grouped(groups, rules).impossible == scored(heaps(groups, dice), rules).impossible == ()


def test_a_search_that_is_cut_short_is_a_doubt_and_no_refusal(monkeypatch):
    monkeypatch.setattr(tabled, "MOST_STEPS", 3)
    got = scored([parse_cards("AC 2C 3C 4C 9D 9H 9S"), parse_cards("5C 9C")])
    assert (got.impossible, "too many ways" in got.warnings[0]) == ((), True)
    tabled.laid_out.cache_clear()


def test_melds_that_are_given_apart_settle_an_ace_that_a_heap_leaves_open():
    own, other = [parse_cards("AH 2H 3H 4H"), parse_cards("AC AD AS")], parse_cards("9C 9D 9S")
    assert (grouped([own, [other]]).scores, grouped([own, [other]]).warnings) == ((55, 27), ())
    assert scored([own[0] + own[1], other]).open_aces == (0,)


@pytest.mark.parametrize(("low", "points"), [(True, 3), (False, 17)])
def test_the_players_word_settles_an_ace(low, points):
    hands = [parse_cards("2C 2D 2S AC AD AS 4H 5H 6H"), parse_cards("AH 2H"), parse_cards("3H")]
    items = [CountedCard(card, seat, tabled=True) for seat, hand in enumerate(hands) for card in hand]
    [place] = scored(hands).open_aces
    items[place] = replace(items[place], low=low)
    got = outcome(after(Deal.new(3, 0, GAME.usual), Counted(items=items)))
    assert (got.scores[1], got.warnings) == (points, ())


def test_only_the_card_that_fits_nowhere_is_blamed():
    got = scored([parse_cards("KS 2H KD 9C 3H KC AH"), parse_cards("4H")])
    assert got.impossible == ("9C is in no meld, and cannot be laid off on one",)
    assert [written(group.cards) for group in got.arrangement] == ["KS KD KC", "AH 2H 3H", "4H", "9C"]

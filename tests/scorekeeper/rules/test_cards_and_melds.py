import copy
import pickle
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rlcard.games.gin_rummy.utils import melding, utils

from scorekeeper.rules.cards import DECK, BadCard, Card, parse_card, parse_cards, written
from scorekeeper.rules.cut import lowest_in_cut
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.melds import in_order, meld_kind, meld_problem
from scorekeeper.rules.outcomes import card_points

ACE_HIGH = HouseRules(ace_high_too=True)


def theirs(card):
    return utils.card_from_text(str(card).replace("10", "T"))


@pytest.mark.parametrize("text", ["7H 10S QD", "7h,ts,qd", "7♥-10♠-Q♦", " 7♥️  T♠, q♢ ", "7H10SQD"])
def test_cards_may_be_written_in_many_ways(text):
    assert written(parse_cards(text)) == "7H 10S QD"


@pytest.mark.parametrize("text", ["1X", "1H", "11H", "7", "H7H", "jester"])
def test_text_that_is_no_card_is_named(text):
    with pytest.raises(BadCard, match=repr(text)):
        parse_cards(f"7H {text}")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text() | st.text("0123456789AJQKTCDHS♥♠, -"))
def test_any_text_is_cards_or_a_clear_refusal(text):
    try:
        cards = parse_cards(text)
    except BadCard as error:
        assert any(words in str(error) for words in ("is not a card", "is not a run", "two cards or a run"))
    else:
        assert parse_cards(written(cards)) == cards


def test_a_copied_card_is_the_same_card():
    card = Card(12, "H")
    assert {copy.deepcopy(card), pickle.loads(pickle.dumps(card)), replace(DECK[0], rank=12, suit="H")} == {
        card
    }
    with pytest.raises(BadCard):
        Card(14, "H")


def test_there_are_65_sets_and_264_runs():
    of_a_rank = [[card for card in DECK if card.rank == rank] for rank in range(1, 14)]
    of_a_suit = [[card for card in DECK if card.suit == suit] for suit in "CDHS"]
    subsets = (c for cards in of_a_rank + of_a_suit for size in range(14) for c in combinations(cards, size))
    kinds = Counter(meld_kind(cards, USUAL) for cards in subsets)
    assert (kinds["set"], kinds["run"]) == (65, 264)


@pytest.mark.parametrize(("size", "melds"), [(3, 96), (4, 53)])
def test_the_number_of_melds_among_all_subsets(size, melds):
    assert sum(meld_problem(cards, USUAL) is None for cards in combinations(DECK, size)) == melds


def test_card_values_agree_with_rlcard_and_total_340():
    assert [card_points(card, USUAL) for card in DECK] == [
        utils.get_deadwood_value(theirs(card)) for card in DECK
    ]
    assert sum(card_points(card, USUAL) for card in DECK) == 340


def test_the_melds_in_random_hands_agree_with_rlcard():
    dice, found = random.Random(1), 0
    for _ in range(40):
        low = dice.randrange(0, 40, 4)
        hand = dice.sample((DECK + DECK)[low : low + 24], 9)
        cards = list(map(theirs, hand))
        for kind, oracle in (("run", melding.get_all_run_melds), ("set", melding.get_all_set_melds)):
            subsets = (subset for size in range(3, 10) for subset in combinations(hand, size))
            ours = {
                frozenset(str(theirs(card)) for card in s) for s in subsets if meld_kind(s, USUAL) == kind
            }
            assert ours == {frozenset(map(str, meld)) for meld in oracle(cards)}
            found += len(ours)
    assert found > 40


@pytest.mark.parametrize(
    ("cards", "reason", "at_fault"),
    [
        ("7H 8H", "at least three", "7H 8H"),
        ("7H 7H 7S", "only one 7H", "7H"),
        ("7H 8H 9D", "one suit", "9D"),
        ("7H 7S 8D", "one rank", "8D"),
        ("7H 8H 10H", "lacks 9H", "7H 8H 10H"),
        ("QS KS AS", "aces are low", "AS"),
        ("KS AS 2S", "aces are low", "AS"),
        ("2C 7H KD", "neither", "2C 7H KD"),
    ],
)
def test_a_refused_meld_names_its_reason_and_cards(cards, reason, at_fault):
    problem = meld_problem(parse_cards(cards), USUAL)
    assert reason in problem.reason
    assert written(problem.cards) == at_fault


def test_a_high_ace_never_turns_the_corner():
    assert (
        meld_kind(parse_cards("AS KS QS"), ACE_HIGH) == meld_kind(parse_cards("AS 2S 3S"), ACE_HIGH) == "run"
    )
    assert "corner" in meld_problem(parse_cards("KS AS 2S"), ACE_HIGH).reason
    assert "lacks KS" in meld_problem(parse_cards("JS QS AS"), ACE_HIGH).reason
    assert written(in_order(parse_cards("AS KS QS"), USUAL)) == "QS KS AS"
    assert written(Meld.laid(0, parse_cards("AS KS QS"), ACE_HIGH).takes(ACE_HIGH)) == "JS"


@pytest.mark.parametrize(
    ("meld", "takes"), [("5H 6H 7H", "4H 8H"), ("JH QH KH", "10H"), ("5H 5S 5C", "5D"), ("5H 5S 5C 5D", "")]
)
def test_what_could_be_laid_off(meld, takes):
    assert written(Meld.laid(0, parse_cards(meld), USUAL).takes(USUAL)) == takes


@pytest.mark.parametrize("points", [1, 11, 15])
def test_an_ace_is_worth_what_the_house_says(points):
    assert card_points(Card(1, "S"), HouseRules(ace_points=points)) == points


def test_the_lowest_card_deals_and_a_tie_draws_again():
    assert lowest_in_cut({"North": parse_card("KS"), "East": parse_card("AH")}) == ["East"]
    assert lowest_in_cut(dict(enumerate(parse_cards("3S 9H 3D")))) == [0, 2]

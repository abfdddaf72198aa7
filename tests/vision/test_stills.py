"""Grouping the cards of a still."""

from itertools import count

import pytest

from models.cards.labels import RANKS
from models.cards.reader import Reader
from scorekeeper.rules.melds import meld_problem
from tests.models.layout import picture_of, row
from tests.vision.laid_rows import laid_in_rows
from vision.photos import groups
from vision.photos.groups import piles_of
from vision.photos.photo_reading import read_photo


@pytest.fixture(scope="module")
def reader():
    return Reader()


def verdicts(reader, *cards):
    groups = read_photo(picture_of(*cards, size=(1100, 600)), reader).groups
    return {" ".join(map(str, sorted(group.cards))): group.kind or group.problem.reason for group in groups}


def test_melds_that_touch_are_separate_groups(reader):
    cards = *row("7H 8H 9H", 200, 300), *row("KC KD KS", 425, 310), ("2C", 900, 300)
    assert verdicts(reader, *cards) == {
        "7H 8H 9H": "run",
        "KC KD KS": "set",
        "2C": "a meld needs at least three cards",
    }


def test_cards_side_by_side_are_one_group(reader):
    assert verdicts(reader, *row("4S 5S 6S", 300, 300, step=160)) == {"4S 5S 6S": "run"}


def test_two_melds_pushed_together_stay_two(reader):
    assert verdicts(reader, *row("3D 4D 5D JC JH JS", 300, 300)) == {"3D 4D 5D": "run", "JC JH JS": "set"}


def test_an_odd_card_is_named(reader):
    assert verdicts(reader, *row("7H 8H 9D", 300, 300)) == {
        "7H 8H 9D": "a run is all one suit, and 9D differs"
    }


def test_a_long_run_that_touches_a_set_is_not_cut_up():
    cards = laid_in_rows(["2H", "3H", "4H", "5H", "6H", "7H", "8H", "KC", "KD", "KS"], 10)
    assert sorted(map(len, piles_of(cards))) == [3, 7]


def test_a_whole_deck_in_order_is_four_runs_and_with_a_stray_card_one_pile(monkeypatch):
    deck = [f"{rank}{suit}" for suit in "CDHS" for rank in RANKS]
    assert [len(pile) for pile in piles_of(laid_in_rows(deck, 52))] == [13] * 4
    asked = count()
    monkeypatch.setattr(
        groups, "meld_problem", lambda *given: meld_problem(*given) if next(asked) < 50_000 else 1 / 0
    )
    for width in (52, 13, 4):
        assert [len(pile) for pile in piles_of(laid_in_rows([*deck[:-2], "AC", "KS"], width))] == [52]

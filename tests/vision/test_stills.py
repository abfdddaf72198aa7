"""Grouping the cards of a still."""

import pytest

from models.reader import Reader
from tests.models.layout import picture_of, row
from vision.stills.photo_reading import read_photo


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

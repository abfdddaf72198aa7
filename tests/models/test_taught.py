from pathlib import Path

import numpy as np
import pytest

from models.cards.alphabets import Alphabet
from models.cards.reader import Reader
from models.cards.taught import TaughtDeck
from tests.models.layout import face, picture_of

RELEASED = Path(__file__).parent / "released" / "format-1-deck.npz"
"""Taught by commit 9291862, from the cards of `PRINTED` upright and on their sides."""

PRINTED = {"JH": "E", "QS": "R", "KC": "D", "AD": "V", "7C": None}
"""No alphabet gives these letters these ranks, so only the examples can."""


def spread(printed, degrees=20):
    cards = [(face(*card), 130 + 240 * place, 300, degrees) for place, card in enumerate(printed.items())]
    return picture_of(*cards, size=(20 + 240 * len(cards), 600))


def sure(reader, picture):
    return {card.name for card in reader.read(picture) if card.sure}


@pytest.fixture
def released():
    return TaughtDeck.from_bytes(RELEASED.read_bytes())


def test_a_deck_taught_by_the_first_release_reads_its_cards(released):
    assert sure(Reader(), spread(PRINTED)) & set(PRINTED) == {"7C"}
    assert sure(Reader(released), spread(PRINTED)) == set(PRINTED)


def test_it_learns_more_as_crops_and_keeps_both_kinds_when_stored(released):
    reader = Reader(released)
    six = reader.read(spread({"6H": None}, 0))[0]
    reader.deck = TaughtDeck.from_bytes(released.with_example("9H", six).to_bytes())
    assert np.array_equal(reader.deck.crops, six.crops)
    assert sure(reader, spread({"QS": "R", "6H": None})) == {"QS", "9H"}


def test_one_taught_court_gives_the_alphabet_for_the_other_suits():
    reader = Reader()
    reader.deck = TaughtDeck().with_example("QH", reader.read(spread({"QH": "V"}))[0])
    assert reader.alphabets == {Alphabet.DUTCH}
    assert sure(reader, spread({"QS": "V"})) == {"QS"}

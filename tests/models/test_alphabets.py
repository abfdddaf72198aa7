from dataclasses import replace

import pytest

from models.cards.alphabets import ANY, Alphabet, DeckLetters, agreed
from models.cards.reader import Reader
from models.cards.reading import ReadingDoubt
from tests.models.layout import face, picture_of
from tests.vision.scripted import reading

FRENCH, DUTCH = frozenset([Alphabet.FRENCH]), frozenset([Alphabet.DUTCH])


def spread(printed):
    cards = [(face(*card), 100 + 170 * place, 150, 10) for place, card in enumerate(printed.items())]
    return picture_of(*cards, size=(30 + 170 * len(cards), 300), scale=0.5)


def showing(letters):
    return [replace(reading("JH", (0, 0)), letter=letter) for letter in letters]


@pytest.mark.parametrize("letters", ["1 V D R", "A B D K", "A B V H", "E Kn D K", "T B Д K"])
def test_an_untaught_deck_is_read_by_its_own_alphabet(letters):
    printed = dict(zip(["AD", "JS", "QH", "KC"], letters.split(), strict=True))
    assert {card.name for card in Reader().read(spread(printed)) if card.sure} == set(printed)


def test_a_lone_v_is_unsure_until_another_letter_has_been_seen():
    reader, lone = Reader(), spread({"QH": "V"})
    card = reader.read(lone)[0]
    assert (card.name in ("JH", "QH"), card.sure, card.doubt) == (True, False, ReadingDoubt.LETTER)
    reader.letters.notice(reader.read(spread({"JS": "B"})))
    card = reader.read(lone)[0]
    assert (card.name, card.sure) == ("QH", True)


def test_a_picture_of_another_deck_is_read_by_its_own_letters():
    reader = Reader()
    reader.letters.possible = DUTCH
    assert {card.name for card in reader.read(spread({"JH": "V", "KS": "R"})) if card.sure} == {"JH", "KS"}


def test_another_decks_letters_first_reopen_the_question_and_then_settle_it():
    letters = DeckLetters(FRENCH)
    letters.notice(showing(["7", ""]))
    assert letters.possible == FRENCH
    letters.notice(showing("VH"))
    assert letters.possible == FRENCH | DUTCH
    letters.notice(showing("VH"))
    assert letters.possible == DUTCH


@pytest.mark.parametrize(
    ("others", "left"),
    [([ANY, FRENCH], FRENCH), ([{Alphabet.ENGLISH}, DUTCH], DUTCH), ([FRENCH, DUTCH], FRENCH | DUTCH)],
)
def test_other_pictures_settle_a_doubt_only_if_they_agree(others, left):
    assert agreed(FRENCH | DUTCH, others) == left

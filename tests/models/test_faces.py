"""The face must agree with the index, in a photo and in a frame of video alike."""

import cv2
import numpy as np
import pytest

from models.cards.assemble import assemble
from models.cards.indices import pooled
from models.cards.labels import CARD_NAMES
from models.cards.reader import Reader
from models.cards.reading import LIKELY, ReadingDoubt
from models.cards.taught import TaughtDeck
from models.drawing.faces import Face
from tests.models.layout import face, picture_of, row

SIZE = 560, 300
JACK_WITH_A_THREE = face("JS", "3")


@pytest.fixture
def reader():
    return Reader()


@pytest.fixture(params=["photo", "video"])
def read(request, reader):
    def likely_cards(picture):
        cards = reader.read_all(picture) if request.param == "photo" else assemble(reader.read_at(picture, 1))
        return sorted((card for card in cards if card.confidence > LIKELY), key=lambda card: card.centre[0])

    return likely_cards


def test_a_court_whose_letter_passes_for_a_number_is_unsure_and_may_be_a_court(read):
    jack, three = read(picture_of((JACK_WITH_A_THREE, 150, 150), ("3H", 400, 150), size=SIZE))
    assert (jack.sure, jack.doubt, three.name, three.sure) == (False, ReadingDoubt.FACE, "3H", True)
    assert {CARD_NAMES[place] for place in np.argsort(-jack.odds)[:4]} == {"3S", "JS", "QS", "KS"}


def test_a_court_that_lies_on_a_number_casts_no_doubt_on_it(read):
    cards = read(picture_of(*row("3H KS", 240, 150), size=SIZE))
    assert [(card.name, card.sure) for card in cards] == [("3H", True), ("KS", True)]


def test_a_number_with_a_tinted_face_is_sure(read):
    tinted = face("3C").picture.copy()
    tinted[30:-30, 45:-45, :3] = tinted[30:-30, 45:-45, :3] * (0.55, 0.9, 1)
    [card] = read(picture_of((Face(tinted), 280, 150), size=SIZE))
    assert (card.name, card.sure) == ("3C", True)


def test_a_deck_with_pictures_on_all_its_numbers_is_read(read):
    cards = [(face("JS", number), 100 + 180 * place, 150) for place, number in enumerate("345")]
    assert [card.name for card in read(picture_of(*cards, size=SIZE)) if card.sure] == ["3S", "4S", "5S"]


@pytest.mark.parametrize("name", ["3S", "JS"])
def test_a_taught_card_is_sure_whatever_its_face(reader, read, name):
    [card] = read(picture_of((JACK_WITH_A_THREE, 280, 150), size=SIZE))
    reader.deck = TaughtDeck().with_example(name, card)
    [card] = read(picture_of((JACK_WITH_A_THREE, 260, 150, 20), size=SIZE))
    assert (card.name, card.sure) == (name, True)


def test_the_doubt_stays_with_indices_that_are_kept_moved_or_pooled(reader):
    picture = picture_of((JACK_WITH_A_THREE, 280, 150), size=SIZE)
    indices = pooled([index.moved(np.eye(3)).within(picture) for index in reader.read_at(picture, 1)])
    card = assemble(indices)[0]
    assert card.doubt is ReadingDoubt.FACE
    assert assemble(indices)[0] is card


@pytest.mark.parametrize("far_corner", [(550, 200), (550, 290)])
def test_a_word_in_the_corner_of_a_label_is_no_joker(reader, far_corner):
    picture = picture_of(("4C", 130, 150), size=SIZE)
    cv2.rectangle(picture, (280, 90), far_corner, (215, 215, 215), -1)
    cv2.putText(picture, "JOKER", (288, 115), cv2.FONT_HERSHEY_DUPLEX, 0.6, (20, 20, 20), 1, cv2.LINE_AA)
    assert [card.name for card in reader.read_all(picture) if card.confidence > LIKELY] == ["4C"]

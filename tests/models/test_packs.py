"""Jokers, second copies, and cards that cannot be named."""

import pytest

from models.cards.reader import Reader
from models.cards.reading import ReadingDoubt
from models.drawing import faces
from models.drawing.ink import paint, sized
from models.drawing.rng import Rng
from models.training.art import Art
from models.training.invented_decks import CardMaker
from tests.models.layout import face, picture_of, row
from vision.frame import Frame
from vision.perception.observer import Observer
from vision.playback import read_recording
from vision.recording import Recorder

MAKER = CardMaker(Art(), Rng(5))
JOKERS = [MAKER.joker() for _ in range(3)]
SIZE = 720, 300


@pytest.fixture(scope="module")
def reader():
    return Reader()


def test_jokers_are_a_class_of_their_own_and_read_leaves_them_out(reader):
    picture = picture_of(*((card, 100 + 170 * n, 150) for n, card in enumerate([*JOKERS, "JS"])), size=SIZE)
    found = sorted(
        (card for card in reader.read_all(picture) if card.confidence > 0.5), key=lambda card: card.centre[0]
    )
    assert [card.name for card in found] == ["JK", "JK", "JK", "JS"]
    assert [card.name for card in reader.read(picture) if card.confidence > 0.3] == ["JS"]


@pytest.mark.parametrize("step", [42, 300])
def test_two_copies_of_a_card_are_two_cards(reader, step):
    picture = picture_of(*row("8D 8D", 200, 150, step), size=SIZE)
    one_pack, two_packs = ([c for c in reader.read_all(picture, n) if c.confidence > 0.3] for n in (1, 2))
    assert [(card.name, card.sure) for card in two_packs] == [("8D", True)] * 2
    assert [(card.name, card.doubt) for card in one_pack] == [("8D", None), ("8D", ReadingDoubt.EXTRA_COPY)]


def test_a_card_with_a_strange_letter_or_no_index_is_unknown(reader):
    picture = faces.blank(faces.POKER_WIDTH)
    for y in (90, 260):
        paint(picture, sized(MAKER.pip("H"), 50, 56), (125, y), (35, 30, 200))
    bare = faces.Face(faces.cut_out(picture))
    cards = reader.read_all(
        picture_of(("4C", 130, 150), (face("JH", "W"), 350, 150), (bare, 570, 150), size=SIZE)
    )
    assert [card.name for card in cards if card.sure] == ["4C"]
    assert sorted(card.centre[0] for card in cards if card.unknown) == pytest.approx([350, 570], abs=25)


def test_a_card_too_small_to_tell_is_not_sure(reader):
    cards = reader.read_all(picture_of(("AS", 60, 60), ("7C", 140, 60), size=(200, 120), scale=0.13))
    assert cards and not any(card.sure for card in cards)


def test_a_lying_joker_and_a_second_copy_reach_the_observation_and_a_recording(tmp_path):
    reader = Reader()
    observer = Observer(reader)
    observer.copies = 2
    cards = ("5H", 300, 270), (JOKERS[0], 340, 270), ("5H", 620, 270)
    picture, recorder = picture_of(*cards, size=(960, 540), scale=0.45), Recorder(tmp_path / "game.rec")
    for number in range(12):
        recorder.write(observer.observe(Frame(picture, number / 4)))
    recorder.close()
    *_, seen = read_recording(tmp_path / "game.rec")
    (joker,) = [card for card in seen.lying if card.is_joker and card.confidence > 0.5]
    assert [card.name for card in seen.cards if card.sure] == ["5H", "5H"]
    under = [card for card in seen.lying if seen.lying.index(joker) in card.covered_by]
    assert [card.centre[0] < 400 for card in under] == [True]

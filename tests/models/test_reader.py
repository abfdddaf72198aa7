import json
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from models.cards.assemble import _doubting_the_odd, by_elimination
from models.cards.labels import CARD_NAMES
from models.cards.reader import Reader
from models.cards.reading import SURE
from models.cards.taught import NO_EXAMPLE, TaughtDeck, weighed
from models.cards.teaching import Teaching
from models.drawing.faces import draw_back
from models.drawing.rng import Rng
from models.runtime import WeightsError
from models.training.art import Art
from models.training.invented_decks import CardMaker
from tests.models.layout import STYLE, face, picture_of
from tests.vision.scripted import reading


@pytest.fixture
def reader():
    return Reader()


def sure(reader, picture):
    return sorted(card.name for card in reader.read(picture) if card.sure)


@pytest.mark.parametrize("degrees", [0, 37, 90, 180, 250])
def test_six_and_nine_are_told_apart_at_any_angle(reader, degrees):
    assert sure(reader, picture_of(("6H", 250, 300, degrees), ("9C", 650, 300, degrees))) == ["6H", "9C"]


@pytest.mark.parametrize("scale", [0.3, 1.6])
def test_small_and_large_cards_need_no_setting(reader, scale):
    assert sure(reader, picture_of(("KS", 450, 300), scale=scale)) == ["KS"]


@pytest.mark.parametrize(
    ("style", "indices"), [(STYLE, 2), (replace(STYLE, all_four=True), 4), (replace(STYLE, beside=True), 2)]
)
def test_a_card_is_returned_once_with_its_outline(reader, style, indices):
    (card,) = [card for card in reader.read(picture_of((face("7D", style=style), 450, 300))) if card.sure]
    assert (card.name, len(card.indices)) == ("7D", indices)
    assert card.outline.min(0) == pytest.approx((375, 195), abs=14)
    assert card.outline.max(0) == pytest.approx((525, 405), abs=14)


def test_the_top_of_a_heap_is_known(reader):
    cards = reader.read(picture_of(("2S", 420, 280, -25), ("QH", 450, 300, 0), ("5C", 490, 330, 25)))
    over = {
        card.name: {cards[n].name for n in card.covered_by if cards[n].sure} for card in cards if card.sure
    }
    assert over == {"2S": {"QH", "5C"}, "QH": {"5C"}, "5C": set()}


def test_a_view_squeezed_two_and_a_half_times_is_read(reader):
    picture = picture_of(("4S", 200, 300), ("10H", 450, 300, 90), ("AD", 720, 300, 30), scale=0.75)
    assert sure(reader, cv2.resize(picture, (1800, 480))) == ["10H", "4S", "AD"]


def test_jokers_and_backs_are_not_cards(reader):
    maker = CardMaker(Art(), Rng(5))
    things = [maker.joker(), maker.joker(), maker.back(), draw_back(250, Rng(1), maker.pip("S"))]
    assert sure(reader, picture_of(*((thing, 130 + 210 * n, 300) for n, thing in enumerate(things)))) == []


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(WeightsError, match=r"detector\.onnx"):
        Reader(weights=tmp_path)


def test_a_deck_with_other_letters_is_taught_by_answering(reader):
    courts = {"QH": "V", "QS": "V", "QC": "V"}

    def spread(degrees):
        cards = [
            (face(name, courts.get(name)), 130 + 210 * n, 300, degrees)
            for n, name in enumerate([*courts, "7C"])
        ]
        return picture_of(*cards)

    assert sure(reader, spread(20)) == ["7C"]
    teaching = Teaching(reader)
    readings = teaching.add_view(spread(0))
    assert teaching.read == {"7C"}
    for unknown in teaching.questions():
        assert cv2.imdecode(np.frombuffer(unknown.jpeg, np.uint8), cv2.IMREAD_COLOR).shape == (210, 150, 3)
        whole = len(readings[unknown.id].indices) == 2
        teaching.answer(
            unknown.id, list(courts)[int(readings[unknown.id].centre[0] // 230)] if whole else None
        )
    reader.deck = TaughtDeck.from_bytes(teaching.deck().to_bytes())
    assert sure(reader, spread(20)) == ["7C", "QC", "QH", "QS"]


def test_one_correction_teaches_that_card_and_spoils_no_other(reader):
    picture = picture_of(("6H", 150, 300), ("6D", 450, 300), ("8H", 750, 300))
    six = next(card for card in reader.read(picture) if card.name == "6H")
    reader.deck = TaughtDeck().with_example("9H", six)
    assert sure(reader, picture) == ["6D", "8H", "9H"]


def test_a_slight_likeness_to_an_example_does_not_make_a_doubtful_index_sure():
    six, eight = CARD_NAMES.index("6C"), CARD_NAMES.index("8C")
    odds, cosines = np.zeros(54), np.full(52, NO_EXAMPLE)
    odds[[six, eight]], cosines[[six, eight]] = (0.85, 0.15), (0.70, 0.66)
    assert 0.85 < weighed(odds, cosines)[six] < SURE


def test_a_scrap_of_artwork_is_not_asked_about():
    card, doubtful = reading("KH", (200, 200)), reading("6C/8C", (500, 200), exposed=0.3)
    scrap = replace(doubtful, outline=doubtful.outline / 4)
    teaching = Teaching(SimpleNamespace(deck=None, read=lambda _: [card, scrap, doubtful]))
    assert teaching.add_view(picture_of()) == [card, doubtful]
    assert len(teaching.questions()) == 1


@pytest.mark.parametrize(("confidence", "stays_sure"), [(0.97, False), (0.999, True)])
def test_a_half_size_card_seen_in_part_is_sure_only_if_plainly_read(confidence, stays_sure):
    cards = [reading(name, (300 * place, 200)) for place, name in enumerate(["KH", "4S", "2C"])]
    small = replace(cards[2], outline=cards[2].outline * 0.45, exposed=0.5, confidence=confidence)
    assert _doubting_the_odd([*cards[:2], small])[2].sure is stays_sure


def test_a_damaged_taught_deck_is_refused():
    with pytest.raises(ValueError, match="damaged"):
        TaughtDeck.from_bytes(b"PK\x03\x04 not a deck")


@pytest.mark.parametrize("source", ["fullhouse", "mspkvp"])
def test_real_photos_read_exactly(reader, shared, source):
    folder = shared / "photos" / source
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        assert sure(reader, cv2.imread(str(folder / label["image"]))) == sorted(label["cards"])


def test_a_rank_cut_by_the_edge_of_the_picture_is_never_sure(reader):
    picture = picture_of(("5C", 300, 300))
    (card,) = [card for card in reader.read(picture) if card.sure]
    x, y = min(card.indices.tolist(), key=lambda point: point[1])
    corner = picture[round(y) - 12 : round(y) + 90, : round(x) + 60]
    assert not any(card.sure for card in reader.read(corner))


def test_a_name_that_is_plainly_taken_counts_less_for_another_card():
    plain, doubtful = by_elimination([reading("8H", (200, 200)), reading("QH/8H", (600, 200))])
    assert plain.sure and doubtful.name == "QH" and doubtful.confidence == pytest.approx(1 / 1.06, abs=0.001)

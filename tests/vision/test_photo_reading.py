"""Real photos and real decks, from the picture to the count."""

import cv2
import numpy as np
import pytest

from models.cards.reader import Reader
from models.photo import load_photo
from scorekeeper.rules.cards import parse_cards
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.photos import Photo, PhotoCard, PhotoDoubt
from vision.photos.photo_reading import DISTANT, read_photo
from vision.photos.tally import tallied
from vision.setup.mirror import flipped

ROYAL = sorted(parse_cards("10D JD QD KD AD"))


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.fixture
def royal(shared):
    return load_photo(shared / "photos/fullhouse/images/royal.jpg")


def laid_apart(folder, files, width=150):
    """Faces from a deck's folder, in a row on a plain cloth."""
    cloth = np.full((720, 1280, 3), (60, 105, 45), np.uint8)
    for place, file in enumerate(files.split()):
        face = load_photo(folder / file)
        height, left = width * face.shape[0] // face.shape[1], 100 + place * width * 3 // 2
        cloth[250 : 250 + height, left : left + width] = cv2.resize(
            face, (width, height), interpolation=cv2.INTER_AREA
        )
    return cloth


def test_cards_side_by_side_are_judged_together(reader, royal):
    [group] = read_photo(royal, reader).groups
    assert (sorted(group.cards), "aces are low" in group.problem.reason) == (ROYAL, True)
    assert [group.kind for group in read_photo(royal, reader, HouseRules(ace_high_too=True)).groups] == [
        "run"
    ]


def test_a_mirrored_photo_is_turned_back(reader, royal):
    reading = read_photo(flipped(royal), reader)
    assert (sorted(reading.counted), reading.photo.mirrored) == (ROYAL, True)


def test_a_distant_photo_says_to_move_closer_and_has_no_false_card_for_sure(reader, royal):
    small = cv2.resize(royal, None, fx=0.12, fy=0.12, interpolation=cv2.INTER_AREA)
    ground = np.full((900, 1200, 3), 120, np.uint8)
    ground[300 : 300 + small.shape[0], 400 : 400 + small.shape[1]] = small
    reading = read_photo(ground, reader)
    assert DISTANT in reading.warnings
    assert {shown.card for shown in reading.photo.cards if not shown.doubt} <= set(ROYAL)


@pytest.mark.parametrize(("third", "doubt"), [("JOKER1", PhotoDoubt.JOKER), ("7H", PhotoDoubt.COPY)])
def test_a_joker_or_a_second_copy_is_seen_and_not_counted(reader, shared, third, doubt):
    reading = read_photo(laid_apart(shared / "art/decks/knoll", f"KS.png 7H.png {third}.png"), reader)
    assert sorted(reading.counted) == sorted(parse_cards("KS 7H"))
    assert [shown.doubt for shown in reading.photo.cards if shown.doubt] == [doubt]


def test_with_two_decks_both_copies_count(reader, shared):
    picture = laid_apart(shared / "art/decks/knoll", "8D.png KS.png 8D.png 3C.png")
    reading = read_photo(picture, reader, HouseRules(decks=2))
    assert (sorted(reading.counted), reading.warnings) == (sorted(parse_cards("8D KS 8D 3C")), ())


def test_german_courts_are_counted_untaught(reader, shared):
    files = "non-english/JS.jpg non-english/QH.jpg 4C.jpg"
    reading = read_photo(laid_apart(shared / "art/real-decks/kalkaran", files), reader)
    assert sorted(reading.counted) == sorted(parse_cards("JS QH 4C"))


def test_a_third_copy_is_not_called_the_second():
    [eight] = parse_cards("8D")
    photo = tallied(Photo((PhotoCard(eight, True, eight),) * 3), HouseRules(decks=2))
    assert photo.warnings == ("3 cards in the photo look like 8D and this one is not counted",)

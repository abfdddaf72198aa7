"""Groups and the camera check."""

import cv2
import numpy as np
import pytest

from models.reader import Reader
from tests.models.layout import picture_of, row
from vision.stills.camera_check import check_camera, check_seats
from vision.stills.groups import group_cards


@pytest.fixture(scope="module")
def reader():
    return Reader()


def verdicts(reader, *cards):
    groups = group_cards(reader.read(picture_of(*cards, size=(1100, 600))))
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


GOOD = picture_of(("2H", 170, 300), ("KS", 450, 280, 30), ("7C", 730, 320, -80))


def with_glare(picture):
    return cv2.circle(picture.copy(), (300, 520), 55, (255, 255, 255), -1)


@pytest.mark.parametrize(
    ("picture", "codes"),
    [
        (GOOD, []),
        (cv2.resize(GOOD, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA), ["far"]),
        (GOOD // 4, ["dark"]),
        (np.zeros_like(GOOD), ["dark"]),
        (with_glare(GOOD), ["glare"]),
        (cv2.GaussianBlur(GOOD, (0, 0), 2.6), ["focus"]),
        (cv2.resize(GOOD, (1350, 520)), ["steep"]),
        (cv2.flip(GOOD, 1), ["mirrored"]),
        (picture_of(), ["no_cards"]),
    ],
    ids=["good", "far", "dark", "black", "glare", "focus", "steep", "mirrored", "empty"],
)
def test_the_camera_check_names_what_is_wrong(reader, picture, codes):
    check = check_camera(picture, reader)
    assert [finding.code for finding in check.findings] == codes
    assert check.mirrored == (codes == ["mirrored"])


def test_a_card_is_wanted_at_each_seat(reader):
    cards = reader.read(GOOD)
    assert check_seats(GOOD, cards, 3) is None
    assert "3 of 4 seats" in check_seats(GOOD, cards, 4).text
    assert "edge" in check_seats(GOOD[:, :800], reader.read(GOOD[:, :800]), 3).text

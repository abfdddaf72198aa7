"""What the camera check says and draws."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from models.reader import Reader
from tests.models.layout import picture_of
from vision.observation import Arm, Observation
from vision.observing.observer import Observer
from vision.observing.plane import Plane
from vision.stills.camera_check import check_camera, observe_still, orientation
from vision.stills.drawing import survey
from vision.stills.thumbnail import Thumbnail

GOOD = picture_of(("2H", 170, 300), ("KS", 450, 280, 30), ("7C", 730, 320, -80))
SIZE = 900, 600
CLEAR = np.zeros((6, 9), bool)


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.fixture(scope="module")
def upright(reader):
    return orientation(GOOD, reader)


@pytest.fixture
def seen(upright):
    """A view of 900 by 600 millimetres."""
    return Observation(0.0, SIZE, upright.legible, (), (), CLEAR, Plane.overhead(SIZE, 61))


def codes(check):
    return [finding.code for finding in check.findings]


def lit(picture, columns, gain, added=0):
    picture = picture.astype(float)
    picture[:, columns] = picture[:, columns] * gain + added
    return picture.clip(0, 255).astype(np.uint8)


def on_cloth(cloth):
    return np.where((picture_of() == GOOD).all(-1, keepdims=True), cloth, GOOD).astype(np.uint8)


CHECKERED = (np.indices(SIZE[::-1]) // 40).sum(0)[..., None] % 2 * 190 + 8

VIEWS = {
    "good": (GOOD, []),
    "black cloth": (on_cloth(10), []),
    "checkered cloth": (on_cloth(CHECKERED), []),
    "far": (cv2.resize(GOOD, None, fx=0.32, fy=0.32, interpolation=cv2.INTER_AREA), ["far"]),
    "dark": (GOOD // 4, ["dark"]),
    "black": (np.zeros_like(GOOD), ["dark"]),
    "a third in shade": (lit(GOOD, slice(0, 300), 0.06), ["partly_dark"]),
    "shade with no card in it": (lit(picture_of(("KS", 700, 280)), slice(0, 450), 0.06), ["partly_dark"]),
    "glare on the cloth": (cv2.circle(GOOD.copy(), (300, 520), 55, (255, 255, 255), -1), ["glare"]),
    "glare that burns the cards out": (lit(GOOD, slice(60, 860), 1, 240), ["glare"]),
    "blurred": (cv2.GaussianBlur(GOOD, (0, 0), 2.6), ["focus"]),
    "mirrored": (cv2.flip(GOOD, 1), ["mirrored"]),
    "empty": (picture_of(), ["no_cards"]),
}


@pytest.mark.parametrize("view", VIEWS)
def test_the_check_names_what_is_wrong_with_the_picture(reader, view):
    picture, wanted = VIEWS[view]
    upright = orientation(picture, reader)
    assert codes(check_camera(upright, [observe_still(upright.picture, Observer(reader))])) == wanted


@pytest.mark.parametrize(("confidence", "far"), [(0.99, False), (0.6, True)])
def test_smallish_cards_are_too_far_only_if_they_read_badly(upright, seen, confidence, far):
    cards = [
        replace(card, outline=card.outline * 105 / card.sides[1], confidence=confidence)
        for card in seen.cards
    ]
    assert ("far" in codes(check_camera(upright, [replace(seen, cards=tuple(cards))]))) == far


def test_a_picture_with_no_card_stays_the_way_round_that_it_was(reader):
    assert orientation(picture_of(), reader, mirrored=True).mirrored
    assert not orientation(GOOD, reader, mirrored=True).mirrored


@pytest.mark.parametrize(("degrees", "wanted"), [(43, []), (55, []), (62, ["steep"])])
def test_the_angle_is_the_planes(upright, seen, degrees, wanted):
    leaning = replace(seen, plane=replace(seen.plane, lean=(0, -np.radians(degrees))))
    assert codes(check_camera(upright, [leaning])) == wanted


def test_it_says_when_it_sees_into_a_hand_but_not_when_a_card_is_drawn(upright, seen):
    assert codes(check_camera(upright, [replace(seen, held=7)] * 8 + [seen] * 2)) == ["held"]
    assert codes(check_camera(upright, [seen] * 8 + [replace(seen, held=1)] * 2)) == []
    assert codes(check_camera(upright, [replace(seen, cards=(), held=3)])) == ["none_lying", "held"]


def test_a_card_is_wanted_at_each_seat(upright, seen):
    assert codes(check_camera(upright, [seen], seats_wanted=3)) == []
    assert "3 of 4 seats" in check_camera(upright, [seen], seats_wanted=4).findings[-1].text
    narrow = replace(seen, size=(800, 600))
    assert "edge" in check_camera(upright, [narrow], seats_wanted=3).findings[-1].text


PILE, STOCK = (480, 300), (400, 300)
TOP, RIGHT, BOTTOM, LEFT = (450, 90), (700, 300), (450, 510), (200, 300)


@pytest.mark.parametrize(
    ("cards", "backs", "wanted"),
    [
        ([TOP, BOTTOM, PILE], [STOCK], 2),
        ([TOP, BOTTOM, PILE], [STOCK], 3),
        ([TOP, BOTTOM, PILE], [], 2),
        ([TOP, PILE], [STOCK], 2),
        ([PILE], [STOCK], 2),
        ([TOP, RIGHT, BOTTOM, LEFT, PILE], [], 5),
        ([TOP, RIGHT, BOTTOM, LEFT], [STOCK], 4),
        ([TOP, BOTTOM], [(530, 90), (530, 510)], 2),
    ],
)
def test_the_discard_pile_is_no_seat(upright, seen, cards, backs, wanted):
    card = seen.cards[0]
    laid = tuple(replace(card, outline=(card.outline - card.centre) / 2 + place) for place in cards)
    check = check_camera(upright, [replace(seen, cards=laid, backs=tuple(backs))], seats_wanted=wanted)
    seats = set(cards) - {PILE}
    assert {tuple(seat.spots.mean(0).round()) for seat in check.seats} == seats
    assert ("seats" in codes(check)) == (len(seats) < wanted)


def test_seats_are_those_learned_and_those_that_hands_come_from(upright, seen):
    reaching = replace(seen, arms=(Arm((900, 300), (600, 300)), Arm((0, 300), (300, 300))))
    passing = replace(seen, arms=(Arm((450, 0), (450, 200)),))
    seats = check_camera(upright, [reaching] * 6 + [passing], learned=(None, 270, None)).seats
    assert [(seat.number, *seat.spots.mean(0).round()) for seat in seats] == [(1, 280, 300), (None, 620, 300)]


@pytest.mark.parametrize("learned", [(0, 90, 180, 270), (0, 60, 120, 180, 240, 300), (0, 40, 180)])
def test_no_two_seats_rooms_overlap(upright, seen, learned):
    rooms = [seat.room.astype(np.float32) for seat in check_camera(upright, [seen], learned=learned).seats]
    assert all(cv2.contourArea(room) > 100 * 90 for room in rooms)
    assert not any(cv2.intersectConvexConvex(first, second)[0] for first, second in combinations(rooms, 2))


def test_room_for_melds_that_is_out_of_frame_or_hidden_is_named_and_drawn(upright, seen):
    shoulder = CLEAR.copy()
    shoulder[:, :3] = True
    stock_near_the_bottom = replace(seen, backs=((450, 440),), blocked=shoulder)
    check = check_camera(upright, [stock_near_the_bottom], learned=(0, 180, 270))
    assert [finding.text.partition(".")[0] for finding in check.findings] == [
        "The room for melds at the bottom runs out of the picture",
        "The room for melds at the bottom left is hidden",
    ]
    drawn = survey(np.zeros_like(GOOD), check.seen, check.blocked, check.seats).astype(int)
    margin = (drawn.shape[1] - SIZE[0]) // 2

    def redness(x, y):
        patch = drawn[y + margin - 10 : y + margin + 10, x + margin - 10 : x + margin + 10]
        return (patch[..., 2] - patch[..., 1]).max()

    assert min(redness(350, 625), redness(100, 100)) > 30 > max(redness(700, 625), redness(700, 100))


def test_an_arm_that_passes_is_no_blind_spot(upright, seen):
    assert codes(check_camera(upright, [seen] * 4 + [replace(seen, blocked=~CLEAR)], learned=(0, 180))) == []


def test_the_grid_follows_the_plane(seen):
    plane = replace(seen.plane, lean=(0.3, -0.7), barrel=0.1)
    drawn = survey(np.zeros_like(GOOD), replace(seen, cards=(), plane=plane), CLEAR, [])
    margin = (drawn.shape[1] - SIZE[0]) // 2

    def inked(*millimetres):
        x, y = (plane.to_picture(np.array(millimetres)) + margin).round().astype(int)
        return drawn[y - 2 : y + 3, x - 2 : x + 3].any()

    assert (inked(200, 150), inked(-250, -200), inked(250, 150), inked(-250, -150)) == (
        True,
        True,
        False,
        False,
    )


def noisy(picture, seed):
    return (picture + np.random.default_rng(seed).normal(0, 6, picture.shape)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        (GOOD, lit(GOOD, slice(None), 1.2), True),
        (GOOD, cv2.line(GOOD.copy(), (900, 600), (500, 330), (140, 160, 210), 120), True),
        (picture_of() // 8, picture_of() // 8, True),
        (GOOD, np.roll(GOOD, 40, axis=1), False),
        (GOOD, np.roll(GOOD, 40, axis=0), False),
        (GOOD, lit(GOOD, slice(0, 450), 0.06), False),
        (picture_of() // 8, picture_of(), False),
    ],
    ids=["exposure", "an arm", "still dark", "panned", "tipped", "a lamp off", "a lamp on"],
)
def test_the_view_changes_with_the_camera_and_the_light_but_not_with_people(before, after, same):
    assert Thumbnail(noisy(before, 1)).is_same_view(Thumbnail(noisy(after, 2))) == same

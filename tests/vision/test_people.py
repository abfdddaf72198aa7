import cv2
import numpy as np
import pytest

from models.arrays import placed
from models.drawing.arms import draw_arm, fingertip_at
from models.drawing.placing import lay
from models.drawing.rng import Rng
from models.people.detector import FoundHand, FoundPeople, PeopleDetector, input_size
from models.resizing import shrunk
from tests.models.layout import picture_of
from vision.perception.people import HandTracks, People

SIZE = 1280, 720
TABLE = picture_of(("KD", 700, 360), ("4C", 300, 200), size=SIZE, scale=0.45)
ARM = draw_arm(Rng(3))


def arms_in(pictures):
    smalls = [shrunk(picture, input_size(*SIZE)) for picture in pictures]
    people = People(PeopleDetector(), smalls[0], SIZE, 0)
    return [people.look(small, number / 10).arms for number, small in enumerate(smalls)]


def with_arm(x, y, degrees=-90, arm=ARM, under=TABLE):
    picture = under.copy()
    lay(picture, arm, placed(x, y, 0, 0.45) @ fingertip_at(0, 0, degrees), 0.2, 15)
    return picture


def test_a_hand_is_one_track_while_it_reaches_rests_and_leaves():
    path = [*range(1000, 600, -80), *[600] * 30, *range(600, 1050, 80)]
    seen = arms_in([TABLE, *(with_arm(x, 360) for x in path), TABLE])
    assert seen[0] == seen[-1] == ()
    assert [len(arms) for arms in seen[2:-1]] == [1] * (len(path) - 1)
    assert len({arms[0].track for arms in seen[2:-1]}) == 1
    (resting,) = seen[30]
    assert resting.tip == pytest.approx((600, 360), abs=45)
    assert resting.entry == pytest.approx((1280, 360), abs=120)
    assert resting.towards_seat[0] > resting.tip[0] + 3 * abs(resting.towards_seat[1] - resting.tip[1])


def test_a_hand_that_was_there_from_the_start_is_found_when_it_stirs():
    """Until then it cannot be told from a glove, or from a picture of a hand."""
    seen = arms_in([with_arm(800, 500)] * 3 + [with_arm(804, 502)] * 5)
    assert (len(seen[2]), len(seen[-1])) == (0, 1)


def shadow_of_an_arm():
    dark = np.dstack([0 * ARM[..., :3], cv2.blur(ARM[..., 3], (15, 15)) // 2])
    return cv2.addWeighted(
        TABLE, 0.55, with_arm(600, 500, arm=np.dstack([dark[..., :3], 2 * dark[..., 3]])), 0.45, 0
    )


def mug():
    picture = cv2.circle(TABLE.copy(), (1000, 560), 70, (130, 160, 215), -1, cv2.LINE_AA)
    cv2.ellipse(picture, (1085, 560), (35, 12), 0, 0, 360, (130, 160, 215), -1, cv2.LINE_AA)
    return cv2.circle(picture, (1000, 560), 58, (30, 50, 80), -1, cv2.LINE_AA)


def sleeve():
    return cv2.ellipse(TABLE.copy(), (500, 735), (330, 75), 4, 0, 360, (50, 40, 150), -1, cv2.LINE_AA)


def exposure_jump():
    return cv2.convertScaleAbs(TABLE, alpha=1.5)


@pytest.mark.parametrize("thing", [shadow_of_an_arm, mug, sleeve, exposure_jump])
def test_this_is_no_arm(thing):
    assert arms_in([TABLE] * 2 + [thing()] * 6) == [()] * 8


def found(*hands, person=1.0):
    up = np.array([0.0, -1.0])
    hands = [FoundHand(score, np.array(at, float), at + 20 * up, -up, -up, 40) for score, at in hands]
    return FoundPeople(hands, np.full((40, 64), person))


def numbers(*frames):
    tracks = HandTracks((256, 160), SIZE)
    return [[arm.track for arm in tracks.update(frame, number / 10)] for number, frame in enumerate(frames)]


def test_a_doubtful_hand_must_be_seen_twice_and_a_faint_one_only_continues_a_track():
    doubtful, faint = found((0.5, (100, 80))), found((0.35, (100, 80)))
    assert numbers(faint, faint, doubtful, doubtful, faint) == [[], [], [], [0], [0]]


def test_a_missed_hand_keeps_its_number_and_is_listed_only_while_someone_is_there():
    plain = found((0.9, (100, 80)))
    assert numbers(plain, found(), found(person=0), found(), plain) == [[0], [0], [], [], [0]]
    assert numbers(plain, *[found(person=0)] * 10, plain)[-1] == [1]


def test_two_hands_keep_their_numbers_whichever_scores_better():
    frames = [found((0.9, (60, 80)), (0.8, (130, 80))), found((0.9, (120, 70)), (0.8, (70, 80)))]
    tracks = HandTracks((256, 160), (256, 160))
    _, after = (tracks.update(frame, number / 10) for number, frame in enumerate(frames))
    assert {arm.track: arm.tip[0] for arm in after} == {0: 70, 1: 120}


def test_a_hand_that_has_gone_is_not_brought_back_by_a_shadow_in_its_place():
    assert numbers(found((0.9, (100, 80))), found(person=0), found()) == [[0], [], []]

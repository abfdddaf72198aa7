import cv2
import numpy as np

from models.cards.reading import CardReading
from vision.photos.pictures import annotated, masked

DIAMOND = np.array([(200, 50), (300, 150), (200, 250), (100, 150)], float)


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def test_nothing_outside_the_outlines_reaches_the_masked_picture():
    room = np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8)
    other_room = 255 - room
    for picture in (room, other_room):
        cv2.fillPoly(picture, [DIAMOND.astype(np.int32)], (250, 250, 250))
    assert masked(room, [DIAMOND]).jpeg == masked(other_room, [DIAMOND]).jpeg
    shown = decoded(masked(room, [DIAMOND]).jpeg)
    assert shown.shape == (201, 201, 3)
    assert shown[70:130, 70:130].min() > 240


def test_with_no_card_in_view_the_masked_picture_shows_nothing():
    white = np.full((300, 400, 3), 255, np.uint8)
    assert decoded(masked(white, []).jpeg).max() < 60
    assert decoded(masked(white, [DIAMOND + 1000]).jpeg).max() < 60


def test_a_large_picture_is_scaled_down():
    assert decoded(masked(np.zeros((3000, 4000, 3), np.uint8), [DIAMOND * 10]).jpeg).shape == (960, 960, 3)


def test_annotating_marks_a_copy_and_tells_sure_from_unsure():
    picture = np.zeros((300, 400, 3), np.uint8)
    readings = [CardReading(DIAMOND, DIAMOND[:1] + 9, np.eye(52)[7], each, 1.0) for each in (0.99, 0.5)]
    sure, unsure = (annotated(picture, [reading])[200, 250] for reading in readings)
    assert not picture.any()
    assert (sure.argmax(), unsure.argmax()) == (1, 2)

import cv2
import numpy as np
import pytest

from models.arrays import project
from tests.vision.scripted import CARD, MELD_PLACES
from vision.tracking.table.shifts import shift_of_piles

OUTLINES = [0.4 * (CARD + place) for place in MELD_PLACES]


def move(degrees, scale):
    return np.vstack([cv2.getRotationMatrix2D((960, 540), degrees, scale), (0, 0, 1)])


@pytest.mark.parametrize("matrix", [move(150, 1), move(0, 0.6)])
def test_a_moved_camera_is_told_from_cards_that_are_swept_together(matrix):
    bumped = [(outline, project(matrix, outline)) for outline in OUTLINES]
    swept = [(before, 0.4 * CARD + after.mean(0)) for before, after in bumped]
    assert shift_of_piles(bumped) == pytest.approx(matrix, abs=0.01)
    assert shift_of_piles(swept) is None

"""Telling, for next to nothing, whether two frames show the same table."""

import cv2
import numpy as np

from models.arrays import Picture

_CELLS = 96
"""This is the longer side of a thumbnail. A fingertip covers a few cells."""

_CHANGE_LEVELS = 14
"""Sensor noise stays under this, since each cell averages sixteen pixels."""

_CHANGED_VALUES = 4
"""This many channels of cells may change all the same, which is less than two whole cells."""


def thumbnail_of(picture: Picture) -> Picture:
    height, width = (max(1, round(side * _CELLS / max(picture.shape))) for side in picture.shape[:2])
    sampled = cv2.resize(picture, (2 * width, 2 * height))
    return cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)


def differ(now: Picture, before: Picture | None) -> bool:
    """Say whether two thumbnails differ by more than noise and exposure. Any differs from none."""
    if before is None or now.shape != before.shape:
        return True
    change = cv2.subtract(now, before, dtype=cv2.CV_16S)
    exposure = np.array(cv2.mean(change))
    return int(np.count_nonzero(cv2.absdiff(change, exposure) > _CHANGE_LEVELS)) > _CHANGED_VALUES

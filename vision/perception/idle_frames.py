"""Telling, for next to nothing, that a frame shows the same table as the last one that was looked at."""

import math

import cv2
import numpy as np

from models.arrays import Picture
from vision.frame import Frame

_CELLS = 96
"""The longer side of the thumbnail. A fingertip covers a few cells."""

_CHANGE_LEVELS, _CHANGED_CELLS = 14, 2
"""Sensor noise stays under these, since each cell averages sixteen pixels."""

_SETTLING_SECONDS = 0.5
"""After a change every frame is looked at for this long, until nothing counts as moving."""

_LOOK_SECONDS, _RESTING_LOOK_SECONDS, _RESTING_SECONDS = 0.5, 2.0, 10.0
"""A still table is looked at this often all the same; less often once it has been still for the third."""


class IdleFrames:
    def __init__(self) -> None:
        self._thumbnail: Picture | None = None
        self._looked_at = self._changed_at = -math.inf

    def needs_a_look(self, frame: Frame, busy: bool = False) -> bool:
        """Every frame does while the observer is `busy`. If it does, it counts as looked at."""
        thumbnail, now = _thumbnail(frame.picture), frame.seconds
        if self._thumbnail is None or _differ(thumbnail, self._thumbnail):
            self._changed_at = now
        pause = (
            _RESTING_LOOK_SECONDS if self._looked_at - self._changed_at > _RESTING_SECONDS else _LOOK_SECONDS
        )
        if (
            not busy
            and now - self._changed_at > _SETTLING_SECONDS
            and 0 <= now - self._looked_at < pause - 0.01
        ):
            return False
        self._thumbnail, self._looked_at = thumbnail, now
        return True


def _thumbnail(picture: Picture) -> Picture:
    height, width = (max(1, round(side * _CELLS / max(picture.shape))) for side in picture.shape[:2])
    sampled = cv2.resize(picture, (2 * width, 2 * height))
    return cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)


def _differ(now: Picture, before: Picture) -> bool:
    if now.shape != before.shape:
        return True
    change = cv2.subtract(now, before, dtype=cv2.CV_16S)
    exposure = np.array(cv2.mean(change))
    return int(np.count_nonzero(cv2.absdiff(change, exposure) > _CHANGE_LEVELS)) > 2 * _CHANGED_CELLS

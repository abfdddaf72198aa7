"""What hides the table: the things that differ from the bare table and are not cards."""

import cv2
import numpy as np

from models.arrays import Floats, Picture

_FORGET_SECONDS = 24.0
"""What lies still for longer than the table was seen there, up to this long, becomes the table."""

_UNLIKE_AN_ARM_RATE = 6
"""How much faster than that a still thing becomes table if the finder does not take it for an arm."""

_MOVING_SECONDS = 0.45
_DIFFERENCE, _DIFFERENCE_SHARE = 9.0, 0.1
"""A pixel differs when a channel is off by this many levels plus this share of its brightness."""

_UPHEAVAL_SHARE = 0.5
"""When this much of the picture differs, it is the camera or the light that moved."""


class BareTable:
    """Remembers the table without cards or arms, and follows exposure and light."""

    def __init__(self, small: Picture, seconds: float) -> None:
        self._bare: Floats = small.astype(np.float32)
        self._previous: Floats = self._bare
        self._trust_seconds = np.zeros(small.shape[:2], np.float32)
        self._moved_at = np.full(small.shape[:2], -np.inf, np.float32)
        self._seconds = seconds

    def compare(
        self, small: Picture, cards: Picture, armlike: Picture, seconds: float
    ) -> tuple[Picture, Picture]:
        """Masks of what hides the table, and of what has just moved.

        `cards` masks faces and backs. `armlike` masks what the finder takes for an arm, which on a
        skin-coloured table is nearly everything, so it only ever backs up a change.
        """
        now, step = small.astype(np.float32), min(seconds - self._seconds, 0.5)
        relit = _relighting(self._previous, now)
        self._bare = cv2.transform(self._bare, relit)
        self._moved_at[_differs(now, cv2.transform(self._previous, relit))] = seconds
        self._previous, self._seconds = now, seconds
        moving = self._moved_at > seconds - _MOVING_SECONDS
        differs, table = _differs(now, self._bare), cards == 0
        if (differs & table).mean() > _UPHEAVAL_SHARE * table.mean():
            self._trust_seconds[:] = 0
            self._bare, differs = now.copy(), np.zeros_like(differs)
        rates = 1 - differs.view(np.int8) * (2 + (_UNLIKE_AN_ARM_RATE - 1) * (1 - armlike.view(np.int8)))
        self._trust_seconds += np.float32(step) * (rates * (table & ~moving))
        cv2.copyTo(now, (self._trust_seconds < 0).view(np.uint8), self._bare)
        np.clip(self._trust_seconds, 0, _FORGET_SECONDS, out=self._trust_seconds)
        settled = (table & ~differs & ~moving).view(np.uint8)
        cv2.accumulateWeighted(now, self._bare, min(1.0, 1.5 * step), settled)
        differs |= moving & (armlike > 0)
        hidden = cv2.morphologyEx((differs & table).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        hidden = cv2.morphologyEx(hidden, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) & table
        return cv2.morphologyEx(hidden, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)), moving.view(np.uint8)


def _differs(now: Floats, before: Floats) -> Picture:
    blue, green, red = cv2.split(cv2.scaleAdd(before, -_DIFFERENCE_SHARE, cv2.absdiff(now, before)))
    return np.asarray(cv2.max(cv2.max(blue, green), red) > _DIFFERENCE)


def _relighting(before: Floats, now: Floats) -> Floats:
    """The gain of each channel from one frame to the next, as a matrix. Arms are too few to sway it."""
    gains = ((now[::5, ::5] + 4) / (before[::5, ::5] + 4)).reshape(-1, 3).T.copy()
    gains.partition(middle := gains.shape[1] // 2)
    return np.diag(gains[:, middle])

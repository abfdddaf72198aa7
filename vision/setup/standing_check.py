"""Whether the verdict of a camera check still holds."""

from collections.abc import Sequence

import numpy as np

from models.arrays import Picture
from vision.observation import Observation
from vision.setup.camera_check import CameraCheck, check_camera
from vision.setup.seats import Seating
from vision.setup.steadiness import motion
from vision.setup.thumbnail import Thumbnail

_LOOK_SECONDS = 0.5
"""The check is made again this often. One look that disagrees is forgiven, and two in a row are not."""

_HIDDEN_SECONDS = 5.0
"""An arm may hide every card, or take the only one for a turn, for this long."""

_REFOCUSED_TIMES = 1.5
"""Cards that are this many times as blurred as they were show that the focus has gone, even if they still
read. Other cards in the same focus differ by less."""


class StandingCheck:
    """It holds while the same check finds the same faults, in a view that has at most drifted."""

    def __init__(self, check: CameraCheck, picture: Picture, seating: Seating) -> None:
        self._check, self._seating, self._view = check, seating, Thumbnail(picture)
        self._last, self._cards_at = check.seen, check.seen.seconds
        self._drift = np.eye(3)
        """The homography from the checked frame to that of `_last`."""
        self._agreed = True

    def holds(self, recent: Sequence[Observation], picture: Picture) -> bool:
        """Call it often with the latest observations and frame, until it returns False."""
        if not recent or recent[-1].seconds < self._last.seconds or picture.shape[1::-1] != self._last.size:
            return False
        if recent[-1].seconds - self._last.seconds < _LOOK_SECONDS:
            return True
        since = [seen for seen in recent if seen.seconds > self._last.seconds]
        self._last, self._drift = recent[-1], motion(self._last, since) @ self._drift
        agreed_before = self._agreed
        self._agreed = self._view.is_same_view(Thumbnail(picture, self._drift)) and (
            self._cards_are_hidden(recent) or self._agrees_with(check_camera(recent, picture, self._seating))
        )
        return self._agreed or agreed_before

    def _agrees_with(self, again: CameraCheck) -> bool:
        was, now = self._check.blur_card_heights, again.blur_card_heights
        return again.faults == self._check.faults and not (was and now and now > _REFOCUSED_TIMES * was)

    def _cards_are_hidden(self, recent: Sequence[Observation]) -> bool:
        """Whether the table has no card only because somebody is playing."""
        seen = recent[-1]
        if seen.cards:
            self._cards_at = seen.seconds
            return False
        lately = bool(self._check.seen.cards) and seen.seconds - self._cards_at < _HIDDEN_SECONDS
        return lately and any(each.arms for each in recent)

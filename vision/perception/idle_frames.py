"""Passing over the frames that show the same table as the last one that was looked at."""

import math

from models.arrays import Picture
from vision.frame import Frame
from vision.thumbnails import differ, thumbnail_of

_SETTLING_SECONDS = 0.5
"""After a change every frame is looked at for this long, until nothing counts as moving."""

_LOOK_SECONDS = 0.5
"""A still table is looked at this often all the same."""

_RESTING_SECONDS = 10.0
"""After this long with no change, the table is at rest."""

_RESTING_LOOK_SECONDS = 2.0
"""A table at rest is looked at this often."""


class IdleFrames:
    def __init__(self) -> None:
        self._thumbnail: Picture | None = None
        self._looked_at = self._changed_at = -math.inf

    def needs_a_look(self, frame: Frame, busy: bool = False) -> bool:
        """Every frame does while the observer is `busy`. If it does, it counts as looked at."""
        thumbnail, now = thumbnail_of(frame.picture), frame.seconds
        if differ(thumbnail, self._thumbnail):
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

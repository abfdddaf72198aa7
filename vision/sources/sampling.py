"""Which of a camera's frames are worth decoding. Decoding all thirty a second would cost most of the time."""

import math

from models.arrays import Picture
from vision.thumbnails import differ, thumbnail_of

_BUSY_SECONDS = 0.09
"""While anything moves, frames are taken this far apart on average, so none of ten a second is lost."""

_RESTING_SECONDS = 0.4
"""A still table is sampled this often. An arm takes longer than that to reach a card."""

_STILL_SECONDS = 3.0
"""A table counts as still after this long, by when the cards that were last laid have been judged."""


class Sampling:
    def __init__(self) -> None:
        self._thumbnail: Picture | None = None
        self._due_at = self._changed_at = -math.inf

    def is_due(self, now: float) -> bool:
        return now >= self._due_at

    def took(self, picture: Picture, now: float) -> None:
        if differ(thumbnail := thumbnail_of(picture), self._thumbnail):
            self._thumbnail, self._changed_at = thumbnail, now
        pause = _RESTING_SECONDS if now - self._changed_at > _STILL_SECONDS else _BUSY_SECONDS
        # A frame that came late does not put off the next one.
        self._due_at = max(self._due_at + pause, now + pause / 2)

"""Pictures that arrive at their own pace: keeping the newest, and noticing when they go bad."""

import threading
from collections import deque
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from models.arrays import Picture
from vision.frame import Frame
from vision.sources.clock import CLOCK
from vision.sources.source import Clock

SILENT_SECONDS = 2.0
"""Ten frames of the slowest camera, and short enough to be on the page within three seconds."""

FROZEN_SECONDS = 2.0
"""No two frames from a working sensor are equal."""

SLOW_FRAME_SECONDS = 0.4
"""With frames further apart than this, a card can be laid and covered between two of them."""

_TIMED_FRAMES = 6

_SAMPLE_PIXELS = 8
"""Pixels this far apart are enough to tell a black or a frozen picture."""

BLACK_LEVEL = 24
"""A covered lens gives noise below this. The cards on a dim table are well above it."""

BLACK = "The picture is black. Uncover the lens, or put a light on."
FROZEN = "The picture has frozen. Waiting for it to move again."


class PushedSource:
    """A source that is handed its pictures, as by a browser. Black and frozen ones are dropped.

    `waiting` is the trouble before the first picture, and `silent` once they stop.
    """

    def __init__(
        self,
        label: str = "Browser camera",
        clock: Clock = CLOCK,
        waiting: str = "Waiting for the first picture from the browser.",
        silent: str = "The browser has stopped sending pictures. Keep its page open and its screen on.",
    ) -> None:
        self.label, self.finished = label, False
        self._clock, self._start, self._silent = clock, clock(), silent
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._sample: Picture | None = None
        self._fault: str | None = waiting
        self._pushed_at: float | None = None
        self._changed_at = self._good_at = self._start
        self._arrivals: deque[float] = deque(maxlen=_TIMED_FRAMES)

    @property
    def trouble(self) -> str | None:
        with self._arrival:
            if self._pushed_at is not None and self._clock() - self._pushed_at > SILENT_SECONDS:
                return self._silent
            return self._fault

    @property
    def is_slow(self) -> bool:
        """Whether most of the last few pictures came too far apart to follow a game by."""
        with self._arrival:
            gaps = [later - earlier for earlier, later in pairwise(self._arrivals)]
        return len(gaps) == _TIMED_FRAMES - 1 and median(gaps) > SLOW_FRAME_SECONDS

    def push(self, picture: Picture, frozen_seconds: float = FROZEN_SECONDS) -> None:
        """Offer an upright BGR picture of any size."""
        size = [-(-side // _SAMPLE_PIXELS) for side in picture.shape[1::-1]]
        sample = cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST)
        with self._arrival:
            now = self._pushed_at = self._clock()
            self._arrivals.append(now)
            if self._sample is None or not np.array_equal(sample, self._sample):
                self._sample, self._changed_at = sample, now
            if np.count_nonzero(sample > BLACK_LEVEL) < 0.001 * sample.size:
                # One dark frame, as while the exposure settles, is not worth a notice.
                self._fault = BLACK if self._fault or now - self._good_at > 1 else None
            elif now - self._changed_at > frozen_seconds:
                self._fault = FROZEN
            elif not self.finished:
                self._fault, self._good_at = None, now
                self._newest = Frame(picture, now - self._start)
                self._arrival.notify_all()

    def pass_over(self) -> None:
        """Count a frame that came and was not decoded, so that the camera is not taken for a slow one."""
        with self._arrival:
            self._arrivals.append(self._clock())

    def interrupt(self, trouble: str) -> None:
        """Say why the pictures have stopped. It stands until the next one."""
        with self._arrival:
            self._fault, self._pushed_at = trouble, None

    def next_frame(self, timeout_seconds: float) -> Frame | None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._newest or self.finished, timeout_seconds)
            frame, self._newest = self._newest, None
            return frame

    def close(self) -> None:
        with self._arrival:
            self.finished, self._newest = True, None
            self._arrival.notify_all()

"""Playing a film at its own pace, as if it were a camera."""

import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass

from models.arrays import Picture
from vision.frame import Frame
from vision.sources.source import Clock

FRAME_SECONDS = 0.1
"""Films are followed at ten frames a second; more tells the tracker nothing new."""

LONGEST_SKIP_SECONDS = 0.25
"""On a computer that cannot keep up, the film slows down rather than lose two frames in a row."""

_CLOSING_SECONDS = 1.0


@dataclass(frozen=True)
class Still:
    """A frame whose picture is made only if it is wanted, and only until the next is taken."""

    seconds: float
    picture: Callable[[], Picture]


Film = Generator[Still, None, None]


class PacedSource:
    """The film starts when its first frame is asked for."""

    trouble = None

    def __init__(self, film: Film, label: str, speed: float = 1.0, clock: Clock = time.monotonic) -> None:
        self.label = label
        self._film, self._speed, self._clock = film, speed, clock
        self._ended, self._decoding = threading.Event(), threading.Lock()
        self._next: Still | None = None
        self._position = self._shown_seconds = 0.0
        self._moved_at: float | None = None

    @property
    def finished(self) -> bool:
        return self._ended.is_set()

    def next_frame(self, timeout_seconds: float) -> Frame | None:
        self._move_on()
        with self._decoding:
            while self._next is None or self._next.seconds <= self._position - FRAME_SECONDS:
                self._next = next(self._film, None)
                if self._next is None:
                    self._ended.set()
                    return None
            still = self._next
        early_seconds = (still.seconds - self._position) / self._speed
        if early_seconds > 0:
            self._ended.wait(min(early_seconds, timeout_seconds))
        with self._decoding:
            if early_seconds > timeout_seconds or self.finished:
                return None
            self._next, self._shown_seconds = None, still.seconds
            return Frame(still.picture(), still.seconds)

    def close(self) -> None:
        self._ended.set()
        # A film on the web may be waiting for its server. It is then closed when nothing refers to it.
        if self._decoding.acquire(timeout=_CLOSING_SECONDS):
            self._next = None
            self._film.close()
            self._decoding.release()

    def _move_on(self) -> None:
        now = self._clock()
        if self._moved_at is not None:
            furthest = (
                self._next.seconds if self._next else self._shown_seconds
            ) + LONGEST_SKIP_SECONDS * self._speed
            self._position = min(self._position + (now - self._moved_at) * self._speed, furthest)
        self._moved_at = now

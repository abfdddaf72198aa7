"""The camera's pixels, as they may be shown or stored: with every held card painted out."""

import threading
from dataclasses import dataclass

from models.arrays import Picture
from vision.frame import Frame
from vision.observation import Observation
from vision.observing.observer import Observer


@dataclass(frozen=True, eq=False)
class View:
    """A blanked picture, and what was seen in it."""

    picture: Picture
    seen: Observation


class Viewer:
    """Keeps an observer together with the frame that it saw last, which is the only one it can blank.

    One thread observes. Any thread may ask for the view, which is blanked only when it is asked for.
    """

    def __init__(self, observer: Observer) -> None:
        self._observer, self._lock = observer, threading.Lock()
        self._last: tuple[Frame, Observation] | None = None
        self._view: View | None = None

    def observe(self, frame: Frame) -> Observation:
        with self._lock:
            self._last = self._view = None  # if observing fails, there is nothing safe to show
            seen = self._observer.observe(frame)
            self._last = frame, seen
            return seen

    def view(self) -> View:
        """Raises `NoView` until a frame has been observed."""
        with self._lock:
            if self._last is None:
                raise NoView
            frame, seen = self._last
            self._view = self._view or View(self._observer.blanked(frame.picture), seen)
            return self._view


class NoView(Exception):
    """No frame has been observed yet, or the last one could not be."""

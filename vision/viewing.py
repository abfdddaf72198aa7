"""The camera's pixels, as they may be shown or stored: with all painted out that is not known to be table."""

import threading
from dataclasses import dataclass

from models.arrays import Picture
from vision.frame import Frame
from vision.observation import Observation
from vision.perception.observer import Observer


@dataclass(frozen=True, eq=False)
class View:
    """A blanked picture, and what was seen in it."""

    picture: Picture
    seen: Observation


class Viewer:
    """One thread observes. Any thread may ask for the view, which is blanked only when it is asked for."""

    def __init__(self, observer: Observer) -> None:
        self._observer, self._lock = observer, threading.Lock()
        self._last: Observation | None = None
        self._view: View | None = None
        self._told: frozenset[int] = frozenset()

    def observe(self, frame: Frame) -> Observation:
        with self._lock:
            self._last = self._view = None  # if observing fails, there is nothing safe to show
            self._last = seen = self._observer.observe(frame)
            return seen

    def tell(self, told: frozenset[int]) -> None:
        """Show these sightings too, which the tracker has let be named."""
        with self._lock:
            if told != self._told:
                self._told, self._view = told, None

    def view(self) -> View:
        """Raises `NoView` until a frame has been observed."""
        with self._lock:
            if self._last is None:
                raise NoView
            self._view = self._view or View(self._observer.blanked(self._told), self._last)
            return self._view


class NoView(Exception):
    """No frame has been observed yet, or the last one could not be."""

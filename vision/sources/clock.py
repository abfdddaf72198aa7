"""The time by which live frames are stamped."""

import threading
import time

from vision.sources.source import Clock

_LEAST_SLEEP_SECONDS = 1.0
"""The two clocks drift apart by far less than this between two readings."""


class SleeplessClock:
    """A monotonic clock that also counts the time for which the computer slept.

    On Linux and macOS `time.monotonic` stops during a sleep, so the frames before and after it would seem to
    follow one another. A time of day that is set forward counts as a sleep too, which does no harm.
    """

    def __init__(self, monotonic: Clock = time.monotonic, time_of_day: Clock = time.time) -> None:
        self._monotonic, self._time_of_day = monotonic, time_of_day
        self._lock = threading.Lock()
        self._lead, self._slept = time_of_day() - monotonic(), 0.0

    def __call__(self) -> float:
        with self._lock:
            now = self._monotonic()
            before, self._lead = self._lead, self._time_of_day() - now
            if self._lead - before > _LEAST_SLEEP_SECONDS:
                self._slept += self._lead - before
            return now + self._slept


CLOCK = SleeplessClock()

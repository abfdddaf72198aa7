"""A camera or stream, read in the background and opened again whenever it fails."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from models.arrays import Picture
from vision.frame import Frame
from vision.sources.clock import CLOCK
from vision.sources.feed import FROZEN, FROZEN_SECONDS, PushedSource
from vision.sources.paced import Film, PacedSource
from vision.sources.sampling import Sampling
from vision.sources.source import Clock

RETRY_SECONDS = 1.0

_REREAD_SECONDS = 0.05

STUCK_READ_SECONDS = 6.0
"""A read can block for ever after an unplugging or a sleep, and nothing can interrupt it."""

STUCK_OPEN_SECONDS = 40.0
"""Twice what Windows' camera service has been seen to take."""

MOST_THREADS = 8
"""Stuck threads cannot be ended, so their number is bounded."""


class Unavailable(Exception):
    """The device cannot be opened now. The message says why, to a player."""


class Untrusted(Unavailable):
    """The device's certificate is not known to be its own. `fingerprint` is that certificate's SHA-256."""

    def __init__(self, message: str, fingerprint: str) -> None:
        super().__init__(message)
        self.fingerprint = fingerprint


@dataclass(frozen=True)
class Connection:
    grab: Callable[[], bool]
    """Waits for the next frame, and says whether one came."""
    picture: Callable[[], Picture | None]
    """Decodes the last frame, or gives None if that is damaged. Most frames are never asked for."""
    release: Callable[[], None]
    frozen_seconds: float = FROZEN_SECONDS
    warm_up_seconds: float = 0.0
    """For this long, reads that fail before the first picture are tried again without closing it."""


@dataclass(frozen=True)
class Device:
    """`refused` is the trouble when it opens but gives no picture, and `lost` when pictures stop."""

    label: str
    connect: Callable[[], Connection | Film]
    """It gives a film if the device turns out to be a video file."""
    refused: str
    lost: str


class LiveSource:
    def __init__(self, device: Device, clock: Clock = CLOCK, retry_seconds: float = RETRY_SECONDS) -> None:
        self.label = device.label
        self.has_failed = False
        self.untrusted: str | None = None
        """The fingerprint of the certificate that keeps it from opening, if one does."""
        self.film: PacedSource | None = None
        """What the frames come from, once the device has turned out to be a video file."""
        self._device, self._clock, self._retry_seconds = device, clock, retry_seconds
        opening = f"Opening {device.label}. This can take up to 20 seconds."
        self._feed = PushedSource(device.label, clock, opening, device.lost)
        self._closed = threading.Event()
        self._threads: list[threading.Thread] = []
        self._start_thread()

    @property
    def trouble(self) -> str | None:
        return (self.film or self._feed).trouble

    @property
    def finished(self) -> bool:
        return self._feed.finished or bool(self.film and self.film.finished)

    @property
    def is_slow(self) -> bool:
        return self._feed.is_slow

    def next_frame(self, timeout_seconds: float) -> Frame | None:
        if self.film:
            return self.film.next_frame(timeout_seconds)
        if self._clock() > self._stuck_at and not self.finished:
            self._start_thread()
        return self._feed.next_frame(timeout_seconds)

    def close(self) -> None:
        self._closed.set()
        self._feed.close()
        if self.film:
            self.film.close()
        # Wait out one read, so that the camera is free for whoever opens it next.
        self._threads[-1].join(0.5)

    def _start_thread(self) -> None:
        self._stuck_at = self._clock() + STUCK_OPEN_SECONDS
        alive = [thread for thread in self._threads if thread.is_alive()]
        if len(alive) < MOST_THREADS:
            self._threads = [*alive, threading.Thread(target=self._run, name="camera", daemon=True)]
            self._threads[-1].start()

    def _wanted(self) -> bool:
        return not self._closed.is_set() and self._threads[-1] is threading.current_thread()

    def _run(self) -> None:
        while self._wanted():
            self._stuck_at = self._clock() + STUCK_OPEN_SECONDS
            try:
                opened, self.untrusted = self._device.connect(), None
                if not isinstance(opened, Connection):
                    self.film = PacedSource(opened, self.label)
                    return
                trouble = self._read_until_it_fails(opened)
            except Unavailable as error:
                trouble, self.untrusted = (
                    str(error),
                    error.fingerprint if isinstance(error, Untrusted) else None,
                )
            except (cv2.error, OSError):
                trouble = self._device.lost
            except Exception as error:  # this thread is what tries again, so nothing may end it
                trouble = f"{self.label} failed with {type(error).__name__}. Run rummycam doctor."
            if self._wanted():
                self._feed.interrupt(trouble)
                self.has_failed = True
                self._closed.wait(self._retry_seconds)

    def _read_until_it_fails(self, connection: Connection) -> str:
        trouble, opened_at = self._device.refused, self._clock()
        warm_at, sampling = opened_at + connection.warm_up_seconds, Sampling()
        try:
            while self._wanted():
                worked = connection.grab()
                if not worked and self._clock() < warm_at:
                    self._closed.wait(_REREAD_SECONDS)
                    continue
                if not worked or not self._wanted():
                    break
                warm_at, now = opened_at, self._clock()
                if not sampling.is_due(now) or (picture := connection.picture()) is None:
                    self._feed.pass_over()
                    continue
                sampling.took(picture, now)
                trouble, self._stuck_at = self._device.lost, self._clock() + STUCK_READ_SECONDS
                self._feed.push(picture, connection.frozen_seconds)
                # A camera that has just been opened again may first empty a stale buffer.
                if self._feed.trouble == FROZEN and self._clock() - opened_at > connection.frozen_seconds:
                    return FROZEN
            return trouble
        finally:
            connection.release()

"""A camera or stream, read in the background and opened again whenever it fails."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from models.arrays import Picture
from vision.frame import Frame
from vision.sources.feed import FROZEN, FROZEN_SECONDS, PushedSource
from vision.sources.source import Clock

RETRY_SECONDS = 1.0

STUCK_READ_SECONDS = 6.0
"""A read can block for ever after an unplugging or a sleep, and nothing can interrupt it."""

STUCK_OPEN_SECONDS = 40.0
"""Twice what Windows' camera service has been seen to take."""

MOST_THREADS = 8
"""Stuck threads cannot be ended, so their number is bounded."""


class Unavailable(Exception):
    """The device cannot be opened now. The message says why, to a player."""


@dataclass(frozen=True)
class Connection:
    read: Callable[[], tuple[bool, Picture]]
    release: Callable[[], None]
    frozen_seconds: float = FROZEN_SECONDS


@dataclass(frozen=True)
class Device:
    """`refused` is the trouble when it opens but gives no picture, and `lost` when pictures stop."""

    label: str
    connect: Callable[[], Connection]
    refused: str
    lost: str


class LiveSource:
    def __init__(
        self, device: Device, clock: Clock = time.monotonic, retry_seconds: float = RETRY_SECONDS
    ) -> None:
        self.label = device.label
        self.has_failed = False
        self._device, self._clock, self._retry_seconds = device, clock, retry_seconds
        opening = f"Opening {device.label}. This can take up to 20 seconds."
        self._feed = PushedSource(device.label, clock, opening, device.lost)
        self._closed = threading.Event()
        self._threads: list[threading.Thread] = []
        self._start_thread()

    @property
    def trouble(self) -> str | None:
        return self._feed.trouble

    @property
    def finished(self) -> bool:
        return self._feed.finished

    def next_frame(self, timeout_seconds: float) -> Frame | None:
        if self._clock() > self._stuck_at and not self.finished:
            self._start_thread()
        return self._feed.next_frame(timeout_seconds)

    def close(self) -> None:
        self._closed.set()
        self._feed.close()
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
                trouble = self._read_until_it_fails(self._device.connect())
            except Unavailable as error:
                trouble = str(error)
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
        try:
            while self._wanted():
                worked, picture = connection.read()
                if not worked or not self._wanted():
                    break
                trouble, self._stuck_at = self._device.lost, self._clock() + STUCK_READ_SECONDS
                self._feed.push(picture, connection.frozen_seconds)
                # A camera that has just been opened again may first empty a stale buffer.
                if self._feed.trouble == FROZEN and self._clock() - opened_at > connection.frozen_seconds:
                    return FROZEN
            return trouble
        finally:
            connection.release()

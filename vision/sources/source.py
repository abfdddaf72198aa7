"""What every source of frames offers."""

from collections.abc import Callable
from typing import Protocol

from vision.frame import Frame

Clock = Callable[[], float]
"""Seconds from any fixed moment."""


class SourceError(ValueError):
    """A missing or broken file, or text that names no source. The message holds no password."""


class Source(Protocol):
    """One thread takes the frames. Any thread may ask the rest, or close it."""

    @property
    def label(self) -> str:
        """A name to show. It holds no password."""

    @property
    def trouble(self) -> str | None:
        """Why no frames are coming, in plain words; None while they are."""

    @property
    def finished(self) -> bool:
        """No frame will ever come again: the video has ended, or the source was closed."""

    def next_frame(self, timeout_seconds: float) -> Frame | None:
        """The newest frame not yet taken, dropping older ones; None if none comes in time."""

    def close(self) -> None:
        """Let go of the camera or file."""

"""A video or a recording as observations, for `replay` and `inspect`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from models.arrays import Picture
from models.cards.reader import Reader
from models.runtime import WeightsError
from rummycam.errors import UserError
from rummycam.transcript import minutes
from vision.observation import Observation
from vision.perception.observer import Observer
from vision.playback import read_recording
from vision.recording import RecordingError, is_recording
from vision.setup.mirror import unmirrored_frames
from vision.sources import SourceError, video_seconds
from vision.viewing import Viewer

_PLAIN_GROUND = 56
_LONGEST_SIDE_PIXELS = 8192


class Footage:
    """A file that cannot be played is refused at once."""

    def __init__(self, path: Path, show_progress: bool = True, decks: int = 1) -> None:
        self._path = path
        self._viewer: Viewer | None = None
        self.observations: Iterator[Observation]
        if is_recording(path):
            self.observations = read_recording(path)
            return
        observer = Observer(reader := Reader())
        observer.copies = decks
        frames, self._viewer = unmirrored_frames(path, reader), Viewer(observer)
        self.observations = map(self._viewer.observe, frames)
        if show_progress and sys.stderr.isatty():
            self.observations = _with_progress(self.observations, video_seconds(path))

    def picture(self, seen: Observation) -> Picture:
        """The blanked picture of the latest observation. A recording has none, and gives a plain ground."""
        if self._viewer:
            return self._viewer.view().picture
        width, height = seen.size
        if max(width, height) > _LONGEST_SIDE_PIXELS:
            raise UserError(f"{self._path}: a frame of {width} by {height} pixels is too large to draw")
        return np.full((height, width, 3), _PLAIN_GROUND, np.uint8)


@contextmanager
def plain_errors() -> Iterator[None]:
    """What can go wrong with footage is bad input."""
    try:
        yield
    except (SourceError, RecordingError, WeightsError) as error:
        raise UserError(str(error)) from error


def is_same_file(output: Path | None, video: Path) -> bool:
    return output is not None and output.exists() and video.exists() and output.samefile(video)


def _with_progress(
    observations: Iterable[Observation], length_seconds: float | None
) -> Iterator[Observation]:
    length, line = f" of {minutes(length_seconds)}" if length_seconds else "", ""
    try:
        for observation in observations:
            if line != (line := f"Watching: {minutes(observation.seconds)}{length}"):
                print(line, end="\r", file=sys.stderr, flush=True)
            yield observation
    finally:
        print(" " * len(line), end="\r", file=sys.stderr)

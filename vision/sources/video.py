"""Video files."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from vision.frame import Frame
from vision.sources.paced import Film
from vision.sources.source import SourceError

if TYPE_CHECKING:
    from vision.sources.decoding import Video

_FRAMES_AHEAD = 2
"""This many frames are made ready on another core. More would only take memory."""


def video_frames(path: Path | str) -> Iterator[Frame]:
    """Return upright frames, at most about ten for each second of video. A cut-off file gives what it holds.

    Raises `SourceError` at once if the file cannot be played.
    """
    return _decoded_ahead(video_film(path))


def video_seconds(path: Path | str) -> float | None:
    """Return the length that the file claims, or None if it claims none."""
    with closing(_open(Path(path))) as video:
        return video.seconds


def video_film(path: Path | str, *, keys_only: bool = False) -> Film:
    """Key frames are seconds apart, and can be had without decoding the rest."""
    with closing(_open(Path(path))) as trial:
        frames = len(list(islice(trial.decoded(), 2)))
    if frames < 2:
        why = "this is a single picture, not a video" if frames else "no frame of this video can be decoded"
        raise SourceError(f"{path}: {why}")
    return _open(Path(path)).stills(keys_only=keys_only)


def _open(path: Path) -> "Video":
    # It is imported here, so that live play does not load a second copy of FFmpeg.
    from vision.sources.decoding import NotAVideo, Video

    try:
        if path.is_dir():
            raise SourceError(f"{path}: this is a folder, not a video")
        with path.open("rb") as file:
            empty = not file.read(1)
        # Absolute, or FFmpeg would take "game-20:15.mp4" for an address.
        name = str(path.absolute())
        name.encode()
    except OSError as error:
        raise SourceError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    except UnicodeError as error:
        raise SourceError(f"{path}: the file's name is not valid Unicode; rename it") from error
    if empty:
        raise SourceError(f"{path}: the file is empty")
    try:
        return Video(name)
    except NotAVideo:
        raise SourceError(f"{path}: not a video, or one cut off before its index was written") from None


def _decoded_ahead(film: Film) -> Iterator[Frame]:
    frames = (Frame(still.picture(), still.seconds) for still in film)
    with closing(film), ThreadPoolExecutor(1, "decoder") as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(_FRAMES_AHEAD))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame

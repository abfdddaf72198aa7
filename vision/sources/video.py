"""Video files."""

import math
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from vision.frame import Frame
from vision.sources.capture import NO_FFMPEG, codec, has_ffmpeg, open_capture
from vision.sources.paced import FRAME_SECONDS, Film, Still
from vision.sources.source import SourceError

DAMAGED_FRAMES = 100
"""This many failures in a row are the end of the file; fewer are damage to step over."""

_DAMAGED_SECONDS = 10.0
"""So are failures for this long. From a server that has gone silent, each takes a whole timeout."""

_TEXT_CODECS = (b"ansi", b"bint", b"xbin")
"""FFmpeg will play a text file, as a film of its letters."""


def video_frames(path: Path | str) -> Iterator[Frame]:
    """Upright frames, at most about ten for each second of video. A cut-off file gives what it holds.

    Raises `SourceError` at once if the file cannot be played.
    """
    return (Frame(still.picture(), still.seconds) for still in video_film(path))


def video_seconds(path: Path | str) -> float | None:
    """The length that the file claims; None if it claims none."""
    capture = _open(Path(path))
    frames, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
    capture.release()
    return frames / rate if frames > 0 and rate > 0 else None


def video_film(path: Path | str) -> Film:
    trial = _open(Path(path))
    frames = trial.grab() + trial.grab()
    trial.release()
    if frames < 2:
        why = "this is a single picture, not a video" if frames else "no frame of this video can be decoded"
        raise SourceError(f"{path}: {why}")
    return stills(_open(Path(path)))


def _open(path: Path) -> cv2.VideoCapture:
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
    if not has_ffmpeg():
        raise SourceError(f"{path}: {NO_FFMPEG}")
    capture = open_capture(name, cv2.CAP_FFMPEG, {cv2.CAP_PROP_N_THREADS: 1})
    if not capture.isOpened() or codec(capture) in _TEXT_CODECS:
        raise SourceError(f"{path}: not a video, or one cut off before its index was written")
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def stills(capture: cv2.VideoCapture) -> Film:
    """The frames of an open capture, which is released at the end."""
    last_slot = -1
    try:
        for seconds in _grabbed(capture):
            # The quarter keeps rounded timestamps of a ten-a-second film off the slots' edges.
            slot = math.floor(seconds / FRAME_SECONDS + 0.25)
            if slot > last_slot:
                last_slot = slot
                yield Still(seconds, lambda: capture.retrieve()[1])
    finally:
        capture.release()


def _grabbed(capture: cv2.VideoCapture) -> Iterator[float]:
    """Decode each frame and give its time, counting on from the last where a timestamp is useless."""
    rate = capture.get(cv2.CAP_PROP_FPS)
    step_seconds = 1 / rate if 0 < rate <= 240 else 1 / 30
    seconds, last_stamp = 0.0, None
    while _grab_next(capture):
        stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if last_stamp is not None:
            seconds += stamp - last_stamp if stamp > last_stamp else step_seconds
        last_stamp = stamp
        yield round(seconds, 6)


def _grab_next(capture: cv2.VideoCapture) -> bool:
    deadline = time.monotonic() + _DAMAGED_SECONDS
    return any(capture.grab() for _ in range(DAMAGED_FRAMES) if time.monotonic() < deadline)

"""Writing the video of `inspect --annotate`."""

import tempfile
from pathlib import Path
from typing import Self

import cv2

from models.arrays import Picture
from rummycam.errors import UserError
from vision.sources import SourceError, video_seconds
from vision.sources.paced import FRAME_SECONDS

_SUFFIXES = (".mp4", ".mov", ".mkv", ".avi")

_LONGEST_GAP_FRAMES = 50
"""A longer gap, as when a recording's camera was lost, is cut to this."""


class VideoWriter:
    """A context in which pictures are written. The file takes its name only at the end.

    If the work is broken off, the file holds what was written by then. Raises `UserError`.
    """

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise UserError(f"{path}: this is a folder; give the name of a video, such as seen.mp4")
        if path.is_file() and path.stat().st_size:
            raise UserError(f"{path}: this file exists, and will not be overwritten: choose a new name")
        if path.suffix.lower() not in _SUFFIXES:
            raise UserError(f"{path}: the video's name must end in one of {', '.join(_SUFFIXES)}")
        try:
            self._folder = tempfile.TemporaryDirectory(prefix=".rummycam-", dir=path.absolute().parent)
        except OSError as error:
            raise UserError(f"{path}: cannot write here: {(error.strerror or str(error)).lower()}") from error
        self._path, self._draft = path, Path(self._folder.name) / f"draft{path.suffix.lower()}"
        self._writer: cv2.VideoWriter | None = None
        self._last: Picture | None = None
        self._last_slot = self._frames = 0

    def __enter__(self) -> Self:
        return self

    def write(self, picture: Picture, seconds: float) -> None:
        """Where frames are further apart than the video's, the last is repeated, so that it keeps time."""
        slot = round(seconds / FRAME_SECONDS)
        if self._writer is None or self._last is None:
            self._writer = self._opened(picture)
        else:
            picture = cv2.resize(picture, self._last.shape[1::-1])
            for _ in range(min(slot - self._last_slot, _LONGEST_GAP_FRAMES) - 1):
                self._writer.write(self._last)
                self._frames += 1
        self._writer.write(picture)
        self._last, self._last_slot, self._frames = picture, slot, self._frames + 1

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._folder:
            if self._writer:
                self._writer.release()
                self._check_draft()
                self._draft.replace(self._path)
            elif not failure:
                raise UserError(f"{self._path}: not written, since there is no frame to draw")

    def _opened(self, picture: Picture) -> cv2.VideoWriter:
        codec, (height, width) = cv2.VideoWriter.fourcc(*"mp4v"), picture.shape[:2]
        writer = cv2.VideoWriter(str(self._draft), cv2.CAP_FFMPEG, codec, 1 / FRAME_SECONDS, (width, height))
        if not writer.isOpened():
            raise UserError(f"{self._path}: cannot write a video of {width} by {height} pixels here")
        return writer

    def _check_draft(self) -> None:
        """OpenCV's writer reports no failure, so the file is read back."""
        try:
            seconds = video_seconds(self._draft) or 0.0
        except SourceError:
            seconds = 0.0
        if seconds < (self._frames - 0.5) * FRAME_SECONDS:
            raise UserError(f"{self._path}: the video could not be written whole; is the disk full?")

"""From what the user typed to a source."""

import re
from os.path import lexists
from pathlib import Path

from vision.sources.cameras import CameraSource
from vision.sources.feed import PushedSource
from vision.sources.live import LiveSource
from vision.sources.paced import PacedSource
from vision.sources.source import Source, SourceError
from vision.sources.streams import stream
from vision.sources.video import video_film
from vision.sources.webcams import Webcam


def camera_in(spec: str) -> Webcam | int | None:
    """The camera that this names, by its number or by a `Webcam.spec`."""
    number = re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", spec.strip())
    return int(number[1]) if number else Webcam.from_spec(spec)


def is_film(source: Source) -> bool:
    """Whether it plays a video file. Of one on the web, that is known only once it has been reached."""
    return isinstance(source, PacedSource) or (isinstance(source, LiveSource) and source.film is not None)


def is_slow(source: Source) -> bool:
    """Whether its pictures come too far apart to follow a game by."""
    return isinstance(source, LiveSource | PushedSource) and source.is_slow


def open_source(spec: str) -> Source:
    """A camera, a stream URL or a video file. Cameras and streams open in the background."""
    spec = spec.strip()
    if (camera := camera_in(spec)) is not None:
        return CameraSource(camera)
    if "://" in spec:
        return LiveSource(stream(spec))
    if not spec or "\0" in spec:
        raise SourceError("a source is a camera number, a stream's address or a video file")
    if re.search(r":.*@", spec) and not lexists(spec):
        # Probably an address with a password, which the error for a missing file would repeat.
        raise SourceError("no such file; if this is a stream's address, start it with rtsp:// or http://")
    return PacedSource(video_film(spec), Path(spec).name)

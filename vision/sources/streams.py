"""Network cameras."""

from urllib.parse import urlsplit

import cv2

from vision.sources.capture import NO_FFMPEG, codec, has_ffmpeg, open_capture
from vision.sources.feed import FROZEN_SECONDS
from vision.sources.live import Connection, Device, Unavailable
from vision.sources.source import SourceError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "tcp", "udp")

TIMEOUT_MILLISECONDS = 5000
"""Left alone, a silent stream blocks for 30 seconds."""

KEY_FRAME_SECONDS = 15.0
"""H.264 and its kin repeat a still picture exactly until the next key frame."""


def stream(url: str) -> Device:
    """The label is the scheme, host and port alone: passwords also turn up in paths and queries."""
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in SCHEMES:
        raise SourceError(f"a stream's address starts with one of {', '.join(SCHEMES)}, then ://")
    try:
        parts = urlsplit(url)
        # A bare / ? or # in a password would make its first part look like the host.
        sound = bool(parts.hostname) and parts.port != 0 and rest.count("@") == parts.netloc.count("@")
    except ValueError:
        sound = False
    if not sound or not url.isprintable():
        raise SourceError(
            "the stream's address is malformed: write it like rtsp://name:password@host:554/path, "
            "with %2F, %3F, %23 and %40 for any / ? # and @ in the password or the path"
        )
    if not has_ffmpeg():
        raise SourceError(NO_FFMPEG)
    label = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return Device(
        label,
        lambda: _connect(f"{parts.scheme}://{rest}", label),
        refused=f"{label} answers but sends no video. Check the address.",
        lost=f"{label} has gone silent. Check the camera and the network; it will reconnect by itself.",
    )


def _connect(url: str, label: str) -> Connection:
    timeouts = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
    capture = open_capture(url, cv2.CAP_FFMPEG, dict.fromkeys(timeouts, TIMEOUT_MILLISECONDS))
    if not capture.isOpened():
        raise Unavailable(f"{label} cannot be reached. Check the address, the password and the network.")
    frozen_seconds = FROZEN_SECONDS if codec(capture) == b"mjpg" else KEY_FRAME_SECONDS
    return Connection(capture.read, capture.release, frozen_seconds)

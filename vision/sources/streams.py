"""Network cameras, and video files on the web."""

import ssl
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

import cv2

from models.arrays import Picture
from vision.sources.capture import NO_FFMPEG, codec, has_ffmpeg, open_capture
from vision.sources.certificates import TRUST, check_certificate
from vision.sources.live import Connection, Device, Unavailable
from vision.sources.paced import Film
from vision.sources.source import SourceError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "tcp", "udp")

_SECURE_PORTS = {"https": 443, "rtsps": 322, "rtmps": 443}

TIMEOUT_MILLISECONDS = 5000
"""Left alone, a silent stream blocks for 30 seconds."""

KEY_FRAME_SECONDS = 15.0
"""H.264 and its kin repeat a still picture exactly until the next key frame."""

_UNDECODED = -1


def stream(spec: str) -> Device:
    """The label is the scheme, host and port alone: passwords also turn up in paths and queries."""
    url, _, trusted = spec.partition(TRUST)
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

    address = f"{parts.scheme}://{rest}"

    def check_security() -> None:
        if parts.scheme in _SECURE_PORTS:
            _check_security(parts, trusted.replace(":", "").lower(), label)

    def opened() -> cv2.VideoCapture:
        check_security()
        timeouts = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
        settings = dict.fromkeys(timeouts, TIMEOUT_MILLISECONDS)
        capture = open_capture(address, cv2.CAP_FFMPEG, settings)
        if not capture.isOpened():
            raise Unavailable(f"{label} cannot be reached. Check the address, the password and the network.")
        return capture

    def film() -> Film:
        """It is opened again when it starts, since a server hangs up on a connection that waits."""
        from vision.sources.decoding import NotAVideo, Video  # as in video.py, only a film loads PyAV

        with suppress(Unavailable, NotAVideo):  # it has gone since, so the video ends
            check_security()
            yield from Video(address, TIMEOUT_MILLISECONDS / 1000).stills()

    def connect() -> Connection | Film:
        capture = opened()
        if parts.scheme.startswith("http") and _is_a_file(capture):
            capture.release()
            return film()
        # Left to itself, OpenCV decodes every frame as it is grabbed. JPEGs need no frame before them.
        if codec(capture) == b"mjpg" and capture.set(cv2.CAP_PROP_FORMAT, _UNDECODED):
            return Connection(capture.grab, lambda: _jpeg_in(capture), capture.release)
        return Connection(capture.grab, lambda: capture.retrieve()[1], capture.release, KEY_FRAME_SECONDS)

    return Device(
        label,
        connect,
        refused=f"{label} answers but sends no video. Check the address.",
        lost=f"{label} has gone silent. Check the camera and the network; it will reconnect by itself.",
    )


def trusting(spec: str, fingerprint: str) -> str:
    """The same stream, with this certificate trusted in the place of any other."""
    return spec.partition(TRUST)[0] + TRUST + fingerprint


def _check_security(parts: SplitResult, trusted: str, label: str) -> None:
    port = parts.port or _SECURE_PORTS[parts.scheme]
    try:
        check_certificate(parts.hostname or "", port, trusted, label, TIMEOUT_MILLISECONDS / 1000)
    except ssl.SSLError:
        raise Unavailable(
            f"{label} answers, but not with TLS 1.2 or later. Check the port, or try {parts.scheme[:-1]}://."
        ) from None
    except OSError:
        raise Unavailable(f"{label} cannot be reached. Check the address and the network.") from None


def _jpeg_in(capture: cv2.VideoCapture) -> Picture | None:
    # It is imported here, so that following a file or a webcam does not load Pillow and HEIF.
    from models.photo import PhotoError, decode_photo

    worked, data = capture.retrieve()
    try:
        return decode_photo(data.tobytes(), "a frame") if worked else None
    except PhotoError:
        return None


def _is_a_file(capture: cv2.VideoCapture) -> bool:
    """A live MP4 also claims a few frames. FFmpeg works out a bit rate only where it is told the size."""
    return capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1 and capture.get(cv2.CAP_PROP_BITRATE) > 0

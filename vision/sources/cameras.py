"""The cameras plugged into this computer."""

import os
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2

from models.arrays import Picture
from vision.sources.capture import open_capture
from vision.sources.live import Connection, Device, LiveSource, Unavailable

NUMBERS_TRIED = 10
PREVIEW_SECONDS = 5.0
PREVIEW_FRAMES = 4
"""The first frames are dark while the exposure settles."""

DEVICE_FOLDER = Path("/dev") if sys.platform == "linux" else None

# Windows' default backend, MSMF, can take 20 seconds to open.
_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")


@dataclass(frozen=True, eq=False)
class CameraPreview:
    number: int
    picture: Picture


def camera(number: int) -> Device:
    return Device(
        f"Camera {number}",
        lambda: _connect(number),
        refused=_busy(number),
        lost=f"Camera {number} has stopped sending pictures. Check its cable; it will reconnect by itself.",
    )


def list_cameras() -> list[CameraPreview]:
    """A picture from each camera that gives one. A camera that is in use may be left out."""
    # One at a time: OpenCV's DirectShow backend keeps every camera in one shared object.
    pictures = {number: _preview(number) for number in range(NUMBERS_TRIED)}
    return [CameraPreview(number, picture) for number, picture in pictures.items() if picture is not None]


def _preview(number: int) -> Picture | None:
    pictures: list[Picture] = []
    deadline = time.monotonic() + PREVIEW_SECONDS
    with closing(LiveSource(camera(number))) as source:
        while len(pictures) < PREVIEW_FRAMES and not source.has_failed and time.monotonic() < deadline:
            if frame := source.next_frame(0.02):
                pictures.append(frame.picture)
    return pictures[-1] if pictures else None


def _busy(number: int) -> str:
    return f"Camera {number} gives no picture. Close any other program that is using it."


def _connect(number: int) -> Connection:
    if DEVICE_FOLDER:
        _check_device_file(DEVICE_FOLDER / f"video{number}", number)
    capture = open_capture(number, _BACKEND, {})
    if not capture.isOpened():
        raise Unavailable(
            _busy(number)
            if DEVICE_FOLDER
            else f"Camera {number} cannot be opened. Check that it is plugged in, that no other program "
            "is using it, and that the system's privacy settings allow camera access."
        )
    # Left alone, most webcams give 640x480, and without MJPG they give 1080p at 5 frames a second.
    # V4L2 needs the format before the size, and DirectShow after it.
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    return Connection(capture.read, capture.release)


def _check_device_file(path: Path, number: int) -> None:
    if not path.exists():
        raise Unavailable(f"There is no camera {number}. Plug it in, or choose another.")
    if not os.access(path, os.R_OK | os.W_OK):
        raise Unavailable(
            f"The system denies access to camera {number}. Add yourself to the video group and log in again."
        )

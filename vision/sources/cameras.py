"""Opening the cameras plugged into this computer, and taking a preview from each."""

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
from vision.sources.macos import MAC
from vision.sources.source import Source
from vision.sources.webcams import BACKEND, Webcam, plugged_in

WARM_UP_SECONDS = 8.0
"""On a Mac, a read gives up after a second, and a camera that is opened again starts warming up again."""

PREVIEW_SECONDS = WARM_UP_SECONDS + 2
PREVIEW_FRAMES = 4
"""The first frames are dark while the exposure settles."""

DEVICE_FOLDER = Path("/dev") if sys.platform == "linux" else None

_MJPG = cv2.VideoWriter.fourcc(*"MJPG")


@dataclass(frozen=True, eq=False)
class CameraPreview:
    """The camera that is being watched has no picture here, and one that gives none has a `trouble`."""

    number: int
    label: str
    spec: str
    picture: Picture | None = None
    trouble: str | None = None
    watched: bool = False


class CameraSource(LiveSource):
    """One camera, whatever its number becomes. Given a number, it keeps to the first camera found there."""

    def __init__(self, wanted: Webcam | int) -> None:
        self._wanted_camera = plugged_in().get(wanted, wanted) if isinstance(wanted, int) else wanted
        self.opened_as: int | None = None
        """The number that OpenCV last opened it by."""
        label = self._camera_label
        lost = f"{label} has stopped sending pictures. Check its cable; it will reconnect by itself."
        super().__init__(Device(label, self._connect, _busy(label), _with_way_out(lost)))

    @property
    def spec(self) -> str:
        wanted = self._wanted_camera
        return str(wanted) if isinstance(wanted, int) else wanted.spec

    def number_among(self, plugged: dict[int, Webcam]) -> int | None:
        wanted = self._wanted_camera
        if isinstance(wanted, int):
            return wanted if wanted in plugged else None
        return wanted.number_among(plugged)

    @property
    def _camera_label(self) -> str:
        wanted = self._wanted_camera
        return f"Camera {wanted}" if isinstance(wanted, int) else wanted.label

    def _connect(self) -> Connection:
        MAC.check_permission()
        plugged = plugged_in()
        number = self.number_among(plugged)
        if number is None:
            raise Unavailable(
                _with_way_out(f"{self.label} is not found. Plug it in, or choose a camera again.")
            )
        if isinstance(self._wanted_camera, int):
            self._wanted_camera = plugged[number]
            self.label = self._camera_label
        self.opened_as = number
        return _open(number, self.label)


def list_cameras(watched: Source | None = None, *, pictures: bool = True) -> list[CameraPreview]:
    """Every camera. For `pictures` each is opened, which is slow, and raises `Unavailable` if none may be."""
    if pictures:
        MAC.check_permission()
    plugged = plugged_in()
    number_watched = number_open = None
    if isinstance(watched, CameraSource):
        number_watched, number_open = watched.number_among(plugged), watched.opened_as
    previews = []
    # DirectShow keeps one device for each number, in one shared object. So the cameras are opened one at a
    # time, and never by a number that is being read: letting go of it would stop the reader's pictures.
    for number, webcam in plugged.items():
        opens = pictures and number not in (number_watched, number_open)
        picture, trouble = _preview(webcam) if opens else (None, None)
        previews.append(
            CameraPreview(number, webcam.label, webcam.spec, picture, trouble, number == number_watched)
        )
    return previews


def _preview(webcam: Webcam) -> tuple[Picture | None, str | None]:
    pictures: list[Picture] = []
    deadline = time.monotonic() + PREVIEW_SECONDS
    with closing(CameraSource(webcam)) as source:
        while len(pictures) < PREVIEW_FRAMES and not source.has_failed and time.monotonic() < deadline:
            if frame := source.next_frame(0.02):
                pictures.append(frame.picture)
        return (pictures[-1], None) if pictures else (None, source.trouble)


def _busy(label: str) -> str:
    return f"{label} gives no picture. Close any other program that is using it."


def _with_way_out(trouble: str) -> str:
    """macOS may go on listing the cameras that it had when the program started."""
    return (
        f"{trouble} If that fails, start rummycam again, or choose This browser." if MAC.present else trouble
    )


def _open(number: int, label: str) -> Connection:
    if DEVICE_FOLDER and not os.access(DEVICE_FOLDER / f"video{number}", os.R_OK | os.W_OK):
        raise Unavailable(
            f"The system denies access to {label}. Add yourself to the video group and log in again."
        )
    capture = open_capture(number, BACKEND, {})
    if not capture.isOpened():
        raise Unavailable(
            _busy(label)
            if DEVICE_FOLDER
            else _with_way_out(
                f"{label} cannot be opened. Check that no other program is using it, "
                "and that the system's privacy settings allow camera access."
            )
        )
    # Left alone, most webcams give 640x480, and without MJPG they give 1080p at 5 frames a second.
    # V4L2 needs the format before the size, and DirectShow after it.
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    return Connection(
        capture.grab, lambda: capture.retrieve()[1], capture.release, warm_up_seconds=WARM_UP_SECONDS
    )

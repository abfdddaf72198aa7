"""Which camera is which. A camera's number is only its place in today's list, so it is never stored."""

import sys
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, urlencode

import cv2

# Windows' default backend, MSMF, can take 20 seconds to open.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)

_PREFIX = "camera?"


@dataclass(frozen=True)
class Webcam:
    name: str
    model: str = ""
    """Its USB vendor and product."""
    socket: str = ""
    """The system's own key for it, which may change when it is plugged in elsewhere."""
    twin: str = ""
    """Empty unless others of its kind were plugged in too. They are then numbered."""

    @classmethod
    def from_spec(cls, spec: str) -> Self | None:
        if not spec.startswith(_PREFIX):
            return None
        fields = dict(parse_qsl(spec.removeprefix(_PREFIX)))
        return cls(*(fields.get(name, "") for name in ("name", "model", "socket", "twin")))

    @property
    def spec(self) -> str:
        """The text that opens this very camera again."""
        return _PREFIX + urlencode(asdict(self))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.twin})" if self.twin else self.name

    def is_like(self, other: "Webcam") -> bool:
        return (self.name, self.model) == (other.name, other.model)

    def number_among(self, plugged: dict[int, "Webcam"]) -> int | None:
        """In another socket, it is taken for the same camera only if it cannot be a twin."""
        alike = {number: other for number, other in plugged.items() if self.is_like(other)}
        in_its_socket = [number for number, other in alike.items() if other.socket == self.socket]
        found = in_its_socket or ([] if self.twin else list(alike))
        return found[0] if len(found) == 1 else None


def plugged_in() -> dict[int, Webcam]:
    """The cameras by their present numbers. None of them is opened."""
    # Imported here, since on macOS it loads AVFoundation, and scoring by taps should not wait for that.
    from cv2_enumerate_cameras import enumerate_cameras

    listed = sorted(enumerate_cameras(BACKEND), key=lambda each: each.index)
    webcams, seen = dict[int, Webcam](), Counter[Webcam]()
    for each in listed:
        webcam = Webcam(each.name or "Camera", f"{each.vid}:{each.pid}", _socket(each.index, each.path))
        seen[webcam] += 1
        # Linux lists each sensor of a camera, such as a BRIO's infrared one, with the same name and socket.
        name = webcam.name if seen[webcam] == 1 else f"{webcam.name}, sensor {seen[webcam]}"
        webcams[each.index] = replace(webcam, name=name)
    for number, webcam in webcams.items():
        alike = [other for other in webcams if webcams[other].is_like(webcam)]
        if len(alike) > 1:
            webcams[number] = replace(webcam, twin=str(alike.index(number) + 1))
    return webcams


def _socket(number: int, path: str | None) -> str:
    """Linux's path is only the number again, so there the USB port stands for it."""
    port = Path(f"/sys/class/video4linux/video{number}/device")
    return str(port.resolve()) if path == f"/dev/video{number}" and port.exists() else path or str(number)

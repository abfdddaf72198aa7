"""What macOS needs before a camera opens: the user's permission, and a main thread that listens."""

import sys
import threading
from importlib import import_module
from typing import Any

from vision.sources.live import Unavailable

_NOT_ASKED, _ALLOWED = 0, 3
"""Values of AVAuthorizationStatus. The other two are refusals."""

UNANSWERED = "macOS is asking whether your terminal may use the camera. Choose Allow."
DENIED = (
    "macOS does not let your terminal use the camera. Allow it in System Settings, under Privacy & Security, "
    "Camera, and start rummycam again. Or choose This browser."
)


class Mac:
    """On other systems it does nothing."""

    def __init__(self, present: bool) -> None:
        self.present = present
        self._camera_wanted, self._asked = threading.Event(), False

    def check_permission(self) -> None:
        """Raises `Unavailable` until the user allows the camera. Any thread may call it."""
        if self.present:
            self._camera_wanted.set()
            if (status := self._status()) != _ALLOWED:
                raise Unavailable(UNANSWERED if status == _NOT_ASKED else DENIED)

    def listen(self) -> None:
        """Call often from the main thread. Only its run loop shows the prompt, and hears of a new camera."""
        if not self._camera_wanted.is_set():
            return
        system = _av_foundation()
        if not self._asked and self._status() == _NOT_ASKED:
            self._asked = True
            ask = system.AVCaptureDevice.requestAccessForMediaType_completionHandler_
            ask(system.AVMediaTypeVideo, lambda _allowed: None)
        system.NSRunLoop.mainRunLoop().runUntilDate_(system.NSDate.dateWithTimeIntervalSinceNow_(0.01))

    def _status(self) -> int:
        system = _av_foundation()
        return int(system.AVCaptureDevice.authorizationStatusForMediaType_(system.AVMediaTypeVideo))


def _av_foundation() -> Any:
    """It comes with cv2-enumerate-cameras, on macOS alone."""
    return import_module("AVFoundation")


MAC = Mac(sys.platform == "darwin")

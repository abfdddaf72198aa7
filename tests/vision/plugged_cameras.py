"""A computer's cameras, behaving as OpenCV's sources for DirectShow and AVFoundation say that they do."""

import threading
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
from cv2_enumerate_cameras import CameraInfo

from vision.sources import cameras, live, macos


class Plugged:
    """Its pictures are as wide as `width`, which tells them from another camera's."""

    def __init__(self, name, width, socket="port 1", busy=False, empty_reads=0):
        self.name, self.width, self.socket, self.busy = name, width, socket, busy
        self.opened, self.empty_reads = 0, empty_reads


class Computer:
    """A number is a place in the present list. Captures of one number share one device, as in DirectShow."""

    def __init__(self, monkeypatch, *plugged):
        self.plugged, self.running, self.stopped_under_a_reader = list(plugged), {}, 0
        monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", self.enumerate)
        monkeypatch.setattr(cameras, "open_capture", lambda number, *_: Capture(self, number))
        monkeypatch.setattr(cameras, "DEVICE_FOLDER", None)
        monkeypatch.setattr(cameras, "MAC", macos.Mac(present=False))
        monkeypatch.setattr(live.LiveSource.__init__, "__defaults__", (live.CLOCK, 0.01))

    @property
    def listed(self):
        return self.plugged

    def enumerate(self, backend):
        return [CameraInfo(n, each.name, each.socket, 1, 2, backend) for n, each in enumerate(self.listed)]


class Capture:
    def __init__(self, computer, number):
        self.computer, self.number, self.random = computer, number, np.random.default_rng(number)
        listed, self.reads = computer.listed, 0
        self.camera = computer.running.get(number) or (listed[number] if number < len(listed) else None)
        if self.isOpened():
            self.camera.opened += 1
            computer.running[number] = self.camera

    def isOpened(self):  # noqa: N802
        return self.camera is not None and not self.camera.busy

    def set(self, setting, value):
        return setting == cv2.CAP_PROP_FOURCC

    def grab(self):
        threading.Event().wait(0.005)
        self.reads += 1
        if self.camera not in self.computer.plugged or self.reads <= self.camera.empty_reads:
            return False
        if self.number not in self.computer.running:
            self.computer.stopped_under_a_reader += 1
            return False
        return True

    def retrieve(self):
        return True, self.random.integers(0, 255, (48, self.camera.width, 3), np.uint8)

    def release(self):
        self.computer.running.pop(self.number, None)


class Macintosh(Computer):
    """Its list of cameras changes, and its prompt shows, only as the main thread turns the run loop."""

    NOT_ASKED, DENIED, ALLOWED = 0, 2, 3

    def __init__(self, monkeypatch, *plugged, status=ALLOWED):
        super().__init__(monkeypatch, *plugged)
        self.status, self.requests, self.prompts, self._listed = status, 0, 0, list(plugged)
        self.mac = macos.Mac(present=True)
        framework = SimpleNamespace(
            AVMediaTypeVideo="vide",
            AVCaptureDevice=SimpleNamespace(
                authorizationStatusForMediaType_=lambda _: self.status,
                requestAccessForMediaType_completionHandler_=self.request,
            ),
            NSRunLoop=SimpleNamespace(mainRunLoop=lambda: SimpleNamespace(runUntilDate_=self.turn)),
            NSDate=SimpleNamespace(dateWithTimeIntervalSinceNow_=float),
        )
        monkeypatch.setattr(cameras, "MAC", self.mac)
        monkeypatch.setattr(macos, "_av_foundation", lambda: framework)

    @property
    def listed(self):
        return self._listed

    def request(self, media, answered):
        self.requests += 1

    def turn(self, until):
        assert threading.current_thread() is threading.main_thread()
        self.prompts, self._listed = self.requests, list(self.plugged)

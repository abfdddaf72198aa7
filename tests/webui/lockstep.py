"""The real server, watcher, tracker and store, fed observations one at a time by the test's own thread."""

import shutil
import threading
from dataclasses import replace
from itertools import count
from queue import SimpleQueue
from unittest.mock import patch

import numpy as np

from tests.webui.evening import Screen
from vision.frame import Frame
from vision.tracking.tracker import Tracker
from webui.data_folder import DataFolder
from webui.live.vision_parts import VisionParts
from webui.room import Room

_PICTURE = np.zeros((8, 8, 3), np.uint8)


class _FedSource:
    """Its clock starts at zero, as a real camera's does."""

    label, finished, trouble = "A fed camera", False, None

    def __init__(self):
        self.seen, self._first = None, None
        self._frames, self._done = SimpleQueue(), threading.Semaphore(0)

    def show(self, seen):
        """Returns once the observation has been followed, and any change stored."""
        self.trouble, self._first = None, seen.seconds if self._first is None else self._first
        self._frames.put(replace(seen, seconds=seen.seconds - self._first))
        assert self._done.acquire(timeout=120), "the watcher has stopped"

    def next_frame(self, timeout_seconds):
        if self.seen:
            self._done.release()
        self.seen = self._frames.get()
        return self.seen and Frame(_PICTURE, self.seen.seconds)

    def close(self):
        self.finished = True
        self._frames.put(None)


class FedCamera(VisionParts):
    """Any source that it opens has the observations that `source.show` is given."""

    source = report = failure = None

    def open(self, spec):
        self.source = _FedSource()
        return self.source

    def reader(self):
        return self

    def glance(self, picture):
        return []

    def observer(self):
        return self

    def observe(self, frame):
        self._picture = frame.picture
        return self.source.seen

    def blanked(self, told=()):
        return self._picture

    def tracker(self):
        self._tracker = Tracker()
        return self

    def update(self, observation, hand):
        try:
            self.report = self._tracker.update(observation, hand)
        except Exception as error:  # the watcher would outlive it, and the test must not
            self.failure = error
            raise
        return self.report


class Lockstep:
    """One data folder's rummycam, which can be killed and started again."""

    def __init__(self, scratch):
        self._folders = (DataFolder(scratch / f"run-{number}") for number in count())
        self._unhurried = patch("webui.live.watcher.SHORTEST_FRAME_SECONDS", 0)
        self._unhurried.start()
        self._open(next(self._folders))

    def start(self, players, dealer):
        self.screen.start(players, hands=1000, dealer=dealer)
        self.screen.post("camera/choose", source="0")

    @property
    def match(self):
        return self.room.session.state.log.match

    def show(self, seen):
        self.camera.source.show(seen)
        if self.camera.failure:
            raise self.camera.failure

    def lose_camera(self):
        self.camera.source.trouble = "Camera 0 has stopped sending pictures."

    def kill_and_restart(self):
        """The next run gets the files as they are on disk now, with nothing that a clean exit would add."""
        old, new = self.room.archive.folder, next(self._folders)
        shutil.copytree(old.path, new.path)
        self.room.close()
        shutil.rmtree(old.path)
        self._open(new)
        self.room.camera.play_by(self.room.session.state.settings.way)

    def close(self):
        self.room.close()
        self._unhurried.stop()

    def _open(self, folder):
        self.camera = FedCamera()
        self.room = Room(folder, self.camera, addresses=list)
        self.screen = Screen(self.room)

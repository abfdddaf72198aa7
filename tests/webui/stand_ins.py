"""A camera, reader and tracker that do as the test says, so that the page is tested apart from them."""

import threading
import time
from dataclasses import replace

import cv2
import numpy as np

from models.cards.labels import CARD_NAMES
from models.cards.reading import CardReading
from models.cards.taught import TaughtDeck
from scorekeeper.match.hand import Author, Entry
from scorekeeper.rules.cards import DECK
from tests.vision.scripted import plainly_lying
from vision.frame import Frame
from vision.observation import Observation
from vision.perception.plane import Plane
from vision.sources import CameraPreview
from vision.tracking.report import Amendment, Report
from webui.live.vision_parts import VisionParts

WIDTH, HEIGHT = 640, 360
BLANK = 128, 128, 128


def until(condition, seconds=60):
    """Wait for another thread. The limit only keeps a failure from hanging."""
    deadline, never = time.monotonic() + seconds, threading.Event()
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        never.wait(0.01)
    return value


def outline(place):
    left, top = 20 + 45 * (place % 13), 20 + 80 * (place // 13)
    return np.array([[left, top], [left + 60, top], [left + 60, top + 75], [left, top + 75]], float)


def reading(name, place=0, confidence=0.99):
    """Readings in neighbouring places overlap as in a fan."""
    odds, corners = np.eye(52)[CARD_NAMES.index(name)], outline(place / 2)
    features = np.random.default_rng(place).random((1, 32))
    crops = np.full((1, 48, 40, 3), place % 256, np.uint8)
    return CardReading(corners, corners[:1] + 8, odds, confidence, 1.0, features=features, crops=crops)


def table_picture():
    picture = np.full((HEIGHT, WIDTH, 3), (70, 110, 30), np.uint8)
    for place in range(52):
        cv2.fillPoly(picture, [outline(place).astype(np.int32)], (240, 245, 245))
    return picture


def photo():
    return cv2.imencode(".jpg", table_picture())[1].tobytes()


def write_video(path):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (WIDTH, HEIGHT))
    for _ in range(5):
        writer.write(table_picture())
    writer.release()
    return path


class StillSource:
    def __init__(self, label):
        self.label, self.trouble, self.finished, self.seconds = label, None, False, 0.0
        self._closed, self.picture = threading.Event(), table_picture()

    def next_frame(self, timeout_seconds):
        if self.trouble or self.finished:
            self._closed.wait(0.01)
            return None
        self.seconds += 0.1
        return Frame(self.picture, self.seconds)

    def close(self):
        self.finished = True
        self._closed.set()


class ScriptedVision(VisionParts):
    """It is its own reader, observer and tracker. Cameras 0 and 1 exist; other sources are real."""

    def __init__(self):
        super().__init__()
        self.deck, self.readings, self.report = TaughtDeck(), [], Report()
        self.in_view, self.held = DECK, []
        self.source = self.fault = self.hand = self.frame = self.script = None

    def reader(self):
        return self

    observer = tracker = reader

    def use(self, deck):
        self.deck = deck

    def open(self, spec):
        self.source = StillSource(f"Camera {spec}") if spec in ("0", "1") else super().open(spec)
        return self.source

    def cameras(self, watched=None, pictures=True):
        previews = [
            CameraPreview(number, f"Camera {number}", str(number), table_picture() if pictures else None)
            for number in (0, 1)
        ]
        return [replace(each, watched=bool(watched) and watched.label == each.label) for each in previews]

    def read(self, picture):
        return list(self.readings)

    glance = read

    def read_all(self, picture, copies=None):
        return self.read(picture)

    def observe(self, frame):
        if self.fault:
            raise self.fault
        self.frame = frame
        size, clear = (WIDTH, HEIGHT), np.zeros((2, 2), bool)
        plane = Plane.overhead(size, 60)
        return Observation(
            frame.seconds, size, plainly_lying(self.readings), (), (), clear, plane, len(self.held)
        )

    def blanked(self, told=()):
        picture = self.frame.picture.copy()
        for corners in self.held:
            cv2.fillPoly(picture, [corners.astype(np.int32)], BLANK)
        return picture

    def update(self, observation, hand):
        report = self.script(observation, hand) if self.script else self.report
        self.hand = hand
        outlines = {card: outline(place) for place, card in enumerate(self.in_view)}
        return replace(
            report, outlines=outlines, asked_about=report.question and outlines.get(report.question.card)
        )

    def see(self, room, events, doubts=()):
        """Have the camera enter these events, and wait until they are stored."""
        before = room.session.state.hand.entries
        entries = tuple(Entry(event, Author.CAMERA, doubts=doubts) for event in events)
        self.say(room, Report(Amendment(len(before), entries)))

    def say(self, room, report):
        """Give this report for as long as the present hand is shown, and wait until it has changed."""
        shown = room.session.state.hand
        self.script = lambda _, hand: report if hand is shown else self.report
        until(lambda: room.session.state.hand is not shown)
        self.script = None

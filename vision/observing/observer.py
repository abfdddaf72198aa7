"""From a frame to an observation. Nothing after this touches pixels."""

from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.finder import shrunk
from models.reader import Reader
from vision.frame import Frame
from vision.observation import Arm, Observation, Point
from vision.observing.arms import find_arms
from vision.observing.gate import TILE_CELLS, Gate
from vision.observing.lying import LyingCards
from vision.observing.occlusion import BareTable
from vision.observing.scanner import TILE_PIXELS, Scanner
from vision.observing.stillness import Stillness

_USUAL_PIXELS = 960
"""The longer side of the finder's picture until the size of the cards is known."""

_LONGEST_PIXELS = 1920
_GAP_PIXELS, _BEST_GAP_PIXELS = (6.3, 18.0), 9.5
"""The distance from rank to suit at which the finder is at ease, and the one to aim for otherwise."""

_PROBE_SECONDS, _PROBE_PIXELS = 3.0, (1600, 400, 960)
"""With no card in sight, another scale is tried this often."""


class Observer:
    """Follows the frames of one source. It chooses its scale by the cards that it sees."""

    def __init__(self, reader: Reader) -> None:
        cv2.setNumThreads(1)  # on pictures this small, more threads only add to the CPU time
        self._reader = reader
        self._view: _View | None = None
        self._probed_at, self._probes = -np.inf, 0
        self._stillness, self._screen = Stillness(), LyingCards()
        self._last: Observation | None = None

    def observe(self, frame: Frame) -> Observation:
        last, stirred = self._last, self._stillness.needs_a_look(frame)
        if last and not stirred and not last.arms and last.size == frame.picture.shape[1::-1]:
            return replace(last, seconds=frame.seconds)
        if self._view is None or self._view.shape != frame.picture.shape:
            self._view = _View(self._reader, frame, _USUAL_PIXELS)
        if frame.seconds - self._probed_at >= _PROBE_SECONDS and not self._stillness.resting:
            self._probed_at = frame.seconds
            self._view = self._rescaled(self._view, frame)
        self._last = self._screen.screened(self._view.observe(frame))
        return self._last

    def blanked(self, picture: Picture) -> Picture:
        """A copy of the picture last observed, with every face that is not lying on the table painted out."""
        return picture.copy()

    def _rescaled(self, view: "_View", frame: Frame) -> "_View":
        longest = max(frame.picture.shape)
        gaps = [index.gap for index in view.scanner.indices if index.confidence > 0.9]
        if not gaps:
            self._probes += 1
            scale = min(1.3, _PROBE_PIXELS[self._probes % len(_PROBE_PIXELS)] / longest)
            gaps = [
                index.gap for index in self._reader.read_at(frame.picture, scale) if index.confidence > 0.97
            ]
        if len(gaps) < 2:
            return view
        share = median(gaps) / longest
        wanted = min(_BEST_GAP_PIXELS / share, _LONGEST_PIXELS)
        if _GAP_PIXELS[0] < share * view.pixels < _GAP_PIXELS[1] or abs(wanted / view.pixels - 1) < 0.2:
            return view
        return _View(self._reader, frame, wanted)


class _View:
    """The stages that work at one scale, for frames of one shape."""

    def __init__(self, reader: Reader, frame: Frame, pixels: float) -> None:
        self.shape, self.pixels = frame.picture.shape, pixels
        height, width = self.shape[:2]
        rows, columns = (
            max(2, round(side * pixels / max(height, width) / TILE_PIXELS)) for side in (height, width)
        )
        self._reduced_size = columns * TILE_PIXELS, rows * TILE_PIXELS
        self._small_size = columns * TILE_CELLS, rows * TILE_CELLS
        self._cell: Floats = np.array([width, height]) / self._small_size
        self._card_cells = 19.0
        self.scanner, self._gate = Scanner(reader, (rows, columns)), Gate()
        self._table = BareTable(shrunk(frame.picture, self._small_size), frame.seconds)

    def observe(self, frame: Frame) -> Observation:
        reduced = shrunk(frame.picture, self._reduced_size)
        small = shrunk(reduced, self._small_size)
        self.scanner.scan(frame.picture, reduced, self._gate.changed_tiles(small, frame.seconds))
        cards = self.scanner.cards
        if widths := [card.sides[0] for card in cards if card.sure and len(card.indices) > 1]:
            self._card_cells += 0.1 * (median(widths) / self._cell[0] - self._card_cells)
        faces, backs, armlike = cv2.split(
            (cv2.resize(self.scanner.surfaces, self._small_size) > 0.5).view(np.uint8)
        )
        # Lines on a patterned cloth can pass for a back; a real one is wider.
        backs = cv2.morphologyEx(
            backs, cv2.MORPH_OPEN, np.ones((round(0.35 * self._card_cells) | 1,) * 2, np.uint8)
        )
        paper = cv2.dilate(cv2.bitwise_or(faces, backs), np.ones((3, 3), np.uint8))
        hidden, moving = self._table.compare(small, paper, armlike, frame.seconds)
        arms = [
            Arm(self._point(entry), self._point(tip))
            for entry, tip in find_arms(hidden, moving, self._card_cells)
        ]
        for card in cards:
            if card.confidence > 0.5:
                outline = (card.centre + 1.15 * (card.outline - card.centre)) / self._cell
                cv2.fillConvexPoly(faces, outline.round().astype(np.int32), 0)
        unread = cv2.morphologyEx(faces, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        blocked = cv2.bitwise_or(cv2.dilate(hidden, np.ones((5, 5), np.uint8)), unread)[1::2, 1::2] > 0
        size = self.shape[1], self.shape[0]
        return Observation(frame.seconds, size, cards, self._free_backs(backs), tuple(arms), blocked)

    def _free_backs(self, backs: Picture) -> tuple[Point, ...]:
        card_area, (columns, rows) = 1.4 * self._card_cells**2, self._small_size
        free = []
        for contour in cv2.findContours(backs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            moments = cv2.moments(contour)
            area = moments["m00"] + width + height  # a contour runs through the middle of its edge cells
            if 0.55 < area / card_area < 2.2 and min(x, y, columns - x - width, rows - y - height) > 0:
                free.append(self._point(np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1)))
        return tuple(free)

    def _point(self, cells: Floats) -> Point:
        x, y = (cells + 0.5) * self._cell
        return float(x), float(y)

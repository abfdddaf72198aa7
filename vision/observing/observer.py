"""From a frame to an observation. Nothing after this touches pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture, depth_inside
from models.finder import halved, shrunk
from models.people_finder import PeopleFinder, input_size
from models.reader import Reader
from models.reading import CardReading
from vision.frame import Frame
from vision.observation import Observation, Point
from vision.observing.blanking import blanked
from vision.observing.gate import TILE_CELLS, Gate
from vision.observing.lying import LyingCards
from vision.observing.people import People, PeopleSeen
from vision.observing.scanner import TILE_PIXELS, Scanner
from vision.observing.stillness import Stillness

_USUAL_PIXELS = 960
"""The longer side of the finder's picture until the size of the cards is known."""

_LONGEST_PIXELS = 1920
_GAP_PIXELS, _BEST_GAP_PIXELS = (6.3, 18.0), 9.5
"""The distance from rank to suit at which the finder is at ease, and the one to aim for otherwise."""

_USUAL_CARD_CELLS = 500.0
"""The area of a card in the small picture, until one has been seen."""

_PROBE_SECONDS, _PROBE_PIXELS = 3.0, (1600, 400, 960)
"""With no card in sight, another scale is tried this often."""


class Observer:
    """Follows the frames of one source. It chooses its scale by the cards that it sees."""

    def __init__(self, reader: Reader) -> None:
        cv2.setNumThreads(1)  # on pictures this small, more threads only add to the CPU time
        self._reader, self._people_finder = reader, PeopleFinder()
        self._probed_at, self._probes = -np.inf, 0
        self._stillness, self._screen = Stillness(), LyingCards()
        self._look: _Look | None = None
        self._lying: tuple[CardReading, ...] = ()

    def observe(self, frame: Frame) -> Observation:
        look, stirred = self._look, self._stillness.needs_a_look(frame)
        if look is None or look.view.shape != frame.picture.shape:
            look = self._looked_at(frame, _View(self._reader, frame, _USUAL_PIXELS), None)
        elif stirred or look.view.scanner.outdated:
            look = self._looked_at(frame, look.view, look.people)
        seen = self._screen.screened(replace(look.raw, seconds=frame.seconds), look.people_seen.held_cards)
        if seen.cards != self._lying[: len(seen.cards)]:
            # Never a held card: asking about its letter would betray it.
            self._reader.letters.notice(seen.cards)
        self._look, self._lying = look, (*seen.cards, *(joker.reading for joker in seen.jokers))
        return seen

    def blanked(self, picture: Picture) -> Picture:
        """A copy of the picture last observed, with every face that is not lying on the table painted out."""
        if self._look is None:
            return np.zeros_like(picture)
        faces = self._look.view.scanner.surfaces[..., 0]
        return blanked(picture, self._lying, self._screen.withheld, faces, self._look.people_seen)

    def _looked_at(self, frame: Frame, view: "_View", people: People | None) -> "_Look":
        if frame.seconds - self._probed_at >= _PROBE_SECONDS and not self._stillness.resting:
            self._probed_at = frame.seconds
            view = self._rescaled(view, frame)
        height, width = frame.picture.shape[:2]
        for_people, for_gate = input_size(width, height), view.small_size
        reduced = halved(frame.picture, (max(for_people[0], for_gate[0]), max(for_people[1], for_gate[1])))
        small = shrunk(reduced, for_people)
        people = people or People(self._people_finder, small, (width, height), frame.seconds)
        people_seen = people.look(small, frame.seconds)
        return _Look(view, people, people_seen, view.observe(frame, reduced, people_seen, self._lying))

    def _rescaled(self, view: "_View", frame: Frame) -> "_View":
        longest = max(frame.picture.shape)
        sure = [index for index in view.scanner.indices if index.confidence > 0.9]
        # Held cards are nearer to the camera, and must not set the scale.
        on_table = [i for i in sure if any(depth_inside(card.outline, i.centre) > 0 for card in self._lying)]
        gaps = [index.gap for index in on_table or sure]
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


@dataclass(frozen=True)
class _Look:
    """The last frame that was looked at, and the stages that follow frames of its shape."""

    view: "_View"
    people: People
    people_seen: PeopleSeen
    raw: Observation


class _View:
    """The stages that work at one scale, for frames of one shape."""

    def __init__(self, reader: Reader, frame: Frame, pixels: float) -> None:
        self.shape, self.pixels = frame.picture.shape, pixels
        height, width = self.shape[:2]
        rows, columns = (
            max(2, round(side * pixels / max(height, width) / TILE_PIXELS)) for side in (height, width)
        )
        self.small_size = columns * TILE_CELLS, rows * TILE_CELLS
        self._cell: Floats = np.array([width, height]) / self.small_size
        self._card_area = _USUAL_CARD_CELLS
        self.scanner, self._gate = Scanner(reader, (rows, columns)), Gate()

    def observe(
        self, frame: Frame, reduced: Picture, people_seen: PeopleSeen, lying: Sequence[CardReading]
    ) -> Observation:
        """A raw observation. `lying` are the cards that lay on the table a frame ago."""
        small = shrunk(reduced, self.small_size)
        people = self._mask(np.maximum(people_seen.person, people_seen.held_cards))
        around_people = cv2.dilate(people, np.ones((5, 5), np.uint8))
        self.scanner.scan(frame.picture, self._gate.changed_tiles(small, around_people, frame.seconds))
        cards = self.scanner.cards
        if areas := [card.area for card in lying or cards if card.sure and len(card.indices) > 1]:
            self._card_area += 0.1 * (median(areas) / self._cell.prod() - self._card_area)
        faces, backs, _ = cv2.split(self._mask(self.scanner.surfaces))
        for card in cards:
            if card.confidence > 0.5 and not card.is_joker:
                outline = (card.centre + 1.15 * (card.outline - card.centre)) / self._cell
                cv2.fillConvexPoly(faces, outline.round().astype(np.int32), 0)
        unread = cv2.morphologyEx(faces, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        blocked = cv2.max(around_people, unread)[1::2, 1::2] > 0
        size = self.shape[1], self.shape[0]
        return Observation(
            frame.seconds, size, cards, self._free_backs(backs, people), people_seen.arms, blocked
        )

    def _mask(self, probabilities: Floats) -> Picture:
        return (cv2.resize(probabilities, self.small_size) > 0.5).view(np.uint8)

    def _free_backs(self, backs: Picture, people: Picture) -> tuple[Point, ...]:
        # Lines on a patterned cloth can pass for a back; a real one is wider.
        wide = np.ones((round(0.3 * self._card_area**0.5) | 1,) * 2, np.uint8)
        backs = cv2.morphologyEx(backs, cv2.MORPH_OPEN, wide)
        free, (columns, rows) = [], self.small_size
        for contour in cv2.findContours(backs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            moments = cv2.moments(contour)
            area = moments["m00"] + width + height  # a contour runs through the middle of its edge cells
            inside = min(x, y, columns - x - width, rows - y - height) > 0
            on_someone = people[y : y + height, x : x + width].sum() > area / 3
            if 0.55 < area / self._card_area < 2.2 and inside and not on_someone:
                free.append(self._point(np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1)))
        return tuple(free)

    def _point(self, cells: Floats) -> Point:
        x, y = (cells + 0.5) * self._cell
        return float(x), float(y)

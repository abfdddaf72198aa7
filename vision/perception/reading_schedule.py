"""When each part of the picture is read. A card is read as it settles, and what sways is seldom read."""

import math

import cv2
import numpy as np

from models.arrays import Floats
from vision.perception.changed_tiles import ChangedTiles, Tiles
from vision.perception.scanner import Scanner

_RESTLESS_READS = 2.5
"""A tile that has been read this many times of late shows something that keeps stirring, such as a fan or
drumming fingers. A card is laid with fewer."""

_LATELY_SECONDS = 3.0
"""A tile's reads are counted over about this long."""

_SLOW_SECONDS = 1.0
"""What stays unread, as it moves, is restless or is on a person, is read this often if it holds print."""

_SWAYING_READS = 3
"""A tile that has been read this often, while nothing has come or gone, shows something that sways."""

_ILLEGIBLE_TURNS = 2
"""Where no legible index was found, one slow read in this many is made. The judge remembers for longer."""

_FACELESS_TURNS = 4
"""Fingers and folds pass for print. Where they sway with no card near, it is one in this many."""

_SETTLED_SECONDS = 0.7
"""Faces that have been at rest for this long get their second looks."""

_OTHER_SCALES = 1.6, 0.6
"""The scales of the second looks, against the usual one. The detector misses different indices at each."""

_SCALE_STEP = 0.6
"""While the size of the cards is unknown, every scale is tried, in steps of this ratio."""

_SHORTEST_PIXELS = 150
"""The longer side of the picture at the smallest of those scales."""

_FACE = 0.3


class ReadingSchedule:
    def __init__(self, scanner: Scanner, changes: ChangedTiles, size: tuple[int, int]) -> None:
        self._scanner, self._changes, self._size = scanner, changes, size
        self._reads: Floats = np.zeros(changes.changed.shape)
        self._reads_of_one_thing = np.zeros(changes.changed.shape, int)
        self._read_at: Floats = np.full(changes.changed.shape, -math.inf)
        self._seconds, self._slow_reads = -math.inf, 0
        self._slowly_at = self._looked_again_at = -math.inf
        self._read_once: Tiles = np.zeros_like(changes.changed)
        self._second_looks: list[tuple[Tiles, float]] = []
        self.unread: Tiles = changes.changed
        """The tiles that may hold something other than what was last read there."""

    @property
    def is_busy(self) -> bool:
        """Whether looks are owed even if nothing changes."""
        return bool(self._second_looks or self._read_once.any())

    def read(self, seconds: float, missing: Tiles, people: Tiles, by_lying_cards: Tiles) -> None:
        """`missing` are the tiles from which a known index has gone, or is hidden."""
        self._reads *= math.exp(-abs(seconds - self._seconds) / _LATELY_SECONDS)
        self._seconds, self.unread = seconds, self._changes.changed | missing
        if self.unread.any():
            self._reads_of_one_thing[_grown(self._changes.newly_replaced())] = 0
        restless = ((self._reads > _RESTLESS_READS) | self._swaying) & ~by_lying_cards
        if self.unread.any():
            self._read_what_is_due(seconds, missing, people, restless, by_lying_cards)
        self._scanner.name_what_has_settled()
        self._look_again(seconds, people | restless)

    @property
    def _swaying(self) -> Tiles:
        return np.asarray(self._reads_of_one_thing >= _SWAYING_READS)

    def _read_what_is_due(
        self, seconds: float, missing: Tiles, people: Tiles, restless: Tiles, by_lying_cards: Tiles
    ) -> None:
        changes, printed = self._changes, self._changes.printed
        swaying = self._swaying & ~by_lying_cards
        carded = self._surface() > _FACE
        cardlike = printed | missing | (carded & ~people)
        quiet = self.unread & ~changes.moving
        due: Tiles = np.logical_and(quiet & cardlike, ~(restless | people))
        settled = seconds - changes.moved_at >= _SETTLED_SECONDS
        if abs(seconds - self._slowly_at) > _SLOW_SECONDS - 0.01:
            self._slowly_at, self._slow_reads = seconds, self._slow_reads + 1
            worth_reading = by_lying_cards | _grown(self._scanner.legible)
            waits = ~worth_reading & ~self._has_its_turn(seconds, faceless=swaying & ~_grown(carded))
            due |= self.unread & (printed | (settled & ~people)) & ~waits
        if due.any():
            due |= quiet & ~people & _grown(due)
            self._scanner.read(due, astir=swaying | ((restless | people | changes.moving) & ~settled))
            changes.mark_read(due)
            self._reads += (around := _grown(due))
            self._reads_of_one_thing += around
            self._read_at[around] = seconds
            self._read_once |= due & printed
        self.unread = self.unread & ~due & cardlike

    def _has_its_turn(self, seconds: float, faceless: Tiles) -> Tiles:
        """Tiles keep the same turns, since it is cheaper to read a thing whole than in parts."""
        turns = np.where(faceless, _FACELESS_TURNS, _ILLEGIBLE_TURNS)
        overdue = abs(seconds - self._read_at) > (turns + 0.5) * _SLOW_SECONDS
        return np.asarray(overdue | (self._slow_reads % turns == 0))

    def _surface(self) -> Floats:
        """For each tile, the probability that it showed a face or a back when it was read."""
        tiles = cv2.resize(self._scanner.surfaces, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return np.asarray(tiles[..., 0] + tiles[..., 1])

    def _look_again(self, seconds: float, astir: Tiles) -> None:
        """One second look a frame, so that no frame takes long."""
        scanner = self._scanner
        if not self._second_looks and abs(seconds - self._looked_again_at) >= _SETTLED_SECONDS:
            settled = self._read_once & (seconds - self._changes.moved_at >= _SETTLED_SECONDS)
            self._read_once &= ~settled
            if scanner.knows_the_scale:
                faces = cv2.resize(
                    scanner.surfaces[..., 0], settled.shape[::-1], interpolation=cv2.INTER_AREA
                )
                settled &= (faces > _FACE) & ~astir
            if settled.any():
                self._looked_again_at = seconds
                self._second_looks = [(settled, scale) for scale in self._other_scales()]
        if self._second_looks:
            scanner.read_again(*self._second_looks.pop())

    def _other_scales(self) -> list[float]:
        usual, largest = self._scanner.scale, self._scanner.largest_scale
        if self._scanner.knows_the_scale:
            return [min(usual * ratio, largest) for ratio in _OTHER_SCALES]
        steps = math.floor(math.log(_SHORTEST_PIXELS / (largest * max(self._size)), _SCALE_STEP))
        return [largest * _SCALE_STEP**step for step in range(max(0, steps) + 1)]


def _grown(tiles: Tiles) -> Tiles:
    return np.asarray(cv2.dilate(tiles.view(np.uint8), np.ones((3, 3), np.uint8)) > 0)

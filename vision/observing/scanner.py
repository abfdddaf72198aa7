"""Keeping the reading of a video frame up to date by reading only the tiles that changed."""

from itertools import compress

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.assemble import assemble
from models.finder import STRIDE, Found, merged, shrunk
from models.indices import IndexReading
from models.labels import SURFACES
from models.reader import Reader
from models.reading import CardReading
from models.rectify import Pyramid

TILE_PIXELS = 2 * STRIDE
"""The side of a tile in the finder's picture."""

_CONTEXT_TILES = 2
_FINDER_FLOOR = 0.12
_LEAST_REAL = 0.3


class Scanner:
    """`cards`, jokers included, and `surfaces` (row, column, surface) describe the latest frame."""

    def __init__(self, reader: Reader, tiles: tuple[int, int]) -> None:
        self._reader = reader
        self.indices: list[IndexReading] = []
        self.cards: tuple[CardReading, ...] = ()
        self._pack = reader.alphabets, reader.copies
        self.surfaces = np.zeros((2 * tiles[0], 2 * tiles[1], len(SURFACES)), np.float32)

    @property
    def outdated(self) -> bool:
        """Whether more has been learned about the deck since the cards were named."""
        return self._pack != (self._reader.alphabets, self._reader.copies)

    def scan(self, picture: Picture, changed: Picture) -> None:
        """`changed` is a mask of the picture's tiles."""
        if self.outdated:
            self._pack = self._reader.alphabets, self._reader.copies
            self.cards = tuple(assemble(self.indices, *self._pack))
        if not changed.any():
            return
        tile = np.array(picture.shape[1::-1]) / changed.shape[::-1]
        points = np.array([index.points for index in self.indices]).reshape(-1, 2, 2)
        outlines = np.array([index.outlining.corners for index in self.indices]).reshape(-1, 4, 2)
        touched = _any_within(changed, outlines / tile)
        kept = list(compress(self.indices, ~touched))
        # A card's outline can change while its index does not.
        again = touched & ~_any_within(changed, points.mean(1, keepdims=True) / tile)
        seen = self._candidates(picture, tile, changed)
        pairs = seen.points
        misses = np.abs(pairs[:, None] - points[~touched]).max((2, 3))
        known = (misses < 0.3 * np.array([index.gap for index in kept])).any(1)
        new = ~known & _any_within(changed, pairs.mean(1, keepdims=True) / tile)
        scores = [*(index.found for index in compress(self.indices, again)), *seen.scores[new]]
        found = merged(Found(np.concatenate([points[again], pairs[new]]), np.array(scores)))
        fresh = [
            i
            for i in self._reader.read_indices(Pyramid(picture, found.points), found)
            if i.real > _LEAST_REAL
        ]
        if fresh or len(kept) < len(self.indices):
            self.indices = kept + [index.within(picture) for index in fresh]
            self.cards = tuple(assemble(self.indices, *self._pack))

    def _candidates(self, picture: Picture, tile: Floats, changed: Picture) -> Found:
        """Run the finder over each patch of changed tiles, and bring `surfaces` up to date.

        `tile` is the size of one in the picture. Only the patches are brought to the finder's scale.
        """
        padded = cv2.dilate(changed, np.ones((2 * _CONTEXT_TILES + 1,) * 2, np.uint8))
        boxes = cv2.connectedComponentsWithStats(padded)[2][1:, :4]
        if (boxes[:, 2] * boxes[:, 3]).sum() > changed.size:
            boxes = np.array([(0, 0, *changed.shape[::-1])])
        cells = cv2.resize(changed, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        inner = cv2.resize(padded, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        cells = cv2.bitwise_or(cells, cv2.erode(inner, np.ones((5, 5), np.uint8)))
        points, scores = [], []
        for x, y, width, height in boxes:
            (left, top), (right, bottom) = (tile * [(x, y), (x + width, y + height)]).round().astype(int)
            patch = shrunk(picture[top:bottom, left:right], (width * TILE_PIXELS, height * TILE_PIXELS))
            found, surfaces = self._reader.quick_finder.look(patch, _FINDER_FLOOR)
            window = slice(2 * y, 2 * (y + height)), slice(2 * x, 2 * (x + width))
            cv2.copyTo(np.ascontiguousarray(surfaces), cells[window], self.surfaces[window])
            enlarge = np.array([right - left, bottom - top]) / patch.shape[1::-1]
            points.append((found.points + 0.5) * enlarge - 0.5 + (left, top))
            scores.append(found.scores)
        return Found(np.concatenate(points), np.concatenate(scores))


def _any_within(mask: Picture, shapes: Floats) -> Picture:
    """For each shape (n, points, 2), whether the mask is set anywhere in the box around it."""
    sums, size = cv2.integral(mask), mask.shape[::-1]
    left, top = shapes.min(1).clip(0, size).astype(int).T
    right, bottom = (shapes.max(1).clip(0) + 1).clip(0, size).astype(int).T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0)

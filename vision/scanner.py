"""Keeping the reading of a video frame up to date by reading only the tiles that changed."""

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.assemble import assemble
from models.finder import STRIDE, Found, merged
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
    """`cards` and `surfaces` (row, column, surface) describe the latest frame."""

    def __init__(self, reader: Reader, tiles: tuple[int, int]) -> None:
        self._reader = reader
        self.indices: list[IndexReading] = []
        self.cards: tuple[CardReading, ...] = ()
        self.surfaces = np.zeros((2 * tiles[0], 2 * tiles[1], len(SURFACES)), np.float32)

    def scan(self, picture: Picture, reduced: Picture, changed: Picture) -> None:
        """`reduced` is `picture` at the finder's scale, and `changed` a mask of its tiles."""
        if not changed.any():
            return
        enlarge = np.array(picture.shape[1::-1]) / reduced.shape[1::-1]
        tile = TILE_PIXELS * enlarge
        kept = [index for index in self.indices if not _any_within(changed, index.outlining.corners / tile)]
        # A card's outline can change while its index does not.
        again = [i for i in self.indices if i not in kept and not _any_within(changed, i.centre[None] / tile)]
        points, scores = [index.points for index in again], [index.found for index in again]
        for pair, score in self._candidates(reduced, changed):
            pair = (pair + 0.5) * enlarge - 0.5
            known = any(np.abs(index.points - pair).max() < 0.3 * index.gap for index in kept)
            if not known and _any_within(changed, pair.mean(0)[None] / tile):
                points.append(pair)
                scores.append(score)
        found = merged(Found(np.array(points).reshape(-1, 2, 2), np.array(scores)))
        fresh = [i for i in self._reader.read_indices(Pyramid(picture), found) if i.real > _LEAST_REAL]
        if fresh or len(kept) < len(self.indices):
            self.indices = kept + fresh
            self.cards = tuple(assemble(self.indices))

    def _candidates(self, reduced: Picture, changed: Picture) -> list[tuple[Floats, float]]:
        """Run the finder over each patch of changed tiles, and bring `surfaces` up to date."""
        padded = cv2.dilate(changed, np.ones((2 * _CONTEXT_TILES + 1,) * 2, np.uint8))
        boxes = cv2.connectedComponentsWithStats(padded)[2][1:, :4]
        if (boxes[:, 2] * boxes[:, 3]).sum() > changed.size:
            boxes = np.array([(0, 0, *changed.shape[::-1])])
        cells = cv2.resize(changed, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)[..., None] > 0
        inner = cv2.resize(padded, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        cells |= cv2.erode(inner, np.ones((5, 5), np.uint8))[..., None] > 0
        candidates: list[tuple[Floats, float]] = []
        for x, y, width, height in boxes:
            patch = reduced[y * TILE_PIXELS :, x * TILE_PIXELS :][
                : height * TILE_PIXELS, : width * TILE_PIXELS
            ]
            found, surfaces = self._reader.finder.look(patch, _FINDER_FLOOR)
            window = slice(2 * y, 2 * (y + height)), slice(2 * x, 2 * (x + width))
            np.copyto(self.surfaces[window], surfaces, where=cells[window])
            candidates += zip(found.points + TILE_PIXELS * np.array([x, y]), found.scores, strict=True)
        return candidates


def _any_within(mask: Picture, points: Floats) -> bool:
    """Whether the mask is set anywhere in the box around the points."""
    (left, top), (right, bottom) = points.min(0).clip(0).astype(int), points.max(0).clip(0).astype(int)
    return bool(mask[top : bottom + 1, left : right + 1].any())

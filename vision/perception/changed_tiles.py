"""Which parts of the picture have changed since they were read, and which of those have come to rest."""

import cv2
import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, Picture, middle
from vision.perception.steady_frame import carried

Tiles = NDArray[np.bool_]
"""A flag for each tile, by row and column."""

TILE_CELLS = 8
"""The side of a tile, in cells of the small picture."""

_TILES_ACROSS = 60
"""Along the picture's longer side. A tile is then about as large as the smallest legible index."""

_LOG_BRIGHTNESS = (104 * np.log1p(np.arange(256) / 24)).astype(np.uint8)

_CHANGE_LEVELS = 32
"""A change of contrast that noise and drifting exposure stay under. It is about a sixth of the brightness."""

_INK_LEVELS = 30
"""Print is this much darker than the paper on both sides of it. An arm's or a shadow's edge is not."""

_WIDER_THAN_A_STROKE = np.ones((7, 7), np.uint8)

_OTHER_THING_LEVELS = 25
"""A card or an arm changes the brightness by more than this, which is about a quarter."""

_WIDER_THAN_SWAY = np.ones((4, 4), np.uint8)

_LEAST_SHARE = 0.07
"""A tile has changed, or holds print, if this share of its cells says so."""


def small_size(size: tuple[int, int]) -> tuple[int, int]:
    """The size of the small picture for a frame of this size."""
    columns, rows = (max(3, round(side * _TILES_ACROSS / max(size))) for side in size)
    return columns * TILE_CELLS, rows * TILE_CELLS


def brightness_of(small: Picture) -> Picture:
    """On a log scale, on which a hundred levels are a factor of about two and a half."""
    return cv2.LUT(cv2.extractChannel(small, 1), _LOG_BRIGHTNESS)  # red ink and black are both dark in green


def contrast_of(brightness: Picture) -> Picture:
    """Local contrast, round 128. It is blind to exposure, lamps and soft shadows."""
    return cv2.addWeighted(brightness, 2, cv2.blur(brightness, (11, 11)), -2, 128)


def _levelled(brightness: Picture) -> Picture:
    """The brightness against that of most of the picture, round 128. It is blind to exposure."""
    return cv2.addWeighted(brightness, 1, brightness, 0, 128 - int(middle(brightness[::12, ::12].ravel())))


class ChangedTiles:
    """Give `update` the steadied brightness and contrast of each frame that is looked at."""

    def __init__(self, brightness: Picture, contrast: Picture, seconds: float) -> None:
        self._brightness, self._contrast = brightness, contrast
        self._things, self._as_read = _levelled(brightness), contrast.copy()
        self._unread: Tiles = np.ones([side // TILE_CELLS for side in contrast.shape], bool)
        self.changed: Tiles = self._unread.copy()
        """The tiles that are not as they were when they were read."""
        self.moving: Tiles = ~self._unread
        """Those that are not as they were in the last frame."""
        self.moved_at: Floats = np.full(self._unread.shape, seconds - 1.0)

    @property
    def printed(self) -> Tiles:
        """The tiles with marks dark enough to be print."""
        strokes = cv2.morphologyEx(self._brightness, cv2.MORPH_BLACKHAT, _WIDER_THAN_A_STROKE)
        return self._tiles(cv2.threshold(strokes, _INK_LEVELS, 255, cv2.THRESH_BINARY)[1])

    def newly_replaced(self) -> Tiles:
        """The tiles in which something has come or gone since the last call. Sway changes only thin edges."""
        levelled = _levelled(self._brightness)
        change = cv2.erode(cv2.absdiff(levelled, self._things), _WIDER_THAN_SWAY)
        patches = cv2.threshold(change, _OTHER_THING_LEVELS, 255, cv2.THRESH_BINARY)[1]
        cv2.copyTo(levelled, cv2.dilate(patches, _WIDER_THAN_A_STROKE), self._things)
        return self._tiles(patches)

    def update(self, brightness: Picture, contrast: Picture, seconds: float) -> None:
        self.moving = self._differing(contrast, self._contrast)
        self.changed = self._differing(contrast, self._as_read) | self._unread
        self.moved_at[self.moving] = seconds
        self._brightness, self._contrast = brightness, contrast

    def mark_read(self, tiles: Tiles) -> None:
        cells = cv2.resize(tiles.view(np.uint8), self._contrast.shape[::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(self._contrast, cells, self._as_read)
        self.changed, self._unread = self.changed & ~tiles, self._unread & ~tiles

    def carry(self, moved: Floats, size: tuple[int, int]) -> None:
        """Follow a change of anchor."""
        self._contrast, self._as_read, self._things = (
            carried(each, moved, size) for each in (self._contrast, self._as_read, self._things)
        )
        self._unread = carried(self._unread * np.uint8(255), moved, size, 255) > 64

    def _differing(self, now: Picture, before: Picture) -> Tiles:
        return self._tiles(cv2.threshold(cv2.absdiff(now, before), _CHANGE_LEVELS, 255, cv2.THRESH_BINARY)[1])

    def _tiles(self, cells: Picture) -> Tiles:
        while cells.shape != self._unread.shape:  # halving is several times faster than one area resize
            cells = cv2.resize(cells, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return np.asarray(cells > 255 * _LEAST_SHARE)

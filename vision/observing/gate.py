"""Which parts of the picture need reading again. A table is still most of the time."""

import cv2
import numpy as np

from models.arrays import Floats, Picture

TILE_CELLS = 4
"""The gate works on tiles of this many cells of the small picture each way."""

_CHANGE = 0.16
"""A change of local contrast, in log brightness, that noise and drifting exposure stay under."""

_SWEEP_SECONDS, _SWEEP_STRIPS = 1.0, 8
"""Whatever the gate says, one strip is read this often, so that its mistakes heal."""

_SEATED_SECONDS, _SEATED_READ_SECONDS = 1.5, 0.5
"""Bodies, resting hands and fans stir all the time, and no card is played there. So a tile that has shown
a person for the first is read only as often as the second. A reaching arm stays nowhere for that long."""


class Gate:
    def __init__(self) -> None:
        self._as_read: Floats | None = None
        self._sweeps, self._swept_at = 0, 0.0
        self._free_at: Floats | float = 0.0
        """When each tile last showed nobody."""
        self._seated_read_at = 0.0

    def changed_tiles(self, small: Picture, people: Picture, seconds: float) -> Picture:
        """A mask of the tiles to read now. They count as read from here on.

        `people` is a mask, of the size of `small`, of the people and the cards that they hold.
        """
        # Local contrast in log brightness is blind to exposure, a change of lamp and soft shadows.
        brightness = cv2.log(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32) + 24)
        contrast = brightness - cv2.blur(brightness, (7, 7))
        rows, columns = (side // TILE_CELLS for side in contrast.shape)
        if self._as_read is None:
            self._as_read, self._free_at = contrast, seconds
            return np.ones((rows, columns), np.uint8)
        differs = (cv2.absdiff(contrast, self._as_read) > _CHANGE).astype(np.float32)
        tiles: Picture = (cv2.resize(differs, (columns, rows), interpolation=cv2.INTER_AREA) > 0.1).astype(
            np.uint8
        )
        tiles = cv2.dilate(cv2.subtract(tiles, self._put_off(people, seconds)), np.ones((3, 3), np.uint8))
        if abs(seconds - self._swept_at) > _SWEEP_SECONDS - 0.01:
            self._sweeps, self._swept_at = self._sweeps + 1, seconds
            strip = self._sweeps % _SWEEP_STRIPS
            tiles[:, columns * strip // _SWEEP_STRIPS : columns * (strip + 1) // _SWEEP_STRIPS] = 1
        cells = cv2.resize(tiles, contrast.shape[::-1], interpolation=cv2.INTER_NEAREST)
        np.copyto(self._as_read, contrast, where=cells > 0)
        return tiles

    def _put_off(self, people: Picture, seconds: float) -> Picture:
        """A mask of the tiles where somebody sits, unless they are due to be read."""
        rows, columns = (side // TILE_CELLS for side in people.shape)
        someone = people.reshape(rows, TILE_CELLS, columns, TILE_CELLS).any((1, 3))
        self._free_at = np.where(someone, self._free_at, seconds)
        if abs(seconds - self._seated_read_at) > _SEATED_READ_SECONDS - 0.01:
            self._seated_read_at = seconds
            return np.zeros((rows, columns), np.uint8)
        return np.asarray(seconds - self._free_at > _SEATED_SECONDS, np.uint8)

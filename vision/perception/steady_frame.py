"""A frame, seen as if the camera had not moved.

Steady pixels are those of an earlier frame, the anchor. Every place in an observation is in steady pixels.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.arrays import Floats, Picture, project
from models.cards.indices import IndexReading
from models.resizing import shrunk

Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""


@dataclass(frozen=True, eq=False)
class SteadyFrame:
    picture: Picture
    seconds: float
    to_frame: Floats | None = None
    """The homography from steady pixels to this picture's. None while they are the same."""

    @cached_property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    def in_frame(self, points: Floats) -> Floats:
        return points if self.to_frame is None else project(self.to_frame, points)

    def reading_in_frame(self, reading: IndexReading) -> IndexReading:
        return reading if self.to_frame is None else reading.moved(self.to_frame)

    def steady_reading(self, reading: IndexReading) -> IndexReading:
        return reading if self.to_frame is None else reading.moved(np.linalg.inv(self.to_frame))

    def cut(self, box: Box, size: tuple[int, int]) -> Picture:
        """A box of the steady picture, resized."""
        left, top, right, bottom = box
        if self.to_frame is None:
            return shrunk(self.picture[top:bottom, left:right], size)
        from_box = self.to_frame @ np.array([(1, 0, left), (0, 1, top), (0, 0, 1)])
        return shrunk(_warped(self.picture, from_box, (right - left, bottom - top), None), size)

    def steadied(self, grid: Picture, outside: int | None = None) -> Picture:
        """A picture or map of any size that spans this frame, moved so that it spans the steady one.

        What the frame does not show gets the value `outside`, or else that of the frame's edge.
        """
        if self.to_frame is None:
            return grid
        return _warped(grid, on_grid(self.to_frame, self.size, grid), grid.shape[1::-1], outside)


def carried(grid: Picture, moved: Floats, size: tuple[int, int], outside: int | None = None) -> Picture:
    """A map that spans a picture of this size, after the homography `moved` has changed the steady pixels."""
    return _warped(grid, on_grid(np.linalg.inv(moved), size, grid), grid.shape[1::-1], outside)


def on_grid(matrix: Floats, size: tuple[int, ...], grid: Picture) -> Floats:
    """A homography between pixels of a picture of this size, as one between cells of a grid that spans it."""
    x, y = size[0] / grid.shape[1], size[1] / grid.shape[0]
    to_pixels = np.array([(x, 0, (x - 1) / 2), (0, y, (y - 1) / 2), (0, 0, 1)])
    return np.asarray(np.linalg.inv(to_pixels) @ matrix @ to_pixels)


def _warped(picture: Picture, to_source: Floats, size: tuple[int, ...], outside: int | None) -> Picture:
    return cv2.warpPerspective(
        picture,
        to_source,
        size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT,
        borderValue=(outside or 0,) * 3,
    )

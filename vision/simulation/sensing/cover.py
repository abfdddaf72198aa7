"""What hides the table in one frame: people, cards in the air, a mug and glare, drawn on a coarse grid."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.simulation.script import ArmMove, Pose
from vision.simulation.viewpoint import Viewpoint

CELLS_ALONG = 96
"""Cells along the frame's long side: in a close view, about seven to a card's width."""

_SUBCELL_BITS = 3
_HALO = np.ones((3, 3), np.uint8)


class CoverGrid:
    """`cells` is 1 wherever the table cannot be seen."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size, self._scale = size, CELLS_ALONG / max(size)
        self._shape = round(size[1] * self._scale), round(size[0] * self._scale)
        # One more cell at the end, always 1, stands for everywhere outside the frame.
        self.cells = np.ones(self._shape[0] * self._shape[1] + 1, np.uint8)
        self._grid = self.cells[:-1].reshape(self._shape)

    def fill(self, covered: bool) -> None:
        self._grid.fill(covered)

    def places(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """Where in `cells` these pixels are."""
        (rows, columns), x, y = self._shape, pixels.real * self._scale, pixels.imag * self._scale
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        return np.where(inside, y.astype(int) * columns + x.astype(int), rows * columns)

    def add_bar(
        self, view: Viewpoint, start: complex, end: complex, radius: float, height: float = 0.0
    ) -> None:
        """Cover everything within `radius` of a line, which starts at this height and ends on the table."""
        thickness = max(1, round(2 * radius * abs(view.zoom) / view.depth(start, height) * self._scale))
        ends = self._cell(view.pixel(start, height)), self._cell(view.pixel(end))
        cv2.line(self._grid, *ends, 1, thickness, cv2.LINE_8, _SUBCELL_BITS)

    def add_card(self, view: Viewpoint, pose: Pose) -> None:
        self.add_bar(view, pose.at - 0.25j * pose.turn, pose.at + 0.25j * pose.turn, 0.58)

    def add_arm(self, view: Viewpoint, reach: ArmMove, tip: complex, height: float = 0.0) -> None:
        back = reach.shoulder - tip
        self.add_bar(view, tip + back * (reach.radius / abs(back)), reach.shoulder, reach.radius, height)

    def add_shape(self, pixels: list[complex]) -> None:
        """Cover a convex outline."""
        corners = np.array([self._cell(pixel) for pixel in pixels], np.int32)
        cv2.fillConvexPoly(self._grid, corners, 1, cv2.LINE_8, _SUBCELL_BITS)

    def blocked(self) -> NDArray[np.bool_]:
        """An observer cannot vouch for the cells next to a covered one either."""
        return cv2.dilate(self._grid, _HALO).view(bool)

    def _cell(self, pixel: complex) -> tuple[int, int]:
        scale, half = self._scale * 2**_SUBCELL_BITS, 2 ** (_SUBCELL_BITS - 1)
        return int(pixel.real * scale) - half, int(pixel.imag * scale) - half

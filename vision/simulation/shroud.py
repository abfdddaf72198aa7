"""What is over the table in one frame: arms, cards on the move, a mug and glare, drawn on a coarse grid."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.observation import Arm
from vision.simulation.script import Pose, Reach, Script
from vision.simulation.troubles import Fate
from vision.simulation.view import View

CELLS_ALONG = 96
"""Cells along the frame's long side: about seven to a card's width."""

_SUBCELL_BITS = 3
_HALO = np.ones((3, 3), np.uint8)


class Shroud:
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

    def add_bar(self, view: View, start: complex, end: complex, radius: float) -> None:
        """Cover everything within `radius` of a line on the table."""
        thickness = max(1, round(2 * radius * abs(view.zoom) * self._scale))
        ends = self._cell(view.pixel(start)), self._cell(view.pixel(end))
        cv2.line(self._grid, *ends, 1, thickness, cv2.LINE_8, _SUBCELL_BITS)

    def add_card(self, view: View, pose: Pose) -> None:
        self.add_bar(view, pose.at - 0.25j * pose.turn, pose.at + 0.25j * pose.turn, 0.58)

    def add_arm(self, view: View, reach: Reach, tip: complex) -> None:
        back = reach.shoulder - tip
        self.add_bar(view, tip + back * (reach.radius / abs(back)), reach.shoulder, reach.radius)

    def blocked(self) -> NDArray[np.bool_]:
        """An observer cannot vouch for the cells next to a covered one either."""
        return cv2.dilate(self._grid, _HALO).view(bool)

    def _cell(self, pixel: complex) -> tuple[int, int]:
        scale, half = self._scale * 2**_SUBCELL_BITS, 2 ** (_SUBCELL_BITS - 1)
        return int(pixel.real * scale) - half, int(pixel.imag * scale) - half


class ArmSpotter:
    """Decides at the start which reaches are `missed`, and which seem to come from a `wrong` side."""

    def __init__(self, script: Script, fate: Fate) -> None:
        self.missed: set[Reach] = set()
        self.wrong: dict[Reach, complex] = {}
        for reach in script.reaches:
            if fate.brings("arm_missed", reach.start):
                self.missed.add(reach)
            elif fate.brings("arm_wrong_side", reach.start):
                self.wrong[reach] = 1j ** fate.uniform(0.6, 3.4)

    def arms(self, view: View, tips: Iterable[tuple[Reach, complex]]) -> tuple[Arm, ...]:
        (width, height), arms = view.size, []
        for reach, place in tips:
            tip = view.pixel(place)
            if 0 < tip.real < width and 0 < tip.imag < height and reach not in self.missed:
                back = view.pixel(reach.shoulder * self.wrong.get(reach, 1)) - tip
                across = ((width if back.real > 0 else 0) - tip.real) / (back.real or -1e-9)
                down = ((height if back.imag > 0 else 0) - tip.imag) / (back.imag or -1e-9)
                entry = tip + back * min(across, down)
                arms.append(Arm((entry.real, entry.imag), (tip.real, tip.imag)))
        return tuple(arms)

"""Where the camera is.

Places are complex numbers, x + iy with y downward: card widths from the middle of the table, or pixels.
Heights are card widths above the table.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, placed

Places = TypeVar("Places", complex, NDArray[Any])

MILLIMETRES_A_WIDTH = 63.0

_NEAREST_DEPTH = 0.1
"""What is beside or behind the lens is taken to be this share of its distance in front of it."""

_RIM_WIDTHS = 3.0
"""Nothing is put farther than this outside the play area."""


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A pinhole camera behind a lens that may bend the picture."""

    size: tuple[int, int]
    zoom: complex
    """Its length is the pixels in a card's width at `aim`, and its angle the picture's rotation."""
    middle: complex
    """The pixel that shows `aim`."""
    tilt: float = 0.0
    """Radians from overhead."""
    distance: float = 16.0
    """From the lens to `aim`. The default is about a metre."""
    bearing: complex = 1j
    """The side of the table that the camera is on."""
    aim: complex = 0
    barrel: float = 0.0
    """The share by which the lens draws the picture's corners in."""
    play_radius: float = math.inf
    """Where the camera sees more than the table, cards are laid within this circle."""

    def pixel(self, place: Places, height: Any = 0.0) -> Places:
        cos, sin, turn, bend = self._terms
        local = (place - self.aim) * turn
        depth = 1 - (sin * local.imag + cos * height) / self.distance
        depth = np.maximum(depth, _NEAREST_DEPTH) if type(depth) is np.ndarray else max(depth, _NEAREST_DEPTH)
        offset = self.zoom * (local.real + 1j * (cos * local.imag - sin * height)) / depth
        if bend:
            offset = 2 * offset / (1 + (1 + bend * abs(offset) ** 2) ** 0.5)
        pixel: Places = self.middle + offset
        return pixel

    def depth(self, place: complex, height: float = 0.0) -> float:
        """How far in front of the lens a point is, as a share of `distance`. Things shrink by this much."""
        cos, sin, turn, _ = self._terms
        return max(
            1 - (sin * ((place - self.aim) * turn).imag + cos * height) / self.distance, _NEAREST_DEPTH
        )

    @cached_property
    def _terms(self) -> tuple[float, float, complex, float]:
        bend = 16 * self.barrel / math.hypot(*self.size) ** 2
        return math.cos(self.tilt), math.sin(self.tilt), 1j / self.bearing, bend

    @cached_property
    def lens(self) -> tuple[complex, float]:
        """The camera's place and height."""
        cos, sin, _, _ = self._terms
        return self.aim + self.bearing * self.distance * sin, self.distance * cos

    def behind(self, place: complex, height: float) -> complex:
        """The place on the table that a point in the air hides."""
        foot, top = self.lens
        return foot + (place - foot) * top / max(top - height, _NEAREST_DEPTH * top)

    @property
    def matrix(self) -> Floats:
        """`pixel` on the table as a homography, which leaves out the `barrel`."""
        cos, sin, turn, _ = self._terms
        lean = np.array([[1, 0, 0], [0, cos, 0], [0, -sin / self.distance, 1]])
        matrix: Floats = (
            similarity(self.middle, self.zoom)
            @ lean
            @ similarity(0, turn)
            @ placed(-self.aim.real, -self.aim.imag)
        )
        return matrix

    def inset(self, places: NDArray[Any]) -> Floats:
        """How far inside the frame and the play area each place is, in card widths; negative outside."""
        pixels, (width, height) = self.pixel(places), self.size
        across, down = width / 2 - abs(pixels.real - width / 2), height / 2 - abs(pixels.imag - height / 2)
        inset: Floats = np.minimum(np.minimum(across, down) / abs(self.zoom), self.play_radius - abs(places))
        return inset

    def edge(self, direction: complex) -> complex:
        """Where a line from the middle of the table leaves the frame or the play area."""
        places = direction * np.arange(0, 16, 0.05)
        return complex(places[(self.inset(places) < 0).argmax()])

    def to_the_rim(self) -> Self:
        """The same view, with an `edge` that is the frame's wherever the table reaches that far."""
        return replace(self, play_radius=self.play_radius + _RIM_WIDTHS)

    def outward(self, place: complex) -> complex:
        """The direction in which the nearest edge lies."""
        here, right, down = self.inset(place + np.array([0, 0.01, 0.01j]))
        slope = complex(here - right, here - down)
        return slope / abs(slope)


def similarity(shift: complex, turn: complex) -> Floats:
    """`place * turn + shift`, as a matrix."""
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])

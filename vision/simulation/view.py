"""Where the camera is.

Places are complex numbers, x + iy with y downward: card widths from the middle of the table, or pixels.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats

Places = TypeVar("Places", complex, NDArray[Any])


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    zoom: complex
    """Its length is the pixels in a card's width at the middle, and its angle the picture's rotation."""
    middle: complex
    """The pixel that shows the middle of the table."""
    squeeze: float = 1.0
    """The cosine of the tilt."""
    perspective: float = 0.0
    """The sine of the tilt, over the distance to the camera."""

    def pixel(self, place: Places) -> Places:
        flat = place.real + 1j * self.squeeze * place.imag
        pixel: Places = self.middle + self.zoom * flat / (1 - self.perspective * place.imag)
        return pixel

    @property
    def matrix(self) -> Floats:
        """`pixel`, as a homography."""
        cos, sin = self.zoom.real, self.zoom.imag
        turn = np.array([[cos, -sin, self.middle.real], [sin, cos, self.middle.imag], [0, 0, 1]])
        lean = np.array([[1, 0, 0], [0, self.squeeze, 0], [0, -self.perspective, 1]])
        matrix: Floats = turn @ lean
        return matrix

    def inset(self, places: NDArray[Any]) -> Floats:
        """How far inside the frame each place is, in about card widths; negative outside."""
        pixels, (width, height) = self.pixel(places), self.size
        across, down = width / 2 - abs(pixels.real - width / 2), height / 2 - abs(pixels.imag - height / 2)
        inset: Floats = np.minimum(across, down) / abs(self.zoom)
        return inset

    def edge(self, direction: complex) -> complex:
        """Where a line from the middle of the table leaves the frame."""
        places = direction * np.arange(0, 16, 0.05)
        return complex(places[(self.inset(places) < 0).argmax()])

    def outward(self, place: complex) -> complex:
        """The direction in which the frame's nearest edge lies."""
        here, right, down = self.inset(place + np.array([0, 0.01, 0.01j]))
        slope = complex(here - right, here - down)
        return slope / abs(slope)

"""The table's plane: where each pixel of the picture lies on it, in millimetres."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats, project

CARD_MM = 61.0, 88.0
"""A card's width and length, halfway between the poker and the bridge size."""

USUAL_FOCAL = 1.4
"""The focal length, in half diagonals, of a lens that sees 70 degrees from corner to corner."""

_NEAREST_HORIZON = 0.08
"""Rays flatter than this are taken to be this flat, so that the walls too land somewhere far away."""


@dataclass(frozen=True)
class Plane:
    """How a camera looks at the table. The picture's centre lies at (0, 0) on it, with x to the right
    and y down as the picture has them there."""

    size: tuple[int, int]
    """The picture's width and height in pixels."""
    distance_mm: float
    """From the lens to the table, along the middle of the view."""
    lean: tuple[float, float] = (0.0, 0.0)
    """Points to the far side of the picture. Its length is the angle from overhead, in radians."""
    focal: float = USUAL_FOCAL
    barrel: float = 0.0
    """The share by which a wide lens draws the picture's corners in."""

    @classmethod
    def overhead(cls, size: tuple[int, int], card_width_pixels: float) -> "Plane":
        """Straight above a table on which a card is this wide."""
        return cls(size, USUAL_FOCAL * math.hypot(*size) / 2 * CARD_MM[0] / card_width_pixels)

    @property
    def tilt_degrees(self) -> float:
        return math.degrees(math.hypot(*self.lean))

    def to_table(self, pixels: Floats) -> Floats:
        """Points (..., 2) of the picture, as they lie on the table."""
        bent = (np.asarray(pixels, float) - self._middle) / self._half_diagonal
        straight = bent / np.maximum(1 - self.barrel * (bent**2).sum(-1, keepdims=True), 0.2)
        rays = straight @ self._from_lens[:, :2].T + self._from_lens[:, 2]
        return np.asarray(rays[..., :2] / np.maximum(rays[..., 2:], _NEAREST_HORIZON))

    def to_picture(self, millimetres: Floats) -> Floats:
        """Points (..., 2) of the table, as the picture shows them."""
        straight = project(self._to_lens, np.asarray(millimetres, float))
        spread = np.maximum(1 + 4 * self.barrel * (straight**2).sum(-1, keepdims=True), 0)
        return np.asarray(2 * straight / (1 + np.sqrt(spread)) * self._half_diagonal + self._middle)

    def foreshortening(self, pixels: Floats) -> Floats:
        """How many times the view squeezes the table at these points (..., 2): 1 from overhead."""
        depths = (pixels - self._middle) / self._half_diagonal @ self._from_lens[2, :2] + 1
        return np.asarray(np.maximum(1 / math.cos(math.hypot(*self.lean)) / np.maximum(depths, 0.1), 1))

    @cached_property
    def _middle(self) -> Floats:
        return np.divide(self.size, 2)

    @cached_property
    def _half_diagonal(self) -> float:
        return math.hypot(*self.size) / 2

    @cached_property
    def _from_lens(self) -> Floats:
        """The homography from the picture, with the lens's bending undone, to the table."""
        angle = math.hypot(*self.lean)
        far = np.array(self.lean) / angle if angle else np.zeros(2)
        stretch = np.eye(2) + (1 / math.cos(angle) - 1) * np.outer(far, far)
        matrix = np.eye(3)
        matrix[:2, :2] = stretch * self.distance_mm / self.focal
        matrix[2, :2] = -far * math.tan(angle) / self.focal
        return matrix

    @cached_property
    def _to_lens(self) -> Floats:
        return np.linalg.inv(self._from_lens)

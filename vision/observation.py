"""What one frame shows, without its pixels, so that it can be recorded, replayed and simulated."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from models.reading import CardReading

Point = tuple[float, float]
"""Pixels from the top left of the frame."""


@dataclass(frozen=True)
class Arm:
    """An arm in view: where it crosses the frame's edge, and the point farthest in from there."""

    entry: Point
    tip: Point


@dataclass(frozen=True, eq=False)
class Observation:
    seconds: float
    size: tuple[int, int]
    """The frame's width and height."""
    cards: tuple[CardReading, ...]
    """Every face-up card with a legible index, at rest or not."""
    backs: tuple[Point, ...]
    """The middle of each face-down card or pile that lies free of arms and the frame's edge."""
    arms: tuple[Arm, ...]
    blocked: NDArray[np.bool_]
    """A coarse grid (rows, columns) over the frame: true where a card might lie without being read,
    as under an arm, or in glare or blur. Where it is false, a card that is not listed is covered by
    other cards or gone."""

    def blocked_share(self, points: Floats) -> float:
        """The share of these points (n, 2) that is blocked or outside the frame."""
        (rows, columns), (width, height) = self.blocked.shape, self.size
        clear = sum(
            0 <= x < width
            and 0 <= y < height
            and not self.blocked.item(int(y * rows / height), int(x * columns / width))
            for x, y in points.tolist()
        )
        return 1 - clear / len(points)

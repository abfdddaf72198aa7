"""What one frame shows, without its pixels, so that it can be recorded, replayed and simulated."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from models.reading import CardReading
from vision.observing.plane import Plane

Point = tuple[float, float]
"""Pixels from the top left of the frame."""


@dataclass(frozen=True)
class Arm:
    """A hand over the table, moving or at rest."""

    entry: Point
    """Where its arm, or the line of it, meets the frame's edge."""
    tip: Point
    """The fingertips."""
    track: int | None = None
    """The same number for as long as the hand stays in view. None where hands were not followed."""
    towards_seat: Point | None = None
    """A point of the table on the line from the fingertips to the person's seat. None means `entry`."""


@dataclass(frozen=True)
class Joker:
    """A joker on the table. Its reading's `covered_by` counts through the cards, then the jokers."""

    reading: CardReading
    lies_on: tuple[int, ...] = ()
    """The positions among the cards of those that it covers. Their own `covered_by` leaves it out."""


@dataclass(frozen=True, eq=False)
class Observation:
    seconds: float
    size: tuple[int, int]
    """The frame's width and height."""
    cards: tuple[CardReading, ...]
    """The face-up cards that lie on the table. See `plane`."""
    backs: tuple[Point, ...]
    """The middle of each face-down card or pile that lies free of arms and the frame's edge."""
    arms: tuple[Arm, ...]
    blocked: NDArray[np.bool_]
    """A coarse grid (rows, columns) over the frame: true where a card might lie without being read,
    as under an arm, or in glare or blur. Where it is false, a card that is not listed is covered by
    other cards or gone."""
    plane: Plane | None = None
    """None until `vision.observing.lying` has screened this observation. Until then `cards` lists
    every legible card, held ones too, as recordings of version 1 do."""
    held: int = 0
    """How many legible cards are off the table. Nothing else is known of them."""
    jokers: tuple[Joker, ...] = ()
    """Those that lie on the table. Until this observation is screened they are among the `cards`."""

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

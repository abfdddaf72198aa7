"""What one frame shows, without its pixels, so that it can be recorded, replayed and simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, project
from models.cards.reading import CardReading
from vision.perception.plane import Plane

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


@dataclass(frozen=True, slots=True)
class Sighting:
    """One legible card. Its name is a secret unless it plainly lies, or the tracker has let it be told."""

    id: int
    """The same for as long as the card stays in its place."""
    reading: CardReading
    """Its `covered_by` counts through the observation's sightings."""
    lying: float = 1.0
    """The probability that it lies on the table. It is 1 for a card that plainly does."""

    @property
    def plainly_lies(self) -> bool:
        return self.lying == 1


@dataclass(frozen=True, eq=False)
class Observation:
    """Places are in steady pixels: those that the frame would have if the camera had not moved."""

    seconds: float
    size: tuple[int, int]
    """The frame's width and height."""
    sightings: tuple[Sighting, ...]
    """For the tracker and the recorder alone, which keep their secrets. Everything else uses `cards`."""
    backs: tuple[Point, ...]
    """The middle of each face-down card or pile that lies free of arms and the frame's edge."""
    arms: tuple[Arm, ...]
    blocked: NDArray[np.bool_]
    """A coarse grid (rows, columns) over the frame: true where a card might lie without being read,
    as under an arm, or in glare or blur. Where it is false, a card that is not listed is covered by
    other cards or gone."""
    plane: Plane
    held: int = 0
    """How many legible cards are off the table."""
    to_frame: Floats | None = None
    """The homography from steady pixels to the frame's own. None if they are the same."""
    moved: Floats | None = None
    """If the steady pixels have just changed, the homography from the last observation's to these."""
    unsteady: bool = False
    """The camera moves too much to be followed."""

    @cached_property
    def lying(self) -> tuple[CardReading, ...]:
        """The cards and jokers that plainly lie on the table. `covered_by` counts through these."""
        return readings_of(self.sightings, lambda each: each.plainly_lies)

    @cached_property
    def cards(self) -> tuple[CardReading, ...]:
        """The same without the jokers."""
        return readings_of(self.sightings, lambda each: each.plainly_lies and not each.reading.is_joker)

    def in_frame(self, points: Floats) -> Floats:
        """Where the frame itself shows these places (..., 2)."""
        return points if self.to_frame is None else project(self.to_frame, points)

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


def readings_of(sightings: Sequence[Sighting], wanted: Callable[[Sighting], bool]) -> tuple[CardReading, ...]:
    """The readings of some of an observation's sightings, with `covered_by` counting through those alone."""
    places = {old: new for new, old in enumerate(n for n, each in enumerate(sightings) if wanted(each))}
    readings = (sightings[old].reading for old in places)
    return tuple(_under(card, tuple(places[n] for n in card.covered_by if n in places)) for card in readings)


@lru_cache(maxsize=256)  # a card that has not changed stays the same object, and is not taken for news
def _under(card: CardReading, covered_by: tuple[int, ...]) -> CardReading:
    return card if card.covered_by == covered_by else replace(card, covered_by=covered_by)

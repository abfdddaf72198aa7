"""Everything legible in one frame, before it is judged which cards lie. It goes no further than that."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.cards.reading import CardReading
from vision.observation import Arm, Point


class Stillness(NamedTuple):
    """How a card has moved against the table, to a fraction of a pixel, since it was first read here."""

    still_seconds: float
    """For how long it has now been still."""
    swayed_seconds: float = 0.0
    """For how long it had swayed before that."""


@dataclass(frozen=True, eq=False)
class Detections:
    """The fields that an `Observation` has too mean the same."""

    seconds: float
    size: tuple[int, int]
    cards: tuple[CardReading, ...]
    """Held ones and jokers too."""
    backs: tuple[Point, ...]
    arms: tuple[Arm, ...]
    blocked: NDArray[np.bool_]
    stillness: tuple[Stillness, ...] | None = None
    """For each card. None in recordings of version 1, where a card that keeps its place is still."""

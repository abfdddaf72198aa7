"""One corner index, with what all three nets made of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats
from models.outliner import Outlining


@dataclass(frozen=True, eq=False)
class IndexReading:
    points: Floats
    """The centres of the rank and the suit."""
    found: float
    """The finder's score."""
    odds: Floats
    """The probability of each card. It sums to less than 1 when the rank may be a foreign letter."""
    real: float
    """The probability that this is a card's index at all."""
    outlining: Outlining
    features: Floats
    """The namer's features, followed by its probability for each of `GLYPHS`."""

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.points.mean(0))

    @cached_property
    def gap(self) -> float:
        return float(np.hypot(*(self.points[0] - self.points[1])))

    @cached_property
    def confidence(self) -> float:
        return self.real * float(self.odds.max())

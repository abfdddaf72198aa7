"""What the reader says about one physical card."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats, area, sides
from models.labels import CARD_NAMES

SURE = 0.95
"""From this confidence up, a card is reported as certain. docs/figures.md gives the error rate."""

LIKELY = 0.3
"""Below this confidence a reading is more probably a mark on the table than a card."""


@dataclass(frozen=True, eq=False)
class CardReading:
    """Places are in pixels of the picture."""

    outline: Floats
    """The four corners (4, 2) in order round the card, short side first, covered ones included."""
    indices: Floats
    """The centres (n, 2) of the indices in view, the clearest first."""
    odds: Floats
    """The probability of each of `CARD_NAMES`, given that this is a card."""
    confidence: float
    """The probability that this is a card and that `name` is right."""
    exposed: float
    """The share of the card that nothing covers."""
    covered_by: tuple[int, ...] = ()
    """The positions, in the same list of readings, of the cards that lie on this one."""
    features: Floats | None = None
    """The namer's description of each index (n, features), for teaching it a deck."""

    @cached_property
    def name(self) -> str:
        return CARD_NAMES[int(self.odds.argmax())]

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.outline.sum(0) / 4)

    @cached_property
    def sides(self) -> tuple[float, float]:
        """Width and height."""
        return sides(self.outline)

    @cached_property
    def area(self) -> float:
        return area(self.outline)

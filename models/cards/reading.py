"""What the reader says about one physical card."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from models.arrays import Floats, Picture, area, sides
from models.cards.labels import CARD_NAMES, JOKER

SURE = 0.95
"""From this confidence up, a card is reported as certain. docs/internals/figures.md gives the error rate."""

UNSURE = 0.9
"""The most confidence that a card with a `ReadingDoubt` may have."""

LIKELY = 0.3
"""Below this confidence a reading is more probably a mark on the table than a card."""

_SURELY_A_CARD = 0.8


class ReadingDoubt(StrEnum):
    """Why a card is not sure, however plainly it was read."""

    TOO_SMALL = "too_small"
    LETTER = "letter"
    """All is plain but what its letter stands for, since this deck's alphabet is not settled."""
    EXTRA_COPY = "extra_copy"
    """The picture holds more of this card than the pack does."""
    FACE = "face"
    """Its index was read as a number, but its face looks like a court's."""


@dataclass(frozen=True, eq=False)
class CardReading:
    """Places are in pixels of the picture."""

    outline: Floats
    """The four corners (4, 2) in order round the card, short side first, covered ones included."""
    indices: Floats
    """The centres (n, 2) of the indices in view, the clearest first. With none, the middle of the card."""
    odds: Floats
    """The probability of each of `CARD_NAMES`, given that this is a card."""
    confidence: float
    """The probability that this is a card and that `name` is right."""
    exposed: float
    """The share of the card that nothing covers."""
    covered_by: tuple[int, ...] = ()
    """The positions, in the same list of readings, of the cards that lie on this one."""
    features: Floats | None = None
    """The classifier's description of each index (n, features)."""
    crops: Picture | None = None
    """The classifier's crop of each index, for teaching it a deck."""
    real: float = 1.0
    """The probability that this is a face-up card, whatever its name."""
    is_joker: bool = False
    """If so, `name` is `JOKER` and `odds` say nothing."""
    letter: str = ""
    """The one of `GLYPHS` that is plainly printed on it, if any is."""
    doubt: ReadingDoubt | None = None

    @cached_property
    def name(self) -> str:
        return JOKER if self.is_joker else CARD_NAMES[int(self.odds.argmax())]

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def unknown(self) -> bool:
        """A card lies here, but `name` is no more than a guess."""
        return self.real >= _SURELY_A_CARD and self.confidence < LIKELY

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

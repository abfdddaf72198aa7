"""The one score that says whether a card lies or is held. `tests/benchmarks/fit_lying.py` fits it."""

import json
import math
from importlib.resources import files
from typing import NamedTuple

WEIGHTS_FILE = files("vision.perception") / "lying_weights.json"

_WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())

_LONGEST_SECONDS = 3.0
"""Past this, more time tells no more: a propped fan keeps still for ever."""

_LONGEST_SWAY_SECONDS = 30.0

_LARGEST_MISFIT = 6.0

_USUAL_MELD = 4
"""Most melds are laid with no more cards than this."""

_HAND_OF_CARDS = 6
"""A fan of more cards is no likelier to be held than one of this many."""


class Cues(NamedTuple):
    still_seconds: float
    """For how long the card has been still against the table, to a fraction of a pixel."""
    swayed_seconds: float
    """For how long its group had been in view and moving before that."""
    misfit: float | None
    """How far its group is from lying on the table's plane, in errors. None while there is no plane."""
    fingers: float
    """How near fingertips have been to its group of late, from 0 to 1."""
    fan_size: int
    """The most cards that it has been seen fanned out with, here."""
    on_lying_cards: bool
    unattended: bool = False
    """No hand has been seen anywhere for a while."""
    group_size: int = 1

    @property
    def terms(self) -> dict[str, float]:
        """What the weights multiply."""
        misfit = min(max((self.misfit or 0.0) - 1, 0.0), _LARGEST_MISFIT - 1)
        fan = min(max(self.fan_size - 1, 0), _HAND_OF_CARDS - 1) / (_HAND_OF_CARDS - 1)
        # Fingers on a fan hold it. A slanting view hides a wide fan's shape, but so many cards are no meld.
        many = min(max(self.group_size - _USUAL_MELD, 0) / (_HAND_OF_CARDS - _USUAL_MELD), 1)
        alone = 1 - max(fan, self.fingers * (1 if self.fan_size > 1 else many))
        still = min(self.still_seconds, _LONGEST_SECONDS)
        # What speaks for lying says the less, the farther a card is off the plane.
        fit = 1 - misfit / (_LARGEST_MISFIT - 1)
        settled = max(still - 1, 0.0) * fit  # no hand keeps still for over a second
        propped = self.fingers * min(misfit, 1.0)  # a player's last card is no fan, and may keep still too
        return {
            "constant": 1.0,
            "still": math.log(0.25 + 10 * still),
            "settled alone": settled * alone * (1 - propped),
            "settled unattended": settled * self.unattended,
            "alone on lying cards": self.on_lying_cards * fit * alone,
            "swayed": math.log1p(2 * min(self.swayed_seconds, _LONGEST_SWAY_SECONDS)),
            "misfit": misfit,
            "fingers": self.fingers,
            "fan": fan,
        }


def log_odds_of_lying(cues: Cues) -> float:
    return sum(_WEIGHTS[name] * value for name, value in cues.terms.items())

"""What a player's first melds are worth, where they must reach a minimum."""

from collections.abc import Iterable

from scorekeeper.rules.cards import ACE
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.outcomes import rank_points
from scorekeeper.rules.readings import MeldReading, readings

_LOW_ACE_POINTS = 1


def opening_worth(melds: Iterable[Meld], rules: HouseRules) -> int:
    """A wild card counts as the card that it stands for, or the dearest that it may stand for."""
    return sum(
        max((_worth(reading, rules) for reading in meld.readings or readings(meld.cards, rules)), default=0)
        for meld in melds
    )


def _worth(reading: MeldReading, rules: HouseRules) -> int:
    if reading.suit is None:
        return len(reading.cards) * rank_points(reading.rank, rules)
    lowest = _LOW_ACE_POINTS if reading.rank == ACE else rank_points(reading.rank, rules)
    return lowest + sum(rank_points(face.rank, rules) for face in reading.faces[1:])

"""What ends a match."""

from dataclasses import dataclass
from enum import StrEnum

from scorekeeper.rules.refusal import Refusal

HIGHEST_GOAL = 100_000
"""No match is played to more, so it also serves as the goal of one with no end."""


class GoalKind(StrEnum):
    TOTAL = "total"
    HANDS = "hands"


@dataclass(frozen=True)
class Goal:
    """Play ends at this total, or after this many scored hands."""

    kind: GoalKind
    number: int

    def __post_init__(self) -> None:
        if self.number not in range(1, HIGHEST_GOAL + 1):
            raise Refusal(f"the goal must be a whole number from 1 to {HIGHEST_GOAL:,}")

"""What is remembered of matches without opening them."""

from dataclasses import dataclass
from datetime import datetime

from scorekeeper.match import Match


@dataclass(frozen=True)
class Saved:
    """A match, and when it last changed."""

    match: Match
    updated: datetime


@dataclass(frozen=True)
class Standing:
    """How one player did in one match."""

    name: str
    total: int
    won: bool
    hands_won: int
    rummies: int


@dataclass(frozen=True)
class Summary:
    id: str
    started: datetime
    finished: bool
    hands: int
    standings: tuple[Standing, ...]


@dataclass(frozen=True)
class Record:
    """How one player has done. `matches`, `wins` and the `average` total count finished matches only."""

    name: str
    matches: int
    wins: int
    average: float | None
    hands_won: int
    rummies: int


def standings(match: Match) -> tuple[Standing, ...]:
    results, winners = [row.result for row in match.sheet], match.winners
    return tuple(
        Standing(
            name,
            total,
            name in winners,
            sum(result.winner == name for result in results),
            sum(result.winner == name and result.rummy for result in results),
        )
        for name, total in match.totals.items()
    )

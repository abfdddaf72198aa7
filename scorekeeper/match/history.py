"""What is remembered of matches without opening them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from scorekeeper.match.match import Match
from scorekeeper.rules.house_rules import GameName


@dataclass(frozen=True)
class SavedMatch:
    """A match, and when it last changed."""

    match: Match
    updated: datetime
    history: tuple[str, ...] = field(default=(), compare=False)
    """A mark for each change that led here, by which an import tells a continuation. Empty if unknown."""
    player_ids: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By name, so that an import knows a player who has been renamed since."""


@dataclass(frozen=True)
class MissingMatch:
    """A match that cannot be read. With no `id`, it stands for an unknown number of them."""

    id: str = ""
    started: str = ""

    def __str__(self) -> str:
        return (
            f"match {self.id} of {self.started[:10]}" if self.id else "any matches that could not be listed"
        )


@dataclass(frozen=True)
class KnownPlayer:
    id: str
    name: str
    regular: bool = False
    """Whether they have played in a match that is not in the bin."""


@dataclass(frozen=True)
class Rivalry:
    """Of the finished matches that two players shared, those in which one ended ahead, behind or level."""

    id: str
    name: str
    ahead: int
    behind: int
    level: int


@dataclass(frozen=True)
class Standing:
    """How one player did in one match."""

    name: str
    total: int
    won: bool
    hands_won: int
    rummies: int


@dataclass(frozen=True)
class MatchSummary:
    id: str
    started: datetime
    finished: bool
    hands: int
    standings: tuple[Standing, ...]
    parted: bool = False
    """Whether another copy of this match, which went another way, is kept too."""
    binned: datetime | None = None
    game: GameName = GameName.RUMMY
    group: str = ""
    note: str = ""


@dataclass(frozen=True)
class Season:
    """The matches of a game and a group, from `since` and before `until`. None stands for any."""

    game: GameName | None = None
    group: str | None = None
    since: datetime | None = None
    until: datetime | None = None


EVERY_MATCH = Season()


@dataclass(frozen=True)
class PlayerRecord:
    """How one player has done. `matches`, `wins` and the `average` total count finished matches only.

    There is no average over matches that were scored in different ways.
    """

    name: str
    matches: int
    wins: int
    average: float | None
    hands_won: int
    rummies: int
    id: str = field(default="", compare=False)


def standings(match: Match) -> tuple[Standing, ...]:
    results, winners = [row.result for row in match.sheet], match.winners
    return tuple(
        Standing(
            name,
            total,
            name in winners,
            sum(result.won_by(name) for result in results),
            sum(result.won_by(name) and result.rummy for result in results),
        )
        for name, total in match.totals.items()
    )

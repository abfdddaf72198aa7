"""What cards are worth, and what a finished deal comes to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scorekeeper.rules.cards import ACE, Card
from scorekeeper.rules.house_rules import HouseRules, Values

SIMPLE_POINTS = 5
"""What two to nine count under `Values.SIMPLE`."""

SOMEBODY_AWAITED = "a player has no cards or number in the count"


def card_points(card: Card, rules: HouseRules) -> int:
    return rules.wild_points if rules.is_wild(card) else rank_points(card.rank, rules)


def rank_points(rank: int, rules: HouseRules) -> int:
    """What a card of this rank counts where it is not wild."""
    if rank == ACE:
        return rules.ace_points
    return SIMPLE_POINTS if rules.values is Values.SIMPLE and rank < 10 else min(rank, 10)


class Ending(StrEnum):
    """How a hand ended, where there are several ways."""

    KNOCK = "knock"
    UNDERCUT = "undercut"
    GIN = "gin"
    BIG_GIN = "big gin"
    TIE = "tie"
    """Another seat scored as well as the best, so nobody took the hand."""


class Role(StrEnum):
    MELD = "meld"
    LAID_OFF = "laid off"
    DEADWOOD = "deadwood"
    TABLED = "tabled"
    HELD = "held"
    PURE_RUN = "pure run"
    RUN = "run"
    SET = "set"
    SPARE = "spare"
    """Wild cards that no meld needs."""


@dataclass(frozen=True)
class ScoredGroup:
    """Some of one seat's cards as they were scored, with the points of each."""

    seat: int
    role: Role
    cards: tuple[Card, ...]
    points: tuple[int, ...]


@dataclass(frozen=True)
class SeatVerdict:
    """What one seat's count comes to before any doubling, where that is more than adding up, and why."""

    seat: int
    points: int | None
    """None while it cannot be told."""
    words: str


@dataclass(frozen=True)
class Outcome:
    """`expected_cards` is how many cards the count should hold, where turns were followed.

    `winner` took the hand, and need not have ended it. Where nobody goes out, it is the best scorer.
    """

    winner: int
    rummy: bool
    subtotal: int
    expected_cards: int | None
    warnings: tuple[str, ...]
    scores: tuple[int, ...] = ()
    """Each seat's signed score, where that is anything but `points` to the winner."""
    impossible: tuple[str, ...] = ()
    """Those of the `warnings` which say that no hand can end so."""
    ending: Ending | None = None
    arrangement: tuple[ScoredGroup, ...] = ()
    reckoning: str = ""
    """The sum that leads to `points`, in words, where it is more than adding up."""
    awaited: tuple[int, ...] = ()
    """The seats that have given neither cards nor a number."""
    open_aces: tuple[int, ...] = ()
    """The places in the count of the tabled aces that may be high or low."""
    verdicts: tuple[SeatVerdict, ...] = ()

    @property
    def points(self) -> int:
        return self.subtotal * (2 if self.rummy else 1)

    def score_of(self, seat: int) -> int:
        if self.scores:
            return self.scores[seat]
        return self.points if seat == self.winner else 0

    def with_names(self, warnings: Iterable[str], players: Sequence[str]) -> tuple[str, ...]:
        """The warnings, saying who is awaited."""
        *others, last = [players[seat] for seat in self.awaited] or [""]
        names = f"{', '.join(others)} and {last}" if others else last
        named = f"nothing is counted for {names}"
        return tuple(named if warning == SOMEBODY_AWAITED else warning for warning in warnings)

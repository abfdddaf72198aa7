"""What really happened in a simulated hand."""

from collections.abc import Mapping
from dataclasses import dataclass

from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import Card
from scorekeeper.rules.events import Turn
from vision.simulation.script import Piece


@dataclass(frozen=True)
class TrueFoul:
    """`cards` is the whole offending group. A foul that does not stand was taken back."""

    seat: int
    cards: tuple[Card, ...]
    at_seconds: float
    stands: bool


@dataclass(frozen=True)
class TrueDiscard:
    seat: int
    piece: Piece
    at_seconds: float


@dataclass(frozen=True)
class TrueHand:
    """An entry's time is when its last card came to rest. `end_seconds` is after the sweeping up."""

    hand: Hand
    fouls: tuple[TrueFoul, ...]
    discards: tuple[TrueDiscard, ...]
    counted: Mapping[Piece, int]
    """Each card that was laid out at the end, and whose it was."""
    start_seconds: float
    end_seconds: float

    @property
    def turns(self) -> list[tuple[float, Turn]]:
        return timed_turns(self.hand)


def timed_turns(hand: Hand) -> list[tuple[float, Turn]]:
    return [(entry.at_seconds, entry.event) for entry in hand.entries if isinstance(entry.event, Turn)]

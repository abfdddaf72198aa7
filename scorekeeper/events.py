"""What can happen in a deal. Camera and taps produce the same events.

A seat is a player's place in the clockwise order of that deal, from 0.
"""

from dataclasses import dataclass
from enum import StrEnum

from scorekeeper.cards import Card


class Source(StrEnum):
    """Where a draw came from. It changes no score, so it may stay unseen."""

    STOCK = "stock"
    DISCARD = "discard"
    UNSEEN = "unseen"


@dataclass(frozen=True)
class Dealt:
    upcard: Card | None


@dataclass(frozen=True)
class LayOff:
    """A card added to a meld. Melds are numbered from 0 as they are laid, this turn's included."""

    card: Card
    meld: int


@dataclass(frozen=True)
class Turn:
    """A whole turn, since whether its parts are legal depends on how it ends.

    A discard that was not seen has `discarded` set and no `discard`. `stands` records that the
    table let a foul in this turn stand.
    """

    seat: int
    drew: Source = Source.UNSEEN
    melds: tuple[tuple[Card, ...], ...] = ()
    lay_offs: tuple[LayOff, ...] = ()
    discard: Card | None = None
    discarded: bool = True
    stands: bool = False

    @property
    def tabled(self) -> tuple[Card, ...]:
        """The cards melded or laid off."""
        return (*(card for meld in self.melds for card in meld), *(lay.card for lay in self.lay_offs))

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card that was seen to leave the player's hand."""
        return (*self.tabled, self.discard) if self.discard else self.tabled


@dataclass(frozen=True)
class Reshuffled:
    """The discards became the stock. This is nobody's turn."""

    upcard: Card | None


@dataclass(frozen=True)
class Resync:
    """Sets whose turn it is, or how many cards each seat holds, whatever went before."""

    turn: int | None = None
    held: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Counted:
    """What the losers were left with: cards, and (seat, points) for any who added up in hand."""

    cards: tuple[Card, ...] = ()
    numbers: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Scored:
    """Ends a deal on the players' word, with or without turns before it."""

    winner: int
    rummy: bool
    count: Counted = Counted()


@dataclass(frozen=True)
class Voided:
    """A misdeal or a stalemate: nobody scores, and the same dealer deals again."""


Event = Dealt | Turn | Reshuffled | Resync | Counted | Scored | Voided

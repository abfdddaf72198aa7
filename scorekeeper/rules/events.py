"""What can happen in a deal. Camera and taps produce the same events.

A seat is a player's place in the clockwise order of that deal, from 0.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import Counted


class DrawnFrom(StrEnum):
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
    stands_for: Card | None = None
    """For a wild card on a run, the card whose place it was seen to take. Otherwise either end is open."""


@dataclass(frozen=True)
class Swap:
    """A card put down in the place of the wild card that stood for it, which the player takes."""

    card: Card
    meld: int


@dataclass(frozen=True)
class Turn:
    """A whole turn, since whether its parts are legal depends on how it ends.

    A discard that was not seen has `discarded` set and no `discard`. `stands` records that the
    table let a foul in this turn stand. Swaps come before melds and lay-offs, which may use their wild
    cards. A turn that `knocks` ends a deal of Gin, and with no discard is big gin.
    """

    seat: int
    drew: DrawnFrom = DrawnFrom.UNSEEN
    melds: tuple[tuple[Card, ...], ...] = ()
    lay_offs: tuple[LayOff, ...] = ()
    discard: Card | None = None
    discarded: bool = True
    stands: bool = False
    swaps: tuple[Swap, ...] = ()
    unordered: bool = False
    """The melds' cards may not be in the order laid, so a wild card's place says nothing."""
    knocks: bool = False

    @property
    def tabled(self) -> tuple[Card, ...]:
        """The cards melded or laid off."""
        return (*(card for meld in self.melds for card in meld), *(lay.card for lay in self.lay_offs))

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card that was seen to leave the player's hand."""
        cards = (*self.tabled, *(swap.card for swap in self.swaps)) if self.swaps else self.tabled
        return (*cards, self.discard) if self.discard else cards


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
class Scored:
    """Ends a deal on the players' word, with or without turns before it."""

    winner: int
    rummy: bool
    count: Counted = field(default_factory=Counted)


@dataclass(frozen=True)
class Voided:
    """A misdeal or a stalemate: nobody scores, and the same dealer deals again."""


Event = Dealt | Turn | Reshuffled | Resync | Counted | Scored | Voided

"""What can happen in a deal. Camera and taps produce the same events.

A seat is a player's place in the clockwise order of that deal, from 0.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    drew: Source = Source.UNSEEN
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
class Lot:
    """Some cards of one seat."""

    seat: int
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Counted:
    """What the players were left with: cards, and (seat, points) for any who added up in hand."""

    cards: tuple[Card, ...] = ()
    numbers: tuple[tuple[int, int], ...] = ()
    owners: tuple[Lot, ...] = ()
    """Whose some or all of `cards` are. It adds no card to them."""
    tabled: tuple[Lot, ...] = ()
    """Where tabled cards score: each meld, and each group of lay-offs. These are not among `cards`."""

    @property
    def owned(self) -> tuple[tuple[Card, int | None], ...]:
        """Each of `cards` with its seat, or None if that has not been said."""
        claims = [(card, lot.seat) for lot in self.owners for card in lot.cards]
        owned: list[tuple[Card, int | None]] = []
        for card in self.cards:
            place = next((place for place, claim in enumerate(claims) if claim[0] is card), None)
            owned.append((card, None) if place is None else claims.pop(place))
        return tuple(owned)

    def cards_of(self, seat: int | None) -> tuple[Card, ...]:
        return tuple(card for card, owner in self.owned if owner == seat)

    def with_owned(self, owned: Iterable[tuple[Card, int | None]]) -> "Counted":
        """With these in the place of its cards and their seats."""
        owned = tuple(owned)
        seats = sorted({seat for _, seat in owned if seat is not None})
        lots = (Lot(seat, tuple(card for card, owner in owned if owner == seat)) for seat in seats)
        return replace(self, cards=tuple(card for card, _ in owned), owners=tuple(lots))

    def adding(self, cards: Iterable[Card], seat: int | None = None) -> "Counted":
        return self.with_owned([*self.owned, *((card, seat) for card in cards)])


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

"""The state of one deal, and how events change it. `referee` says which events are legal."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Self, TypeVar, assert_never

from scorekeeper.cards import DECK, Card
from scorekeeper.events import Counted, Dealt, Event, Reshuffled, Resync, Scored, Source, Turn, Voided
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.melds import in_order

CARDS_DEALT = {2: 10, 3: 7, 4: 7, 5: 6, 6: 6}
"""Cards to each player, by the number of players."""

T = TypeVar("T")


class Phase(StrEnum):
    DEALING = "dealing"
    PLAYING = "playing"
    OUT = "out"
    VOID = "void"


@dataclass(frozen=True)
class Meld:
    owner: int
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Discard:
    """A place in the discard pile. After an unseen draw, the card there is `perhaps_taken`."""

    card: Card | None
    perhaps_taken: bool = False


@dataclass(frozen=True)
class Deal:
    """What an onlooker knows: the table, and how many cards each seat holds, but not which."""

    dealer: int
    rules: HouseRules
    turn: int
    held: tuple[int, ...]
    known_held: tuple[frozenset[Card], ...]
    """Cards that each seat was seen to take from the discard pile and has not played since."""
    has_tabled: tuple[bool, ...]
    phase: Phase = Phase.DEALING
    melds: tuple[Meld, ...] = ()
    pile: tuple[Discard, ...] = ()
    """Bottom card first."""
    winner: int | None = None
    rummy: bool = False
    count: Counted = field(default_factory=Counted)
    declared: bool = False
    """The players named the winner themselves, so `held` may be out of date."""

    @classmethod
    def new(cls, seats: int, dealer: int, rules: HouseRules = USUAL) -> Self:
        if seats not in CARDS_DEALT:
            raise ValueError(f"Rummy is for 2 to 6 players, not {seats}")
        if dealer not in range(seats):
            raise ValueError(f"the dealer must be one of the {seats} players")
        held, known = (CARDS_DEALT[seats],) * seats, (frozenset[Card](),) * seats
        return cls(dealer, rules, (dealer + 1) % seats, held, known, (False,) * seats)

    @property
    def seats(self) -> int:
        return len(self.held)

    @property
    def top_discard(self) -> Card | None:
        return self.pile[-1].card if self.pile else None

    @cached_property
    def melded(self) -> frozenset[Card]:
        return frozenset(card for meld in self.melds for card in meld.cards)

    @cached_property
    def buried(self) -> frozenset[Card]:
        """The cards that are certainly in the discard pile."""
        return frozenset(place.card for place in self.pile if place.card and not place.perhaps_taken)

    @property
    def stock(self) -> tuple[int, int]:
        """The fewest and the most cards that the stock may hold."""
        fewest = len(DECK) - sum(self.held) - sum(len(meld.cards) for meld in self.melds) - len(self.pile)
        return max(0, fewest), max(0, fewest + sum(place.perhaps_taken for place in self.pile))


def after(deal: Deal, event: Event) -> Deal:
    """The state once an event has happened, legal or not.

    Stored events are folded with this, so a match opens whole even if a correction or a change of
    rules has made a later turn illegal.
    """
    match event:
        case Dealt(upcard):
            return replace(deal, phase=Phase.PLAYING, pile=(Discard(upcard),))
        case Turn():
            return _after_turn(deal, event)
        case Reshuffled(upcard):
            return replace(deal, pile=(Discard(upcard),))
        case Resync(turn, held):
            deal = replace(deal, turn=deal.turn if turn is None else turn, held=held or deal.held)
            if held and deal.phase is Phase.OUT and all(held):
                return replace(deal, phase=Phase.PLAYING, winner=None, rummy=False, count=Counted())
            return deal
        case Counted():
            return replace(deal, count=event)
        case Scored(winner, rummy, count):
            declared = deal.declared or winner != deal.winner
            return replace(deal, phase=Phase.OUT, winner=winner, rummy=rummy, count=count, declared=declared)
        case Voided():
            return replace(deal, phase=Phase.VOID, winner=None, rummy=False)
        case _:
            assert_never(event)


def _after_turn(deal: Deal, turn: Turn) -> Deal:
    seat, pile, known = turn.seat, list(deal.pile), set(deal.known_held[turn.seat])
    if turn.discarded and turn.discard is None:
        known.clear()  # it may have been any of them
    if pile and turn.drew is Source.DISCARD:
        taken = pile.pop()
        known |= {taken.card} if taken.card else set()
    elif pile and turn.drew is Source.UNSEEN:
        pile[-1] = replace(pile[-1], perhaps_taken=True)
    played = frozenset(turn.cards)
    pile = [place for place in pile if place.card not in played]
    if turn.discarded:
        pile.append(Discard(turn.discard))
    melds = [*deal.melds, *(Meld(seat, in_order(cards)) for cards in turn.melds)]
    for lay in turn.lay_offs:
        if lay.meld in range(len(melds)):
            melds[lay.meld] = replace(melds[lay.meld], cards=in_order([*melds[lay.meld].cards, lay.card]))
    held = max(0, cards_left(deal, turn))
    known_held = _with(deal.known_held, seat, frozenset(known))
    return replace(
        deal,
        phase=Phase.PLAYING if held else Phase.OUT,
        turn=(seat + 1) % deal.seats,
        held=_with(deal.held, seat, held),
        known_held=tuple(cards - played for cards in known_held),
        has_tabled=_with(deal.has_tabled, seat, deal.has_tabled[seat] or bool(turn.tabled)),
        melds=tuple(melds),
        pile=tuple(pile),
        winner=None if held else seat,
        rummy=not held and not deal.has_tabled[seat],
    )


def cards_left(deal: Deal, turn: Turn) -> int:
    """How many cards the player holds after this turn; below zero if it plays more than there are."""
    return deal.held[turn.seat] + 1 - len(turn.tabled) - turn.discarded


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])

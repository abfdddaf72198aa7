"""The state of one deal, and how events change it. `referee` says which events are legal."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Self, TypeVar, assert_never

from scorekeeper.rules.cards import Card, without
from scorekeeper.rules.count import Counted
from scorekeeper.rules.events import Dealt, DrawnFrom, Event, Reshuffled, Resync, Scored, Turn, Voided
from scorekeeper.rules.house_rules import EmptyStock, HouseRules
from scorekeeper.rules.laid_meld import Meld
from scorekeeper.rules.refusal import Refusal
from scorekeeper.rules.tally import tallied

CARDS_DEALT = {2: 10, 3: 7, 4: 7, 5: 6, 6: 6, 7: 6, 8: 6}
"""Cards to each player, by the number of players, unless the rules name a number."""

STOCK_LEFT_IN_GIN = 2
"""A hand of Gin is void when the stock is down to this many cards."""

T = TypeVar("T")


class Phase(StrEnum):
    DEALING = "dealing"
    PLAYING = "playing"
    OUT = "out"
    VOID = "void"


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
    upcard: Card | None = None
    """The card turned up at the deal."""
    opening: bool = True
    """No turn has been played."""

    @classmethod
    def new(cls, seats: int, dealer: int, rules: HouseRules) -> Self:
        if seats not in CARDS_DEALT:
            raise Refusal(f"Rummy is for 2 to 8 players, not {seats}")
        if dealer not in range(seats):
            raise ValueError(f"the dealer must be one of the {seats} players")
        held, known = (cards_dealt(seats, rules),) * seats, (frozenset[Card](),) * seats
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
        fewest = (
            len(self.rules.pack)
            - sum(self.held)
            - sum(len(meld.cards) for meld in self.melds)
            - len(self.pile)
        )
        return max(0, fewest), max(0, fewest + sum(place.perhaps_taken for place in self.pile))

    @property
    def stock_is_spent(self) -> bool:
        """Whether the hand is void by the rules, as nobody has gone out and the stock has surely run down."""
        if self.rules.empty_stock is not EmptyStock.END_HAND or self.phase is not Phase.PLAYING:
            return False
        return self.stock[1] <= (0 if self.rules.knock is None else STOCK_LEFT_IN_GIN)

    @property
    def is_void(self) -> bool:
        return self.phase is Phase.VOID or self.stock_is_spent

    @cached_property
    def in_melds(self) -> Counter[Card]:
        """How many of each card the melds hold."""
        return Counter(card for meld in self.melds for card in meld.cards)

    @cached_property
    def all_melded(self) -> frozenset[Card]:
        """The cards that nobody can hold, since every copy is in a meld."""
        if self.rules.plain_pack:
            return self.melded
        return frozenset(card for card, count in self.in_melds.items() if count >= self.rules.copies(card))

    @cached_property
    def all_buried(self) -> frozenset[Card]:
        """The cards of the pile that nobody can hold, since every other copy is there too or in a meld."""
        if self.rules.plain_pack:
            return self.buried
        seen = self.in_melds + Counter(p.card for p in self.pile if p.card and not p.perhaps_taken)
        return frozenset(card for card in self.buried if seen[card] >= self.rules.copies(card))


def cards_dealt(seats: int, rules: HouseRules) -> int:
    return rules.deal or CARDS_DEALT[seats]


def after(deal: Deal, event: Event) -> Deal:
    """The state once an event has happened, legal or not.

    Stored events are folded with this, so a match opens whole even if a correction or a change of
    rules has made a later turn illegal.
    """
    match event:
        case Dealt(upcard):
            return replace(deal, phase=Phase.PLAYING, pile=(Discard(upcard),), upcard=upcard)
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
            return replace(deal, count=_by_the_rules(event, deal))
        case Scored(winner, rummy, count):
            declared = deal.declared or winner != deal.winner
            count = _by_the_rules(count, deal)
            return replace(deal, phase=Phase.OUT, winner=winner, rummy=rummy, count=count, declared=declared)
        case Voided():
            return replace(deal, phase=Phase.VOID, winner=None, rummy=False)
        case _:
            assert_never(event)


def _by_the_rules(count: Counted, deal: Deal) -> Counted:
    """Which of a photo's cards count follows the rules and the melds, and either may have been corrected."""
    if not any(each.seen for each in count.items):
        return count
    return replace(count, items=tallied(count.items, deal.rules, deal.in_melds.elements()))


def _after_turn(deal: Deal, turn: Turn) -> Deal:
    seat, pile, known = turn.seat, list(deal.pile), set(deal.known_held[turn.seat])
    if turn.discarded and turn.discard is None:
        known.clear()  # it may have been any of them
    if pile and turn.drew is DrawnFrom.DISCARD:
        taken = pile.pop()
        known |= {taken.card} if taken.card else set()
    elif pile and turn.drew is DrawnFrom.UNSEEN:
        pile[-1] = replace(pile[-1], perhaps_taken=True)
    played = frozenset(turn.cards)
    melds, wilds = melds_before_lay_offs(deal, turn)
    for number in {lay.meld for lay in turn.lay_offs}:
        if number in range(len(melds)):
            added = [lay for lay in turn.lay_offs if lay.meld == number]
            melds[number] = melds[number].with_lay_offs(added, deal.rules)
    if deal.rules.plain_pack:
        pile, nowhere_else = [place for place in pile if place.card not in played], played
    else:
        seen = Counter([*(card for meld in melds for card in meld.cards), *wilds, turn.discard])
        seen.subtract(wild for wild in wilds if wild in played)
        pile = _with_no_copy_too_many(pile, {card: deal.rules.copies(card) - seen[card] for card in played})
        nowhere_else = frozenset(card for card in played if seen[card] >= deal.rules.copies(card))
    if turn.discarded:
        pile.append(Discard(turn.discard))
    held = max(0, cards_left(deal, turn))
    known_held = _with(deal.known_held, seat, frozenset(known) - played)
    if wilds and not (turn.discarded and turn.discard is None):
        known_held = _with(known_held, seat, known_held[seat].union(without(wilds, turn.cards)))
    plays_on = held and not turn.knocks
    return replace(
        deal,
        phase=Phase.PLAYING if plays_on else Phase.OUT,
        turn=(seat + 1) % deal.seats,
        held=_with(deal.held, seat, held),
        known_held=tuple(cards - nowhere_else for cards in known_held),
        has_tabled=_with(deal.has_tabled, seat, deal.has_tabled[seat] or bool(turn.tabled)),
        melds=tuple(melds),
        pile=tuple(pile),
        winner=None if plays_on else seat,
        rummy=not turn.discarded if turn.knocks else not held and not deal.has_tabled[seat],
        opening=False,
    )


def melds_before_lay_offs(deal: Deal, turn: Turn) -> tuple[list[Meld], list[Card]]:
    """The table after a turn's swaps and new melds, and the wild cards that the swaps took from it."""
    melds, wilds = list(deal.melds), []
    for swap in turn.swaps:
        if swap.meld in range(len(melds)):
            melds[swap.meld], wild = melds[swap.meld].with_swap(swap.card, deal.rules)
            wilds += [wild] if wild else []
    melds += (Meld.laid(turn.seat, cards, deal.rules, turn.unordered) for cards in turn.melds)
    return melds, wilds


def _with_no_copy_too_many(pile: list[Discard], room: dict[Card, int]) -> list[Discard]:
    """The pile with at most `room` copies of each card played. Those that were perhaps taken go first."""
    for card, most in room.items():
        places = sorted((place for place in pile if place.card is card), key=lambda p: p.perhaps_taken)
        for extra in places[max(0, most) :]:
            pile.remove(extra)
    return pile


def cards_left(deal: Deal, turn: Turn) -> int:
    """How many cards the player holds after this turn; below zero if it plays more than there are."""
    return deal.held[turn.seat] + 1 - len(turn.tabled) - turn.discarded


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])

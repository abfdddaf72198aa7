"""The ways to read a meld that may hold wild cards, or cards from several decks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from scorekeeper.rules.cards import ACE, JOKER, KING, SUIT_WORDS, Card
from scorekeeper.rules.house_rules import HouseRules, Naturals

SHORTEST_MELD = 3


@dataclass(frozen=True)
class MeldReading:
    """A set of `rank`, or with a `suit` a run from `rank` upwards. `cards` are in their places."""

    cards: tuple[Card, ...]
    rank: int
    suit: str | None = None

    @property
    def faces(self) -> tuple[Card, ...]:
        """The cards that a run would be with no wild ones."""
        return _faces(self.suit, self.rank, len(self.cards)) if self.suit else ()

    @property
    def naturals(self) -> tuple[Card, ...]:
        """The cards that stand for themselves."""
        if self.suit:
            return tuple(card for card, face in zip(self.cards, self.faces, strict=True) if card is face)
        return tuple(card for card in self.cards if card.rank == self.rank)

    def stands_for(self, place: int, rules: HouseRules) -> tuple[Card, ...]:
        """The cards that could take a wild card's place; none where the card stands for itself."""
        card = self.cards[place]
        if self.suit:
            return () if card is self.faces[place] else (self.faces[place],)
        of_rank = (Card(self.rank, suit) for suit in SUIT_WORDS if card.rank != self.rank)
        most = rules.decks if rules.repeat_suits else 1
        return tuple(other for other in of_rank if self.cards.count(other) < most)

    def swapping(self, card: Card, rules: HouseRules) -> tuple["MeldReading", Card] | None:
        """Put `card` in the place of a wild card that stands for it.

        Returns the reading and that wild card.
        """
        for place, wild in enumerate(self.cards):
            if card in self.stands_for(place, rules):
                cards = (*self.cards[:place], card, *self.cards[place + 1 :])
                return replace(self, cards=cards if self.suit else _set_order(cards, self.rank)), wild
        return None


@lru_cache(maxsize=4096)
def readings(cards: tuple[Card, ...], rules: HouseRules) -> tuple[MeldReading, ...]:
    """Every legal reading of these cards in any order, those with the most natural cards first.

    Whether the pack holds so many copies of a card is not asked here.
    """
    if len(cards) < SHORTEST_MELD:
        return ()
    naturals = [card for card in cards if not rules.is_wild(card)]
    anchors = naturals or [card for card in cards if card is not JOKER]
    found = []
    if anchors and len({card.rank for card in naturals}) <= 1:
        found.append(MeldReading(_set_order(cards, anchors[0].rank), anchors[0].rank))
    if len({card.suit for card in naturals}) <= 1:
        # A run must reach every natural card. An ace may be at either end, so it narrows nothing.
        ranks = [card.rank for card in naturals if card.rank != ACE]
        lowest = [
            start
            for start in _lowest_ranks(len(cards), rules)
            if all(start <= rank < start + len(cards) for rank in ranks)
        ]
        for suit in sorted({card.suit for card in anchors}):
            found += _runs(suit, lowest, {}, cards, rules)
    return _legal(found, rules) if found else ()


def readings_as_laid(cards: tuple[Card, ...], rules: HouseRules) -> tuple[MeldReading, ...]:
    """If the cards lie as a run, up or down, each wild card stands for the card whose place it takes.

    Cards that are a meld with none of them wild are only that.
    """
    every = readings(cards, rules)
    in_place = (
        replace(reading, cards=order)
        for reading in every
        for order in dict.fromkeys((cards, cards[::-1]))
        if reading.suit
        and all(card is face or rules.is_wild(card) for card, face in zip(order, reading.faces, strict=True))
    )
    runs = _legal(in_place, rules)
    found = _legal([*(reading for reading in every if not reading.suit), *runs], rules) if runs else every
    return found[:1] if found and found[0].naturals == found[0].cards else found


def extended(
    open_readings: Iterable[MeldReading], added: Sequence[tuple[Card, Card | None]], rules: HouseRules
) -> tuple[MeldReading, ...]:
    """The readings once cards are laid off, each given with what it stands for if that is known."""
    found: list[MeldReading] = []
    for reading in open_readings:
        if reading.suit is None:
            cards = (*reading.cards, *(card for card, _ in added))
            found.append(replace(reading, cards=_set_order(cards, reading.rank)))
            continue
        placed = dict(zip(reading.faces, reading.cards, strict=True))
        told = {face: card for card, face in added if face and face not in placed and rules.is_wild(card)}
        loose = [card for card, face in added if face is None or not rules.is_wild(card)]
        if len(told) + len(loose) == len(added):
            possible = _lowest_ranks(len(placed) + len(added), rules)
            lowest = (rank for rank in possible if reading.rank - len(added) <= rank <= reading.rank)
            found += _runs(reading.suit, lowest, placed | told, loose, rules)
    return _legal(found, rules)


def has_no_upper_size(rules: HouseRules) -> bool:
    """Whether a set may repeat a suit, and so hold more than four cards."""
    return rules.decks > 1 and rules.repeat_suits


def _runs(
    suit: str, lowest: Iterable[int], placed: Mapping[Card, Card], loose: Sequence[Card], rules: HouseRules
) -> Iterator[MeldReading]:
    """`placed` has cards by the face that each stands for. A loose card stands for itself if it can."""
    for rank in lowest:
        faces = _faces(suit, rank, len(placed) + len(loose))
        places, wilds = dict(placed), []
        for card in sorted(loose):
            if card in faces and card not in places:
                places[card] = card
            else:
                wilds.append(card)
        if all(map(rules.is_wild, wilds)) and all(face in faces for face in placed):
            yield MeldReading(tuple(places.get(face) or wilds.pop() for face in faces), rank, suit)


def _legal(found: Iterable[MeldReading], rules: HouseRules) -> tuple[MeldReading, ...]:
    legal = (reading for reading in dict.fromkeys(found) if is_legal(reading, rules))
    return tuple(sorted(legal, key=lambda reading: -len(reading.naturals)))


def is_legal(reading: MeldReading, rules: HouseRules) -> bool:
    cards, naturals = reading.cards, reading.naturals
    if len(naturals) <= (len(cards) // 2 if rules.naturals is Naturals.MOST else 0):
        return False
    if reading.suit:
        return True
    different_suits = len(cards) <= len(SUIT_WORDS) and len(set(naturals)) == len(naturals)
    one_rank = all(card.rank == reading.rank or rules.is_wild(card) for card in cards)
    return one_rank and (different_suits or has_no_upper_size(rules))


def _lowest_ranks(length: int, rules: HouseRules) -> range:
    """Where a run can start. It never has an ace at both ends."""
    highest = KING + rules.ace_high_too
    return range(ACE, highest - length + 2) if length <= KING else range(0)


@lru_cache(maxsize=512)
def _faces(suit: str, lowest: int, length: int) -> tuple[Card, ...]:
    return tuple(Card(ACE if rank > KING else rank, suit) for rank in range(lowest, lowest + length))


def _set_order(cards: Iterable[Card], rank: int) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=lambda card: (card.rank != rank, card)))

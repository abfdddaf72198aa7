"""The 52 cards and the joker, and their written form: AS, 10H, KD, JK."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import total_ordering

from scorekeeper.refusal import Refusal

ACE, KING = 1, 13
RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

_RANK_WORDS = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_SYMBOLS = str.maketrans("♣♧♦♢♥♡❤♠♤", "CCDDHHHSS", "\ufe0e\ufe0f\ufeff")
_SEPARATORS = re.compile(r"[\s,;\-\u2010-\u2015]+")
_CARD = re.compile(r"(10|[2-9ATJQK])([CDHS])|JOKER|JK|\U0001f0cf")
_NO_FACE = (0, "*")


class BadCard(Refusal):
    """Text that does not name a card."""


@total_ordering
@dataclass(frozen=True, init=False, eq=False, slots=True)
class Card:
    """`rank` runs from 1 (ace) to 13 (king); `suit` is C, D, H or S. `JOKER` has rank 0, and sorts first.

    There is one object for each card, so hashing and comparing, which the tracker does millions of
    times, go by identity.
    """

    rank: int
    suit: str

    def __new__(cls, rank: int, suit: str) -> "Card":
        if (card := _MADE.get((rank, suit))) is None:
            if (rank not in range(ACE, KING + 1) or suit not in SUIT_WORDS) and (rank, suit) != _NO_FACE:
                raise BadCard(f"there is no card of rank {rank!r} and suit {suit!r}")
            card = _MADE[rank, suit] = object.__new__(cls)
            object.__setattr__(card, "rank", rank)
            object.__setattr__(card, "suit", suit)
        return card

    def __reduce__(self) -> tuple[type["Card"], tuple[int, str]]:
        return Card, (self.rank, self.suit)

    def __lt__(self, other: "Card") -> bool:
        return self.rank < other.rank or (self.rank == other.rank and self.suit < other.suit)

    def __str__(self) -> str:
        return RANK_NAMES[self.rank - 1] + self.suit if self.rank else "JK"

    __repr__ = __str__

    @property
    def spoken(self) -> str:
        """For example "queen of hearts"."""
        return f"{_RANK_WORDS.get(self.rank, self.rank)} of {SUIT_WORDS[self.suit]}" if self.rank else "joker"


_MADE: dict[tuple[int, str], Card] = {}

DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in SUIT_WORDS)
JOKER = Card(*_NO_FACE)


def parse_cards(text: str) -> tuple[Card, ...]:
    """Cards in any case, with T for ten or suit symbols, parted by spaces, commas or hyphens."""
    cards = []
    for word in _SEPARATORS.split(text):
        plain = unicodedata.normalize("NFKC", word).upper().translate(_SYMBOLS)
        if _CARD.sub("", plain):
            shown = word if len(word) <= 20 else word[:20] + "..."
            raise BadCard(f"{shown!r} is not a card: write a rank and a suit, like AS, 10H or KD")
        for rank, suit in _CARD.findall(plain):
            cards.append(Card(RANK_NAMES.index("10" if rank == "T" else rank) + 1, suit) if rank else JOKER)
    return tuple(cards)


def parse_card(text: str) -> Card:
    """Exactly one card."""
    cards = parse_cards(text)
    if len(cards) != 1:
        raise BadCard(f"expected one card, like AS, 10H or KD, but got {len(cards)}")
    return cards[0]


def written(cards: Iterable[Card]) -> str:
    """For example "7H 8H 9H"."""
    return " ".join(map(str, cards))


def without(cards: Iterable[Card], others: Iterable[Card]) -> tuple[Card, ...]:
    """`cards` in their order, less one copy for each of `others`."""
    left, kept = Counter(others), []
    for card in cards:
        left[card] -= 1
        if left[card] < 0:
            kept.append(card)
    return tuple(kept)

"""The 52 cards and the joker, and their written form: AS, 10H, KD, JK."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import total_ordering
from typing import Annotated

from scorekeeper.rules.refusal import Refusal, quoted

ACE, KING = 1, 13
RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

_RANK_WORDS = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_SYMBOLS = str.maketrans("♣♧♦♢♥♡❤♠♤", "CCDDHHHSS", "\ufe0e\ufe0f\ufeff")
_IN_WORDS = dict(
    zip(
        [
            "ACE",
            "TWO",
            "THREE",
            "FOUR",
            "FIVE",
            "SIX",
            "SEVEN",
            "EIGHT",
            "NINE",
            "TEN",
            "JACK",
            "QUEEN",
            "KING",
        ],
        RANK_NAMES,
        strict=True,
    )
)
_RANK = "10|[2-9ATJQK]"
_SPELLED_OUT = re.compile(rf"\b({'|'.join(_IN_WORDS)}|{_RANK}) (?:OF )?(CLUB|DIAMOND|HEART|SPADE)S?\b")
_LINK = re.compile(r" ?(?:([\-\u2010-\u2015\u2212]+)|\.\.+) ?")
_SEPARATORS = re.compile(r"[ ,;+]+")
_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK})(?P<suit>[CDHS])|JOKER|JK|\U0001f0cf")
_SUIT_FIRST = re.compile(rf"(?P<suit>[CDHS])(?P<rank>{_RANK})|JOKER|JK|\U0001f0cf")
_NO_FACE = (0, "*")


class BadCard(Refusal):
    """Text that does not name a card."""


class _BadWord(Exception):
    """A word, in capitals, and what is wrong with it."""


@total_ordering
@dataclass(frozen=True, init=False, eq=False, slots=True)
class Card:
    """`rank` runs from 1 (ace) to 13 (king); `suit` is C, D, H or S. `JOKER` has rank 0, and sorts first.

    A card that is given by its rank alone, where suits change no score, has an empty `suit`.

    There is one object for each card, so hashing and comparing, which the tracker does millions of
    times, go by identity.
    """

    rank: int
    suit: str

    def __new__(cls, rank: int, suit: str) -> "Card":
        if (card := _MADE.get((rank, suit))) is None:
            if (rank not in range(ACE, KING + 1) or suit not in (*SUIT_WORDS, "")) and (
                rank,
                suit,
            ) != _NO_FACE:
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
        rank = str(_RANK_WORDS.get(self.rank, self.rank or "joker"))
        return f"{rank} of {SUIT_WORDS[self.suit]}" if self.suit in SUIT_WORDS else rank


_MADE: dict[tuple[int, str], Card] = {}

DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in SUIT_WORDS)
JOKER = Card(*_NO_FACE)

CardOrRank = Annotated[Card, "or a rank alone"]
"""Marks the fields that may be stored or sent with no suit."""

_BY_NAME = {str(card): card for card in (*DECK, JOKER)}


def rank_alone(card: Card) -> Card:
    return Card(card.rank, "") if card.rank else card


def parse_cards(text: str, ranks_alone: bool = False) -> tuple[Card, ...]:
    """Cards as people write them: 7H, h7, \u26657 or 7 of hearts, in any case, and 9C..JC for a run.

    With `ranks_alone`, K is a king of no suit. Raises `BadCard`, also at what could mean two things.
    """
    plain = " ".join(unicodedata.normalize("NFKC", text).upper().translate(_SYMBOLS).split())
    plain = _SPELLED_OUT.sub(lambda found: _IN_WORDS.get(found[1], found[1]) + found[2][0], plain)
    plain = _LINK.sub(lambda found: "-" if found[1] else "..", plain)
    try:
        return tuple(card for word in _SEPARATORS.split(plain) for card in _linked(word, ranks_alone))
    except _BadWord as error:
        word, reason = error.args
        as_typed = re.search(re.escape(word), text, re.IGNORECASE)
        raise BadCard(f"{quoted(as_typed[0] if as_typed else word)} {reason}") from None


def parse_card(text: str, ranks_alone: bool = False) -> Card:
    """Exactly one card."""
    if card := _BY_NAME.get(text):
        return card
    cards = parse_cards(text, ranks_alone)
    if len(cards) != 1:
        raise BadCard(f"expected one card, like AS, 10H or KD, but got {len(cards)}")
    return cards[0]


def _linked(word: str, ranks_alone: bool) -> list[Card]:
    """The cards of a word that may hold hyphens, or two dots."""
    if ".." in word:
        return _run(word, [_cards_of(end, ranks_alone) for end in word.split("..")])
    parts = [_cards_of(part, ranks_alone) for part in word.split("-") if part]
    cards = [card for part in parts for card in part]
    if len(parts) == len(cards) == 2 and JOKER not in cards and cards[0].suit == cards[1].suit:
        first, last = cards
        if abs(first.rank - last.rank) > 1 and (first.rank, last.rank) != (KING, ACE):
            run = f"{first}..{last}" if first < last or last.rank == ACE else f"{last}..{first}"
            advice = f"write {first} {last} for the two, or {run} for the run"
            raise _BadWord(word, f"could be two cards or a run: {advice}")
    return cards


def _run(word: str, ends: list[list[Card]]) -> list[Card]:
    if list(map(len, ends)) == [1, 1]:
        [first], [last] = ends
        highest = KING + 1 if last.rank == ACE else last.rank
        if first.suit == last.suit and 0 < first.rank < highest and first is not last:
            return [Card(ACE if rank > KING else rank, first.suit) for rank in range(first.rank, highest + 1)]
    raise _BadWord(word, "is not a run: write its lowest card and its highest, like 9C..JC")


def _cards_of(word: str, ranks_alone: bool) -> list[Card]:
    for pattern in (_RANK_FIRST, _SUIT_FIRST):
        if not pattern.sub("", word):
            found = pattern.finditer(word)
            return [_card(each["rank"], each["suit"]) if each["rank"] else JOKER for each in found]
    rank = _IN_WORDS.get(word, word)
    if not re.fullmatch(_RANK, rank):
        raise _BadWord(word, "is not a card: write a rank and a suit, like AS, 10H or KD")
    if not ranks_alone:
        raise _BadWord(word, f"is not a card: its suit matters here, so write it like {rank}H")
    return [_card(rank, "")]


def _card(rank: str, suit: str) -> Card:
    return Card(RANK_NAMES.index("10" if rank == "T" else rank) + 1, suit)


def written(cards: Iterable[Card]) -> str:
    """For example "7H 8H 9H"."""
    return " ".join(map(str, cards))


def lacking(wanted: Iterable[Card], cards: Iterable[Card]) -> list[Card]:
    """Those of `wanted` that are not among `cards`, even by their rank alone."""
    present = set(cards)
    return sorted(card for card in wanted if present.isdisjoint((card, rank_alone(card))))


def without(cards: Iterable[Card], others: Iterable[Card]) -> tuple[Card, ...]:
    """`cards` in their order, less one copy for each of `others`."""
    left, kept = Counter(others), []
    for card in cards:
        left[card] -= 1
        if left[card] < 0:
            kept.append(card)
    return tuple(kept)

"""What a card may really be when it has been read as one that lies elsewhere."""

from scorekeeper.cards import Card
from vision.table import tuning
from vision.table.acts import Guesses

_SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}
_ALIKE_RANKS = ({1, 4, 13}, {2, 3, 7}, {3, 5, 8}, {5, 6}, {6, 8, 9}, {3, 7, 11}, {9, 10, 12}, {8, 12})
"""Ranks whose shapes share most of their strokes."""


def with_lookalikes(guesses: Guesses) -> Guesses:
    """The reader's guesses, and after them the cards that differ from its best in one way only."""
    (card, _), costs_by_card = guesses[0], dict(guesses)
    costs_by_card.setdefault(Card(card.rank, _SAME_COLOUR[card.suit]), tuning.OTHER_SUIT_NATS)
    for rank in sorted({rank for ranks in _ALIKE_RANKS if card.rank in ranks for rank in ranks}):
        costs_by_card.setdefault(Card(rank, card.suit), tuning.OTHER_RANK_NATS)
    return tuple(sorted(costs_by_card.items(), key=lambda guess: guess[1]))

"""What the simulated reader makes of a card whose index it can see."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from models.arrays import Floats
from models.cards.labels import CARD_NAMES
from models.cards.reading import CardReading
from scorekeeper.rules.cards import JOKER, RANK_NAMES, Card
from vision.simulation.script import Kind, Piece, Script
from vision.simulation.troubles import Fate

_SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}

_CONFUSIONS: dict[str, Any] = json.loads(files("models").joinpath("confusions.json").read_bytes())
"""The reader's mistakes, as `python -m models.training.confusions` counted them."""

_FLOOR = 2e-5
"""No card is ever quite ruled out."""


@dataclass(frozen=True, eq=False)
class Verdict:
    odds: Floats
    confidence: float
    is_joker: bool = False

    def reading(
        self, outline: Floats, indices: Floats, exposed: float, above: tuple[int, ...]
    ) -> CardReading:
        return CardReading(
            outline, indices, self.odds, self.confidence, exposed, above, is_joker=self.is_joker
        )


_JOKER = Verdict(np.full(len(CARD_NAMES), 1 / len(CARD_NAMES)), 0.99, is_joker=True)


@cache
def _verdict(best: Card, second: Card, percent: int, is_card: float = 0.999) -> Verdict:
    odds = np.full(len(CARD_NAMES), _FLOOR)
    odds[CARD_NAMES.index(str(best))] += percent / 100
    odds[CARD_NAMES.index(str(second))] += 1 - percent / 100
    odds /= odds.sum()
    odds.flags.writeable = False
    return Verdict(odds, float(odds.max()) * is_card)


class Misreader:
    """Decides at the start which pieces are `doubtful` or `misread`, and for which other card."""

    def __init__(self, script: Script, fate: Fate) -> None:
        self.doubtful: dict[Piece, Card] = {}
        self.misread: dict[Piece, Card] = {}
        self._fate = fate
        self._leanings: dict[Piece, int] = {}
        self.faces: dict[Piece, float] = {}
        """When each face-up piece first lay still."""
        for stay in script.stays:
            if stay.piece.card and not stay.to and stay.piece not in self.faces:
                self._decide(stay.piece, stay.piece.card, stay.start)

    def _decide(self, piece: Piece, card: Card, seconds: float) -> None:
        self.faces[piece] = seconds
        if card is JOKER:
            return
        if self._fate.brings("misread", seconds):
            self.misread[piece] = mistaken_for(card, self._fate)
        elif self._fate.brings("doubtful", seconds):
            self.doubtful[piece], self._leanings[piece] = (
                mistaken_for(card, self._fate),
                self._fate.randint(30, 78),
            )

    def verdict(self, piece: Piece, whole: bool, dim: bool, flickers: bool) -> Verdict | None:
        """One look at a piece. `whole` is false if its suit is covered.

        A joker that was set aside is mostly passed over. One in play is known by its whole index.
        """
        fate = self._fate
        if piece.kind is Kind.JOKER or piece.card is None:
            return _verdict(Card(11, "S"), Card(11, "C"), 60, 0.6) if fate.random() < 0.3 else None
        if piece.card is JOKER:
            return None if flickers or not whole else _JOKER
        card = self.misread.get(piece, piece.card)
        twin = Card(card.rank, _SAME_COLOUR[card.suit])
        if not whole:
            return _verdict(card, twin, fate.randint(35, 65), 0.8) if fate.random() < 0.5 else None
        if flickers:
            return _verdict(mistaken_for(card, self._fate), card, fate.randint(60, 99))
        if piece in self.doubtful:
            return _verdict(card, self.doubtful[piece], self._leanings[piece] + fate.randint(-10, 10))
        return _verdict(card, twin, fate.randint(80, 98) if dim else 100 - (fate.random() < 0.15))


def mistaken_for(card: Card, fate: Fate) -> Card:
    """Another card, as often as the reader takes this one for it."""

    def drawn(counts: dict[str, int]) -> str:
        return fate.choices(list(counts), list(counts.values()))[0]

    wrong = drawn({way: count for way, count in _CONFUSIONS["wrong"].items() if way != "nothing"})
    rank, suit = RANK_NAMES[card.rank - 1], card.suit
    if wrong != "suit":
        rank = drawn(_CONFUSIONS["ranks"][rank])
    if wrong != "rank":
        suit = drawn(_CONFUSIONS["suits"][suit])
    return Card(RANK_NAMES.index(rank) + 1, suit)

"""Doubting a number whose face is a court's, since an ornate letter can pass for a digit."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from models.cards.labels import NUMBERS, RANKS, SUITS
from models.cards.reading import SURE, UNSURE, CardReading, ReadingDoubt

_PICTURED_LOGIT = -1.0
"""Above this a face counts as a picture. About one in seventy faces of plain pips does."""

_HEAD_START_NATS = 3.0
"""Added to the logit, so that from 2.5, which hardly any pips reach, even the plainest number is unsure."""

_MOST_NATS = 6.2
"""The face says no more than this, so a plainly read number with a picture on it keeps its name."""

_LEAST_COURT_ODDS = 2e-4
"""The classifier gave the courts about this much when it was most wrong about a blackletter jack."""

_PLAIN = 0.99
"""A number read with this confidence is a witness to what the deck's numbers look like."""

_PICTURE_DECK_RANKS = 3
"""With pictures on this many different numbers, the deck has them on all. Misread courts give fewer."""

_COURTS = slice(RANKS.index("J"), None)


def heeding_faces(cards: Sequence[CardReading], logits: Sequence[float | None]) -> list[CardReading]:
    """Return the same cards, with no number left sure that has a court's face. Each has its `court_logit`."""
    numbers = {
        card: logit
        for card, logit in zip(cards, logits, strict=True)
        if logit is not None and card.name[:-1] in NUMBERS
    }
    pictured = {card: logit for card, logit in numbers.items() if logit > _PICTURED_LOGIT}
    ranks = {card.name[:-1] for card in pictured if card.confidence > _PLAIN}
    if len(ranks) >= _PICTURE_DECK_RANKS and 2 * len(pictured) >= len(numbers):
        return list(cards)
    return [_towards_the_courts(card, pictured[card]) if card in pictured else card for card in cards]


@lru_cache(maxsize=64)
def _towards_the_courts(card: CardReading, logit: float) -> CardReading:
    """Raise the odds of the courts. The cache keeps a card that was not read again the same object."""
    odds = card.odds.reshape(len(RANKS), len(SUITS)).copy()
    least = _LEAST_COURT_ODDS * odds.sum(0) / len(RANKS[_COURTS])
    odds[_COURTS] = (odds[_COURTS] + least) * math.exp(min(logit + _HEAD_START_NATS, _MOST_NATS))
    odds /= odds.sum()
    if odds[_COURTS].sum() < 1 - SURE:
        return card
    confidence = min(UNSURE, float(card.confidence * odds.max() / card.odds.max()))
    return replace(
        card, odds=odds.ravel(), confidence=confidence, letter="", doubt=card.doubt or ReadingDoubt.FACE
    )

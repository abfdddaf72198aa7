"""A physical card, and the evidence about its name."""

import math

import numpy as np

from models.arrays import Floats
from models.cards.reading import CardReading
from scorekeeper.rules.cards import DECK, JOKER, Card
from vision.tracking.table import tuning
from vision.tracking.table.events import CardId, Guesses, NameSource
from vision.tracking.table.lookalikes import with_lookalikes

_MOST_LOOKS = 12.0
"""Evidence is an average over about this many readings, so a long glare is one mistake, not many."""

NAMES = (*DECK, JOKER)
"""The order of an identity's odds."""


def odds_of(reading: CardReading) -> Floats:
    odds = np.zeros(len(NAMES))
    if reading.is_joker:
        odds[-1] = 1
    else:
        odds[:-1] = reading.odds
    return odds


class Identity:
    """It stays with its card from place to place. Two of them may have one name."""

    def __init__(self, card_id: CardId, odds: Floats) -> None:
        self.id = card_id
        self.odds, self.looks = odds, 0.0
        self.told: Guesses | None = None
        """What the players say this card is; empty if it is no part of play."""
        self.namesake: Card | None = None
        """A name that more cards in view have had than the pack holds, so that one of them is misread."""
        self.read: Guesses = ()

    def weigh(self, odds: Floats, weight: float) -> None:
        self.looks = min(self.looks + weight, _MOST_LOOKS)
        self.odds = self.odds + (odds - self.odds) * min(1.0, weight / self.looks)
        self.best_odds = best = float(self.odds.max())
        likely = np.flatnonzero(self.odds > best * math.exp(-tuning.GUESS_NATS)).tolist()
        ranked = sorted((math.log(best / self.odds[card]), card) for card in likely)
        self.read = tuple((NAMES[card], round(nats * 2) / 2) for nats, card in ranked[:3])
        self.read_as = self.read[0][0]

    def absorb(self, other: "Identity") -> None:
        """Take in what was learned of this card while it was thought to be another."""
        self.told = self.told if other.told is None else other.told
        self.namesake = other.namesake or self.namesake
        self.weigh(other.odds, other.looks * min(1.0, _MOST_LOOKS / (self.looks + other.looks)))

    @property
    def guesses(self) -> Guesses:
        if self.told:
            return self.told
        return with_lookalikes(self.read) if self.namesake == self.read_as else self.read

    @property
    def naming(self) -> NameSource:
        if self.told:
            return NameSource.TOLD
        return NameSource.READ if self.namesake is None or self.guesses == self.read else NameSource.CLASHING

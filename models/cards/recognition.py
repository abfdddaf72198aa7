"""Comparing indices with the examples of a taught deck."""

from functools import cached_property

import numpy as np

from models.arrays import Floats
from models.cards.namer import Naming, features_of
from models.cards.taught import Examples, TaughtDeck
from models.runtime import Net

FIRST_NAMER = "first-namer"
"""It is run only for decks that were stored with its features, and so is never trained again."""


class Recognition:
    """One deck, as `namer` sees it."""

    def __init__(self, deck: TaughtDeck, namer: Net) -> None:
        self.deck = deck
        self._examples = (
            Examples(deck.crop_cards, features_of(namer, deck.crops)) if len(deck.crops) else None
        )
        self._first_examples = Examples(deck.cards, deck.first_features) if len(deck.cards) else None

    def likenesses(self, namings: list[Naming]) -> list[Floats | None]:
        """For each index, `Examples.likeness`. None if nothing has been taught."""
        banks = []
        if self._examples:
            banks.append([self._examples.likeness(naming.features) for naming in namings])
        if self._first_examples and namings:
            features = features_of(self._first_namer, np.array([naming.crop for naming in namings]))
            banks.append([self._first_examples.likeness(row) for row in features])
        return list(np.max(banks, axis=0)) if banks else [None] * len(namings)

    @cached_property
    def _first_namer(self) -> Net:
        return Net(FIRST_NAMER)

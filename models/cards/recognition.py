"""Comparing indices with the examples of a taught deck."""

from functools import cached_property

import numpy as np

from models.arrays import Floats
from models.cards.index_classifier import Classification, features_of
from models.cards.taught import Examples, TaughtDeck
from models.runtime import Net

FIRST_CLASSIFIER = "first-namer"
"""It is run only for decks that were stored with its features, and so is never trained again."""


class Recognition:
    """One deck, as `classifier` sees it."""

    def __init__(self, deck: TaughtDeck, classifier: Net) -> None:
        self.deck = deck
        self._examples = (
            Examples(deck.crop_cards, features_of(classifier, deck.crops)) if len(deck.crops) else None
        )
        self._first_examples = Examples(deck.cards, deck.first_features) if len(deck.cards) else None

    def likenesses(self, classifications: list[Classification]) -> list[Floats | None]:
        """Return `Examples.likeness` for each index, or None if nothing has been taught."""
        banks = []
        if self._examples:
            banks.append(
                [self._examples.likeness(classification.features) for classification in classifications]
            )
        if self._first_examples and classifications:
            features = features_of(
                self._first_classifier, np.array([classification.crop for classification in classifications])
            )
            banks.append([self._first_examples.likeness(row) for row in features])
        return list(np.max(banks, axis=0)) if banks else [None] * len(classifications)

    @cached_property
    def _first_classifier(self) -> Net:
        return Net(FIRST_CLASSIFIER)

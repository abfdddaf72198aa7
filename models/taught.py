"""What has been learned about one deck, and how it bears on a naming."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from models.arrays import Floats
from models.labels import CARD_NAMES, GLYPHS, RANKS, SUITS
from models.reading import CardReading

_MOST_EXAMPLES_A_CARD = 16
_RIVALLED, _UNRIVALLED = (0.5, 25.0), (0.75, 45.0)
"""The cosine from which an example counts for its card, and the nats that each unit beyond it is worth.
If the card that the namer itself prefers has no example to compete with, the second pair holds:
different cards hardly ever reach its cosine."""
_NAMER_WEIGHT = 0.6
"""The namer and the examples judge the same pixels, so they err together. At full weight, their
agreement would make a blurred index sure."""


@dataclass(frozen=True, eq=False)
class TaughtDeck:
    """Examples of a deck's indices: a position in `CARD_NAMES` and a row of features for each.

    Features belong to one set of weights. With others they resemble nothing, and the deck reads as
    if it had not been taught.
    """

    cards: Floats = field(default_factory=lambda: np.zeros(0, np.int64))
    features: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    @property
    def known(self) -> frozenset[str]:
        return frozenset(CARD_NAMES[card] for card in self.cards)

    def with_example(self, name: str, reading: CardReading) -> Self:
        """This deck, also knowing that `reading` shows the card `name`. Old examples make room."""
        if reading.features is None:
            return self
        card, added = CARD_NAMES.index(name), reading.features.astype(np.float32)
        if self.features.shape[1] != added.shape[1]:
            return type(self)(np.full(len(added), card), added)
        cards = np.concatenate([self.cards, np.full(len(added), card)])
        dropped = np.flatnonzero(cards == card)[:-_MOST_EXAMPLES_A_CARD]
        return type(self)(np.delete(cards, dropped), np.delete(np.vstack([self.features, added]), dropped, 0))

    def odds(self, features: Floats, suits: Floats) -> tuple[Floats, float]:
        """The odds of each card for an index, and the nats by which it resembles an example."""
        glyphs = features[-len(GLYPHS) :]
        if self.features.shape[1] != len(features):
            return np.outer(glyphs[: len(RANKS)], suits).ravel(), 0.0
        odds = np.outer(glyphs @ self._ranks_by_glyph, suits).ravel()
        rivalled = odds.argmax() in self.cards
        if rivalled:
            tempered = odds**_NAMER_WEIGHT
            odds = tempered * odds.sum() / max(tempered.sum(), 1e-12)
        alike, slope = _RIVALLED if rivalled else _UNRIVALLED
        nats = np.zeros(len(CARD_NAMES))
        np.maximum.at(nats, self.cards, slope * (self._directions @ _direction(features) - alike))
        weighed = odds * np.exp(nats) + 3e-3 * np.expm1(nats)
        return weighed / (weighed.sum() + max(0.0, 1 - odds.sum())), float(nats.max())

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, cards=self.cards, features=self.features.astype(np.float16))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises `ValueError` if the data is not a taught deck."""
        try:
            with np.load(io.BytesIO(data)) as saved:
                return cls(saved["cards"], saved["features"].astype(np.float32))
        except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError("this taught deck is damaged; forget it and teach it again") from error

    @cached_property
    def _directions(self) -> Floats:
        return _direction(self.features)

    @cached_property
    def _ranks_by_glyph(self) -> Floats:
        """For each glyph, the rank that it stands for in this deck. An untaught letter has none."""
        table = np.eye(len(GLYPHS), len(RANKS))
        votes = self.features[:, -len(GLYPHS) :].T @ np.eye(len(RANKS))[self.cards // len(SUITS)]
        for letter in range(len(RANKS), len(GLYPHS)):
            if votes[letter].sum() > 0.5:
                table[letter] = votes[letter] ** 2 / (votes[letter] ** 2).sum()
        return table


def likeness(first: CardReading, second: CardReading) -> float:
    """The cosine between the most alike indices of two readings."""
    if first.features is None or second.features is None:
        return 0.0
    return float((_direction(first.features) @ _direction(second.features).T).max())


def _direction(features: Floats) -> Floats:
    own = features[..., : -len(GLYPHS)]
    centred = own - own.mean(-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6))

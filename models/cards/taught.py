"""What has been learned about one deck, and how it bears on a classification."""

import io
import zipfile
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, Picture
from models.cards.alphabets import Alphabets, taught_by
from models.cards.labels import CARD_NAMES, GLYPHS
from models.cards.reading import CardReading
from models.cards.rectify import CLASSIFIER_WINDOW

NO_EXAMPLE = -1.0
"""The likeness to a card that has not been taught."""

_FIRST_GLYPHS = GLYPHS[:19]
"""What the first classifier told apart."""

_CROP_SHAPE = CLASSIFIER_WINDOW.height, CLASSIFIER_WINDOW.width, 3
_MOST_EXAMPLES_A_CARD = 16

_RIVALLED = 0.5, 25.0
"""An example counts for its card from this cosine, and each unit beyond it is worth this many nats.
A lower cosine or a steeper slope makes more wrong cards sure."""

_UNRIVALLED = 0.75, 45.0
"""This pair holds instead if the card that the classifier itself prefers has no example to compete with.
Different cards seldom reach its cosine, and then only just."""

_CLASSIFIER_WEIGHT = 0.8
"""The classifier and the examples judge the same pixels, so they err together. At full weight, their
agreement doubles the sure mistakes; at 0.6, teaching makes hardly any more cards sure."""


@dataclass(frozen=True, eq=False)
class TaughtDeck:
    """Examples of a deck's indices. Each is a crop, so any classifier can learn from it.

    Decks were once stored with the first classifier's features in place of crops. Those examples are kept.
    """

    cards: Floats = field(default_factory=lambda: np.zeros(0, np.int64))
    """For each of `features`, a position in `CARD_NAMES`."""
    features: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    """The first classifier's features of an index, then its probability for each glyph that it knew."""
    crop_cards: Floats = field(default_factory=lambda: np.zeros(0, np.int64))
    """For each of `crops`, a position in `CARD_NAMES`."""
    crop_letters: NDArray[np.str_] = field(default_factory=lambda: np.zeros(0, np.str_))
    """For each of `crops`, the letter that was plainly read on it, if any."""
    crops: Picture = field(default_factory=lambda: np.zeros((0, *_CROP_SHAPE), np.uint8))

    @property
    def known(self) -> frozenset[str]:
        return frozenset(CARD_NAMES[card] for card in (*self.cards, *self.crop_cards))

    @property
    def first_features(self) -> Floats:
        return self.features[:, : -len(_FIRST_GLYPHS)]

    @cached_property
    def alphabets(self) -> Alphabets:
        """The alphabets that the examples fit."""
        glyphs = self.features[:, -len(_FIRST_GLYPHS) :]
        letters = [_FIRST_GLYPHS[row.argmax()] if row.max() > 0.9 else "" for row in glyphs]
        pairs = zip([*letters, *self.crop_letters], [*self.cards, *self.crop_cards], strict=True)
        return taught_by((str(letter), CARD_NAMES[card][:-1]) for letter, card in pairs)

    def with_example(self, name: str, reading: CardReading) -> Self:
        """Return this deck with one more example, in which `reading` shows the card `name`."""
        if reading.crops is None:
            return self
        count = len(reading.crops)
        cards, letters = np.full(count, CARD_NAMES.index(name)), np.full(count, reading.letter)
        return self.joined(TaughtDeck(crop_cards=cards, crop_letters=letters, crops=reading.crops))

    def joined(self, newer: "TaughtDeck") -> Self:
        """Return a deck with the examples of both. The oldest crops of a card make room."""
        cards = np.concatenate([self.crop_cards, newer.crop_cards])
        kept = np.triu(cards[:, None] == cards).sum(1) <= _MOST_EXAMPLES_A_CARD
        return replace(
            self,
            cards=np.concatenate([self.cards, newer.cards]),
            features=np.array([*self.features, *newer.features]) if len(newer.cards) else self.features,
            crop_cards=cards[kept],
            crop_letters=np.concatenate([self.crop_letters, newer.crop_letters])[kept],
            crops=np.concatenate([self.crops, newer.crops])[kept],
        )

    def to_bytes(self) -> bytes:
        buffer, parts = io.BytesIO(), {part.name: getattr(self, part.name) for part in fields(self)}
        parts["features"] = self.features.astype(np.float16)
        np.savez_compressed(buffer, **parts)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read a stored deck. Raises `ValueError` if the data is not a taught deck."""
        try:
            with np.load(io.BytesIO(data)) as saved:
                crops = [saved[name] for name in ("crop_cards", "crop_letters", "crops") if "crops" in saved]
                return cls(saved["cards"], saved["features"].astype(np.float32), *crops)
        except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError("this taught deck is damaged; forget it and teach it again") from error


class Examples:
    """Taught indices as one classifier describes them: a position in `CARD_NAMES` and features for each."""

    def __init__(self, cards: Floats, features: Floats) -> None:
        self._cards, self._directions = cards, _direction(features)

    def likeness(self, features: Floats) -> Floats:
        """Return, for each card, the cosine between an index and the example most like it."""
        cosines = np.full(len(CARD_NAMES), NO_EXAMPLE)
        np.maximum.at(cosines, self._cards, self._directions @ _direction(features))
        return cosines


def familiarity(odds: Floats, cosines: Floats) -> Floats:
    """Return the nats that an index's likeness to the examples is worth to each card."""
    alike, slope = _RIVALLED if _is_rivalled(odds, cosines) else _UNRIVALLED
    return np.asarray(slope * (cosines - alike).clip(0))


def weighed(odds: Floats, cosines: Floats | None, voices: float = 1.0) -> Floats:
    """Weigh the odds from `alphabets.meant` against the examples. The odds rest on `voices` indices."""
    if cosines is None:
        return odds
    single = odds ** ((_CLASSIFIER_WEIGHT if _is_rivalled(odds, cosines) else 1) / voices)
    nats = np.append(familiarity(odds, cosines), (0, 0))
    heard = (single / single.sum() * np.exp(nats) + 3e-3 * np.expm1(nats)) ** voices
    return np.asarray(heard / heard.sum())


def _is_rivalled(odds: Floats, cosines: Floats) -> bool:
    return bool(cosines[odds[: len(CARD_NAMES)].argmax()] > NO_EXAMPLE + 1e-6 and odds[-1] < 0.5)


def likeness(first: CardReading, second: CardReading) -> float:
    """Return the cosine between the most alike indices of two readings."""
    if first.features is None or second.features is None:
        return 0.0
    return float((_direction(first.features) @ _direction(second.features).T).max())


def _direction(features: Floats) -> Floats:
    centred = features - features.mean(-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6))

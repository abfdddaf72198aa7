"""Teaching the reader a deck from views of it spread face up."""

from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from models.arrays import Picture
from models.labels import CARD_NAMES
from models.reader import Reader
from models.reading import CardReading
from models.taught import TaughtDeck, likeness

_PICTURE_SIZE = 150, 210
_MOST_GUESSES = 4
_SAME_CARD = 0.9
_SCRAP_SHARE = 0.25
"""A doubtful reading with less than this share of a card's area is a scrap of some card's artwork."""


@dataclass(frozen=True)
class Unknown:
    """A card that the reader could not name: its picture, and the likeliest names not yet taken."""

    id: int
    jpeg: bytes
    guesses: tuple[str, ...]


@dataclass
class _SeenCard:
    reading: CardReading
    jpeg: bytes
    name: str | None
    answered: bool = False
    doubted: bool = False

    @property
    def urgency(self) -> tuple[bool, int]:
        return self.doubted, len(self.reading.indices)


class Teaching:
    """Collects views and answers. It goes on from whatever deck the reader has been taught."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._start = reader, reader.deck or TaughtDeck()
        self._seen_cards: list[_SeenCard] = []

    @property
    def read(self) -> frozenset[str]:
        """The cards that have been read or named so far."""
        return frozenset(seen.name for seen in self._seen_cards if seen.name)

    def add_view(self, picture: Picture) -> list[CardReading]:
        """Read one more view. The ids of unknown cards count through all the readings returned."""
        readings = self._reader.read(picture)
        if areas := [reading.area for reading in readings if reading.sure or len(reading.indices) > 1]:
            readings = [r for r in readings if r.sure or r.area > _SCRAP_SHARE * median(areas)]
        first = len(self._seen_cards)
        for reading in readings:
            new = _SeenCard(reading, _upright_jpeg(picture, reading), reading.name if reading.sure else None)
            # A deck has one of each. Where two cards claim a name, either may be the impostor,
            # unless they are one card seen in two views.
            for number, old in enumerate(self._seen_cards):
                rivals = (
                    old.reading.name == reading.name and min(old.reading.confidence, reading.confidence) > 0.4
                )
                if rivals and (number >= first or likeness(old.reading, reading) < _SAME_CARD):
                    new.name, old.name = None, old.name if old.answered else None
            self._seen_cards.append(new)
        return readings

    def questions(self) -> list[Unknown]:
        """The cards to ask about, those most surely cards first. None once all 52 are known."""
        missing = np.array([name not in self.read for name in CARD_NAMES])
        unknowns = []
        for number, seen in enumerate(self._seen_cards):
            if missing.any() and not (seen.name or seen.answered):
                likeliest = [card for card in np.argsort(-seen.reading.odds) if missing[card]]
                guesses = tuple(CARD_NAMES[card] for card in likeliest[:_MOST_GUESSES])
                unknowns.append(Unknown(number, seen.jpeg, guesses))
        return sorted(unknowns, key=lambda unknown: self._seen_cards[unknown.id].urgency, reverse=True)

    def doubt(self, name: str) -> None:
        """Ask again, before all else, about whatever was read or named as this card."""
        for seen in self._seen_cards:
            if seen.name == name:
                seen.name, seen.answered, seen.doubted = None, False, True

    def answer(self, id: int, name: str | None) -> None:
        """Name an unknown card, or say with None that it is none. Raises `ValueError` for bad values."""
        if id not in range(len(self._seen_cards)):
            raise ValueError("that card is not among those asked about")
        if name is not None and name not in CARD_NAMES:
            raise ValueError(f"{name!r} is not a card")
        self._seen_cards[id].name, self._seen_cards[id].answered = name, True

    def deck(self) -> TaughtDeck:
        deck = self._start
        for seen in self._seen_cards:
            if seen.name:
                deck = deck.with_example(seen.name, seen.reading)
        return deck


def _upright_jpeg(picture: Picture, reading: CardReading) -> bytes:
    width, height = _PICTURE_SIZE
    outline = reading.centre + 1.1 * (reading.outline - reading.centre)
    across, down = outline[1] - outline[0], outline[3] - outline[0]
    if across[0] * down[1] < across[1] * down[0]:
        outline = outline[[1, 0, 3, 2]]
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(outline.astype(np.float32), frame)
    return cv2.imencode(".jpg", cv2.warpPerspective(picture, matrix, _PICTURE_SIZE))[1].tobytes()

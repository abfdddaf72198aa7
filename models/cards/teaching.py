"""Teaching the reader a deck from views of it spread face up."""

import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

import cv2
import numpy as np

from models.arrays import Picture
from models.cards.labels import CARD_NAMES
from models.cards.reader import Reader
from models.cards.reading import CardReading
from models.cards.taught import TaughtDeck, likeness

_PICTURE_SIZE = 150, 210
_MARK_RADIUS_PIXELS = 24
_MARK_COLOUR = 255, 0, 255
_MOST_SEEN = 520
"""Ten decks' worth. Each new card is compared with every old one, and all are stored."""
_STORED = ("outline", "indices", "odds", "confidence", "exposed", "features", "crops", "letter")
"""The parts of a reading that a lesson needs."""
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

    def __init__(self, reader: Reader, stored: bytes | None = None) -> None:
        """Go on from `stored`, which `to_bytes` gave. If it is damaged, the lesson starts afresh."""
        self._reader, self._start = reader, reader.deck or TaughtDeck()
        self._seen_cards: list[_SeenCard] = []
        with suppress(EOFError, KeyError, ValueError, zipfile.BadZipFile):
            self._seen_cards = _unpacked(stored) if stored else []

    @property
    def read(self) -> frozenset[str]:
        """The cards that have been read or named so far."""
        return frozenset(seen.name for seen in self._seen_cards if seen.name)

    def add_view(self, picture: Picture) -> list[CardReading]:
        """Read one more view. The ids of unknown cards count through all the readings returned."""
        if len(self._seen_cards) >= _MOST_SEEN:
            raise ValueError(
                f"a lesson holds at most {_MOST_SEEN} cards: save it, and add another to that deck"
            )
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
        """Return the cards to ask about, those most surely cards first.

        There are none once all 52 are known.
        """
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

    def to_bytes(self) -> bytes:
        parts: dict[str, Any] = {"names": [seen.name or "" for seen in self._seen_cards]}
        parts["marks"] = [(seen.answered, seen.doubted) for seen in self._seen_cards]
        for number, seen in enumerate(self._seen_cards):
            given = {name: getattr(seen.reading, name) for name in _STORED}
            parts |= {f"{name}{number}": value for name, value in given.items() if value is not None}
            parts[f"jpeg{number}"] = np.frombuffer(seen.jpeg, np.uint8)
        buffer = io.BytesIO()
        np.savez(buffer, **parts)
        return buffer.getvalue()


def _unpacked(stored: bytes) -> list[_SeenCard]:
    with np.load(io.BytesIO(stored)) as saved:
        parts = {name: part if part.ndim else part.item() for name, part in saved.items()}
    return [
        _SeenCard(
            CardReading(**{each: parts[f"{each}{n}"] for each in _STORED if f"{each}{n}" in parts}),
            parts[f"jpeg{n}"].tobytes(),
            name or None,
            *marks,
        )
        for n, (name, marks) in enumerate(zip(parts["names"].tolist(), parts["marks"].tolist(), strict=True))
    ]


def _upright_jpeg(picture: Picture, reading: CardReading) -> bytes:
    """Return a picture of the card with its index ringed, since in a fan its neighbours' show too."""
    width, height = _PICTURE_SIZE
    outline = reading.centre + 1.1 * (reading.outline - reading.centre)
    across, down = outline[1] - outline[0], outline[3] - outline[0]
    if across[0] * down[1] < across[1] * down[0]:
        outline = outline[[1, 0, 3, 2]]
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(outline.astype(np.float32), frame)
    upright = cv2.warpPerspective(picture, matrix, _PICTURE_SIZE)
    [[index]] = cv2.perspectiveTransform(reading.indices[None, :1].astype(np.float32), matrix)
    cv2.circle(upright, index.round().astype(int).tolist(), _MARK_RADIUS_PIXELS, _MARK_COLOUR, 3, cv2.LINE_AA)
    return cv2.imencode(".jpg", upright)[1].tobytes()

"""The reader, the tracker and the cameras, behind one object that tests can stand in for."""

import threading
from copy import copy

from models.cards.alphabets import DeckLetters
from models.cards.reader import Reader
from models.cards.taught import TaughtDeck
from models.runtime import WeightsError
from scorekeeper.rules.refusal import Refusal
from vision.perception.observer import Observer
from vision.sources import CameraPreview, Source, list_cameras, open_source
from vision.tracking.tracker import Tracker


class VisionParts:
    """The nets load when first needed, so scoring by taps never waits for them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reader: Reader | None = None
        self._deck = TaughtDeck()
        self.letters = DeckLetters()

    def reader(self) -> Reader:
        with self._lock:
            try:
                self._reader = self._reader or Reader(self._deck)
            except WeightsError as error:
                raise Refusal(str(error)) from error
            self._reader.letters = self.letters
            return self._reader

    def untaught_reader(self) -> Reader:
        """The same nets, with nothing that any deck has been taught."""
        reader = copy(self.reader())
        reader.deck = TaughtDeck()
        return reader

    def use(self, deck: TaughtDeck) -> None:
        with self._lock:
            self._deck = deck
            if self._reader:
                self._reader.deck = deck

    def observer(self) -> Observer:
        return Observer(self.reader())

    def tracker(self) -> Tracker:
        return Tracker()

    def open(self, spec: str) -> Source:
        return open_source(spec)

    def cameras(self, watched: Source | None = None, *, pictures: bool = True) -> list[CameraPreview]:
        return list_cameras(watched, pictures=pictures)

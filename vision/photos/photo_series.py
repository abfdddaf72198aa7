"""Reading several photos that may show one deck."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from models.cards.alphabets import ANY, Alphabets, agreed, shown_by
from models.cards.reader import Reader
from models.cards.reading import ReadingDoubt
from models.photo import PhotoError, load_photo
from scorekeeper.rules.house_rules import HouseRules
from vision.photos.photo_reading import PhotoReading, read_photo

_MOST_AT_ONCE = 3
"""Each photo is read on a core of its own, and a large one takes several hundred megabytes."""


class PhotoSeries:
    """Where a photo's own letters leave a rank open, those of the others settle it, whatever their order."""

    def __init__(self, paths: Sequence[str], reader: Reader, rules: HouseRules) -> None:
        self._paths, self._reader, self._rules = paths, reader, rules
        self._shown: dict[str, Alphabets] = {}

    def readings(self) -> Iterator[PhotoReading | PhotoError]:
        """Yield each photo's reading in order, or why it has none."""
        at_once = min(os.cpu_count() or 1, _MOST_AT_ONCE)
        coming = deque[Future[PhotoReading | PhotoError]]()
        with ThreadPoolExecutor(at_once, "reader") as readers:
            for path in self._paths:
                coming.append(readers.submit(self._read_or_error, path))
                if len(coming) == at_once:
                    yield coming.popleft().result()
            while coming:
                yield coming.popleft().result()

    def read(self, path: str) -> PhotoReading:
        """Raises `PhotoError`."""
        reading = self._read(path, ANY)
        own = self._shown[path] = shown_by(reading.readings)
        if not any(card.doubt is ReadingDoubt.LETTER for card in reading.readings):
            return reading
        together = agreed(own, map(self._shown_in, self._paths))
        return reading if together == own else self._read(path, together)

    def _read_or_error(self, path: str) -> PhotoReading | PhotoError:
        try:
            return self.read(path)
        except PhotoError as error:
            return error

    def _read(self, path: str, alphabets: Alphabets) -> PhotoReading:
        return read_photo(load_photo(path), self._reader.with_alphabets(alphabets), self._rules)

    def _shown_in(self, path: str) -> Alphabets:
        if path not in self._shown:
            try:
                self._shown[path] = shown_by(self._read(path, ANY).readings)
            except PhotoError:
                self._shown[path] = ANY
        return self._shown[path]

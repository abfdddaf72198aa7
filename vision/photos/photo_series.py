"""Reading several photos that may show one deck."""

from collections.abc import Sequence

from models.cards.alphabets import ANY, Alphabets, agreed, shown_by
from models.cards.reader import Reader
from models.cards.reading import ReadingDoubt
from models.photo import PhotoError, load_photo
from scorekeeper.rules.house_rules import HouseRules
from vision.photos.photo_reading import PhotoReading, read_photo


class PhotoSeries:
    """Where a photo's own letters leave a rank open, those of the others settle it, whatever their order."""

    def __init__(self, paths: Sequence[str], reader: Reader, rules: HouseRules) -> None:
        self._paths, self._reader, self._rules = paths, reader, rules
        self._shown: dict[str, Alphabets] = {}

    def read(self, path: str) -> PhotoReading:
        """Raises `PhotoError`."""
        reading = self._read(path, ANY)
        own = self._shown[path] = shown_by(reading.readings)
        if not any(card.doubt is ReadingDoubt.LETTER for card in reading.readings):
            return reading
        together = agreed(own, map(self._shown_in, self._paths))
        return reading if together == own else self._read(path, together)

    def _read(self, path: str, alphabets: Alphabets) -> PhotoReading:
        self._reader.letters.possible = alphabets
        return read_photo(load_photo(path), self._reader, self._rules)

    def _shown_in(self, path: str) -> Alphabets:
        if path not in self._shown:
            try:
                self._shown[path] = shown_by(self._read(path, ANY).readings)
            except PhotoError:
                self._shown[path] = ANY
        return self._shown[path]

"""The cards in a photo that `score` is given."""

from functools import cache

from models.cards.reader import Reader
from models.photo import PhotoError, load_photo
from models.runtime import WeightsError
from rummycam.errors import UserError
from scorekeeper.rules.cards import Card
from scorekeeper.rules.house_rules import HouseRules
from vision.photos.photo_reading import read_photo

_reader = cache(Reader)


def piles_in(path: str, rules: HouseRules) -> tuple[list[tuple[Card, ...]], tuple[str, ...]]:
    """The cards that lie together, and why they need a look. Raises `UserError`."""
    try:
        reading = read_photo(load_photo(path), _reader(), rules)
    except (PhotoError, WeightsError) as error:
        raise UserError(str(error)) from error
    if not reading.readings:
        raise UserError(f"{path}: no cards could be read: spread them face up, with their corners showing")
    return list(reading.photo.piles), reading.warnings

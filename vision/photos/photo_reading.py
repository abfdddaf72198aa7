"""From a photo to its cards, groups and doubts: for the count, the checker and the command line alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from models.arrays import Picture
from models.cards.labels import CARD_NAMES, SUITS
from models.cards.reader import Reader
from models.cards.reading import LIKELY, SURE, CardReading, ReadingDoubt
from scorekeeper.rules.cards import Card, parse_card
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.photos import Photo, PhotoCard
from vision.photos.groups import Group, groups_in, piles_of
from vision.photos.rows import rows_of
from vision.photos.tally import tallied
from vision.setup.mirror import flipped, is_plainly_unmirrored, reads_better

MIRRORED = "the photo is mirrored, and was turned back"
DISTANT = "the cards are small in this photo, so some may be missed or misread: move closer"

_LEAST_CARD_PIXELS = 100
"""On a shorter card a standard index is under 20 pixels, where misreadings begin."""

_NAMES_KEPT = 4
"""The page offers three of a card's names, and one may be taken by another card."""


@dataclass(frozen=True, eq=False)
class PhotoReading:
    """`readings` go with `photo.cards`, and have their places in `picture`, which is never mirrored."""

    picture: Picture
    readings: tuple[CardReading, ...]
    photo: Photo
    groups: tuple[Group, ...]

    @property
    def counted(self) -> tuple[Card, ...]:
        """A doubtful card by its best name. No joker or copy beyond those of the rules is among them."""
        return tuple(shown.card for shown in self.photo.cards if shown.card and shown.counted)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why `counted` needs a look."""
        return (*self.photo.warnings, *([DISTANT] if self.photo.distant else []))


def read_photo(picture: Picture, reader: Reader, rules: HouseRules = USUAL) -> PhotoReading:
    found, mirrored = _cards_in(picture, reader, rules), False
    if not is_plainly_unmirrored(found):
        turned = flipped(picture)
        if reads_better(in_mirror := _cards_in(turned, reader, rules), found):
            picture, found, mirrored = turned, in_mirror, True
    piles = [row for pile in piles_of(found, rules) for row in rows_of(pile, rules)]
    placed = [(number, reading) for number, pile in enumerate(piles) for reading in pile]
    cards = tuple(_shown(each, pile) for pile, each in placed)
    photo = tallied(Photo(cards, mirrored=mirrored, distant=_is_distant(found)), rules)
    return PhotoReading(picture, tuple(each for _, each in placed), photo, groups_in(photo, rules))


def advice_on(photo: Photo) -> list[str]:
    return [words for words, applies in ((MIRRORED, photo.mirrored), (DISTANT, photo.distant)) if applies]


def _cards_in(picture: Picture, reader: Reader, rules: HouseRules) -> list[CardReading]:
    """Indices that agree on an outline are a card, even one whose letter is unknown."""
    readings = reader.read_all(picture, rules.decks)
    witnessed = [each for each in readings if len(each.indices) > 1 and each.real > 0.5]
    return [each for each in readings if each.confidence > LIKELY or each.unknown or each in witnessed]


def _is_distant(cards: Sequence[CardReading]) -> bool:
    if any(card.doubt is ReadingDoubt.TOO_SMALL for card in cards):
        return True
    return bool(cards) and median(card.sides[1] for card in cards) < _LEAST_CARD_PIXELS


def _shown(reading: CardReading, pile: int) -> PhotoCard:
    card = parse_card(reading.name) if reading.confidence > LIKELY else None
    suit_is_sure = reading.real * reading.odds.reshape(-1, len(SUITS)).sum(0).max() >= SURE
    letter = reading.letter if reading.doubt is ReadingDoubt.LETTER and suit_is_sure else ""
    likeliest = () if reading.is_joker else (-reading.odds).argsort(kind="stable")[:_NAMES_KEPT]
    likely = tuple(parse_card(CARD_NAMES[number]) for number in likeliest)
    return PhotoCard(card, reading.sure, card, pile, letter=letter, likely=likely)

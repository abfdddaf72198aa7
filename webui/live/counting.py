"""What a page can ask of the count at the end of a hand. `scorekeeper.match.recounts` makes the changes."""

from dataclasses import dataclass
from typing import assert_never

from scorekeeper.match import recounts
from scorekeeper.match.hand import Hand
from scorekeeper.rules.cards import CardOrRank
from scorekeeper.rules.count import Mark
from scorekeeper.rules.photographed import photo_card
from scorekeeper.rules.photos import PhotoCard
from scorekeeper.rules.refusal import Refusal
from vision.photos.tally import meaning_told, with_letter


@dataclass(frozen=True)
class AddCards:
    """Cards to add to the count, and whose they are."""

    cards: tuple[CardOrRank, ...]
    seat: int | None = None
    tabled: bool = False


@dataclass(frozen=True)
class KeyIn:
    """What one player added up in hand. None clears their count."""

    seat: int
    points: int | None


@dataclass(frozen=True)
class TypeIn:
    """One player's whole count as text: a number, a sum or cards."""

    seat: int
    text: str


@dataclass(frozen=True)
class MarkSeat:
    """A word such as "drop" as one player's count. None takes it off."""

    seat: int
    mark: Mark | None


@dataclass(frozen=True)
class CardShown:
    """A card of the count, as the screen had it."""

    place: int
    card: CardOrRank | None
    seat: int | None = None


@dataclass(frozen=True)
class NameCard:
    """The card is `really` this one, or is no card (None). That answers its doubt."""

    shown: CardShown
    really: CardOrRank | None


@dataclass(frozen=True)
class GiveCards:
    """`tabled` moves them between that player's table and hand too."""

    shown: tuple[CardShown, ...]
    seat: int
    tabled: bool | None = None


@dataclass(frozen=True)
class CallAce:
    shown: CardShown
    low: bool


@dataclass(frozen=True)
class DropPhoto:
    photo: int


@dataclass(frozen=True)
class ClearCount:
    pass


Recount = AddCards | KeyIn | TypeIn | MarkSeat | NameCard | GiveCards | CallAce | DropPhoto | ClearCount


def recounted(hand: Hand, asked: Recount) -> Hand:
    match asked:
        case AddCards(cards, seat, tabled):
            return recounts.with_cards(hand, cards, seat, tabled)
        case KeyIn(seat, points):
            return recounts.with_number(hand, seat, points)
        case TypeIn(seat, text):
            return recounts.with_typed(hand, seat, text)
        case MarkSeat(seat, mark):
            return recounts.with_mark(hand, seat, mark)
        case NameCard(shown, really):
            hand = recounts.with_card_named(hand, _place_of(shown, hand), really)
            told = meaning_told(named) if (named := photographed_card(hand, asked)) else None
            return with_letter_told(hand, *told) if told else hand
        case GiveCards(cards, seat, tabled):
            return recounts.with_cards_given(hand, [_place_of(shown, hand) for shown in cards], seat, tabled)
        case CallAce(shown, low):
            return recounts.with_ace_called(hand, _place_of(shown, hand), low)
        case DropPhoto(number):
            return recounts.without_photo(hand, number)
        case ClearCount():
            return recounts.cleared(hand)
        case _:
            assert_never(asked)


def with_letter_told(hand: Hand, letter: str, rank: str) -> Hand:
    """Rename the count's photographed cards, now that the players have said what a letter means."""
    items = with_letter(hand.count.items, letter, rank)
    return recounts.with_items(hand, items) if hand.outcome and items != hand.count.items else hand


def photographed_card(hand: Hand | None, named: NameCard) -> PhotoCard | None:
    """The card that has just been named, if it is in a photo."""
    items = hand.count.items[named.shown.place :][:1] if hand and named.really else ()
    return next((photo_card(each) for each in items if each.seen), None)


def _place_of(shown: CardShown, hand: Hand) -> int:
    now = [CardShown(place, each.card, each.seat) for place, each in enumerate(hand.count.items)]
    if shown not in now:
        raise Refusal("that card has changed since you opened it: close it and look again")
    return shown.place

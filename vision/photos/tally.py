"""A photo's own tally, and naming the cards whose letter means different ranks in different decks."""

from collections.abc import Iterable
from dataclasses import replace

from models.cards.alphabets import ANY, ranks_of
from scorekeeper.rules import tally
from scorekeeper.rules.cards import JOKER, RANK_NAMES, Card, parse_card
from scorekeeper.rules.count import CountedCard
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.photographed import cards_in_photo, photo_card
from scorekeeper.rules.photos import Photo, PhotoCard, PhotoDoubt


def tallied(photo: Photo, rules: HouseRules) -> Photo:
    """With `counted` and `doubt` worked out, as if the photo were a whole count."""
    return replace(photo, cards=tuple(map(photo_card, tally.tallied(cards_in_photo(photo), rules))))


def meanings_of(shown: PhotoCard) -> tuple[Card, ...]:
    """The cards that it may be, if it waits for the meaning of its letter."""
    if not shown.card or shown.doubt is not PhotoDoubt.LETTER:
        return ()
    ranks = ranks_of(shown.letter, ANY)
    return tuple(parse_card(rank + shown.card.suit) for rank in RANK_NAMES if rank in ranks)


def meaning_told(shown: PhotoCard) -> tuple[str, str] | None:
    """Its letter and the rank that this stands for, if the players' word on a card says so."""
    rank = RANK_NAMES[shown.card.rank - 1] if shown.card and shown.card is not JOKER else ""
    is_told = PhotoDoubt.LETTER in shown.settled and rank in ranks_of(shown.letter, ANY)
    return (shown.letter, rank) if is_told else None


def with_letter(cards: Iterable[CountedCard], letter: str, rank: str) -> tuple[CountedCard, ...]:
    """With every card that waits for the meaning of this letter named."""
    return tuple(
        replace(each, card=parse_card(rank + each.card.suit), checked=True)
        if each.card and each.seen and each.seen.letter == letter and not each.checked
        else each
        for each in cards
    )

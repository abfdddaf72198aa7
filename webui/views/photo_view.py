"""The cards of a count or of a checked photo as the page draws them: each with its photo and its doubt."""

from collections.abc import Callable, Sequence
from typing import Any

from scorekeeper.rules.cards import Card
from scorekeeper.rules.count import CountedCard
from scorekeeper.rules.photographed import doubt_words, photo_card, photo_of
from scorekeeper.storage.codec import encode
from vision.photos.photo_reading import advice_on
from vision.photos.tally import meanings_of

MOST_NAMES_OFFERED = 3
"""So many cards fit beside the crop on a small phone."""


def card_views(cards: Sequence[CountedCard]) -> list[dict[str, Any]]:
    warnings = doubt_words(cards)
    return [
        {
            "place": place,
            "card": each.card and str(each.card),
            "seat": each.seat,
            "origin": each.origin,
            "tabled": each.tabled,
            "counted": each.counted_as is not None,
            "set_aside": each.set_aside,
            "doubt": each.doubt,
            "warning": warnings.get(place),
            "likely": encode(_likely(each, cards)),
            "photo": each.seen and each.seen.shot.number,
            "outline": each.seen and each.seen.outline,
        }
        for place, each in enumerate(cards)
    ]


def photo_views(
    cards: Sequence[CountedCard], address_of: Callable[[str], str | None]
) -> list[dict[str, Any]]:
    """`address_of` says where a picture can be fetched, if it can."""
    shots = {each.seen.shot: each for each in cards if each.seen and not each.set_aside}
    return [
        {
            "number": shot.number,
            "source": address_of(shot.picture),
            "size": shot.size,
            "advice": advice_on(photo_of([each])),
        }
        for shot, each in shots.items()
    ]


def _likely(each: CountedCard, cards: Sequence[CountedCard]) -> list[Card]:
    """The names to offer first. One that the pack has no copy left of is not among them, and others that
    are in the count already come last."""
    if each.seen is None:
        return []
    if meanings := meanings_of(photo_card(each)):
        return list(meanings)
    taken = {other.counted_as for other in cards if other is not each} - {each.card}
    names = dict.fromkeys(name for name in (each.card, each.seen.read, *each.seen.likely) if name)
    free = (name for name in names if not (each.left_out and name is each.card))
    return sorted(free, key=lambda name: name in taken)[:MOST_NAMES_OFFERED]

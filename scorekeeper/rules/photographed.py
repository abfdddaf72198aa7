"""A photo's cards as cards of a count, and back. A count stores no photo apart from its cards."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scorekeeper.rules.count import Counted, CountedCard, Origin, SeenInPhoto, Shot
from scorekeeper.rules.photos import Photo, PhotoCard, PhotoDoubt

_NOT_PHOTOGRAPHED = Shot(-1)


def cards_in_photo(photo: Photo, number: int = 0) -> tuple[CountedCard, ...]:
    shot = Shot(number, photo.picture, photo.size, photo.mirrored, photo.distant)
    return tuple(
        CountedCard(
            shown.card,
            photo.seat if shown.seat is None else shown.seat,
            Origin.PHOTO,
            SeenInPhoto(shot, shown.read, shown.sure, shown.outline, shown.likely, shown.letter),
            photo.tabled,
            shown.pile,
            checked=bool(shown.settled),
            left_out=shown.card is not None and not shown.counted,
            doubt=shown.doubt,
        )
        for shown in photo.cards
    )


def photo_of(cards: Sequence[CountedCard]) -> Photo:
    """The photo that these cards all come from, with the names that they have now."""
    shot = _sighting(cards[0]).shot if cards else _NOT_PHOTOGRAPHED
    shown = tuple(map(photo_card, cards))
    return Photo(shown, shot.picture, shot.size, mirrored=shot.mirrored, distant=shot.distant)


def photo_card(each: CountedCard) -> PhotoCard:
    seen, settled = _sighting(each), (PhotoDoubt.UNCLEAR, PhotoDoubt.LETTER) if each.checked else ()
    return PhotoCard(
        seen.read,
        seen.sure,
        each.card,
        each.pile or 0,
        seen.outline,
        each.counted_as is not None,
        each.doubt,
        settled,
        seen.letter,
        likely=seen.likely,
    )


def doubt_words(cards: Sequence[CountedCard]) -> dict[int, str]:
    """The warning about each card that is in doubt, by the card's place in the count."""
    words = {}
    for place, each in enumerate(cards):
        if each.doubt:
            photo = photo_of([other for other in cards if _sighting(other).shot == _sighting(each).shot])
            words[place] = photo.warning(photo_card(each)) or ""
    return words


def with_format_3_photos(count: Counted, photos: Iterable[Photo]) -> Counted:
    """Format 3 stored photos beside the count, so the cards that they gave are found again by name."""
    items = list(count.items)
    for number, photo in enumerate(photos):
        for shown in () if photo.dropped else cards_in_photo(photo, number):
            name = (shown.counted_as, shown.tabled, None)
            alike = [n for n, each in enumerate(items) if (each.card, each.tabled, each.seen) == name]
            if alike:
                place = max(alike, key=lambda n: items[n].seat == shown.seat)
                items[place] = replace(shown, seat=items[place].seat, pile=items[place].pile)
            else:
                items.append(
                    shown if shown.doubt else replace(shown, card=None, checked=True, left_out=False)
                )
    return replace(count, items=tuple(items))


def _sighting(each: CountedCard) -> SeenInPhoto:
    return each.seen or SeenInPhoto(_NOT_PHOTOGRAPHED, each.card, True)

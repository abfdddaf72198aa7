"""A photo as the page draws it: each card's place, name and doubt."""

from typing import Any

from scorekeeper.cards import Card
from scorekeeper.codec import encode
from scorekeeper.hand import Hand
from scorekeeper.photos import Photo, PhotoCard
from vision.stills.photo_reading import advice_on
from vision.stills.tally import meanings_of
from webui.keeping.album import Album
from webui.live.photo_count import tallied_now


def photo_view(photo: Photo, source: str | None) -> dict[str, Any]:
    """`source` is the address of its masked picture."""
    cards = [
        encode(shown) | {"warning": photo.warning(shown), "meanings": encode(meanings_of(shown))}
        for shown in photo.cards
    ]
    return {
        "source": source,
        "size": photo.size,
        "seat": photo.seat,
        "tabled": photo.tabled,
        "cards": cards,
        "advice": advice_on(photo),
    }


def counted_photos(hand: Hand, album: Album) -> list[dict[str, Any]]:
    """`counts` says of each card whether it is counted once its doubt is answered."""
    views = []
    for number, (photo, now) in enumerate(zip(hand.photos, tallied_now(hand), strict=True)):
        if not photo.dropped:
            view = photo_view(photo, f"/api/pictures/{photo.picture}" if album.holds(photo.picture) else None)
            for card, shown in zip(view["cards"], now.cards, strict=True):
                card["counts"] = shown.counted
            views.append(view | {"number": number})
    return views


def photo_label(before: Hand, after: Hand) -> str | None:
    """The words with which Undo names a change to the photos, or the clearing of the count."""
    was, now = before.deal.count, after.deal.count
    if not (before.outcome and after.outcome) or before.outcome.winner != after.outcome.winner:
        return None
    if len(after.photos) > len(before.photos):
        return "the count from a photo"
    if len(was.cards) + len(was.numbers) > 1 and not (now.cards or now.numbers):
        return "the clearing of the count"
    for old, new in zip(before.photos, after.photos, strict=False):
        if new.dropped != old.dropped:
            return "the removal of a photo"
        if new.seat != old.seat:
            return "the change of whose photo it is"
        for first, then in zip(old.cards, new.cards, strict=True):
            if (first.card, first.settled) != (then.card, then.settled):
                return _settling(first.card, then)
    return None


def _settling(was: Card | None, shown: PhotoCard) -> str:
    if shown.card == was:
        return f"the confirmation of {was}" if shown.counted else f"leaving out {was or 'a card'}"
    if was is None:
        return f"{shown.card} in the count"
    return f"{shown.card} for {was}" if shown.card else f"the removal of {was}"

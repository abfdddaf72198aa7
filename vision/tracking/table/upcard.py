"""Knowing when a hand begins: a card turned up beside the stock, and not a cut or a stray."""

import math
from dataclasses import dataclass, replace

from models.cards.reading import CardReading
from scorekeeper.rules.melds import meld_problem
from vision.tracking.table import tuning
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.view import Place, TableView

_CUT_SECONDS = 12.0
"""Everyone turns up their card in a cut within this time."""

_FLASHED_SHARE = 0.25
"""A card flashed in the deal shows for less than this share of it."""

_MOSTLY = 0.8


@dataclass(frozen=True)
class Opening:
    """`late` is set when the pile is a heap already or a meld lay first, so that turns have been missed."""

    upcard: CardTrack
    stock: Place | None
    late: bool = False


def lone_cards(tracks: CardTracks) -> list[CardTrack]:
    """The cards at rest that no other card lies on or under."""
    return [
        track
        for track in tracks.visible
        if track.settled
        and track.plainly_lies
        and track.credible
        and track.most_exposed > tuning.ON_TOP_EXPOSED
        and _heap_of(track, tracks) == [track]
    ]


def _heap_of(track: CardTrack, tracks: CardTracks) -> list[CardTrack]:
    """With the cards on it and under it, also those that an arm has only just hidden."""
    since = max(track.first_seen, track.last_seen - tuning.HIDDEN_SECONDS)
    there = (other for other in tracks.all if other.last_seen >= since and other.missing_since is None)
    return [o for o in there if o.credible and math.dist(o.centre, track.centre) < 0.9 * CARD_WIDTH_MM]


def _is_a_meld(heap: list[CardTrack], tracks: CardTracks) -> bool:
    """The end of a row may show only two of its cards near the last."""
    row = {other for track in heap for other in _heap_of(track, tracks)}
    return not meld_problem([track.card for track in row], tracks.rules)


def _came_after_a_meld(track: CardTrack, tracks: CardTracks) -> bool:
    """A tidy pile looks like one card, but no meld lies on the table when the upcard is turned."""
    until = track.first_seen + tuning.AT_ONCE_SECONDS
    earlier = (s for s in tracks.visible if s.plainly_lies and s.credible and s.first_seen < until)
    return any(_is_a_meld(_heap_of(each, tracks), tracks) for each in earlier)


def cut_cards(tracks: CardTracks) -> list[CardTrack]:
    """Two or more lone cards turned up one after another. Cards lying there all along are not a cut."""
    lone = sorted(lone_cards(tracks), key=lambda track: track.first_seen)
    recent = [
        track
        for track in lone
        if track.first_seen > max(lone[-1].first_seen - _CUT_SECONDS, tracks.started + 0.5)
    ]
    return recent if len(recent) > 1 else []


def find_opening(tracks: CardTracks, seen: TableView) -> Opening | None:
    """The likeliest discard pile on the table now, if it has lain for long enough."""
    if cut_cards(tracks):
        return None
    lone, is_ready = lone_cards(tracks), {}
    for track in tracks.visible:
        if (
            track.settled
            and track.plainly_lies
            and track.credible
            and track.most_exposed > tuning.ON_TOP_EXPOSED
            and not track.covered_by
        ):
            stock, heap = stock_beside(track, seen), _heap_of(track, tracks)
            if track in lone:
                wait = tuning.UPCARD_SECONDS if stock else tuning.LONE_UPCARD_SECONDS
            else:
                wait = tuning.HEAP_SECONDS if stock and not _is_a_meld(heap, tracks) else math.inf
            # The top of a pile changes with every turn, so its age is that of the oldest card in view.
            age = seen.seconds - min(each.first_seen for each in heap)
            if wait < math.inf:
                is_ready[Opening(track, stock, late=track not in lone)] = age >= wait
    likeliest = min(is_ready, key=unlikeliness, default=None)
    if likeliest is None or not is_ready[likeliest]:
        return None
    return replace(likeliest, late=likeliest.late or _came_after_a_meld(likeliest.upcard, tracks))


def follows_a_deal(upcard: CardTrack, before: list[TableView], reaches: Reaches) -> bool:
    """Whether the moments before a card came were watched, and showed dealing and no pile in its place.

    Otherwise it may be a discard that covers its pile, in a hand that began unseen.
    """

    def is_another(card: CardReading) -> bool:
        near = math.dist(card.centre, upcard.centre) < tuning.PILE_MM
        return near and card.sure and card.name != str(upcard.read_as)

    piled = sum(any(map(is_another, seen.cards)) for seen in before)
    return piled < _FLASHED_SHARE * len(before) and bool(
        reaches.travelling(before[0].seconds, before[-1].seconds)
    )


def was_hidden(upcard: CardTrack, now: TableView, before: list[TableView]) -> bool:
    """Whether its place was out of sight until it came, so that it may be a discard in a hand under way."""
    # In pixels, since the earlier views may have had no plane yet.
    pixels = upcard.pixels(now.plane)
    return sum(seen.picture.blocked_share(pixels) >= 0.5 for seen in before) > _MOSTLY * len(before)


def stock_beside(track: CardTrack, seen: TableView) -> Place | None:
    beside = [b for b in seen.backs if tuning.ON_STOCK_MM < math.dist(b, track.centre) < tuning.STOCK_MM]
    return min(beside, key=lambda back: math.dist(back, track.centre), default=None)


def unlikeliness(opening: Opening) -> float:
    """In millimetres: a pile lies close to the stock, and near the middle of the picture."""
    place = opening.upcard.centre
    to_stock = math.dist(opening.stock, place) if opening.stock else 2 * tuning.STOCK_MM
    return to_stock + math.hypot(*place) / 2

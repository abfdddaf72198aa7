"""A hand's table as plain values. Put back after a restart, it is as if the camera had only been away."""

import math
from dataclasses import dataclass

import numpy as np

from models.cards.reading import CardReading
from scorekeeper.match.hand import Misread
from scorekeeper.rules.cards import JOKER, Card
from vision.perception.plane import Plane
from vision.tracking.table.card_tracks import CardTrack, CardTracks
from vision.tracking.table.events import CardId, Gone, Guesses, Laid, NewTop, NoTop, TableEvent
from vision.tracking.table.identity import NAMES
from vision.tracking.table.pins import Pins
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.tabled import WatchedCard
from vision.tracking.table.upcard import Opening
from vision.tracking.table.view import Place
from vision.tracking.table.watch import TableWatch


@dataclass(frozen=True)
class StoredTrack:
    card_id: CardId
    read: Guesses
    outline: tuple[Place, ...]
    indices: tuple[Place, ...]
    first_seen: float
    last_seen: float
    real: float
    exposed: float
    weak: bool
    on_pile: bool
    namesake: Card | None


@dataclass(frozen=True)
class StoredCard:
    """`event` and `gone` are positions among the events. A card that was there all along has no event."""

    track: int
    event: int | None
    gone: int | None
    moved_mm: float
    left: bool


@dataclass(frozen=True)
class StoredTable:
    """CardTracks and events are referred to by their positions in `tracks` and `events`."""

    seconds: float
    plane: Plane
    turned_degrees: float
    events: tuple[TableEvent, ...]
    tracks: tuple[StoredTrack, ...]
    tabled: tuple[StoredCard, ...]
    pile: Place
    stock: Place | None
    top: int | None
    no_top: int | None
    shown: tuple[tuple[int, int | None], ...]
    """Each track that has been on top of the pile, and the event that reported it."""
    discards: frozenset[Card]
    ours: frozenset[Card]
    cleared: bool
    pinned: tuple[tuple[Misread, CardId], ...]
    upcard: int | None
    opening_stock: Place | None
    late: bool


def stored_table(
    table: TableWatch,
    opening: Opening | None,
    pins: Pins,
    reaches: Reaches,
    plane: Plane,
    seconds: float,
    entered: set[Card],
) -> StoredTable:
    """It names no card but those that have been told, or are `entered` in the hand."""
    pile, secrets = table.pile, table.secrets
    upcard = opening.upcard if opening else None
    wanted = [*(card.track for card in table.tabled.cards), *pile.shown, pile.top, upcard]
    told = (track for track in wanted if track and track.identity.id not in secrets.lying)
    tracks: dict[CardTrack | None, int] = {track: n for n, track in enumerate(dict.fromkeys(told))}
    places = {event: n for n, event in enumerate(table.told_events)}

    def place(event: TableEvent | None) -> int | None:
        as_told = event and secrets.as_told(event, table.events.all)
        return places.get(as_told) if as_told else None

    named = {event.card for event in table.told_events if isinstance(event, Laid | NewTop)}
    named.update(track.card for track in tracks if track)
    return StoredTable(
        seconds,
        plane,
        reaches.turned_degrees,
        table.told_events,
        tuple(_stored_track(track) for track in tracks if track),
        tuple(
            StoredCard(tracks[card.track], place(card.event), place(card.gone), card.moved_mm, card.left)
            for card in table.tabled.cards
            if card.track in tracks
        ),
        pile.place,
        pile.stock,
        tracks.get(pile.top),
        place(pile.no_top),
        tuple((tracks[track], place(event)) for track, event in pile.shown.items() if track in tracks),
        frozenset(pile.discards & (named | entered)),
        frozenset(table.clearing.ours & (named | entered)),
        table.cleared,
        tuple((misread, known.id) for (misread, _), known in pins.bound.items()),
        tracks.get(upcard),
        opening.stock if opening else None,
        bool(opening and opening.late),
    )


def restored_table(
    stored: StoredTable, reaches: Reaches, recent: RecentViews
) -> tuple[TableWatch, Opening | None, Pins, CardTracks]:
    """Its tracks are out of view until they are read again."""
    tracks = [_restored_track(each) for each in stored.tracks]
    events: dict[int | None, TableEvent] = dict(enumerate(stored.events))
    top = None if stored.top is None else tracks[stored.top]
    ids = [
        *(track.identity.id for track in tracks),
        *(a.card_id for a in stored.events if isinstance(a, Laid | NewTop)),
    ]
    restored = CardTracks(tracks, first_id=max(ids, default=0) + 1)
    table = TableWatch(stored.pile, stored.stock, top, stored.seconds, reaches, recent, restored.secrets)
    table.events.all = stored.events
    for track, number in stored.shown:
        table.pile.shown[tracks[track]] = event if isinstance(event := events.get(number), NewTop) else None
    table.pile.no_top = event if isinstance(event := events.get(stored.no_top), NoTop) else None
    table.pile.discards = set(stored.discards)
    for card in stored.tabled:
        laid, gone = events.get(card.event), events.get(card.gone)
        if isinstance(laid, Laid):
            gone = gone if isinstance(gone, Gone) else None
            table.tabled.take_up(WatchedCard(tracks[card.track], laid, True, card.moved_mm, gone, card.left))
        else:
            table.tabled.accept([tracks[card.track]])
    table.clearing.count_in(stored.ours)
    if stored.cleared:
        table.clearing.cleared = table.clearing.for_good = True
    pins, known = Pins(), {track.identity.id: track.identity for track in tracks}
    pins.restore([(misread, known[card_id]) for misread, card_id in stored.pinned if card_id in known])
    opening = None
    if stored.upcard is not None:
        opening = Opening(tracks[stored.upcard], stored.opening_stock, stored.late)
    reaches.turned_degrees = stored.turned_degrees
    return table, opening, pins, restored


def _places(points: list[list[float]]) -> tuple[Place, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in points)


def _stored_track(track: CardTrack) -> StoredTrack:
    return StoredTrack(
        track.identity.id,
        track.identity.read,
        _places(track.outline.tolist()),
        _places(track.indices),
        track.first_seen,
        track.last_seen,
        round(track.real, 3),
        round(track.most_exposed, 2),
        track.weak,
        track.on_pile,
        track.identity.namesake,
    )


def _restored_track(stored: StoredTrack) -> CardTrack:
    odds = np.full(len(NAMES), 1e-6)
    for card, nats in stored.read:
        odds[NAMES.index(card)] = math.exp(-nats)
    odds /= odds.sum()
    outline, indices = np.array(stored.outline).reshape(4, 2), np.array(stored.indices)
    confidence, is_joker = stored.real * float(odds.max()), stored.read[0][0] is JOKER
    reading = CardReading(outline, indices, odds[:-1], confidence, stored.exposed, is_joker=is_joker)
    track = CardTrack(reading, stored.first_seen, stored.card_id)
    track.last_seen, track.visible, track.settled = stored.last_seen, False, True
    track.plain_seconds = stored.last_seen - stored.first_seen
    track.weak, track.on_pile, track.identity.namesake = stored.weak, stored.on_pile, stored.namesake
    track.identity.weigh(odds, math.inf)
    return track

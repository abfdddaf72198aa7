"""A hand's table as plain values. Put back after a restart, it is as if the camera had only been away."""

import math
from dataclasses import dataclass

import numpy as np

from models.cards.reading import CardReading
from scorekeeper.match.hand import Misread
from scorekeeper.rules.cards import JOKER, Card
from vision.perception.plane import Plane
from vision.tracking.table.acts import Act, CardId, Gone, Guesses, Laid, NewTop, NoTop
from vision.tracking.table.identity import NAMES
from vision.tracking.table.pins import Pins
from vision.tracking.table.reaches import Reaches
from vision.tracking.table.recent_views import RecentViews
from vision.tracking.table.spots import Spot, Spots
from vision.tracking.table.tabled import TabledCard
from vision.tracking.table.upcard import Opening
from vision.tracking.table.view import Place
from vision.tracking.table.watch import TableWatch


@dataclass(frozen=True)
class StoredSpot:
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
    """`act` and `gone` are positions among the acts. A card that was there all along has no act."""

    spot: int
    act: int | None
    gone: int | None
    moved_mm: float
    left: bool


@dataclass(frozen=True)
class StoredTable:
    """Spots and acts are referred to by their positions in `spots` and `acts`."""

    seconds: float
    plane: Plane
    turned_degrees: float
    acts: tuple[Act, ...]
    spots: tuple[StoredSpot, ...]
    tabled: tuple[StoredCard, ...]
    pile: Place
    stock: Place | None
    top: int | None
    no_top: int | None
    shown: tuple[tuple[int, int | None], ...]
    """Each spot that has been on top of the pile, and the act that reported it."""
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
    wanted = [*(card.spot for card in table.tabled.cards), *pile.shown, pile.top, upcard]
    told = (spot for spot in wanted if spot and spot.identity.id not in secrets.lying)
    spots: dict[Spot | None, int] = {spot: n for n, spot in enumerate(dict.fromkeys(told))}
    places = {act: n for n, act in enumerate(table.told_acts)}

    def place(act: Act | None) -> int | None:
        as_told = act and secrets.as_told(act, table.acts.all)
        return places.get(as_told) if as_told else None

    named = {act.card for act in table.told_acts if isinstance(act, Laid | NewTop)}
    named.update(spot.card for spot in spots if spot)
    return StoredTable(
        seconds,
        plane,
        reaches.turned_degrees,
        table.told_acts,
        tuple(_stored_spot(spot) for spot in spots if spot),
        tuple(
            StoredCard(spots[card.spot], place(card.act), place(card.gone), card.moved_mm, card.left)
            for card in table.tabled.cards
            if card.spot in spots
        ),
        pile.place,
        pile.stock,
        spots.get(pile.top),
        place(pile.no_top),
        tuple((spots[spot], place(act)) for spot, act in pile.shown.items() if spot in spots),
        frozenset(pile.discards & (named | entered)),
        frozenset(table.clearing.ours & (named | entered)),
        table.cleared,
        tuple((misread, known.id) for misread, known in pins.bound.items()),
        spots.get(upcard),
        opening.stock if opening else None,
        bool(opening and opening.late),
    )


def restored_table(
    stored: StoredTable, reaches: Reaches, recent: RecentViews
) -> tuple[TableWatch, Opening | None, Pins, Spots]:
    """Its spots are out of view until they are read again."""
    spots = [_restored_spot(each) for each in stored.spots]
    acts: dict[int | None, Act] = dict(enumerate(stored.acts))
    top = None if stored.top is None else spots[stored.top]
    ids = [
        *(spot.identity.id for spot in spots),
        *(a.card_id for a in stored.acts if isinstance(a, Laid | NewTop)),
    ]
    restored = Spots(spots, first_id=max(ids, default=0) + 1)
    table = TableWatch(stored.pile, stored.stock, top, stored.seconds, reaches, recent, restored.secrets)
    table.acts.all = stored.acts
    for spot, number in stored.shown:
        table.pile.shown[spots[spot]] = act if isinstance(act := acts.get(number), NewTop) else None
    table.pile.no_top = act if isinstance(act := acts.get(stored.no_top), NoTop) else None
    table.pile.discards = set(stored.discards)
    for card in stored.tabled:
        laid, gone = acts.get(card.act), acts.get(card.gone)
        if isinstance(laid, Laid):
            gone = gone if isinstance(gone, Gone) else None
            table.tabled.take_up(TabledCard(spots[card.spot], laid, True, card.moved_mm, gone, card.left))
        else:
            table.tabled.accept([spots[card.spot]])
    table.clearing.count_in(stored.ours)
    if stored.cleared:
        table.clearing.cleared = table.clearing.for_good = True
    pins, known = Pins(), {spot.identity.id: spot.identity for spot in spots}
    for misread, card_id in stored.pinned:
        if card_id in known:
            pins.bind(misread, known[card_id])
    opening = None
    if stored.upcard is not None:
        opening = Opening(spots[stored.upcard], stored.opening_stock, stored.late)
    reaches.turned_degrees = stored.turned_degrees
    return table, opening, pins, restored


def _places(points: list[list[float]]) -> tuple[Place, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in points)


def _stored_spot(spot: Spot) -> StoredSpot:
    return StoredSpot(
        spot.identity.id,
        spot.identity.read,
        _places(spot.outline.tolist()),
        _places(spot.indices),
        spot.first_seen,
        spot.last_seen,
        round(spot.real, 3),
        round(spot.most_exposed, 2),
        spot.weak,
        spot.on_pile,
        spot.identity.namesake,
    )


def _restored_spot(stored: StoredSpot) -> Spot:
    odds = np.full(len(NAMES), 1e-6)
    for card, nats in stored.read:
        odds[NAMES.index(card)] = math.exp(-nats)
    odds /= odds.sum()
    outline, indices = np.array(stored.outline).reshape(4, 2), np.array(stored.indices)
    confidence, is_joker = stored.real * float(odds.max()), stored.read[0][0] is JOKER
    reading = CardReading(outline, indices, odds[:-1], confidence, stored.exposed, is_joker=is_joker)
    spot = Spot(reading, stored.first_seen, stored.card_id)
    spot.last_seen, spot.visible, spot.settled = stored.last_seen, False, True
    spot.plain_seconds = stored.last_seen - stored.first_seen
    spot.weak, spot.on_pile, spot.identity.namesake = stored.weak, stored.on_pile, stored.namesake
    spot.identity.weigh(odds, math.inf)
    return spot

"""Observations as they lie on the table's plane. From here on, every place is in millimetres."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, project
from models.cards.reading import CardReading
from vision.observation import Observation, Sighting, readings_of
from vision.perception.plane import Plane

LEAST_LYING = 0.5
"""A card that is less likely than this to lie on the table is no part of play."""

LEAST_LYING_AFTERWARDS = 0.2
"""The same once the hand is over, when the losers toss their fans down and rest their hands on them."""

Place = tuple[float, float]
"""Millimetres on the table."""

Move = Callable[[Floats], Floats]
"""Takes remembered places (..., 2) to where they are after the plane or the camera has changed."""


def as_place(point: Floats) -> Place:
    x, y = point.tolist()
    return x, y


def moved(place: Place, move: Move) -> Place:
    return as_place(move(np.array(place)))


def carried(old: Plane, new: Plane, camera: Floats | None = None) -> Move:
    """The move that keeps every place on its pixel, or on the one to which `camera` takes that."""
    homography = np.eye(3) if camera is None else camera
    return lambda places: new.to_table(project(homography, old.to_picture(places)))


@dataclass(frozen=True, slots=True)
class HandInView:
    tip: Place
    towards_seat: Place
    track: int | None


@dataclass(frozen=True, slots=True, eq=False)
class TableView:
    """What has not changed since the last view is the same object."""

    seconds: float
    cards: tuple[CardReading, ...]
    """Those that may lie on the table, secret ones too."""
    sightings: tuple[Sighting, ...]
    """One for each of the cards."""
    backs: tuple[Place, ...]
    hands: tuple[HandInView, ...]
    plane: Plane
    picture: Observation

    def blocked_share(self, places: Floats) -> float:
        """The share of these places (n, 2) that is hidden or out of the picture."""
        return self.picture.blocked_share(self.plane.to_picture(places))


class Projector:
    """Give `view` each observation of one source, in order."""

    def __init__(self) -> None:
        self._last: TableView | None = None
        self._pictured: tuple[CardReading, ...] = ()
        self._admitted = False, LEAST_LYING

    def view(self, seen: Observation, jokers_play: bool = False, hand_is_over: bool = False) -> TableView:
        """Unless `jokers_play`, a joker on the table has only been set aside."""
        least = LEAST_LYING_AFTERWARDS if hand_is_over else LEAST_LYING

        def may_lie(each: Sighting) -> bool:
            return each.lying >= least and (jokers_play or not each.reading.is_joker)

        last = self._last if self._last and self._last.plane == seen.plane and seen.moved is None else None
        if last and last.picture.sightings is seen.sightings and (jokers_play, least) == self._admitted:
            sightings, cards = last.sightings, last.cards
        else:
            sightings, pictured = tuple(filter(may_lie, seen.sightings)), readings_of(seen.sightings, may_lie)
            before = zip(self._pictured, last.cards, strict=True) if last else ()
            cards = (
                last.cards if last and pictured == self._pictured else _cards(pictured, seen.plane, before)
            )
            self._pictured, self._admitted = pictured, (jokers_play, least)
        backs = last.backs if last and last.picture.backs == seen.backs else _backs(seen, seen.plane)
        hands = last.hands if last and last.picture.arms is seen.arms else _hands(seen, seen.plane)
        self._last = TableView(seen.seconds, cards, sightings, backs, hands, seen.plane, seen)
        return self._last


def _cards(
    readings: tuple[CardReading, ...], plane: Plane, last: Iterable[tuple[CardReading, CardReading]]
) -> tuple[CardReading, ...]:
    """`last` has each card of the last view, as the picture had it and as it lay on the table."""
    before = {id(pictured.outline): (pictured, card) for pictured, card in last}
    cards = []
    for pictured in readings:
        old, card = before.get(id(pictured.outline), (None, None))
        if card is None or old is not pictured:
            if card and old and old.indices is pictured.indices:
                outline, indices = card.outline, card.indices
            else:
                places = plane.to_table(np.concatenate([pictured.outline, pictured.indices]))
                outline, indices = places[:4], places[4:]
            seen_as = pictured.odds, pictured.confidence, pictured.exposed, pictured.covered_by
            card = CardReading(outline, indices, *seen_as, is_joker=pictured.is_joker)
        cards.append(card)
    return tuple(cards)


def _backs(seen: Observation, plane: Plane) -> tuple[Place, ...]:
    return tuple(map(as_place, plane.to_table(np.array(seen.backs)))) if seen.backs else ()


def _hands(seen: Observation, plane: Plane) -> tuple[HandInView, ...]:
    if not seen.arms:
        return ()
    lines = plane.to_table(np.array([(arm.tip, arm.towards_seat or arm.entry) for arm in seen.arms]))
    return tuple(
        HandInView(tuple(tip), tuple(towards), arm.track)
        for arm, (tip, towards) in zip(seen.arms, lines.tolist(), strict=True)
    )

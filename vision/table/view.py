"""Observations as they lie on the table's plane. From here on, every place is in millimetres."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Floats
from models.reading import CardReading
from vision.observation import Observation
from vision.observing.lying import LyingCards
from vision.observing.plane import Plane

Place = tuple[float, float]
"""Millimetres on the table."""

Move = Callable[[Floats], Floats]
"""Takes remembered places (..., 2) to where they are after the plane or the camera has changed."""


def as_place(point: Floats) -> Place:
    x, y = point.tolist()
    return x, y


def moved(place: Place, move: Move) -> Place:
    return as_place(move(np.array(place)))


def carried(old: Plane, new: Plane) -> Move:
    """The move that keeps every place on its pixel."""
    return lambda places: new.to_table(old.to_picture(places))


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
        self._lying = LyingCards()
        self._last: TableView | None = None
        self._joined: tuple[object, tuple[CardReading, ...]] = None, ()

    def view(self, seen: Observation, jokers_play: bool = False) -> TableView:
        """Unless `jokers_play`, a joker on the table has only been set aside."""
        if seen.plane is None:
            seen = self._lying.screened(seen)
        if jokers_play and seen.jokers:
            seen = replace(seen, cards=self._with_jokers(seen))
        plane = seen.plane
        assert plane is not None
        last = self._last if self._last and self._last.plane == plane else None
        cards = last.cards if last and last.picture.cards == seen.cards else _cards(seen, plane, last)
        backs = last.backs if last and last.picture.backs == seen.backs else _backs(seen, plane)
        hands = last.hands if last and last.picture.arms is seen.arms else _hands(seen, plane)
        self._last = TableView(seen.seconds, cards, backs, hands, plane, seen)
        return self._last

    def _with_jokers(self, seen: Observation) -> tuple[CardReading, ...]:
        if self._joined[0] != (seen.cards, seen.jokers):
            cards = list(seen.cards)
            for joker in seen.jokers:
                for under in joker.lies_on:
                    cards[under] = replace(cards[under], covered_by=(*cards[under].covered_by, len(cards)))
                cards.append(joker.reading)
            self._joined = (seen.cards, seen.jokers), tuple(cards)
        return self._joined[1]


def _cards(seen: Observation, plane: Plane, last: TableView | None) -> tuple[CardReading, ...]:
    pairs = zip(last.picture.cards, last.cards, strict=True) if last else ()
    before = {id(pictured.outline): (pictured, card) for pictured, card in pairs}
    cards = []
    for pictured in seen.cards:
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

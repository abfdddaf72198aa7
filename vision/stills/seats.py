"""Where the players sit, for the camera check, and whether the camera sees the room for their melds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, depth_inside
from vision.observation import Observation
from vision.observing.plane import CARD_MM, Plane
from vision.stills.groups import connected

_ROOM_MM = 260.0, 90.0
"""Two overlapped melds side by side: the least that a player needs."""

_ROOM_FROM_MIDDLE_MM = 170.0
"""As near to the piles as melds are laid."""

_GAP_MM = 16.0
"""Between two neighbours' rooms."""

_BESIDE_MM = 150.0
"""The discard pile's middle is within this of the stock's."""

_INMOST_SHARE = 0.6
"""The pile is no further from the middle than this share of the furthest seat's distance."""

_MOST_SEATS = 6
_ARM_MM = 500.0
_SAME_SEAT_DEGREES = 45.0
"""One person's two shoulders are closer than this, seen from the piles, and six players are further apart."""

_LEAST_SIGHTINGS = 5
"""Of a hand, before its direction is taken for a seat."""


@dataclass(frozen=True, eq=False)
class Seat:
    """Places are in pixels, and may lie outside the picture."""

    number: int | None
    """Its place in the match's order, from 0, if the tracker has learned that."""
    room: Floats
    """The outline of its room for melds."""
    spots: Floats
    """Points (n, 2) spread evenly over that room."""
    label_at: Floats


def seats_of_cards(seen: Observation, plane: Plane, wanted: int) -> list[Seat]:
    """A seat for each lying card or group of cards but the discard pile, with its room round it."""
    centres = [plane.to_table(card.centre) for card in seen.cards if card.sure]
    piles = connected(len(centres), lambda a, b: math.dist(centres[a], centres[b]) < CARD_MM[1])
    places = [np.mean([centres[member] for member in pile], axis=0) for pile in piles]
    places = _less_the_discards(places, [plane.to_table(np.array(back)) for back in seen.backs], wanted)
    middle = np.mean(places, axis=0) if len(places) > 1 else _middle(seen, plane)
    return _seats([(None, place, _degrees(place - middle)) for place in places], plane)


def seats_in_play(recent: Sequence[Observation], plane: Plane, learned: Sequence[float | None]) -> list[Seat]:
    """The seats that the tracker has `learned`, in degrees. For the rest, where hands came from."""
    middle = _middle(recent[-1], plane)
    found: list[tuple[int | None, float]] = [(n, side) for n, side in enumerate(learned) if side is not None]
    sides = [_degrees(shoulder - middle) for seen in recent for shoulder in _shoulders(seen, plane)]
    while len(found) < (len(learned) or _MOST_SEATS):
        free = [side for side in sides if not any(_same_seat(side, seat) for _, seat in found)]
        alike = max(
            ([other for other in free if _same_seat(side, other)] for side in free), key=len, default=[]
        )
        if len(alike) < _LEAST_SIGHTINGS:
            break
        found.append((None, _degrees(np.sum([_direction(side) for side in alike], axis=0))))
    return _seats([(n, middle + _ROOM_FROM_MIDDLE_MM * _direction(side), side) for n, side in found], plane)


def _less_the_discards(places: list[Floats], backs: Sequence[Floats], wanted: int) -> list[Floats]:
    """The pile is in the middle. So is the second of three seats in a row, so one more sign is needed."""
    if not places:
        return places
    middle = np.mean([*places, np.zeros(2)], axis=0)
    inmost, *others = sorted(places, key=lambda place: math.dist(place, middle))
    if any(math.dist(inmost, middle) > _INMOST_SHARE * math.dist(other, middle) for other in others[-1:]):
        return places
    by_the_stock = any(math.dist(inmost, back) < _BESIDE_MM for back in backs)
    surrounded = (
        len(others) > 2
        and depth_inside(cv2.convexHull(np.array(others, np.float32))[:, 0], inmost) > CARD_MM[0]
    )
    return others if by_the_stock or surrounded or len(places) > wanted else places


def _middle(seen: Observation, plane: Plane) -> Floats:
    """The stock, or else the middle of the view."""
    backs = [plane.to_table(np.array(back)) for back in seen.backs]
    return min(backs, key=lambda back: math.hypot(*back), default=np.zeros(2))


def _shoulders(seen: Observation, plane: Plane) -> list[Floats]:
    lines = [plane.to_table(np.array([arm.tip, arm.towards_seat or arm.entry])) for arm in seen.arms]
    return [tip + _ARM_MM * _direction(_degrees(back - tip)) for tip, back in lines]


def _seats(places: Sequence[tuple[int | None, Floats, float]], plane: Plane) -> list[Seat]:
    """From each seat's number, centre and direction. Where two rooms would overlap, each keeps its half."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    spread = np.array([(x, y) for x in np.linspace(-0.9, 0.9, 10) for y in np.linspace(-0.8, 0.8, 5)])
    seats = []
    for number, centre, degrees in places:
        half_axes = np.array([_direction(degrees + 90) * _ROOM_MM[0], _direction(degrees) * _ROOM_MM[1]]) / 2
        room, spots, label_at = (
            centre + shares @ half_axes for shares in (corners, spread, np.array([0, 1.6]))
        )
        for _, other, _ in places:
            if math.dist(centre, other) > 2 * _GAP_MM:
                room = _nearer_part(room, centre, other)
        seats.append(Seat(number, *map(plane.to_picture, (room, spots, label_at))))
    return seats


def _nearer_part(outline: Floats, centre: Floats, other: Floats) -> Floats:
    """The part of a convex outline that is nearer to `centre` than to `other`, less half the gap."""
    away = _direction(_degrees(centre - other))
    along, border = np.array([-away[1], away[0]]), (centre + other) / 2 + away * _GAP_MM / 2
    near_side = border + 1000 * np.array([along, along + away, away - along, -along])
    part = cv2.intersectConvexConvex(outline.astype(np.float32), near_side.astype(np.float32))[1]
    return np.asarray(part, float).reshape(-1, 2)


def _direction(degrees: float) -> Floats:
    """Degrees run clockwise from the top of the picture."""
    return np.array([math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))])


def _degrees(direction: Floats) -> float:
    return math.degrees(math.atan2(direction[0], -direction[1])) % 360


def _same_seat(first: float, second: float) -> bool:
    return abs((first - second + 180) % 360 - 180) < _SAME_SEAT_DEGREES

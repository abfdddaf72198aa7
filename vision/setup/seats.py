"""Where the players sit, for the camera check, and the room that each needs for melds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from vision.observation import Observation
from vision.perception.plane import Plane
from vision.setup.piles import Piles
from vision.tracking.table.sides import bearing, degrees_apart, mean_degrees, on_table, side_of

_ROOM_MM = 260.0, 90.0
"""Two overlapped melds side by side: the least that a player needs."""

_ROOM_FROM_MIDDLE_MM = 170.0
"""As near to the piles as melds are laid."""

_GAP_MM = 16.0
"""Between two neighbours' rooms."""

_SAME_SEAT_DEGREES = 45.0
"""One person's two shoulders are closer than this, seen from the piles, and six players are further apart."""

_OWN_SHARE_OF_THE_CIRCLE = 0.55
"""Seen from the piles, one player's melds lie within this share of the even gap between seats."""

_WIDEST_SEAT_DEGREES = 70.0
"""However few the players are, two of them may sit at right angles."""

_TURN_DEGREES = 15
"""Seats that are not known are tried round the table in steps of this much."""

_LEAST_SIGHTINGS = 5
"""Of a hand, before its direction is taken for a seat."""


@dataclass(frozen=True)
class Seating:
    """What the check is told about the players."""

    players: int
    learned: tuple[float | None, ...] = ()
    """Each seat's side, if the tracker has learned it, in degrees clockwise from the picture's top."""
    card_at_each: bool = False
    """The players have laid a card at each seat, and those cards show where the seats are."""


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


def seats_of_cards(piles: Piles, plane: Plane, players: int) -> list[Seat]:
    """A seat round the largest pile on each side of the table, and never more than there are players."""
    widest = min(_WIDEST_SEAT_DEGREES, _OWN_SHARE_OF_THE_CIRCLE * 360 / players)
    found: list[tuple[None, Floats, float]] = []
    for pile in sorted(piles.others, key=lambda pile: -len(pile.cards)):
        side = _degrees(pile.place - piles.middle)
        if pile.has_a_sure_card and not any(
            degrees_apart(side, taken) < widest and math.dist(pile.place, place) < _ROOM_MM[0]
            for _, place, taken in found
        ):
            found.append((None, pile.place, side))
    return _seats(found[:players], plane)


def seats_in_play(recent: Sequence[Observation], middle: Floats, seating: Seating) -> list[Seat]:
    """The seats that the tracker has learned, and for the other players the sides that hands came from."""
    plane = recent[-1].plane
    found: list[tuple[int | None, float]] = [
        (number, on_table(degrees, tuple(middle.tolist()), plane))
        for number, degrees in enumerate(seating.learned[: seating.players])
        if degrees is not None
    ]
    sides = np.array([side for seen in recent for side in _sides_of_arms(seen, middle)])
    while len(found) < seating.players:
        free = sides[~_same_seat(sides, np.array([side for _, side in found])).any(1)]
        alike = free[max(_same_seat(free, free), key=np.count_nonzero)] if len(free) else free
        if len(alike) < _LEAST_SIGHTINGS:
            break
        found.append((None, mean_degrees(alike.tolist())))
    return _seats_round(middle, found, plane)


def even_seatings(middle: Floats, plane: Plane, players: int) -> Iterator[list[Seat]]:
    """The ways in which this many players could sit evenly round the piles."""
    for turn in range(0, math.ceil(360 / players), _TURN_DEGREES):
        yield _seats_round(middle, [(None, turn + 360 * n / players) for n in range(players)], plane)


def _sides_of_arms(seen: Observation, middle: Floats) -> Iterator[float]:
    for arm in seen.arms:
        tip, back = seen.plane.to_table(np.array([arm.tip, arm.towards_seat or arm.entry])).tolist()
        yield side_of(tip, bearing(tip, back), middle.tolist())


def _seats_round(middle: Floats, sides: Sequence[tuple[int | None, float]], plane: Plane) -> list[Seat]:
    return _seats([(n, middle + _ROOM_FROM_MIDDLE_MM * _direction(side), side) for n, side in sides], plane)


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
    return bearing((0, 0), direction.tolist())


def _same_seat(these: Floats, those: Floats) -> NDArray[np.bool_]:
    """For each pair of sides, whether they are one person's."""
    return np.asarray(abs((these[:, None] - those + 180) % 360 - 180) < _SAME_SEAT_DEGREES)

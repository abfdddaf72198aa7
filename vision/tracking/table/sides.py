"""Directions on the table. A side is where a person sits, in degrees clockwise round the pile."""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from vision.perception.plane import Plane
from vision.tracking.table import tuning
from vision.tracking.table.view import Place


def degrees_apart(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)


def bearing(start: Place, end: Place) -> float:
    """Zero is up, and y runs down."""
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1])) % 360


def onward(start: Place, degrees: float, distance: float) -> Place:
    angle = math.radians(degrees)
    return start[0] + distance * math.sin(angle), start[1] - distance * math.cos(angle)


def mean_degrees(degrees: Iterable[float]) -> float:
    return math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(each)) for each in degrees))) % 360


def side_of(tip: Place, arm_degrees: float, pile: Place) -> float:
    """Where an arm, followed back from its fingertips, meets the ring of people round the pile."""
    x, y = onward((0, 0), arm_degrees, 1)
    along = (tip[0] - pile[0]) * x + (tip[1] - pile[1]) * y
    inside = max(0.0, tuning.SEATS_MM**2 - math.dist(tip, pile) ** 2)
    return bearing(pile, onward(tip, arm_degrees, max(0.0, math.sqrt(along**2 + inside) - along)))


@lru_cache(maxsize=32)
def in_picture(side: float, pile: Place, plane: Plane) -> float:
    """A side as the picture shows it, clockwise from the top."""
    return bearing(*plane.to_picture(np.array([pile, onward(pile, side, 100)])).tolist())


def on_table(degrees: float, pile: Place, plane: Plane) -> float:
    """The side that the picture shows at this angle."""
    pixel = plane.to_picture(np.array(pile)).tolist()
    return bearing(*plane.to_table(np.array([pixel, onward(pixel, degrees, 100)])).tolist())

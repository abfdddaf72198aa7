"""Rows, fans and columns of cards, and finding room for them on the table."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from vision.simulation.script import HALF_HEIGHT, HALF_WIDTH, Pose
from vision.simulation.viewpoint import Viewpoint

_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])

# A sunflower's seeds: places to try, densest round the one that is wanted.
_TRIES = np.arange(500) ** 0.8 * 0.065 * np.exp(2.39996j * np.arange(500))


def turned(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


@dataclass(frozen=True)
class Spread:
    """Each card lies one `step` (in the first card's own axes) from the last, and turned by `bend`."""

    first: Pose
    step: complex
    bend: complex = 1

    def pose(self, place: int) -> Pose:
        """`place` counts from the first card, and may be negative."""
        steps = place if self.bend == 1 else (self.bend**place - 1) / (self.bend - 1)
        return Pose(self.first.at + self.first.turn * self.step * steps, self.first.turn * self.bend**place)

    def moved(self, shift: complex) -> Self:
        return replace(self, first=Pose(self.first.at + shift, self.first.turn))


def room_for(poses: Sequence[Pose], wanted: complex, taken: Sequence[Pose], view: Viewpoint) -> complex:
    """The shift that puts these cards near `wanted`, in view and clear of the others, as far as can be."""
    middle, half, turn = _box(poses)
    places = wanted + _TRIES
    corners = places[:, None] + (_CORNERS.real * half.real + 1j * _CORNERS.imag * half.imag) * turn
    outside = np.maximum(0, 0.2 - view.inset(corners).min(1))
    gaps = _gaps(places, half, turn, taken)
    # People like some space, but would sooner squeeze in than lay their cards across the table.
    crowding = 5 * np.maximum(0, 0.3 - gaps) + 40 * np.maximum(0, 0.08 - gaps)
    return complex(places[(abs(_TRIES) + crowding + 80 * outside).argmin()]) - middle


def until_touching(poses: Sequence[Pose], taken: Sequence[Pose]) -> complex:
    """The shift that slides these cards up against the nearest of the others."""
    middle, half, turn = _box(poses)
    nearest = min((pose.at for pose in taken), key=lambda at: abs(at - middle))
    shifts = (nearest - middle) * np.linspace(0, 1, 80)
    return complex(shifts[(_gaps(middle + shifts, half, turn, taken) < -0.05).argmax()])


def gap(pose: Pose, taken: Sequence[Pose]) -> float:
    """The space between a card and the nearest of the others; negative if they overlap."""
    return float(_gaps(np.array([pose.at]), complex(HALF_WIDTH, HALF_HEIGHT), pose.turn, taken)[0])


def _box(poses: Sequence[Pose]) -> tuple[complex, complex, complex]:
    """The middle, half size and turn of a rectangle round these cards."""
    turn = poses[len(poses) // 2].turn
    at, turns = np.array(poses).T[..., None]
    corners = (at + turns * (_CORNERS.real * HALF_WIDTH + 1j * _CORNERS.imag * HALF_HEIGHT)) / turn
    low, high = (
        complex(corners.real.min(), corners.imag.min()),
        complex(corners.real.max(), corners.imag.max()),
    )
    return (low + high) / 2 * turn, (high - low) / 2, turn


def _gaps(places: NDArray[Any], half: complex, turn: complex, taken: Sequence[Pose]) -> Floats:
    if not taken:
        return np.full(len(places), np.inf)
    at, turns = np.array(taken, complex).T / turn
    cos, sin, places = abs(turns.real), abs(turns.imag), places / turn
    across = abs(places.real - at.real[:, None]) - (half.real + HALF_WIDTH * cos + HALF_HEIGHT * sin)[:, None]
    down = abs(places.imag - at.imag[:, None]) - (half.imag + HALF_WIDTH * sin + HALF_HEIGHT * cos)[:, None]
    gaps: Floats = np.maximum(across, down).min(0)
    return gaps

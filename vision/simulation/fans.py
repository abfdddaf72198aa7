"""Held cards: a fan in the air, in three dimensions."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorekeeper.rules.cards import Card
from vision.simulation.viewpoint import Viewpoint

SHIFT_SECONDS = 0.7
"""How long a holder takes to bring a fan to a new place."""

FAN_MIDDLE, FAN_RADIUS = -0.9j, 1.3
"""A circle round a fan, in the fan's own plane."""

_STEP_DEGREES = 9.5
_CARD_FROM_THUMB = 0.15 - 0.85j


class Grip(NamedTuple):
    """Where the thumb holds a fan. That is the origin of the fan's own plane, in which y is down."""

    place: complex
    height: float
    facing: complex
    """The way along the table that the faces look."""
    recline: float
    """Radians from upright. At a right angle the faces look at the ceiling."""

    def in_the_air(self, points: Any) -> tuple[Any, Any]:
        """The places and heights of points in the fan's own plane."""
        along = -1j * points.real + math.sin(self.recline) * points.imag
        return self.place + self.facing * along, self.height - math.cos(self.recline) * points.imag

    def squareness(self, view: Viewpoint) -> float:
        """The cosine of the angle at which the camera sees the faces. Below 0 it sees the backs."""
        (foot, top), (place, height) = view.lens, self.in_the_air(FAN_MIDDLE)
        across, up = foot - place, top - height
        towards = (across / self.facing).real * math.cos(self.recline) + up * math.sin(self.recline)
        return float(towards / math.hypot(abs(across), up))


@dataclass(frozen=True, eq=False)
class Fan:
    """What a player holds for a while, left to right with the last on top."""

    seat: int
    cards: tuple[Card, ...]
    start: float
    end: float
    grip: Grip
    former_grip: Grip
    sway: float = 0.0
    """How far it drifts to and fro, in card widths."""

    def grip_at(self, seconds: float) -> Grip:
        grip, share = self.grip, (seconds - self.start) / SHIFT_SECONDS
        if share < 1 and self.former_grip != grip:
            share, old = share * share * (3 - 2 * share), self.former_grip
            grip = Grip(
                old.place + (grip.place - old.place) * share,
                old.height + (grip.height - old.height) * share,
                old.facing * (grip.facing / old.facing) ** share,
                old.recline + (grip.recline - old.recline) * share,
            )
        if not self.sway:
            return grip
        phase = seconds + 7 * self.seat
        drift = self.sway * complex(math.sin(1.3 * phase), math.sin(0.83 * phase))
        return Grip(grip.place + drift, grip.height, grip.facing, grip.recline + 0.4 * drift.imag)


@cache
def fanned(cards: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The middle and the turn of each card, in the fan's own plane."""
    steps = np.arange(cards) - (cards - 1) / 2
    turns = np.exp(1j * np.radians(_STEP_DEGREES * steps))
    return turns * _CARD_FROM_THUMB + 0.04 * steps, turns

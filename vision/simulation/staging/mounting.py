"""Choosing where a match's camera hangs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.simulation.script import HALF_HEIGHT
from vision.simulation.staging.spreads import turned
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import Viewpoint

MOST_SLANT_DEGREES = 55

_USUAL_FOCAL, _WIDEST_FOCAL = 1.4, 0.9
"""In half diagonals: lenses that see 70 and 96 degrees from corner to corner."""

_MOST_BARREL = 0.12
_NEAREST_WIDTHS = 14.0
"""About 90 cm. A slanted camera any nearer would see the far cards almost edge on."""

_HANDS_WIDTHS = 1.2
"""This much is in view all round the play area, so that resting hands show."""


def close_view(seats: int, fate: Fate) -> Viewpoint:
    """The play fills the frame, and the players are outside it."""
    width, height = (1280, 720) if fate.brings("low_resolution", 0) else (1920, 1080)
    # A table for more players is bigger, so its camera is farther off.
    card_pixels = height / (fate.uniform(4.8, 5.6) + 0.2 * seats)
    zoom = card_pixels / (2 * HALF_HEIGHT) * turned(fate.gauss(0, 2) + 180 * fate.brings("upside_down", 0))
    if fate.brings("portrait", 0):
        width, height, zoom = height, width, zoom * 1j
    tilt = math.radians(fate.uniform(10, 35)) if fate.brings("tilt", 0) else 0
    return Viewpoint((width, height), zoom, complex(width, height) / 2, tilt)


def wide_view(close: Viewpoint, seats: int) -> Viewpoint:
    """The same camera, drawn back until it shows the players' hands too."""
    return _drawn_back(close, seats, _USUAL_FOCAL)


def slanted_view(close: Viewpoint, directions: Sequence[complex], fate: Fate) -> Viewpoint:
    """A camera between two of the players, at any slant and rotation, with a usual or a wide lens."""
    seats, wideness = len(directions), fate.random()
    view = replace(
        close,
        zoom=turned(fate.uniform(0, 360)),
        tilt=math.radians(fate.uniform(0, MOST_SLANT_DEGREES)),
        bearing=fate.choice(directions) * turned(360 / seats * fate.uniform(0.3, 0.7)),
        barrel=_MOST_BARREL * wideness,
    )
    return _drawn_back(view, seats, _USUAL_FOCAL + (_WIDEST_FOCAL - _USUAL_FOCAL) * wideness)


def _drawn_back(view: Viewpoint, seats: int, focal: float) -> Viewpoint:
    play_radius = 5.2 + 0.25 * seats  # as much room as a close view gives
    radius, focal_pixels = play_radius + _HANDS_WIDTHS, focal * math.hypot(*view.size) / 2
    ring, distance = radius * np.exp(2j * np.pi * np.arange(48) / 48), _NEAREST_WIDTHS
    while True:
        # The near side looks bigger, so the camera is aimed short of the middle.
        aim = view.bearing * radius**2 * math.sin(view.tilt) / distance
        view = replace(
            view, zoom=view.zoom / abs(view.zoom) * focal_pixels / distance, distance=distance, aim=aim
        )
        if view.inset(ring).min() > 0:
            return replace(view, play_radius=play_radius)
        distance *= 1.03

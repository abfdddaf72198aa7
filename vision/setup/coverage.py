"""How much of the table the frame shows, and whether that is enough to play on."""

import cv2
import numpy as np

from models.arrays import Floats, project
from models.cards.reading import CardReading
from vision.observation import Observation

_LEAST_ACROSS_MM = 400.0
"""Players may sit on any side. Two who face each other need 100 mm for an untidy pile, and 150 mm each for
a fanned meld and a gap."""

_PILES_MM2 = 300.0 * 200.0
"""The stock and the discards, with space to reach them."""

_PLAYER_MM2 = 300.0 * 150.0
"""Two melds side by side, with gaps round them."""

_REACH_MM = 600
"""Nobody lays a card farther than this from the middle of the view, however much a slanting camera sees."""

_CELL_MM = 5

_CUT_CARD_LENGTHS = 0.06
"""A corner that is out of the frame by less than this has lost no index, and may be misplaced."""


def shows_enough_table(seen: Observation, players: int) -> bool:
    """Whether the piles and every player's melds would fit into the view, wherever the players sit."""
    in_view = _table_in_view(seen)
    across_mm = 2 * _CELL_MM * cv2.distanceTransform(in_view, cv2.DIST_L2, cv2.DIST_MASK_PRECISE).max()
    area_mm2 = _CELL_MM**2 * np.count_nonzero(in_view)
    return bool(across_mm >= _LEAST_ACROSS_MM and area_mm2 >= _PILES_MM2 + players * _PLAYER_MM2)


def share_out_of_frame(seen: Observation, points: Floats) -> float:
    """The share of these places (n, 2), in steady pixels, that the frame does not show."""
    return float(np.mean(_pixels_outside(seen, points) > 0))


def is_cut(seen: Observation, card: CardReading) -> bool:
    return bool(_pixels_outside(seen, card.outline).max() > _CUT_CARD_LENGTHS * card.sides[1])


def _pixels_outside(seen: Observation, points: Floats) -> Floats:
    in_frame = seen.in_frame(points)
    return np.asarray(np.maximum(-in_frame, in_frame - seen.size).max(-1))


def _table_in_view(seen: Observation) -> Floats:
    """A map of the table within reach, set where the frame shows it."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * seen.size
    # A wide lens bends the frame's edges, so each is followed in steps.
    edge = np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1).reshape(-1, 2)
    steady = edge if seen.to_frame is None else project(np.linalg.inv(seen.to_frame), edge)
    radius = _REACH_MM // _CELL_MM
    shown, within_reach = np.zeros((2, 2 * radius + 3, 2 * radius + 3), np.uint8)
    cv2.fillPoly(shown, [(seen.plane.to_table(steady) / _CELL_MM + radius + 1).round().astype(np.int32)], 1)
    cv2.circle(within_reach, (radius + 1, radius + 1), radius, 1, cv2.FILLED)
    return np.asarray(shown & within_reach)

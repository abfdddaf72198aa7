"""The four suit shapes, drawn with random proportions."""

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.drawing.ink import trimmed
from models.drawing.rng import Rng

_SIDE = 128


def draw_pip(suit: str, rng: Rng) -> Picture:
    """Draw an upright mask of one suit."""
    mask = np.zeros((_SIDE, _SIDE), np.uint8)
    if suit == "D":
        turn = np.linspace(0, 2 * np.pi, 80)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        shapes = [0.5 + 0.48 * np.sign(circle) * np.abs(circle) ** rng.between(2.0, 2.7)]
    elif suit == "H":
        shapes = [_heart(rng)]
    elif suit == "S":
        shapes = [_heart(rng) * (1, -rng.between(0.76, 0.84)) + (0, 0.82), _stem(rng)]
    else:
        radius = rng.between(0.2, 0.24)
        turn = np.linspace(0, 2 * np.pi, 40)
        leaf = radius * np.column_stack([np.cos(turn), np.sin(turn)])
        centres = np.array([(0.5, radius), (radius, 0.57), (1 - radius, 0.57)])
        shapes = [*(leaf + centre for centre in centres), leaf * 0.55 + (0.5, 0.5), _stem(rng)]
    for shape in shapes:
        cv2.fillPoly(mask, [(shape * (_SIDE - 1)).astype(np.int32)], 255, cv2.LINE_AA)
    return trimmed(mask)


def _heart(rng: Rng) -> Floats:
    turn = np.linspace(0, 2 * np.pi, 90)
    across = np.sign(np.sin(turn)) * np.abs(np.sin(turn)) ** rng.between(2.0, 3.0)
    down = -np.cos(np.outer(turn, [1, 2, 3, 4])) @ np.array([13.0, -5.0, -2.0, -1.0])
    return np.column_stack([0.5 + 0.49 * across, (down - down.min()) / np.ptp(down)])


def _stem(rng: Rng) -> Floats:
    along = np.linspace(0, 1, 12)
    side = np.column_stack([0.02 + rng.between(0.1, 0.22) * along**3, 0.5 + 0.49 * along])
    return np.asarray(np.vstack([side, side[::-1] * (-1, 1)]) + np.array([0.5, 0]))

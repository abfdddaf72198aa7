"""What the detector's coarse map of faces and backs says beyond the cards that were read."""

from collections.abc import Iterable

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.reading import CardReading
from vision.observation import Point

_SMALLEST_BACK_CARDS = 0.55
"""A face-down pile covers at least this share of a card's area."""

_LARGEST_BACK_CARDS = 2.2
"""An untidy one covers at most this much."""


def under(cards: Iterable[CardReading], size: tuple[int, int], shape: tuple[int, ...]) -> Picture:
    """A mask of this shape over the picture, set under these cards and just round them."""
    mask, cell = np.zeros(shape, np.uint8), np.array(size) / shape[::-1]
    outlines = np.reshape([card.outline for card in cards], (-1, 4, 2))
    centres = outlines.sum(1, keepdims=True) / 4
    for outline in ((centres + 1.15 * (outlines - centres)) / cell - 0.5).round().astype(np.int32):
        cv2.fillConvexPoly(mask, outline, 1)
    return mask


def unread_faces(faces: Floats, read: Picture) -> Picture:
    """A mask of the faces that are not `read`: in glare or blur, or with their indices covered."""
    left = cv2.subtract((faces > 0.5).view(np.uint8), read)
    return cv2.morphologyEx(left, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))


def free_backs(backs: Floats, people: Picture, size: tuple[int, int], card_area: float) -> tuple[Point, ...]:
    """The middle of each face-down pile that lies free of people and of the picture's edge."""
    mask = (cv2.resize(backs, None, fx=2, fy=2) > 0.5).view(np.uint8)
    cell = np.array(size) / mask.shape[::-1]
    card_cells = card_area / cell.prod()
    # Lines on a patterned cloth can pass for a back; a real one is wider.
    wide = np.ones((round(0.3 * card_cells**0.5) | 1,) * 2, np.uint8)
    free, (rows, columns) = [], mask.shape
    opened = cv2.morphologyEx(mask, cv2.MORPH_OPEN, wide)
    for contour in cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        moments = cv2.moments(contour)
        area = moments["m00"] + width + height  # a contour runs through the middle of its edge cells
        inside = min(x, y, columns - x - width, rows - y - height) > 0
        on_someone = 4 * people[y // 2 : (y + height) // 2, x // 2 : (x + width) // 2].sum() > area / 3
        if _SMALLEST_BACK_CARDS < area / card_cells < _LARGEST_BACK_CARDS and inside and not on_someone:
            middle = (np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1) + 0.5) * cell
            free.append((float(middle[0]), float(middle[1])))
    return tuple(free)

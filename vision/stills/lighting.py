"""Measuring the light and the focus on the table. Each function takes a grey picture."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.reading import CardReading
from vision.observing.plane import Plane

_PLAY_RADIUS_MM = 400
"""Beyond this, from the middle of the view, a window or a dark floor says nothing about the table."""

_DARKEST_PAPER, _DARKEST_TABLE = 75, 30
_BURNT, _GLARE_SHARE = 250, 0.004

_SHADE_OF_CLOTH, _LIGHTEST_SHADE, _SHADE_SHARE = 0.25, 40, 0.12
"""Shade is darker than the first of these times the lit cloth, and than the second. It matters from the
third, a share of the playing area that a black sleeve does not reach."""

_MOST_BLUR_CARD_HEIGHTS = 0.0115


def playing_area(grey: Picture, plane: Plane) -> Picture:
    """A mask of the table round the middle of the view."""
    height, width = grey.shape
    cells = np.stack(np.meshgrid(np.linspace(0, width, 96), np.linspace(0, height, 96)), axis=-1)
    near = np.linalg.norm(plane.to_table(cells), axis=-1) < _PLAY_RADIUS_MM
    return np.asarray(cv2.resize(near.astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST))


def is_dark(grey: Picture, cards: Sequence[CardReading]) -> bool:
    if not cards:
        return bool(np.percentile(grey, 99) < _DARKEST_TABLE)
    return median(_paper(grey, card) for card in cards) < _DARKEST_PAPER


def is_partly_dark(grey: Picture, cards: Sequence[CardReading], area: Picture) -> bool:
    """Whether part of the table is in deep shade. A dark or patterned cloth is not that."""
    if any(_paper(grey, card) < _DARKEST_PAPER for card in cards):
        return True
    beside = _mask(grey, cards, grown=1.8) > _mask(grey, cards, grown=1.2)
    cloth = np.percentile(grey[beside] if beside.any() else grey, 75)
    span = max(3, round(median(card.sides[0] for card in cards)))
    without_pattern = cv2.morphologyEx(
        cv2.blur(grey, (5, 5)), cv2.MORPH_CLOSE, np.ones((span, span), np.uint8)
    )
    shade = without_pattern < min(_SHADE_OF_CLOTH * cloth, _LIGHTEST_SHADE)
    return bool(shade[area > 0].sum() > _SHADE_SHARE * area.sum())


def has_glare(grey: Picture, legible: Sequence[CardReading], area: Picture) -> bool:
    """Glare is a burnt-out patch. White card that is burnt out but still `legible` is not one."""
    burnt = (grey >= _BURNT).astype(np.uint8) & area
    if legible and median(_paper(grey, card) for card in legible) > _BURNT - 10:
        burnt[_mask(grey, legible, grown=1.2) > 0] = 0
    return bool(cv2.erode(burnt, np.ones((5, 5), np.uint8)).mean() > _GLARE_SHARE)


def is_out_of_focus(grey: Picture, cards: Sequence[CardReading]) -> bool:
    return median(_blur_pixels(grey, card) / card.sides[1] for card in cards) > _MOST_BLUR_CARD_HEIGHTS


def _mask(grey: Picture, cards: Sequence[CardReading], grown: float = 1.0) -> Picture:
    mask = np.zeros_like(grey)
    for card in cards:
        outline: Floats = card.centre + grown * (card.outline - card.centre)
        cv2.fillConvexPoly(mask, outline.round().astype(np.int32), 1)
    return mask


def _paper(grey: Picture, card: CardReading) -> float:
    """The brightness of this card's white."""
    inside = _mask(grey, [card]) > 0
    return float(np.percentile(grey[inside] if inside.any() else grey, 80))


def _blur_pixels(grey: Picture, card: CardReading) -> float:
    """The spread of the sharpest edge near an index, from how much a known blur flattens it."""
    side = max(16, round(0.4 * card.sides[1]))
    patch = cv2.getRectSubPix(grey, (side, side), card.indices[0].tolist()).astype(np.float32)
    least, most = 0.8, 2.0
    slopes = []
    for added in (least, most):
        soft = cv2.GaussianBlur(patch, (0, 0), added)
        slopes.append(np.percentile(np.hypot(*np.gradient(soft)), 99.5) + 1e-3)
    ratio = max(1.01, float(slopes[0] / slopes[1]) ** 2)
    return float(np.sqrt(max(0.0, (most**2 - ratio * least**2) / (ratio - 1))))

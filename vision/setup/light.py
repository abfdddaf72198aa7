"""Measuring the light and the focus on the table. Each function takes a grey picture."""

import math
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.reading import CardReading
from vision.perception.plane import Plane

_PLAY_RADIUS_MM = 400
"""Beyond this, from the middle of the view, a window or a dark floor says nothing about the table."""

DIM_PAPER = 75
"""White card that is darker than this, of 255, reads well or badly with the camera's noise."""

DARKEST_PAPER = 45
"""At a fifth of full exposure, cards start to be missed even in a clean picture."""

_DARKEST_TABLE = 30
"""With no card to go by, the picture is too dark if nearly all of it is darker than this."""

_BURNT = 250
"""From this level up, the sensor has no detail left."""

_GLARE_SHARE = 0.004
"""A burnt patch of this share of the picture can hide a card's corner."""

_SHADE_OF_CLOTH = 0.25
"""Deep shade is darker than this share of the lit cloth. An arm's shadow is lighter."""

_LIGHTEST_SHADE = 40
"""On a pale cloth it must be darker than this too, since cards are still read in the rest."""

_SHADE_SHARE = 0.12
"""Shade matters from this share of the playing area, which a black sleeve does not reach."""

_CARDS_FOR_FOCUS = 7
"""More would cost time and tell no more."""

_MAP_PIXELS = 480
"""The longer side of the maps of shade and glare. The check runs again and again, so they are kept small."""


def playing_area(plane: Plane) -> Picture:
    """A small map of the picture, set on the table round the middle of the view."""
    width, height = plane.size
    cells = np.stack(np.meshgrid(np.linspace(0, width, 48), np.linspace(0, height, 48)), axis=-1)
    near = np.linalg.norm(plane.to_table(cells), axis=-1) < _PLAY_RADIUS_MM
    size = [max(1, round(side * min(1, _MAP_PIXELS / max(plane.size)))) for side in plane.size]
    return np.asarray(cv2.resize(near.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST))


def is_dark(grey: Picture, cards: Sequence[CardReading], least_paper: float) -> bool:
    if not cards:
        return bool(np.percentile(grey[::4, ::4], 99) < _DARKEST_TABLE)
    return median(_paper(grey, card) for card in cards) < least_paper


def is_partly_dark(grey: Picture, cards: Sequence[CardReading], least_paper: float, area: Picture) -> bool:
    """Whether part of the table is in deep shade. A dark or patterned cloth is not that."""
    if any(_paper(grey, card) < least_paper for card in cards):
        return True
    small, scale = _like(grey, area)
    beside = _mask(small, cards, scale, grown=1.8) > _mask(small, cards, scale, grown=1.2)
    cloth = np.percentile(small[beside] if beside.any() else small, 75)
    span = max(3, round(scale * median(card.sides[0] for card in cards)))
    without_pattern = cv2.morphologyEx(
        cv2.blur(small, (3, 3)), cv2.MORPH_CLOSE, np.ones((span, span), np.uint8)
    )
    shade = without_pattern < min(_SHADE_OF_CLOTH * cloth, _LIGHTEST_SHADE)
    return bool(shade[area > 0].sum() > _SHADE_SHARE * area.sum())


def has_glare(grey: Picture, legible: Sequence[CardReading], area: Picture) -> bool:
    """Glare is a burnt-out patch. White card that is burnt out but still `legible` is not one."""
    small, scale = _like(grey, area)
    burnt = (small >= _BURNT).astype(np.uint8) & area
    if legible and median(_paper(grey, card) for card in legible) > _BURNT - 10:
        burnt[_mask(small, legible, scale, grown=1.2) > 0] = 0
    return bool(cv2.erode(burnt, np.ones((2, 2), np.uint8)).mean() > _GLARE_SHARE)


def blur_card_heights(grey: Picture, cards: Sequence[CardReading]) -> float:
    some = cards[:: math.ceil(len(cards) / _CARDS_FOR_FOCUS)]
    return median(_blur_pixels(grey, card) / card.sides[1] for card in some)


def _like(grey: Picture, area: Picture) -> tuple[Picture, float]:
    """The picture at the size of this map, and the scale of that."""
    return cv2.resize(grey, area.shape[::-1]), area.shape[1] / grey.shape[1]


def _mask(small: Picture, cards: Sequence[CardReading], scale: float, grown: float) -> Picture:
    mask = np.zeros_like(small)
    for card in cards:
        outline: Floats = scale * (card.centre + grown * (card.outline - card.centre))
        cv2.fillConvexPoly(mask, outline.round().astype(np.int32), 1)
    return mask


def _paper(grey: Picture, card: CardReading) -> float:
    """The brightness of this card's white, from points spread over the part of it that is in view."""
    steps = np.linspace(0.03, 0.97, 24)[:, None]
    first, second, third, fourth = card.outline
    near, far = first + steps * (second - first), fourth + steps * (third - fourth)
    points = (near + steps[:, None] * (far - near)).reshape(-1, 2).astype(int)
    inside = points[((points >= 0) & (points < grey.shape[::-1])).all(1)]
    levels = np.sort(grey[inside[:, 1], inside[:, 0]] if len(inside) else grey, axis=None)
    return float(levels[int(0.8 * len(levels))])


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

"""What the pixels in the middle of a card's outline show: a court's picture, pips, or nothing."""

import math

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.labels import GRID_COLUMNS, GRID_ROWS
from models.cards.outline_regressor import CardShape
from models.cards.rectify import Pyramid

_CARD_SIZE = 40, 56
"""The pixels across and down a whole card. A pip is then a blot, and a court's lines are still lines."""

_MARGIN = 9, 8
"""The pixels left off each side and each end, which hold the indices, any frame and the outline's error."""

_SHOWS = 0.8
"""A part of the face is looked at only if the regressor is this sure that nothing covers it."""

_LEAST_SHOWING = 0.3
"""With less than this share of its middle in view, a face says too little."""

_EDGE_CONTRASTS = 0.15
"""A pixel is busy if the light round it varies by this share of the index's contrast."""

_INK_CONTRASTS = 0.3
"""A pixel is ink if it is this much darker than the lightest of the face, so a tinted face is not."""

_WEIGHTS = np.array([15.47, 9.6, 3.16, -4.39, -12.09, 5.44, 1.4])
"""The weight of each measure that `court_logit` lists.

They are a logistic regression of court against number on 4,729 indices, 895 of them courts', as the nets
outlined them in rendered scenes of 16 decks. Some numbers had tinted faces, and each court was given a
random number of pips. Six other decks were held out.
"""

_BIAS = -4.1
"""The constant of the same fit."""

_BLANK = 0.12
"""A middle with less than this share busy bears no print. One rendered joker in 200 had so little."""

_SIZE = _CARD_SIZE[0] - 2 * _MARGIN[0], _CARD_SIZE[1] - 2 * _MARGIN[1]
_PLACES = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * _CARD_SIZE - _MARGIN - 0.5).astype(np.float32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def court_logit(pyramid: Pyramid, card_shape: CardShape, crop: Picture, pips: int) -> float | None:
    """Return the log odds that a face is a court's, and not that of the number `pips` in the classifier's
    `crop`.

    Pips are a few plain blots with hard edges. A court is busy all over, with faint edges, thin light lines
    and several colours. Returns None if too little of the face shows.
    """
    showing = _showing(card_shape.grid_seen)
    shown = cv2.countNonZero(showing)
    if shown < _LEAST_SHOWING * showing.size:
        return None
    colours = pyramid.cut_card(card_shape.corners, _PLACES, _SIZE)
    light, contrast = _light(colours), _contrast(crop)
    darkest = cv2.erode(light, _NEIGHBOURS)
    edges, thin_lines = cv2.dilate(light, _NEIGHBOURS) - darkest, light - cv2.dilate(darkest, _NEIGHBOURS)
    busy = np.count_nonzero(showing & (edges > int(_EDGE_CONTRASTS * contrast))) / shown
    ink_level = cv2.minMaxLoc(light, showing)[1] - _INK_CONTRASTS * contrast
    ink = np.count_nonzero(showing & (light < ink_level)) / shown
    # Neither red nor black ink is yellow or blue.
    yellowness = np.subtract(colours[..., 1], colours[..., 0], dtype=np.int16)
    pips_lacking = 1 - pips / 10
    measures = (
        busy,
        busy * pips_lacking,
        ink * pips_lacking,
        pips_lacking,
        math.log(cv2.mean(edges, showing)[0] / contrast + 0.02),
        math.log(cv2.mean(thin_lines, showing)[0] / contrast + 0.005),
        math.log(cv2.meanStdDev(yellowness, mask=showing)[1].item() / contrast + 0.01),
    )
    return float(_WEIGHTS @ measures + _BIAS)


def is_blank(pyramid: Pyramid, card_shape: CardShape, crop: Picture) -> bool:
    """Say whether the middle of the outline bears neither a picture of its own nor another card's print.

    All of it is judged, because the regressor takes blank paper for something that covers the card.
    """
    light = _light(pyramid.cut_card(card_shape.corners, _PLACES, _SIZE))
    edges = cv2.morphologyEx(light, cv2.MORPH_GRADIENT, _NEIGHBOURS)
    return bool(np.count_nonzero(edges > _EDGE_CONTRASTS * _contrast(crop)) < _BLANK * edges.size)


def _showing(grid_seen: Floats) -> Picture:
    whole = cv2.resize(grid_seen.reshape(GRID_ROWS, GRID_COLUMNS), _CARD_SIZE)
    return np.asarray(whole[_MARGIN[1] : -_MARGIN[1], _MARGIN[0] : -_MARGIN[0]] > _SHOWS).view(np.uint8)


def _light(colours: Picture) -> Picture:
    """Return each pixel's darkest colour, in which red ink is as dark as black."""
    return np.asarray(np.minimum(np.minimum(colours[..., 0], colours[..., 1]), colours[..., 2]))


def _contrast(crop: Picture) -> float:
    """Say how much darker the index in the classifier's crop is than its paper."""
    lights = np.sort(_light(crop[6:-6, 10:-10]), axis=None, kind="stable")
    return max(8.0, float(lights[-len(lights) // 7]) - float(lights[len(lights) // 36]))

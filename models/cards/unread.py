"""Face-up cards on which no index was read, found by what is left of the detector's map of faces."""

from collections.abc import Iterator, Sequence
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, Picture, area, sides
from models.cards.index_detector import STRIDE, IndexDetector
from models.cards.labels import CARD_NAMES
from models.cards.reading import CardReading
from models.resizing import shrunk

_CARD_PIXELS = 110
"""The height at which the detector is shown the cards."""

_CELL = 4
"""Pixels of the detector's picture for each cell of the mask."""

_BLIND_PIXELS = 640, 320
"""With no card to go by, the picture is looked at with these longer sides."""

_LONGEST_PIXELS = 2000
_FACE = 0.6

_PART = 0.4
"""A patch of face with less than this share of a card's area is passed over."""

_WHOLE = 0.75
"""A patch with this share of a card's area is a whole card."""

_TOO_LARGE = 1.5
"""A patch of more cards' areas than this is something else, such as a sheet of paper."""

_BLANK = 0.005
"""With less ink than this share, it is a slip of paper. An ace's one pip is twice as much."""

_BARE_JOKER = 0.6
"""The confidence that a whole card with a picture in its middle and nothing in its corners is a joker."""

_UPRIGHT = 100, 140


def unread_faces(picture: Picture, read: Sequence[CardReading], detector: IndexDetector) -> list[CardReading]:
    """Return a reading for each face that none of those `read` accounts for."""
    known = [card for card in read if card.real > 0.5]
    if plain := [card for card in known if card.real > 0.95]:
        scales = [_CARD_PIXELS / median(card.sides[1] for card in plain)]
    else:
        scales = [pixels / max(picture.shape) for pixels in _BLIND_PIXELS]
    found: list[CardReading] = []
    for scale in scales:
        bounded = min(scale, 2.0, _LONGEST_PIXELS / max(picture.shape))
        for outline, filled in _patches(picture, bounded, known + found, detector):
            width, height = sides(outline)
            shaped = filled > 0.85 and 1.2 < height / width < 1.75
            share = _share_of_a_card(outline, plain) if plain else float(shaped)
            if (
                _PART < share < _TOO_LARGE
                and filled > 0.7
                and (ink := _ink(picture, outline)).mean() > _BLANK
            ):
                found.append(_reading(outline, joker=shaped and share > _WHOLE and _is_bare_picture(ink)))
    return found


def _share_of_a_card(outline: Floats, cards: Sequence[CardReading]) -> float:
    nearest = sorted(cards, key=lambda card: float(np.hypot(*(card.centre - outline.mean(0)))))
    return area(outline) / median(card.area for card in nearest[:3])


def _patches(
    picture: Picture, scale: float, known: Sequence[CardReading], detector: IndexDetector
) -> Iterator[tuple[Floats, float]]:
    """Yield the rectangle round each patch of face that is left over, and the share of it that the patch
    fills.
    """
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    faces = detector.look(shrunk(picture, size), 1.0)[1][..., 0]
    mask = (cv2.resize(faces, None, fx=STRIDE / _CELL, fy=STRIDE / _CELL) > _FACE).view(np.uint8)
    for card in known:
        outline = (card.centre + 1.08 * (card.outline - card.centre)) * scale / _CELL - 0.5
        cv2.fillConvexPoly(mask, cv2.convexHull(outline.round().astype(np.int32)), 0)
    opened = cv2.morphologyEx(mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9)))
    for contour in cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (across, down), degrees = cv2.minAreaRect(contour)
        box = (cv2.boxPoints((centre, (across + 1, down + 1), degrees)) + 0.5) * _CELL / scale
        outline = box if np.less(*sides(box)) else np.roll(box, 1, axis=0)
        yield outline, cv2.contourArea(contour) / max(1.0, across * down)


def _reading(outline: Floats, *, joker: bool) -> CardReading:
    odds, confidence = np.full(len(CARD_NAMES), 1 / len(CARD_NAMES)), _BARE_JOKER if joker else 0.0
    return CardReading(outline, outline.mean(0)[None], odds, confidence, 1.0, real=0.9, is_joker=joker)


def _ink(picture: Picture, outline: Floats) -> Floats:
    """Say where the face is printed on, with the card upright and its rim left off."""
    width, height = _UPRIGHT
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    card = cv2.warpPerspective(
        picture, cv2.getPerspectiveTransform(outline.astype(np.float32), frame), _UPRIGHT
    )
    darkest = card[9:-9, 8:-8].min(2)
    return np.asarray(darkest < 0.7 * np.percentile(darkest, 85))


def _is_bare_picture(ink: Floats) -> bool:
    corners = [ink[::down, ::across][:21, :9].mean() for down in (1, -1) for across in (1, -1)]
    return bool(sorted(corners)[2] < 0.04 and ink[26:-26, 17:-17].mean() > 0.2)

"""Painting out every card that is not known to lie on the table, legible or not."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.reading import CardReading
from vision.observing.people import PeopleSeen

_PAINT = 128, 128, 128
_MASK_PIXELS, _HAND_PIXELS = 480, 50
_LIKELY, _SURE = 0.3, 0.75


def blanked(
    picture: Picture,
    lying: Sequence[CardReading],
    withheld: Sequence[CardReading],
    faces: Floats,
    people_seen: PeopleSeen,
) -> Picture:
    """`faces` is the finder's map of card faces, and spans the picture. Any one of three signs is enough."""
    scale = _MASK_PIXELS / max(picture.shape)
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    held = (cv2.resize(people_seen.held_cards, size) > _LIKELY).view(np.uint8)
    # The finder takes pale skin and floorboards for faces, so away from the hands it must be sure.
    least = np.full(held.shape, _SURE, np.float32)
    for arm in people_seen.arms:
        cv2.circle(least, [round(each * scale) for each in arm.tip], _HAND_PIXELS, _LIKELY, -1)
    face = (cv2.resize(faces, size) > least).view(np.uint8)
    on_table = _filled(np.zeros_like(face), lying, scale, 1.1)
    stray = cv2.morphologyEx(cv2.subtract(face, cv2.dilate(on_table, _disc(5))), cv2.MORPH_OPEN, _disc(3))
    secret = cv2.max(cv2.subtract(cv2.dilate(stray, _disc(13)), on_table), cv2.dilate(held, _disc(9)))
    _filled(secret, [card for card in withheld if card.confidence > _LIKELY], scale, 1.2)
    for card in withheld:
        for index in (card.indices * scale).round().astype(int).tolist():
            cv2.circle(secret, index, max(3, round(0.3 * card.sides[0] * scale)), 1, -1)
    painted = picture.copy()
    painted[cv2.resize(secret, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0] = _PAINT
    return painted


def _filled(mask: Picture, cards: Sequence[CardReading], scale: float, growth: float) -> Picture:
    for card in cards:
        outline = (card.centre + growth * (card.outline - card.centre)) * scale
        cv2.fillConvexPoly(mask, cv2.convexHull(outline.round().astype(np.int32)), 1)
    return mask


def _disc(width: int) -> Picture:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))

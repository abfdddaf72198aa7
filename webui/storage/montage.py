"""Bringing cards that lie far apart together in one picture, so that a phone shows them legibly."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from models.arrays import Floats, Picture
from scorekeeper.rules.photos import Photo
from vision.photos.groups import connected, touching
from vision.photos.photo_reading import PhotoReading
from vision.photos.pictures import Cutout, masked

_GAP_PIXELS = 12
"""It keeps one pile's outline from touching the next."""

_WIDTH_TO_HEIGHT = 2.5
"""A wide picture leaves room under it on a phone."""


def side_by_side(picture: Picture, outlines: Sequence[Floats]) -> tuple[Picture, list[Floats]]:
    """A picture of each pile's surroundings, set in rows, and where the outlines are in it."""
    piles = connected(len(outlines), lambda a, b: touching(outlines[a], outlines[b]))
    # Room is left for the part of a card beyond the frame, or its outline would lie on its neighbour.
    boxes = [
        cv2.boundingRect(np.concatenate([outlines[n] for n in pile]).round().astype(np.int32))
        for pile in piles
    ]
    row_width = math.sqrt(_WIDTH_TO_HEIGHT * sum(width * height for _, _, width, height in boxes))
    places, x, y, bottom = [], 0, 0, 0
    for _, _, width, height in boxes:
        if x and x + width / 2 > row_width:
            x, y = 0, bottom + _GAP_PIXELS
        places.append((x, y))
        x, bottom = x + width + _GAP_PIXELS, max(bottom, y + height)
    right = max(x + box[2] for (x, _), box in zip(places, boxes, strict=True))
    montage, moved = np.zeros((bottom, right, 3), np.uint8), list(outlines)
    for pile, (left, top, width, height), (x, y) in zip(piles, boxes, places, strict=True):
        shift = np.array([[1.0, 0, -left], [0, 1.0, -top]])
        montage[y : y + height, x : x + width] = cv2.warpAffine(picture, shift, (width, height))
        for n in pile:
            moved[n] = outlines[n] + np.array([x - left, y - top])
    return montage, moved


def pictured(reading: PhotoReading) -> tuple[Photo, Cutout]:
    """A photo masked to its cards, and each card with its place in that picture."""
    cutout = masked(*side_by_side(reading.picture, [each.outline for each in reading.readings]))
    cards = []
    for shown, read, outline in zip(reading.photo.cards, reading.readings, cutout.outlines, strict=True):
        # The outline is turned so that it starts, along a short side, at the corner of the clearest index.
        nearest = int(np.linalg.norm(read.outline - read.indices[0], axis=1).argmin())
        corners = outline[[nearest, nearest ^ 1, nearest ^ 2, nearest ^ 3]].round().astype(int).tolist()
        cards.append(replace(shown, outline=tuple((x, y) for x, y in corners)))
    return replace(reading.photo, cards=tuple(cards), size=cutout.size), cutout

"""Photos such as a phone takes, drawn on the spot, with the grain that makes their files large."""

import cv2
import numpy as np

from models.cards.labels import CARD_NAMES
from tests.models.layout import picture_of

SIZES = {12: (4032, 3024), 48: (8064, 6048)}
"""The width and height for each number of megapixels."""

_DRAWN = 2016, 1512


def hand_of_cards(seed):
    """Return the names of seven cards, and their places in a row."""
    random = np.random.default_rng(seed)
    names = random.choice(CARD_NAMES, 7, replace=False).tolist()
    return [
        (name, 600 + 130 * n, 750 + random.normal(0, 8), random.normal(0, 3)) for n, name in enumerate(names)
    ]


def whole_deck():
    return [(name, 300 + 112 * (n // 4), 215 + 360 * (n % 4)) for n, name in enumerate(CARD_NAMES)]


def write_photo(path, cards, megapixels=12):
    drawn = picture_of(*cards, size=_DRAWN, scale=0.9 if len(cards) > 13 else 1.5)
    picture = cv2.resize(drawn, SIZES[megapixels])
    grain = np.random.default_rng(0).integers(0, 14, (504, 504, 3), np.uint8)
    picture = cv2.add(picture, cv2.repeat(grain, picture.shape[0] // 504, picture.shape[1] // 504))
    path.write_bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 94])[1].tobytes())
    return path

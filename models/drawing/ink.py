"""Masks of ink (255 is full ink), and printing them on a picture."""

import cv2
import numpy as np

from models.arrays import Picture
from models.drawing.rng import Colour

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


def trimmed(mask: Picture) -> Picture:
    """Return the mask without its blank margins."""
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


def sized(picture: Picture, width: float, height: float) -> Picture:
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def shrunk_to(picture: Picture, longest_side: int) -> Picture:
    """Return the picture in its own proportions, and never larger than it was."""
    scale = min(1.0, longest_side / max(picture.shape[:2]))
    return sized(picture, picture.shape[1] * scale, picture.shape[0] * scale)


def paint(picture: Picture, mask: Picture, centre: tuple[float, float], colour: Colour) -> Box:
    """Print a mask in place and return where it went. It is moved in from the top and left edges."""
    height, width = mask.shape
    x, y = max(0, round(centre[0] - width / 2)), max(0, round(centre[1] - height / 2))
    patch = picture[y : y + height, x : x + width]
    cover = mask[: patch.shape[0], : patch.shape[1], None] / np.float32(255)
    patch[:] = patch + (np.array(colour, np.float32) - patch) * cover
    return x, y, x + width, y + height

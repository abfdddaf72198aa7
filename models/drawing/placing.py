"""Laying a card or an arm on a picture of a table, in perspective and with a shadow."""

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed, project
from models.drawing.faces import HEIGHT, Face

Footprint = tuple[tuple[slice, slice], Picture]
"""The part of the picture that was drawn on, and where in it the thing is opaque."""


def face_corners(face: Face) -> Floats:
    """Return the corners clockwise from the top left, in pixels of the face."""
    left, top, right, bottom = -0.5, -0.5, face.width - 0.5, HEIGHT - 0.5
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def lay_card(
    picture: Picture, face: Face, matrix: Floats, shadow: float = 0.25, tint: Floats | None = None
) -> Footprint | None:
    """Draw a face in place. `matrix` takes its pixels to the picture's."""
    corners = project(matrix, face_corners(face))
    if np.hypot(*(corners[2] - corners[0])) > 0.62 * np.hypot(face.width, HEIGHT):
        return lay(picture, face.picture, matrix, shadow, 5, tint)
    return lay(picture, face.half_size, matrix @ placed(0.5, 0.5, scale=2), shadow, 5, tint)


def lay(
    picture: Picture,
    sprite: Picture,
    matrix: Floats,
    shadow: float,
    shadow_pixels: int,
    tint: Floats | None = None,
) -> Footprint | None:
    """Draw a BGRA sprite in place. Returns None if it falls outside the picture."""
    height, width = sprite.shape[:2]
    corners = project(matrix, np.array([(0, 0), (width, 0), (width, height), (0, height)], float))
    limit = picture.shape[1::-1]
    left, top = np.clip(corners.min(0) - shadow_pixels, 0, limit).astype(int)
    right, bottom = np.clip(corners.max(0) + shadow_pixels, 0, limit).astype(int)
    if min(right - left, bottom - top) < 3:
        return None
    size = int(right - left), int(bottom - top)
    warped = cv2.warpPerspective(sprite, placed(-left, -top) @ matrix, size, borderValue=(160, 160, 160, 0))
    alpha = cv2.extractChannel(warped, 3)
    colours = cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)
    if tint is not None:
        colours = cv2.transform(colours, np.diag(tint))
    window = slice(top, bottom), slice(left, right)
    anchor = shadow_pixels // 4, shadow_pixels // 4
    cast = cv2.convertScaleAbs(cv2.blur(alpha, (shadow_pixels,) * 2, anchor=anchor), alpha=-shadow, beta=255)
    kept = cv2.multiply(cv2.bitwise_not(alpha), cast, scale=1 / 255)
    picture[window] = cv2.add(
        cv2.multiply(picture[window], cv2.cvtColor(kept, cv2.COLOR_GRAY2BGR), scale=1 / 255),
        cv2.multiply(colours, cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), scale=1 / 255),
    )
    return window, alpha > 127

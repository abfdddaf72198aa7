"""Pictures for people to look at: cards cut out of a frame, and photos marked with what was read."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.reading import LIKELY, CardReading
from models.resizing import shrunk

LONGEST_SIDE_PIXELS = 960
"""Enough to read an index on a phone, at about 50 kB a picture."""

_ILLEGIBLE_CELLS = 24
"""Across the longer side. The pips of a card that fills a third of the picture still run together."""

_GROUND = 48
_SURE, _UNSURE = (60, 150, 20), (0, 120, 230)


@dataclass(frozen=True, eq=False)
class Cutout:
    """A JPEG that shows nothing but cards, and where their outlines are in it."""

    jpeg: bytes
    size: tuple[int, int]
    outlines: list[Floats]


def masked(picture: Picture, outlines: Sequence[Floats]) -> Cutout:
    """Cropped to these outlines, and plain grey outside them. With none in view it is all grey."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [_pixels(outline)], 255)
    left, top, width, height = cv2.boundingRect(mask)
    window = slice(top, top + max(height, 1)), slice(left, left + max(width, 1))
    shown = cv2.copyTo(picture[window], mask[window], np.full_like(picture[window], _GROUND))
    scale = min(1.0, LONGEST_SIDE_PIXELS / max(shown.shape))
    if scale < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        shown = shrunk(shown, size)
    jpeg = cv2.imencode(".jpg", shown, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
    moved = [(outline - (left, top)) * scale for outline in outlines]
    return Cutout(jpeg, (shown.shape[1], shown.shape[0]), moved)


def illegible(picture: Picture) -> Picture:
    """A small copy in which the room can be recognised, but no card. For frames that nothing has screened."""
    scale = _ILLEGIBLE_CELLS / max(picture.shape[:2])
    columns, rows = (max(1, round(side * scale)) for side in picture.shape[1::-1])
    cells = cv2.resize(picture, (columns, rows), interpolation=cv2.INTER_AREA)
    return cv2.resize(cells, None, fx=12, fy=12, interpolation=cv2.INTER_CUBIC)


def annotated(picture: Picture, readings: Sequence[CardReading]) -> Picture:
    """A copy with each card outlined and named: green if sure, orange with a question mark if not."""
    marked = picture.copy()
    for reading in readings:
        thickness = max(1, round(_width(reading) / 70))
        cv2.polylines(marked, [_pixels(reading.outline)], True, _colour(reading), thickness, cv2.LINE_AA)
    for reading in readings:
        _label(marked, reading)
    return marked


def _label(picture: Picture, reading: CardReading) -> None:
    """Write the name just outside the card's index, so that the two can be compared."""
    name = reading.name if reading.confidence > LIKELY else ""
    text, font = name + ("" if reading.sure else "?"), cv2.FONT_HERSHEY_SIMPLEX
    scale = max(0.4, _width(reading) / 260)
    thickness = max(1, round(2 * scale))
    size = np.array(cv2.getTextSize(text, font, scale, thickness)[0])
    index = reading.indices[0]
    middle = index + (index - reading.centre) * 0.4
    corner = np.maximum(np.minimum(middle - size / 2, np.array(picture.shape[1::-1]) - size - 3), 3)
    (left, top), (right, bottom) = _pixels(np.array([corner, corner + size])).tolist()
    cv2.rectangle(picture, (left - 3, top - 3), (right + 3, bottom + 3), _colour(reading), cv2.FILLED)
    cv2.putText(picture, text, (left, bottom), font, scale, (255, 255, 255), thickness, cv2.LINE_AA)


def _colour(reading: CardReading) -> tuple[int, int, int]:
    return _SURE if reading.sure else _UNSURE


def _width(reading: CardReading) -> float:
    return float(np.hypot(*(reading.outline[1] - reading.outline[0])))


def _pixels(points: Floats) -> Floats:
    return points.round().astype(np.int32)

"""Drawing what the camera makes of the table on a blanked picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.arrays import Floats, Picture
from vision.observation import Observation
from vision.perception.plane import Plane
from vision.photos.pictures import annotated
from vision.setup.seats import Seat

GRID_MM, _GRID_RADIUS_MM = 100, 550

_MARGIN = 0.07
"""The camera check's border, as a share of the picture's longer side. Room out of frame is drawn in it."""

_WHITE, _GROUND = (255, 255, 255), (29, 31, 27)
_BLIND, _SEAT, _HAND, _BACK = (150, 140, 255), (99, 205, 246), (255, 190, 60), (230, 140, 200)


def inspection(picture: Picture, seen: Observation) -> Picture:
    """A copy with the table's grid, blocked places, face-down piles, lying cards and hands."""
    drawn = annotated(_with_table(picture, seen), seen.cards)
    pen = _pen(drawn)
    for back in seen.backs:
        cv2.drawMarker(drawn, _point(back), _BACK, cv2.MARKER_SQUARE, 10 * pen, pen, cv2.LINE_AA)
    for arm in seen.arms:
        cv2.line(drawn, _point(arm.entry), _point(arm.tip), _HAND, pen, cv2.LINE_AA)
        cv2.circle(drawn, _point(arm.tip), 5 * pen, _HAND, cv2.FILLED, cv2.LINE_AA)
    tilt = f"   {seen.plane.tilt_degrees:.0f} degrees from overhead" if seen.cards else ""
    text = f"{seen.seconds:.1f} s   lying {len(seen.cards)}   held {seen.held}   hands {len(seen.arms)}{tilt}"
    _write(drawn, text, (drawn.shape[1] / 2, 9 * pen), _WHITE)
    return drawn


def survey(picture: Picture, seen: Observation, seats: Sequence[Seat]) -> Picture:
    """A bordered copy with the table's grid, the seats' room for melds and the blind spots. No words."""
    margin, pen = _margin(picture), _pen(picture)
    drawn = cv2.copyMakeBorder(
        _with_table(picture, seen),
        margin,
        margin,
        margin,
        margin,
        cv2.BORDER_CONSTANT,
        value=_GROUND,
    )
    rooms = [_pixels(seat.room + margin) for seat in seats]
    out_of_frame = np.zeros(drawn.shape[:2], np.uint8)
    for room in rooms:
        cv2.fillPoly(out_of_frame, [room], 1)
    out_of_frame[margin:-margin, margin:-margin] = 0
    _hatch(drawn, out_of_frame)
    cv2.polylines(
        drawn, [_pixels(card.outline + margin) for card in seen.cards], True, _WHITE, pen, cv2.LINE_AA
    )
    cv2.polylines(drawn, rooms, True, _SEAT, 2 * pen, cv2.LINE_AA)
    return drawn


def place_in_survey(point: Floats, picture: Picture) -> tuple[float, float]:
    """Where a point of this picture is in its survey, as shares of the width and the height."""
    margin = _margin(picture)
    x, y = np.clip((point + margin) / (np.array(picture.shape[1::-1]) + 2 * margin), 0.05, 0.95).tolist()
    return x, y


def _margin(picture: Picture) -> int:
    return round(_MARGIN * int(max(picture.shape)))


def _with_table(picture: Picture, seen: Observation) -> Picture:
    drawn = picture.copy()
    hidden = cv2.resize(seen.blocked.astype(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    if seen.cards:  # until a card lies, the plane is a guess
        lines = np.zeros_like(hidden)
        cv2.polylines(lines, _grid(seen.plane), False, 1, _pen(picture))
        for card in seen.cards:
            cv2.fillPoly(lines, [_pixels(card.outline)], 0)
        _tint(drawn, cv2.subtract(lines, hidden), _WHITE, 0.45)
    _hatch(drawn, hidden)
    return drawn


def _grid(plane: Plane) -> list[Floats]:
    """Lines on the table round the middle of the view, as a wide lens bends them."""
    lines = []
    for offset in range(-(_GRID_RADIUS_MM // GRID_MM) * GRID_MM, _GRID_RADIUS_MM, GRID_MM):
        reach = np.sqrt(_GRID_RADIUS_MM**2 - offset**2)
        across = np.stack([np.linspace(-reach, reach, 45), np.full(45, offset)], axis=1)
        for line in (across, across[:, ::-1]):
            pixels = plane.to_picture(line)
            # Points of the table behind the camera have no place in the picture.
            in_front = np.abs(plane.to_table(pixels) - line).max(1) < 1
            if in_front.sum() > 1:
                lines.append(_pixels(pixels[in_front]))
    return lines


def _hatch(picture: Picture, mask: Picture) -> None:
    """Light stripes on a darkened ground, so that a blind spot shows on any cloth."""
    (height, width), pen = mask.shape, _pen(picture)
    stripes = np.zeros_like(mask)
    for x in range(0, width + height, 12 * pen):
        cv2.line(stripes, (x, 0), (x - height, height), 1, pen + 1)
    _tint(picture, mask, _GROUND, 0.35)
    _tint(picture, cv2.bitwise_and(stripes, mask), _BLIND, 0.7)


def _tint(picture: Picture, mask: Picture, colour: tuple[int, int, int], share: float) -> None:
    table = np.arange(256).reshape(256, 1, 1) * (1 - share) + np.array(colour) * share
    cv2.copyTo(cv2.LUT(picture, table.astype(np.uint8)), mask, picture)


def _write(picture: Picture, text: str, middle: tuple[float, float], colour: tuple[int, int, int]) -> None:
    """On a dark ground, and moved in from the edge if need be."""
    pen, font = _pen(picture), cv2.FONT_HERSHEY_SIMPLEX
    scale, pad = max(picture.shape) / 1900, 3 * pen
    box = np.array(cv2.getTextSize(text, font, scale, pen)[0])
    corner = np.maximum(np.minimum(np.array(middle) - box / 2, picture.shape[1::-1] - box - pad), pad)
    (left, top), (right, bottom) = _point(corner), _point(corner + box)
    cv2.rectangle(picture, (left - pad, top - pad), (right + pad, bottom + pad), _GROUND, cv2.FILLED)
    cv2.putText(picture, text, (left, bottom), font, scale, colour, pen, cv2.LINE_AA)


def _pen(picture: Picture) -> int:
    return max(1, round(int(max(picture.shape)) / 900))


def _pixels(points: Floats) -> Floats:
    return np.clip(points, -1e5, 1e5).round().astype(np.int32)


def _point(point: Floats | tuple[float, float]) -> tuple[int, int]:
    x, y = _pixels(np.asarray(point)).tolist()
    return x, y

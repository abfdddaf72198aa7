"""Keeping the people net's maps up to date, by running it only on the parts of the picture that moved."""

import math

import cv2
import numpy as np

from models.arrays import Picture
from models.people.detector import MASK_STRIDE, SIDE_STEP, STRIDE, Maps, PeopleDetector
from vision.perception.relighting import relit
from vision.perception.steady_frame import Box

CHANGE_LEVELS = 12
"""A pixel has changed if one of its channels has by more than this."""

_LEAST_PIXELS = 20
"""Swaying only changes thin edges. Something has moved once the inside of a changed patch has this area."""

_CONTEXT_PIXELS = 24
"""The net needs to see this far round what moved. Its maps then hardly differ from those of the whole."""

_CONTEXT_HANDS = 0.5
"""Seen close up, it needs this share of a hand's length, or it would take some fingers for another hand."""

_LEAST_SIDE = 96
"""A window is at least this long, so that it holds a whole hand and its wrist."""

_MOST_SHARE = 0.7
"""Windows that take this share of the picture save little, and a look at the whole would soon be owed."""

_WHOLE_SECONDS = 1.5
"""The whole picture is looked at this often, for what has crept or swayed."""

_UNCHANGED_SECONDS = 8.0
"""A picture with no change at all is looked at this often, since the remembered one fades towards it."""

_THICK = np.ones((3, 3), np.uint8)


class PeopleMaps:
    def __init__(self, detector: PeopleDetector) -> None:
        self._detector = detector
        self._mapped: tuple[Picture, Maps] | None = None
        """Each part of the picture as the net last saw it, and what the net made of that."""
        self._whole_at = -math.inf

    def stale(self, picture: Picture, seconds: float, hand_pixels: float) -> list[Box]:
        """Return the windows in which the maps are out of date. The longest hand in view is `hand_pixels`."""
        height, width = picture.shape[:2]
        whole = [(0, 0, width, height)]
        if self._mapped is None:
            return whole
        change = changed(picture, relit(self._mapped[0], picture))
        wait = _WHOLE_SECONDS if cv2.countNonZero(change) >= _LEAST_PIXELS else _UNCHANGED_SECONDS
        if not 0 <= seconds - self._whole_at < wait - 0.01:
            return whole
        moved = cv2.erode(change, _THICK)
        if cv2.countNonZero(moved) < _LEAST_PIXELS:
            return []
        patches = cv2.connectedComponentsWithStats(moved)[2][1:].tolist()
        boxes = [
            (x, y, x + across, y + down) for x, y, across, down, area in patches if area >= _LEAST_PIXELS
        ]
        windows = _windows(boxes, max(_CONTEXT_PIXELS, round(_CONTEXT_HANDS * hand_pixels)), width, height)
        return windows if sum(map(_area, windows)) < _MOST_SHARE * width * height else whole

    def renewed(self, picture: Picture, remembered: Picture, windows: list[Box], seconds: float) -> Maps:
        """Run the net in these `stale` windows, and return the maps of the whole picture."""
        height, width = picture.shape[:2]
        if self._mapped is None or windows == [(0, 0, width, height)]:
            self._mapped, self._whole_at = (picture, self._detector.maps(picture, remembered)), seconds
            return self._mapped[1]
        seen, maps = relit(self._mapped[0], picture), Maps(*(each.copy() for each in self._mapped[1]))
        for left, top, right, bottom in windows:
            fresh = self._detector.maps(picture[top:bottom, left:right], remembered[top:bottom, left:right])
            # The cells along a cut edge are left out, since the net takes that for the picture's own.
            x, y = left + STRIDE * (left > 0), top + STRIDE * (top > 0)
            end_x, end_y = right - STRIDE * (right < width), bottom - STRIDE * (bottom < height)
            seen[y:end_y, x:end_x] = picture[y:end_y, x:end_x]
            for whole, part, cell in zip(maps, fresh, (STRIDE, MASK_STRIDE), strict=True):
                rows, columns = (end_y - y) // cell, (end_x - x) // cell
                part = part[(y - top) // cell :, (x - left) // cell :]
                whole[y // cell :, x // cell :][:rows, :columns] = part[:rows, :columns]
        self._mapped = seen, maps
        return maps

    def forget(self) -> None:
        self._mapped = None


def changed(now: Picture, before: Picture) -> Picture:
    """Return a mask of the pixels that have changed."""
    return cv2.bitwise_not(
        cv2.inRange(cv2.absdiff(now, before), np.zeros(3), np.full(3, float(CHANGE_LEVELS)))
    )


def _windows(boxes: list[Box], context: int, width: int, height: int) -> list[Box]:
    """Return windows round these boxes. Two share one wherever that is less to look at."""

    def window(box: Box) -> Box:
        left, right = _span(box[0] - context, box[2] + context, width)
        top, bottom = _span(box[1] - context, box[3] + context, height)
        return left, top, right, bottom

    groups: list[Box] = []
    for box in sorted(boxes, key=_area, reverse=True):
        for group in list(groups):
            both = min(box[0], group[0]), min(box[1], group[1]), max(box[2], group[2]), max(box[3], group[3])
            if _area(window(both)) <= _area(window(box)) + _area(window(group)):
                groups.remove(group)
                box = both
        groups.append(box)
    return [window(group) for group in groups]


def _span(start: int, end: int, length: int) -> tuple[int, int]:
    """Fit a span to the picture, to a size that the net takes, and to its grid of cells."""
    start, end = max(0, start), min(length, end)
    side = min(length, max(_LEAST_SIDE, SIDE_STEP * round((end - start) / SIDE_STEP)))
    first = min(max(STRIDE * round((start + end - side) / 2 / STRIDE), 0), length - side)
    first = 0 if start == 0 else length - side if end == length else first
    return first, first + side


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])

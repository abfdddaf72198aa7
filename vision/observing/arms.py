"""Finding moving arms in the mask of what hides the table."""

from collections.abc import Iterator

import cv2
import numpy as np

from models.arrays import Floats, Picture

_SMALLEST_CARD_AREAS = 0.35
_CROSS = np.ones((3, 3), np.uint8)


def find_arms(hidden: Picture, moving: Picture, card_width: float) -> Iterator[tuple[Floats, Floats]]:
    """The entry and the tip of each arm that has just moved, in cells of the masks."""
    smallest = _SMALLEST_CARD_AREAS * 1.4 * card_width**2
    if np.count_nonzero(hidden & moving) < smallest / 6:
        return
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(hidden)
    for label in range(1, count):
        if boxes[label, cv2.CC_STAT_AREA] < smallest:
            continue
        shape = (labels == label).view(np.uint8)
        active = shape & moving
        if np.count_nonzero(active) < smallest / 6:
            continue
        entries = _entries(shape, card_width)
        if not entries:
            yield from _cut_off_arm(shape, card_width)
        for entry, own in zip(entries, _shared_out(shape, entries), strict=True):
            points = cv2.findNonZero(own & active)
            if points is not None and len(points) >= smallest / 6:
                yield entry, _far_end(points.reshape(-1, 2), entry, card_width)


def _entries(shape: Picture, card_width: float) -> list[Floats]:
    """The middle of each stretch of the frame's edge that the shape crosses."""
    edge = shape.copy()
    edge[2:-2, 2:-2] = 0
    x, y, width, height = cv2.boundingRect(edge := cv2.dilate(edge, _CROSS, iterations=2))
    if not width:
        return []
    _, _, boxes, centres = cv2.connectedComponentsWithStats(edge[y : y + height, x : x + width])
    wide = boxes[1:, 2:4].max(1) > 4 + 0.25 * card_width
    return list(centres[1:][wide] + (x, y))


def _shared_out(shape: Picture, entries: list[Floats]) -> list[Picture]:
    """Arms that touch make one shape. Give each cell to the entry that reaches it first."""
    if len(entries) < 2:
        return [shape] * len(entries)
    owners = np.zeros_like(shape)
    for number, entry in enumerate(entries, 1):
        cv2.circle(owners, entry.round().astype(int).tolist(), 5, number, -1)
    owners *= shape
    for _ in range(max(shape.shape) // 2):
        fresh = (owners == 0) * shape * cv2.dilate(owners, np.ones((5, 5), np.uint8))
        if not fresh.any():
            break
        owners += fresh
    return [(owners == number).view(np.uint8) for number in range(1, len(entries) + 1)]


def _far_end(points: Floats, start: Floats, card_width: float) -> Floats:
    distances = np.hypot(*(points - start).T)
    return np.asarray(points[distances > distances.max() - 0.25 * card_width].mean(0))


def _cut_off_arm(shape: Picture, card_width: float) -> Iterator[tuple[Floats, Floats]]:
    """A sleeve the colour of the table hides where an arm comes from, but its length points there."""
    points = np.argwhere(shape)[:, ::-1]
    middle = points.mean(0)
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    if spreads[1] < max(2.5 * spreads[0], (0.4 * card_width) ** 2):
        return
    ways, limits = np.array([axes[:, 1], -axes[:, 1]]) + 1e-6, np.array(shape.shape[::-1]) - 1
    steps = ((np.where(ways > 0, limits, 0) - middle) / ways).min(1)
    entry = middle + ways[steps.argmin()] * steps.min()
    yield entry, _far_end(points, entry, card_width)

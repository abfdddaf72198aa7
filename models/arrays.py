"""Names for the arrays that pass between stages, and the plane geometry done on them."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""Eight-bit pixels: BGR, BGRA or a single channel."""

Floats = NDArray[Any]
"""Points, matrices or scores."""


def project(matrix: Floats, points: Floats) -> Floats:
    """Send points of shape (..., 2) through a 3x3 homography."""
    moved: Floats = points @ matrix[:, :2].T + matrix[:, 2]
    return moved[..., :2] / moved[..., 2:]


def placed(x: float, y: float, degrees: float = 0.0, scale: float = 1.0) -> Floats:
    """Return the 3x3 matrix that scales, turns clockwise on screen, then moves the origin to (x, y)."""
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    return np.array([[cos, -sin, x], [sin, cos, y], [0.0, 0.0, 1.0]])


def area(outline: Floats) -> float:
    """Return the area inside a polygon."""
    return float(cv2.contourArea(outline.astype(np.float32)))


def overlap(first: Floats, second: Floats) -> float:
    """Return the area that two convex outlines share, as a share of the smaller one."""
    shared, _ = cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))
    return min(1.0, float(shared) / max(min(area(first), area(second)), 1e-6))


def depth_inside(outline: Floats, point: Floats) -> float:
    """Say how far a point lies inside an outline; negative when it is outside."""
    return cv2.pointPolygonTest(outline.astype(np.float32), (float(point[0]), float(point[1])), True)


def sides(outline: Floats) -> tuple[float, float]:
    """Return the width and height of a card whose outline starts with a short side."""
    a, b, c, d = outline.tolist()
    return (math.dist(a, b) + math.dist(c, d)) / 2, (math.dist(b, c) + math.dist(d, a)) / 2


def middle(values: Floats) -> Floats:
    """Return the middle value along the first axis. On few values this is far faster than `np.median`."""
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2])


def sigmoid(logits: Floats | float) -> Floats:
    """Turn log odds into probabilities."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(logits, float) / 2))


def squeeze(outline: Floats) -> tuple[float, Floats]:
    """Say how many times a view squeezes this card (1 from overhead), and in which direction.

    Poker and bridge cards differ in shape, so the card is taken for whichever needs less.
    """
    across = outline[1] - outline[0] + outline[2] - outline[3]
    down = outline[3] - outline[0] + outline[2] - outline[1]
    fits = [np.linalg.svd(np.array([across, down / shape]))[1:] for shape in (1.4, 1.55)]
    (most, least), directions = min(fits, key=lambda fit: fit[0][0] / max(fit[0][1], 1e-6))
    return float(most / max(least, 1e-6)), directions[1]

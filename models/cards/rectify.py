"""Upright crops of an index or its card. Training and play cut them with this same code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.cards.labels import GRID_COLUMNS, GRID_ROWS


@dataclass(frozen=True)
class Window:
    """A crop's size, and where the middle of the index falls in it."""

    width: int
    height: int
    pixels_per_gap: float
    index_row: float


CLASSIFIER_WINDOW = Window(40, 48, 18.0, 24.5)
REGRESSOR_WINDOW = Window(80, 72, 4.4, 12.0)

_REACH_GAPS = 17.5
"""No corner of either window is farther than this from the rank."""

CARD_GRID = np.array(
    [
        ((column + 0.5) / GRID_COLUMNS, (row + 0.5) / GRID_ROWS)
        for row in range(GRID_ROWS)
        for column in range(GRID_COLUMNS)
    ]
)
"""Points on a card as shares of its width and height, counted from an index's corner."""


class Pyramid:
    """A picture at halving sizes, so that large cards are cut without aliasing.

    Given the points of all the indices that will be cut, it keeps only the part `around` them.
    """

    def __init__(self, picture: Picture, around: Floats | None = None) -> None:
        self._corner = np.zeros(2, int)
        if around is not None and len(around):
            reach = _REACH_GAPS * np.linalg.norm(around[:, 0] - around[:, 1], axis=1, keepdims=True)
            last = np.array(picture.shape[1::-1]) - 1
            self._corner = (around[:, 0] - reach).min(0).clip(0, last).astype(int) // 16 * 16
            right, bottom = (around[:, 0] + reach).max(0).clip(0).astype(int) + 1
            picture = picture[self._corner[1] : bottom, self._corner[0] : right]
        self._levels = [picture]

    def cut(self, frame: Floats, window: Window) -> Picture:
        """Return the crop that `window` shows of an index whose `index_frame` is given."""
        step = frame[:, :2] / window.pixels_per_gap
        level = self._level_for(float(np.hypot(*step[:, 1])))
        origin = frame[:, 2] - self._corner - step @ np.array([(window.width - 1) / 2, window.index_row])
        return cv2.warpAffine(
            self._levels[level],
            np.column_stack([step, origin]) / 2**level,
            (window.width, window.height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def cut_card(self, corners: Floats, places: Floats, size: tuple[int, int]) -> Picture:
        """Return a crop of this size, in which a card's four corners fall at `places` (float32)."""
        level = self._level_for(math.dist(corners[0], corners[3]) / math.dist(places[0], places[3]))
        shrunk = ((corners - self._corner) / 2**level).astype(np.float32)
        return cv2.warpPerspective(
            self._levels[level],
            cv2.getPerspectiveTransform(places, shrunk),
            size,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def _level_for(self, step_pixels: float) -> int:
        """Return the level to cut from when a crop's pixels lie this far apart.

        It is made if it is missing.
        """
        level = int(math.log2(max(1.0, 1.3 * step_pixels)))
        while len(self._levels) <= level:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        return level


def index_frame(points: Floats, beside: bool = False) -> Floats:
    """Return the 2x3 matrix from an index's own axes to the picture.

    `points` holds the centres of the rank and the suit. The origin lies between them, the unit is the gap
    from one to the other, and y runs from rank to suit, or x does when `beside` is set.
    """
    (rank_x, rank_y), (suit_x, suit_y) = points
    x, y = suit_x - rank_x, suit_y - rank_y
    if beside:
        x, y = -y, x
    return np.array([[y, x, (rank_x + suit_x) / 2], [-x, y, (rank_y + suit_y) / 2]], float)


def normalised(crops: Sequence[Picture] | Picture) -> Floats:
    """Return the crops as a float batch (crop, channel, row, column), each with the same contrast."""
    batch = np.asarray(crops, np.float32)
    flat = batch.reshape(len(batch), -1)
    flat -= flat.mean(1, keepdims=True)
    # The added constant keeps the noise of a blank crop from being blown up.
    flat /= np.sqrt(np.einsum("ij,ij->i", flat, flat) / flat.shape[1])[:, None] + 5
    return batch.transpose(0, 3, 1, 2)


def grid_points(corners: Floats) -> Floats:
    """Return `CARD_GRID` on a card whose corners run from the index across, diagonally and down."""
    across, down = CARD_GRID.T
    weights = [(1 - across) * (1 - down), across * (1 - down), across * down, (1 - across) * down]
    points: Floats = np.column_stack(weights) @ corners
    return points

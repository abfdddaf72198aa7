"""The third net: the corners of the card that each index belongs to, and how much of it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from models.arrays import Floats, sides, sigmoid
from models.cards.rectify import REGRESSOR_WINDOW, Pyramid, normalised
from models.runtime import Net


@dataclass(frozen=True, eq=False)
class CardShape:
    corners: Floats
    """From the index's own corner: across the short side, diagonally, then down the long side."""
    grid_seen: Floats
    """The probability that each point of `CARD_GRID` is in view."""
    card_logit: float
    error_pixels: float
    """How far off the net expects its corners to be."""

    @cached_property
    def centre(self) -> list[float]:
        return list((self.corners.sum(0) / 4).tolist())

    @cached_property
    def width(self) -> float:
        return sides(self.corners)[0]

    @cached_property
    def height(self) -> float:
        return sides(self.corners)[1]


class OutlineRegressor:
    def __init__(self, weights: Path | None = None) -> None:
        self._net = Net("regressor", weights)

    def outline(self, pyramid: Pyramid, frames: Sequence[Floats]) -> list[CardShape]:
        """Return the shape of the card for each `index_frame`."""
        if not frames:
            return []
        (rows,) = self._net.in_batches(normalised([pyramid.cut(frame, REGRESSOR_WINDOW) for frame in frames]))
        card_shapes = []
        for frame, row in zip(frames, rows, strict=True):
            on_right, card_logit, log_error = row[-3:]
            corners = (row[8:16] if on_right > 0 else row[:8]).reshape(4, 2) @ frame[:, :2].T + frame[:, 2]
            error = float(np.exp(log_error) * np.hypot(*frame[:, 0]))
            card_shapes.append(CardShape(corners, sigmoid(row[16:-3]), float(card_logit), error))
        return card_shapes

"""Recognising that the camera has moved, from cards that have all moved alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import median

import cv2
import numpy as np

from models.arrays import Floats, project
from vision.tracking.table import tuning
from vision.tracking.table.tuning import CARD_WIDTH_MM
from vision.tracking.table.view import Move, Place

Moved = tuple[Floats, Floats]
"""A card's outline before and after."""

_RIGID_MM = 15.0
"""The outlines of half-covered cards are known about this well."""


@dataclass(frozen=True, eq=False)
class Bump:
    """`matrix` takes places from the plane before the bump, to which `back` returns them."""

    back: Move
    matrix: Floats

    def move(self, places: Floats) -> Floats:
        return project(self.matrix, self.back(places))

    @property
    def degrees(self) -> float:
        return math.degrees(math.atan2(self.matrix[1, 0], self.matrix[0, 0]))


def shift_of_piles(cards: Sequence[Moved]) -> Floats | None:
    """The 3x3 move that separate piles have in common. One pile alone may have been pushed."""
    if len(cards) < 2:
        return None
    before, after = np.array(cards, np.float32).mean(2).transpose(1, 0, 2).copy()
    matrix, fits = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.25 * CARD_WIDTH_MM)
    if matrix is None or fits.mean() < 0.7 or not 0.5 < np.hypot(*matrix[0, :2]) < 2:
        return None
    apart = np.linalg.norm(before[fits[:, 0] > 0, None] - before[fits[:, 0] > 0], axis=-1)
    # Cards of one meld form a chain of close neighbours, however long the meld is.
    chained = np.linalg.matrix_power(apart < CARD_WIDTH_MM, len(apart))
    move = np.vstack([matrix, (0, 0, 1)])
    # Cards that are swept together can move alike too, but they neither shrink nor turn with the move.
    rigid = median(_miss(move, card) for card in cards) < _RIGID_MM
    return move if rigid and not chained.all() else None


def shift_with_stock(
    card: Moved, backs_before: Sequence[Place], backs_after: Sequence[Place]
) -> Floats | None:
    """The move that a card shares with the stock beside it, before there are melds to go by."""
    before, after = (complex(*outline.mean(0)) for outline in card)
    for old, new in product(backs_before, backs_after):
        to_stock = complex(*old) - before
        left_its_place = all(math.dist(old, back) > 0.5 * CARD_WIDTH_MM for back in backs_after)
        if left_its_place and tuning.ON_STOCK_MM < abs(to_stock) < tuning.STOCK_MM:
            turn = (complex(*new) - after) / to_stock
            move = after - turn * before
            matrix = np.array(
                [[turn.real, -turn.imag, move.real], [turn.imag, turn.real, move.imag], [0, 0, 1]]
            )
            if _miss(matrix, card) < 0.15 * CARD_WIDTH_MM:
                return matrix
    return None


def _miss(move: Floats, card: Moved) -> float:
    """How far a card's corners are, on average, from where the move would put them."""
    return float(np.linalg.norm(project(move, card[0])[:, None] - card[1], axis=-1).min(1).mean())

"""The fourth net: where the hands are, and which parts of the picture are people."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.runtime import Net

STRIDE = 8
"""Each cell of the net's output spans this many pixels of its input."""

MASK_STRIDE = 4
"""Each cell of its map of people spans this many."""

SIDE_STEP = 32
"""The sides of the net's input are multiples of this."""

TIP_UNIT = 48
"""The net gives lengths in units of this many pixels, which is about a hand."""

_PIXELS = 256 * 160
"""The area of the net's picture. A hand in it may be from 20 to 170 pixels long."""

PLAIN = 0.7
"""A hand with this score needs nothing else to bear it out."""

_SAME_HAND_LENGTHS = 0.45
_ARM_LENGTHS = -1.0, 1.8
"""From beyond its fingertips to its elbow, a hand's own arm holds no other hand that is not plain."""

_FARTHEST_LENGTHS = 2.0
"""Two finds that are farther apart than this are never one hand."""


@dataclass(frozen=True, eq=False)
class FoundHand:
    """Places are in pixels of the net's picture."""

    score: float
    centre: Floats
    tip: Floats
    outward: Floats
    """The direction from the centre to where the arm leaves the picture."""
    seatward: Floats
    """The direction along the table from the fingertips to the person's seat."""
    length: float


@dataclass(frozen=True, eq=False)
class FoundPeople:
    hands: list[FoundHand]
    person: Floats
    """For each cell of the masks, the probability that it shows a person."""

    def is_person(self, place: Floats) -> bool:
        return bool(_at(self.person, place) > 0.5)


class Maps(NamedTuple):
    """The net's outputs, by row and column."""

    cells: Floats
    person: Floats


def input_size(width: int, height: int) -> tuple[int, int]:
    """Return the size to which a picture is reduced for the net."""
    scale = math.sqrt(_PIXELS / (width * height))
    across, down = (SIDE_STEP * max(1, round(side * scale / SIDE_STEP)) for side in (width, height))
    return across, down


class PeopleDetector:
    def __init__(self, weights: Path | None = None) -> None:
        self._net = Net("people", weights)

    def maps(self, picture: Picture, remembered: Picture) -> Maps:
        """Run the net. `remembered` is the same view as it usually looks."""
        cells, masks = (output[0] for output in self._net(cv2.merge([picture, remembered])[None]))
        return Maps(cells, np.ascontiguousarray(masks[..., 0]))


def people_in(maps: Maps, floor: float) -> FoundPeople:
    """Find the hands that score above `floor`."""
    scores = np.ascontiguousarray(maps.cells[..., 0])
    peaks = np.argwhere((scores > floor) & (scores >= cv2.dilate(scores, np.ones((3, 3), np.uint8))))
    found = sorted(
        (_hand_at(maps.cells, row, column) for row, column in peaks.tolist()), key=lambda h: -h.score
    )
    bodies = _reaching_the_edge(maps.person > 0.4) if found and found[-1].score < PLAIN else None
    hands: list[FoundHand] = []
    for hand in found:
        has_an_arm = bodies is None or hand.score >= PLAIN or _at(bodies, hand.centre)
        if has_an_arm and not any(_same_hand(hand, better) for better in hands):
            hands.append(hand)
    return FoundPeople(hands, maps.person)


def _at(mask: Floats, place: Floats) -> float:
    column, row = (place // MASK_STRIDE).clip(0, np.array(mask.shape[::-1]) - 1).astype(int)
    return float(mask[row, column])


def _reaching_the_edge(mask: Floats) -> Floats:
    """Return the parts of a mask that come near the picture's edge, as every person at a table does."""
    _, parts = cv2.connectedComponents(cv2.dilate(mask.view(np.uint8), np.ones((3, 3), np.uint8)))
    rim = np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]])
    return np.isin(parts, rim[rim > 0])


def _hand_at(cells: Floats, row: int, column: int) -> FoundHand:
    """Return what the cells round a peak say, each weighed by its score."""
    rows, columns = (
        slice(max(at - 1, 0), min(at + 2, side))
        for at, side in zip((row, column), cells.shape[:2], strict=True)
    )
    near = cells[rows, columns].reshape(-1, cells.shape[2])
    weights = near[:, 0] ** 3 / (near[:, 0] ** 3).sum()
    places = [(x, y) for y in range(rows.start, rows.stop) for x in range(columns.start, columns.stop)]
    centre = (weights @ np.array(places) + 0.5) * STRIDE
    mean = weights @ near
    tip, length = centre + mean[1:3] * TIP_UNIT, math.exp(mean[7]) * TIP_UNIT
    return FoundHand(float(cells[row, column, 0]), centre, tip, mean[3:5], mean[5:7], length)


def _same_hand(first: FoundHand, second: FoundHand) -> bool:
    """Say whether two finds are one hand. `second` has the better score."""
    reach = _SAME_HAND_LENGTHS * max(first.length, second.length)
    x, y = (first.centre - second.centre).tolist()
    if math.hypot(x, y) > _FARTHEST_LENGTHS * max(first.length, second.length):
        return False
    u, v = second.outward / (math.hypot(*second.outward) + 1e-9)
    along, aside = (x * u + y * v) / second.length, abs(x * v - y * u)
    if first.score < PLAIN and _ARM_LENGTHS[0] < along < _ARM_LENGTHS[1] and aside < reach:
        return True
    same_way = float(first.outward @ second.outward) > 0.5
    return math.dist(first.centre, second.centre) < reach or (
        same_way and math.dist(first.tip, second.tip) < reach
    )

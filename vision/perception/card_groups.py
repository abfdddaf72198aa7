"""Cards that overlap in the picture. They lie together or are held together, so they are judged together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, depth_inside
from models.cards.reading import CardReading
from vision.observation import Arm, Point
from vision.perception.plane_fit import is_whole
from vision.perception.resting import RestingCard

LEGIBLE = 0.4
"""A less confident reading may be no card at all. A second card with one name has at most 0.5."""

_FINGERS_WIDTHS = 1.0
"""Fingertips that are farther than this from a card do not hold it."""

_HELD_SIDE_SHARE = 0.3
"""A hand covers about this share of the edge of the cards that it holds."""

_NEAREST_STOCK_WIDTHS = 0.7
_FARTHEST_STOCK_WIDTHS = 3.5

_FAN_STEP_DEGREES = 4.0
"""The cards of a fan turn by more than this from one to the next."""

_FAN_WIDTHS = 1.1
"""Their centres keep within this of the fan's."""

_ORDERLY = 0.8
"""Least correlation, in a fan, between how far along a card is and how far it is turned. A heap has less."""


@dataclass(frozen=True, eq=False)
class CardGroup:
    members: list[RestingCard]

    @cached_property
    def cards(self) -> list[CardReading]:
        return [member.card for member in self.members]

    @cached_property
    def samples(self) -> list[CardReading]:
        """The cards whose outlines tell most about the plane."""
        sure = [card for card in self.cards if card.confidence > 0.8]
        return [card for card in sure if is_whole(card)] or sorted(sure, key=lambda card: -card.exposed)[:2]

    @cached_property
    def fan_size(self) -> int:
        """How many cards it has if they are fanned out, each turned further than the last, and else 0."""
        outlines = self._outlines[[card.confidence > LEGIBLE for card in self.cards]]
        if len(outlines) < 2:
            return 0
        # Squared, so that a card turned half round points the same way.
        ways = ((outlines[:, 2:] - outlines[:, :2]).sum(1) @ (1, 1j)) ** 2
        degrees = np.degrees(np.angle(ways * ways.sum().conjugate())) / 2
        centres = outlines.mean(1) - outlines.mean((0, 1))
        tight = np.linalg.norm(centres, axis=1).max() < _FAN_WIDTHS * self._width
        if not (tight and np.ptp(degrees) > _FAN_STEP_DEGREES * min(len(outlines) - 1, 4)):
            return 0
        along = centres @ np.linalg.svd(centres)[2][0]
        agreement = abs(along @ (degrees - degrees.mean()))
        orderly = agreement > _ORDERLY * np.linalg.norm(along) * np.linalg.norm(degrees - degrees.mean())
        return len(outlines) * bool(orderly)

    def nearness(self, arms: Sequence[Arm]) -> float:
        """Of the nearest fingertips: 1 if they are on a card, and 0 if they are too far off to hold one."""
        (left, top), (right, bottom) = self._box
        reach = _FINGERS_WIDTHS * self._width
        depths = (
            depth_inside(card.outline, np.array((x, y)))
            for x, y in (arm.tip for arm in arms)
            if left - reach < x < right + reach and top - reach < y < bottom + reach
            for card in self.cards
        )
        return min(1.0, max(0.0, 1 + max(depths, default=-reach) / reach))

    def hemmed_in(self, blocked: NDArray[np.bool_], size: tuple[int, int]) -> float:
        """How far people or illegible cards adjoin it, from 0 to 1. A hand does, found or not."""
        columns, rows = (self._rim * blocked.shape[::-1] / size).astype(int).T
        beside = blocked[rows.clip(0, blocked.shape[0] - 1), columns.clip(0, blocked.shape[1] - 1)]
        return min(1.0, float(beside.mean()) / _HELD_SIDE_SHARE)

    def is_beside_a_stock(self, backs: Sequence[Point]) -> bool:
        widths = (math.dist(card.centre, back) / self._width for card in self.samples for back in backs)
        return any(_NEAREST_STOCK_WIDTHS < each < _FARTHEST_STOCK_WIDTHS for each in widths)

    def overlaps(self, card: CardReading) -> bool:
        (left, top), (right, bottom) = self._box
        x, y = centre = card.centre.tolist()
        near = left < x < right and top < y < bottom
        return near and any(math.dist(own.centre.tolist(), centre) < 0.8 * self._width for own in self.cards)

    @cached_property
    def _outlines(self) -> Floats:
        return np.array([card.outline for card in self.cards])

    @cached_property
    def _rim(self) -> Floats:
        """The corners of its cards, and the middles of their sides."""
        middles = (self._outlines + np.roll(self._outlines, 1, axis=1)) / 2
        return np.concatenate([self._outlines, middles]).reshape(-1, 2)

    @cached_property
    def _box(self) -> list[list[float]]:
        return [self._outlines.min((0, 1)).tolist(), self._outlines.max((0, 1)).tolist()]

    @cached_property
    def _width(self) -> float:
        return max(self.cards, key=lambda card: card.confidence + card.exposed).sides[0]


def card_groups(in_view: Sequence[RestingCard], *, lying: bool) -> Iterator[CardGroup]:
    """The cards that plainly lie, or the others, joined where one covers another."""
    joined = {place: {place} for place, resting in enumerate(in_view) if resting.plainly_lies == lying}
    for place in joined:
        for over in in_view[place].card.covered_by:
            if over in joined and joined[over] is not joined[place]:
                both = joined[place] | joined[over]
                joined.update(dict.fromkeys(both, both))
    for place, places in joined.items():
        if place == min(places):
            yield CardGroup([in_view[each] for each in sorted(places)])

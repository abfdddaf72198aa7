"""One corner index, with what all three nets made of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models.arrays import Floats, Picture, project
from models.outliner import Outlining

_SAME_INDEX_GAPS = 0.4
_EDGE_GAPS = 0.35


@dataclass(frozen=True, eq=False)
class IndexReading:
    points: Floats
    """The centres of the rank and the suit."""
    found: float
    """The finder's score."""
    odds: Floats
    """The probability of each card. It sums to less than 1 when the rank may be a foreign letter."""
    real_logit: float
    """The log odds that this is a card's index at all."""
    outlining: Outlining
    features: Floats
    """The namer's features, followed by its probability for each of `GLYPHS`."""

    @cached_property
    def real(self) -> float:
        return 0.5 + 0.5 * math.tanh(self.real_logit / 2)

    @cached_property
    def best(self) -> int:
        """The position in `CARD_NAMES` of the likeliest card."""
        return int(self.odds.argmax())

    @cached_property
    def centre(self) -> Floats:
        return np.asarray((self.points[0] + self.points[1]) / 2)

    @cached_property
    def gap(self) -> float:
        return math.dist(*self.points.tolist())

    @cached_property
    def confidence(self) -> float:
        return self.real * float(self.odds[self.best])

    def within(self, picture: Picture) -> "IndexReading":
        """This reading, made doubtful if the picture's edge cuts it: half a 5 passes for a J."""
        inset = min(self.points.min(), (picture.shape[1::-1] - self.points).min())
        return self if inset > _EDGE_GAPS * self.gap else replace(self, real_logit=min(self.real_logit, 1.0))

    def moved(self, matrix: Floats) -> "IndexReading":
        outlining = replace(self.outlining, corners=project(matrix, self.outlining.corners))
        return replace(self, points=project(matrix, self.points), outlining=outlining)


def pooled(indices: Sequence[IndexReading]) -> list[IndexReading]:
    """One reading for each index that was read several times. The best cut crops have most say."""
    ranked = sorted(indices, key=lambda index: -index.real_logit)
    points = np.array([index.points for index in ranked]).reshape(-1, 2, 2)
    left, pools = np.ones(len(ranked), bool), []
    for row, best in enumerate(ranked):
        if left[row]:
            same = left & (
                np.linalg.norm(points - best.points, axis=-1).max(1) <= _SAME_INDEX_GAPS * best.gap
            )
            left &= ~same
            members = [ranked[other] for other in np.flatnonzero(same)]
            weights = np.exp([0.5 * (member.real_logit - best.real_logit) for member in members])
            # The last entry is the share of foreign letters.
            shares = np.array([[*member.odds, 1 - min(1, member.odds.sum())] for member in members])
            odds = np.exp(weights @ np.log(shares + 1e-7) / weights.sum())
            pools.append(replace(best, odds=odds[:-1] / odds.sum()))
    return pools

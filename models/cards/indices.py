"""One corner index, with what all three nets made of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from models.arrays import Floats, Picture, project
from models.cards.alphabets import ANY, meant
from models.cards.labels import CARD_NAMES, JOKER, PRINTS
from models.cards.outline_regressor import CardShape
from models.cards.taught import weighed

_SAME_INDEX_GAPS = 0.4
_EDGE_GAPS = 0.35


@dataclass(frozen=True, eq=False)
class IndexReading:
    points: Floats
    """The centres of the rank and the suit."""
    found: float
    """The detector's score."""
    printed: Floats
    """The probability of each of `PRINTS`."""
    real_logit: float
    """The log odds that this is a card's index at all."""
    card_shape: CardShape
    features: Floats
    """The classifier's features."""
    crop: Picture
    beside: bool = False
    """Whether the suit is printed beside the rank, and not under it."""
    likeness: Floats | None = None
    """How like it is to the taught examples of each card."""
    court_logit: float | None = None
    """The log odds that the face is a court's, if the index was read as a number and the face was judged."""
    on_blank_paper: bool = False
    """Whether it was read as a joker's mark, and nothing is printed where the joker should be."""

    @cached_property
    def odds(self) -> Floats:
        """The probability of each card, in any alphabet. The rest is a joker's or a strange letter's."""
        return weighed(meant(self.printed, ANY), self.likeness)[: len(CARD_NAMES)]

    @cached_property
    def plainest(self) -> int:
        """The position in `PRINTS` of what it most probably shows."""
        return int(self.printed.argmax())

    @property
    def is_joker(self) -> bool:
        return PRINTS[self.plainest] == JOKER

    @cached_property
    def clarity(self) -> float:
        """The probability that this is an index and shows that."""
        return self.real * float(self.printed[self.plainest])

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
        """Return this reading, made doubtful if the picture's edge cuts it: half a 5 passes for a J."""
        inset = min(self.points.min(), (picture.shape[1::-1] - self.points).min())
        return self if inset > _EDGE_GAPS * self.gap else replace(self, real_logit=min(self.real_logit, 1.0))

    def moved(self, matrix: Floats) -> "IndexReading":
        card_shape = replace(self.card_shape, corners=project(matrix, self.card_shape.corners))
        return replace(self, points=project(matrix, self.points), card_shape=card_shape)


def court_logit_of(indices: Sequence[IndexReading]) -> float | None:
    """Return what readings of one card say of its face. They judge the same pixels, so they do not add up."""
    logits = [index.court_logit for index in indices if index.court_logit is not None]
    return median(logits) if logits else None


def pooled(indices: Sequence[IndexReading]) -> list[IndexReading]:
    """Return one reading for each index that was read several times. The best cut crops have most say."""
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
            printed = np.exp(weights @ np.log([member.printed + 1e-7 for member in members]) / weights.sum())
            pools.append(replace(best, printed=printed / printed.sum(), court_logit=court_logit_of(members)))
    return pools

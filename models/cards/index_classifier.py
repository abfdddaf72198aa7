"""The second net: the rank and suit of each candidate index."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.arrays import Floats, Picture
from models.cards.labels import GLYPHS, SUITS
from models.cards.rectify import CLASSIFIER_WINDOW, Pyramid, index_frame, normalised
from models.runtime import Net

_SECOND_LOOKS = np.array([[(1, -1), (0, 1)], [(-1, 0), (1, 0)], [(0, 1), (-1, -1)]]) * 0.05
"""Small moves of the rank and suit points, in gaps. A doubtful index is judged on these crops too."""

_PLAIN_NATS = 6.0


@dataclass(frozen=True, eq=False)
class Classification:
    """`printed` is the probability of each of `PRINTS`; `index_logit` is the log odds of being an index."""

    printed: Floats
    index_logit: float
    beside: bool
    features: Floats
    crop: Picture


class IndexClassifier:
    def __init__(self, weights: Path | None = None) -> None:
        self.net = Net("classifier", weights)

    def name(self, pyramid: Pyramid, points: Floats, hasty: Collection[int] = ()) -> list[Classification]:
        """Classify each pair of rank and suit points. The rows in `hasty` get one crop, even if in doubt."""
        if not len(points):
            return []
        crops = _cut(pyramid, points)
        logits, features = self.net.in_batches(normalised(crops))
        doubtful = [row for row, values in enumerate(logits) if row not in hasty and _in_doubt(values)]
        if doubtful:
            gaps = np.linalg.norm(points[doubtful, 0] - points[doubtful, 1], axis=1)
            moved = points[doubtful, None] + _SECOND_LOOKS * gaps[:, None, None, None]
            more = self.net.in_batches(normalised(_cut(pyramid, moved.reshape(-1, 2, 2))))[0]
            more = more.reshape(*moved.shape[:2], -1)
            logits[doubtful] = (logits[doubtful] + more.sum(1)) / (1 + len(_SECOND_LOOKS))
        glyphs, suits = _softmax(logits[:, : len(GLYPHS)]), _softmax(logits[:, len(GLYPHS) : -2])
        suited = (glyphs[:, :-1, None] * suits[:, None]).reshape(len(points), -1)
        printed = np.column_stack([suited, glyphs[:, -1]]).astype(float)
        return [
            Classification(
                printed[row], float(logits[row, -2]), bool(logits[row, -1] > 0), features[row], crops[row]
            )
            for row in range(len(points))
        ]


def features_of(classifier: Net, crops: Picture) -> Floats:
    """Return the features by which a classifier describes each crop."""
    return classifier.in_batches(normalised(crops))[1]


def _cut(pyramid: Pyramid, points: Floats) -> list[Picture]:
    return [pyramid.cut(index_frame(pair), CLASSIFIER_WINDOW) for pair in points]


def _in_doubt(logits: Floats) -> bool:
    glyphs, suits = np.sort(logits[: len(GLYPHS)]), np.sort(logits[len(GLYPHS) :][: len(SUITS)])
    suit_nats = (
        np.inf if logits[len(GLYPHS) - 1] == glyphs[-1] else suits[-1] - suits[-2]
    )  # a joker has no suit
    return bool(logits[-2] > -3 and min(glyphs[-1] - glyphs[-2], suit_nats) < _PLAIN_NATS)


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))

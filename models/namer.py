"""The second net: the rank and suit of each candidate index."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.arrays import Floats
from models.labels import GLYPHS, SUITS
from models.rectify import NAMER_WINDOW, Pyramid, index_frame, normalised
from models.runtime import Net

_SECOND_LOOKS = np.array([[(1, -1), (0, 1)], [(-1, 0), (1, 0)], [(0, 1), (-1, -1)]]) * 0.05
"""Small moves of the rank and suit points, in gaps. A doubtful index is judged on these crops too."""

_PLAIN_NATS = 6.0


@dataclass(frozen=True, eq=False)
class Naming:
    """`glyphs` and `suits` are probabilities; `index_logit` is the log odds that this is an index."""

    glyphs: Floats
    suits: Floats
    index_logit: float
    beside: bool
    features: Floats


class Namer:
    def __init__(self, weights: Path | None = None) -> None:
        self._net = Net("namer", weights)

    def name(self, pyramid: Pyramid, points: Floats) -> list[Naming]:
        """One naming for each pair of rank and suit points."""
        if not len(points):
            return []
        logits, features = self._run(pyramid, points)
        doubtful = [row for row, values in enumerate(logits) if _in_doubt(values)]
        if doubtful:
            gaps = np.linalg.norm(points[doubtful, 0] - points[doubtful, 1], axis=1)
            moved = points[doubtful, None] + _SECOND_LOOKS * gaps[:, None, None, None]
            more = self._run(pyramid, moved.reshape(-1, 2, 2))[0].reshape(*moved.shape[:2], -1)
            logits[doubtful] = (logits[doubtful] + more.sum(1)) / (1 + len(_SECOND_LOOKS))
        glyphs, suits = _softmax(logits[:, : len(GLYPHS)]), _softmax(logits[:, len(GLYPHS) : -2])
        return [
            Naming(glyphs[row], suits[row], float(logits[row, -2]), bool(logits[row, -1] > 0), features[row])
            for row in range(len(points))
        ]

    def _run(self, pyramid: Pyramid, points: Floats) -> list[Floats]:
        return self._net.in_batches(
            normalised([pyramid.cut(index_frame(pair), NAMER_WINDOW) for pair in points])
        )


def _in_doubt(logits: Floats) -> bool:
    glyphs, suits = np.sort(logits[: len(GLYPHS)]), np.sort(logits[len(GLYPHS) :][: len(SUITS)])
    return bool(logits[-2] > -3 and min(glyphs[-1] - glyphs[-2], suits[-1] - suits[-2]) < _PLAIN_NATS)


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))

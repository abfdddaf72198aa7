"""The first net: where the corner indices are, and roughly what lies everywhere else."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Picture
from models.resizing import Reducible
from models.runtime import Net

STRIDE = 8
"""Pixels of the detector's input for each cell of its output."""

QUICK_DETECTOR = "detector-int8"
"""The same net in eight bits: nearly twice as fast, and a fifth of a pixel less exact."""

_MOST_QUICK_PIXELS = 400_000
"""The quick net keeps the memory that its largest picture needed, so it is shown a larger one in strips."""

_OVERLAP_PIXELS = 48
"""A strip runs this far into the next, which is enough to see round the largest index."""

_SAME_INDEX_GAPS = 0.45


@dataclass(frozen=True)
class Candidates:
    """Candidate indices: the centres of rank and suit (n, 2, 2), and a score for each."""

    points: Floats
    scores: Floats

    def those(self, wanted: Floats) -> "Candidates":
        return Candidates(self.points[wanted], self.scores[wanted])


class IndexDetector:
    def __init__(self, weights: Path | None = None, *, quick: bool = False) -> None:
        self._net = Net(QUICK_DETECTOR if quick else "detector", weights, keeps_memory=quick)
        self._quick = quick

    def search(self, source: Reducible, scale: float, floor: float) -> tuple[Candidates, Floats]:
        """Look at a picture at one scale. Returns what `look` does, in the picture's own pixels."""
        height, width = source.picture.shape[:2]
        size = max(1, round(width * scale)), max(1, round(height * scale))
        found, surfaces = self.look(source.to(size), floor)
        points = (found.points + 0.5) * (width / size[0], height / size[1]) - 0.5
        return Candidates(points, found.scores), surfaces

    def look(self, picture: Picture, floor: float) -> tuple[Candidates, Floats]:
        """Return the indices that score above `floor`, and a map (row, column, surface) of `SURFACES`."""
        height, width = picture.shape[:2]
        if not self._quick or height * width <= _MOST_QUICK_PIXELS:
            return self._look_once(picture, floor)
        # The picture is cut across its longer side, into strips that overlap.
        axis, points, scores, maps = int(width > height), [], [], []
        step = max(1, _MOST_QUICK_PIXELS // min(height, width) // _OVERLAP_PIXELS - 2) * _OVERLAP_PIXELS
        for start in range(0, picture.shape[axis], step):
            first = max(0, start - _OVERLAP_PIXELS)
            span = slice(first, start + step + _OVERLAP_PIXELS)
            found, surfaces = self._look_once(picture[:, span] if axis else picture[span], floor)
            found.points[..., 1 - axis] += first
            along = found.points[..., 1 - axis].mean(1)
            own = found.those((along > start - STRIDE) & (along < start + step + STRIDE))
            cells = slice((start - first) // STRIDE, (start - first + step) // STRIDE)
            points.append(own.points)
            scores.append(own.scores)
            maps.append(surfaces[:, cells] if axis else surfaces[cells])
        return merged(Candidates(np.concatenate(points), np.concatenate(scores))), np.concatenate(maps, axis)

    def _look_once(self, picture: Picture, floor: float) -> tuple[Candidates, Floats]:
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % 16, 0, -width % 16, cv2.BORDER_REPLICATE)
        cells, surfaces = self._net(padded[None])
        hits = cells[0][:, cells[0, 0] > floor].T
        found = merged(Candidates(hits[:, 1:].reshape(-1, 2, 2) - 0.5, hits[:, 0]))
        return found, surfaces[0, : -(-height // STRIDE), : -(-width // STRIDE)]


def merged(found: Candidates) -> Candidates:
    """Average the candidates that are the same index, best first."""
    order = np.argsort(-found.scores)
    flat, scores = found.points[order].reshape(-1, 4), found.scores[order]
    points, best = [], []
    while len(flat):
        gap = np.hypot(*(flat[0, :2] - flat[0, 2:]))
        same = np.abs(flat - flat[0]).max(1) <= _SAME_INDEX_GAPS * gap
        if gap > 1:
            weights = scores[same] ** 2
            points.append(weights @ flat[same] / weights.sum())
            best.append(scores[0])
        flat, scores = flat[~same], scores[~same]
    return Candidates(np.array(points).reshape(-1, 2, 2), np.array(best))

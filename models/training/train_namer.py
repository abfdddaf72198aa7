"""The namer: from an upright crop to a rank, a suit, and whether it is an index at all."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Floats, Picture
from models.drawing.rng import Rng
from models.labels import GLYPHS, SUITS
from models.rectify import NAMER_WINDOW, Pyramid, index_frame
from models.training.candidates import gaps, jittered
from models.training.crop_lesson import CropLesson, Example
from models.training.lesson import Pupil, convolutions, stem_of

_NOT_AN_INDEX = np.array([-1, -1, 0, 0])
_BARELY_AN_INDEX = 0.5
"""The truth for one that is mostly covered: what is left of a 10 may be a perfect ace, but is never sure."""

_LOPSIDED = [GLYPHS.index(glyph) for glyph in (*"2345679JKBDER", "Kn")]
"""Ranks that look different in a mirror. The namer refuses them mirrored, which shows a mirrored camera."""


class _Namer(nn.Module):
    """Gives logits (glyphs, suits, is an index, suit beside rank) and the features behind them."""

    def __init__(self) -> None:
        super().__init__()
        self.stack = convolutions((32, 2), (32, 1), (64, 2), (64, 1), (96, 2), (96, 1))
        self.features = nn.Sequential(
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear(96 * NAMER_WINDOW.width * NAMER_WINDOW.height // 64, 160),
            nn.BatchNorm1d(160),
            nn.ReLU(),
        )
        self.classes = nn.Linear(160, len(GLYPHS) + len(SUITS) + 2)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        features = self.features(self.stack(crops))
        return self.classes(features), features


class NamerLesson(CropLesson):
    name = "namer"
    window = NAMER_WINDOW

    def __init__(self, weights: Path) -> None:
        net = _Namer()
        super().__init__(Pupil(net, learning_rate=3e-3, weight_decay=0.06, stem=stem_of(net.stack)), weights)

    def examples(self, labels: Floats, decoys: list[Floats], pyramid: Pyramid, rng: Rng) -> Iterator[Example]:
        def cut(points: Floats, joker: bool = False) -> Picture:
            frame = index_frame(jittered(points, rng, joker=joker))
            frame[:, 0] *= np.exp(rng.about(0.09))
            return pyramid.cut(frame, self.window)

        for label in labels[gaps(labels["points"]) > 5.5]:
            points, joker = label["points"], label["suit"] < 0
            name = label["glyph"], label["suit"], label["beside"]
            # Half-covered indices keep their true name, so that the namer's doubt about them is honest.
            if label["rank_seen"] > 0.55 and label["suit_seen"] > 0.35:
                for _ in range(2 if label["rank_seen"] < 0.9 else 1):
                    yield cut(points, joker), np.array([*name, 1])
                if not joker and rng.chance(0.03):
                    yield cut(points[::-1]), _NOT_AN_INDEX
                if label["glyph"] in _LOPSIDED and not label["beside"] and rng.chance(0.03):
                    yield cut(points)[:, ::-1], _NOT_AN_INDEX
            elif label["rank_seen"] > 0.35 and label["suit_seen"] > 0.15:
                yield cut(points, joker), np.array([*name, _BARELY_AN_INDEX])
            elif rng.chance(0.55):
                yield cut(points), _NOT_AN_INDEX
        for points in decoys:
            yield pyramid.cut(index_frame(points), self.window), _NOT_AN_INDEX

    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        glyphs, suits, is_index, beside = output.split([len(GLYPHS), len(SUITS), 1, 1], dim=1)
        real, suited = truth[:, 0] >= 0, truth[:, 1] >= 0
        return (
            functional.cross_entropy(glyphs[real], truth[real, 0].long(), label_smoothing=0.002)
            + functional.cross_entropy(suits[suited], truth[suited, 1].long(), label_smoothing=0.002)
            + functional.binary_cross_entropy_with_logits(is_index[:, 0], truth[:, 3])
            + 0.5 * functional.binary_cross_entropy_with_logits(beside[real, 0], truth[real, 2])
        )

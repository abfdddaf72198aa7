"""The outliner: from a wide crop around an index to its card's corners and what covers it."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Floats
from models.drawing.rng import Rng
from models.rectify import CARD_GRID, OUTLINER_WINDOW, Pyramid, index_frame
from models.training.candidates import gaps, jittered
from models.training.crop_lesson import CropLesson, Example
from models.training.lesson import Pupil, convolutions, stem_of

_USUAL_CORNERS = torch.tensor([(-0.6, -1.5), (6.2, -1.5), (6.2, 8.2), (-0.6, 8.2)])
"""Where a card's corners lie from its top-left index, in gaps. The net learns the difference."""

_PARTS = [8, 8, len(CARD_GRID), 1, 1, 1]


class _Outliner(nn.Module):
    """Gives corners for a left index and for a right one, then logits for the grid in view, for
    "on the right" and for "is a card", then the log of the corners' expected error.

    Two sets of corners keep a doubt about the side from being averaged into a card on neither.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stack = convolutions((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (64, 2))
        self.layers = nn.Sequential(
            nn.Flatten(),
            nn.Linear(64 * 5 * 5, 256),
            nn.BatchNorm1d(256),
            nn.ReLU(),
        )
        self.last = nn.Linear(256, sum(_PARTS))
        usual = [_USUAL_CORNERS, _USUAL_CORNERS * torch.tensor([-1, 1])]
        with torch.no_grad():
            self.last.bias[:16] = torch.cat(usual).flatten()

    def forward(self, crops: Tensor) -> tuple[Tensor]:
        features = self.layers(self.stack(crops))
        with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for corners
            return (self.last(features.float()),)


class OutlinerLesson(CropLesson):
    name = "outliner"
    window = OUTLINER_WINDOW

    def __init__(self, weights: Path) -> None:
        net = _Outliner()
        super().__init__(Pupil(net, learning_rate=3e-3, weight_decay=0.05, stem=stem_of(net.stack)), weights)

    def examples(self, labels: Floats, decoys: list[Floats], pyramid: Pyramid, rng: Rng) -> Iterator[Example]:
        legible = (labels["rank_seen"] > 0.6) & (labels["suit_seen"] > 0.45) & (gaps(labels["points"]) > 6)
        for label in labels[legible]:
            frame = index_frame(jittered(label["points"], rng, joker=label["suit"] < 0), label["beside"])
            back = cv2.invertAffineTransform(frame)
            corners = label["corners"] @ back[:, :2].T + back[:, 2]
            truth = np.concatenate([corners.flatten(), label["grid_seen"], [label["on_right"], 1]])
            yield pyramid.cut(frame, self.window), truth
        for points in decoys:
            yield pyramid.cut(index_frame(points), self.window), np.zeros(8 + len(CARD_GRID) + 2)

    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        real = truth[:, -1] > 0
        left, right, grid, on_right, _, log_error = output[real].split(_PARTS, dim=1)
        true_corners, true_grid, true_right, _ = truth[real].split([8, len(CARD_GRID), 1, 1], dim=1)
        miss = (torch.where(true_right > 0, right, left) - true_corners).abs().mean(1, keepdim=True)
        loss: Tensor = (
            2 * torch.log1p(2 * miss).mean()
            + 0.2 * (miss.detach() * torch.exp(-log_error) + log_error).mean()
            + 2.5 * functional.binary_cross_entropy_with_logits(grid, true_grid)
            + functional.binary_cross_entropy_with_logits(on_right, true_right)
            + functional.binary_cross_entropy_with_logits(output[:, -2], real.float())
        )
        return loss

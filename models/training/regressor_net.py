"""The outline regressor goes from a wide crop around an index to its card's corners and what covers it."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from models.arrays import Picture
from models.cards.rectify import CARD_GRID, REGRESSOR_WINDOW
from models.training.augment import normalised, relit
from models.training.trainable import TrainableNet, convolutions, mean_where, write_onnx

_USUAL_CORNERS = torch.tensor([(-0.6, -1.5), (6.2, -1.5), (6.2, 8.2), (-0.6, 8.2)])
"""Where a card's corners lie from its top-left index, in gaps. The net learns the difference."""

_PARTS = [8, 8, len(CARD_GRID), 1, 1, 1]


class RegressorNet(TrainableNet):
    """Gives corners for a left index and for a right one, then logits for the grid in view, for
    "on the right" and for "is a card", then the log of the corners' expected error.

    Two sets of corners keep a doubt about the side from being averaged into a card on neither.
    """

    learning_rate = 3e-3
    weight_decay = 0.04

    def __init__(self) -> None:
        super().__init__()
        self.stack = convolutions((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (64, 2))
        self.layers = nn.Sequential(nn.Flatten(), nn.Linear(64 * 5 * 5, 256), nn.BatchNorm1d(256), nn.ReLU())
        self.last = nn.Linear(256, sum(_PARTS))
        usual = [_USUAL_CORNERS, _USUAL_CORNERS * torch.tensor([-1, 1])]
        with torch.no_grad():
            self.last.bias[:16] = torch.cat(usual).flatten()

    def forward(self, crops: Tensor) -> tuple[Tensor]:
        features = self.layers(self.stack(crops))
        with torch.autocast(crops.device.type, enabled=False):  # bfloat16 is too coarse for corners
            return (self.last(features.float()),)

    def augmented(self, pictures: Tensor, *truths: Tensor) -> tuple[Tensor, Tensor]:
        return normalised(relit(pictures)), truths[0]

    def loss(self, output: tuple[Tensor], truth: Tensor) -> Tensor:
        true_corners, true_grid, true_right, real = truth.split([8, len(CARD_GRID), 1, 1], dim=1)
        # Nothing trains the other outputs for a false alarm, so they could be large enough to overflow.
        left, right, grid, on_right, _, log_error = (output[0] * real).split(_PARTS, dim=1)
        miss = (torch.where(true_right > 0, right, left) - true_corners).abs().mean(1, keepdim=True)
        for_cards = (
            2 * torch.log1p(2 * miss)
            + 0.2 * (miss.detach() * torch.exp(-log_error) + log_error)
            + 2.5 * binary_cross_entropy_with_logits(grid, true_grid, reduction="none")
            + binary_cross_entropy_with_logits(on_right, true_right, reduction="none")
        )
        is_card = binary_cross_entropy_with_logits(output[0][:, -2], real[:, 0])
        return mean_where(real[:, 0], for_cards) + is_card

    def export(self, path: Path, samples: Picture | None) -> None:
        write_onnx(
            self, torch.zeros(2, 3, REGRESSOR_WINDOW.height, REGRESSOR_WINDOW.width), {0: "crops"}, path
        )

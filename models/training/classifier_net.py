"""The index classifier goes from an upright crop to a rank, a suit, and whether it is an index at all."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from models.arrays import Picture
from models.cards.labels import GLYPHS, SUITS
from models.cards.rectify import CLASSIFIER_WINDOW
from models.training.augment import normalised, relit, reshaped
from models.training.trainable import TrainableNet, convolutions, mean_where, write_onnx


class ClassifierNet(TrainableNet):
    """Gives logits (glyphs, suits, is an index, suit beside rank) and the features behind them."""

    learning_rate = 3e-3
    weight_decay = 0.05

    def __init__(self) -> None:
        super().__init__()
        self.stack = convolutions((32, 2), (32, 1), (64, 2), (64, 1), (96, 2), (96, 1))
        self.features = nn.Sequential(
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear(96 * CLASSIFIER_WINDOW.width * CLASSIFIER_WINDOW.height // 64, 160),
            nn.BatchNorm1d(160),
            nn.ReLU(),
        )
        self.classes = nn.Linear(160, len(GLYPHS) + len(SUITS) + 2)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        features = self.features(self.stack(crops))
        with torch.autocast(crops.device.type, enabled=False):  # bfloat16 is too coarse for sure odds
            return self.classes(features.float()), features

    def augmented(self, pictures: Tensor, *truths: Tensor) -> tuple[Tensor, Tensor]:
        return normalised(reshaped(relit(pictures))), truths[0]

    def loss(self, output: tuple[Tensor, Tensor], truth: Tensor) -> Tensor:
        glyphs, suits, is_index, beside = output[0].split([len(GLYPHS), len(SUITS), 1, 1], dim=1)
        misplaced = binary_cross_entropy_with_logits(beside[:, 0], truth[:, 2], reduction="none")
        return (
            cross_entropy(glyphs, truth[:, 0].long(), ignore_index=-1, label_smoothing=0.002)
            + cross_entropy(suits, truth[:, 1].long(), ignore_index=-1, label_smoothing=0.002)
            + binary_cross_entropy_with_logits(is_index[:, 0], truth[:, 3])
            + 0.5 * mean_where(truth[:, 0] >= 0, misplaced)
        )

    def export(self, path: Path, samples: Picture | None) -> None:
        write_onnx(
            self, torch.zeros(2, 3, CLASSIFIER_WINDOW.height, CLASSIFIER_WINDOW.width), {0: "crops"}, path
        )

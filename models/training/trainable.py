"""What a trainer needs of a net, and the parts that the nets share."""

import warnings
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from models.arrays import Picture


class TrainableNet(nn.Module, ABC):
    learning_rate: float
    weight_decay: float

    @abstractmethod
    def augmented(self, pictures: Tensor, *truths: Tensor) -> tuple[Tensor, Any]:
        """Vary a batch of examples at random, and return the net's input and the truth for `loss`."""

    @abstractmethod
    def loss(self, output: Any, truth: Any) -> Tensor:
        """Return the loss of one batch."""

    @abstractmethod
    def export(self, path: Path, samples: Picture | None) -> None:
        """Write the net for play. Given `samples` of its pictures, a net for video is also quantised."""


def write_onnx(net: nn.Module, example: Tensor, free_axes: dict[int, str], path: Path) -> None:
    """Replace `path` in one step, since a renderer may be about to read it."""
    partial = path.with_suffix(".partial")
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the newer one needs further packages.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            net.eval(),
            (example,),
            partial,
            input_names=["pictures"],
            dynamic_axes={"pictures": free_axes},
            opset_version=17,
            dynamo=False,
        )
    partial.replace(path)


def convolutions(*layers: tuple[int, int]) -> nn.Sequential:
    """Build a stack of convolutions on a colour crop. Each is given as (channels, stride)."""
    stack, before = nn.Sequential(), 3
    for channels, stride in layers:
        reach = 2 if before == 3 else 1  # the first one strides, so it needs a wider kernel
        stack.append(nn.Conv2d(before, channels, 2 * reach + 1, stride, reach, bias=False))
        stack.extend([nn.BatchNorm2d(channels), nn.ReLU(inplace=True)])
        before = channels
    return stack


def mean_where(counted: Tensor, values: Tensor) -> Tensor:
    """Average the rows that count. Picking them out by index would make the processor wait for the GPU."""
    return (values.reshape(len(values), -1).mean(1) * counted).sum() / counted.sum().clamp(min=1)

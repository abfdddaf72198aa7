"""What training the three nets has in common: the optimiser, the running average and the export."""

import copy
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from models.training.exported import load_exported

_AVERAGE_STEPS = 150
_REFINING_RATE = 0.3


class Pupil:
    """A net being trained. `average` follows its weights smoothly, and is what gets exported.

    `stem` is the first layers. Refining leaves them alone: they see only edges, and take a third of the time.
    """

    def __init__(
        self, net: nn.Module, learning_rate: float, weight_decay: float, stem: nn.Module | None = None
    ) -> None:
        self.net = net.to(memory_format=torch.channels_last)
        self.average = copy.deepcopy(self.net).eval()
        self._peak_rate, self._steps = learning_rate, 0
        self._stem, self._refining = stem, False
        trained = [p for p in self.net.parameters() if p.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in trained if p.ndim > 1], "weight_decay": weight_decay},
            {"params": [p for p in trained if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        # Without hardware bfloat16, autocast is many times slower than plain floats.
        self._bfloat16 = bool(torch.cpu._is_avx512_bf16_supported())

    def step(self, pictures: Tensor, loss_of: Callable[[Any], Tensor], progress: float) -> float:
        """Learn from one batch. `progress` runs from 0 to 1 over the whole training."""
        self._steps += 1
        rate = self._peak_rate * min(1.0, self._steps / 100) * min(1.0, 0.005 + 1.3 * (1 - progress))
        for group in self._optimiser.param_groups:
            group["lr"] = rate
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16):
            output = self.net(pictures)
        loss = loss_of(output)
        self._optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.net.parameters(), 10.0, foreach=True)
        self._optimiser.step()
        if self._steps % 4 == 0 or self._steps < 4:
            self._follow(max(4 / _AVERAGE_STEPS, min(1.0, 16 / self._steps)))
        return loss.item()

    def _follow(self, share: float) -> None:
        pairs = zip(self.average.state_dict().values(), self.net.state_dict().values(), strict=True)
        for smooth, latest in pairs:
            if smooth.is_floating_point():
                smooth.lerp_(latest, share)

    def start_from(self, path: Path, pictures: Tensor) -> None:
        """Go on, more gently, from an exported net. `pictures` is a batch like those it will learn from."""
        load_exported(self.net, path, pictures)
        self.average.load_state_dict(self.net.state_dict())
        self._refine()

    def _refine(self) -> None:
        self._refining = True
        self._peak_rate *= _REFINING_RATE
        if self._stem is not None:
            self._stem.requires_grad_(False).eval()

    def state(self) -> dict[str, Any]:
        parts: dict[str, Any] = {"net": self.net, "average": self.average, "optimiser": self._optimiser}
        return {"steps": self._steps, "refining": self._refining} | {
            name: part.state_dict() for name, part in parts.items()
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._steps = state["steps"]
        if state["refining"]:
            self._refine()
        self.net.load_state_dict(state["net"])
        self.average.load_state_dict(state["average"])
        self._optimiser.load_state_dict(state["optimiser"])


def export(net: nn.Module, example: Tensor, free_axes: dict[int, str], path: Path) -> None:
    """Write a net as ONNX, replacing `path` in one step."""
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


def stem_of(stack: nn.Sequential) -> nn.Module:
    """The first two of a stack of `convolutions`."""
    return stack[:6]


def convolutions(*layers: tuple[int, int]) -> nn.Sequential:
    """A stack of convolutions on a colour crop, each given as (channels, stride)."""
    stack, before = nn.Sequential(), 3
    for channels, stride in layers:
        reach = 2 if before == 3 else 1  # the first one strides, so it needs a wider kernel
        stack.append(nn.Conv2d(before, channels, 2 * reach + 1, stride, reach, bias=False))
        stack.extend([nn.BatchNorm2d(channels), nn.ReLU(inplace=True)])
        before = channels
    return stack

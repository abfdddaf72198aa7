"""Training one net: its optimiser, the running average of its weights, and its checkpoint."""

import copy
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from models.training.exported import load_exported
from models.training.plan import Hardware, Run, TrainingError
from models.training.pool import ExamplePool
from models.training.round_files import take_round
from models.training.trainable import TrainableNet

_WARM_UP_STEPS = 300
"""The learning rate rises for this long, while Adam learns the size of the gradients."""

_PEAK_SHARE = 0.13
"""The learning rate stays at its peak for this share of a run, and then falls evenly to nothing."""

_REFINING_RATE = 0.3
"""A trained net learns at this share of the usual rate, so that it keeps what it knows."""

_AVERAGED_STEPS = 600
"""The exported weights are an average over about this many steps, which takes out the batches' noise."""

_SHORT_RUN_SHARE = 1 / 40
"""Neither the warm-up nor the average may span more than this share of a run."""

_LONGEST_GRADIENT = 10.0
"""Gradients are cut to this length, so that one odd batch does no harm."""

_CPU_POOL_BYTES = 2**30
"""Three pools of this size fit in a laptop's memory."""

_GPU_POOL_SHARE = 0.2
"""Three pools that each take this share of a GPU's free memory leave room for the nets."""

_CALIBRATION_PICTURES = 200
"""An eight-bit net takes its ranges from this many pictures at most, since each one costs memory."""


def rounds_done(run: Run, name: str) -> int:
    """Say how far a net has come. Raises `TrainingError` rather than overwrite another run's work."""
    if not run.checkpoint(name).exists() and not (run.weights / f"{name}.onnx").exists():
        return 0
    saved = torch.load(run.checkpoint(name), "cpu") if run.checkpoint(name).exists() else {}
    if saved.get("settings") != run.settings:
        raise TrainingError(f"{run.work}: holds a run with other art or settings; choose another --work")
    return int(saved["rounds"])


class Trainer:
    """Teaches one net, round by round, from the files that the renderers leave in `examples`."""

    def __init__(
        self, name: str, build: Callable[[], TrainableNet], run: Run, hardware: Hardware, examples: Path
    ) -> None:
        self._name, self._run, self._examples, self._rounds = name, run, examples, 0
        self._device = "cuda" if hardware.gpu else "cpu"
        torch.set_num_threads(hardware.threads)
        torch.backends.cudnn.benchmark = True
        torch.manual_seed(0)
        # Without bfloat16 in the hardware, autocast is many times slower than plain floats.
        if hardware.gpu:
            self._bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
            self._pool = ExamplePool(round(_GPU_POOL_SHARE * torch.cuda.mem_get_info()[0]), self._device)
        else:
            self._bfloat16 = torch.cpu._is_avx512_bf16_supported()
            self._pool = ExamplePool(_CPU_POOL_BYTES, self._device)
        self._net = net = build().to(self._device).to(memory_format=torch.channels_last).train()
        self._average = copy.deepcopy(net).eval()
        self._averaged, self._latest = (
            [tensor for tensor in each.state_dict().values() if tensor.is_floating_point()]
            for each in (self._average, net)
        )
        self._trained = [p for p in net.parameters() if p.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in self._trained if p.ndim > 1], "weight_decay": net.weight_decay},
            {"params": [p for p in self._trained if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._parts: dict[str, Any] = {"net": net, "average": self._average, "optimiser": self._optimiser}
        if run.checkpoint(name).exists():
            saved = torch.load(run.checkpoint(name), self._device)
            self._rounds = saved["rounds"]
            for key, part in self._parts.items():
                part.load_state_dict(saved[key])

    def __call__(self, number: int) -> float | None:
        """Learn from a round and return the mean loss. A round that the checkpoint covers has no loss."""
        plan, columns = self._run.plan, take_round(self._examples, self._name, number)
        self._pool.add(columns)
        loss = self._learn(number) if number == self._rounds else None
        last = number + 1 == plan.rounds
        if last or (number + 1) % plan.rounds_per_checkpoint == 0:
            checkpoint = self._run.checkpoint(self._name)
            state = {key: part.state_dict() for key, part in self._parts.items()}
            state |= {"rounds": self._rounds, "settings": self._run.settings}
            torch.save(state, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            samples = columns[0][:_CALIBRATION_PICTURES] if last else None
            copy.deepcopy(self._average).cpu().export(self._run.weights / f"{self._name}.onnx", samples)
        return loss

    def _learn(self, number: int) -> float:
        steps, size = self._run.plan.steps_per_round[self._name], self._run.plan.batch_sizes[self._name]
        torch.manual_seed(number)
        if self._run.start and number == 0:
            pictures, _ = self._net.augmented(*self._pool.batch(4 * size))
            load_exported(self._net, self._run.start / f"{self._name}.onnx", pictures)
        first = number * steps
        losses = [self._step(step, self._pool.batch(size)) for step in range(first, first + steps)]
        loss = torch.stack(losses).mean().item()
        if not math.isfinite(loss):
            raise TrainingError(f"the {self._name}'s loss is {loss}; the last checkpoint is unharmed")
        self._rounds += 1
        return loss

    def _step(self, step: int, batch: list[Tensor]) -> Tensor:
        """Learn from one batch. The loss stays on the device, since fetching it would wait for the GPU."""
        total = self._run.plan.rounds * self._run.plan.steps_per_round[self._name]
        longest = max(1, _SHORT_RUN_SHARE * total)
        share = min(1, (step + 1) / min(_WARM_UP_STEPS, longest), (1 - step / total) / (1 - _PEAK_SHARE))
        for group in self._optimiser.param_groups:
            group["lr"] = self._net.learning_rate * share * (_REFINING_RATE if self._run.start else 1)
        pictures, truth = self._net.augmented(*batch)
        with torch.autocast(self._device, torch.bfloat16, self._bfloat16):
            output = self._net(pictures)
        loss = self._net.loss(output, truth)
        self._optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._trained, _LONGEST_GRADIENT, foreach=True)
        self._optimiser.step()
        # At first the average follows closely, so that it forgets the weights that it began with.
        span = min(_AVERAGED_STEPS, longest, 1 + step / 4)
        torch._foreach_lerp_(self._averaged, self._latest, 1 / span)
        return loss.detach()

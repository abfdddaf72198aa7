"""How much to train, and how the work is shared among a machine's cores."""

import math
from dataclasses import dataclass
from pathlib import Path

_CORES_PER_RENDERER = 4
"""Without a GPU, learning from a round costs several times as much as rendering it."""


class TrainingError(ValueError):
    """Training cannot go on. The message says what to change."""


@dataclass(frozen=True)
class TrainingPlan:
    """Each round renders fresh scenes, and then each net takes its steps on the newest examples.

    The rounds tie learning to rendering, so a slow machine trains as well as a fast one, only for longer.
    """

    rounds: int
    scenes_per_round: int
    steps_per_round: dict[str, int]
    batch_sizes: dict[str, int]
    rounds_per_checkpoint: int


@dataclass(frozen=True)
class Run:
    """One training. It goes on from a checkpoint in `work` only if that was made with the same `settings`.

    The nets begin as the exported ones in `start`, or else at random.
    """

    plan: TrainingPlan
    work: Path
    settings: str
    start: Path | None = None

    @property
    def weights(self) -> Path:
        return self.work / "weights"

    def checkpoint(self, net: str) -> Path:
        return self.work / "checkpoints" / f"{net}.pt"


@dataclass(frozen=True)
class Hardware:
    """What training may use."""

    gpu: bool
    cores: int

    def process_per_net(self, nets: int) -> bool:
        """Say whether each net gets a process. One core cannot keep a GPU busy with nets this small."""
        return self.gpu and 1 < nets < self.cores

    def renderers(self, nets: int) -> int:
        """Return the number of processes that render.

        With none, the one that trains does so between rounds.
        """
        if self.gpu:
            return self.cores - (nets if self.process_per_net(nets) else 1)
        return min(self.cores - 1, math.ceil(self.cores / _CORES_PER_RENDERER))

    @property
    def threads(self) -> int:
        """The number of threads that a net learns on."""
        return 1 if self.gpu else self.cores - self.renderers(1)

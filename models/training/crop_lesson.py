"""Training a net on crops, which are cut afresh from random scenes as it goes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.arrays import Floats, Picture
from models.drawing.rng import Rng
from models.finder import Finder
from models.rectify import Pyramid, Window, normalised
from models.training.candidates import guessed
from models.training.lesson import Pupil, export
from models.training.scenes import Scene

Example = tuple[Picture, Floats]
"""A crop, and its truth as one row of numbers."""

_BATCH = 96
_STEPS_PER_CUT = 100
_SEARCHED_SHARE = 0.5
"""The share of scenes that the finder is run on for false alarms; it is the slow part of cutting."""


class CropLesson(ABC):
    name: str
    window: Window

    def __init__(self, pupil: Pupil, weights: Path) -> None:
        self.pupil, self._weights = pupil, weights

    @abstractmethod
    def examples(self, labels: Floats, decoys: list[Floats], pyramid: Pyramid, rng: Rng) -> Iterator[Example]:
        """The crops of one scene, from its true indices and the finder's false ones."""

    @abstractmethod
    def loss(self, output: Tensor, truth: Tensor) -> Tensor:
        """The loss of one batch."""

    def practise(self, scenes: list[Scene], schedule: list[float], rng: Rng) -> Iterator[float]:
        """Take one step for each point of the schedule, and yield its loss."""
        finder = Finder(self._weights)
        for start in range(0, len(schedule), _STEPS_PER_CUT):
            part = schedule[start : start + _STEPS_PER_CUT]
            crops, truths = self._cut(scenes, len(part) * _BATCH, finder, rng)
            for progress, rows in zip(
                part, rng.numpy.permutation(len(crops)).reshape(-1, _BATCH), strict=True
            ):
                pictures = torch.from_numpy(normalised(crops[rows]))
                pictures *= torch.empty(_BATCH, 1, 1, 1).uniform_(0.8, 1.2)
                pictures += 0.08 * torch.randn(_BATCH, 3, 1, 1)
                truth = torch.from_numpy(truths[rows])
                yield self.pupil.step(pictures, lambda output: self.loss(output[0].float(), truth), progress)  # noqa: B023

    def start_from(self, path: Path, scenes: list[Scene], rng: Rng) -> None:
        """Take up the weights of an exported net."""
        crops, _ = self._cut(scenes, 8 * _BATCH, Finder(self._weights), rng)
        self.pupil.start_from(path, torch.from_numpy(normalised(crops)))

    def export(self, path: Path) -> None:
        example = torch.zeros(2, 3, self.window.height, self.window.width)
        export(self.pupil.average, example, {0: "crops"}, path)

    def _cut(self, scenes: list[Scene], count: int, finder: Finder, rng: Rng) -> tuple[Picture, Floats]:
        examples: list[Example] = []
        while len(examples) < count:
            scene = rng.pick(scenes)
            picture = scene.picture()
            # Decoding a scene costs more than cutting it, so each rank is cut twice, with new jitter.
            labels = np.repeat(scene.indices, np.where(scene.indices["suit"] < 0, 1, 2))
            decoys: list[Floats] = []
            if rng.chance(_SEARCHED_SHARE):
                jokers, decoys = guessed(scene, picture, finder, rng)
                labels = np.concatenate([labels, jokers])
            examples += self.examples(labels, decoys, Pyramid(picture), rng)
        crops, truths = zip(*examples[:count], strict=True)
        return np.array(crops), np.array(truths, np.float32)

"""The finder: a tiny ultralytics pose model whose two keypoints are an index's rank and suit."""

import copy
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.drawing.rng import Rng
from models.labels import SURFACES
from models.training.lesson import Pupil, export
from models.training.scenes import SIZE, Scene

# Unless told otherwise before it loads, ultralytics sends analytics, runs pip and rewrites the
# user's own settings file.
_SETTINGS = tempfile.TemporaryDirectory(prefix="rummycam-ultralytics-")
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0", YOLO_CONFIG_DIR=_SETTINGS.name)

from ultralytics.cfg import get_cfg  # noqa: E402
from ultralytics.nn.modules import Conv  # noqa: E402
from ultralytics.nn.tasks import PoseModel  # noqa: E402

_BATCH = 16
_INPUT = SIZE // 2
_FEATURES = 48
_ARCHITECTURE = {
    "nc": 1,
    "kpt_shape": [2, 2],
    "reg_max": 1,
    "activation": "torch.nn.ReLU()",  # ONNX Runtime fuses it into the convolution; SiLU it does not
    "backbone": [
        [-1, 1, "Conv", [16, 3, 2]],
        [-1, 1, "Conv", [32, 3, 2]],
        [-1, 1, "Conv", [48, 3, 2]],
        [-1, 1, "Bottleneck", [48, True, 1, (3, 3), 0.67]],
        [-1, 1, "Conv", [64, 3, 2]],
        [-1, 2, "Bottleneck", [64]],
    ],
    "head": [
        [-1, 1, "Conv", [32, 1, 1]],
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 3], 1, "Concat", [1]],
        [-1, 1, "Conv", [_FEATURES, 1, 1]],
        [-1, 1, "Conv", [_FEATURES, 3, 1]],
        [[-1], 1, "Pose", ["nc", "kpt_shape"]],
    ],
}


class _Finder(nn.Module):
    """The pose model with slimmer heads, and one more head that maps `SURFACES`."""

    def __init__(self) -> None:
        super().__init__()
        pose: Any = PoseModel(copy.deepcopy(_ARCHITECTURE), verbose=False)
        pose.args = get_cfg(overrides={"box": 2.0, "cls": 1.5, "pose": 12.0})
        pose.kpt_oks_sigmas = [0.15, 0.15]
        head = pose.model[-1]
        head.cv2[0] = nn.Sequential(Conv(_FEATURES, 16, 1), nn.Conv2d(16, 4, 1))
        head.cv3[0] = nn.Sequential(Conv(_FEATURES, 16, 3), nn.Conv2d(16, 1, 1))
        head.cv4[0] = nn.Sequential(Conv(_FEATURES, 32, 3), nn.Conv2d(32, 4, 1))
        head.bias_init()
        self.pose = pose
        self.surfaces = nn.Sequential(Conv(_FEATURES, 16, 1), nn.Conv2d(16, len(SURFACES), 1))

    def forward(self, pictures: Tensor) -> tuple[dict[str, Any], Tensor]:
        raw = self.pose.predict(pictures)
        return raw, self.surfaces(raw["feats"][0])


class _ForPlay(nn.Module):
    """Takes BGR bytes. Gives each cell's score and keypoints (no boxes), and the surface map."""

    def __init__(self, finder: Any) -> None:
        super().__init__()
        self.finder = copy.deepcopy(finder).to(memory_format=torch.contiguous_format)
        head = self.finder.pose.model[-1]
        head.export, head.dynamic, head.format = False, True, "onnx"

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        decoded, raw = self.finder.pose.predict(pictures.permute(0, 3, 1, 2).float() / 255)
        return decoded[:, 4:], self.finder.surfaces(raw["feats"][0]).sigmoid().permute(0, 2, 3, 1)


class FinderLesson:
    name = "finder"

    def __init__(self) -> None:
        finder = _Finder().train()
        self.pupil = Pupil(finder, learning_rate=5e-3, weight_decay=0.03, stem=finder.pose.model[:2])
        self._criterion = finder.pose.init_criterion()

    def practise(self, scenes: list[Scene], schedule: list[float], rng: Rng) -> Iterator[float]:
        """Take one step for each point of the schedule, and yield its loss."""
        for progress in schedule:
            pictures, truth = _batch([rng.pick(scenes) for _ in range(_BATCH)], rng)
            yield self.pupil.step(pictures, lambda output: self._loss(output, truth), progress)  # noqa: B023

    def start_from(self, path: Path, scenes: list[Scene], rng: Rng) -> None:
        """Take up the weights of an exported net."""
        self.pupil.start_from(path, _batch([rng.pick(scenes) for _ in range(4 * _BATCH)], rng)[0])

    def export(self, path: Path) -> None:
        example = torch.zeros(1, _INPUT, _INPUT, 3, dtype=torch.uint8)
        export(_ForPlay(self.pupil.average), example, {1: "height", 2: "width"}, path)

    def _loss(self, output: tuple[dict[str, Any], Tensor], truth: dict[str, Tensor]) -> Tensor:
        raw, surfaces = output
        floats = {key: raw[key].float() for key in ("boxes", "scores", "kpts")}
        floats["feats"] = [torch.empty(raw["feats"][0].shape)]  # only its shape and type are used
        pose_loss: Tensor = self._criterion.loss(floats, truth)[0].sum() / _BATCH
        return pose_loss + 4 * functional.binary_cross_entropy_with_logits(
            surfaces.float(), truth["surfaces"]
        )


def _batch(scenes: list[Scene], rng: Rng) -> tuple[Tensor, dict[str, Tensor]]:
    """Half-size scenes, each turned by a multiple of 90 degrees. Never mirrored: indices are not."""
    pictures, maps, keypoints = [], [], []
    for scene in scenes:
        picture, surfaces = scene.picture(cv2.IMREAD_REDUCED_COLOR_2), scene.surfaces
        legible = (scene.indices["rank_seen"] > 0.6) & (scene.indices["suit_seen"] > 0.45)
        points = (scene.indices["points"][legible] + 0.5) / SIZE
        for _ in range(rng.whole(0, 3)):
            picture, surfaces = (cv2.rotate(p, cv2.ROTATE_90_CLOCKWISE) for p in (picture, surfaces))
            points = np.stack([1 - points[..., 1], points[..., 0]], -1)
        gains = rng.ratio(0.75, 1.25) * rng.numpy.uniform(0.93, 1.07, 3)
        pictures.append(cv2.transform(picture, np.diag(gains)))
        maps.append(surfaces)
        keypoints.append(torch.from_numpy(points))
    ends = torch.cat(keypoints)
    # The loss assigns cells by box, so each index gets a square that holds at least one cell.
    sides = (1.7 * (ends[:, 0] - ends[:, 1]).norm(dim=1, keepdim=True)).clamp(min=12 / _INPUT)
    truth = {
        "batch_idx": torch.repeat_interleave(torch.tensor([len(k) for k in keypoints])),
        "cls": torch.zeros(len(ends), 1),
        "bboxes": torch.cat([ends.mean(1), sides, sides], 1),
        "keypoints": ends,
        "surfaces": torch.from_numpy(np.array(maps)).permute(0, 3, 1, 2) / 255,
    }
    return torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2) / 255, truth

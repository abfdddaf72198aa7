"""The detector: a tiny ultralytics pose model whose two keypoints are an index's rank and suit."""

import copy
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Picture
from models.cards.index_detector import QUICK_DETECTOR
from models.cards.labels import SURFACES
from models.training.augment import relit, turn
from models.training.quantise import quantise_detector
from models.training.trainable import TrainableNet, write_onnx

# Unless told otherwise before it loads, ultralytics sends analytics, runs pip and rewrites the
# user's own settings file.
_SETTINGS = tempfile.TemporaryDirectory(prefix="rummycam-ultralytics-")
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0", YOLO_CONFIG_DIR=_SETTINGS.name)

from ultralytics.cfg import get_cfg  # noqa: E402
from ultralytics.nn.modules import Conv  # noqa: E402
from ultralytics.nn.tasks import PoseModel  # noqa: E402

_LEAST_BOX_PIXELS = 12
"""The loss assigns cells by box, so each index gets a square that holds at least one cell."""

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


class DetectorNet(TrainableNet):
    """The pose model with slimmer heads, and one more head that maps `SURFACES`."""

    learning_rate = 5e-3
    weight_decay = 0.03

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

    def augmented(self, pictures: Tensor, *truths: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """Turn the scenes, but never mirror them, since indices are not mirrored."""
        surfaces, points = truths
        turn(pictures, surfaces, points)
        rows, places = torch.where(~points[..., 0, 0].isnan())
        ends = points[rows, places]
        gaps = (ends[:, 0] - ends[:, 1]).norm(dim=1, keepdim=True)
        sides = (1.7 * gaps).clamp(min=_LEAST_BOX_PIXELS / pictures.shape[1])
        return relit(pictures).contiguous(memory_format=torch.channels_last), {
            "batch_idx": rows,
            "cls": torch.zeros_like(sides),
            "bboxes": torch.cat([ends.mean(1), sides, sides], 1),
            "keypoints": ends,
            "surfaces": surfaces.permute(0, 3, 1, 2) / 255,
        }

    def loss(self, output: tuple[dict[str, Any], Tensor], truth: dict[str, Tensor]) -> Tensor:
        raw, surfaces = output[0], output[1].float()
        floats = {key: raw[key].float() for key in ("boxes", "scores", "kpts")}
        floats["feats"] = [surfaces.new_empty(raw["feats"][0].shape)]  # only its shape and type are used
        pose_loss: Tensor = self._criterion.loss(floats, truth)[0].sum() / len(surfaces)
        return pose_loss + 4 * functional.binary_cross_entropy_with_logits(surfaces, truth["surfaces"])

    def export(self, path: Path, samples: Picture | None) -> None:
        example = torch.zeros(1, 256, 256, 3, dtype=torch.uint8)
        write_onnx(_DetectorForPlay(self), example, {1: "height", 2: "width"}, path)
        if samples is not None:
            quantise_detector(path, path.with_stem(QUICK_DETECTOR), samples)

    @cached_property
    def _criterion(self) -> Any:
        """It is made on first use, because it stays on the device that the net is on then."""
        return self.pose.init_criterion()


class _DetectorForPlay(nn.Module):
    """Takes BGR bytes. Gives each cell's score and keypoints (no boxes), and the surface map."""

    def __init__(self, detector: Any) -> None:
        super().__init__()
        self.detector = copy.deepcopy(detector).to(memory_format=torch.contiguous_format)
        head = self.detector.pose.model[-1]
        head.export, head.dynamic, head.format = False, True, "onnx"

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        decoded, raw = self.detector.pose.predict(pictures.permute(0, 3, 1, 2).float() / 255)
        return decoded[:, 4:], self.detector.surfaces(raw["feats"][0]).sigmoid().permute(0, 2, 3, 1)

"""The people net: the first three stages of ResNet-18, which have seen real photos, and a small head."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval
from torchvision.models import resnet18

from models.arrays import Picture
from models.people.detector import MASK_STRIDE, STRIDE
from models.training.quantise import quantise_people
from models.training.trainable import TrainableNet, write_onnx

_PRETRAINED = "timm/resnet18.a1_in1k"
_WIDTH = 64
_CHANGE_WIDTH = 16
_CELL_OUTPUTS = 8
_MASKS = 2


def _layer(before: int, after: int, kernel: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def _fix(block: nn.Module, convolution: str, norm: str) -> None:
    """Fold a batch norm into the convolution before it, for good."""
    pair = block.get_submodule(convolution).eval(), block.get_submodule(norm).eval()
    setattr(block, convolution, fuse_conv_bn_eval(*pair).requires_grad_(False))  # type: ignore[type-var,arg-type]
    setattr(block, norm, nn.Identity())


class PeopleNet(TrainableNet):
    """Takes bytes (n, row, column, 6): a BGR picture, and the table as remembered. Gives logits and
    the values that `models.people.detector` describes, for each cell, and logits of the masks."""

    learning_rate = 3e-3
    weight_decay = 0.03

    def __init__(self, *, pretrained: bool) -> None:
        super().__init__()
        big = resnet18()
        if pretrained:
            big.load_state_dict(load_file(hf_hub_download(_PRETRAINED, "model.safetensors")))
        big.conv1.weight.data = big.conv1.weight.data.flip(1)  # from RGB to BGR
        # The first layers are the dearest to train, and rendered rooms would only spoil them.
        _fix(big, "conv1", "bn1")
        _fix(big.layer2[0].downsample, "0", "1")
        for block in (*big.layer1, big.layer2[0]):
            _fix(block, "conv1", "bn1")
            _fix(block, "conv2", "bn2")
        self.fixed = nn.Sequential(big.conv1, big.maxpool, big.relu, big.layer1, big.layer2[0])
        self.near, self.far = big.layer2[1], big.layer3
        self.change = _layer(6, _CHANGE_WIDTH, 3, 2)
        self.from_near, self.from_far = _layer(128 + _CHANGE_WIDTH, _WIDTH, 1), _layer(256, _WIDTH, 1)
        self.surroundings = nn.Sequential(_layer(_WIDTH, _WIDTH, 3, 2), _layer(_WIDTH, _WIDTH, 3))
        self.blend = nn.Sequential(_layer(_WIDTH, _WIDTH, 3), _layer(_WIDTH, _WIDTH, 3))
        self.cells = nn.Conv2d(_WIDTH, _CELL_OUTPUTS, 1)
        self.masks = nn.Conv2d(_WIDTH, _MASKS * (STRIDE // MASK_STRIDE) ** 2, 1)
        for layer in (self.cells, self.masks):
            nn.init.normal_(layer.weight, std=0.01)
        with torch.no_grad():
            self.get_parameter("cells.bias")[0] = -3.0
            self.get_parameter("masks.bias").fill_(-2.0)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        both = pictures.permute(0, 3, 1, 2).float()
        now, before = torch.log(functional.avg_pool2d(both, 4) + 20).split(3, 1)
        change = self.change(torch.cat([now - before, (now - before).abs()], 1))
        near = self.near(self.fixed(both[:, :3] / 58 - 2))
        far = self.from_far(self.far(near))
        far = far + functional.interpolate(self.surroundings(far), scale_factor=2.0)
        features = self.from_near(torch.cat([near, change], 1)) + functional.interpolate(
            far, scale_factor=2.0
        )
        features = self.blend(features)
        return self.cells(features), functional.pixel_shuffle(self.masks(features), STRIDE // MASK_STRIDE)

    def augmented(self, pictures: Tensor, *truths: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Each example already has its own light and view, and is seen about once."""
        return pictures, truths

    def loss(self, output: tuple[Tensor, Tensor], truth: tuple[Tensor, Tensor]) -> Tensor:
        said, said_masks = (part.float().permute(0, 2, 3, 1) for part in output)
        cells, masks = truth
        score, counts, near = cells[..., 0], cells[..., 8], cells[..., 9]
        surprise = functional.binary_cross_entropy_with_logits(said[..., 0], score, reduction="none")
        # Most cells are plainly empty, so each counts by how wrong it is.
        finding = (surprise * (said[..., 0].sigmoid() - score).abs() * counts).sum() / (score.sum() + 10)
        misses = (said[..., 1:] - cells[..., 1:8]).abs()
        weights = torch.ones_like(misses) * said.new_tensor([3, 3, 0.5, 0.5, 0.7, 0.7, 0.5])
        weights[..., :2] *= torch.exp(-cells[..., 7:8])
        placing = ((misses * weights).sum(-1) * near).sum() / (near.sum() + 1)
        masking = functional.binary_cross_entropy_with_logits(
            said_masks, masks / 255, said.new_tensor([3, 8])
        )
        return 3 * finding + 0.7 * placing + masking

    def export(self, path: Path, samples: Picture | None) -> None:
        example = torch.zeros(1, 160, 160, 6, dtype=torch.uint8)
        write_onnx(_PeopleNetForPlay(self), example, {1: "height", 2: "width"}, path)
        if samples is not None:
            quantise_people(path, path, samples)


class _PeopleNetForPlay(nn.Module):
    """The same with channels last, and probabilities in place of logits."""

    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net = net

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        cells, masks = self.net(pictures)
        cells = torch.cat([cells[:, :1].sigmoid(), cells[:, 1:]], 1)
        return cells.permute(0, 2, 3, 1), masks.sigmoid().permute(0, 2, 3, 1)

"""Loading an exported net back into torch, to train it further."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from models.training.plan import TrainingError

_WEIGHT_SIZE = 0.11
"""The size that training gives a filter's weights. A batch norm follows, so it only sets their pace."""


@torch.no_grad()
def load_exported(net: nn.Module, path: Path, pictures: Tensor) -> None:
    """Make `net` compute what the file does, with the batch norms set from these pictures.

    The export folded each batch norm into its convolution. Layers are matched in the order that they run.
    """
    try:
        graph = onnx.load(path).graph
    except Exception as error:  # protobuf's errors and the file system's share no narrower base
        raise TrainingError(f"{path}: cannot be read as an exported net") from error
    device = pictures.device
    arrays = {
        part.name: torch.tensor(numpy_helper.to_array(part), device=device) for part in graph.initializer
    }
    nodes = (node for node in graph.node if node.op_type in ("Conv", "Gemm", "BatchNormalization"))
    saved = ([arrays[name] for name in node.input[1:]] for node in nodes)
    folded: list[Tensor] = []

    def fill(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        if isinstance(layer, nn.BatchNorm2d):
            _unfold(layer, inputs[0], folded.pop(), folded.pop())
        elif isinstance(layer, nn.Conv2d) and layer.bias is None:
            weight, bias = next(saved)
            sizes = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / _WEIGHT_SIZE
            layer.weight.copy_(weight / sizes[:, None, None, None])
            folded.extend([bias, sizes])
        else:
            own = (tensor for tensor in layer.state_dict().values() if tensor.is_floating_point())
            for tensor, values in zip(own, next(saved), strict=True):
                tensor.copy_(values)

    kinds = nn.Conv2d, nn.Linear, nn.BatchNorm1d, nn.BatchNorm2d
    layers = [layer for layer in net.modules() if isinstance(layer, kinds)]
    hooks = [layer.register_forward_pre_hook(fill) for layer in layers]
    for layer in layers:
        layer.eval()
    try:
        net(pictures)
    except (RuntimeError, StopIteration, ValueError) as error:
        raise TrainingError(f"{path}: this is not an export of the same net") from error
    for hook in hooks:
        hook.remove()
    net.train()


def _unfold(norm: nn.BatchNorm2d, values: Tensor, sizes: Tensor, bias: Tensor) -> None:
    """Make the norm multiply by `sizes` and add `bias`, both in training and after it."""
    variance, mean = torch.var_mean(values, (0, 2, 3))
    weights = {"weight": sizes * (variance + norm.eps).sqrt(), "bias": bias + sizes * mean}
    norm.load_state_dict(weights | {"running_mean": mean, "running_var": variance}, strict=False)

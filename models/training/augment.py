"""Varying a batch of pictures on the device, so that an example is never seen twice alike."""

import torch
from torch import Tensor
from torch.nn import functional


def relit(pictures: Tensor) -> Tensor:
    """Turn bytes (n, row, column, channel) into floats (n, channel, row, column) up to 1, in other light."""
    x = pictures.permute(0, 3, 1, 2) / 255
    x = x.lerp(x.mean(1, keepdim=True), _random(x, -0.3, 0.5, share=0.4))
    gains = _random(x, -0.3, 0.25).exp() * (1 + _random(x, -0.08, 0.08, channels=3))
    gamma, noise = _random(x, -0.3, 0.3, share=0.5).exp(), _random(x, 0, 0.015, share=0.4)
    return (x * gains).clamp(0, 1) ** gamma + noise * torch.randn_like(x)


def reshaped(crops: Tensor) -> Tensor:
    """Slant, bend, thicken or thin each index, as another type founder or printer would have."""
    count, device = len(crops), crops.device
    slants = 0.03 * torch.randn(count, 2, 3, device=device) * _random(crops, 0, 1.3)[:, 0]
    bends = 0.035 * torch.randn(count, 2, 6, 5, device=device) * _random(crops, 0, 1.3, share=0.6)
    grid = functional.affine_grid(torch.eye(2, 3, device=device) + slants, list(crops.shape), False)
    grid += functional.interpolate(bends, crops.shape[2:], mode="bilinear").permute(0, 2, 3, 1)
    x = functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)
    # The lightest pixel nearby thins the ink. With the signs turned, the darkest thickens it.
    weight = _random(x, -0.55, 0.55, share=0.35)
    return x.lerp(weight.sign() * functional.max_pool2d(weight.sign() * x, 3, 1, 1), weight.abs())


def normalised(crops: Tensor) -> Tensor:
    """Do as `models.cards.rectify.normalised` does in play, then miss its contrast and colour a little."""
    spread, mean = torch.std_mean(crops, (1, 2, 3), correction=0, keepdim=True)
    x = (crops - mean) / (spread + 5 / 255)
    x = x * _random(x, 0.85, 1.15) + _random(x, -0.1, 0.1, channels=3)
    return x.contiguous(memory_format=torch.channels_last)


def turn(pictures: Tensor, maps: Tensor, points: Tensor) -> None:
    """Turn a quarter of the batch each way, in place. `points` are shares of a picture's side."""
    for turns in (1, 2, 3):
        for layer in (pictures, maps):
            layer[turns::4] = layer[turns::4].rot90(-turns, (1, 2))
        for _ in range(turns):
            x, y = points[turns::4].unbind(-1)
            points[turns::4] = torch.stack([1 - y, x], -1)


def _random(batch: Tensor, low: float, high: float, *, share: float = 1, channels: int = 1) -> Tensor:
    """Draw a number for each picture. It is 0 for all but `share` of them."""
    numbers = batch.new_empty(len(batch), channels, 1, 1).uniform_(low, high)
    return numbers if share == 1 else numbers * batch.new_empty(len(batch), 1, 1, 1).bernoulli_(share)

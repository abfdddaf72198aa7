"""What lamps, lenses, sensors and JPEG do to a scene."""

from functools import cache

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed
from models.drawing.rng import Rng


def photograph(
    picture: Picture, rng: Rng, blur_pixels: float | None = None, light: float | None = None
) -> bytes:
    """Return a JPEG of a square scene. Blur and light are random unless given."""
    size = len(picture)
    level = light or (rng.ratio(0.3, 0.6) if rng.chance(0.12) else rng.between(0.6, 1.35))
    lamp: Floats = _field(size, rng.between(0.55, 1), 1.08, rng.whole(2, 4), rng) * level
    if rng.chance(0.3):
        shadow = np.zeros((size, size), np.float32)
        outline = rng.numpy.integers(-100, size + 100, (rng.whole(3, 6), 2)).astype(np.int32)
        cv2.fillPoly(shadow, [outline], rng.between(0.2, 0.68))
        lamp *= 1 - np.asarray(cv2.blur(shadow, (round(rng.ratio(3, 60)),) * 2))
    colours: Floats = cv2.transform(picture.astype(np.float32), _colour_cast(rng))
    colours *= cv2.cvtColor(lamp, cv2.COLOR_GRAY2BGR)
    if rng.chance(0.5):
        colours += (255 * min(1.0, level * 1.1) - colours) * cv2.cvtColor(
            _glare(size, rng), cv2.COLOR_GRAY2BGR
        )
    colours = cv2.GaussianBlur(colours, (0, 0), blur_pixels or rng.ratio(0.35, 1.6))
    if blur_pixels is None and rng.chance(0.15):
        colours = cv2.filter2D(colours, -1, _streak(rng))
    x, y = rng.whole(0, 63), rng.whole(0, 63)
    colours = cv2.scaleAdd(
        _noise(size)[y : y + size, x : x + size], rng.ratio(0.5, 8) * min(1.0, level + 0.3), colours
    )
    if rng.chance(0.4):
        amount = rng.between(0.3, 1.4)
        colours = cv2.addWeighted(
            colours, 1 + amount, cv2.GaussianBlur(colours, (7, 7), rng.between(1, 2.2)), -amount, 0
        )
    curve = (255 * np.linspace(0, 1, 256) ** rng.ratio(0.7, min(1.4, 0.7 + level))).astype(np.uint8)
    developed = cv2.LUT(cv2.convertScaleAbs(np.maximum(colours, 0)), curve)
    return cv2.imencode(".jpg", developed, [cv2.IMWRITE_JPEG_QUALITY, rng.whole(28, 95)])[1].tobytes()


def _field(size: int, low: float, high: float, cells: int, rng: Rng) -> Floats:
    knots = rng.numpy.uniform(low, high, (cells, cells)).astype(np.float32)
    return cv2.resize(knots, (size, size), interpolation=cv2.INTER_CUBIC)


def _colour_cast(rng: Rng) -> Floats:
    if rng.chance(0.02):
        return np.tile([0.114, 0.587, 0.299], (3, 1))
    saturation = rng.between(0.5, 1.2)
    warmth = rng.between(-0.25, 0.55) if rng.chance(0.15) else 0.02 + rng.about(0.07)
    gains = np.array([1 - warmth, 1 - 0.3 * max(warmth, 0) + rng.about(0.025), 1 + min(warmth, 0.1)])
    cast: Floats = gains[:, None] * (saturation * np.eye(3) + (1 - saturation) / 3)
    return cast


def _glare(size: int, rng: Rng) -> Floats:
    """Say how far each pixel is washed out, from 0 to 1."""
    veil = _field(size, -0.35, rng.between(0.1, 0.6), 4, rng).clip(0) + rng.between(0, 0.12)
    if rng.chance(0.35):
        spot = np.zeros((32, 32), np.float32)
        axes = rng.whole(2, 8), rng.whole(2, 5)
        cv2.ellipse(spot, (rng.whole(0, 31), rng.whole(0, 31)), axes, rng.between(0, 180), 0, 360, 1, -1)
        veil += cv2.resize(cv2.GaussianBlur(spot, (0, 0), 1.5), (size, size)) * rng.between(0.3, 0.75)
    return np.asarray(np.minimum(veil, 0.84), np.float32)


def _streak(rng: Rng) -> Floats:
    line = np.zeros((7, 7), np.float32)
    line[3, rng.whole(0, 2) : rng.whole(5, 7)] = 1
    turned = cv2.warpAffine(line, (placed(3, 3, rng.between(0, 180)) @ placed(-3, -3))[:2], (7, 7))
    return np.asarray(turned / turned.sum())


@cache
def _noise(size: int) -> Floats:
    """Return a sheet of sensor noise to cut from, since making it afresh costs more than the scene."""
    generator = np.random.default_rng(0)
    shared = generator.standard_normal((size + 64, size + 64, 1), np.float32)
    return 0.85 * shared + 0.5 * generator.standard_normal((size + 64, size + 64, 3), np.float32)

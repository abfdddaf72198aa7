"""What lamps, lenses, sensors and JPEG do to a scene."""

from functools import cache

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed
from models.drawing.dice import Dice


def photograph(
    picture: Picture, dice: Dice, blur_pixels: float | None = None, light: float | None = None
) -> bytes:
    """A JPEG of a square scene. Blur and light are random unless given."""
    size = len(picture)
    level = light or (dice.ratio(0.3, 0.6) if dice.chance(0.12) else dice.between(0.6, 1.35))
    lamp: Floats = _field(size, dice.between(0.55, 1), 1.08, dice.whole(2, 4), dice) * level
    if dice.chance(0.3):
        shadow = np.zeros((size, size), np.float32)
        outline = dice.numpy.integers(-100, size + 100, (dice.whole(3, 6), 2)).astype(np.int32)
        cv2.fillPoly(shadow, [outline], dice.between(0.2, 0.68))
        lamp *= 1 - np.asarray(cv2.blur(shadow, (round(dice.ratio(3, 60)),) * 2))
    colours: Floats = cv2.transform(picture.astype(np.float32), _colour_cast(dice))
    colours *= cv2.cvtColor(lamp, cv2.COLOR_GRAY2BGR)
    if dice.chance(0.5):
        colours += (255 * min(1.0, level * 1.1) - colours) * cv2.cvtColor(
            _glare(size, dice), cv2.COLOR_GRAY2BGR
        )
    colours = cv2.GaussianBlur(colours, (0, 0), blur_pixels or dice.ratio(0.35, 1.6))
    if blur_pixels is None and dice.chance(0.15):
        colours = cv2.filter2D(colours, -1, _streak(dice))
    x, y = dice.whole(0, 63), dice.whole(0, 63)
    colours = cv2.scaleAdd(
        _noise(size)[y : y + size, x : x + size], dice.ratio(0.5, 8) * min(1.0, level + 0.3), colours
    )
    if dice.chance(0.4):
        amount = dice.between(0.3, 1.4)
        colours = cv2.addWeighted(
            colours, 1 + amount, cv2.GaussianBlur(colours, (7, 7), dice.between(1, 2.2)), -amount, 0
        )
    curve = (255 * np.linspace(0, 1, 256) ** dice.ratio(0.7, min(1.4, 0.7 + level))).astype(np.uint8)
    developed = cv2.LUT(cv2.convertScaleAbs(np.maximum(colours, 0)), curve)
    return cv2.imencode(".jpg", developed, [cv2.IMWRITE_JPEG_QUALITY, dice.whole(28, 95)])[1].tobytes()


def _field(size: int, low: float, high: float, cells: int, dice: Dice) -> Floats:
    knots = dice.numpy.uniform(low, high, (cells, cells)).astype(np.float32)
    return cv2.resize(knots, (size, size), interpolation=cv2.INTER_CUBIC)


def _colour_cast(dice: Dice) -> Floats:
    if dice.chance(0.02):
        return np.tile([0.114, 0.587, 0.299], (3, 1))
    saturation = dice.between(0.5, 1.2)
    warmth = dice.between(-0.25, 0.55) if dice.chance(0.15) else 0.02 + dice.about(0.07)
    gains = np.array([1 - warmth, 1 - 0.3 * max(warmth, 0) + dice.about(0.025), 1 + min(warmth, 0.1)])
    cast: Floats = gains[:, None] * (saturation * np.eye(3) + (1 - saturation) / 3)
    return cast


def _glare(size: int, dice: Dice) -> Floats:
    """How far each pixel is washed out, from 0 to 1."""
    veil = _field(size, -0.35, dice.between(0.1, 0.6), 4, dice).clip(0) + dice.between(0, 0.12)
    if dice.chance(0.35):
        spot = np.zeros((32, 32), np.float32)
        axes = dice.whole(2, 8), dice.whole(2, 5)
        cv2.ellipse(spot, (dice.whole(0, 31), dice.whole(0, 31)), axes, dice.between(0, 180), 0, 360, 1, -1)
        veil += cv2.resize(cv2.GaussianBlur(spot, (0, 0), 1.5), (size, size)) * dice.between(0.3, 0.75)
    return np.asarray(np.minimum(veil, 0.84), np.float32)


def _streak(dice: Dice) -> Floats:
    line = np.zeros((7, 7), np.float32)
    line[3, dice.whole(0, 2) : dice.whole(5, 7)] = 1
    turned = cv2.warpAffine(line, (placed(3, 3, dice.between(0, 180)) @ placed(-3, -3))[:2], (7, 7))
    return np.asarray(turned / turned.sum())


@cache
def _noise(size: int) -> Floats:
    """A sheet of sensor noise to cut from, since making it afresh costs more than the scene."""
    generator = np.random.default_rng(0)
    shared = generator.standard_normal((size + 64, size + 64, 1), np.float32)
    return 0.85 * shared + 0.5 * generator.standard_normal((size + 64, size + 64, 3), np.float32)

"""What never moves: a cloth that fills the frame, or a round table on a wooden floor."""

import cv2
import numpy as np

from models.arrays import Floats, Picture
from vision.simulation.drawing.canvas import Box, Size, as_points, onto, warped
from vision.simulation.viewpoint import Viewpoint

RIM_WIDTHS = 2.3
"""From the play area to the table's edge."""

_FELT, _TABLE_WOOD, _FLOOR_WOOD = np.array([72, 108, 36]), np.array([40, 68, 112]), np.array([84, 112, 142])
_FLOOR_HEIGHT, _FLOOR_WIDTHS, _PLANKS = -11.0, 30.0, 26
_TABLE_THICKNESS, _WOODEN_RIM = 0.6, 0.75
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
_CIRCLE = np.exp(2j * np.pi * np.arange(180) / 180)


def draw_cloth(size: Size, seed: int) -> Picture:
    """Green felt under a lamp."""
    (width, height), random = size, np.random.default_rng(seed)
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    nap = cv2.resize(random.normal(1, 0.025, (height // 3, width // 3)), size)
    light = (1.08 - 0.2 * (x * x + y * y)) * nap
    cloth: Picture = (light[..., None] * _FELT).astype(np.uint8)
    return cloth


def draw_room(view: Viewpoint, seed: int) -> Picture:
    random, radius = np.random.default_rng(seed), view.play_radius + RIM_WIDTHS
    floor = _floor(random, radius)
    matrix = onto(floor, view.pixel(view.bearing * _FLOOR_WIDTHS * _SQUARE, _FLOOR_HEIGHT))
    picture = cv2.warpPerspective(floor, matrix, view.size, borderMode=cv2.BORDER_REFLECT)
    for drop in np.linspace(_TABLE_THICKNESS, 0, 8):
        edge = (16 * as_points(view.pixel(radius * _CIRCLE, -drop))).astype(np.int32)
        cv2.fillConvexPoly(picture, edge, (_TABLE_WOOD * (0.72 - 0.5 * drop)).tolist(), cv2.LINE_AA, 4)
    top = _table_top(random, radius)
    if patch := warped(top, onto(top, view.pixel(radius * _SQUARE)), view.size):
        patch.draw(picture, Box(0, 0, *view.size))
    return picture


def _grain(random: np.random.Generator, pixels: int, across: int, along: int) -> Floats:
    """Smooth noise about 0, with this many bumps each way."""
    noise = random.standard_normal((across, along), np.float32)
    return cv2.resize(noise, (pixels, pixels), interpolation=cv2.INTER_CUBIC)


def _from_middle(pixels: int, half_widths: float) -> Floats:
    steps = np.linspace(-half_widths, half_widths, pixels, dtype=np.float32)
    return np.asarray(np.hypot(steps, steps[:, None]))


def _floor(random: np.random.Generator, table_radius: float) -> Picture:
    plank_pixels = 48
    pixels = _PLANKS * plank_pixels
    shade = 1 + 0.035 * _grain(random, pixels, 700, 24)
    for plank in np.split(shade, _PLANKS):
        for board in np.array_split(plank, np.arange(random.integers(20, 380), pixels, 400), axis=1):
            board *= random.uniform(0.88, 1.08)
            board[:, :1] *= 0.6
        plank[:1] *= 0.55
    away = _from_middle(pixels, _FLOOR_WIDTHS)
    lamplight = 1 / (1 + (away / 26) ** 2)
    table_shadow = np.clip(0.4 + 0.11 * (away - 1.25 * table_radius), 0.4, 1)
    return _coloured(shade * lamplight * table_shadow, _FLOOR_WOOD)


def _table_top(random: np.random.Generator, radius: float) -> Picture:
    pixels = 1200
    away = _from_middle(pixels, radius)
    lamplight, inward = 1.14 - 0.3 * (away / radius) ** 2, radius - away
    seam = np.clip(0.55 + 2.5 * abs(inward - _WOODEN_RIM), 0, 1)
    nap = 1 + 0.018 * _grain(random, pixels, 500, 500) + 0.008 * _grain(random, pixels, 14, 14)
    bevel = 1 + 0.35 * np.exp(-(((inward - 0.1) / 0.07) ** 2))
    felt = _coloured(lamplight * seam * nap, _FELT)
    wood = _coloured(lamplight * seam * bevel * (1.15 + 0.07 * _grain(random, pixels, 320, 16)), _TABLE_WOOD)
    sharpness = pixels / (2 * radius)
    share = np.clip((inward - _WOODEN_RIM) * sharpness, 0, 1)
    alpha = (255 * np.clip(inward * sharpness, 0, 1)).astype(np.uint8)
    return np.dstack([cv2.blendLinear(felt, wood, share, 1 - share), alpha])


def _coloured(light: Floats, colour: Floats) -> Picture:
    return cv2.merge([cv2.convertScaleAbs(light, alpha=float(channel)) for channel in colour])

"""A painted or photographed arm, as a sprite that reaches up the picture."""

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed
from models.drawing.rng import Rng

_WIDTH, _LENGTH = 240, 720
_FINGERTIP = 120, 14
_FACE_PIXELS = 3.0
"""One pixel of the sprite spans this many pixels of a card face."""


def fingertip_at(x: float, y: float, degrees: float, size: float = 1.0) -> Floats:
    """Return the matrix that puts the sprite's fingertip on a point of the table, in face pixels."""
    return placed(x, y, degrees, _FACE_PIXELS * size) @ placed(-_FINGERTIP[0], -_FINGERTIP[1])


def draw_arm(rng: Rng) -> Picture:
    """Draw a BGRA hand and forearm of any skin tone, often with a sleeve."""
    tone = np.array([rng.between(0.42, 0.8), rng.between(0.62, 0.84), 1.0]) * rng.between(70, 250)
    sprite = np.zeros((_LENGTH, _WIDTH, 4), np.uint8)
    sprite[..., :3] = tone * 0.6
    forearm = np.array([(88, 200), (152, 200), (180, _LENGTH), (60, _LENGTH)], np.int32)
    palm = np.zeros((_LENGTH, _WIDTH), np.uint8)
    cv2.fillPoly(palm, [forearm], 255)
    cv2.ellipse(palm, (120, 160), (50, 66), 0, 0, 360, 255, -1)
    spread, curl = rng.between(0, 0.26), rng.pick([1.0, 1.0, 0.8, 0.55])
    for finger, length in enumerate((92, 104, 98, 78, 74)):
        root = np.array([86 + 23 * finger, 122] if finger < 4 else [84, 186], float)
        angle = (finger - 1.3) * spread if finger < 4 else -rng.between(0.25, 0.9)
        tip = root + length * (curl if finger else 1) * np.array([np.sin(angle), -np.cos(angle)])
        mask = np.zeros_like(palm)
        cv2.line(mask, root.astype(int).tolist(), tip.astype(int).tolist(), 255, rng.whole(19, 24))
        _shade(sprite, mask, tone, 13)
        cv2.circle(sprite, tip.astype(int).tolist(), 6, (*np.minimum(tone * 1.15 + 12, 255), 255), -1)
    _shade(sprite, palm, tone, 27)
    if rng.chance(0.7):
        cuff = rng.whole(230, 420)
        sleeve = np.zeros_like(palm)
        cv2.fillPoly(sleeve, [np.array([(70, cuff), (170, cuff), (194, _LENGTH), (46, _LENGTH)])], 255)
        colour = rng.colour(10, 220) if rng.chance(0.6) else (rng.between(15, 235),) * 3
        stripes = np.sin(np.arange(_LENGTH) / rng.between(2, 9))[:, None, None] > 0
        _shade(sprite, sleeve, np.array(colour) * (1 - rng.pick([0, 0, 0.08, 0.4]) * stripes), 35)
    mottle = cv2.resize(rng.numpy.uniform(0.88, 1.08, (36, 12)), (_WIDTH, _LENGTH))
    sprite[..., :3] = np.minimum(sprite[..., :3] * mottle[..., None], 255)
    sprite = np.ascontiguousarray(sprite[:, ::-1]) if rng.chance(0.5) else sprite
    return cv2.GaussianBlur(sprite, (0, 0), rng.ratio(0.5, 2.5))


def photographed_arm(hand: Picture, rng: Rng) -> Picture:
    """Make the same sprite of a BGRA hand that points left. Its wrist is drawn out into a forearm."""
    upright = cv2.resize(cv2.rotate(hand, cv2.ROTATE_90_CLOCKWISE), (_WIDTH - 40, 300))[:-4]
    upright = upright[(upright[..., 3] > 127).any(1).argmax() :]
    upright[..., :3] = cv2.convertScaleAbs(upright[..., :3], alpha=rng.between(0.45, 1.2))
    return cv2.copyMakeBorder(upright, 0, _LENGTH - len(upright), 20, 20, cv2.BORDER_REPLICATE)


def _shade(sprite: Picture, mask: Picture, colour: Floats, roundness: int) -> None:
    """Fill a shape so that it darkens toward its edges."""
    light = (cv2.blur(mask, (roundness, roundness)) / np.float32(255)) ** 0.6
    inside = mask > 0
    sprite[inside, :3] = np.broadcast_to(colour, (*mask.shape, 3))[inside] * light[inside, None]
    sprite[inside, 3] = 255

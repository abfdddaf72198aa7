"""A seated player's trunk and head, traced once as a few ellipsoids under the lamp."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Floats, project
from models.drawing.rng import Colour
from vision.simulation.drawing.backdrop import RIM_WIDTHS
from vision.simulation.drawing.canvas import Box, Patch, as_points
from vision.simulation.viewpoint import Viewpoint

SEAT_WIDTHS = 1.7
"""From the table's edge to a player's spine."""

SHOULDER_HEIGHT, SHOULDER_WIDTHS = 3.4, 2.45
"""The second is from the spine."""

_LAMP = np.array([0, 0, 20], np.float32)
_TROUSERS, _LASHES = (70, 52, 42), (30, 30, 40)
_PIXELS_A_RAY = 2


@dataclass(frozen=True)
class Looks:
    """`hand` seeds the painted hand, whose colour is the skin's."""

    hand: int
    jumper: Colour
    hair: Colour
    bun: bool = False


class _Lump(NamedTuple):
    """An ellipsoid, in the player's own axes: rightward, backward from the spine, and up from the table."""

    middle: tuple[float, float, float]
    radii: tuple[float, float, float]
    colour: Colour
    grain: float = 0.0
    """How strongly it is ribbed or combed."""


def trunk(view: Viewpoint, direction: complex, looks: Looks) -> Patch | None:
    lumps = [
        _Lump((0, 0, 0.4), (2.6, 1.7, 3.9), looks.jumper, 0.03),
        _Lump((0, 0.1, 2.95), (2.95, 1.15, 1.15), looks.jumper, 0.03),
        _Lump((0, -0.3, 4.05), (1.15, 1.1, 0.5), looks.jumper, 0.1),
        *(_Lump((side, -2.2, -3.4), (1.35, 4.0, 1.2), _TROUSERS) for side in (-1.3, 1.3)),
    ]
    return _traced(view, direction, lumps)


def head(view: Viewpoint, direction: complex, looks: Looks, skin: Colour) -> Patch | None:
    lumps = [
        _Lump((0, -0.4, 4.6), (0.78, 0.8, 1.1), skin),
        _Lump((0, -0.95, 5.7), (1.08, 1.3, 1.5), skin),
        _Lump((0, -2.15, 5.45), (0.2, 0.3, 0.38), skin),
        *(_Lump((side, -0.75, 5.7), (0.17, 0.27, 0.4), skin) for side in (-1.13, 1.13)),
        *(_Lump((side, -2.06, 5.8), (0.2, 0.1, 0.04), _LASHES) for side in (-0.45, 0.45)),
        _Lump((0, -1.98, 4.95), (0.32, 0.14, 0.06), (0.6 * skin[0], 0.55 * skin[1], 0.8 * skin[2])),
        _Lump((0, -0.65, 6.2), (1.2, 1.42, 1.2), looks.hair, 0.16),
    ]
    if looks.bun:
        lumps.append(_Lump((0, 0.75, 6.9), (0.62, 0.62, 0.6), looks.hair, 0.2))
    return _traced(view, direction, lumps)


def _traced(view: Viewpoint, direction: complex, lumps: list[_Lump]) -> Patch | None:
    table_radius = view.play_radius + RIM_WIDTHS
    spine, rightward = direction * (table_radius + SEAT_WIDTHS), direction / 1j
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    x, y, z = np.concatenate([lump.middle + signs * lump.radii for lump in lumps]).T
    box = Box.round(as_points(view.pixel(spine + rightward * (x + 1j * y), z)), 2, view.size)
    if min(box.size) < _PIXELS_A_RAY:
        return None

    def own(place: Floats | complex, height: float) -> Floats:
        local = np.asarray((place - spine) / rightward)
        return np.stack([local.real, local.imag, np.full(local.shape, height)], -1).astype(np.float32)

    across, down = (np.arange(0.5, side, _PIXELS_A_RAY) for side in box.size)
    pixels = np.stack(np.meshgrid(box.left + across, box.top + down), -1)
    on_table = project(np.linalg.inv(view.matrix), pixels) @ (1, 1j)
    lens = own(*view.lens)
    rays = own(on_table, 0) - lens
    # A ray has length 1 where it meets the table's plane.
    nearest = np.where(abs(on_table) < table_radius, 1, np.inf)
    sprite = np.zeros((*nearest.shape, 4), np.float32)
    for lump in lumps:
        _trace(lump, lens, rays, own(0j, 0) + _LAMP, nearest, sprite)
    smooth = cv2.resize(cv2.GaussianBlur(sprite, (0, 0), 0.8), box.size).clip(0, 255).astype(np.uint8)
    kept = cv2.cvtColor(255 - smooth[..., 3], cv2.COLOR_GRAY2BGR)
    return Patch(box, kept, cv2.cvtColor(smooth, cv2.COLOR_BGRA2BGR))


def _trace(lump: _Lump, lens: Floats, rays: Floats, lamp: Floats, nearest: Floats, sprite: Floats) -> None:
    """Paint a lump wherever it is nearer than what has been painted."""
    radii = np.array(lump.radii, np.float32)
    start, steps = (lens - lump.middle) / radii, rays / radii
    squared, along = np.einsum("...i,...i", steps, steps), steps @ start
    inside = along**2 - squared * (start @ start - 1)
    length = (-along - np.sqrt(inside.clip(0))) / squared
    hit = (inside > 0) & (length < nearest)
    nearest[hit] = length[hit]
    on_sphere = start + steps[hit] * length[hit, None]
    points = lump.middle + on_sphere * radii
    normals, to_lamp, to_lens = (_unit(each) for each in (on_sphere / radii, lamp - points, -rays[hit]))
    light = 0.3 + 0.45 * (normals * to_lamp).sum(1).clip(0) + 0.35 * (normals * to_lens).sum(1).clip(0) ** 0.6
    below_the_lamplight = np.clip(0.8 + 0.08 * points[:, 2], 0.4, 1)
    round_the_crown = np.arctan2(on_sphere[:, 0], on_sphere[:, 1] - 0.3)
    strands = (np.sin(37 * round_the_crown) + np.sin(59 * round_the_crown + 3 * on_sphere[:, 2])) / 2
    sprite[hit, :3] = (light * below_the_lamplight * (1 + lump.grain * strands))[:, None] * lump.colour
    sprite[hit, 3] = 255


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))

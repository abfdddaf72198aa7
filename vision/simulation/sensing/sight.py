"""Which parts of the pieces at rest are covered by other pieces.

Each card is sampled at 32 points, and a set of points is a mask of 32 bits: four for the corners of each
of four indices, then sixteen for the body.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.simulation.script import HALF_HEIGHT, HALF_WIDTH, MUG_RADIUS, Kind, Stay

# The two that every deck has come first: top left and bottom right.
_SIGNS = ((-1, -1), (1, 1), (1, -1), (-1, 1))
_INDEX_BOX = ((0.45, 0.63), (0.35, 0.63), (0.45, 0.38), (0.35, 0.38))
_BODY = [complex(x, y) for x in (-0.4, -0.13, 0.13, 0.4) for y in (-0.55, -0.18, 0.18, 0.55)]
_POINTS = np.array([complex(x * across, y * down) for across, down in _SIGNS for x, y in _INDEX_BOX] + _BODY)

INDEX_CENTRES = _POINTS[:16].reshape(4, 4).mean(1)
CORNERS = np.array(
    [complex(x * HALF_WIDTH, y * HALF_HEIGHT) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
)

_APART = 2.1
"""Pieces whose middles are farther apart than this cannot overlap."""


def masks(flags: NDArray[Any]) -> list[int]:
    """The mask of each row of 32 flags."""
    packed: list[int] = np.packbits(flags, bitorder="little").view("<u4").tolist()
    return packed


def exposed(hidden: int) -> float:
    return 1 - (hidden >> 16).bit_count() / 16


def indices_in_view(hidden: int, printed: int) -> tuple[tuple[int, ...], bool]:
    """Which indices can be read, and whether whole or, failing any such, only their ranks."""
    if whole := tuple(index for index in range(printed) if not hidden >> 4 * index & 0b1111):
        return whole, True
    return tuple(index for index in range(printed) if not hidden >> 4 * index & 0b0011), False


@dataclass(eq=False)
class Lying:
    """A piece at rest, with the mask that each piece above it hides."""

    stay: Stay
    points: NDArray[Any]
    covers: dict[Stay, int] = field(default_factory=dict)
    hidden: int = 0


class Heap:
    """Keeps track as pieces come and go."""

    def __init__(self) -> None:
        self._stays: dict[Stay, None] = {}
        self.faces: dict[Stay, Lying] = {}

    def update(self, stays: tuple[Stay, ...]) -> None:
        present = dict.fromkeys(stays)
        for stay in self._stays.keys() - present.keys():
            self._remove(stay)
        for stay in [stay for stay in stays if stay not in self._stays]:
            self._add(stay)

    def _remove(self, stay: Stay) -> None:
        del self._stays[stay]
        self.faces.pop(stay, None)
        for lying in self.faces.values():
            if lying.covers.pop(stay, None):
                lying.hidden = 0
                for mask in lying.covers.values():
                    lying.hidden |= mask

    def _add(self, stay: Stay) -> None:
        at, turn = stay.pose
        near = [other for other in self._stays if abs(other.pose.at - at) < _APART]
        _cover(
            [self.faces[other] for other in near if other.layer < stay.layer and other in self.faces], stay
        )
        if stay.piece.kind in (Kind.FACE, Kind.JOKER):
            self.faces[stay] = Lying(stay, at + turn * _POINTS)
            for other in near:
                if other.layer > stay.layer:
                    _cover([self.faces[stay]], other)
        self._stays[stay] = None


def _cover(beneath: list[Lying], above: Stay) -> None:
    if not beneath:
        return
    local = (np.concatenate([lying.points for lying in beneath]) - above.pose.at) / above.pose.turn
    if above.piece.kind is Kind.MUG:
        inside = abs(local) < MUG_RADIUS
    else:
        inside = (abs(local.real) < HALF_WIDTH) & (abs(local.imag) < HALF_HEIGHT)
    for lying, mask in zip(beneath, masks(inside), strict=True):
        if mask:
            lying.covers[above] = mask
            lying.hidden |= mask

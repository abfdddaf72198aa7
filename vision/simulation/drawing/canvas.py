"""A picture made of layers, of which only those that change are drawn again."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed, project

Size = tuple[int, int]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def round(cls, points: Floats, margin: float, size: Size) -> Self:
        """As much of the picture as these points (n, 2) and a margin take."""
        low, high = np.clip(points.min(0) - margin, 0, size), np.clip(points.max(0) + margin + 1, 0, size)
        return cls(int(low[0]), int(low[1]), int(high[0]), int(high[1]))

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def shared(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def of(self, picture: Picture, left: int = 0, top: int = 0) -> Picture:
        """This part of a picture whose own corner is at `left` and `top`."""
        return picture[self.top - top : self.bottom - top, self.left - left : self.right - left]


@dataclass(frozen=True, eq=False)
class Patch:
    """Within `box`, what is beneath is multiplied by `kept` / 255, and `added` is added."""

    box: Box
    kept: Picture
    added: Picture | None = None

    @classmethod
    def of_sprite(cls, box: Box, sprite: Picture, shadow: float = 0.0, shadow_pixels: int = 5) -> Self:
        """A BGRA sprite of the box's size, with a shadow close beneath it."""
        alpha = cv2.extractChannel(sprite, 3)
        kept = cv2.bitwise_not(alpha)
        if shadow:
            cast = cv2.blur(alpha, (shadow_pixels,) * 2, anchor=(shadow_pixels // 4,) * 2)
            kept = cv2.multiply(kept, cv2.convertScaleAbs(cast, alpha=-shadow, beta=255), scale=1 / 255)
        colours, alpha = cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR), cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
        return cls(box, cv2.cvtColor(kept, cv2.COLOR_GRAY2BGR), cv2.multiply(colours, alpha, scale=1 / 255))

    def draw(self, picture: Picture, within: Box) -> None:
        if not (box := self.box.shared(within)).empty:
            window, corner = box.of(picture), self.box[:2]
            cv2.multiply(window, box.of(self.kept, *corner), window, scale=1 / 255)
            if self.added is not None:
                cv2.add(window, box.of(self.added, *corner), window)


def warped(
    sprite: Picture, matrix: Floats, size: Size, shadow: float = 0.0, shadow_pixels: int = 5
) -> Patch | None:
    """A BGRA sprite in perspective; None if it falls outside the picture."""
    height, width = sprite.shape[:2]
    corners = project(matrix, np.array([(0, 0), (width, 0), (width, height), (0, height)], float))
    if (box := Box.round(corners, shadow_pixels, size)).empty:
        return None
    rim = (*sprite[0, 0, :3].tolist(), 0)
    moved = cv2.warpPerspective(sprite, placed(-box.left, -box.top) @ matrix, box.size, borderValue=rim)
    return Patch.of_sprite(box, moved, shadow, shadow_pixels)


def as_points(pixels: Sequence[complex] | Floats) -> Floats:
    """Complex places as an array (n, 2)."""
    return np.array(pixels, complex).view(float).reshape(-1, 2)


def onto(sprite: Picture, corners: Sequence[complex] | Floats) -> Floats:
    """The homography that takes a sprite's corners, clockwise from its top left, to these pixels."""
    height, width = sprite.shape[:2]
    own = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    return cv2.getPerspectiveTransform(own, as_points(corners).astype(np.float32))


class Layer(NamedTuple):
    """`key` stands for all that `draw` depends on."""

    key: Hashable
    draw: Callable[[], Patch | None]


class Canvas:
    def __init__(self, background: Picture) -> None:
        self._background, self._picture = background, background.copy()
        self._patches: dict[Hashable, Patch | None] = {}

    def picture(self, layers: Sequence[Layer]) -> Picture:
        """The layers over the background, the last on top. Those that stay must keep their order."""
        old = self._patches
        new = self._patches = {key: old[key] if key in old else draw() for key, draw in layers}
        changed = [old.get(key) or new.get(key) for key in old.keys() ^ new.keys()]
        for box in _merged([patch.box for patch in changed if patch]):
            box.of(self._picture)[:] = box.of(self._background)
            for patch in filter(None, new.values()):
                patch.draw(self._picture, box)
        return self._picture.copy()


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in boxes:
        while touched := next((other for other in merged if not box.shared(other).empty), None):
            merged.remove(touched)
            box = box.joined(touched)
        merged.append(box)
    return merged

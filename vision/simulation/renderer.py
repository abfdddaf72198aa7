"""Draws a script as frames. The camera's spells, such as glare and blur, are not drawn."""

import cmath
import math

import numpy as np

from models.arrays import Floats, Picture, placed
from models.drawing.arms import draw_arm, fingertip_at
from models.drawing.dice import Dice
from models.drawing.faces import HEIGHT, POKER_WIDTH
from models.drawing.laying import lay, lay_card
from vision.simulation.props import Props, draw_cloth
from vision.simulation.script import HAND_RADIUS, Piece, Playhead, Pose, Reach, Script, Stay
from vision.simulation.view import View

BLURRED_WIDTHS_A_SECOND = 3.0

_FROM_FACE_PIXELS = placed(0, 0, scale=1 / POKER_WIDTH)
_ARM_WIDTHS = 8.4
"""The length of the painted arm."""


class Renderer:
    """Times must not go back. What lies still is kept, and redrawn only where it changes."""

    def __init__(self, script: Script, seats: int, seed: int) -> None:
        self._script, self._props = script, Props(seed)
        self._view = script.views[0][1]
        self._cloth = draw_cloth(self._view.size, seed)
        self._still, self._drawn = self._cloth.copy(), tuple[Stay, ...]()
        self._arms = [draw_arm(Dice(seed, seat)) for seat in range(seats)]
        self._resting = Playhead(stay for stay in script.stays if not stay.to)
        self._moving = Playhead(stay for stay in script.stays if stay.to)
        self._reaches = Playhead(script.reaches)

    def picture(self, seconds: float) -> Picture:
        if (view := self._script.view_at(seconds)) is not self._view:
            self._view, self._still, self._drawn = view, self._cloth.copy(), ()
        self._redraw(self._resting.at(seconds))
        picture, matrix = self._still.copy(), view.matrix
        for stay in sorted(self._moving.at(seconds), key=lambda stay: stay.layer):
            pose = stay.pose_at(seconds)
            speed = abs(stay.pose_at(seconds + 0.02).at - pose.at) / 0.02
            self._lay(picture, matrix, stay.piece, pose, speed > BLURRED_WIDTHS_A_SECOND)
        for reach in self._reaches.at(seconds):
            self._reach(picture, matrix, reach, reach.tip_at(seconds))
        return picture

    def _redraw(self, stays: tuple[Stay, ...]) -> None:
        if changed := set(stays) ^ set(self._drawn):
            left, top, right, bottom = _bounds(self._view, [stay.pose for stay in changed])
            window = self._still[top:bottom, left:right]
            window[:] = self._cloth[top:bottom, left:right]
            matrix = placed(-left, -top) @ self._view.matrix
            for stay in sorted(stays, key=lambda stay: stay.layer):
                self._lay(window, matrix, stay.piece, stay.pose, blurred=False)
        self._drawn = stays

    def _lay(self, picture: Picture, matrix: Floats, piece: Piece, pose: Pose, blurred: bool) -> None:
        face = self._props.face(piece, blurred)
        where = placed(pose.at.real, pose.at.imag, math.degrees(cmath.phase(pose.turn)), abs(pose.turn))
        lay_card(picture, face, matrix @ where @ _FROM_FACE_PIXELS @ placed(-face.width / 2, -HEIGHT / 2))

    def _reach(self, picture: Picture, matrix: Floats, reach: Reach, tip: complex) -> None:
        back = reach.shoulder - tip
        where = placed(tip.real, tip.imag, math.degrees(cmath.phase(back / 1j)))
        # The arm is stretched rather than let end in view.
        stretch = np.diag([reach.radius / HAND_RADIUS, max(1, (abs(back) - 3) / _ARM_WIDTHS), 1])
        sprite_to_table = where @ stretch @ _FROM_FACE_PIXELS @ fingertip_at(0, 0, 0)
        lay(picture, self._arms[reach.seat], matrix @ sprite_to_table, 0.3, 21)


def _bounds(view: View, poses: list[Pose]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the pixels that these pieces and their shadows may touch."""
    square = 1.1 * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    pixels = view.pixel(np.concatenate([pose.at + abs(pose.turn) * square for pose in poses]))
    x, y = pixels.real.clip(0, view.size[0]), pixels.imag.clip(0, view.size[1])
    return int(x.min()), int(y.min()), int(x.max()), int(y.max())

"""Draws a script as frames. It leaves out the lens's barrel, leaning heads, and spells such as glare."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from models.arrays import Picture, placed
from models.drawing.arms import draw_arm, fingertip_at
from models.drawing.faces import HEIGHT, POKER_WIDTH
from models.drawing.rng import Rng
from vision.simulation.drawing.backdrop import draw_cloth, draw_room
from vision.simulation.drawing.canvas import Canvas, Layer, Patch, warped
from vision.simulation.drawing.props import props_of
from vision.simulation.drawing.sitters import LOOKS, Player
from vision.simulation.script import HAND_RADIUS, Piece, Playhead, Pose, Script
from vision.simulation.sensing.arm_spotter import Fingertips, fingertips
from vision.simulation.viewpoint import Viewpoint, similarity

BLURRED_WIDTHS_A_SECOND = 3.0

_FROM_FACE_PIXELS = placed(0, 0, scale=1 / POKER_WIDTH)
_ARM_WIDTHS = 8.4
"""The length of the painted arm."""


class Renderer:
    """Times must not go back. A view with a play area shows a room; any other shows a cloth and arms."""

    def __init__(self, script: Script, seats: int, seed: int) -> None:
        self._script, self._seed, self._props = script, seed, props_of(seed)
        self._arms = [draw_arm(Rng(seed, seat)) for seat in range(seats)]
        self._resting = Playhead(stay for stay in script.stays if not stay.to)
        self._moving = Playhead(stay for stay in script.stays if stay.to)
        self._reaches, self._fans = Playhead(script.reaches), Playhead(script.fans)
        self._aim(script.views[0][1])

    def _aim(self, view: Viewpoint) -> None:
        self._view, self._matrix, in_a_room = view, view.matrix, math.isfinite(view.play_radius)
        self._canvas = Canvas(draw_room(view, self._seed) if in_a_room else draw_cloth(view.size, self._seed))
        directions = self._script.directions if in_a_room else ()
        self._players = [
            Player(view, way, LOOKS[seat % len(LOOKS)], self._props) for seat, way in enumerate(directions)
        ]

    def picture(self, seconds: float) -> Picture:
        if (view := self._script.view_at(seconds)) is not self._view:
            self._aim(view)
        return self._canvas.picture([*self._cards(seconds), *self._people(seconds)])

    def _cards(self, seconds: float) -> Iterator[Layer]:
        for stay in sorted(self._resting.at(seconds), key=lambda stay: stay.layer):
            yield Layer(stay, partial(self._card, stay.piece, stay.pose, blurred=False))
        for stay in sorted(self._moving.at(seconds), key=lambda stay: stay.layer):
            pose = stay.pose_at(seconds)
            speed = abs(stay.pose_at(seconds + 0.02).at - pose.at) / 0.02
            yield Layer((stay, pose), partial(self._card, stay.piece, pose, speed > BLURRED_WIDTHS_A_SECOND))

    def _people(self, seconds: float) -> Iterator[Layer]:
        fans = {fan.seat: fan for fan in self._fans.at(seconds)}
        grips = {seat: fan.grip_at(seconds) for seat, fan in fans.items()}
        tips = fingertips(self._reaches.at(seconds), grips, seconds)
        if not self._players:
            yield from (Layer(tip, partial(self._lone_arm, tip)) for tip in tips)
            return
        tips.sort(key=lambda tip: bool(tip.reach.left))
        hands = [[tip for tip in tips if tip.reach.seat == seat] for seat in range(len(self._players))]
        for seat, player in enumerate(self._players):
            yield from player.shadows(hands[seat], grips.get(seat))
        for seat, player in enumerate(self._players):
            yield from player.layers(hands[seat], fans[seat].cards if seat in fans else (), grips.get(seat))
        yield from (player.head() for player in self._players)

    def _card(self, piece: Piece, pose: Pose, blurred: bool) -> Patch | None:
        face = self._props.face(piece, blurred)
        matrix = self._matrix @ similarity(*pose) @ _FROM_FACE_PIXELS @ placed(-face.width / 2, -HEIGHT / 2)
        if abs(self._view.zoom) > 0.62 * POKER_WIDTH:
            return warped(face.picture, matrix, self._view.size, 0.25)
        return warped(face.half_size, matrix @ placed(0.5, 0.5, scale=2), self._view.size, 0.25)

    def _lone_arm(self, tip: Fingertips) -> Patch | None:
        reach, back = tip.reach, tip.reach.shoulder - tip.place
        # The arm is stretched rather than let end in view.
        stretch = np.diag([reach.radius / HAND_RADIUS, max(1, (abs(back) - 3) / _ARM_WIDTHS), 1])
        where = similarity(tip.place, back / abs(back) / 1j)
        matrix = self._matrix @ where @ stretch @ _FROM_FACE_PIXELS @ fingertip_at(0, 0, 0)
        return warped(self._arms[reach.seat], matrix, self._view.size, 0.3, 21)

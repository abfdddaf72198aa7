"""A player in the room: a body that sits still, two arms that move, and a fan."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from models.arrays import Picture
from models.drawing.arms import draw_arm
from models.drawing.rng import Colour, Rng
from scorekeeper.rules.cards import Card
from vision.simulation.drawing import trunks
from vision.simulation.drawing.backdrop import RIM_WIDTHS
from vision.simulation.drawing.canvas import Box, Layer, Patch, as_points, onto, warped
from vision.simulation.drawing.props import FAN_CORNERS, Props
from vision.simulation.drawing.trunks import SEAT_WIDTHS, SHOULDER_HEIGHT, SHOULDER_WIDTHS, Looks
from vision.simulation.fans import FAN_MIDDLE, Grip
from vision.simulation.sensing.arm_spotter import Fingertips
from vision.simulation.viewpoint import Viewpoint

LOOKS = (
    Looks(hand=5, jumper=(62, 58, 168), hair=(40, 62, 98)),
    Looks(hand=13, jumper=(64, 164, 214), hair=(34, 30, 32), bun=True),
    Looks(hand=2, jumper=(158, 108, 62), hair=(150, 152, 156)),
    Looks(hand=11, jumper=(120, 124, 128), hair=(44, 88, 160), bun=True),
    Looks(hand=9, jumper=(128, 70, 104), hair=(36, 40, 50)),
    Looks(hand=7, jumper=(70, 120, 210), hair=(96, 156, 190)),
)

_HAND_ROWS, _SPRITE_PIXELS_A_WIDTH, _FINGERTIP_ROW = 228, 95, 14
"""The painted arm is bare skin down to this row."""

_HAND_WIDTHS, _ARM_WIDTHS = 2.1, 7.4
"""From fingertips to wrist, and from wrist to shoulder."""

_SHADOW_PIXELS = 12
"""A soft shadow is drawn this many times too small."""


class _Joint(NamedTuple):
    place: complex
    height: float
    radius: float


class Player:
    def __init__(self, view: Viewpoint, direction: complex, looks: Looks, props: Props) -> None:
        self._view, self._direction, self._looks, self._props = view, direction, looks, props
        self._spine = direction * (view.play_radius + RIM_WIDTHS + SEAT_WIDTHS)
        hand = draw_arm(Rng(5, looks.hand))[:_HAND_ROWS]
        mirrored, (thumb_left, thumb_right) = (
            np.ascontiguousarray(hand[:, ::-1]),
            np.hsplit(hand[140:, :, 3], 2),
        )
        self._hands = (hand, mirrored) if thumb_left.sum() > thumb_right.sum() else (mirrored, hand)
        """The right one, and the left."""
        blue, green, red = hand[150:170, 110:130, :3].mean((0, 1)).tolist()
        self._skin = blue, green, red
        self._sleeve, self._thumb = _tube(looks.jumper, folds=0.05), _tube(self._skin, folds=0)
        self._forearm = _tube(looks.jumper, folds=0.05, cuff=True)

    def shadows(self, hands: Sequence[Fingertips], grip: Grip | None) -> Iterator[Layer]:
        for hand in hands:
            shoulder, elbow, wrist = self._joints(hand)
            palm = _Joint((hand.place + wrist.place) / 2, wrist.height, 0.6)
            yield Layer((self, "shadow", hand[1:]), partial(self._shadow, [shoulder, elbow, wrist, palm]))
        if grip:
            ends = [_Joint(*grip.in_the_air(FAN_MIDDLE + side), 0.55) for side in (-0.7, 0.7)]
            yield Layer((self, "shadow", grip), partial(self._shadow, ends))

    def layers(
        self, hands: Sequence[Fingertips], cards: tuple[Card, ...], grip: Grip | None
    ) -> Iterator[Layer]:
        """From the bottom up, but for the head."""
        view, joints = self._view, [self._joints(hand) for hand in hands]
        faces_show = grip is not None and grip.squareness(view) > 0
        yield Layer((self, "trunk"), partial(trunks.trunk, view, self._direction, self._looks))
        if grip and not faces_show:
            yield Layer((self, cards, grip), partial(self._fan, cards, grip, faces_show))
        for hand, (shoulder, elbow, wrist) in zip(hands, joints, strict=True):
            yield Layer((self, hand[1:], wrist), partial(self._hand, hand, wrist))
            yield Layer((self, wrist, elbow), partial(self._limb, self._forearm, wrist, elbow))
            yield Layer((self, elbow, shoulder), partial(self._limb, self._sleeve, elbow, shoulder))
        if grip and faces_show:
            yield Layer((self, cards, grip), partial(self._fan, cards, grip, faces_show))
            for wrist in (self._joints(hand)[2] for hand in hands if hand.height):
                tip = _Joint(*grip.in_the_air(-0.35j), 0.12)
                root = _Joint(tip.place + 0.55 * (wrist.place - tip.place), wrist.height + 0.2, 0.2)
                yield Layer((self, tip, root), partial(self._limb, self._thumb, tip, root))

    def head(self) -> Layer:
        return Layer(
            (self, "head"), partial(trunks.head, self._view, self._direction, self._looks, self._skin)
        )

    def _joints(self, hand: Fingertips) -> tuple[_Joint, _Joint, _Joint]:
        """Shoulder, elbow and wrist. The elbow drops and swings out as the hand comes nearer."""
        outward = self._direction * (1j if hand.reach.left else -1j)
        shoulder = self._spine + outward * SHOULDER_WIDTHS
        slack = math.sqrt(max(0, 1 - (abs(shoulder - hand.place) / (_ARM_WIDTHS + _HAND_WIDTHS)) ** 2))
        elbow = shoulder + 0.4 * (1 - 0.6 * slack) * (hand.place - shoulder) + 1.5 * slack * outward
        wrist = hand.place + _HAND_WIDTHS * (elbow - hand.place) / abs(elbow - hand.place)
        wrist_height = max(0.5, hand.height - 0.8)
        elbow_height = (SHOULDER_HEIGHT + wrist_height) / 2 - 1.3 * slack
        return (
            _Joint(shoulder, SHOULDER_HEIGHT - 0.3, 0.8),
            _Joint(elbow, elbow_height, 0.66),
            _Joint(wrist + 0.35 * (elbow - wrist) / abs(elbow - wrist), wrist_height, 0.46),
        )

    def _hand(self, hand: Fingertips, wrist: _Joint) -> Patch | None:
        sprite, back = self._hands[bool(hand.reach.left)], wrist.place - hand.place
        half, rows = sprite.shape[1] / 2, np.array([0, 0, _HAND_ROWS, _HAND_ROWS]) - _FINGERTIP_ROW
        along, across = (
            rows / _SPRITE_PIXELS_A_WIDTH,
            np.array([-half, half, half, -half]) / _SPRITE_PIXELS_A_WIDTH,
        )
        if hand.height:
            across *= 0.7  # The fingers close round a fan.
        places = hand.place + back / abs(back) * (along - 1j * across)
        corners = self._view.pixel(places, hand.height + (wrist.height - hand.height) * along / abs(back))
        return warped(sprite, onto(sprite, corners), self._view.size, 0.25, 13)

    def _limb(self, tube: Picture, start: _Joint, end: _Joint) -> Patch | None:
        view = self._view
        (first, thin), (last, thick) = (
            (view.pixel(place, height), radius * abs(view.zoom) / view.depth(place, height))
            for place, height, radius in (start, end)
        )
        along = (last - first) / (abs(last - first) or 1) or 1
        first, last, across = first - along * thin, last + along * thick, along / 1j
        corners = [first - across * thin, first + across * thin, last + across * thick, last - across * thick]
        return warped(tube, onto(tube, corners), view.size)

    def _fan(self, cards: tuple[Card, ...], grip: Grip, faces_show: bool) -> Patch | None:
        sprite = self._props.fan(cards, faces_show)
        return warped(sprite, onto(sprite, self._view.pixel(*grip.in_the_air(FAN_CORNERS))), self._view.size)

    def _shadow(self, joints: list[_Joint]) -> Patch | None:
        """The soft shadow that a chain of joints throws from a lamp over the table's middle."""
        view = self._view
        points = as_points(
            [view.pixel(place + height * (0.04 * place + 0.2 + 0.15j)) for place, height, _ in joints]
        )
        if min((box := Box.round(points, 1.5 * abs(view.zoom), view.size)).size) < _SHADOW_PIXELS:
            return None
        kept = np.full([side // _SHADOW_PIXELS for side in box.size[::-1]], 255, np.uint8)
        small = (16 * (points - box[:2]) / box.size * kept.shape[::-1]).astype(np.int32)
        thickness = max(1, round(2 * joints[-1].radius * abs(view.zoom) / _SHADOW_PIXELS))
        cv2.polylines(kept, [small], False, 180, thickness, cv2.LINE_AA, 4)
        soft = cv2.resize(cv2.GaussianBlur(kept, (0, 0), 0.25 * abs(view.zoom) / _SHADOW_PIXELS), box.size)
        return Patch(box, cv2.cvtColor(soft, cv2.COLOR_GRAY2BGR))


def _tube(colour: Colour, folds: float, cuff: bool = False) -> Picture:
    """A round limb that runs down the sprite, with blunt ends."""
    down, across = np.ogrid[-2.6:2.6:312j, -1:1:120j]
    past_the_end = np.maximum(abs(down) - 1.7, 0) / 0.9
    if cuff:
        past_the_end = np.where(down < 0, np.maximum(-down - 2.35, 0) / 0.25, past_the_end)
    out = np.hypot(across, past_the_end) * 1.03
    light = (
        0.55 + 0.47 * np.sqrt(1 - np.minimum(np.hypot(across, 0.5 * past_the_end), 1) ** 2) - 0.05 * across
    )
    light = light * (
        1 + folds * np.sin(5 * down + 2.5 * across + 2 * np.sin(2 * down)) * np.sin(1.3 * down + across)
    )
    if cuff:
        light = light * np.where(down < -1.9, 0.86 + 0.06 * np.sin(22 * np.arcsin(across)), 1)
    alpha = 255 * np.clip((1 - out) * 30, 0, 1)
    return np.dstack([light[..., None] * colour, alpha]).clip(0, 255).astype(np.uint8)

"""Flat arms to paste over a table: photographed hands with a forearm added, and painted ones."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed, project
from models.drawing.arms import draw_arm
from models.drawing.rng import Rng
from models.training.art import Art
from models.training.people.renderer import SIZE
from models.training.people.rooms import HAND_STEP, RenderedRoom, cloth_colour, skin_tone
from models.training.tables import draw_table

_HEIGHT, _LENGTH, _WRIST = 100, 640, 150


@dataclass(frozen=True)
class FlatArm:
    """An arm that points left. `marks` are as a `RenderedRoom` has them, with the hand numbered 1."""

    picture: Picture
    marks: Picture
    tip: Floats
    wrist: Floats
    hand_pixels: float


def usable_hands(art: Art) -> list[Picture]:
    """Return the photographed hands that have a wrist to join a forearm to."""
    hands = [cv2.resize(hand, (_WRIST, _HEIGHT), interpolation=cv2.INTER_AREA) for hand in art.hands]
    return [hand for hand in hands if (hand[:, -3, 3] > 127).sum() > 10]


def flat_arm(hands: list[Picture], art: Art, rng: Rng) -> FlatArm:
    return _photographed(rng.pick(hands), art, rng) if hands and rng.chance(0.75) else _painted(rng)


def _painted(rng: Rng) -> FlatArm:
    sprite = cv2.resize(cv2.rotate(draw_arm(rng), cv2.ROTATE_90_COUNTERCLOCKWISE), None, fx=0.5, fy=0.5)
    sprite = cv2.copyMakeBorder(sprite, 0, 0, 0, _LENGTH - sprite.shape[1], cv2.BORDER_REPLICATE)
    return _marked(sprite, np.array([110.0, 60.0]), 105)


def _photographed(hand: Picture, art: Art, rng: Rng) -> FlatArm:
    solid = hand[..., 3] > 127
    hand = hand[:, :-2].astype(np.float32)
    colours = hand[..., :3] / hand[solid[:, :-2], :3].mean(0)
    hand[..., :3] = 235 * skin_tone(rng) * colours ** rng.between(0.7, 1.5)
    rows = np.flatnonzero(solid[:, -3])
    middle, width = float(rows.mean()), len(rows)
    # The forearm is the last of the wrist, drawn out and widened.
    x, y = np.meshgrid(np.arange(_LENGTH, dtype=np.float32), np.arange(_HEIGHT, dtype=np.float32))
    beyond = np.maximum(x - hand.shape[1] + 1, 0)
    widening = 1 + np.minimum(beyond / 130, 1) * rng.between(0.2, 0.55)
    source_x = np.minimum(x, hand.shape[1] - 1) - 4 * np.abs(np.sin(beyond / 25))
    arm = cv2.remap(hand, source_x, middle + (y - middle) / widening, cv2.INTER_LINEAR)
    if rng.chance(0.65):
        cuff = _WRIST + rng.pick([-22, -10, 0, 30, 120]) + rng.about(4) + rng.about(0.15) * (y - middle)
        across = np.abs(y - middle) / np.minimum(width * rng.between(0.56, 0.8) * widening, 49)
        folds = cv2.resize(rng.numpy.normal(1, rng.between(0, 0.22), (4, 30)), (_LENGTH, _HEIGHT))
        weave = cv2.resize(draw_table(128, art.textures, rng), (_LENGTH, _HEIGHT)) / 255
        cloth = 255 * cloth_colour(rng) * weave ** rng.pick([0, 0.3, 1])
        cloth *= (folds * (1 - 0.5 * np.minimum(across, 1) ** 3))[..., None]
        sleeve = (x > cuff) & (across < 0.9 + 0.4 * (folds - 1))
        arm[sleeve] = np.dstack([cloth, np.full_like(x, 255)])[sleeve]
    return _marked(arm.clip(0, 255).astype(np.uint8), np.array([_WRIST - 20, middle]), 115)


def _marked(sprite: Picture, wrist: Floats, hand_pixels: float) -> FlatArm:
    alpha = sprite[..., 3]
    rows, columns = np.nonzero(alpha > 127)
    front = columns < columns.min() + 8
    hand = (alpha > 127) & (np.arange(_LENGTH) < wrist[0])
    picture = np.dstack([sprite[..., :3] * (alpha[..., None] / 255), alpha]).astype(np.uint8)
    marks = np.dstack([hand, alpha * hand, 0 * alpha, alpha]).astype(np.uint8)
    return FlatArm(picture, marks, np.array([columns[front].mean(), rows[front].mean()]), wrist, hand_pixels)


def with_flat_arms(room: RenderedRoom, arms: list[FlatArm], rng: Rng) -> RenderedRoom:
    """Return the room with these arms reaching in, in place of its people."""
    people, marks = np.zeros_like(room.people), np.zeros_like(room.marks)
    usual = rng.ratio(48, 110) if rng.chance(0.75) else rng.ratio(110, 290)
    joints, lengths, first = [], [], rng.between(0, 360)
    for number, arm in enumerate(arms[: 1 if usual > 150 else None], 1):
        degrees, length = first + number * 360 / len(arms) + rng.about(25), usual * rng.ratio(0.85, 1.2)
        inward = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        x, y = SIZE / 2 + inward * rng.between(-40, 140) + rng.numpy.normal(0, 35, 2)
        girth = np.diag([1, rng.ratio(0.75, 1.15) * rng.pick([1, -1]), 1])
        matrix = placed(x, y, degrees, length / arm.hand_pixels) @ girth @ placed(*-arm.tip)
        picture = cv2.warpAffine(arm.picture, matrix[:2], (SIZE, SIZE))
        labels = cv2.warpAffine(arm.marks, matrix[:2], (SIZE, SIZE), flags=cv2.INTER_NEAREST)
        labels[..., 0] *= number * HAND_STEP
        covered = (picture[..., 3] > people[..., 3] // 2).view(np.uint8)
        cv2.copyTo(picture, covered, people)
        cv2.copyTo(labels, covered, marks)
        behind = [arm.wrist + np.array([reach, 0]) for reach in (0, 150, 300)]
        joints.append(project(matrix, np.array([arm.tip, *behind, behind[-1]])))
        lengths.append(length)
    ground = room.ground.copy()
    ground[..., 1] = cv2.warpAffine(
        people[..., 3], placed(rng.about(usual / 4), rng.about(usual / 4))[:2], (SIZE, SIZE)
    )
    return replace(
        room,
        people=people,
        marks=marks,
        ground=ground,
        arms=np.reshape(joints, (-1, 5, 2)),
        hand_pixels=np.array(lengths),
    )

"""Random rooms in three dimensions: a table at y = 0, things on it, people round it, and a camera."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.arrays import Floats, Picture, project
from models.drawing.faces import HEIGHT
from models.drawing.rng import Rng
from models.training.art import Art
from models.training.invented_decks import CardMaker
from models.training.layouts import random_pile
from models.training.people.bodies import UP, Body, HandPose, Mesh, Posed, frame, turn, unit
from models.training.people.renderer import SIZE, RoomRenderer, Shape
from models.training.tables import draw_table

_CARD = np.array([(-31, -44), (31, -44), (31, 44), (-31, 44)], float)
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_TWO_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])
_WHITE = np.full((4, 4, 3), 255, np.uint8)
_NOTHING = np.zeros(4)
_HELD = np.array([0, 0, 1, 0])
HAND_STEP = 20
"""The labels number the hands in steps of this much."""


@dataclass(frozen=True)
class RenderedRoom:
    """The layers of one rendered room."""

    things: Picture
    """BGRA: the cards and clutter on the table."""
    people: Picture
    """BGRA: the people, and the cards that they hold."""
    marks: Picture
    """Channels: the number of a hand, skin, held card, person."""
    ground: Picture
    """Channels: table top, shadow."""
    arms: Floats
    """For each hand, in pixels: fingertips, wrist, elbow, shoulder, and a point towards the seat."""
    hand_pixels: Floats
    """How long each hand would be if it were seen flat."""


def skin_tone(rng: Rng) -> Floats:
    blue = rng.between(0.42, 0.88)
    tone = np.array([blue, blue + (1 - blue) * rng.between(0.05, 0.42), 1])
    return np.asarray(tone * rng.between(0.3, 1.05))


def cloth_colour(rng: Rng) -> Floats:
    if rng.chance(0.4):
        return np.asarray(rng.ratio(0.03, 0.95) * rng.numpy.uniform(0.9, 1.1, 3))
    return np.asarray(np.array(rng.colour(0.03, 1)) ** 1.5 * rng.between(0.3, 1))


def rooms(renderer: RoomRenderer, mesh: Mesh, art: Art, count: int, seed: int) -> Iterator[RenderedRoom]:
    """Yield rendered rooms. Each arrangement is seen by two cameras."""
    rng = Rng(seed, 2)
    maker = _RoomMaker(mesh, art, rng)
    for _ in range(count // 2):
        half = np.array([rng.between(380, 750), rng.between(350, 560)])
        sitters = [maker.sitter(degrees, half) for degrees in _seat_degrees(rng)]
        for _ in range(2):
            yield _photographed(renderer, _table(half, rng), maker.things(half), sitters, rng)


@dataclass(frozen=True)
class _Sitter:
    body: Shape
    cards: list[Shape]
    arms: Floats
    seat: Floats


def _seat_degrees(rng: Rng) -> list[float]:
    count, first = rng.pick([1, 2, 2, 3, 3, 4, 4, 5]), rng.pick([0, 90, rng.between(0, 360)])
    return [first + 360 * seat / count + rng.about(9) for seat in range(count)]


class _RoomMaker:
    def __init__(self, mesh: Mesh, art: Art, rng: Rng) -> None:
        self._mesh, self._rng = mesh, rng
        self._bodies = [Body(mesh, rng) for _ in range(24)]
        cards = CardMaker(art, rng)
        self._faces = [_sheet(cards.face().picture) for _ in range(60)]
        self._backs = [_sheet(cards.back().picture) for _ in range(12)]
        self._weaves = [draw_table(128, art.textures, rng) for _ in range(60)]

    def things(self, half: Floats) -> list[Shape]:
        rng, shapes = self._rng, []
        for _ in range(rng.pick([0, 2, 4, 6, 9])):
            middle, angle = rng.numpy.uniform(-0.8, 0.8, 2) * half, rng.between(0, 7)
            back = rng.pick(self._backs) if rng.chance(0.25) else None
            for layer, place in enumerate(random_pile(rng), 1):
                x, z = project(place, _CARD * HEIGHT / 88).T * 88 / HEIGHT
                corners = np.column_stack([x, np.full(4, layer), z]) @ turn(UP, angle) + (
                    middle[0],
                    0,
                    middle[1],
                )
                shapes.append(_card(corners, UP, rng.pick(self._faces) if back is None else back, _NOTHING))
        return shapes + [self._turned_thing(half) for _ in range(rng.pick([0, 0, 1, 3, 6, 14]))]

    def _turned_thing(self, half: Floats) -> Shape:
        """Return a mug, a bottle or the like: a random profile, spun round and perhaps laid down."""
        rng, rings, sides = self._rng, 8, 12
        radii = rng.ratio(12, 75) * np.array([0, *rng.numpy.uniform(rng.between(0.2, 0.95), 1, rings - 2), 0])
        heights = rng.ratio(20, 260) * np.array([0, *np.linspace(0, 1, rings - 2), rng.pick([0.3, 1, 1.15])])
        around = np.linspace(0, 2 * np.pi, sides + 1)
        outward = np.column_stack([np.cos(around), 0 * around, np.sin(around)])
        places = (radii[:, None, None] * outward + heights[:, None, None] * UP).reshape(-1, 3)
        normals = np.gradient(heights)[:, None, None] * outward - np.gradient(radii)[:, None, None] * UP
        tipped = turn(rng.pick(list(outward)), np.pi / 2 * rng.chance(0.2))
        first = np.array([ring * (sides + 1) + side for ring in range(rings - 1) for side in range(sides)])
        quads = first[:, None] + (0, 1, sides + 2, sides + 1)
        paints = [skin_tone(rng) if rng.chance(0.25) else cloth_colour(rng) for _ in range(2)]
        colours = np.repeat([paints[ring > rng.whole(3, 9)] for ring in range(rings)], sides + 1, axis=0)
        x, z = rng.numpy.uniform(-0.9, 0.9, 2) * half
        return Shape(
            quads[:, _TWO_TRIANGLES],
            places @ tipped + (x, 1, z),
            unit(normals.reshape(-1, 3)) @ tipped,
            colours,
            np.column_stack([places[:, :2] / 150, np.full(len(places), rng.pick([0, 0, 0.7]))]),
            _NOTHING,
            rng.pick(self._weaves),
            rng.between(0, 0.7),
        )

    def sitter(self, degrees: float, half: Floats) -> _Sitter:
        rng, body = self._rng, self._rng.pick(self._bodies)
        outward = turn(UP, np.radians(degrees))[:, 2]
        edge = outward * float(np.min(half / (np.abs(outward[::2]) + 1e-6))) * rng.between(0.92, 1)
        seat = edge + outward * rng.between(140, 300) + UP * rng.pick([-240, -210, -180, -150])
        facing = turn(UP, rng.about(0.2)) @ -outward
        jobs = [
            rng.pick(["fan", "fan", "rest", "lap"]),
            rng.pick(["reach", "reach", "reach", "rest", "rest", "fan"]),
        ]
        jobs = jobs if rng.chance(0.7) else jobs[::-1]
        sideways = np.cross(UP, facing)
        hands = [
            _hand_pose(job, edge, facing, side * sideways, rng)
            for job, side in zip(jobs, (1, -1), strict=True)
        ]
        farthest = max((hand.wrist - seat for hand in hands), key=lambda way: float(np.hypot(*way[::2]))) * (
            1,
            0,
            1,
        )
        bend = np.clip((np.linalg.norm(farthest) - 400) / 420, 0.03, 1.15) + rng.between(0, 0.12)
        posed = body.posed(seat, facing, bend * unit(farthest + 200 * facing), hands, rng)
        cards = [
            card for job, arm in zip(jobs, posed.arms, strict=True) for card in self._held(job, arm, facing)
        ]
        return _Sitter(self._painted(body, posed), cards, posed.arms, edge + 150 * outward)

    def _painted(self, body: Body, posed: Posed) -> Shape:
        rng = self._rng
        cloth, skin = body.parts[:, 0], 1 - body.parts.sum(1).clip(0, 1)
        hair = (
            skin_tone(rng) ** 2 * rng.ratio(0.1, 1) if rng.chance(0.8) else np.full(3, rng.between(0.1, 0.9))
        )
        colours = np.column_stack([skin, body.parts]) @ [
            skin_tone(rng),
            cloth_colour(rng),
            hair,
            cloth_colour(rng),
        ]
        waves = np.sin(body.rest @ rng.numpy.normal(0, 1 / 14, (3, 6)) + rng.numpy.uniform(0, 7, 6))
        colours *= 1 + 0.04 * waves[:, :3] @ rng.numpy.normal(0.5, 0.35, (3, 3))
        folds = waves[:, 3:] * (1 - skin[:, None]) * rng.between(0, 0.5)
        strength = (1 - skin) * rng.pick([0.15, 0.4, 1]) + skin * rng.between(0, 0.15)
        weave = body.rest @ rng.numpy.normal(0, 1 / 350, (3, 2))
        which_hand = (body.hands > 0.5) @ np.array([1, 2]) * (1 - cloth)
        marks = np.column_stack([which_hand, skin, 0 * skin, np.ones_like(skin)])
        return Shape(
            self._mesh.triangles,
            posed.vertices,
            posed.normals + folds,
            colours,
            np.column_stack([weave, strength]),
            marks,
            rng.pick(self._weaves),
            rng.ratio(0.01, 0.16),
        )

    def _held(self, job: str, arm: Floats, facing: Floats) -> Iterator[Shape]:
        rng, (tip, wrist) = self._rng, arm[:2]
        back = rng.pick(self._backs) if rng.chance(0.35) else None
        if job == "fan" and rng.chance(0.8):
            count, raised, grip = (
                rng.whole(1, 11),
                rng.between(0.15, 1.5),
                0.8 * tip + 0.2 * wrist + 15 * UP,
            )
        elif job == "reach" and tip[1] > 30 and rng.chance(0.5):
            count, raised, grip = 1, rng.between(0, 0.5), tip - 10 * UP
        else:
            return
        axes = frame(
            turn(UP, rng.about(0.3)) @ facing * np.cos(raised) + UP * np.sin(raised), np.cross(facing, UP)
        )
        step = rng.between(0.08, 0.22)
        for number in range(count):
            along, across, normal = (axes @ turn(np.array([0, 0, 1.0]), step * (number - count / 2))).T
            corners = (
                grip + np.outer(_CARD[:, 0], across) + np.outer(36 - _CARD[:, 1], along) - number * normal
            )
            yield _card(corners, unit(UP - normal), rng.pick(self._faces) if back is None else back, _HELD)


def _hand_pose(job: str, edge: Floats, facing: Floats, outward: Floats, rng: Rng) -> HandPose:
    curl, roll, pitch = rng.between(-0.08, 0.35), rng.about(0.2), rng.between(-0.2, 0.2)
    if job == "reach":
        forward, aside, height = rng.between(50, 560), rng.between(-220, 350), rng.ratio(45, 200)
        curl, roll, pitch = rng.between(-0.05, 0.65), rng.about(0.5), rng.between(-0.7, 0.15)
    elif job == "fan":
        forward, aside, height = rng.between(-60, 160), rng.between(10, 170), rng.between(50, 200)
        curl, roll, pitch = rng.between(0.1, 0.7), rng.pick([0.3, 1.2, 1.6, 2.2]), rng.between(-0.1, 0.7)
    elif job == "rest":
        forward, aside, height = rng.between(-60, 230), rng.between(40, 330), rng.between(35, 70)
        curl = rng.between(0.5, 1) if rng.chance(0.15) else curl
    else:
        forward, aside, height = -80, 150, -170
    pointing = turn(UP, rng.about(0.45)) @ (facing - outward * (job == "fan")) + UP * np.tan(pitch)
    curls = curl + rng.numpy.normal(0, 0.1, 5) + rng.between(-0.03, 0.1) * np.arange(5)
    curls[4] = rng.between(-0.1, 0.4)
    palm = -UP * np.cos(roll) - outward * np.sin(roll)
    wrist = edge + forward * facing + aside * outward + height * UP
    return HandPose(wrist, unit(pointing), palm, curls, rng.between(-0.14, 0.1))


def _sheet(face: Picture) -> Picture:
    return cv2.resize(face[..., :3], (24, 32), interpolation=cv2.INTER_AREA)


def _card(corners: Floats, normal: Floats, sheet: Picture, marks: Floats) -> Shape:
    return Shape(
        _TWO_TRIANGLES, corners, normal, np.ones(3), np.column_stack([_SQUARE, np.ones(4)]), marks, sheet
    )


def _table(half: Floats, rng: Rng) -> Shape:
    around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    rim = np.column_stack([np.cos(around), np.sin(around)])
    x, z = (np.sign(rim) * np.abs(rim) ** rng.pick([0.02, 0.02, 0.3, 0.7]) * half).T
    fan = np.array([(0, corner, corner + 1) for corner in range(1, len(rim) - 1)])
    return Shape(fan, np.column_stack([x, 0 * x, z]), UP, np.ones(3), np.zeros(3), _NOTHING, _WHITE)


def _camera(sitters: list[_Sitter], rng: Rng) -> tuple[Floats, Floats, float]:
    """Return a random camera's place, its 4x4 matrix, and its focal length in pixels."""
    close = rng.chance(0.3)
    span = rng.ratio(260, 800) if close else rng.between(800, 1500)
    tips = [arm[0] for sitter in sitters for arm in sitter.arms if arm[0, 1] > -20] or [np.zeros(3)]
    target = rng.pick(tips) * (1 if close else rng.between(0, 0.8)) + rng.numpy.normal(0, span / 8, 3) * (
        1,
        0,
        1,
    )
    tilt = np.radians(
        rng.pick([rng.between(0, 15), rng.between(0, 60), rng.between(25, 60), rng.between(0, 86)])
    )
    distance = max(rng.between(0.55, 1.2) * span, 550)
    away = turn(UP, rng.between(0, 7)) @ np.array([0, np.cos(tilt), np.sin(tilt)])
    axes = frame(-away, -UP + rng.numpy.normal(0, 0.1, 3))[:, [2, 1, 0]].T
    eye, zoom, near, far = target + distance * away, 2 * distance / span, 200, 6000
    lens = np.array(
        [(zoom, 0, 0, 0), (0, zoom, 0, 0), (0, 0, far + near, -2 * far * near), (0, 0, 1, 0)], float
    )
    lens[2] /= far - near
    return eye, lens @ np.vstack([np.column_stack([axes, -axes @ eye]), (0, 0, 0, 1)]), zoom * SIZE / 2


def _photographed(
    renderer: RoomRenderer, table: Shape, things: list[Shape], sitters: list[_Sitter], rng: Rng
) -> RenderedRoom:
    eye, view, focal = _camera(sitters, rng)
    while any(np.linalg.norm(sitter.body.places[::40] - eye, axis=1).min() < 330 for sitter in sitters):
        eye, view, focal = _camera(sitters, rng)
    lamp = np.array([rng.about(700), rng.between(900, 1900), rng.about(700)])
    onto_table = view @ (np.eye(4) - np.outer((*lamp, 1), (0, 1, 0, 0)) / lamp[1])
    people, casting = [], things[-3:]
    arms: list[list[Floats]] = []
    for sitter in sitters:
        marks = sitter.body.marks.copy()
        marks[:, 0] = (marks[:, 0] > 0) * (marks[:, 0] + len(arms)) * HAND_STEP / 255
        people += [*_in_view(replace(sitter.body, marks=marks), view, -np.inf), *sitter.cards]
        casting += [*_in_view(sitter.body, onto_table, 0), *sitter.cards]
        arms += [[*arm, arm[0] + 50 * unit((sitter.seat - arm[0]) * (1, 0, 1))] for arm in sitter.arms]
    renderer.begin(lamp, eye, rng.between(0.3, 0.8))
    top = renderer.draw([table], view)[0][..., 3]
    on_table = renderer.draw(things, view)[0]
    picture, marks = renderer.draw(people, view)
    shadow = renderer.draw(casting, onto_table, on_top=True)[0][..., 3]
    clip: Floats = np.reshape(arms, (-1, 5, 3)) @ view[:, :3].T + view[:, 3]
    depths = np.maximum(clip[..., 3:], 100)
    pixels = (clip[..., :2] / depths + 1) * SIZE / 2
    return RenderedRoom(
        on_table, picture, marks, np.dstack([top, shadow]), pixels, 170 * focal / depths[:, 1, 0]
    )


def _in_view(shape: Shape, view: Floats, lowest: float) -> list[Shape]:
    """Return the shape without the triangles that need no drawing, or nothing if that is all of them."""
    clip = shape.places @ view[:, :3].T + view[:, 3]
    inside = (np.maximum(abs(clip[:, 0]), abs(clip[:, 1])) < 1.25 * clip[:, 3]) & (
        shape.places[:, 1] > lowest
    )
    triangles = shape.triangles[inside[shape.triangles[:, 0]]]
    return [replace(shape, triangles=triangles)] if len(triangles) else []

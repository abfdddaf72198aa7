"""Training examples for the people net: a room's layers, mixed with fresh surfaces, light and noise."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed
from models.drawing.ink import shrunk_to
from models.drawing.placing import lay
from models.drawing.rng import Rng
from models.people.detector import MASK_STRIDE, STRIDE, TIP_UNIT
from models.training.art import Art, load_art
from models.training.invented_decks import CardMaker
from models.training.people.bodies import Mesh
from models.training.people.flat_arms import flat_arm, usable_hands, with_flat_arms
from models.training.people.renderer import SIZE, RoomRenderer
from models.training.people.rooms import HAND_STEP, RenderedRoom, cloth_colour, rooms, skin_tone
from models.training.round_files import Example
from models.training.tables import draw_clutter, draw_table, scatter

SIDE = 160
_LEAST_CUT = 192
_CELLS = SIDE // STRIDE
_CELL_CENTRES = (np.dstack(np.meshgrid(np.arange(_CELLS), np.arange(_CELLS))) + 0.5) * STRIDE

_PLAIN_HAND = 0.055
"""A hand counts once it covers this share of the square of its length. A whole one covers about 0.3."""

_EXAMPLES_PER_ROOM = 28
"""A room is dear to render, so it is mixed with this many surfaces and lights."""

_THING_PIXELS = 128
"""Things are pasted small, and larger ones would alias."""


class PeopleExamples:
    """An example is six channels (the picture, then the table as remembered), its cells and its masks.

    Each cell has the net's eight outputs, how much its score counts, and how much the rest do.
    """

    def __init__(self, art: Path | None, things: Path | None, bodies: Path) -> None:
        self._art, self._mesh, self._renderer = load_art(art, things=things), Mesh(bodies), RoomRenderer()

    def __call__(self, scenes: int, seed: int) -> dict[str, list[Example]]:
        rendered = list(rooms(self._renderer, self._mesh, self._art, scenes, seed))
        mixer = _Mixer(self._art, scenes, Rng(seed, 3))
        return {"people": [mixer.make(rendered) for _ in range(scenes * _EXAMPLES_PER_ROOM)]}


class _Mixer:
    """Holds a stock of surfaces and flat arms, which is made afresh for each round."""

    def __init__(self, art: Art, stock: int, rng: Rng) -> None:
        self._rng, maker = rng, CardMaker(art, rng)
        clutter = [draw_clutter(maker, rng) for _ in range(stock // 8 + 1)]
        self._things = [shrunk_to(thing, _THING_PIXELS) for thing in art.things] or clutter
        self._surfaces = [_surface(art, clutter, self._things, rng) for _ in range(stock)]
        hands = usable_hands(art)
        self._arms = [flat_arm(hands, art, rng) for _ in range(stock // 2 + 1)]
        self._noise = rng.numpy.standard_normal((2 * SIDE, 2 * SIDE, 3), np.float32)

    def make(self, rooms: list[RenderedRoom]) -> Example:
        rng = self._rng
        # Few rooms show a held card plainly, so those that do are picked more often.
        tried = (rng.pick(rooms) for _ in range(rng.pick([1, 1, 4])))
        room = self._peopled(max(tried, key=lambda each: np.count_nonzero(each.marks[40:-40:4, 40:-40:4, 2])))
        earlier = rng.pick(rooms)
        top, floor = rng.pick(self._surfaces), rng.pick(self._surfaces)
        on_table = room.ground[..., 0] | rng.pick([0, 0, 255])
        bare = cv2.copyTo(top, on_table, cv2.convertScaleAbs(floor, alpha=rng.ratio(0.15, 1)))
        laid = _over(bare, room.things)
        shade = _soft(room.ground[..., 1], rng.ratio(1, 25)) * np.float32(-rng.between(0.05, 0.75) / 255) + 1
        shaded = cv2.multiply(laid, cv2.merge([shade] * 3), dtype=cv2.CV_8U)
        picture = _over(shaded, self._moving(self._recoloured(room)))
        remembered = _over(bare, earlier.things) if rng.chance(0.3) else laid
        if rng.chance(0.25):  # something has been put down, or taken away
            _put_things(rng.pick([picture, remembered]), self._things, 1, rng, room.marks[..., 3])
        if rng.chance(0.3):  # someone who has since moved
            remembered = _faded(remembered, _over(remembered, self._peopled(earlier).people), rng)
        if rng.chance(0.5):  # these people have been here all along
            remembered = _faded(remembered, picture, rng)
        return self._photographed(picture, remembered, room)

    def _peopled(self, room: RenderedRoom) -> RenderedRoom:
        rng = self._rng
        if rng.chance(0.07):  # shadows alone
            return replace(room, people=0 * room.people, marks=0 * room.marks)
        if rng.chance(0.36):
            return with_flat_arms(room, [rng.pick(self._arms) for _ in range(rng.whole(1, 3))], rng)
        return room

    def _recoloured(self, room: RenderedRoom) -> Picture:
        """Give the people new clothes, and another shade of skin."""
        rng = self._rng
        clothes = np.eye(4)[[*rng.numpy.permutation(3), 3]] * [*[rng.ratio(0.5, 1.5)] * 3, 1]
        grey = rng.between(-0.1, 0.55)
        skin = np.eye(4)
        skin[:3, :3] = (
            ((1 - grey) * np.eye(3) + grey / 3) * rng.ratio(0.8, 1.4) * rng.numpy.normal(1, 0.03, (3, 1))
        )
        people = cv2.copyTo(cv2.transform(room.people, skin), room.marks[..., 1] // 128, room.people.copy())
        dressed = (room.marks[..., 3] > 127) & (room.marks[..., 1] < 128) & (len(room.arms) % 2 == 0)
        return cv2.copyTo(cv2.transform(room.people, clothes), dressed.view(np.uint8), people)

    def _moving(self, people: Picture) -> Picture:
        rng = self._rng
        if rng.chance(0.65):
            return people
        reach, angle = rng.ratio(1.5, 11), rng.between(0, np.pi)
        shifts = (
            np.outer(np.linspace(-1, 1, 5), (reach * np.cos(angle), reach * np.sin(angle)))
            .round()
            .astype(int)
        )
        padded = cv2.copyMakeBorder(people, 16, 16, 16, 16, cv2.BORDER_REPLICATE).astype(np.uint16)
        total = np.sum([padded[16 + y :, 16 + x :][:SIZE, :SIZE] for x, y in shifts], 0, np.uint16)
        return cv2.blur(np.asarray(total // 5, np.uint8), (round(reach / 4) * 2 + 1,) * 2)

    def _photographed(self, picture: Picture, remembered: Picture, room: RenderedRoom) -> Example:
        rng = self._rng
        side = rng.whole(_LEAST_CUT, SIZE)
        corner = placed(-rng.between(0, SIZE - side), -rng.between(0, SIZE - side))
        turned = placed(SIDE / 2, SIDE / 2, rng.pick([0, 0, 90, 180, 270])) @ np.diag(
            [rng.pick([1, -1]), 1, 1]
        )
        view = (turned @ placed(-SIDE / 2, -SIDE / 2) @ placed(0, 0, 0, SIDE / side) @ corner)[:2]
        exposure = np.clip(235 / (np.percentile(picture[::8, ::8], 97) + 1), 0.9, 2.2)
        gains = exposure * rng.between(0.55, 1.25) * rng.numpy.normal(1, 0.06, 3)
        saturation = rng.between(0.55, 1.25)
        cast = np.diag(gains) @ (saturation * np.eye(3) + (1 - saturation) / 3)
        lamp = cv2.resize(
            rng.numpy.uniform(rng.between(0.5, 1), 1.1, (3, 3)).astype(np.float32), (SIDE, SIDE)
        )
        curve = (255 * np.linspace(rng.between(0, 0.04), 1, 256) ** rng.ratio(0.7, 1.25)).astype(np.uint8)
        softness, pictures = rng.ratio(0.35, 1.0), []
        for layer, drift, noise in (
            (picture, 1, rng.ratio(0.5, 6)),
            (remembered, rng.numpy.normal(1, 0.04, 3), 0.5),
        ):
            cut = cv2.warpAffine(layer, view, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
            lit = cv2.transform(cv2.GaussianBlur(cut, (5, 5), softness).astype(np.float32), cast * drift)
            grain = self._noise[rng.whole(0, SIDE) :, rng.whole(0, SIDE) :][:SIDE, :SIDE]
            pictures.append(cv2.LUT(cv2.convertScaleAbs(lit * cv2.merge([lamp] * 3) + noise * grain), curve))
        marks = cv2.warpAffine(
            room.marks, view, (SIDE, SIDE), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )
        masks = cv2.resize(marks, None, fx=1 / MASK_STRIDE, fy=1 / MASK_STRIDE, interpolation=cv2.INTER_AREA)
        cells = _cells(marks[..., 0], room.arms @ view[:, :2].T + view[:, 2], room.hand_pixels * SIDE / side)
        return np.dstack(pictures), cells, masks[..., [3, 2]]


def _surface(art: Art, clutter: list[Picture], things: list[Picture], rng: Rng) -> Picture:
    """Return a table top, often with mats, boards or paper on it. Some are the colour of skin."""
    surface = draw_table(2 * SIZE, art.textures, rng)
    if rng.chance(0.2):
        surface = cv2.transform(surface, np.diag(230 * skin_tone(rng) / (surface[::9, ::9].mean((0, 1)) + 1)))
    for _ in range(rng.pick([0, 0, 1, 3])):
        mat = np.zeros(surface.shape[:2], np.uint8)
        box = (
            tuple(rng.numpy.uniform(0, 2 * SIZE, 2)),
            (rng.ratio(30, 500), rng.ratio(30, 500)),
            rng.between(0, 90),
        )
        cv2.fillConvexPoly(mat, cv2.boxPoints(box).astype(np.int32), 1)
        colour = 255 * (skin_tone(rng) if rng.chance(0.3) else cloth_colour(rng))
        cv2.copyTo(
            draw_table(2 * SIZE, art.textures, rng)
            if rng.chance(0.6)
            else np.full_like(surface, colour.clip(0, 255)),
            mat,
            surface,
        )
    if rng.chance(0.3):
        scatter(surface, clutter, rng)
    surface = cv2.resize(surface, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    _put_things(surface, things, rng.pick([0, 0, 1, 3, 8, 25]), rng)
    return surface


def _put_things(
    picture: Picture, things: list[Picture], count: int, rng: Rng, spare: Picture | None = None
) -> None:
    """Paste photographed things in place, but not where `spare` is set."""
    before = picture.copy()
    for _ in range(count):
        thing = rng.pick(things)
        scale = rng.ratio(25, 220 if count < 5 else 90) / max(thing.shape)
        where = placed(rng.between(0, SIZE), rng.between(0, SIZE), rng.between(0, 360), scale)
        lay(picture, thing, where, rng.between(0, 0.4), 5)
    if spare is not None:
        cv2.copyTo(before, np.ascontiguousarray(spare), picture)


def _over(under: Picture, layer: Picture) -> Picture:
    clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
    return cv2.add(cv2.multiply(under, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))


def _soft(mask: Picture, pixels: float) -> Picture:
    return cv2.blur(np.ascontiguousarray(mask), (round(pixels),) * 2)


def _faded(before: Picture, after: Picture, rng: Rng) -> Picture:
    share = min(1.0, rng.between(0.3, 2))
    return cv2.addWeighted(before, 1 - share, after, share, 0)


def _cells(numbers: Picture, arms: Floats, lengths: Floats) -> Floats:
    cells = np.zeros((_CELLS, _CELLS, 10), np.float32)
    cells[..., 8] = 1
    for number, (arm, length) in enumerate(zip(arms, lengths, strict=True), 1):
        moments = cv2.moments((numbers == number * HAND_STEP).view(np.uint8))
        if moments["m00"] < 8:
            continue
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        spread = np.clip(0.16 * length, 5.5, 20)
        nearness = np.minimum(1.3 * np.exp(-((_CELL_CENTRES - centre) ** 2).sum(-1) / (2 * spread**2)), 1)
        if moments["m00"] < _PLAIN_HAND * min(length, SIDE) ** 2:
            cells[..., 8] *= (nearness < 0.2) | (cells[..., 0] > 0.2)
            continue
        own = nearness > cells[..., 0]
        outward, seatward = _way_out(centre, arm) - centre, arm[4] - arm[0]
        ways = [way / (np.hypot(*way) + 1e-6) for way in (outward, seatward)]
        cells[own, 0] = nearness[own]
        cells[own, 1:3] = (arm[0] - _CELL_CENTRES[own]) / TIP_UNIT
        cells[own, 3:8] = *ways[0], *ways[1], np.log(length / TIP_UNIT)
        cells[own, 9] = (nearness[own] > 0.35) * nearness[own] * (8 / spread) ** 2
    return cells


def _way_out(centre: Floats, arm: Floats) -> Floats:
    """Say where the line from a hand up its arm, and on past the shoulder, leaves the picture."""
    onward = arm[3] - centre
    path = [centre, *arm[1:4], arm[3] + onward * 2 * SIDE / (np.hypot(*onward) + 1e-6)]
    points = np.vstack([np.linspace(start, end, 12) for start, end in pairwise(path)])
    outside = (np.abs(points - SIDE / 2).max(1) > SIDE / 2) & (np.arange(len(points)) > 10)
    return np.asarray(points[outside.argmax()])

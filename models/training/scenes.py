"""Labelled scenes: cards on a table, with their indices, corners and stacking order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Picture, placed, project
from models.cards.labels import GLYPHS, RANKS, SUITS
from models.cards.rectify import CARD_GRID, grid_points
from models.drawing.arms import draw_arm, fingertip_at, photographed_arm
from models.drawing.faces import HEIGHT, Face
from models.drawing.ink import Box
from models.drawing.placing import Footprint, face_corners, lay, lay_card
from models.drawing.rng import Rng
from models.training.art import Art
from models.training.camera_flaws import photograph
from models.training.invented_decks import CardMaker
from models.training.layouts import random_pile
from models.training.tables import draw_busy_table, draw_clutter, draw_printed_thing, scatter

SIZE = 512
SURFACE_CELLS = 32

INDEX_LABEL = np.dtype(
    [
        ("points", "f4", (2, 2)),  # the centres of rank and suit
        ("corners", "f4", (4, 2)),  # from this index's corner: across, diagonally, down
        ("grid_seen", "?", len(CARD_GRID)),
        ("rank_seen", "f4"),
        ("suit_seen", "f4"),
        ("glyph", "i1"),
        ("rank", "i1"),  # what the glyph stands for; like the suit, -1 on a joker
        ("suit", "i1"),
        ("beside", "?"),
        ("on_right", "?"),
        ("layer", "i2"),  # a card covers those of lower layers; its indices share the number
    ]
)

_FAR_SHARE = 0.14
"""This share of the scenes has cards as small as a 720p camera shows them."""

_TABLE, _ARM = -1, -2
_BOX_SAMPLES = np.array([(x, y) for x in (0.12, 0.37, 0.63, 0.88) for y in (0.1, 0.37, 0.63, 0.9)])


@dataclass(frozen=True)
class Scene:
    """A photographed scene, its `INDEX_LABEL` rows, and a coarse map of `SURFACES`."""

    jpeg: bytes
    indices: Floats
    surfaces: Picture

    def picture(self) -> Picture:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


class SceneTable:
    """A square of table on which cards are laid one by one, keeping track of what covers what."""

    def __init__(self, table: Picture, card_pixels: float, tilt_degrees: float, rng: Rng) -> None:
        self.picture, self._rng = table, rng
        self._owner = np.full(table.shape[:2], _TABLE, np.int16)
        self._laid: list[tuple[Face, Floats]] = []
        tilt, distance = np.radians(tilt_degrees), len(table) * rng.between(1.9, 5)
        lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, np.sin(tilt) / distance, 1]])
        middle = len(table) / 2
        self._view = (
            placed(middle, middle, rng.between(0, 360)) @ lean @ placed(0, 0, 0, card_pixels / HEIGHT)
        )
        self._paper = np.array([rng.between(0.88, 1), rng.between(0.96, 1), 1]) * rng.between(0.8, 1)
        self._shadow = rng.between(0, 0.45)

    def lay(self, face: Face, where: Floats) -> None:
        """Lay a card with its centre at `where`, in face pixels from the middle of the table."""
        # A bowed card does not lie quite in the table's plane.
        bow = np.eye(3)
        bow[2, :2] = self._rng.about(7e-5), self._rng.about(5e-5)
        matrix = self._view @ where @ bow @ placed(-face.width / 2, -HEIGHT / 2)
        if (face_corners(face) @ matrix[2, :2] + matrix[2, 2]).min() < 0.4:
            return  # so near the lens that it would fill the picture
        tint = self._paper * self._rng.between(0.96, 1)
        if self._claim(lay_card(self.picture, face, matrix, self._shadow, tint), len(self._laid)):
            self._laid.append((face, matrix))

    def reach(self, arm: Picture) -> None:
        """Put an arm over whatever has been laid."""
        rng, size = self._rng, len(self.picture)
        scale = float(np.sqrt(abs(np.linalg.det(self._view[:2, :2]))))
        matrix = placed(rng.between(0, size), rng.between(0, size), 0, scale)
        matrix = matrix @ fingertip_at(0, 0, rng.between(0, 360), rng.between(0.9, 1.4))
        matrix = matrix @ placed(0, -rng.pick([0, 0, 120, 300]))
        self._claim(lay(self.picture, arm, matrix, rng.between(0.1, 0.5), 31), _ARM)

    def scene(self, blur_pixels: float | None = None, light: float | None = None) -> Scene:
        rows = [row for layer in range(len(self._laid)) for row in self._labels(layer)]
        is_back = [face.is_back for face, _ in self._laid]
        kinds = np.array([(not back, back, 0) for back in is_back] + [(0, 0, 1), (0, 0, 0)], np.uint8) * 255
        cells = SURFACE_CELLS, SURFACE_CELLS
        surfaces = cv2.resize(kinds[self._owner[2::4, 2::4]], cells, interpolation=cv2.INTER_AREA)
        jpeg = photograph(self.picture, self._rng, blur_pixels, light)
        return Scene(jpeg, np.array(rows, INDEX_LABEL), surfaces)

    def _claim(self, footprint: Footprint | None, owner: int) -> bool:
        if footprint is not None:
            self._owner[footprint[0]][footprint[1]] = owner
        return footprint is not None

    def _seen(self, points: Floats, layer: int) -> Floats:
        pixels = points.round().astype(int)
        inside = pixels.clip(0, len(self._owner) - 1)
        return np.asarray((pixels == inside).all(-1) & (self._owner[inside[..., 1], inside[..., 0]] == layer))

    def _labels(self, layer: int) -> Iterator[tuple[object, ...]]:
        face, matrix = self._laid[layer]
        if face.corner is None:
            return
        right = face.right_corner or (face.corner if face.corner.all_four else None)
        corners_printed = {False: face.corner} | ({True: right} if right else {})
        rank, suit = (
            (RANKS.index(face.stands_for or face.glyph), SUITS.index(face.suit)) if face.suit else (-1, -1)
        )
        across = np.array([[-1, 0, face.width - 1], [0, 1, 0], [0, 0, 1]])
        for turn in (np.eye(3), placed(face.width - 1, HEIGHT - 1, 180)):
            for on_right, corner in corners_printed.items():
                to_picture = matrix @ turn @ across if on_right else matrix @ turn
                points = project(to_picture, np.array([_samples(corner.rank), _samples(corner.suit)]))
                rank_seen, suit_seen = self._seen(points, layer).mean(1)
                if rank_seen + suit_seen > 0.25:
                    corners = project(to_picture, face_corners(face))
                    grid = self._seen(grid_points(corners), layer)
                    names = GLYPHS.index(face.glyph), rank, suit
                    yield (
                        points.mean(1),
                        corners,
                        grid,
                        rank_seen,
                        suit_seen,
                        *names,
                        corner.beside,
                        on_right,
                        layer,
                    )


def _samples(box: Box) -> Floats:
    return np.asarray(np.array(box[:2]) - 0.5 + _BOX_SAMPLES * (box[2] - box[0], box[3] - box[1]))


def training_scenes(art: Art, count: int, seed: int) -> Iterator[Scene]:
    """Yield random scenes, made from a stock of cards that is invented afresh for each seed."""
    rng = Rng(seed)
    maker = CardMaker(art, rng)
    faces = [maker.face() for _ in range(count * 4)] + [maker.joker() for _ in range(count * 3 // 4)]
    backs = [maker.back() for _ in range(count // 8 + 1)]
    arms = [
        photographed_arm(rng.pick(art.hands), rng) if art.hands and rng.chance(0.55) else draw_arm(rng)
        for _ in range(count // 16 + 1)
    ]
    clutter = [
        draw_clutter(maker, rng) if rng.chance(0.5) else draw_printed_thing(art, rng)
        for _ in range(count // 6 + 1)
    ]
    for _ in range(count):
        table = draw_busy_table(SIZE, art, rng)
        if rng.chance(0.4):
            scatter(table, clutter, rng)
        card_pixels = rng.ratio(64, 110) if rng.chance(_FAR_SHARE) else rng.ratio(88, 440)
        stage = SceneTable(table, card_pixels, rng.between(0, 66) if rng.chance(0.5) else 0, rng)
        reach = SIZE / 2 * HEIGHT / card_pixels
        for _ in range(round(min(8, 1.3 + rng.between(0.6, 1.4) * (330 / card_pixels) ** 1.7))):
            _lay_pile(stage, faces, backs, reach, rng)
        if rng.chance(0.3):
            stage.reach(rng.pick(arms))
        yield stage.scene()


def _lay_pile(
    stage: SceneTable, faces: Sequence[Face], backs: Sequence[Face], reach: float, rng: Rng
) -> None:
    where = placed(rng.between(-reach, reach), rng.between(-reach, reach), rng.between(0, 360))
    back, face_down = rng.pick(backs), rng.chance(0.12)
    for place in random_pile(rng):
        stage.lay(back if face_down or rng.chance(0.015) else rng.pick(faces), where @ place)

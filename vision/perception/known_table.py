"""What may be shown of a picture: the table as it is known to look, and the cards that plainly lie on it."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from models.arrays import Floats, Picture, middle
from models.cards.reading import CardReading
from models.resizing import shrunk
from vision.observation import Observation
from vision.perception.relighting import relit
from vision.perception.steady_frame import carried

PAINT = 128

_LOOK_SECONDS = 0.25
"""The table's look is brought up to date this often."""

_QUIET_SECONDS = 1.5
"""Whatever has come becomes table once no part of it has stirred for this long. A hand would have."""

_STIRRED = 0.07
"""A change of log brightness, in a cell, that noise and flickering lamps stay under."""

_NOISES = 3.0
"""In a noisy picture, a cell must also change by this many times as much as most do."""

_FOREIGN = 0.14
"""A cell whose colour differs from the table's by this much, in log brightness, shows something else."""

_DEEPEST_SHADOW = 1.3
"""So does one that is darker by more than this."""

_BRIGHTEST = 0.25
"""And one that is brighter by more than this, unless it is too strongly coloured to be a card's paper."""

_COLOURED = 0.5

_FACE = 0.3
"""The detector's least word for a card's face, where something has come to the table."""

_SURELY_A_FACE = 0.75
"""The same for what was there from the first. Pale floorboards get less."""

_MASK_PIXELS = 480


class KnownTable:
    """Its cells are those of the detector's map of faces."""

    def __init__(self) -> None:
        self._table: Floats | None = None
        self._looked_at = -math.inf

    def update(self, small: Picture, people: Picture, faces: Floats, seconds: float) -> None:
        """`small` is the steadied picture, and `people` a mask of cells."""
        if 0 <= seconds - self._looked_at < _LOOK_SECONDS:
            return
        now, self._looked_at = _cells(small, faces), seconds
        if self._table is None:
            self._table, self._before = now.copy(), now.copy()
            self._unknown, self._stirred_at = np.ones(faces.shape, bool), np.full(faces.shape, seconds)
        self._table = relit(self._table, now)
        self._before = relit(self._before, now)
        change = _unlike(now, self._before)
        stirred = change > _STIRRED + _NOISES * middle(change[::4, ::4].ravel())
        cv2.copyTo(now, stirred.view(np.uint8), self._before)
        self._stirred_at[stirred | (people > 0)] = seconds
        restless = seconds - self._stirred_at < _QUIET_SECONDS
        foreign = _is_foreign(now, self._table) & ~self._unknown
        # The blank middle of a card shows no sway, so a thing is judged as a whole, and by what is round it.
        count, things = cv2.connectedComponents((foreign | (self._unknown & (faces > _FACE))).view(np.uint8))
        swaying = np.zeros(count, bool)
        swaying[things[restless & (things > 0)].astype(int)] = True
        table = ~swaying[things.astype(int)] & ~restless
        if self._unknown.any():
            # With no earlier look to compare, a thing is whatever its stirring edges enclose.
            edges = _grown((restless & self._unknown & (people == 0)).view(np.uint8), 7)
            table &= ~(self._unknown & (_hulls(edges) > 0))
        cv2.copyTo(now, table.view(np.uint8), self._table)
        self._unknown &= ~table

    def carry(self, moved: Floats, size: tuple[int, int]) -> None:
        """Follow a change of anchor."""
        if self._table is not None:
            self._table, self._before = carried(self._table, moved, size), carried(self._before, moved, size)
            self._unknown = carried(self._unknown * np.uint8(255), moved, size, 255) > 0

    def blanked(self, picture: Picture, seen: Observation, faces: Floats, unread: Picture) -> Picture:
        """A copy of the steadied picture with all else painted out. `unread` is a mask of any size."""
        assert self._table is not None
        scale = _MASK_PIXELS / max(picture.shape)
        size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))

        def fine(mask: Picture) -> Picture:
            return cv2.resize(mask.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)

        now = _cells(picture, faces)
        table = relit(self._table, now)
        foreign = _is_foreign(now, table) | self._unknown
        lying = _filled(np.zeros(size[::-1], np.uint8), seen.lying, scale, 1.08)
        round_lying = _grown(lying, 9)
        stray_faces = cv2.subtract(fine(faces > np.where(foreign, _FACE, _SURELY_A_FACE)), round_lying)
        stray_faces = _grown(cv2.morphologyEx(stray_faces, cv2.MORPH_OPEN, _disc(5)), 13)
        secret = cv2.subtract(_grown(cv2.subtract(fine(foreign), round_lying), 17) | stray_faces, lying)
        # Something pale that reaches over a lying card from two sides covers it too.
        pale = cv2.subtract(fine(foreign & (now.min(2) > table.min(2)) & (faces > _FACE)), round_lying)
        secret = secret | _hulls(pale) | fine(unread)
        doubtful = [each.reading for each in seen.sightings if not each.plainly_lies]
        _filled(secret, (card for card in doubtful if card.confidence > _FACE), scale, 1.2)
        for card in doubtful:
            for index in (card.indices * scale).round().astype(int).tolist():
                cv2.circle(secret, index, max(3, round(0.3 * card.sides[0] * scale)), 1, -1)
        shown = cv2.resize(
            (secret == 0).view(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST
        )
        return cv2.copyTo(picture, shown, np.full_like(picture, PAINT))


def _cells(picture: Picture, like: Floats) -> Floats:
    return cv2.GaussianBlur(shrunk(picture, (like.shape[1], like.shape[0])).astype(np.float32), (3, 3), 0)


def _unlike(now: Floats, before: Floats) -> Floats:
    """The largest difference of log brightness among the channels of each cell."""
    return _extremes(cv2.absdiff(cv2.log(now + 24), cv2.log(before + 24)))[1]


def _extremes(cells: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest of each cell's three channels."""
    blue, green, red = cv2.split(cells)
    return cv2.min(blue, cv2.min(green, red)), cv2.max(blue, cv2.max(green, red))


def _is_foreign(now: Floats, table: Floats) -> Floats:
    """A shadow dims every channel alike, and leaves the table what it is."""
    levels = cv2.log(now + 16)
    least, most = _extremes(levels - cv2.log(table + 16))
    darkest, lightest = _extremes(levels)
    recoloured = most - least > _FOREIGN + 0.35 * np.maximum(np.maximum(-most, least), 0)
    coloured = lightest - darkest > _COLOURED
    return np.asarray(
        recoloured | (most > np.where(coloured, _DEEPEST_SHADOW, _BRIGHTEST)) | (least < -_DEEPEST_SHADOW)
    )


def _filled(mask: Picture, cards: Iterable[CardReading], scale: float, growth: float) -> Picture:
    for card in cards:
        outline = (card.centre + growth * (card.outline - card.centre)) * scale
        cv2.fillConvexPoly(mask, cv2.convexHull(outline.round().astype(np.int32)), 1)
    return mask


def _hulls(mask: Picture) -> Picture:
    hulls = np.zeros_like(mask)
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cv2.fillConvexPoly(hulls, cv2.convexHull(contour), 1)
    return hulls


def _grown(mask: Picture, width: int) -> Picture:
    return cv2.dilate(mask, _disc(width))


def _disc(width: int) -> Picture:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))

"""The cards and backs that a simulated reader reports. What has not changed stays the same object."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from models.cards.reading import CardReading
from vision.observation import Point
from vision.simulation.script import Kind, Piece, Stay
from vision.simulation.sensing.cover import CoverGrid
from vision.simulation.sensing.misreading import Misreader, Verdict
from vision.simulation.sensing.sight import (
    CORNERS,
    INDEX_CENTRES,
    Heap,
    Lying,
    exposed,
    indices_in_view,
    masks,
)
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import Viewpoint

OUTLINE_ERROR_WIDTHS, COVERED_OUTLINE_ERROR_WIDTHS = 0.012, 0.05
"""The corners of a covered card have to be guessed. Both errors grow with the slant."""

ONE_PILE_WIDTHS = 1.0
"""Face-down cards whose middles are nearer than this look like one pile."""

MARKS = np.concatenate([CORNERS, INDEX_CENTRES])
MARK_ERRORS = np.random.default_rng(0).normal(size=(256, 8, 2)).view(complex)[..., 0] * ([1] * 4 + [0.2] * 4)
"""A card's corners and indices, and a stock of errors for them."""

_HALF_TURNED = np.array([2, 3, 0, 1])
_RIM = np.array([x * 0.45 + y * 0.65j for x in (-1, 0, 1) for y in (-1, 0, 1)]).repeat(4)[:32]
_indices_in_view = cache(indices_in_view)


@dataclass(eq=False)
class _Look:
    """One reading of one card, kept until the indices in view change or the card is read afresh."""

    in_view: tuple[tuple[int, ...], bool]
    verdict: Verdict | None
    outline: Floats
    indices: Floats
    reading: CardReading | None = None


class Readout:
    def __init__(self, misreader: Misreader, cover: CoverGrid, fate: Fate, indices_printed: int) -> None:
        self.first_read: dict[Piece, float] = {}
        self.stays: list[Stay] = []
        """Those of the cards that were last `seen`."""
        self.mugs: list[complex] = []
        self._misreader, self._cover, self._fate, self._printed = misreader, cover, fate, indices_printed
        self._heap = Heap()
        self._scene: tuple[Viewpoint | None, tuple[Stay, ...], bool] = None, (), False
        self._looks: dict[Stay, _Look] = {}
        self._cells_of: dict[Stay, NDArray[Any]] = {}
        self._showing: list[Lying] = []
        self._piles: list[Point] = []
        self._cells = np.zeros(0, int)
        self._covered: list[int] | None = None
        self._glitch: tuple[Stay, str] | None = None
        self._seen: tuple[tuple[CardReading, ...], tuple[Point, ...]] = (), ()

    def lay_out(self, view: Viewpoint, stays: tuple[Stay, ...], dim: bool) -> None:
        """Say what lies still, and whether the exposure is off."""
        last_view, last_stays, was_dim = self._scene
        if view is not last_view or dim != was_dim:
            self._looks, self._cells_of = {}, {}
        elif stays is last_stays:
            return
        self._scene, self._view, self._covered = (view, stays, dim), view, None
        self._heap.update(stays)
        faces = self._heap.faces.values()
        showing = [each for each in faces if _indices_in_view(each.hidden & 0xFFFF, self._printed)[0]]
        self._showing = sorted(showing, key=lambda each: each.stay.pose.at.real)
        self.mugs = [stay.pose.at for stay in stays if stay.piece.kind is Kind.MUG]
        piles = _piles([stay for stay in stays if stay.piece.kind is Kind.BACK])
        middles = (view.pixel(sum(stay.pose.at for stay in pile) / len(pile)) for pile in piles)
        self._piles = [(middle.real, middle.imag) for middle in middles]
        sampled = [*(each.stay for each in self._showing), *(pile[0] for pile in piles)]
        for stay in sampled:
            if stay not in self._cells_of:
                lying = self._heap.faces.get(stay)
                points = lying.points if lying else stay.pose.at + stay.pose.turn * _RIM
                self._cells_of[stay] = self._cover.places(view.pixel(points))
        self._cells = np.concatenate([self._cells[:0], *(self._cells_of[stay] for stay in sampled)])

    def read_one_afresh(self, seconds: float) -> bool:
        """Returns whether it glitched: was missed, or took another name. That lasts until the next call."""
        self._covered = None
        if self._glitch:
            self._looks.pop(self._glitch[0], None)
            self._glitch = None
        elif self._showing:
            stay = self._fate.choice(self._showing).stay
            self._looks.pop(stay, None)
            glitches = (name for name in ("dropout", "flicker") if self._fate.brings(name, seconds))
            self._glitch = next(((stay, name) for name in glitches), None)
        return self._glitch is not None

    def seen(self, seconds: float) -> tuple[tuple[CardReading, ...], tuple[Point, ...]]:
        """The cards and backs that show through the cover as it is now."""
        covered = masks(self._cover.cells.take(self._cells))
        if covered != self._covered:
            self._covered = covered
            over_piles = covered[len(self._showing) :]
            backs = tuple(middle for middle, over in zip(self._piles, over_piles, strict=True) if not over)
            cards = self._readings(covered, seconds)
            self._seen = self._seen[0] if cards == self._seen[0] else cards, backs
        return self._seen

    def piece_at(self, outline: Floats) -> Piece | None:
        """The face that a picture of this outline shows."""
        centre = complex(*outline.mean(0))
        stays = (lying.stay for lying in self._showing)
        nearest = min(stays, key=lambda stay: abs(self._view.pixel(stay.pose.at) - centre), default=None)
        return nearest.piece if nearest else None

    def _readings(self, covered: list[int], seconds: float) -> tuple[CardReading, ...]:
        found: list[tuple[Lying, _Look, Verdict, float]] = []
        places: dict[Stay, int] = {}
        for lying, over in zip(self._showing, covered, strict=False):
            hidden, stay = lying.hidden | over, lying.stay
            in_view = _indices_in_view(hidden & 0xFFFF, self._printed)
            if not in_view[0]:
                continue
            look = self._looks.get(stay)
            if look is None or look.in_view != in_view:
                look = self._looks[stay] = self._look(stay, in_view, hidden, seconds)
            if look.verdict:
                places[stay] = len(found)
                found.append((lying, look, look.verdict, exposed(hidden)))
        readings, self.stays = [], list(places)
        for lying, look, verdict, share in found:
            above = tuple([places[stay] for stay in lying.covers if stay in places]) if lying.covers else ()
            if not look.reading or look.reading.covered_by != above or look.reading.exposed != share:
                look.reading = verdict.reading(look.outline, look.indices, share, above)
            readings.append(look.reading)
        return tuple(readings)

    def _look(self, stay: Stay, in_view: tuple[tuple[int, ...], bool], hidden: int, seconds: float) -> _Look:
        (indices, whole), verdict = in_view, None
        if self._glitch != (stay, "dropout"):
            flickers = self._glitch == (stay, "flicker")
            verdict = self._misreader.verdict(stay.piece, whole, self._scene[2], flickers)
        if verdict and whole:
            self.first_read.setdefault(stay.piece, seconds)
        error = OUTLINE_ERROR_WIDTHS if exposed(hidden) > 0.6 else COVERED_OUTLINE_ERROR_WIDTHS
        marks = MARKS + error / math.cos(self._view.tilt) * MARK_ERRORS[self._fate.getrandbits(8)]
        pixels = self._view.pixel(stay.pose.at + stay.pose.turn * marks).view(float).reshape(8, 2)
        # A reader cannot tell a card from the same card turned half round.
        outline = pixels[:4] if indices[0] % 2 == 0 else pixels.take(_HALF_TURNED, 0)
        return _Look(in_view, verdict, outline, pixels[4:].take(indices, 0))


def _piles(backs: list[Stay]) -> list[list[Stay]]:
    piles: list[list[Stay]] = []
    for stay in backs:
        for pile in piles:
            if abs(pile[0].pose.at - stay.pose.at) < ONE_PILE_WIDTHS:
                pile.append(stay)
                break
        else:
            piles.append([stay])
    return piles

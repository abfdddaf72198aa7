"""What a simulated reader reports of the fans that face the camera."""

from dataclasses import dataclass, replace

import numpy as np

from models.cards.reading import CardReading
from vision.simulation.fans import FAN_MIDDLE, Fan, Grip, fanned
from vision.simulation.script import Kind, Piece
from vision.simulation.sensing.misreading import Misreader
from vision.simulation.sensing.readout import (
    COVERED_OUTLINE_ERROR_WIDTHS,
    MARK_ERRORS,
    MARKS,
    OUTLINE_ERROR_WIDTHS,
)
from vision.simulation.troubles import Fate
from vision.simulation.viewpoint import Viewpoint

LEGIBLE_SQUARENESS = 0.4
"""Faces are read up to 66 degrees from square on, which is as far as the reader was trained."""

REREAD_SECONDS = 1.5
"""A fan that is quite still is read afresh this often."""

_COVERED_EXPOSED = 0.2
_HULL = FAN_MIDDLE + np.array([-1.2 - 0.2j, -0.6 - 0.7j, 0.6 - 0.7j, 1.2 - 0.2j, 0.5 + 0.8j, -0.5 + 0.8j])


@dataclass(frozen=True, eq=False)
class FanLook:
    """One reading of a fan. `outline` is in pixels, and `covered_by` counts from the fan's first card."""

    fan: Fan
    view: Viewpoint
    grip: Grip
    seconds: float
    outline: list[complex]
    cards: tuple[CardReading, ...]


class FanReadout:
    def __init__(self, misreader: Misreader, fate: Fate) -> None:
        self._misreader, self._fate = misreader, fate
        self._looks: dict[Fan, FanLook] = {}
        self._joined: tuple[object, tuple[CardReading, ...]] = None, ()

    def looks(self, view: Viewpoint, grips: dict[Fan, Grip], seconds: float) -> tuple[FanLook, ...]:
        """A fan that has not moved gives the same object."""
        self._looks = {fan: self._look(view, fan, grip, seconds) for fan, grip in grips.items()}
        return tuple(self._looks.values())

    def joined(self, lying: tuple[CardReading, ...], looks: tuple[FanLook, ...]) -> tuple[CardReading, ...]:
        """The lying cards and then the held ones, as one list of readings."""
        legible = [look for look in looks if look.cards]
        if not legible:
            return lying
        if self._joined[0] != (lying, legible):
            cards = list(lying)
            for look in legible:
                first = len(cards)
                cards += [
                    replace(card, covered_by=(first + card.covered_by[0],)) if card.covered_by else card
                    for card in look.cards
                ]
            self._joined = (lying, legible), tuple(cards)
        return self._joined[1]

    def _look(self, view: Viewpoint, fan: Fan, grip: Grip, seconds: float) -> FanLook:
        last = self._looks.get(fan)
        same = last and last.view is view and last.grip == grip
        if last and same and (not last.cards or seconds < last.seconds + REREAD_SECONDS):
            return last
        outline = view.pixel(*grip.in_the_air(_HULL)).tolist()
        legible = grip.squareness(view) > LEGIBLE_SQUARENESS
        return FanLook(fan, view, grip, seconds, outline, self._read(view, fan, grip) if legible else ())

    def _read(self, view: Viewpoint, fan: Fan, grip: Grip) -> tuple[CardReading, ...]:
        count, (width, height) = len(fan.cards), view.size
        middles, turns = fanned(count)
        errors = np.array([COVERED_OUTLINE_ERROR_WIDTHS] * (count - 1) + [OUTLINE_ERROR_WIDTHS])[:, None]
        first = self._fate.randrange(len(MARK_ERRORS) - count)
        marks = MARKS + errors / grip.squareness(view) * MARK_ERRORS[first : first + count]
        pixels = view.pixel(*grip.in_the_air(middles[:, None] + turns[:, None] * marks))
        shown = [0 < at.real < width and 0 < at.imag < height for at in pixels[:, 4].tolist()]
        readings: list[CardReading] = []
        for place, points in enumerate(pixels.view(float).reshape(count, 8, 2)):
            piece, on_top = Piece(Kind.FACE, fan.cards[place]), place == count - 1
            if shown[place] and (verdict := self._misreader.verdict(piece, True, False, False)):
                above = (len(readings) + 1,) if not on_top and shown[place + 1] else ()
                exposed = 0.9 if on_top else _COVERED_EXPOSED
                readings.append(verdict.reading(points[:4], points[4:5], exposed, above))
        return tuple(readings)

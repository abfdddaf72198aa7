"""Keeping the table's plane. It starts from whatever cards lie first, and is bettered as others come."""

import math
from collections.abc import Sequence

import numpy as np

from models.arrays import Floats
from models.cards.reading import CardReading
from vision.perception.card_groups import CardGroup
from vision.perception.plane import Plane
from vision.perception.plane_fit import Fit, fitted, refitted
from vision.perception.resting import carried_card

_USUAL_CARDS_ACROSS = 14
"""Until a card lies, the picture is taken to be this many cards wide."""

_MOST_SAMPLES = 40

_SAMPLES_A_PLACE = 3
"""Many cards land on the discards, and must not crowd out the few that show the rest of the table."""

_CHANGED_SHARE = 0.04
"""The tracker is given a new plane only if cards measure this much differently on it."""

_FITS = 1.5
"""Largest misfit, in errors, for which no better plane is looked for."""

_AGREES = 2.5
"""Largest misfit, in errors, of groups that are taken to show one and the same plane."""


class PlaneTracker:
    """`plane` is a guess until a card lies."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.plane = size, Plane.overhead(size, max(size) / _USUAL_CARDS_ACROSS)
        self.fit: Fit | None = None
        self._shown: Fit | None = None
        self._samples: list[CardReading] = []

    def misfit(self, group: CardGroup) -> float | None:
        """How far from lying on the plane a group is, in errors. None while there is no plane."""
        return self.fit.misfit(group.cards) if self.fit else None

    def least_misfit(self, group: CardGroup) -> float | None:
        """The same, given that the plane is inexact far from the cards that it was fitted to."""
        misfit = self.misfit(group)
        if misfit is None or misfit <= _FITS or not (self.fit and group.samples):
            return misfit
        return min(misfit, _misfit_together(self.fit, self._samples, group)[1])

    def add(self, cards: Sequence[CardReading]) -> None:
        """Fit the plane to these cards too."""
        for card in cards:
            centre, height = card.centre.tolist(), card.sides[1]
            there = [old for old in self._samples if math.dist(old.centre.tolist(), centre) < height]
            stale = there[: 1 - _SAMPLES_A_PLACE]
            self._samples = [*(old for old in self._samples if old not in stale), card][-_MOST_SAMPLES:]
        if cards:
            self._adopt(refitted(self.fit, self._samples) if self.fit else fitted(self.size, self._samples))

    def agreeing(self, groups: Sequence[CardGroup]) -> list[CardGroup]:
        """The first of these groups, with those that could lie on one plane with it."""
        agreed, fit = [groups[0]], fitted(self.size, groups[0].samples)
        for group in groups[1:]:
            wider, misfit = _misfit_together(fit, [card for each in agreed for card in each.samples], group)
            if misfit < _AGREES:
                agreed, fit = [*agreed, group], wider
        return agreed

    def start_afresh(self, cards: Sequence[CardReading]) -> None:
        self.fit, self._samples = None, []
        self.add(cards)

    def carry(self, moved: Floats) -> None:
        """Follow a change of anchor."""
        if self.fit:
            self._samples, self._shown = [carried_card(card, moved) for card in self._samples], None
            self._adopt(refitted(self.fit, self._samples))

    def _adopt(self, fit: Fit) -> None:
        self.fit, outlines = fit, np.array([card.outline for card in self._samples])
        if (
            not self._shown
            or abs(self._shown.strains(outlines) - fit.strains(outlines)).max() > _CHANGED_SHARE
        ):
            self._shown, self.plane = fit, fit.plane


def _misfit_together(fit: Fit, samples: list[CardReading], group: CardGroup) -> tuple[Fit, float]:
    """The plane of a fit's samples and a group, and the larger of what it costs them and the group."""
    wider = refitted(fit, samples + group.samples)
    added = max(0.0, wider.cost - fit.cost) / len(group.samples)
    return wider, max(math.sqrt(added), wider.misfit(group.cards))

"""Finding the table's plane from the outlines of cards, which are all rectangles of one size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from models.arrays import Floats, squeeze
from models.cards.reading import CardReading
from vision.perception.plane import CARD_MM, USUAL_FOCAL, Plane

_WHOLE_ERROR, _COVERED_ERROR = 0.025, 0.075
"""The usual error of each part of a strain, seen from overhead."""

_MOST_SLANT = 2.5
"""Errors grow as much as the view squeezes a card, up to this."""

_LEAST_ERROR = 0.025
"""The cards of one pile share an error of this much, however many they are. At a steep slant it
grows faster than the others, since the regressor then takes every card for less squeezed than it is."""

_LARGER_WEIGHT = 1.35
"""A card above the table is always nearer to the lens, so being too large tells more than being too small."""

_USUAL = np.array([0.0, 0.0, -0.1, math.log(USUAL_FOCAL), 0.03, 0.0])
_SPREAD = np.array([100.0, 0.6, 0.6, 0.35, 0.05, 0.05])
"""What is believed of a fit's numbers before any card is seen. Most cameras stand upright."""

_STEEPEST_RADIANS = math.radians(70)
_START_LEANS = (0.0, -0.6), (0.0, 0.6), (0.6, 0.0), (-0.6, 0.0)
_NUDGE, _STEPS = 1e-4, 12

_SETTLING_CARDS = 16
"""So many lie in enough places to have shown which side of the table is the far one."""


def is_whole(card: CardReading) -> bool:
    """Whether a card shows enough of itself to have an outline to go by."""
    return card.exposed >= (0.7 if card.covered_by else 0.5)


@dataclass(frozen=True, eq=False)
class Fit:
    """A plane and a deck's width. `numbers` are: the log of the distance over the focal length, the
    lean's two parts, the log of the focal length, the barrel, and the log of the width over the usual."""

    size: tuple[int, int]
    numbers: Floats
    cost: float = 0.0
    """How badly it suits its cards and what is usual, in squared errors."""

    @cached_property
    def plane(self) -> Plane:
        log_scale, x, y, log_focal, barrel, _ = self.numbers.tolist()
        return Plane(self.size, math.exp(log_scale + log_focal), (x, y), math.exp(log_focal), barrel)

    def strains(self, outlines: Floats) -> Floats:
        """How each outline (n, 4, 2), laid on the plane, differs from a card: as shares, by how much it is
        larger, longer along x than y, and sheared. All three are zero for a card on the table."""
        a, b, c, d = self.plane.to_table(outlines).view(complex)[..., 0].T
        across = (b - a + c - d) / (2 * CARD_MM[0] * math.exp(self.numbers[5]))
        along = (d - a + c - b) / (2 * CARD_MM[1])
        larger = np.log(np.abs((across.conj() * along).imag) + 1e-9) / 2
        squeezed = (across**2 + along**2) / (2 * (abs(across) ** 2 + abs(along) ** 2) + 1e-9)
        return np.column_stack([larger, squeezed.real, squeezed.imag])

    def misfit(self, cards: Sequence[CardReading]) -> float:
        """How far from lying on the plane cards that touch are, in errors."""
        outlines = np.array([card.outline for card in cards])
        slant = min(float(self.plane.foreshortening(outlines.mean((0, 1)))), _MOST_SLANT)
        strains, errors = self.strains(outlines), slant * _overhead_errors(cards)
        weights = np.array([card.confidence + 1e-3 for card in cards]) ** 2 / errors**2
        # One wild outline must not speak for the rest.
        weights /= 1 + ((strains - np.median(strains, 0)) ** 2).sum(1) / (3 * _COVERED_ERROR) ** 2
        shares = weights / weights.sum()
        error = math.hypot(float(np.linalg.norm(shares * errors)), _LEAST_ERROR * slant**1.5)
        larger, *squeezed = (shares @ strains).tolist()
        return math.hypot(larger * (_LARGER_WEIGHT if larger > 0 else 1), *squeezed) / error


def fitted(size: tuple[int, int], cards: Sequence[CardReading]) -> Fit:
    """The plane that suits these cards best."""
    log_scale = math.log(math.hypot(*size) / 2 * CARD_MM[1] / np.median([card.sides[1] for card in cards]))
    starts = (Fit(size, np.array([log_scale, *lean, *_USUAL[3:]])) for lean in _START_LEANS)
    return min((_improved(start, cards) for start in starts), key=lambda fit: fit.cost)


def refitted(fit: Fit, cards: Sequence[CardReading]) -> Fit:
    """The same, for cards that mostly suit `fit` already. A card that leans away looks just like one
    that leans forward, until cards elsewhere show which side is the far one, so both are tried."""
    if len(cards) >= _SETTLING_CARDS:
        return _improved(fit, cards)
    mirrored = Fit(fit.size, fit.numbers * (1, -1, -1, 1, 1, 1))
    return min(_improved(fit, cards), _improved(mirrored, cards), key=lambda fit: fit.cost)


def _improved(fit: Fit, cards: Sequence[CardReading]) -> Fit:
    """Gauss-Newton steps, in which a card counts for less the worse it fits."""
    outlines = np.array([card.outline for card in cards])
    errors = (_overhead_errors(cards) * [_apparent_slant(card) for card in cards])[:, None]

    def misses(numbers: Floats) -> Floats:
        return np.asarray(Fit(fit.size, numbers).strains(outlines) / errors)

    def cost(numbers: Floats, missed: Floats) -> float:
        return float(
            16 * np.log1p((missed**2).sum(1) / 16).sum() + (((numbers - _USUAL) / _SPREAD) ** 2).sum()
        )

    numbers, missed = fit.numbers, misses(fit.numbers)
    least = cost(numbers, missed)
    for _ in range(_STEPS):
        slopes = (
            np.array([(misses(numbers + nudge) - missed).ravel() for nudge in _NUDGE * np.eye(6)]) / _NUDGE
        )
        weighed = slopes / (1 + (missed**2).sum(1) / 16).repeat(3)
        pull = weighed @ missed.ravel() + (numbers - _USUAL) / _SPREAD**2
        step, before = np.linalg.solve(weighed @ slopes.T + np.diag(_SPREAD**-2), pull), least
        for share in (1, 0.3, 0.1):
            tried = _within_reason(numbers - share * step)
            if (lower := cost(tried, missed_there := misses(tried))) < least:
                numbers, missed, least = tried, missed_there, lower
                break
        if before - least < 0.1:
            break
    return Fit(fit.size, numbers, least)


@lru_cache(maxsize=64)
def _apparent_slant(card: CardReading) -> float:
    """Going by the picture alone, so that no plane gains by making the errors larger."""
    return min(squeeze(card.outline)[0], _MOST_SLANT)


def _overhead_errors(cards: Sequence[CardReading]) -> Floats:
    return np.array([_WHOLE_ERROR if is_whole(card) else _COVERED_ERROR for card in cards])


def _within_reason(numbers: Floats) -> Floats:
    numbers = np.clip(numbers, (0, -2, -2, -0.7, 0, -0.2), (12, 2, 2, 2, 0.3, 0.2))
    numbers[1:3] *= min(1.0, _STEEPEST_RADIANS / (math.hypot(*numbers[1:3]) + 1e-9))
    return numbers

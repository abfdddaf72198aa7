"""From indices to physical cards: each once, with its outline and the cards that lie on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from models.arrays import Floats, depth_inside, overlap, sigmoid
from models.indices import IndexReading
from models.reading import SURE, CardReading
from models.rectify import grid_points

_CORNER_ORDERS = np.array([(0, 1, 2, 3), (1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0)])
"""The orders in which a card's four indices list its corners."""

_SHARED_GLYPH_GAPS = 0.4
"""Two candidates this close at the rank or at the suit are readings of the same ink."""

_SAME_CARD_HEIGHTS = 0.75
"""Indices with one name are one card if its centre, as each tells it, is no farther apart than this."""

_SAME_OUTLINE_HEIGHTS = 0.16
"""Indices with different names are one card only if their outlines agree this well."""

_ODD_SIZE_RATIO = 1.9
"""A card this much larger or smaller than its neighbours is probably none, unless two indices
show and it is either whole or plainly read."""

_WHOLE = 0.7
"""A card counts as whole if this share of it shows."""

_LONE_INDEX_ODDS = 10.0
"""A card that lies by itself shows two indices. One alone is this much likelier to be lettering."""

_PLAIN, _SECOND_COPY = 0.99, 0.1
"""A name read with the first confidence is this much less likely to be in the picture again."""

_FLOOR = 0.1
"""Candidates less likely than this to be cards are not reported, even as unsure."""


@dataclass(frozen=True, eq=False)
class _Card:
    reading: CardReading
    grid: Floats
    grid_seen: Floats


def assemble(indices: Sequence[IndexReading]) -> list[CardReading]:
    """The cards that these indices belong to, the surest first."""
    groups: list[list[IndexReading]] = []
    for index in _distinct(indices):
        group = next((group for group in groups if _same_card(group, index)), None)
        if group is None:
            groups.append([index])
        else:
            group.append(index)
    cards = sorted((_card(tuple(group)) for group in groups), key=lambda card: -card.reading.confidence)
    readings, covers = _doubting_the_odd([card.reading for card in cards]), _covers(cards)
    on_others = {position for over in covers for position in over}
    return [
        _placed(reading, over, alone=not over and position not in on_others)
        for position, (reading, over) in enumerate(zip(readings, covers, strict=True))
    ]


@lru_cache(maxsize=128)
def _placed(reading: CardReading, over: tuple[int, ...], *, alone: bool) -> CardReading:
    """Cached, so that a card that was not read again stays the same object, and is not taken for news."""
    if alone and len(reading.indices) == 1:
        real = min(1.0, reading.confidence / float(reading.odds.max()))
        reading = replace(reading, confidence=reading.confidence / (real + _LONE_INDEX_ODDS * (1 - real)))
    return replace(reading, covered_by=over)


def by_elimination(cards: Sequence[CardReading]) -> list[CardReading]:
    """The same cards, each with less weight on the other names that are plainly taken."""
    plain = [int(card.odds.argmax()) for card in cards if card.confidence > _PLAIN]
    weighed = []
    for card in cards:
        odds, best = card.odds.copy(), int(card.odds.argmax())
        if best not in plain or card.confidence > _PLAIN:
            odds[[name for name in plain if name != best]] *= _SECOND_COPY
        left = float(odds.sum())
        weighed.append(replace(card, odds=odds / left, confidence=min(1.0, card.confidence / left)))
    return weighed


def _distinct(indices: Sequence[IndexReading]) -> list[IndexReading]:
    """The best reading of each piece of ink."""
    ranked = sorted((i for i in indices if i.real >= _FLOOR), key=lambda i: -i.confidence - i.real)
    if not ranked:
        return []
    points, gaps = np.array([i.points for i in ranked]), np.array([i.gap for i in ranked])
    ranks, suits = (points @ (1, 1j)).T
    apart = np.minimum.reduce([abs(a[:, None] - b) for a in (ranks, suits) for b in (ranks, suits)])
    kept: list[int] = []
    for row, clash in enumerate((apart < _SHARED_GLYPH_GAPS * np.minimum.outer(gaps, gaps)).tolist()):
        if not any(clash[other] for other in kept):
            kept.append(row)
    return [ranked[row] for row in kept]


def _aligned(corners: Floats, like: Floats) -> tuple[int, float]:
    """Which of `_CORNER_ORDERS` makes `corners` most like the other outline, and the mean miss."""
    misses = np.linalg.norm(corners[_CORNER_ORDERS] - like, axis=-1).mean(1)
    return int(misses.argmin()), float(misses.min())


def _same_card(group: list[IndexReading], index: IndexReading) -> bool:
    first, other = group[0].outlining, index.outlining
    height = first.height
    if math.dist(first.centre, other.centre) > _SAME_CARD_HEIGHTS * height:
        return False
    if index.best == group[0].best:
        return True
    # The centres are never farther apart than the corners are on average.
    if math.dist(first.centre, other.centre) > _SAME_OUTLINE_HEIGHTS * height or len(group) == 4:
        return False
    order, miss = _aligned(other.corners, first.corners)
    if order == 0 or miss > _SAME_OUTLINE_HEIGHTS * height:
        return False
    # In a squared-up heap, different cards share an outline; but only one of them is uncovered.
    both_uncovered = min(first.grid_seen.mean(), other.grid_seen.mean()) > 0.85
    return bool(both_uncovered or _shares(group[0].odds) @ _shares(index.odds) > 0.03)


def _shares(odds: Floats) -> Floats:
    return np.asarray((odds + 1e-9) / (odds + 1e-9).sum())


@lru_cache(maxsize=64)  # in video, most cards are made of the same indices as a frame ago
def _card(group: tuple[IndexReading, ...]) -> _Card:
    first = group[0].outlining.corners
    corners = np.array(
        [i.outlining.corners[_CORNER_ORDERS[_aligned(i.outlining.corners, first)[0]]] for i in group]
    )
    # An index places the corners near it best.
    reach = np.array([np.hypot(*(c - i.centre).T) + 2 * i.gap for i, c in zip(group, corners, strict=True)])
    weights = 1 / (reach * np.array([[i.outlining.error_pixels / i.real] for i in group])) ** 2
    outline = (corners * weights[..., None]).sum(0) / weights.sum(0)[:, None]
    # An index that may be none has that much less say. The indices of a card share their print
    # and their light, so their evidence is less than independent.
    evidence = sum(np.log(i.real * _shares(i.odds) + (1 - i.real + 1e-4) / len(i.odds)) for i in group[1:])
    odds = _shares(np.exp((np.log(_shares(group[0].odds)) + evidence) / len(group) ** 0.3))
    best, *others = sorted((index.real_logit for index in group), reverse=True)
    real = float(sigmoid(best + 0.3 * sum(max(0.0, logit) for logit in others)))
    known_letter = max(float(i.odds.sum()) for i in group)
    reading = CardReading(
        outline=outline,
        indices=np.array([i.centre for i in group]),
        odds=odds,
        confidence=min(1.0, real * known_letter * float(odds.max())),
        exposed=float(np.mean([i.outlining.grid_seen.mean() for i in group])),
        features=np.array([i.features for i in group]),
    )
    grid = np.vstack([grid_points(i.outlining.corners) for i in group])
    return _Card(reading, grid, np.concatenate([i.outlining.grid_seen for i in group]))


def _doubting_the_odd(readings: list[CardReading]) -> list[CardReading]:
    """Halve the confidence of a second card with one name, and of an odd-sized one."""
    sure = [reading for reading in readings if reading.sure]
    doubted, named = [], set()
    for reading in readings:
        odd = reading.name in named
        witnessed = len(reading.indices) > 1 and (reading.exposed >= _WHOLE or reading.confidence > _PLAIN)
        if not witnessed and (others := [other for other in sure if other is not reading]):
            others.sort(key=lambda other: math.dist(other.centre.tolist(), reading.centre.tolist()))
            ratios = [reading.area / max(other.area, 1) for other in others[:3]]
            odd |= all(not _ODD_SIZE_RATIO**-2 < ratio < _ODD_SIZE_RATIO**2 for ratio in ratios)
        if reading.confidence >= SURE and not odd:
            named.add(reading.name)
        doubted.append(replace(reading, confidence=reading.confidence / 2) if odd else reading)
    return doubted


def _covers(cards: list[_Card]) -> list[tuple[int, ...]]:
    over: list[list[int]] = [[] for _ in cards]
    centres = [card.reading.centre.tolist() for card in cards]
    heights = [card.reading.sides[1] for card in cards]
    for (a, first), (b, second) in combinations(enumerate(cards), 2):
        if math.dist(centres[a], centres[b]) < heights[a] and (upper := _upper(first, second)):
            if upper is first:
                over[b].append(a)
            else:
                over[a].append(b)
    return [tuple(cards_over) for cards_over in over]


@lru_cache(maxsize=256)
def _upper(first: _Card, second: _Card) -> _Card | None:
    """The card that lies on the other, if they overlap."""
    if overlap(first.reading.outline, second.reading.outline) <= 0.08:
        return None
    return first if _showing_over(first, second) > _showing_over(second, first) else second


def _showing_over(card: _Card, other: _Card) -> float:
    """Evidence that `card` is the one that shows where the two overlap."""
    outline = other.reading.outline
    edges, offsets = outline[[1, 2, 3, 0]] - outline, card.grid[:, None] - outline
    turns = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    inside = (turns > 0).all(1) | (turns < 0).all(1)
    showing = float(card.grid_seen[inside].mean()) if inside.any() else card.reading.exposed
    # A legible index well inside the other's outline cannot be under it.
    deepest = max(depth_inside(outline, index) for index in card.reading.indices) / other.reading.sides[0]
    return showing + min(max(4 * (deepest - 0.05), 0.0), 1.0)

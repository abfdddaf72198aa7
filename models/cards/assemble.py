"""From indices to physical cards: each once, with its outline and the cards that lie on it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from models.arrays import Floats, area, depth_inside, overlap, sigmoid
from models.cards.alphabets import ANY, Alphabets, glyph_odds, meant, ranks_of
from models.cards.courts import heeding_faces
from models.cards.indices import IndexReading, court_logit_of
from models.cards.joker_card import has_a_card_under
from models.cards.labels import CARD_NAMES, GLYPHS
from models.cards.reading import SURE, UNSURE, CardReading, ReadingDoubt
from models.cards.rectify import grid_points
from models.cards.taught import weighed

_CORNER_ORDERS = np.array([(0, 1, 2, 3), (1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0)])
"""These are the orders in which a card's four indices list its corners."""

_SHARED_GLYPH_GAPS = 0.4
"""Two candidates this close at the rank or at the suit are readings of the same ink."""

_SAME_NAME_GAPS = 0.6
"""So is a weaker one with the same name, or a joker's, if their middles are this close."""

_SAME_CARD_HEIGHTS = 0.75
"""Indices with one name are one card if its centre, as each tells it, is no farther apart than this."""

_OWN_CORNER_HEIGHTS = 0.14
"""Or else they are copies: both are plainly read, and neither is this near a corner of the other's card."""

_LENGTHWISE = 3.5
"""A corner may be this many times as far off along the card: some are far longer than usual."""

_MOST_SHOWING = 2.3
"""Where two cards overlap only one shows, so the shares that show and the overlap add up to 2, or about."""

_SAME_OUTLINE_HEIGHTS = 0.16
"""Indices with different names are one card only if their outlines agree this well."""

_ODD_SIZE_RATIO = 1.9
"""A card this much larger or smaller than its neighbours is probably none, unless two indices
show and it is either whole or plainly read."""

_NEIGHBOURS = 3
"""A card is compared with this many of the nearest, since the farther ones differ by perspective."""

_NAMED = 0.8
"""A card that is named with this confidence owns the ink of each part of it that shows."""

_SHOWS = 0.9
"""A part of a card shows if the regressor is this sure that nothing covers it."""

_WHOLE = 0.7
"""A card counts as whole if this share of it shows."""

_LONE_INDEX_ODDS = 10.0
"""A card that lies by itself shows two indices. One alone is this much likelier to be lettering."""

_PLAIN = 0.99
"""A name that is read with this confidence is plainly taken."""

_SECOND_COPY = 0.1
"""A name that is plainly taken is this much less likely to be in the picture again."""

_MOSTLY = 0.7
"""A card of which this share shows has no other lying across half of it."""

_PLAIN_LETTER = 0.95
"""A letter read with this probability says something about the deck's alphabet."""

_LEAST_GAP_PIXELS = 6.0
"""With fewer pixels from rank to suit, a spade is the same blot as a club."""

_ODD_GAP_RATIO = 1.35
"""A deck's indices are of one size, and its pips are larger. In rendered scenes, over half of the false
lone indices were this much larger or smaller than each of their neighbours, and one true one in 160."""

_ODD_GAP_LOGIT = 9.0
"""The log odds of being an index that one of odd size needs to be sure. No false one reached them."""

_FLOOR = 0.1
"""Candidates less likely than this to be cards are not reported, even as unsure."""


@dataclass(frozen=True, eq=False)
class _Card:
    reading: CardReading
    grid: Floats
    grid_seen: Floats
    indices: tuple[IndexReading, ...]
    court_logit: float | None


def assemble(
    indices: Sequence[IndexReading], alphabets: Alphabets = ANY, copies: int = 1
) -> list[CardReading]:
    """Return the cards and jokers that these indices belong to, surest first.

    The pack has `copies` of a card.
    """
    distinct = _distinct(indices)
    cards = _grouped(distinct, alphabets)
    if any(index.is_joker for index in distinct):
        cards = _without_false_jokers(cards, distinct, alphabets)
    readings = [_halved(card.reading) if _may_be_a_pip(card, cards) else card.reading for card in cards]
    readings = heeding_faces(readings, [card.court_logit for card in cards])
    readings, covers = _doubting_the_odd(readings, copies), _covers(cards)
    on_others = {position for over in covers for position in over}
    return [
        _placed(reading, over, alone=not over and position not in on_others)
        for position, (reading, over) in enumerate(zip(readings, covers, strict=True))
    ]


def _grouped(indices: Sequence[IndexReading], alphabets: Alphabets) -> list[_Card]:
    groups: list[list[IndexReading]] = []
    for index in indices:
        group = next((group for group in groups if _same_card(group, index)), None)
        if group is None:
            groups.append([index])
        else:
            group.append(index)
    return sorted(
        (_card(tuple(group), alphabets) for group in groups), key=lambda card: -card.reading.confidence
    )


def _without_false_jokers(
    cards: list[_Card], indices: Sequence[IndexReading], alphabets: Alphabets
) -> list[_Card]:
    """Drop each joker whose mark is on a named card, or on no card like its neighbours."""
    named = [card for card in cards if card.reading.confidence > _NAMED and not card.reading.is_joker]
    readings = [card.reading for card in named]

    def is_false(index: IndexReading) -> bool:
        odd = _is_odd(index.card_shape.corners, readings)
        return odd or any(_shows_at(card, index.points[0]) for card in named)

    cards = _grouped([index for index in indices if not (index.is_joker and is_false(index))], alphabets)
    plain = [card.reading for card in cards if card.reading.sure]

    def is_on_a_card(joker: _Card) -> bool:
        mark = max(joker.indices, key=lambda index: index.real_logit)
        neighbours = [card.reading for card in _nearest(joker, named)]
        return has_a_card_under(mark, neighbours) and not is_ghost(joker.reading, plain)

    return [card for card in cards if not card.reading.is_joker or is_on_a_card(card)]


def _may_be_a_pip(card: _Card, cards: Sequence[_Card]) -> bool:
    """Say whether a sure card rests on one index of the wrong size for its deck, as a pip is."""
    index = card.indices[0]
    if len(card.indices) > 1 or index.real_logit > _ODD_GAP_LOGIT or not _is_sure_and_named(card):
        return False
    others = [other for other in cards if other is not card and _is_sure_and_named(other)]
    ratios = [index.gap / other.indices[0].gap for other in _nearest(card, others)]
    return bool(ratios) and all(max(ratio, 1 / ratio) > _ODD_GAP_RATIO for ratio in ratios)


def _is_sure_and_named(card: _Card) -> bool:
    return card.reading.sure and not card.reading.is_joker


def _nearest(card: _Card, others: Sequence[_Card]) -> list[_Card]:
    centre = card.reading.centre.tolist()
    return sorted(others, key=lambda other: math.dist(other.reading.centre.tolist(), centre))[:_NEIGHBOURS]


@lru_cache(maxsize=64)
def _halved(reading: CardReading) -> CardReading:
    """Halve the odds that this is a card at all. The result is cached, as that of `_placed` is."""
    return replace(reading, confidence=reading.confidence / 2, real=reading.real / 2)


def _shows_at(card: _Card, point: Floats) -> bool:
    if depth_inside(card.reading.outline, point) <= 0:
        return False
    return bool(card.grid_seen[np.linalg.norm(card.grid - point, axis=1).argmin()] > _SHOWS)


def _is_odd(outline: Floats, others: Sequence[CardReading]) -> bool:
    """Say whether a card is far larger or smaller than each of its nearest neighbours."""
    centre, size = (outline.sum(0) / 4).tolist(), area(outline)
    nearest = sorted(others, key=lambda other: math.dist(other.centre.tolist(), centre))[:_NEIGHBOURS]
    ratios = [size / max(other.area, 1) for other in nearest]
    return bool(ratios) and all(not _ODD_SIZE_RATIO**-2 < ratio < _ODD_SIZE_RATIO**2 for ratio in ratios)


@lru_cache(maxsize=128)
def _placed(reading: CardReading, over: tuple[int, ...], *, alone: bool) -> CardReading:
    """Add what covers the card. The cache keeps a card that was not read again the same object."""
    if alone and len(reading.indices) == 1:
        less = reading.real + _LONE_INDEX_ODDS * (1 - reading.real)
        reading = replace(reading, confidence=reading.confidence / less, real=reading.real / less)
    return replace(reading, covered_by=over)


def is_ghost(card: CardReading, others: Sequence[CardReading]) -> bool:
    """Say whether a doubtful reading is only the ink of a sure card, which it would have to cover."""
    return not card.sure and any(
        other.sure
        and other.exposed > _MOSTLY
        and all(depth_inside(other.outline, index) > 0 for index in card.indices)
        and overlap(other.outline, card.outline) > 0.5
        for other in others
    )


def without(cards: Sequence[CardReading], unwanted: Callable[[CardReading], bool]) -> list[CardReading]:
    """Return the other cards, with `covered_by` counting through those alone."""
    places = {old: new for new, old in enumerate(n for n, card in enumerate(cards) if not unwanted(card))}
    return [
        _covered(cards[old], tuple(places[over] for over in cards[old].covered_by if over in places))
        for old in places
    ]


@lru_cache(maxsize=128)
def _covered(reading: CardReading, over: tuple[int, ...]) -> CardReading:
    """Change what covers the card. The result is cached, as that of `_placed` is."""
    return replace(reading, covered_by=over)


def by_elimination(cards: Sequence[CardReading], copies: int = 1) -> list[CardReading]:
    """Return the same cards, each with less weight on the other names that are plainly taken."""
    plain = Counter(card.name for card in cards if card.confidence > _PLAIN)
    taken = np.array([plain[name] >= copies for name in CARD_NAMES])

    def less_the_taken(card: CardReading) -> CardReading:
        best = int(card.odds.argmax())
        if card.is_joker or card.doubt or (taken[best] and card.confidence <= _PLAIN):
            return card
        odds = np.where(taken, _SECOND_COPY * card.odds, card.odds)
        odds[best] = card.odds[best]
        left = float(odds.sum())
        return replace(card, odds=odds / left, confidence=min(1.0, card.confidence / left))

    return [less_the_taken(card) for card in cards]


def _distinct(indices: Sequence[IndexReading]) -> list[IndexReading]:
    """Return the best reading of each piece of ink."""
    ranked = sorted((i for i in indices if i.real >= _FLOOR), key=lambda i: -i.clarity - i.real)
    if not ranked:
        return []
    points, gaps = np.array([i.points for i in ranked]), np.array([i.gap for i in ranked])
    ranks, suits = (points @ (1, 1j)).T
    apart = np.minimum.reduce([abs(a[:, None] - b) for a in (ranks, suits) for b in (ranks, suits)])
    # A plain index owns the whole of its glyphs, though one stroke of them may pass for a small index.
    reach = np.where([i.clarity >= SURE for i in ranked], gaps, np.minimum.outer(gaps, gaps))
    names, middles = np.array([i.plainest for i in ranked]), (ranks + suits) / 2
    near = abs(middles[:, None] - middles) < _SAME_NAME_GAPS * np.maximum.outer(gaps, gaps)
    alike = (names[:, None] == names) | np.array([[i.is_joker] for i in ranked])
    clashes = (apart < _SHARED_GLYPH_GAPS * reach) | (near & alike)
    kept: list[int] = []
    for row, clash in enumerate(clashes.tolist()):
        if not any(clash[other] for other in kept):
            kept.append(row)
    return [ranked[row] for row in kept]


def _aligned(corners: Floats, like: Floats) -> tuple[int, float]:
    """Say which of `_CORNER_ORDERS` makes `corners` most like the other outline, and the mean miss."""
    misses = np.linalg.norm(corners[_CORNER_ORDERS] - like, axis=-1).mean(1)
    return int(misses.argmin()), float(misses.min())


def _same_card(group: list[IndexReading], index: IndexReading) -> bool:
    first = group[0].card_shape
    near = math.dist(first.centre, index.card_shape.centre) <= _SAME_CARD_HEIGHTS * first.height
    return near and _belongs_with(tuple(group), index)


@lru_cache(maxsize=256)
def _belongs_with(group: tuple[IndexReading, ...], index: IndexReading) -> bool:
    first, other = group[0].card_shape, index.card_shape
    height = first.height
    if index.plainest == group[0].plainest:
        return not all(_are_copies(member, index) for member in group[:2])
    # The centres are never farther apart than the corners are on average.
    if math.dist(first.centre, other.centre) > _SAME_OUTLINE_HEIGHTS * height or len(group) == 4:
        return False
    order, miss = _aligned(other.corners, first.corners)
    if order == 0 or miss > _SAME_OUTLINE_HEIGHTS * height:
        return False
    # In a squared-up heap, different cards share an outline; but only one of them is uncovered.
    both_uncovered = min(first.grid_seen.mean(), other.grid_seen.mean()) > 0.85
    return bool(both_uncovered or group[0].printed @ index.printed > 0.03)


def _are_copies(first: IndexReading, second: IndexReading) -> bool:
    if min(first.clarity, second.clarity) < SURE:
        return False
    card_shapes = first.card_shape, second.card_shape
    showing = sum(card_shape.grid_seen.mean() for card_shape in card_shapes)
    if showing + overlap(*(card_shape.corners for card_shape in card_shapes)) > _MOST_SHOWING:
        return False
    reach = _OWN_CORNER_HEIGHTS * first.card_shape.height
    return not (_could_share_a_card(first, second, reach) or _could_share_a_card(second, first, reach))


def _could_share_a_card(index: IndexReading, other: IndexReading, reach: float) -> bool:
    """Say whether `other` is on this index's uncovered card, or is placed as another index of it is."""
    depth = depth_inside(index.card_shape.corners, other.centre)
    if index.card_shape.grid_seen.mean() > 0.85 and depth > 0.2 * index.gap:
        return True
    own, across, diagonal, down = index.card_shape.corners
    inwards, downwards = (across - own) / math.dist(own, across), (down - own) / math.dist(own, down)
    axes = np.column_stack([inwards, downwards])
    inset, drop = np.linalg.lstsq(axes, index.centre - own, rcond=None)[0]
    if np.diff(index.points, axis=0)[0] @ np.diff(other.points, axis=0)[0] > 0:
        beside = across - inset * inwards + drop * downwards
        places = [beside, 2 * index.centre - beside]  # the regressor may have put the card on the wrong side
        return any(math.dist(place, other.centre) < reach / 2 for place in places)
    places = [diagonal - inset * inwards - drop * downwards, down + inset * inwards - drop * downwards]
    misses = np.linalg.lstsq(axes, (np.array(places) - other.centre).T, rcond=None)[0]
    return bool((np.hypot(misses[0], misses[1] / _LENGTHWISE) < reach).any())


def _shares(odds: Floats) -> Floats:
    return np.asarray((odds + 1e-9) / (odds + 1e-9).sum())


@lru_cache(maxsize=64)  # in video, most cards are made of the same indices as a frame ago
def _card(group: tuple[IndexReading, ...], alphabets: Alphabets) -> _Card:
    first = group[0].card_shape.corners
    corners = np.array(
        [i.card_shape.corners[_CORNER_ORDERS[_aligned(i.card_shape.corners, first)[0]]] for i in group]
    )
    # An index places the corners near it best.
    reach = np.array([np.hypot(*(c - i.centre).T) + 2 * i.gap for i, c in zip(group, corners, strict=True)])
    weights = 1 / (reach * np.array([[i.card_shape.error_pixels / i.real] for i in group])) ** 2
    outline = (corners * weights[..., None]).sum(0) / weights.sum(0)[:, None]
    best, *others = sorted((index.real_logit for index in group), reverse=True)
    real = float(sigmoid(best + 0.3 * sum(max(0.0, logit) for logit in others)))
    odds, letter = _named(group, alphabets)
    named, joker = odds[: len(CARD_NAMES)], float(odds[-1])
    confidence, doubt = real * max(joker, float(named.max())), None
    if max(index.gap for index in group) < _LEAST_GAP_PIXELS:
        doubt, letter = ReadingDoubt.TOO_SMALL, ""
    elif len(ranks_of(letter, alphabets)) > 1 and confidence < SURE <= real * np.sort(named)[-2:].sum():
        doubt = ReadingDoubt.LETTER
    reading = CardReading(
        outline=outline,
        indices=np.array([i.centre for i in group]),
        odds=_shares(named),
        confidence=min(UNSURE if doubt else 1.0, confidence),
        exposed=float(np.mean([i.card_shape.grid_seen.mean() for i in group])),
        features=np.array([i.features for i in group]),
        crops=np.array([i.crop for i in group]),
        real=real,
        is_joker=bool(joker > named.max()),
        letter=letter,
        doubt=doubt,
    )
    grid = np.vstack([grid_points(i.card_shape.corners) for i in group])
    seen = np.concatenate([i.card_shape.grid_seen for i in group])
    return _Card(reading, grid, seen, group, court_logit_of(group))


def _named(group: tuple[IndexReading, ...], alphabets: Alphabets) -> tuple[Floats, str]:
    """Return the odds of one card, as `meant` gives them, and its letter if that is plain."""
    # An index that may be none has that much less say. The indices of a card share their print
    # and their light, so their evidence is less than independent.
    evidence = sum(
        np.log(i.real * _shares(i.printed) + (1 - i.real + 1e-4) / len(i.printed)) for i in group[1:]
    )
    printed = _shares(np.exp((np.log(_shares(group[0].printed)) + evidence) / len(group) ** 0.3))
    taught = [(i.likeness, i.real) for i in group if i.likeness is not None]
    likeness = np.average([each for each, _ in taught], 0, [real for _, real in taught]) if taught else None
    glyphs = glyph_odds(printed, ANY)
    letter = GLYPHS[int(glyphs.argmax())] if glyphs.max() > _PLAIN_LETTER else ""
    return weighed(meant(printed, alphabets), likeness, len(group) ** 0.7), letter


def _doubting_the_odd(readings: list[CardReading], copies: int = 1) -> list[CardReading]:
    """Halve the confidence of an odd-sized card, and of one whose name has been used up."""
    sure = [reading for reading in readings if reading.sure]
    doubted, named = [], Counter[str]()
    for reading in readings:
        witnessed = len(reading.indices) > 1 and (reading.exposed >= _WHOLE or reading.confidence > _PLAIN)
        if not witnessed and _is_odd(reading.outline, [other for other in sure if other is not reading]):
            doubted.append(_halved(reading))
        elif named[reading.name] >= copies and not reading.is_joker:
            doubt = ReadingDoubt.EXTRA_COPY if reading.sure else reading.doubt
            doubted.append(replace(reading, confidence=reading.confidence / 2, doubt=doubt))
        else:
            named[reading.name] += reading.sure
            doubted.append(reading)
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
    """Return the card that lies on the other, if they overlap."""
    if overlap(first.reading.outline, second.reading.outline) <= 0.08:
        return None
    return first if _showing_over(first, second) > _showing_over(second, first) else second


def _showing_over(card: _Card, other: _Card) -> float:
    """Return the evidence that `card` is the one that shows where the two overlap."""
    outline = other.reading.outline
    edges, offsets = outline[[1, 2, 3, 0]] - outline, card.grid[:, None] - outline
    turns = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    inside = (turns > 0).all(1) | (turns < 0).all(1)
    showing = float(card.grid_seen[inside].mean()) if inside.any() else card.reading.exposed
    # A legible index well inside the other's outline cannot be under it.
    deepest = max(depth_inside(outline, index) for index in card.reading.indices) / other.reading.sides[0]
    return showing + min(max(4 * (deepest - 0.05), 0.0), 1.0)

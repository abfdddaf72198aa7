"""Grouping the cards of a still into piles, and saying which piles are melds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from models.arrays import Floats, depth_inside, overlap
from models.cards.reading import CardReading
from scorekeeper.rules.cards import Card, parse_card
from scorekeeper.rules.house_rules import USUAL, HouseRules
from scorekeeper.rules.melds import MeldKind, Problem, in_order, meld_kind, meld_problem
from scorekeeper.rules.photos import Photo, PhotoCard, PhotoDoubt
from scorekeeper.rules.readings import SHORTEST_MELD

_FIRM_OVERLAP = 0.3
"""Neighbours in a row, fan or column share at least this much of a card. Piles that touch share less."""

_BESIDE = 1.22
"""Cards laid side by side touch when their outlines are grown by this much."""

_NEAR_CARD_WIDTHS, _APART_CARD_WIDTHS = 0.5, 1.5
"""A card this near to a row is part of it. Cards too few for a meld are gathered from farther apart."""

_UNEVEN_CARD_WIDTHS = 0.2
"""The gaps in a row that is laid by hand differ by up to this much."""

_LONGEST_MELD = 16
"""In cards. A run has at most thirteen, and a set from three decks twelve and some wild cards."""

_MOST_DEAD_ENDS = 200
"""Enough to try every cut of one row of 200 cards. The melds of a real table meet only a few."""

_Legal = Callable[[Sequence[CardReading]], bool]


@dataclass(frozen=True)
class Group:
    """A pile, in order if it is a meld. It has a `kind` or a `problem`, never both."""

    cards: tuple[Card, ...]
    kind: MeldKind | None
    problem: Problem | None
    doubtful: bool = False
    """One of its cards is in doubt, so it may be a meld after all."""


def piles_of(readings: Sequence[CardReading], rules: HouseRules = USUAL) -> list[list[CardReading]]:
    """The cards that lie together, each pile in the order in which it is laid."""

    def legal(pile: Sequence[CardReading]) -> bool:
        return not meld_problem([parse_card(card.name) for card in pile if card.sure], rules)

    def stacked(a: int, b: int) -> bool:
        first, second = readings[a], readings[b]
        return _may_be_near(first, second) and overlap(first.outline, second.outline) > _FIRM_OVERLAP

    stacks = connected(len(readings), stacked)
    piles = _gathered([[readings[member] for member in members] for members in stacks], legal)
    return [_along(part, _length(part)) for pile in piles for part in _parted(pile, legal)]


def groups_in(photo: Photo, rules: HouseRules = USUAL) -> tuple[Group, ...]:
    """The verdict on each pile that has a sure card, largest first."""
    numbers = dict.fromkeys(shown.pile for shown in photo.cards)
    groups = (_verdict([shown for shown in photo.cards if shown.pile == number], rules) for number in numbers)
    return tuple(sorted((group for group in groups if group.cards), key=lambda group: -len(group.cards)))


def connected(count: int, linked: Callable[[int, int], bool]) -> list[list[int]]:
    """The numbers below `count`, in the groups that `linked` joins directly or through others."""
    labels = list(range(count))
    for first, second in combinations(range(count), 2):
        if labels[first] != labels[second] and linked(first, second):
            old, new = labels[second], labels[first]
            labels = [new if label == old else label for label in labels]
    return [[n for n in range(count) if labels[n] == label] for label in dict.fromkeys(labels)]


def touching(first: Floats, second: Floats) -> bool:
    """Whether two card outlines overlap or lie side by side."""
    grown = [outline.mean(0) + _BESIDE * (outline - outline.mean(0)) for outline in (first, second)]
    return overlap(*grown) > 0.03


@dataclass(eq=False)
class _Pile:
    cards: list[CardReading]
    fanned: bool
    """Three or more of its cards overlap, so whoever laid it meant it to be whole."""
    widest_gap: float = 0.0


def _gathered(stacks: list[list[CardReading]], legal: _Legal) -> list[list[CardReading]]:
    """Stacks of overlapping cards, joined with those that are laid beside them, the nearest first."""
    piles = [_Pile(list(stack), fanned=len(stack) >= 3) for stack in stacks]
    gaps = [(_gap(stacks[a], stacks[b]), a, b) for a, b in combinations(range(len(stacks)), 2)]
    for gap, a, b in sorted(gaps):
        first, second = piles[a], piles[b]
        if first is not second and _belong_together(first, second, gap, legal):
            joined = _Pile(first.cards + second.cards, first.fanned or second.fanned, gap)
            piles = [joined if pile in (first, second) else pile for pile in piles]
    return [pile.cards for pile in dict.fromkeys(piles)]


def _belong_together(first: _Pile, second: _Pile, gap: float, legal: _Legal) -> bool:
    fewer, more = sorted(len(pile.cards) for pile in (first, second))
    if gap > _APART_CARD_WIDTHS:
        return False
    if first.fanned or second.fanned:
        return fewer < 3 and gap < _NEAR_CARD_WIDTHS and legal(first.cards + second.cards)
    evenly_spaced = gap < max(first.widest_gap, second.widest_gap) + _UNEVEN_CARD_WIDTHS
    if fewer >= 3:
        return evenly_spaced
    return more < 3 or evenly_spaced or gap < _NEAR_CARD_WIDTHS


def _gap(first: Sequence[CardReading], second: Sequence[CardReading]) -> float:
    """The least room between two stacks, in card widths. It is infinite if they are far apart."""
    pairs = ((a, b) for a in first for b in second if _may_be_near(a, b))
    return min((_room(a, b) / max(a.sides[0], b.sides[0], 1) for a, b in pairs), default=math.inf)


def _may_be_near(first: CardReading, second: CardReading) -> bool:
    """A quick test that spares most pairs of a large photo the exact ones."""
    reach = (1 + _APART_CARD_WIDTHS) * max(math.hypot(*first.sides), math.hypot(*second.sides))
    return math.dist(first.centre, second.centre) < reach


def _room(first: CardReading, second: CardReading) -> float:
    pairs = (first.outline, second.outline), (second.outline, first.outline)
    return max(0.0, -max(depth_inside(outline, corner) for outline, corners in pairs for corner in corners))


def _parted(pile: list[CardReading], legal: _Legal) -> list[list[CardReading]]:
    """Melds that are pushed together, end to end or in rows, stay apart. Other piles stay whole.

    A meld is taken off one end, the longest first, and the rest is parted in the same way. Whole decks can
    be parted in countless ways that come to nothing, so the search gives up after `_MOST_DEAD_ENDS`.
    """
    dead_ends: set[frozenset[CardReading]] = set()

    def melds_of(cards: list[CardReading]) -> list[list[CardReading]] | None:
        if legal(cards):
            return [cards]
        if len(cards) < 2 * SHORTEST_MELD or frozenset(cards) in dead_ends:
            return None
        corners = cards[0].outline
        for direction in (_length(cards), corners[1] - corners[0], corners[3] - corners[0]):
            along = _along(cards, direction)
            for cut in range(min(_LONGEST_MELD, len(cards) - SHORTEST_MELD), SHORTEST_MELD - 1, -1):
                if len(dead_ends) >= _MOST_DEAD_ENDS:
                    return None
                if legal(along[:cut]) and (rest := melds_of(along[cut:])):
                    return [along[:cut], *rest]
        dead_ends.add(frozenset(cards))
        return None

    return melds_of(pile) or [pile]


def _length(pile: Sequence[CardReading]) -> Floats:
    """The direction in which a pile is longest."""
    centres = np.array([card.centre for card in pile])
    return np.asarray(np.linalg.svd(centres - centres.mean(0))[2][0])


def _along(pile: Sequence[CardReading], direction: Floats) -> list[CardReading]:
    return sorted(pile, key=lambda card: float(card.centre @ direction))


def _verdict(pile: Sequence[PhotoCard], rules: HouseRules) -> Group:
    cards = tuple(shown.card for shown in pile if shown.card and shown.counted and not shown.doubt)
    problem = meld_problem(cards, rules)
    if any(shown.doubt not in (None, PhotoDoubt.JOKER) for shown in pile):
        return Group(cards, None, Problem("a card in this group could not be read for certain", cards), True)
    return (
        Group(cards, None, problem)
        if problem
        else Group(in_order(cards, rules), meld_kind(cards, rules), None)
    )

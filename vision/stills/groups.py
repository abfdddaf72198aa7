"""Grouping the cards of a still into piles, and saying which piles are melds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from models.arrays import Floats, overlap
from models.reading import CardReading
from scorekeeper.cards import Card, parse_card
from scorekeeper.house_rules import USUAL, HouseRules
from scorekeeper.melds import MeldKind, Problem, in_order, meld_kind, meld_problem

_FIRM_OVERLAP = 0.3
"""Neighbours in a row, fan or column share at least this much of a card. Piles that touch share less."""

_LEAST_REAL = 0.6
"""A doubtful reading is left out altogether unless it is this likely to be some card."""

_BESIDE = 1.22
"""Cards laid side by side touch when their outlines are grown by this much."""


@dataclass(frozen=True)
class Group:
    """A pile, in order if it is a meld. It has a `kind` or a `problem`, never both."""

    cards: tuple[Card, ...]
    kind: MeldKind | None
    problem: Problem | None


def group_cards(readings: Sequence[CardReading], rules: HouseRules = USUAL) -> list[Group]:
    """The piles among the cards that the reader is sure of, largest first."""

    def legal(pile: Sequence[CardReading]) -> bool:
        return not meld_problem([parse_card(card.name) for card in pile if card.sure], rules)

    # Doubtful cards are left out of the verdict, but they still hold their pile together.
    likely = [reading for reading in readings if reading.confidence > _LEAST_REAL * reading.odds.max()]
    piles = [
        part
        for members in connected(
            len(likely), lambda a, b: overlap(likely[a].outline, likely[b].outline) > _FIRM_OVERLAP
        )
        for part in _parted([likely[member] for member in members], legal)
    ]
    loose = [pile for pile in piles if len(pile) < 3]
    piles = [pile for pile in piles if len(pile) >= 3]
    for members in connected(len(loose), lambda a, b: _touch(loose[a], loose[b])):
        row = [card for member in members for card in loose[member]]
        home = next((pile for pile in piles if _touch(pile, row) and legal(pile + row)), None)
        if home is None:
            piles.append(row)
        else:
            home += row
    groups = [_verdict(pile, rules) for pile in piles if any(card.sure for card in pile)]
    return sorted(groups, key=lambda group: -len(group.cards))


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


def _touch(first: Sequence[CardReading], second: Sequence[CardReading]) -> bool:
    return any(touching(a.outline, b.outline) for a in first for b in second)


def _parted(
    pile: list[CardReading], legal: Callable[[Sequence[CardReading]], bool]
) -> list[list[CardReading]]:
    """Two melds pushed together stay two melds."""
    if len(pile) >= 6 and not legal(pile):
        along = _along(pile)
        for cut in range(3, len(pile) - 2):
            parts = [along[:cut], *_parted(along[cut:], legal)] if legal(along[:cut]) else []
            if parts and all(map(legal, parts)):
                return parts
    return [pile]


def _along(pile: Sequence[CardReading]) -> list[CardReading]:
    centres = np.array([card.centre for card in pile])
    direction = np.linalg.svd(centres - centres.mean(0))[2][0]
    return [pile[n] for n in np.argsort(centres @ direction)]


def _verdict(pile: Sequence[CardReading], rules: HouseRules) -> Group:
    cards = tuple(parse_card(card.name) for card in _along(pile) if card.sure)
    problem = meld_problem(cards, rules)
    if len(cards) < len(pile):
        problem = Problem("a card in this group could not be read for certain", cards)
    return Group(cards, None, problem) if problem else Group(in_order(cards), meld_kind(cards, rules), None)

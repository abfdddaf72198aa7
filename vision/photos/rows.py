"""Parting a pile that is no meld into the rows that it was laid in, so that each gets its own verdict."""

from collections.abc import Sequence
from itertools import pairwise

from models.arrays import Floats
from models.cards.reading import CardReading
from scorekeeper.rules.cards import parse_card
from scorekeeper.rules.house_rules import HouseRules
from scorekeeper.rules.melds import meld_problem
from scorekeeper.rules.readings import SHORTEST_MELD

_APART_CARD_LENGTHS = 0.4
"""A row that is laid on another leaves at least this much of it showing. A row's own cards wander less."""


def rows_of(pile: Sequence[CardReading], rules: HouseRules) -> list[Sequence[CardReading]]:
    """The pile's rows or columns, if it plainly has several of a meld's length. Otherwise it stays whole."""
    if not meld_problem([parse_card(card.name) for card in pile if card.sure], rules):
        return [pile]
    corners = pile[len(pile) // 2].outline
    for side in (corners[3] - corners[0], corners[1] - corners[0]):
        rows = _parted_along(pile, side)
        if all(len(row) >= SHORTEST_MELD for row in rows) and len(rows) > 1:
            return rows
    return [pile]


def _parted_along(pile: Sequence[CardReading], side: Floats) -> list[Sequence[CardReading]]:
    """Each row keeps the pile's order."""
    at = {card: float(card.centre @ side / max(side @ side, 1)) for card in pile}
    cuts = [far for near, far in pairwise(sorted(at.values())) if far - near > _APART_CARD_LENGTHS]
    rows: list[list[CardReading]] = [[] for _ in range(len(cuts) + 1)]
    for card in pile:
        rows[sum(at[card] >= cut for cut in cuts)].append(card)
    return list(rows)
